/* A context without a stream keeps its place among the caller's work on CUDA's default streams, in
 * any driver context. This file is built twice: as it is, and for per-thread default streams. */
#include <pthread.h>
#include <unistd.h>

#include "support/cuda_calls.h"

enum {
    SIDE = 512,
    BYTES = SIDE * SIDE
};

static const wpx_blur_params quick = {WPX_PARAMS_INIT(blur), .sigma = 2};
static const wpx_blur_params slow = {WPX_PARAMS_INIT(blur), .sigma = 600};

typedef struct lane {
    wpx_context *context;
    wpx_image src, dst, pinned;
} lane;

static wpx_image zeroed_by_caller(void) {
    void *data;
    wpx_image image;
    assert_cuda(cudaMalloc(&data, BYTES));
    assert_cuda(cudaMemset(data, 0, BYTES));
    assert_cuda(cudaDeviceSynchronize());
    assert_ok(wpx_image_wrap(&image, data, BYTES, SIDE, SIDE, SIDE, WPX_U8C1, WPX_MEMORY_AUTO));
    return image;
}

/* The first launch of a kernel loads it, which waits for everything and would hide a wrong order.
 */
static lane open_lane(wpx_context *context) {
    lane own = {context, zeroed_by_caller(), zeroed_by_caller(),
                make_image(context, SIDE, SIDE, WPX_U8C1, WPX_MEMORY_PINNED)};
    assert_ok(wpx_blur(context, &own.src, &own.dst, &slow));
    assert_ok(wpx_blur(context, &own.src, &own.dst, &quick));
    assert_ok(wpx_context_synchronize(context));
    return own;
}

static wpx_context *default_context(bool on_own_stream) {
    wpx_context *context = make_context(WPX_DEVICE_CUDA, NULL, 0);
    if (on_own_stream)
        assert_non_null(wpx_context_stream(context));
    return context;
}

static void close_lane(lane *own) {
    assert_cuda(cudaFree(own->src.data));
    assert_cuda(cudaFree(own->dst.data));
    assert_ok(wpx_image_free(&own->pinned));
    wpx_context_destroy(own->context);
}

static void assert_flat(const wpx_image *pinned, int value) {
    for (int i = 0; i < BYTES; i++)
        assert_int_equal(((const uint8_t *)pinned->data)[i], value);
}

static void assert_result(const lane *own, int value) {
    assert_ok(wpx_copy(own->context, &own->dst, &own->pinned));
    assert_flat(&own->pinned, value);
}

static void write_late(cudaStream_t stream, const wpx_image *image, int value) {
    assert_cuda(cudaLaunchHostFunc(stream, pause_stream, NULL));
    assert_cuda(cudaMemsetAsync(image->data, value, BYTES, stream));
}

static void check_waits_for(cudaStream_t stream, const lane *own, int value) {
    write_late(stream, &own->src, value);
    assert_ok(wpx_blur(own->context, &own->src, &own->dst, &quick));
    assert_result(own, value);
    write_late(stream, &own->dst, value + 1);
    assert_result(own, value + 1);
}

static void queue_slow_work(const lane *own, int value) {
    assert_ok(wpx_fill(own->context, &own->src, (double[]){0}, 1));
    for (int i = 0; i < 20; i++)
        assert_ok(wpx_blur(own->context, &own->src, &own->dst, &slow));
    assert_ok(wpx_fill(own->context, &own->dst, (double[]){value}, 1));
}

static void assert_read_on(cudaStream_t stream, const lane *own, int value) {
    assert_cuda(cudaMemcpyAsync(own->pinned.data, own->dst.data, BYTES, cudaMemcpyDefault, stream));
    assert_cuda(cudaStreamSynchronize(stream));
    assert_flat(&own->pinned, value);
}

static void check_is_awaited_by(cudaStream_t stream, const lane *own, int value) {
    queue_slow_work(own, value);
    assert_read_on(stream, own, value);
}

static void check_both_ways(const lane *own) {
    check_waits_for(cudaStreamLegacy, own, 10);
    check_waits_for(cudaStreamPerThread, own, 20);
    check_is_awaited_by(cudaStreamLegacy, own, 30);
    check_is_awaited_by(cudaStreamPerThread, own, 40);
}

static CUcontext create_driver_context(void) {
    CUcontext created;
#if CUDA_VERSION >= 13000
    DRIVER(cuCtxCreate, &created, NULL, 0, 0);
#else
    DRIVER(cuCtxCreate, &created, 0, 0);
#endif
    return created;
}

/* It runs before any test has started the primary context. */
TEST(the_callers_driver_context_is_used) {
    CUcontext callers = create_driver_context();
    for (int on_own_stream = 0; on_own_stream < 2; on_own_stream++) {
        lane own = open_lane(default_context(on_own_stream));
        check_both_ways(&own);
        close_lane(&own);
    }
    unsigned flags;
    int is_active;
    DRIVER(cuDevicePrimaryCtxGetState, 0, &flags, &is_active);
    assert_false(is_active);
    DRIVER(cuCtxDestroy, callers);
}

