/* Each mistake gets its status and a message with the argument, the value and the cure. After each
 * test the destination must be as it was, and the context must still work. */
#include <math.h>

#include "support/harness.h"

enum {
    WIDTH = 64,
    HEIGHT = 48
};

static wpx_context *context;
static wpx_image original;
static wpx_image src;
static wpx_image dst;
static const wpx_blur_params good = {WPX_PARAMS_INIT(blur), .sigma = 1};

static int set_up(void **state) {
    seed_test(state);
    context = make_context(suite_device(), NULL, 0);
    original = make_image(NULL, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_HOST);
    src = make_image(context, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_DEFAULT);
    dst = make_image(context, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_DEFAULT);
    fill_image(&original, CONTENT_NOISE);
    assert_ok(wpx_copy(context, &original, &src));
    fill_image(&original, CONTENT_NOISE);
    assert_ok(wpx_copy(context, &original, &dst));
    return 0;
}

static int check_unharmed(void **state) {
    (void)state;
    assert_same_anywhere(context, &original, &dst);
    assert_ok(wpx_blur(context, &src, &dst, &good));
    assert_ok(wpx_context_synchronize(context));
    wpx_image_free(&original);
    wpx_image_free(&src);
    wpx_image_free(&dst);
    wpx_context_destroy(context);
    return 0;
}

/* `change` spoils `bad`, which is then given to each operation as each argument. */
#define assert_view_refused(change, status, ...)                                                   \
    do {                                                                                           \
        wpx_image bad = src;                                                                       \
        change;                                                                                    \
        assert_refused(wpx_blur(context, &bad, &dst, &good), status, "blur: src", __VA_ARGS__);    \
        assert_refused(wpx_copy(context, &bad, &dst), status, "copy: src", __VA_ARGS__);           \
        bad = dst;                                                                                 \
        change;                                                                                    \
        assert_refused(wpx_blur(context, &src, &bad, &good), status, "dst", __VA_ARGS__);          \
        assert_refused(wpx_copy(context, &src, &bad), status, "dst", __VA_ARGS__);                 \
    } while (0)

#define BLUR(...)                                                                                  \
    wpx_blur(context, &src, &dst, &(wpx_blur_params){WPX_PARAMS_INIT(blur), __VA_ARGS__})

TEST(null_arguments) {
    assert_refused(wpx_blur(NULL, &src, &dst, &good), WPX_ERROR_ARGUMENT, "context is NULL");
    assert_refused(wpx_blur(context, NULL, &dst, &good), WPX_ERROR_ARGUMENT, "src is NULL");
    assert_refused(wpx_blur(context, &src, NULL, &good), WPX_ERROR_ARGUMENT, "dst is NULL");
    assert_refused(wpx_blur(context, &src, &dst, NULL), WPX_ERROR_ARGUMENT, "sigma and size");
    assert_refused(wpx_copy(NULL, &src, &dst), WPX_ERROR_ARGUMENT, "context is NULL");
    assert_refused(wpx_plan_run(context, NULL, &src, &dst), WPX_ERROR_ARGUMENT, "plan is NULL");
    assert_refused(wpx_blur_plan(context, &src, &dst, &good, NULL), WPX_ERROR_ARGUMENT, "plan");
    assert_view_refused(bad.data = NULL, WPX_ERROR_ARGUMENT, "data is NULL");
    assert_view_refused(bad = (wpx_image){0}, WPX_ERROR_ARGUMENT, "empty or was freed");
}

TEST(short_pitches) {
    assert_view_refused(bad.pitch = WIDTH, WPX_ERROR_BOUNDS, "pitch is 64", "takes 192 bytes",
                        "looks like pixels", "pass 192");
    assert_view_refused(bad.pitch = 80, WPX_ERROR_BOUNDS, "looks like pixels", "pass 240");
    assert_view_refused((bad.pitch = 192, bad.format = WPX_F32C3), WPX_ERROR_BOUNDS,
                        "looks like samples", "pass 768");
    assert_view_refused(bad.pitch = 191, WPX_ERROR_BOUNDS, "pitch is 191", "takes 192 bytes");
    assert_view_refused(bad.pitch = 0, WPX_ERROR_BOUNDS, "pitch is 0", "start of a row");
    assert_view_refused(bad.pitch = -192, WPX_ERROR_BOUNDS, "pitch is -192", "bottom-up");
}

