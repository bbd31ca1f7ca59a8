/* Each mistake in a channel operation gets its status and a message with the argument, the value
 * and the cure, and leaves every image as it was. */
#include <math.h>

#include "support/harness.h"

enum {
    WIDTH = 16,
    HEIGHT = 8,
    MARK = 77
};

static wpx_context *context;
static wpx_image rgb, other, rgba, reals, planes[3];
static wpx_image *const images[] = {&rgb, &other, &rgba, &reals, planes, planes + 1, planes + 2};

static int set_up(void **state) {
    static const wpx_format formats[] = {WPX_U8C3, WPX_U8C3, WPX_U8C4, WPX_F32C3,
                                         WPX_U8C1, WPX_U8C1, WPX_U8C1};
    context = make_context(suite_device(), NULL, 0);
    for (int i = 0; i < COUNT(images); i++) {
        *images[i] = make_image(context, WIDTH, HEIGHT, formats[i], WPX_MEMORY_DEFAULT);
        assert_ok(wpx_fill(context, images[i], (double[]){MARK + i}, 1));
    }
    return seed_test(state);
}

static int check_unharmed(void **state) {
    (void)state;
    for (int i = 0; i < COUNT(images); i++) {
        wpx_image expected = make_image(context, WIDTH, HEIGHT, images[i]->format, 0);
        assert_ok(wpx_fill(context, &expected, (double[]){MARK + i}, 1));
        assert_same_anywhere(context, &expected, images[i]);
        wpx_image_free(&expected);
        wpx_image_free(images[i]);
    }
    wpx_context_destroy(context);
    return 0;
}

TEST(split_and_merge) {
    assert_refused(wpx_split(NULL, &rgb, planes, 3), WPX_ERROR_ARGUMENT, "context is NULL");
    assert_refused(wpx_split(context, NULL, planes, 3), WPX_ERROR_ARGUMENT, "split: src is NULL");
    assert_refused(wpx_merge(context, planes, 3, NULL), WPX_ERROR_ARGUMENT, "merge: dst is NULL");
    assert_refused(wpx_merge(context, NULL, 3, &rgb), WPX_ERROR_ARGUMENT, "planes is NULL", "pass");
    assert_refused(wpx_split(context, &rgb, planes, 99), WPX_ERROR_MISMATCH, "count is 99",
                   "src is u8x3", "give 3 planes");
    assert_refused(wpx_merge(context, planes, -1, &rgba), WPX_ERROR_MISMATCH, "count is -1",
                   "dst is u8x4", "4 planes, or 3");
    assert_refused(wpx_split(context, &reals, planes, 3), WPX_ERROR_MISMATCH, "planes[0] is u8x1",
                   "make each plane f32x1");
    wpx_image bad[] = {planes[0], planes[1], other};
    assert_refused(wpx_merge(context, bad, 3, &rgb), WPX_ERROR_MISMATCH, "planes[2] is u8x3");
    bad[2] = planes[0];
    assert_refused(wpx_split(context, &rgb, bad, 3), WPX_ERROR_OVERLAP, "planes[0]", "planes[2]");
    assert_ok(wpx_image_crop(&planes[2], &bad[2], 0, 0, WIDTH - 1, HEIGHT));
    assert_refused(wpx_split(context, &rgb, bad, 3), WPX_ERROR_MISMATCH, "planes[2] is 15x8");
    assert_refused(wpx_merge(context, bad, 3, &rgb), WPX_ERROR_MISMATCH, "planes[2] is 15x8");
}

#define REORDER(from, to) wpx_reorder(context, &rgb, &other, from, to)

TEST(reorder_letters) {
    assert_refused(REORDER(NULL, "rgb"), WPX_ERROR_ARGUMENT, "from is NULL", "a letter for each");
    assert_refused(REORDER("rgb", NULL), WPX_ERROR_ARGUMENT, "to is NULL");
    assert_refused(REORDER("", "rgb"), WPX_ERROR_MISMATCH, "from is \"\"", "u8x3", "3 letters");
    assert_refused(REORDER("rgb", "%s%n%s"), WPX_ERROR_MISMATCH, "to is \"%s%n%s\"",
                   "1 to 4 channels");
    assert_refused(REORDER("rRb", "rgb"), WPX_ERROR_ARGUMENT, "from is \"rRb\"", "different");
    assert_refused(REORDER("rg0", "rg0"), WPX_ERROR_ARGUMENT, "from is \"rg0\"", "a to z");
    assert_refused(REORDER("rgb", "rgX"), WPX_ERROR_ARGUMENT, "to is \"rgX\"", "no 'X'",
                   "use those letters");
    assert_refused(wpx_reorder(context, &rgb, &reals, "rgb", "bgr"), WPX_ERROR_MISMATCH,
                   "dst is f32x3", "make dst u8x3", "wpx_convert");
}

