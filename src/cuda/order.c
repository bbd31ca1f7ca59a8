/* Chooses the stream of each call, and orders a context that was given none with its caller's work.
 *
 * CUDA has two default streams. The legacy one is ordered with every blocking stream by itself. The
 * per-thread one, which nvcc's --default-stream per-thread selects, is ordered with none of them.
 *
 * So a context starts out on the calling thread's per-thread stream, which is ordered with both at
 * no cost. It moves to a stream of its own for good once it has to run beside other work: when the
 * caller asks for that stream, or when contexts take turns at asynchronous copies to and from the
 * host. From then on, each call waits for the per-thread stream, and makes that stream wait in
 * turn.
 *
 * Other driver contexts, which are called strangers here, have default streams of their own. A call
 * is also ordered with each stranger that is current or that owns one of its images. */
#include "cuda/order.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <warpix/rig.h>

#include "cuda/check.h"
#include "cuda/driver.h"

enum {
    /* A rig's frames, a cloud's two buffers, and the current context. */
    MOST_STRANGERS = 2 * WPX_MAX_CAMERAS + 3
};

struct wpx_gpu_order {
    cudaStream_t own_stream;
    cudaEvent_t ours;    /* follows the latest work that anything else may have to wait for */
    cudaEvent_t callers; /* follows the caller's work before the call in progress */
    uint64_t thread;     /* that made the latest call, by this_thread's count */
    bool has_moved;      /* to its own stream */
    bool shares_bus;     /* one of its transfers has followed another context's */

    /* The call in progress. */
    bool is_ordered; /* not on a stream of the caller's, nor in a capture */
    bool has_queued;
    int32_t stranger_count;
    CUcontext strangers[MOST_STRANGERS];
};

/* The context that started this thread's latest transfer. It is only compared. */
static _Thread_local const wpx_gpu_order *latest_on_bus;

/* Unlike a pthread_t, this is not handed on to a later thread, which has another stream. */
static uint64_t this_thread(void) {
    static atomic_uint_fast64_t threads_seen;
    static _Thread_local uint64_t number;
    if (!number)
        number = ++threads_seen;
    return number;
}

wpx_status wpx_order_open(wpx_gpu *gpu) {
    const char *operation = "context_create";
    wpx_gpu_order *order = gpu->order = calloc(1, sizeof *order);
    if (!order)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: out of host memory", operation);
    WPX_TRY(WPX_CUDA(operation, cudaStreamCreate, &order->own_stream));
    WPX_TRY(WPX_CUDA(operation, cudaEventCreateWithFlags, &order->ours, cudaEventDisableTiming));
    return WPX_CUDA(operation, cudaEventCreateWithFlags, &order->callers, cudaEventDisableTiming);
}

/* CUDA puts off each of these until queued work is done with it. */
void wpx_order_close(wpx_gpu *gpu, bool is_current) {
    wpx_gpu_order *order = gpu->order;
    if (order && is_current) {
        if (order->own_stream)
            (void)WPX_CUDA("context_destroy", cudaStreamDestroy, order->own_stream);
        if (order->ours)
            (void)WPX_CUDA("context_destroy", cudaEventDestroy, order->ours);
        if (order->callers)
            (void)WPX_CUDA("context_destroy", cudaEventDestroy, order->callers);
    }
    if (latest_on_bus == order)
        latest_on_bus = NULL;
    free(order);
}

static wpx_status move_to_own_stream(const char *operation, wpx_gpu_order *order) {
    if (!order->has_moved)
        WPX_TRY(WPX_CUDA(operation, cudaStreamWaitEvent, order->own_stream, order->ours, 0));
    order->has_moved = true;
    return WPX_OK;
}

void *wpx_gpu_stream_for_caller(const wpx_gpu *gpu) {
    if (gpu->has_given_stream)
        return gpu->given_stream;
    /* Whatever makes these fail makes the caller's use of the stream fail too. */
    wpx_gpu_scope scope;
    if (!gpu->order->has_moved && wpx_gpu_enter("context_stream", gpu->home, &scope) == WPX_OK) {
        (void)move_to_own_stream("context_stream", gpu->order);
        wpx_gpu_leave(&scope);
    }
    return gpu->order->own_stream;
}