TEST(views_past_their_buffers) {
    assert_view_refused(bad.height = HEIGHT + 1, WPX_ERROR_BOUNDS, "runs past", "64x49");
    assert_view_refused(bad.pitch = 1000, WPX_ERROR_BOUNDS, "needs 47192 bytes");
    assert_view_refused(bad.bytes = 100, WPX_ERROR_BOUNDS, "byte count is 100");
    assert_view_refused((bad.batch_count = 2, bad.batch_stride = (int64_t)bad.bytes),
                        WPX_ERROR_BOUNDS, "a batch of");
}

TEST(zero_and_overflowing_sizes) {
    assert_view_refused(bad.width = 0, WPX_ERROR_ARGUMENT, "width is 0");
    assert_view_refused(bad.height = -1, WPX_ERROR_ARGUMENT, "height is -1");
    assert_view_refused(bad.width = INT32_MAX, WPX_ERROR_ARGUMENT, "width is 2147483647");
    assert_view_refused(bad.pitch = INT64_MAX, WPX_ERROR_BOUNDS, "overflow");
    assert_view_refused(bad.batch_count = -1, WPX_ERROR_ARGUMENT, "batch_count is -1");
    assert_view_refused(bad.batch_count = 2, WPX_ERROR_BOUNDS, "batch_stride is 0");
    assert_view_refused((bad.batch_count = 4, bad.batch_stride = INT64_MAX / 2), WPX_ERROR_BOUNDS,
                        "batch_stride");
}

TEST(unknown_field_values) {
    assert_view_refused(bad.format = (wpx_format)16, WPX_ERROR_ARGUMENT, "format is 16");
    assert_view_refused(bad.memory = (wpx_memory)9, WPX_ERROR_ARGUMENT, "memory is 9");
    assert_view_refused(bad.order = (wpx_order)3, WPX_ERROR_ARGUMENT, "order is 3");
    assert_view_refused(bad.reserved[4] = 1, WPX_ERROR_ARGUMENT, "reserved[4]");
}

TEST(mismatches) {
    assert_view_refused(bad.width = 63, WPX_ERROR_MISMATCH, "63x48", "64x48", "same size");
    assert_view_refused((bad.width = HEIGHT, bad.height = WIDTH, bad.pitch = 144),
                        WPX_ERROR_MISMATCH, "exchanged");
    assert_view_refused(bad.format = WPX_U8C1, WPX_ERROR_MISMATCH, "u8x1", "u8x3", "make dst");
    wpx_image rgb = src;
    wpx_image bgr = dst;
    rgb.order = WPX_ORDER_RGB;
    bgr.order = WPX_ORDER_BGR;
    assert_refused(wpx_blur(context, &rgb, &bgr, &good), WPX_ERROR_MISMATCH, "RGB", "BGR");
    bgr.order = WPX_ORDER_RGB;
    rgb.height = bgr.height = 2;
    rgb.batch_count = 3;
    rgb.batch_stride = 2 * rgb.pitch;
    assert_refused(wpx_copy(context, &rgb, &bgr), WPX_ERROR_MISMATCH, "batch_count is 3");
}

TEST(overlap) {
    wpx_image top;
    wpx_image lower;
    assert_ok(wpx_image_crop(&dst, &top, 0, 0, 32, 24));
    assert_ok(wpx_image_crop(&dst, &lower, 31, 23, 32, 24));
    assert_refused(wpx_blur(context, &dst, &dst, &good), WPX_ERROR_OVERLAP, "memory of its own");
    assert_refused(wpx_blur(context, &top, &lower, &good), WPX_ERROR_OVERLAP, "row 23");
    assert_refused(wpx_blur(context, &lower, &top, &good), WPX_ERROR_OVERLAP, "row 0");
}

