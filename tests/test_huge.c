/* Offsets past 2^32 bytes. Needs 9 GB on the host and on the GPU, so it runs only where
 * WARPIX_TEST_HUGE is set. */
#include "support/harness.h"

enum {
    WIDTH = 30001,
    HEIGHT = 48000,
    BAND = 40,
    RADIUS = 2
};

/* The rows of `got` from `y` on must be what the reference makes of those rows alone. */
static void check_band(wpx_context *context, const wpx_image *original, const wpx_image *got,
                       const wpx_blur_params *params, int y) {
    wpx_context *reference = make_context(WPX_DEVICE_CPU, "reference", 0);
    wpx_image expected = make_image(NULL, WIDTH, BAND, WPX_U8C3, WPX_MEMORY_HOST);
    wpx_image band;
    int top = y ? RADIUS : 0;
    int rows = BAND - top - (y + BAND < HEIGHT ? RADIUS : 0);
    assert_ok(wpx_image_crop(original, &band, 0, y, WIDTH, BAND));
    assert_ok(wpx_blur(reference, &band, &expected, params));
    assert_ok(wpx_image_crop(&expected, &expected, 0, top, WIDTH, rows));
    assert_ok(wpx_image_crop(got, &band, 0, y + top, WIDTH, rows));
    assert_same_anywhere(context, &expected, &band);
    wpx_image_free(&expected);
    wpx_context_destroy(reference);
}

TEST(over_four_gigabytes) {
    static const char *const gpu_paths[] = {"cuda_tensor", "cuda_fused", "cuda"};
    bool gpu = suite_device() == WPX_DEVICE_CUDA;
    wpx_image original = make_image(NULL, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_HOST);
    assert_true(original.bytes > UINT32_MAX);
    for (uint64_t at = 0; at < original.bytes / sizeof(uint32_t); at++)
        ((uint32_t *)original.data)[at] = random_bits();
    int bands[] = {0, (int)(INT32_MAX / original.pitch) - BAND / 2,
                   (int)(UINT32_MAX / original.pitch) - BAND / 2, HEIGHT - BAND};

    for (int i = 0; i < (gpu ? COUNT(gpu_paths) : 1); i++) {
        wpx_blur_params params = {WPX_PARAMS_INIT(blur), .size = 2 * RADIUS + 1, .sigma = i + 1};
        wpx_context *context = make_context(suite_device(), gpu ? gpu_paths[i] : NULL, 0);
        wpx_image src = original;
        wpx_image dst = make_image(context, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_DEFAULT);
        if (gpu) {
            src = make_image(context, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_DEVICE);
            assert_ok(wpx_copy(context, &original, &src));
        }
        assert_ok(wpx_blur(context, &src, &dst, &params));
        for (int b = 0; b < COUNT(bands); b++)
            check_band(context, &original, &dst, &params, bands[b]);
        if (gpu)
            wpx_image_free(&src);
        wpx_image_free(&dst);
        wpx_context_destroy(context);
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