void wpx_gpu_set_stream(wpx_gpu *gpu, void *stream) {
    gpu->has_given_stream = !gpu->order || stream != gpu->order->own_stream;
    gpu->given_stream = stream;
}

void wpx_gpu_note_owner(const wpx_gpu *gpu, void *driver_context) {
    wpx_gpu_order *order = gpu->order;
    if (gpu->has_given_stream || !driver_context || driver_context == gpu->home)
        return;
    for (int32_t i = 0; i < order->stranger_count; i++)
        if (order->strangers[i] == driver_context)
            return;
    if (order->stranger_count < MOST_STRANGERS)
        order->strangers[order->stranger_count++] = driver_context;
}

static wpx_status is_capturing(const char *operation, cudaStream_t stream, bool *capturing) {
    enum cudaStreamCaptureStatus status;
    WPX_TRY(WPX_CUDA(operation, cudaStreamIsCapturing, stream, &status));
    *capturing = status != cudaStreamCaptureStatusNone;
    return WPX_OK;
}

/* A capture takes the call into its graph, where nothing outside the graph can be waited for. */
static wpx_status choose_stream(const char *operation, wpx_gpu *gpu) {
    wpx_gpu_order *order = gpu->order;
    bool thread_captures;
    bool own_captures = false;
    WPX_TRY(is_capturing(operation, cudaStreamPerThread, &thread_captures));
    if (order->has_moved)
        WPX_TRY(is_capturing(operation, order->own_stream, &own_captures));
    bool joins_thread = thread_captures && !own_captures;
    gpu->stream = order->has_moved && !joins_thread ? order->own_stream : cudaStreamPerThread;
    order->is_ordered = !thread_captures && !own_captures;
    return WPX_OK;
}

wpx_status wpx_gpu_begin_call(const char *operation, wpx_gpu *gpu, wpx_gpu_scope *scope) {
    void *callers_context;
    gpu->stream = gpu->has_given_stream ? gpu->given_stream : NULL;
    WPX_TRY(wpx_find_driver_context(operation, gpu->ordinal, gpu->stream, &callers_context));
    gpu->working = gpu->has_given_stream && callers_context ? callers_context : gpu->home;
    WPX_TRY(wpx_gpu_enter(operation, gpu->working, scope));
    if (gpu->has_given_stream)
        return WPX_OK;
    wpx_gpu_note_owner(gpu, callers_context);
    wpx_status status = choose_stream(operation, gpu);
    return status == WPX_OK ? WPX_OK : wpx_gpu_end_call(operation, gpu, scope, status);
}

/* An event is recorded only in the driver context that made it, but any context can wait for it.
 * The legacy stream stands for all of that context's blocking streams. */
static wpx_status record_in_stranger(const char *operation, CUcontext stranger,
                                     cudaEvent_t *event) {
    wpx_gpu_scope scope;
    bool capturing;
    WPX_TRY(wpx_gpu_enter(operation, stranger, &scope));
    /* This fails, without harming the capture, if one of those streams is capturing. */
    wpx_status status = is_capturing(operation, cudaStreamLegacy, &capturing);
    if (status == WPX_OK)
        status = WPX_CUDA(operation, cudaEventCreateWithFlags, event, cudaEventDisableTiming);
    if (status == WPX_OK)
        status = WPX_CUDA(operation, cudaEventRecord, *event, cudaStreamLegacy);
    wpx_gpu_leave(&scope);
    return status;
}

static wpx_status await_stranger(const char *operation, const wpx_gpu *gpu, CUcontext stranger) {
    cudaEvent_t event = NULL;
    wpx_status status = record_in_stranger(operation, stranger, &event);
    if (status == WPX_OK)
        status = WPX_CUDA(operation, cudaStreamWaitEvent, gpu->stream, event, 0);
    if (event)
        (void)cudaEventDestroy(event);
    return status;
}

wpx_status wpx_gpu_await_caller(const char *operation, const wpx_gpu *gpu) {
    wpx_gpu_order *order = gpu->order;
    if (gpu->has_given_stream || !order->is_ordered || order->has_queued)
        return WPX_OK;
    if (order->has_moved) {
        WPX_TRY(WPX_CUDA(operation, cudaEventRecord, order->callers, cudaStreamPerThread));
        WPX_TRY(WPX_CUDA(operation, cudaStreamWaitEvent, gpu->stream, order->callers, 0));
    } else if (order->thread != this_thread()) {
        WPX_TRY(WPX_CUDA(operation, cudaStreamWaitEvent, gpu->stream, order->ours, 0));
        order->thread = this_thread();
    }
    for (int32_t i = 0; i < order->stranger_count; i++)
        WPX_TRY(await_stranger(operation, gpu, order->strangers[i]));
    order->has_queued = true;
    return WPX_OK;
}

