/* Every sharpening kernel gives the reference's bytes. */
#include <math.h>

#include "support/harness.h"

static wpx_status run_sharpen(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                              const void *params) {
    return wpx_sharpen(context, src, dst, params);
}

/* The part of the kernel's name that the parameters choose, such as "u8_fine". */
static const char *arithmetic_of(wpx_type type, const wpx_sharpen_params *params) {
    static wpx_context *reference;
    static char name[64];
    float samples[2] = {0};
    wpx_image images[2];
    if (!reference)
        reference = make_context(WPX_DEVICE_CPU, "reference", 1);
    for (int i = 0; i < 2; i++)
        assert_ok(wpx_image_wrap(&images[i], &samples[i], 4, 1, 1, 4, wpx_format_make(type, 1),
                                 WPX_MEMORY_HOST));
    assert_ok(wpx_sharpen(reference, &images[0], &images[1], params));
    snprintf(name, sizeof name, "%s", wpx_context_last_kernel(reference) + strlen("sharpen_"));
    *strrchr(name, '_') = '\0';
    return name;
}

/* An amount of 0 is a copy, whose kernel is named by its samples' bits. */
static bool is_plain(const char *arithmetic) {
    return strstr(arithmetic, "bit") || strstr(arithmetic, "double");
}

static const char *expected_path(const char *arithmetic, int size, const char *cap) {
    bool is_fine = strstr(arithmetic, "_fine");
    if (strncmp(cap, "cuda_", 5) != 0)
        return cap;
    if (strcmp(cap, "cuda_tensor") == 0 && (is_fine || strcmp(arithmetic, "u8") == 0))
        return cap;
    return size <= 63 && !is_fine && !is_plain(arithmetic) ? "cuda_fused" : "cuda";
}

static void expected_kernel(const test_case *test, const char *cap, char *name, size_t capacity) {
    const wpx_sharpen_params *params = test->params;
    const char *arithmetic = arithmetic_of(wpx_format_type(test->src[0].format), params);
    snprintf(name, capacity, "sharpen_%s_%s", arithmetic,
             expected_path(arithmetic, params->size, cap));
}

static void check_params(int width, int height, wpx_format format, wpx_sharpen_params params) {
    params.border = random_border(format, params.border_value);
    test_case test = one_to_one(width, height, format);
    test.src[0].content = random_content();
    test.params = &params;
    test.run = run_sharpen;
    test.expected_kernel = expected_kernel;
    test.has_avx512 = !is_plain(arithmetic_of(wpx_format_type(format), &params));
    place_randomly(&test);
    snprintf(test.label, sizeof test.label, "size %d, sigma %g, amount %g, border %d, precise %d",
             params.size, params.sigma, params.amount.value, params.border, params.precise);
    check_case(&test);
}

static void check_random(int width, int height, wpx_format format, int size) {
    static const double amounts[] = {1,  1.5, 0.37,           0.05,           0,
                                     -1, 12,  WPX_MAX_AMOUNT, -WPX_MAX_AMOUNT};
    /* Wide enough that no tap is 0 and dropped. */
    wpx_sharpen_params params = {WPX_PARAMS_INIT(sharpen), .size = size, .sigma = size / 3.0};
    params.amount = WPX_GIVEN(amounts[random_between(0, COUNT(amounts) - 1)]);
    params.precise = random_bits() % 6 == 0;
    check_params(width, height, format, params);
}

#define WITH(...) ((wpx_sharpen_params){WPX_PARAMS_INIT(sharpen), __VA_ARGS__})

TEST(ordinary_parameters_keep_the_fast_arithmetic) {
    for (int tenths = 6; tenths <= 53; tenths++) {
        wpx_sharpen_params params = WITH(.sigma = tenths / 10.0, .amount = WPX_GIVEN(1.5));
        const char *bytes = arithmetic_of(WPX_TYPE_U8, &params);
        assert_true(strcmp(bytes, "u8") == 0 || strcmp(bytes, "u8_fine") == 0);
        assert_string_equal(arithmetic_of(WPX_TYPE_U16, &params), "u16_float");
        params.amount = WPX_GIVEN(5);
        assert_non_null(strstr(arithmetic_of(WPX_TYPE_U8, &params), "u8_fine"));
    }
    assert_string_equal(arithmetic_of(WPX_TYPE_U8, &WITH(.sigma = 1)), "u8");
    assert_string_equal(arithmetic_of(WPX_TYPE_U8, &WITH(.sigma = 1, .precise = 1)), "u8_float");
    wpx_sharpen_params strong = WITH(.sigma = 1, .amount = WPX_GIVEN(100));
    assert_string_equal(arithmetic_of(WPX_TYPE_U8, &strong), "u8_float");
    assert_string_equal(arithmetic_of(WPX_TYPE_U16, &strong), "u16_double");
}

