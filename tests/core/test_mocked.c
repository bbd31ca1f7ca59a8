/* What an ordinary test machine cannot arrange: two GPUs, and memory that runs out. The linker's
 * --wrap sends the library's calls to the stand-ins here. */
#include "cuda/gpu.h"
#include "support/harness.h"

// NOLINTBEGIN(bugprone-reserved-identifier,misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum {
    SIDE = 16,
    BYTES = SIDE * SIDE
};

static uint8_t gpu_memory[2][BYTES];

wpx_status __wrap_wpx_gpu_open(wpx_gpu *gpu, int32_t ordinal, void *stream, char *description,
                               size_t capacity) {
    gpu->ordinal = ordinal;
    snprintf(description, capacity, "GPU %d", ordinal);
    return WPX_OK;
}

wpx_status __wrap_wpx_gpu_begin_call(const char *operation, wpx_gpu *gpu, wpx_gpu_scope *scope) {
    return WPX_OK;
}

wpx_status __wrap_wpx_gpu_end_call(const char *operation, wpx_gpu *gpu, wpx_gpu_scope *scope,
                                   wpx_status status) {
    return status;
}

void __wrap_wpx_gpu_close(wpx_gpu *gpu) {}

wpx_location __wrap_wpx_gpu_locate(void *data, uint64_t span, wpx_memory claim) {
    uintptr_t offset = (uintptr_t)data - (uintptr_t)gpu_memory;
    if (offset >= sizeof gpu_memory)
        return wpx_pageable_location(data);
    return (wpx_location){WPX_MEMORY_DEVICE, (int32_t)(offset / BYTES), NULL, data,
                          .bytes = BYTES - offset % BYTES};
}

static int allocations_until_failure = -1;

#define FAILING(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return allocations_until_failure-- ? __real_##name arguments : NULL;                       \
    }

FAILING(malloc, (size_t bytes), (bytes))
FAILING(calloc, (size_t count, size_t bytes), (count, bytes))
FAILING(realloc, (void *old, size_t bytes), (old, bytes))
FAILING(wpx_host_alloc, (size_t bytes), (bytes))
// NOLINTEND(bugprone-reserved-identifier,misc-unused-parameters)

static const wpx_blur_params params = {WPX_PARAMS_INIT(blur), .sigma = 1};

static wpx_status wrap(wpx_image *image, void *data, wpx_memory memory) {
    return wpx_image_wrap(image, data, BYTES, SIDE, SIDE, SIDE, WPX_U8C1, memory);
}

TEST(memory_in_the_wrong_place) {
    static uint8_t host_memory[BYTES];
    wpx_image host;
    wpx_image first;
    wpx_image second;
    assert_ok(wrap(&host, host_memory, WPX_MEMORY_AUTO));
    assert_ok(wrap(&first, gpu_memory[0], WPX_MEMORY_AUTO));
    assert_ok(wrap(&second, gpu_memory[1], WPX_MEMORY_AUTO));
    assert_int_equal(second.memory, WPX_MEMORY_DEVICE);
    assert_int_equal(second.gpu, 1);

    wpx_context *gpu = make_context(WPX_DEVICE_CUDA, NULL, 0);
    wpx_context *cpu = make_context(WPX_DEVICE_CPU, NULL, 0);
    assert_refused(wpx_blur(gpu, &first, &second, &params), WPX_ERROR_LOCATION, "dst is on GPU 1",
                   "runs on GPU 0", "wpx_copy");
    assert_refused(wpx_blur(gpu, &host, &first, &params), WPX_ERROR_LOCATION,
                   "src is pageable host memory", "GPU 0", "wpx_copy");
    assert_refused(wpx_copy(cpu, &host, &second), WPX_ERROR_LOCATION,
                   "dst is device memory of GPU 1", "CUDA context");
    wpx_plan *plan;
    assert_ok(wpx_blur_plan(cpu, &host, &host, &params, &plan));
    assert_refused(wpx_plan_run(gpu, plan, &first, &second), WPX_ERROR_MISMATCH, "for the CPU");
    wpx_plan_destroy(plan);
    wpx_context_destroy(gpu);
    wpx_context_destroy(cpu);
}

TEST(false_claims) {
    wpx_image image;
    assert_refused(wrap(&image, gpu_memory[0], WPX_MEMORY_HOST), WPX_ERROR_LOCATION,
                   "is device memory of GPU 0");
    assert_refused(wrap(&image, gpu_memory[0] + 1, WPX_MEMORY_AUTO), WPX_ERROR_BOUNDS,
                   "needs 256 bytes", "ends after 255");
}

typedef wpx_status (*filter)(wpx_context *context, const wpx_image *src, const wpx_image *dst);

static wpx_status blur(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return wpx_blur(context, src, dst, &params);
}

static wpx_status large_box(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    static double weights[32 * 32];
    for (int i = 0; i < COUNT(weights); i++)
        weights[i] = 1.0 / COUNT(weights);
    wpx_convolve_params box = {WPX_PARAMS_INIT(convolve), .width = 32, .height = 32,
                               .weights = weights};
    return wpx_convolve(context, src, dst, &box);
}

static wpx_status filter_from_scratch(filter run, const wpx_image *dst) {
    wpx_context *context = NULL;
    wpx_image src = {0};
    wpx_status status = wpx_context_create(&context, NULL);
    if (status == WPX_OK)
        status = wpx_image_alloc(context, &src, SIDE, SIDE, WPX_U8C1, WPX_MEMORY_HOST);
    if (status == WPX_OK) {
        memset(src.data, 7, BYTES);
        status = run(context, &src, dst);
    }
    wpx_image_free(&src);
    wpx_context_destroy(context);
    return status;
}

static void fail_each_allocation(filter run) {
    static const uint8_t untouched[BYTES];
    uint8_t pixels[BYTES] = {0};
    wpx_image dst;
    assert_ok(wrap(&dst, pixels, WPX_MEMORY_HOST));
    int failures = 0;
    for (;; failures++) {
        allocations_until_failure = failures;
        wpx_status status = filter_from_scratch(run, &dst);
        allocations_until_failure = -1;
        if (status == WPX_OK)
            break;
        assert_refused(status, WPX_ERROR_OUT_OF_MEMORY, "memory");
        assert_memory_equal(pixels, untouched, BYTES);
    }
    assert_true(failures >= 4);
    assert_int_equal(pixels[BYTES - 1], 7);
}

TEST(each_allocation_fails_in_turn) {
    fail_each_allocation(blur);
    fail_each_allocation(large_box);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(memory_in_the_wrong_place), CASE(false_claims),
                                       CASE(each_allocation_fails_in_turn)};
    return RUN_SUITE(tests);
}