TEST(both_default_streams) {
    for (int on_own_stream = 0; on_own_stream < 2; on_own_stream++) {
        lane own = open_lane(default_context(on_own_stream));
        check_both_ways(&own);
        close_lane(&own);
    }
}

/* As in the Video Codec SDK, whose context is current only around its own calls. */
TEST(a_driver_context_that_is_made_later) {
    for (int on_own_stream = 0; on_own_stream < 2; on_own_stream++) {
        wpx_context *context = default_context(on_own_stream);
        CUcontext callers = create_driver_context();
        lane own = open_lane(context);
        check_both_ways(&own);

        write_late(cudaStreamPerThread, &own.src, 50);
        DRIVER(cuCtxPopCurrent, &callers);
        assert_ok(wpx_blur(context, &own.src, &own.dst, &quick));
        assert_result(&own, 50);
        queue_slow_work(&own, 60);
        DRIVER(cuCtxPushCurrent, callers);
        assert_read_on(cudaStreamPerThread, &own, 60);
        close_lane(&own);
        DRIVER(cuCtxDestroy, callers);
    }
}

TEST(a_stream_of_another_driver_context) {
    wpx_context *context = default_context(false);
    CUcontext callers = create_driver_context();
    cudaStream_t stream;
    assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    assert_ok(wpx_context_set_stream(context, stream));
    lane own = open_lane(context);
    write_late(stream, &own.src, 70);
    DRIVER(cuCtxPopCurrent, &callers);
    assert_ok(wpx_blur(context, &own.src, &own.dst, &slow));
    assert_result(&own, 70);
    DRIVER(cuCtxPushCurrent, callers);
    assert_ok(wpx_context_set_stream(context, NULL));
    check_both_ways(&own);
    close_lane(&own);
    DRIVER(cuCtxDestroy, callers);
}

TEST(a_driver_context_that_is_destroyed_first) {
    CUcontext callers = create_driver_context();
    wpx_context *context = default_context(true);
    wpx_image image = make_image(context, SIDE, SIDE, WPX_U8C1, WPX_MEMORY_DEVICE);
    wpx_plan *plan;
    assert_ok(wpx_blur_plan(context, &image, &image, &slow, &plan));
    DRIVER(cuCtxDestroy, callers);
    assert_refused(wpx_context_synchronize(context), WPX_ERROR_CUDA, "has been destroyed");
    assert_refused(wpx_image_free(&image), WPX_ERROR_CUDA, "objects first");
    wpx_plan_destroy(plan);
    wpx_context_destroy(context);
}

static void *download(void *argument) {
    const lane *own = argument;
    return wpx_copy(own->context, &own->dst, &own->pinned) == WPX_OK ? argument : NULL;
}

static void *synchronize(void *argument) {
    return wpx_context_synchronize(((const lane *)argument)->context) == WPX_OK ? argument : NULL;
}

static void run_in_thread(void *(*body)(void *), lane *own) {
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, body, own), 0);
    pthread_join(thread, &result);
    assert_non_null(result);
}

TEST(earlier_calls_come_first_on_any_thread_or_stream) {
    lane own = open_lane(default_context(false));
    queue_slow_work(&own, 1);
    run_in_thread(download, &own);
    assert_flat(&own.pinned, 1);

    queue_slow_work(&own, 2);
    assert_ok(wpx_copy(own.context, &own.dst, &own.src));
    assert_ok(wpx_blur(own.context, &own.src, &own.pinned, &quick));
    run_in_thread(synchronize, &own);
    assert_flat(&own.pinned, 2);

    queue_slow_work(&own, 3);
    assert_read_on(wpx_context_stream(own.context), &own, 3);
    close_lane(&own);
}

static void *blur_slowly(void *argument) {
    const lane *own = argument;
    for (int i = 0; i < 20; i++)
        if (wpx_blur(own->context, &own->src, &own->dst, &slow) != WPX_OK)
            return NULL;
    return argument;
}

/* It runs before any test has launched a host function, which would hide the driver's hang. */
TEST(a_thread_may_end_while_its_call_holds_scratch) {
    CUcontext callers = create_driver_context();
    lane own = open_lane(default_context(false));
    alarm(60);
    for (int value = 1; value <= 6; value++) {
        assert_ok(wpx_fill(own.context, &own.src, (double[]){value}, 1));
        run_in_thread(blur_slowly, &own);
        assert_result(&own, value);
    }
    alarm(0);
    close_lane(&own);
    DRIVER(cuCtxDestroy, callers);
}

TEST(a_lone_context_keeps_its_order_after_host_copies) {
    lane own = open_lane(default_context(false));
    assert_ok(wpx_copy_async(own.context, &own.pinned, &own.src));
    queue_slow_work(&own, 5);
    assert_ok(wpx_copy_async(own.context, &own.dst, &own.pinned));
    assert_cuda(cudaStreamSynchronize(cudaStreamPerThread));
    assert_flat(&own.pinned, 5);
    check_both_ways(&own);
    close_lane(&own);
}