TEST(stated_orders) {
    wpx_image src = rgb;
    wpx_image dst = make_image(context, WIDTH, HEIGHT, WPX_U8C3, WPX_MEMORY_DEFAULT);
    src.order = WPX_ORDER_BGR;
    dst.order = WPX_ORDER_RGB;
    assert_refused(wpx_reorder(context, &src, &dst, "rgb", "rgb"), WPX_ERROR_MISMATCH,
                   "from is \"rgb\"", "src's order is BGR", "\"bgr\"");
    assert_refused(wpx_reorder(context, &src, &dst, "bgr", "bgr"), WPX_ERROR_MISMATCH,
                   "to is \"bgr\"", "dst's order is RGB");
    assert_refused(wpx_convert(context, &src, &dst, NULL), WPX_ERROR_MISMATCH, "order is BGR");
    assert_ok(wpx_reorder(context, &src, &dst, "BGR", "rgb"));
    assert_ok(wpx_reorder(context, &src, &dst, "bgr", "ggg"));
    assert_ok(wpx_reorder(context, planes, &dst, "y", "yyy"));
    wpx_image_free(&dst);
}

TEST(in_place_needs_the_very_same_view) {
    wpx_image narrower = rgba;
    narrower.format = WPX_U8C3;
    assert_refused(wpx_reorder(context, &rgba, &narrower, "rgba", "bgr"), WPX_ERROR_OVERLAP, "src",
                   "dst");
    narrower = reals;
    narrower.format = WPX_U8C3;
    assert_refused(wpx_convert(context, &narrower, &reals, NULL), WPX_ERROR_OVERLAP, "src", "dst");
    wpx_image left;
    wpx_image right;
    assert_ok(wpx_image_crop(&rgb, &left, 0, 0, WIDTH - 1, HEIGHT));
    assert_ok(wpx_image_crop(&rgb, &right, 1, 0, WIDTH - 1, HEIGHT));
    assert_refused(wpx_reorder(context, &left, &right, "rgb", "bgr"), WPX_ERROR_OVERLAP, "overlap");
}

#define CONVERT(...)                                                                               \
    wpx_convert(context, &rgb, &reals, &(wpx_convert_params){WPX_PARAMS_INIT(convert), __VA_ARGS__})

TEST(convert_parameters) {
    assert_refused(CONVERT(.scale = WPX_GIVEN(NAN)), WPX_ERROR_ARGUMENT, "scale is nan", "use a");
    assert_refused(CONVERT(.scale = WPX_GIVEN(1e39)), WPX_ERROR_ARGUMENT, "scale is 1e+39");
    assert_refused(CONVERT(.scale = {2, 0}), WPX_ERROR_ARGUMENT, "scale", "WPX_GIVEN(2)");
    assert_refused(CONVERT(.offset = -INFINITY), WPX_ERROR_ARGUMENT, "offset is -inf", "use a");
    assert_refused(CONVERT(.reserved = 1), WPX_ERROR_ARGUMENT, "reserved is 1");
    assert_refused(wpx_convert(context, &rgb, &reals, &(wpx_convert_params){0}), WPX_ERROR_ARGUMENT,
                   "struct_size is 0", "WPX_PARAMS_INIT(convert)");
    assert_refused(wpx_convert(context, &rgba, &reals, NULL), WPX_ERROR_MISMATCH, "src is u8x4",
                   "make dst f32x4", "wpx_reorder");
}

#define FILL(image, third) wpx_fill(context, &(image), (double[]){1, 2, third}, 3)

TEST(fill_values) {
    assert_refused(wpx_fill(context, NULL, (double[]){0}, 1), WPX_ERROR_ARGUMENT, "dst is NULL");
    assert_refused(wpx_fill(context, &rgb, NULL, 1), WPX_ERROR_ARGUMENT, "values is NULL", "pass");
    assert_refused(FILL(rgba, 3), WPX_ERROR_MISMATCH, "count is 3", "u8x4", "one for each");
    assert_refused(FILL(rgb, 256), WPX_ERROR_ARGUMENT, "value[2] is 256", "from 0 to 255");
    assert_refused(FILL(rgb, -1), WPX_ERROR_ARGUMENT, "value[2] is -1");
    assert_refused(FILL(rgb, 0.5), WPX_ERROR_ARGUMENT, "value[2] is 0.5", "whole number");
    assert_refused(FILL(rgb, NAN), WPX_ERROR_ARGUMENT, "value[2] is nan");
    assert_refused(FILL(reals, 1e39), WPX_ERROR_ARGUMENT, "value[2] is 1e+39", "up to 3.40282e+38");
}

#define REFUSAL(name) cmocka_unit_test_setup_teardown(name, set_up, check_unharmed)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        REFUSAL(split_and_merge),    REFUSAL(reorder_letters),
        REFUSAL(stated_orders),      REFUSAL(in_place_needs_the_very_same_view),
        REFUSAL(convert_parameters), REFUSAL(fill_values)};
    return RUN_SUITE(tests);
}
