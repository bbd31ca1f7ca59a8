/* wpx_copy between every two kinds of memory that the device has. */
#include "support/harness.h"

static wpx_status run_copy(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                           const void *params) {
    (void)params;
    return wpx_copy(context, src, dst);
}

static void expected_kernel(const test_case *test, const char *cap, char *name, size_t capacity) {
    wpx_format format = test->src[0].format;
    snprintf(name, capacity, "copy_%dbit_%s",
             8 * wpx_format_pixel_bytes(format) / wpx_format_channels(format),
             strncmp(cap, "cuda", 4) == 0 ? "cuda" : cap);
}

TEST(any_two_pitches) {
    for (int i = 0; i < repeats(150); i++) {
        int width = random_between(1, i % 10 ? 100 : 1500);
        int height = random_between(1, i % 10 ? 20 : 300);
        test_case test = one_to_one(width, height, random_format());
        test.run = run_copy;
        test.expected_kernel = expected_kernel;
        place_randomly(&test);
        check_case(&test);
    }
}

/* Some processors write these past the cache. */
TEST(larger_than_the_cache) {
    for (int i = 0; i < repeats(8); i++) {
        wpx_format format = random_format();
        test_case test =
            one_to_one(random_between(1100, 1500), 1500 / wpx_format_pixel_bytes(format), format);
        test.run = run_copy;
        test.expected_kernel = expected_kernel;
        test.src[0].place = (placement){random_between(0, 63), i % 2 * random_between(0, 9), 0};
        test.dst[0].place = (placement){random_between(0, 63), i % 2 * random_between(0, 9), 0};
        check_case(&test);
    }
}

/* A pitched 1080p frame into packed memory. */
static void check_pair(wpx_context *context, const wpx_image *original, wpx_memory from,
                       wpx_memory to) {
    wpx_image src;
    wpx_image dst;
    assert_ok(wpx_image_alloc_pitched(context, &src, 1920, 1080, 6144, WPX_U8C3, from));
    assert_ok(wpx_image_alloc_pitched(context, &dst, 1920, 1080, 5760, WPX_U8C3, to));
    assert_int_equal(dst.memory, to);
    if (to != WPX_MEMORY_DEVICE)
        memset(dst.data, 0, dst.bytes);
    assert_ok(wpx_copy(context, original, &src));
    assert_ok(wpx_copy(context, &src, &dst));
    /* Read with no wait: a copy to the host is complete on return. */
    if (to != WPX_MEMORY_DEVICE)
        assert_same_pixels(original, &dst, "copy");
    else
        assert_same_anywhere(context, original, &dst);
    assert_ok(wpx_image_free(&src));
    assert_ok(wpx_image_free(&dst));
}

TEST(pitched_frame_between_any_two_memories) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_memory last = suite_device() == WPX_DEVICE_CUDA ? WPX_MEMORY_DEVICE : WPX_MEMORY_HOST;
    wpx_image original = make_image(NULL, 1920, 1080, WPX_U8C3, WPX_MEMORY_HOST);
    for (wpx_memory from = WPX_MEMORY_HOST; from <= last; from++) {
        for (wpx_memory to = WPX_MEMORY_HOST; to <= last; to++) {
            fill_image(&original, CONTENT_NOISE);
            check_pair(context, &original, from, to);
        }
    }
    wpx_image_free(&original);
    wpx_context_destroy(context);
}

TEST(within_one_image) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_image original = make_image(NULL, 64, 20, WPX_U16C3, WPX_MEMORY_HOST);
    wpx_image image = make_image(context, 64, 20, WPX_U16C3, WPX_MEMORY_DEFAULT);
    wpx_image left;
    wpx_image right;
    wpx_image middle;
    fill_image(&original, CONTENT_NOISE);
    assert_ok(wpx_copy(context, &original, &image));
    assert_ok(wpx_image_crop(&image, &left, 0, 0, 32, 20));
    assert_ok(wpx_image_crop(&image, &right, 32, 0, 32, 20));
    assert_ok(wpx_image_crop(&image, &middle, 31, 0, 32, 20));

    assert_ok(wpx_copy(context, &image, &image));
    assert_refused(wpx_copy(context, &left, &middle), WPX_ERROR_OVERLAP, "src", "dst", "overlap");
    assert_same_anywhere(context, &original, &image);

    assert_ok(wpx_copy(context, &left, &right));
    assert_ok(wpx_image_crop(&original, &original, 0, 0, 32, 20));
    assert_same_anywhere(context, &original, &right);
    wpx_image_free(&original);
    wpx_image_free(&image);
    wpx_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(any_two_pitches), CASE(larger_than_the_cache),
                                       CASE(pitched_frame_between_any_two_memories),
                                       CASE(within_one_image)};
    return RUN_SUITE(tests);
}