static wpx_status make_stranger_wait(const char *operation, CUcontext stranger, cudaEvent_t event) {
    wpx_gpu_scope scope;
    WPX_TRY(wpx_gpu_enter(operation, stranger, &scope));
    wpx_status status = WPX_CUDA(operation, cudaStreamWaitEvent, cudaStreamLegacy, event, 0);
    wpx_gpu_leave(&scope);
    return status;
}

static wpx_status make_caller_wait(const char *operation, const wpx_gpu *gpu) {
    const wpx_gpu_order *order = gpu->order;
    WPX_TRY(WPX_CUDA(operation, cudaEventRecord, order->ours, gpu->stream));
    if (order->has_moved)
        WPX_TRY(WPX_CUDA(operation, cudaStreamWaitEvent, cudaStreamPerThread, order->ours, 0));
    for (int32_t i = 0; i < order->stranger_count; i++)
        WPX_TRY(make_stranger_wait(operation, order->strangers[i], order->ours));
    return WPX_OK;
}

wpx_status wpx_gpu_end_call(const char *operation, wpx_gpu *gpu, wpx_gpu_scope *scope,
                            wpx_status status) {
    wpx_gpu_order *order = gpu->order;
    if (!gpu->has_given_stream) {
        wpx_status ordered = order->has_queued ? make_caller_wait(operation, gpu) : WPX_OK;
        status = ordered == WPX_OK ? status : ordered;
        order->has_queued = false;
        order->stranger_count = 0;
    }
    wpx_gpu_leave(scope);
    return status;
}

wpx_status wpx_gpu_wait_for_calls(const char *operation, const wpx_gpu *gpu) {
    if (gpu->has_given_stream || gpu->order->has_moved)
        return wpx_gpu_wait(operation, gpu);
    return WPX_CUDA(operation, cudaEventSynchronize, gpu->order->ours);
}

/* If the per-thread stream waited for a download, the next context's upload would too, and the bus
 * would go one way at a time. So that stream waits only until the source is safe in `scratch`. */
static wpx_status download_through(const char *operation, const wpx_gpu *gpu, const wpx_frame *src,
                                   const wpx_frame *dst, int64_t images, void *scratch) {
    wpx_frame staged = *src;
    staged.data = scratch;
    staged.pitch = wpx_row_bytes(src);
    staged.stride = staged.pitch * src->height;
    WPX_TRY(wpx_gpu_copy_frames(operation, gpu, src, &staged, images));
    WPX_TRY(make_caller_wait(operation, gpu));
    gpu->order->has_queued = false;
    return wpx_gpu_copy_frames(operation, gpu, &staged, dst, images);
}

wpx_status wpx_gpu_transfer(const char *operation, wpx_gpu *gpu, const wpx_frame *src,
                            const wpx_frame *dst, int64_t images, bool is_upload) {
    wpx_gpu_order *order = gpu->order;
    if (gpu->has_given_stream || !order->is_ordered)
        return wpx_gpu_copy_frames(operation, gpu, src, dst, images);
    order->shares_bus |= latest_on_bus && latest_on_bus != order;
    latest_on_bus = order;
    if (order->shares_bus) {
        WPX_TRY(move_to_own_stream(operation, order));
        gpu->stream = order->own_stream;
    }
    WPX_TRY(wpx_gpu_await_caller(operation, gpu));

    void *scratch;
    size_t bytes = (size_t)wpx_row_bytes(src) * src->height * images;
    bool should_stage = !is_upload && order->shares_bus && gpu->pool && !order->stranger_count;
    if (!should_stage || wpx_gpu_borrow(operation, gpu, bytes, &scratch) != WPX_OK)
        return wpx_gpu_copy_frames(operation, gpu, src, dst, images);
    wpx_status status = download_through(operation, gpu, src, dst, images, scratch);
    wpx_status given_back = wpx_gpu_give_back(operation, gpu, scratch);
    return given_back == WPX_OK ? status : given_back;
}