TEST(the_default_amount_is_1) {
    wpx_context *context = make_context(WPX_DEVICE_CPU, NULL, 1);
    wpx_image images[3];
    for (int i = 0; i < COUNT(images); i++)
        images[i] = make_image(context, 40, 30, WPX_U16C1, WPX_MEMORY_HOST);
    fill_image(&images[0], CONTENT_NOISE);
    assert_ok(
        wpx_sharpen(context, &images[0], &images[1], &WITH(.sigma = 1, .amount = WPX_GIVEN(1))));
    assert_ok(wpx_sharpen(context, &images[0], &images[2], &WITH(.sigma = 1)));
    assert_same_pixels(&images[1], &images[2], "the default amount");
    for (int i = 0; i < COUNT(images); i++)
        wpx_image_free(&images[i]);
    wpx_context_destroy(context);
}

/* Reaches every shape of the tensor kernel, with each kind of fixed-point taps. */
TEST(bytes_at_every_size) {
    static const double amounts[] = {0.1, 1.4, 5};
    for (int i = 0; i < repeats(12 * 17); i++) {
        int size = i / 12 * 2 + 1;
        check_params(
            300 / (i % 4 + 1), 37, wpx_format_make(WPX_TYPE_U8, i % 4 + 1),
            WITH(.size = size, .sigma = size / 6.0, .amount = WPX_GIVEN(amounts[i / 4 % 3])));
    }
}

/* Wide enough for strips on the CPU, and for lines of several pieces on a GPU. */
TEST(long_kernels_in_doubles) {
    static const int sizes[] = {5, 131, 601, WPX_MAX_TAPS};
    for (int i = 0; i < COUNT(sizes); i++) {
        wpx_sharpen_params params =
            WITH(.size = sizes[i], .sigma = sizes[i] / 5.0, .amount = WPX_GIVEN(500));
        assert_string_equal(arithmetic_of(WPX_TYPE_U16, &params), "u16_double");
        if (i < 2 || repeats(10) == 10)
            check_params(i < 3 ? 1300 : 9, i < 2 ? 19 : 2, i < 3 ? WPX_U16C3 : WPX_U16C1, params);
    }
}

TEST(random_images) {
    for (int i = 0; i < repeats(400); i++) {
        int width = random_between(1, i % 3 ? 250 : 12);
        int height = random_between(1, 60);
        int size = 2 * random_between(0, i % 8 ? 10 : 35) + 1;
        check_random(width, height,
                     i % 2 ? random_format() : wpx_format_make(WPX_TYPE_U8, i / 2 % 4 + 1), size);
    }
}

TEST(whole_frames) {
    if (repeats(10) < 10)
        skip();
    check_params(1000, 600, WPX_U8C3, WITH(.size = 7, .sigma = 1));
    for (int size = 17; suite_device() == WPX_DEVICE_CUDA && size <= 33; size += 16)
        check_params(2560, 1440, WPX_U8C4, WITH(.size = size, .sigma = size / 6.0));
}

#define SHARPEN(...) wpx_sharpen_plan(context, &shape, &shape, &WITH(__VA_ARGS__), &plan)

TEST(refusals) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_image shape = {.width = 8, .height = 8, .format = WPX_U8C3};
    wpx_plan *plan;
    const wpx_status status = WPX_ERROR_ARGUMENT;
    assert_refused(SHARPEN(.sigma = NAN), status, "sharpen: sigma is nan");
    assert_refused(SHARPEN(.size = 2), status, "size is 2", "odd");
    assert_refused(SHARPEN(.sigma = 1, .amount = WPX_GIVEN(NAN)), status, "amount is nan");
    assert_refused(SHARPEN(.sigma = 1, .amount = WPX_GIVEN(1001)), status, "-1000 to 1000");
    assert_refused(SHARPEN(.sigma = 1, .amount = {2, 0}), status, "WPX_GIVEN(2)");
    wpx_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(ordinary_parameters_keep_the_fast_arithmetic),
                                       CASE(the_default_amount_is_1),
                                       CASE(bytes_at_every_size),
                                       CASE(long_kernels_in_doubles),
                                       CASE(random_images),
                                       CASE(whole_frames),
                                       CASE(refusals)};
    return RUN_SUITE(tests);
}