TEST(blur_parameters) {
    const wpx_status status = WPX_ERROR_ARGUMENT;
    assert_refused(BLUR(.sigma = NAN), status, "sigma is nan", "finite");
    assert_refused(BLUR(.sigma = INFINITY, .size = 3), status, "sigma is inf");
    assert_refused(BLUR(.sigma = -1), status, "sigma is -1");
    assert_refused(BLUR(.sigma = 1, .sigma_y = NAN), status, "sigma_y is nan");
    assert_refused(BLUR(.sigma = NAN, .sigma_x = 1, .sigma_y = 1), status, "sigma is nan");
    assert_refused(BLUR(.sigma = 0), status, "give one above 0");
    assert_refused(BLUR(.sigma_x = 2), status, "sigma_y and size_y", "size_y to 1");
    assert_refused(BLUR(.sigma = 683), status, "sigma is 683", "4095", "at most 682.4");
    assert_refused(BLUR(.sigma = 1e308), status, "sigma is 1e+308");
    assert_refused(BLUR(.size = 4), status, "size is 4", "odd");
    assert_refused(BLUR(.size = 4097), status, "size is 4097", "4095");
    assert_refused(BLUR(.size = 3, .size_x = -3), status, "size_x is -3");
    assert_refused(BLUR(.size = 3, .precise = 2), status, "precise is 2");
    assert_refused(BLUR(.size = 3, .like = (wpx_like)2), status, "like is 2", "opencv");
    assert_refused(BLUR(.size = 3, .like = WPX_LIKE_OPENCV, .precise = 1), status, "leave one");
    assert_refused(BLUR(.size = 3, .reserved = 1), status, "reserved is 1");
    assert_refused(BLUR(.size = 3, .border = (wpx_border)6), status, "border is 6");
    assert_refused(BLUR(.size = 3, .border_value = {1}), status, "only the constant border");
    static const double values[] = {NAN, -1, 256, 0.5};
    for (int i = 0; i < COUNT(values); i++)
        assert_refused(
            BLUR(.size = 3, .border = WPX_BORDER_CONSTANT, .border_value = {0, values[i]}), status,
            "border_value[1]", "0 to 255");
}

TEST(struct_sizes) {
    struct {
        wpx_blur_params params;
        int64_t later_field;
    } newer = {good, 1};
    newer.params.struct_size = sizeof newer;
    assert_refused(wpx_blur(context, &src, &dst, &newer.params), WPX_ERROR_ARGUMENT, "upgrade");
    assert_refused(wpx_blur(context, &src, &dst, &(wpx_blur_params){.sigma = 1}),
                   WPX_ERROR_ARGUMENT, "struct_size is 0", "WPX_PARAMS_INIT(blur)");
    newer.later_field = 0;
    wpx_plan *plan;
    assert_ok(wpx_blur_plan(context, &src, &dst, &newer.params, &plan));
    wpx_plan_destroy(plan);
}

TEST(plan_for_another_image) {
    wpx_image small = src;
    wpx_plan *plan;
    small.height = 10;
    assert_ok(wpx_blur_plan(context, &small, &small, &good, &plan));
    assert_refused(wpx_plan_run(context, plan, &src, &dst), WPX_ERROR_MISMATCH, "64x48 u8x3",
                   "made for 64x10 u8x3");
    wpx_plan_destroy(plan);
    assert_refused(wpx_blur_plan(context, &small, &dst, &good, &plan), WPX_ERROR_MISMATCH, "64x10");
    assert_null(plan);
}

#define REFUSAL(name) cmocka_unit_test_setup_teardown(name, set_up, check_unharmed)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {REFUSAL(null_arguments),
                                       REFUSAL(short_pitches),
                                       REFUSAL(views_past_their_buffers),
                                       REFUSAL(zero_and_overflowing_sizes),
                                       REFUSAL(unknown_field_values),
                                       REFUSAL(mismatches),
                                       REFUSAL(overlap),
                                       REFUSAL(blur_parameters),
                                       REFUSAL(struct_sizes),
                                       REFUSAL(plan_for_another_image)};
    return RUN_SUITE(tests);
}
