/* Offsets past 2^32 bytes. Needs 9 GB on the host and on the GPU, so it runs only where
 * WARPIX_TEST_HUGE is set. */
#include "support/harness.h"

enum {
    WIDTH = 30001,
    HEIGHT = 48000,
    BAND = 40,
    RADIUS = 2
};

static wpx_status blur(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .size = 2 * RADIUS + 1, .sigma = 1};
    return wpx_blur(context, src, dst, &params);
}

static wpx_status convolve(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve), .named = WPX_KERNEL_EMBOSS};
    return wpx_convolve(context, src, dst, &params);
}

/* Remap's maps would not fit in memory. A swirl needs none, and one of no strength samples every
 * pixel from its own place, in a band as in the whole. */
static wpx_status swirl(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    wpx_swirl_params params = {WPX_PARAMS_INIT(swirl), .strength = WPX_GIVEN(0)};
    return wpx_swirl(context, src, dst, &params);
}

static wpx_status reorder(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return wpx_reorder(context, src, dst, "rgb", "bgr");
}

typedef struct huge_case {
    wpx_status (*run)(wpx_context *context, const wpx_image *src, const wpx_image *dst);
    const char *gpu_paths[4]; /* end with NULL */
} huge_case;

static wpx_image band_of(const wpx_image *image, int y, int rows) {
    wpx_image band;
    assert_ok(wpx_image_crop(image, &band, 0, y, WIDTH, rows));
    return band;
}

/* The rows of `got` from `y` on must be what the reference makes of those rows alone. */
static void check_band(wpx_context *context, const huge_case *test, const wpx_image *original,
                       const wpx_image *got, int y) {
    wpx_context *reference = make_context(WPX_DEVICE_CPU, "reference", 0);
    wpx_image expected = make_image(NULL, WIDTH, BAND, WPX_U8C3, WPX_MEMORY_HOST);
    int top = y ? RADIUS : 0;
    int rows = BAND - top - (y + BAND < HEIGHT ? RADIUS : 0);
    wpx_image band = band_of(original, y, BAND);
    assert_ok(test->run(reference, &band, &expected));
    assert_ok(wpx_image_crop(&expected, &expected, 0, top, WIDTH, rows));
    band = band_of(got, y + top, rows);
    assert_same_anywhere(context, &expected, &band);
    wpx_image_free(&expected);
    wpx_context_destroy(reference);
}

/* `gpu_path` is NULL on the CPU. */
static void check_path(const huge_case *test, const wpx_image *original, const char *gpu_path) {
    int bands[] = {0, (int)(INT32_MAX / original->pitch) - BAND / 2,
                   (int)(UINT32_MAX / original->pitch) - BAND / 2, HEIGHT - BAND};
    wpx_context *context = make_context(suite_device(), gpu_path, 0);
    wpx_image src = *original;
    wpx_image dst = make_image(context, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_DEFAULT);
    if (gpu_path) {
        src = make_image(context, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_DEVICE);
        assert_ok(wpx_copy(context, original, &src));
    }
    /* Reused memory may hold the right answer from the path before. */
    for (int b = 0; b < COUNT(bands); b++) {
        wpx_image band = band_of(&dst, bands[b], BAND);
        assert_ok(wpx_fill(context, &band, (double[]){0}, 1));
    }
    assert_ok(test->run(context, &src, &dst));
    for (int b = 0; b < COUNT(bands); b++)
        check_band(context, test, original, &dst, bands[b]);
    if (gpu_path)
        wpx_image_free(&src);
    wpx_image_free(&dst);
    wpx_context_destroy(context);
}

TEST(over_four_gigabytes) {
    static const huge_case cases[] = {{blur, {"cuda_tensor", "cuda_fused", "cuda"}},
                                      {convolve, {"cuda_tensor", "cuda"}},
                                      {swirl, {"cuda"}},
                                      {reorder, {"cuda"}}};
    wpx_image original = make_image(NULL, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_HOST);
    assert_true(original.bytes > UINT32_MAX);
    for (uint64_t at = 0; at < original.bytes / sizeof(uint32_t); at++)
        ((uint32_t *)original.data)[at] = random_bits();

    bool gpu = suite_device() == WPX_DEVICE_CUDA;
    for (int i = 0; i < COUNT(cases); i++) {
        if (!gpu)
            check_path(&cases[i], &original, NULL);
        for (int p = 0; gpu && cases[i].gpu_paths[p]; p++)
            check_path(&cases[i], &original, cases[i].gpu_paths[p]);
    }
    wpx_image_free(&original);
}

TEST(pitch_over_two_gigabytes) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .sigma = 1};
    wpx_image original = make_image(NULL, 100, 3, WPX_U8C3, WPX_MEMORY_HOST);
    wpx_image packed = make_image(context, 100, 3, WPX_U8C3, WPX_MEMORY_DEFAULT);
    wpx_image spread;
    assert_ok(wpx_image_alloc_pitched(context, &spread, 100, 3, (INT64_C(1) << 31) + 5, WPX_U8C3,
                                      WPX_MEMORY_DEFAULT));
    fill_image(&original, CONTENT_NOISE);
    assert_ok(wpx_copy(context, &original, &spread));
    assert_same_anywhere(context, &original, &spread);

    assert_ok(wpx_blur(context, &spread, &packed, &params));
    wpx_context *reference = make_context(WPX_DEVICE_CPU, "reference", 1);
    wpx_image expected = make_image(NULL, 100, 3, WPX_U8C3, WPX_MEMORY_HOST);
    assert_ok(wpx_blur(reference, &original, &expected, &params));
    assert_same_anywhere(context, &expected, &packed);
    wpx_image images[] = {original, packed, spread, expected};
    for (int i = 0; i < COUNT(images); i++)
        wpx_image_free(&images[i]);
    wpx_context_destroy(reference);
    wpx_context_destroy(context);
}

int main(int argc, char **argv) {
    if (!getenv("WARPIX_TEST_HUGE")) {
        puts("skipped: set WARPIX_TEST_HUGE to run it");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {CASE(over_four_gigabytes), CASE(pitch_over_two_gigabytes)};
    return RUN_SUITE(tests);
}
