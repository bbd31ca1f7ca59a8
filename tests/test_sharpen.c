/* Every sharpening kernel gives the reference's bytes. */
#include <math.h>

#include "pixel/frame.h"
#include "support/harness.h"

static wpx_status run_sharpen(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                              const void *params) {
    return wpx_sharpen(context, src, dst, params);
}

static void expected_kernel(const test_case *test, const char *cap, char *name, size_t capacity) {
    const wpx_sharpen_params *params = test->params;
    wpx_type type = wpx_format_type(test->src[0].format);
    if (params->amount.value == 0) {
        snprintf(name, capacity, "sharpen_%dbit_%s", 8 * wpx_sample_bytes(type),
                 strncmp(cap, "cuda", 4) == 0 ? "cuda" : cap);
        return;
    }
    const char *u8 = params->precise ? "u8_precise" : "u8";
    bool fused = params->size <= 63;
    bool tensor = type == WPX_TYPE_U8 && !params->precise && params->size > 1 && params->size <= 33;
    const char *path = cap;
    if (strncmp(cap, "cuda_", 5) == 0 && !(tensor && strcmp(cap, "cuda_tensor") == 0))
        path = fused ? "cuda_fused" : "cuda";
    snprintf(name, capacity, "sharpen_%s_%s",
             type == WPX_TYPE_U8    ? u8
             : type == WPX_TYPE_U16 ? "u16"
                                    : "f32",
             path);
}

static void check_random(int width, int height, wpx_format format, int size) {
    static const double amounts[] = {1, 1.5, 0.37, 0, -1, 12, WPX_MAX_AMOUNT, -WPX_MAX_AMOUNT};
    /* Wide enough that no tap is 0 and dropped. */
    wpx_sharpen_params params = {WPX_PARAMS_INIT(sharpen), .size = size, .sigma = size / 3.0};
    params.amount = WPX_GIVEN(amounts[random_between(0, COUNT(amounts) - 1)]);
    params.precise = width < 1000 && random_bits() % 6 == 0;
    params.border = random_border(format, params.border_value);
    test_case test = one_to_one(width, height, format);
    test.src[0].content = random_content();
    test.params = &params;
    test.run = run_sharpen;
    test.expected_kernel = expected_kernel;
    test.has_avx512 = params.amount.value != 0; /* which is a copy */
    place_randomly(&test);
    snprintf(test.label, sizeof test.label, "size %d, amount %g, border %d, precise %d", size,
             params.amount.value, params.border, params.precise);
    check_case(&test);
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
    check_random(1000, 600, WPX_U8C3, 7);
    for (int size = 17; suite_device() == WPX_DEVICE_CUDA && size <= 33; size += 16)
        check_random(2560, 1440, WPX_U8C4, size);
}

#define SHARPEN(...)                                                                               \
    wpx_sharpen_plan(context, &shape, &shape,                                                      \
                     &(wpx_sharpen_params){WPX_PARAMS_INIT(sharpen), __VA_ARGS__}, &plan)

TEST(refusals) {
    wpx_context *context = make_context(suite_device(), NULL, 0);
    wpx_image shape = {.width = 8, .height = 8, .format = WPX_U8C3};
    wpx_plan *plan;
    const wpx_status status = WPX_ERROR_ARGUMENT;
    assert_refused(SHARPEN(.amount = WPX_GIVEN(1)), status, "sharpen: sigma and size are both 0");
    assert_refused(SHARPEN(.sigma = NAN), status, "sharpen: sigma is nan");
    assert_refused(SHARPEN(.size = 2), status, "size is 2", "odd");
    assert_refused(SHARPEN(.sigma = 1, .amount = WPX_GIVEN(NAN)), status, "amount is nan");
    assert_refused(SHARPEN(.sigma = 1, .amount = WPX_GIVEN(1001)), status, "-1000 to 1000");
    assert_refused(SHARPEN(.sigma = 1, .amount.value = 2), status, "WPX_GIVEN(2)");
    wpx_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(random_images), CASE(whole_frames), CASE(refusals)};
    return RUN_SUITE(tests);
}
