/* What chains allocate, counted by wrapping the library's allocators. */
#include "support/samples.h"

#include "cuda/gpu.h"

static int allocations;
static size_t largest;
static int until_failure = -1;

static bool fails(size_t bytes) {
    allocations++;
    largest = bytes > largest ? bytes : largest;
    return until_failure >= 0 && until_failure-- == 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
#define COUNTED(result, name, parameters, arguments, bytes, failure)                               \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters;                                                               \
    result __wrap_##name parameters {                                                              \
        return fails(bytes) ? (failure) : __real_##name arguments;                                 \
    }
COUNTED(void *, malloc, (size_t bytes), (bytes), bytes, NULL)
COUNTED(void *, calloc, (size_t count, size_t bytes), (count, bytes), (count * bytes), NULL)
COUNTED(void *, realloc, (void *old, size_t bytes), (old, bytes), bytes, NULL)
COUNTED(void *, wpx_host_alloc, (size_t bytes), (bytes), bytes, NULL)
COUNTED(wpx_status, wpx_gpu_alloc,
        (const char *operation, wpx_memory memory, size_t bytes, void **data),
        (operation, memory, bytes, data), bytes,
        (wpx_set_last_error("no memory"), WPX_ERROR_OUT_OF_MEMORY))
COUNTED(wpx_status, wpx_gpu_borrow,
        (const char *operation, wpx_gpu *gpu, size_t bytes, void **data),
        (operation, gpu, bytes, data), bytes, WPX_ERROR_OUT_OF_MEMORY)
// NOLINTEND(bugprone-reserved-identifier)

static wpx_status add_steps(wpx_chain *chain) {
    (void)wpx_chain_blur(chain, &(wpx_blur_params){WPX_PARAMS_INIT(blur), .sigma = 2});
    (void)wpx_chain_sharpen(chain, NULL);
    return wpx_chain_convert(chain,
                             &(wpx_convert_params){WPX_PARAMS_INIT(convert), .type = WPX_TYPE_F32});
}

static wpx_chain *make_chain(void) {
    wpx_chain *chain;
    assert_ok(wpx_chain_create(&chain));
    assert_ok(add_steps(chain));
    return chain;
}

typedef struct frames {
    wpx_image src[2];
    wpx_image dst[2];
} frames;

static frames make_frames(wpx_context *context, int width, int height) {
    frames made;
    for (int i = 0; i < 2; i++) {
        made.src[i] = make_image(context, width - i, height, WPX_U8C3, WPX_MEMORY_DEFAULT);
        made.dst[i] = make_image(context, width - i, height, WPX_F32C3, WPX_MEMORY_DEFAULT);
        assert_ok(wpx_fill(context, &made.src[i], &(double){9}, 1));
    }
    return made;
}

static void free_frames(frames *own) {
    for (int i = 0; i < 2; i++) {
        wpx_image_free(&own->src[i]);
        wpx_image_free(&own->dst[i]);
    }
}

TEST(a_warm_chain_and_a_plan_allocate_nothing) {
    wpx_context *context = make_context(suite_device(), NULL, 2);
    wpx_chain *chain = make_chain();
    frames own = make_frames(context, 300, 200);
    wpx_plan *plan;
    assert_ok(wpx_chain_plan(context, chain, own.src, own.dst, 2, &plan));
    for (int round = 0; round < 2; round++) {
        allocations = 0;
        assert_ok(wpx_chain_run(context, chain, &own.src[0], &own.dst[0]));
        assert_ok(wpx_chain_run(context, chain, &own.src[1], &own.dst[1]));
        assert_ok(wpx_chain_run_list(context, chain, own.src, own.dst, 2));
        assert_ok(wpx_plan_run_list(context, plan, own.src, own.dst, 2));
        assert_int_equal(allocations == 0, round == 1);
    }
    wpx_plan_destroy(plan);
    wpx_chain_destroy(chain);
    free_frames(&own);
    wpx_context_destroy(context);
}