TEST(contexts_that_share_the_bus_keep_their_order_with_the_caller) {
    lane lanes[] = {open_lane(default_context(false)), open_lane(default_context(false))};
    for (int value = 1; value <= 6; value++) {
        const lane *own = &lanes[value % 2];
        assert_cuda(cudaLaunchHostFunc(NULL, pause_stream, NULL));
        assert_cuda(cudaMemsetAsync(own->pinned.data, value, BYTES, NULL));
        assert_ok(wpx_copy_async(own->context, &own->pinned, &own->src));
        assert_ok(wpx_blur(own->context, &own->src, &own->dst, &slow));
        assert_ok(wpx_fill(own->context, &own->pinned, (double[]){0}, 1));
        assert_ok(wpx_copy_async(own->context, &own->dst, &own->pinned));
        assert_cuda(cudaMemsetAsync(own->dst.data, 99, BYTES, NULL));
        assert_ok(wpx_context_synchronize(own->context));
        assert_flat(&own->pinned, value);
    }
    close_lane(&lanes[0]);
    close_lane(&lanes[1]);
}

/* A download of 32 MB outlasts an upload of 256 KB many times over. */
TEST(an_upload_overlaps_another_contexts_download) {
    lane first = open_lane(default_context(false));
    lane second = open_lane(default_context(false));
    wpx_image large = make_image(first.context, 8192, 4096, WPX_U8C1, WPX_MEMORY_DEVICE);
    wpx_image pinned = make_image(first.context, 8192, 4096, WPX_U8C1, WPX_MEMORY_PINNED);
    volatile uint8_t *last_sample = (uint8_t *)pinned.data + pinned.bytes - 1;
    assert_ok(wpx_fill(first.context, &large, (double[]){1}, 1));
    bool has_overlapped = false;
    for (int round = 0; round < 50 && !has_overlapped; round++) {
        *last_sample = 0;
        assert_ok(wpx_copy_async(first.context, &large, &pinned));
        assert_ok(wpx_copy_async(second.context, &second.pinned, &second.dst));
        assert_ok(wpx_context_synchronize(second.context));
        has_overlapped = *last_sample == 0 && round > 0;
        assert_ok(wpx_context_synchronize(first.context));
        assert_int_equal(*last_sample, 1);
    }
    assert_true(has_overlapped);
    assert_ok(wpx_image_free(&large));
    assert_ok(wpx_image_free(&pinned));
    close_lane(&first);
    close_lane(&second);
}

static void set_flag(void *flag) {
    *(atomic_bool *)flag = true;
}

TEST(a_capture_of_the_per_thread_stream_takes_the_call) {
    for (int on_own_stream = 0; on_own_stream < 2; on_own_stream++) {
        lane own = open_lane(default_context(on_own_stream));
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        int32_t capturing;
        atomic_bool released = false;
        assert_refused(wpx_context_release_with_graph(own.context, set_flag, &released),
                       WPX_ERROR_CAPTURE, "not capturing");

        assert_cuda(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
        assert_ok(wpx_context_is_capturing(own.context, &capturing));
        assert_int_equal(capturing, 1);
        assert_ok(wpx_context_release_with_graph(own.context, set_flag, &released));
        assert_cuda(cudaMemsetAsync(own.src.data, 80, BYTES, cudaStreamPerThread));
        assert_ok(wpx_blur(own.context, &own.src, &own.dst, &quick));
        assert_ok(wpx_copy_async(own.context, &own.dst, &own.pinned));
        assert_refused(wpx_context_synchronize(own.context), WPX_ERROR_CAPTURE, "end the capture");
        assert_cuda(cudaStreamEndCapture(cudaStreamPerThread, &graph));

        assert_ok(wpx_context_is_capturing(own.context, &capturing));
        assert_int_equal(capturing, 0);
        assert_result(&own, 0);
        assert_cuda(cudaGraphInstantiateWithFlags(&executable, graph, 0));
        assert_cuda(cudaGraphDestroy(graph));
        assert_cuda(cudaGraphLaunch(executable, cudaStreamPerThread));
        assert_cuda(cudaStreamSynchronize(cudaStreamPerThread));
        assert_flat(&own.pinned, 80);
        assert_false(released);
        assert_cuda(cudaGraphExecDestroy(executable));
        for (int tries = 0; tries < 200 && !released; tries++)
            pause_stream(NULL);
        assert_true(released);
        close_lane(&own);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(a_thread_may_end_while_its_call_holds_scratch),
        CASE(the_callers_driver_context_is_used),
        CASE(both_default_streams),
        CASE(a_driver_context_that_is_made_later),
        CASE(a_stream_of_another_driver_context),
        CASE(a_driver_context_that_is_destroyed_first),
        CASE(earlier_calls_come_first_on_any_thread_or_stream),
        CASE(a_lone_context_keeps_its_order_after_host_copies),
        CASE(contexts_that_share_the_bus_keep_their_order_with_the_caller),
        CASE(an_upload_overlaps_another_contexts_download),
        CASE(a_capture_of_the_per_thread_stream_takes_the_call)};
    return RUN_SUITE(tests);
}