TEST(to_tensor_allocates_nothing_for_a_list_of_new_sizes) {
    wpx_context *context = make_context(suite_device(), NULL, 2);
    wpx_image photo = make_image(context, 300, 200, WPX_U8C3, WPX_MEMORY_DEFAULT);
    wpx_image tensor = {.width = 32, .height = 32, .format = WPX_F16P3, .batch_count = 3};
    assert_ok(wpx_image_alloc_like(context, &tensor, &tensor, WPX_MEMORY_DEFAULT));
    assert_ok(wpx_fill(context, &photo, &(double){1}, 1));
    wpx_image list[] = {photo, photo, photo};
    for (int round = 0; round < 20; round++) {
        allocations = 0;
        assert_ok(wpx_to_tensor(context, list, COUNT(list), &tensor, NULL));
        assert_int_equal(allocations == 0, round > 0);
        assert_ok(wpx_image_crop(&photo, &list[round % 3], 0, 0, random_between(200, 300),
                                 random_between(1, 200)));
    }
    wpx_image_free(&photo);
    wpx_image_free(&tensor);
    wpx_context_destroy(context);
}

TEST(the_cpu_holds_no_whole_image_between_steps) {
    wpx_context *context = make_context(WPX_DEVICE_CPU, NULL, 2);
    wpx_chain *chain = make_chain();
    frames own = make_frames(context, 1000, 1500);
    largest = 0;
    assert_ok(wpx_chain_run(context, chain, own.src, own.dst));
    assert_in_range(largest, 1, own.src->bytes / 4);
    wpx_chain_destroy(chain);
    free_frames(&own);
    wpx_context_destroy(context);
}

static wpx_status read_zeros(void *argument, const wpx_image *rows, int32_t y) {
    (void)argument, (void)y;
    memset(rows->data, 0, rows->bytes);
    return WPX_OK;
}

static wpx_status stop_at_once(void *argument, const wpx_image *rows, int32_t y) {
    (void)argument, (void)rows, (void)y;
    return WPX_ERROR_FILE;
}

TEST(strips_take_no_more_memory_for_a_taller_image) {
    wpx_context *context = make_context(WPX_DEVICE_CPU, NULL, 2);
    size_t bytes[2];
    for (int i = 0; i < 2; i++) {
        wpx_chain *chain = make_chain();
        wpx_image shape = {.width = 2000, .height = i ? WPX_MAX_HEIGHT : 2000, .format = WPX_U8C3};
        wpx_strips_params params = {WPX_PARAMS_INIT(strips), .read = read_zeros,
                                    .write = stop_at_once};
        largest = 0;
        assert_int_equal(wpx_chain_run_strips(context, chain, &shape, &params), WPX_ERROR_FILE);
        bytes[i] = largest;
        wpx_chain_destroy(chain);
    }
    assert_int_equal(bytes[0], bytes[1]);
    assert_in_range(bytes[0], 1, 8 << 20);
    wpx_context_destroy(context);
}

TEST(each_allocation_fails_in_turn) {
    wpx_context *context = make_context(suite_device(), NULL, 1);
    frames own = make_frames(context, 40, 30);
    int failures = 0;
    for (wpx_status status = WPX_ERROR_OUT_OF_MEMORY; status != WPX_OK; failures++) {
        wpx_chain *chain;
        until_failure = failures;
        status = wpx_chain_create(&chain);
        bool has_every_step = status == WPX_OK && add_steps(chain) == WPX_OK;
        status = wpx_chain_run_list(context, chain, own.src, own.dst, 2);
        bool has_failed = until_failure < 0;
        until_failure = -1;
        assert_int_equal(status != WPX_OK, has_failed);
        if (has_every_step && has_failed)
            assert_refused(status, WPX_ERROR_OUT_OF_MEMORY, "memory");
        if (has_every_step)
            assert_ok(wpx_chain_run_list(context, chain, own.src, own.dst, 2));
        wpx_chain_destroy(chain);
    }
    assert_true(failures > 10);
    free_frames(&own);
    wpx_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(a_warm_chain_and_a_plan_allocate_nothing),
                                       CASE(to_tensor_allocates_nothing_for_a_list_of_new_sizes),
                                       CASE(the_cpu_holds_no_whole_image_between_steps),
                                       CASE(strips_take_no_more_memory_for_a_taller_image),
                                       CASE(each_allocation_fails_in_turn)};
    return RUN_SUITE(tests);
}
