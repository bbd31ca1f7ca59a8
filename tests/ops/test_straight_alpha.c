/* Operations on straight alpha, against their formulas in float64 and on every back end. */
#include <float.h>
#include <math.h>

#include "support/samples.h"

enum {
    MOST_SIDE = 41
};

static wpx_context *reference;
static wpx_context *back_end;

static void make_contexts(void) {
    if (reference)
        return;
    reference = make_context(WPX_DEVICE_CPU, "reference", 1);
    back_end = make_context(suite_device(), NULL, 3);
}

static double random_real(double least, double most) {
    return least + (most - least) * random_bits() / 0x1p32;
}

static wpx_type type_of(const wpx_image *image) {
    return wpx_format_type(image->format);
}

static double white_of(wpx_type type) {
    return type == WPX_TYPE_U8 ? UINT8_MAX : type == WPX_TYPE_U16 ? UINT16_MAX : 1;
}

static bool is_integer(wpx_type type) {
    return white_of(type) > 1;
}

static wpx_image straight_shape(wpx_type type, int most_width, int most_height) {
    wpx_format format = wpx_format_make(type, 2 * random_between(1, 2));
    return (wpx_image){.width = random_between(1, most_width),
                       .height = random_between(1, most_height),
                       .format = wpx_format_with_layout(format, (wpx_layout)random_between(1, 2)),
                       .alpha = WPX_ALPHA_STRAIGHT};
}

static wpx_type any_type(void) {
    return (wpx_type)random_between(WPX_TYPE_U8, WPX_TYPE_BF16);
}

/* Patches that are hidden, faint, anything or opaque. Colours lie within `spread` of 0.8 of white.
 */
static scattered make_picture(const wpx_image *shape, double spread) {
    int channels = wpx_format_channels(shape->format);
    double white = white_of(type_of(shape));
    wpx_image floats = make_image(NULL, shape->width, shape->height,
                                  wpx_format_make(WPX_TYPE_F32, channels), WPX_MEMORY_HOST);
    float *sample = floats.data;
    int first = random_between(0, 4);
    for (int y = 0; y < shape->height; y++)
        for (int x = 0; x < shape->width; x++) {
            double opacities[] = {0, random_real(0.004, 0.02), random_real(0.01, 1), 1, 1};
            for (int c = 0; c < channels - 1; c++)
                *sample++ = (float)(white * (0.8 + spread * random_real(-0.8, 0.2)));
            *sample++ = (float)(white * opacities[(first + x / 7 + 2 * (y / 5)) % 5]);
        }
    scattered made = make_scattered(shape);
    wpx_image plain = made.view;
    plain.alpha = WPX_ALPHA_DEFAULT;
    assert_ok(wpx_convert(reference, &floats, &plain, NULL));
    wpx_image_free(&floats);
    return made;
}

/* Returns the reference's result, which the back end must give too. */
static wpx_image run_everywhere(wpx_step step, const scattered *src, const wpx_image *shape) {
    wpx_image expected;
    assert_ok(wpx_image_alloc_like(NULL, &expected, shape, WPX_MEMORY_HOST));
    assert_ok(wpx_step_run(reference, &step, &src->view, &expected));
    wpx_image map = {0};
    if (step.operands[0]) {
        assert_ok(wpx_image_alloc_like(back_end, &map, step.operands[0], WPX_MEMORY_DEFAULT));
        assert_ok(wpx_copy(back_end, step.operands[0], &map));
        step.operands[0] = &map;
    }
    scattered dst = make_scattered(shape);
    scattered own[] = {copy_scattered(back_end, src), copy_scattered(back_end, &dst)};
    assert_ok(wpx_step_run(back_end, &step, &own[0].view, &own[1].view));
    assert_ok(wpx_copy(back_end, &own[1].buffer, &dst.buffer));
    assert_same_samples(&expected, &dst.view, step.operation->name);
    assert_gaps_untouched(&dst, step.operation->name);
    wpx_image *spent[] = {&map, &dst.buffer, &own[0].buffer, &own[1].buffer};
    for (int i = 0; i < COUNT(spent); i++)
        wpx_image_free(spent[i]);
    return expected;
}

/* What a filter or a warp is to compute. */
typedef struct formula {
    wpx_mix_kind kind;
    double gain;
    double bias;
    double amount;
    wpx_border border;
    double outside[4];
    int width;
    int height;
    int anchor_x;
    int anchor_y;
    double weights[MOST_SIDE * MOST_SIDE];
} formula;

static int place_of(int index, int length, wpx_border border) {
    while (index < 0 || index >= length) {
        if (border == WPX_BORDER_CONSTANT)
            return -1;
        if (border == WPX_BORDER_REPLICATE || length == 1)
            return index < 0 ? 0 : length - 1;
        if (border == WPX_BORDER_WRAP)
            index += index < 0 ? length : -length;
        else if (border == WPX_BORDER_REFLECT)
            index = index < 0 ? -index - 1 : 2 * length - 1 - index;
        else
            index = index < 0 ? -index : 2 * length - 2 - index;
    }
    return index;
}

static double sample_or_border(const formula *wanted, const wpx_image *src, int x, int y, int c) {
    x = place_of(x, src->width, wanted->border);
    y = place_of(y, src->height, wanted->border);
    return x < 0 || y < 0 ? wanted->outside[c] : sample_value(src, 0, x, y, c);
}

/* Alpha is in the source's range, and may have overshot. */
static void compute(const formula *wanted, const wpx_image *src, int x, int y, double pixel[4]) {
    int last = wpx_format_channels(src->format) - 1;
    double own[4] = {0};
    double sums[4] = {0};
    for (int c = 0; c <= last; c++)
        own[c] = sample_or_border(wanted, src, x, y, c);
    for (int k = 0; k < wanted->width * wanted->height; k++) {
        int column = x + k % wanted->width - wanted->anchor_x;
        int row = y + k / wanted->width - wanted->anchor_y;
        double alpha = sample_or_border(wanted, src, column, row, last);
        for (int c = 0; c < last; c++) {
            double colour = sample_or_border(wanted, src, column, row, c);
            double seen = alpha > 0 ? colour : own[c];
            sums[c] +=
                wanted->weights[k] * (wanted->kind == WPX_MIX_DIFFERENCE ? seen : colour * alpha);
        }
        sums[last] += wanted->weights[k] * alpha;
    }
    for (int c = 0; wanted->kind == WPX_MIX_SHARPENING && c <= last; c++) {
        double weighed = c < last ? own[c] * own[last] : own[c];
        sums[c] = weighed + wanted->amount * (weighed - sums[c]);
    }
    pixel[last] = wanted->kind == WPX_MIX_DIFFERENCE ? own[last] : sums[last];
    for (int c = 0; c < last; c++)
        pixel[c] =
            wanted->bias +
            (wanted->kind == WPX_MIX_DIFFERENCE ? sums[c] : sums[c] / sums[last] * wanted->gain);
}

/* `scale` is that of the floats in which the sums are made. */
static void assert_near(const wpx_image *got, int x, int y, int c, double exact, double scale) {
    wpx_type type = type_of(got);
    double value = sample_value(got, 0, x, y, c);
    double rounding = type == WPX_TYPE_F16 ? 0x1p-11 : type == WPX_TYPE_BF16 ? 0x1p-8 : 0x1p-24;
    double allowed = is_integer(type) ? 1 : 1e-5 * scale + rounding * fabs(exact);
    if (is_integer(type))
        exact = fmin(fmax(exact, 0), white_of(type));
    if (!(fabs(value - exact) <= allowed))
        fail_msg("%s, (%d, %d) channel %d: %.9g is not within %g of %.9g",
                 wpx_format_name(got->format), x, y, c, value, allowed, exact);
}

/* `pixel` is from compute. Colours are not checked where alpha is less than `least` of opaque. */
static void check_pixel(const wpx_image *src, const wpx_image *got, int x, int y,
                        const double pixel[4], double gain, double least) {
    int last = wpx_format_channels(src->format) - 1;
    double white = white_of(type_of(src));
    double opacity = pixel[last] / white;
    assert_near(got, x, y, last, fmin(fmax(opacity, 0), 1) * white_of(type_of(got)), gain);
    for (int c = 0; c < last; c++) {
        if (sample_value(got, 0, x, y, last) == 0)
            assert_true(sample_value(got, 0, x, y, c) == 0);
        else if (opacity >= least)
            assert_near(got, x, y, c, pixel[c], gain * white);
    }
}

static void check_filter(const char *name, const void *params, const formula *wanted,
                         const wpx_image *shape, wpx_type result_type, double spread) {
    make_contexts();
    scattered src = make_picture(shape, spread);
    wpx_image result = *shape;
    result.format = wpx_format_make(result_type, wpx_format_channels(shape->format));
    wpx_image got =
        run_everywhere((wpx_step){wpx_operation_named(name), .params = params}, &src, &result);
    double gain = 0;
    for (int k = 0; k < wanted->width * wanted->height; k++)
        gain += fabs(wanted->weights[k] * wanted->gain) * (1 + fabs(wanted->amount));
    /* Only integers are promised anything where sharpening leaves little alpha. */
    double least = wanted->kind == WPX_MIX_SHARPENING && !is_integer(result_type) ? 0.1 : 0;
    for (int y = 0; y < got.height; y++)
        for (int x = 0; x < got.width; x++) {
            double pixel[4];
            compute(wanted, &src.view, x, y, pixel);
            check_pixel(&src.view, &got, x, y, pixel, fmax(gain, 1), least);
        }
    wpx_image_free(&got);
    wpx_image_free(&src.buffer);
}

/* Its value is one that every type holds. */
static void draw_border(formula *wanted, const wpx_image *shape, wpx_border *border,
                        double value[4]) {
    double white = white_of(type_of(shape));
    *border = wanted->border = (wpx_border)random_between(WPX_BORDER_CONSTANT, WPX_BORDER_WRAP);
    for (int c = 0; *border == WPX_BORDER_CONSTANT && c < wpx_format_channels(shape->format); c++) {
        double share = random_between(0, 4) / 4.0;
        value[c] = wanted->outside[c] = white > 1 ? floor(share * white) : share;
    }
}

static formula gaussian(double sigma, int radius) {
    int size = 2 * radius + 1;
    formula wanted = {WPX_MIX_AVERAGE, .gain = 1,          .width = size,
                      .height = size,  .anchor_x = radius, .anchor_y = radius};
    double sum = 0;
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++)
            sum += wanted.weights[(y + radius) * size + x + radius] =
                exp(-(x * x + y * y) / (2 * sigma * sigma));
    for (int k = 0; k < size * size; k++)
        wanted.weights[k] /= sum;
    return wanted;
}

TEST(blur) {
    for (int i = 0; i < repeats(200); i++) {
        wpx_image shape = straight_shape(any_type(), 50, 14);
        wpx_blur_params params = {WPX_PARAMS_INIT(blur), .sigma = random_between(1, 3) / 2.0};
        formula wanted = gaussian(params.sigma, (int)(4 * params.sigma));
        draw_border(&wanted, &shape, &params.border, params.border_value);
        check_filter("blur", &params, &wanted, &shape, type_of(&shape), 1);
    }
}

static void check_sharpen(wpx_image shape, double amount, int radius) {
    wpx_sharpen_params params = {WPX_PARAMS_INIT(sharpen), .sigma = radius / 3.0,
                                 .size = 2 * radius + 1, .amount = WPX_GIVEN(amount)};
    formula wanted = gaussian(params.sigma, radius);
    wanted.kind = WPX_MIX_SHARPENING;
    wanted.amount = amount;
    draw_border(&wanted, &shape, &params.border, params.border_value);
    check_filter("sharpen", &params, &wanted, &shape, type_of(&shape), 1 / (1 + fabs(amount)));
}

TEST(sharpen) {
    static const double amounts[] = {0, 0.5, 1, -0.7, 3};
    for (int i = 0; i < repeats(200); i++)
        check_sharpen(straight_shape(any_type(), 50, 14), amounts[i % COUNT(amounts)], 3);
}

TEST(sharpen_at_high_gain) {
    static const double amounts[] = {2, 8, 40, 1000, -700};
    for (int i = 0; i < repeats(100); i++)
        check_sharpen(straight_shape(i % 2 ? WPX_TYPE_U8 : WPX_TYPE_U16, i % 3 ? 50 : 700, 9),
                      amounts[i % COUNT(amounts)], random_between(1, 4));
}

/* Wide rows take many bands, and a wide kernel's line takes several pieces on a GPU. */
TEST(large_images_and_kernels_agree) {
    make_contexts();
    for (int i = 0; i < 4; i++) {
        bool is_wide = i < 2;
        wpx_image shape = {.width = is_wide ? 2100 : 300,
                           .height = is_wide ? 70 : 3,
                           .format = WPX_U16C4,
                           .alpha = WPX_ALPHA_STRAIGHT};
        wpx_sharpen_params params = {WPX_PARAMS_INIT(sharpen), .size = is_wide ? 5 : 301,
                                     .amount = WPX_GIVEN(i % 2     ? 200
                                                         : is_wide ? 1
                                                                   : 0.1)};
        scattered src = make_picture(&shape, 0.01);
        wpx_image got = run_everywhere(
            (wpx_step){wpx_operation_named("sharpen"), .params = &params}, &src, &shape);
        wpx_image_free(&got);
        wpx_image_free(&src.buffer);
    }
}

/* The weights are from `least` to 1, times `scale`. An average's gain is at most `scale`. */
static void check_convolve(wpx_image shape, wpx_type result_type, double least, double scale,
                           int most_side) {
    double lists[2][MOST_SIDE];
    double weights[MOST_SIDE * MOST_SIDE];
    formula wanted = {least < 0 ? WPX_MIX_DIFFERENCE : WPX_MIX_AVERAGE, .gain = 1,
                      .width = random_between(2, most_side),
                      .height = random_between(1, most_side)};
    int count = wanted.width * wanted.height;
    for (int i = 0; i < MOST_SIDE; i++) {
        lists[0][i] = (i == 0 ? least : i == 1 ? 1 : random_real(least, 1)) * scale / count;
        lists[1][i] = random_real(0.1, 1);
    }
    bool separable = random_bits() % 2;
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += weights[k] = lists[0][k % wanted.width] * lists[1][k / wanted.width] *
                            (separable ? 1 : random_real(0.5, 1));
    wanted.gain = least < 0 ? 1 : sum;
    for (int k = 0; k < count; k++)
        wanted.weights[k] = weights[k] / wanted.gain;
    /* Brings the results back into range. */
    wanted.bias = (0.5 - 0.8 * sum) * white_of(type_of(&shape));
    wanted.anchor_x = random_between(0, wanted.width - 1);
    wanted.anchor_y = random_between(0, wanted.height - 1);
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve),
                                  .width = wanted.width,
                                  .height = wanted.height,
                                  .weights = separable ? NULL : weights,
                                  .weights_x = separable ? lists[0] : NULL,
                                  .weights_y = separable ? lists[1] : NULL,
                                  .anchor_x = WPX_GIVEN(wanted.anchor_x),
                                  .anchor_y = WPX_GIVEN(wanted.anchor_y),
                                  .bias = wanted.bias};
    draw_border(&wanted, &shape, &params.border, params.border_value);
    check_filter("convolve", &params, &wanted, &shape, result_type, fmin(1, 4 / fabs(scale)));
}

TEST(convolve) {
    for (int i = 0; i < repeats(400); i++) {
        wpx_image shape = straight_shape(any_type(), 50, 14);
        check_convolve(shape, i % 3 ? type_of(&shape) : WPX_TYPE_F32, i % 2 ? -1 : 0,
                       i % 5 ? 4 : -4, i % 16 > 1 ? 5 : 23);
    }
}

TEST(convolve_at_high_gain) {
    static const double scales[] = {30, 300, -3000, 3e4, 1e6};
    for (int i = 0; i < repeats(200); i++) {
        wpx_type type = i % 4 ? WPX_TYPE_U16 : WPX_TYPE_U8;
        check_convolve(straight_shape(type, 50, 14), type, i % 3 ? -1 : 0,
                       scales[i % COUNT(scales)], i % 7 ? 5 : 23);
    }
}

static double interpolation_weight(wpx_interpolation interpolation, double distance) {
    const double a = -0.75;
    double t = fabs(distance);
    if (interpolation == WPX_INTERPOLATION_NEAREST)
        return t < 0.5;
    if (interpolation == WPX_INTERPOLATION_LINEAR)
        return fmax(1 - t, 0);
    return t <= 1 ? ((a + 2) * t - (a + 3)) * t * t + 1 : ((t - 5) * t + 8) * t * a - 4 * a;
}

TEST(remap) {
    make_contexts();
    for (int i = 0; i < repeats(200); i++) {
        wpx_image shape = straight_shape(any_type(), 50, 14);
        wpx_remap_params params = {WPX_PARAMS_INIT(remap),
                                   .interpolation = (wpx_interpolation)(1 + i % 3)};
        formula wanted = {WPX_MIX_AVERAGE, .gain = 1,     .width = 4,
                          .height = 4,     .anchor_x = 1, .anchor_y = 1};
        draw_border(&wanted, &shape, &params.border, params.border_value);
        scattered src = make_picture(&shape, 1);
        wpx_image map = make_image(NULL, 37, 5, WPX_F32C2, WPX_MEMORY_HOST);
        float *at = map.data;
        for (int k = 0; k < 2 * map.width * map.height; k++)
            at[k] =
                (float)(2 * random_between(-12, 4 * (k % 2 ? shape.height : shape.width) + 8) + 1) /
                8;
        shape.width = map.width;
        shape.height = map.height;
        wpx_image got = run_everywhere(
            (wpx_step){wpx_operation_named("remap"), &params, .operands = {&map}}, &src, &shape);
        for (int k = 0; k < map.width * map.height; k++, at += 2) {
            int x = (int)floorf(at[0]);
            int y = (int)floorf(at[1]);
            for (int row = 0; row < 4; row++)
                for (int column = 0; column < 4; column++)
                    wanted.weights[4 * row + column] =
                        interpolation_weight(params.interpolation, x + column - 1.0 - at[0]) *
                        interpolation_weight(params.interpolation, y + row - 1.0 - at[1]);
            double pixel[4];
            compute(&wanted, &src.view, x, y, pixel);
            /* Cubic weights can cancel. */
            check_pixel(&src.view, &got, k % map.width, k / map.width, pixel, 1,
                        params.interpolation == WPX_INTERPOLATION_CUBIC ? 0.05 : 0);
        }
        wpx_image_free(&got);
        wpx_image_free(&map);
        wpx_image_free(&src.buffer);
    }
}

TEST(like_opencv_is_not_weighed) {
    make_contexts();
    wpx_image shape = straight_shape(WPX_TYPE_U8, 50, 14);
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .sigma = 2, .like = WPX_LIKE_OPENCV};
    wpx_step step = {wpx_operation_named("blur"), .params = &params};
    scattered src = make_picture(&shape, 1);
    wpx_image got = run_everywhere(step, &src, &shape);
    src.view.alpha = shape.alpha = WPX_ALPHA_DEFAULT;
    wpx_image plain = run_everywhere(step, &src, &shape);
    assert_same_samples(&plain, &got, "like opencv");
    wpx_image_free(&got);
    wpx_image_free(&plain);
    wpx_image_free(&src.buffer);
}

TEST(float_alpha_counts_from_0_to_1_and_hides_any_colour) {
    make_contexts();
    const float pixels[][2] = {{NAN, 0}, {INFINITY, -1}, {9, NAN}, {0.25f, 7}, {0.75f, 1}};
    wpx_image shape = {.width = 5, .height = 1, .format = WPX_F32C2, .alpha = WPX_ALPHA_STRAIGHT};
    scattered src = make_scattered(&shape);
    memcpy(src.view.data, pixels, sizeof pixels);
    wpx_convolve_params box = {WPX_PARAMS_INIT(convolve), .named = WPX_KERNEL_BOX, .width = 5};
    wpx_image got =
        run_everywhere((wpx_step){wpx_operation_named("convolve"), .params = &box}, &src, &shape);
    assert_near(&got, 2, 0, 0, 0.5, 1);
    assert_near(&got, 2, 0, 1, 0.4, 1);
    wpx_image_free(&got);
    wpx_image_free(&src.buffer);
}

static void check_flattened(const wpx_image *src, const wpx_image *got, const char *from,
                            const char *to, const double rgb[3]) {
    int last = wpx_format_channels(src->format) - 1;
    double white = white_of(type_of(src));
    for (int c = 0; to[c]; c++) {
        const char *colour = strchr("rgb", to[c]);
        double behind = to[c] == 'y' ? 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]
                                     : rgb[(*colour == 'g') + 2 * (*colour == 'b')];
        for (int y = 0; y < got->height; y++)
            for (int x = 0; x < got->width; x++) {
                double opacity = sample_value(src, 0, x, y, last) / white;
                double own = sample_value(src, 0, x, y, (int)(strchr(from, to[c]) - from));
                assert_near(got, x, y, c, own * opacity + behind * white * (1 - opacity), 0.1);
                assert_true(opacity < 1 || sample_value(got, 0, x, y, c) == own);
            }
    }
}

TEST(a_reorder_that_drops_alpha_shows_the_background) {
    make_contexts();
    for (int i = 0; i < repeats(200); i++) {
        wpx_image shape = straight_shape(any_type(), 90, 9);
        bool is_grey = wpx_format_channels(shape.format) == 2;
        shape.order = i % 2 ? WPX_ORDER_BGR : WPX_ORDER_DEFAULT;
        const char *to =
            (const char *[][3]){{"rgb", "g", "br"}, {"y", "yyy", "yy"}}[is_grey][i % 3];
        double rgb[] = {1, 1, 1};
        wpx_reorder_params params = {WPX_PARAMS_INIT(reorder), .to = to};
        if (i % 5) {
            params.background_red = WPX_GIVEN(rgb[0] = 0);
            params.background_green = WPX_GIVEN(rgb[1] = random_real(0, 1));
            params.background_blue = WPX_GIVEN(rgb[2] = random_real(0, 1));
        }
        scattered src = make_picture(&shape, 1);
        wpx_image result = {.width = shape.width,
                            .height = shape.height,
                            .format = wpx_format_make(type_of(&shape), (int32_t)strlen(to))};
        wpx_image got = run_everywhere(
            (wpx_step){wpx_operation_named("reorder"), .params = &params}, &src, &result);
        check_flattened(&src.view, &got, is_grey ? "ya" : i % 2 ? "bgra" : "rgba", to, rgb);
        wpx_image_free(&got);
        wpx_image_free(&src.buffer);
    }
}

TEST(a_reorder_that_keeps_alpha_blends_nothing) {
    make_contexts();
    static const char *const orders[] = {"bgra", "argb", "ga", "a"};
    uint8_t pixel[] = {10, 20, 30, 40};
    wpx_image src;
    assert_ok(wpx_image_wrap(&src, pixel, 4, 1, 1, 4, WPX_U8C4, WPX_MEMORY_HOST));
    src.alpha = WPX_ALPHA_STRAIGHT;
    for (int i = 0; i < COUNT(orders); i++) {
        static const char from[] = "rgba";
        const char *to = orders[i];
        wpx_image got = make_image(NULL, 1, 1, wpx_format_make(WPX_TYPE_U8, (int32_t)strlen(to)),
                                   WPX_MEMORY_HOST);
        assert_ok(wpx_reorder(reference, &src, &got, from, to));
        for (int c = 0; to[c]; c++)
            assert_int_equal(((uint8_t *)got.data)[c], pixel[strchr(from, to[c]) - from]);
        wpx_image_free(&got);
    }
}

TEST(convert_gives_every_integer_alpha_its_nearest_value) {
    make_contexts();
    for (wpx_type from = WPX_TYPE_U8; from <= WPX_TYPE_U16; from++)
        for (wpx_type to = WPX_TYPE_U8; to <= WPX_TYPE_F32; to++) {
            wpx_image shape = {.width = (int)white_of(from) + 1,
                               .height = 1,
                               .format = wpx_format_make(from, 2),
                               .alpha = WPX_ALPHA_STRAIGHT};
            scattered src = make_scattered(&shape);
            for (int x = 0; x < 2 * shape.width; x++)
                memcpy(sample_address(&src.view, 0, x / 2, 0, x % 2), &(int){x / 2},
                       (size_t)sample_bytes(&shape));
            wpx_convert_params params = {WPX_PARAMS_INIT(convert), .scale = WPX_GIVEN(0),
                                         .offset = 3};
            shape.format = wpx_format_make(to, 2);
            wpx_image got = run_everywhere(
                (wpx_step){wpx_operation_named("convert"), .params = &params}, &src, &shape);
            for (int x = 0; x < shape.width; x++) {
                double exact = x * white_of(to) / white_of(from);
                assert_true(sample_value(&got, 0, x, 0, 0) == 3);
                assert_true(sample_value(&got, 0, x, 0, 1) ==
                            (is_integer(to) ? rint(exact) : (float)exact));
            }
            wpx_image_free(&got);
            wpx_image_free(&src.buffer);
        }
}

TEST(a_chain_reports_its_whole_reach) {
    make_contexts();
    const double weights[] = {1, -2, 0, 3, 1, -3};
    wpx_convolve_params difference = {WPX_PARAMS_INIT(convolve), .width = 3, .height = 2,
                                      .weights = weights, .anchor_x = WPX_GIVEN(0)};
    wpx_chain *chain;
    assert_ok(wpx_chain_create(&chain));
    assert_ok(wpx_chain_convolve(chain, &difference));
    assert_ok(wpx_chain_blur(chain, &(wpx_blur_params){WPX_PARAMS_INIT(blur), .sigma = 1}));
    for (int amount = 1; amount <= 1000; amount *= 1000)
        assert_ok(
            wpx_chain_sharpen(chain, &(wpx_sharpen_params){WPX_PARAMS_INIT(sharpen), .size = 5,
                                                           .amount = WPX_GIVEN(amount)}));
    wpx_image shape = {.width = 90, .height = 90, .format = WPX_U16C4, .alpha = WPX_ALPHA_STRAIGHT};
    wpx_plan *plan;
    assert_ok(wpx_chain_plan(back_end, chain, &shape, &shape, 1, &plan));
    wpx_reach reach = wpx_plan_reach(plan);
    assert_memory_equal(&reach, (&(wpx_reach){8, 10, 9, 8}), sizeof reach);
    wpx_rectangle region;
    assert_ok(wpx_chain_source_region(chain, &shape, (wpx_rectangle){40, 40, 1, 1}, &region));
    assert_memory_equal(&region, (&(wpx_rectangle){32, 31, 19, 18}), sizeof region);
    wpx_plan_destroy(plan);
    wpx_chain_destroy(chain);
}

TEST(a_mix_describes_its_step) {
    const double weights[] = {-1, -3};
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve), .width = 2, .height = 1,
                                  .weights = weights,        .bias = 9,  .flip = 1};
    wpx_mix *mix;
    assert_ok(wpx_mix_create(&(wpx_step){wpx_operation_named("convolve"), .params = &params},
                             WPX_TYPE_U8, &mix));
    assert_true(mix->kind == WPX_MIX_AVERAGE && mix->gain == -4 && mix->bias == 9);
    assert_true(mix->weights[0] == 0.75 && mix->weights[1] == 0.25 && mix->anchor_x == 0);
    assert_true(mix->float_error > 0 && mix->float_error < 1e-3 && !mix->uses_border_value);
    assert_int_equal(wpx_mix_place(mix, -2, 5), 2);
    wpx_mix_destroy(mix);

    assert_ok(
        wpx_mix_create(&(wpx_step){.operation = wpx_operation_named("remap")}, WPX_TYPE_F16, &mix));
    assert_true(mix->interpolation == WPX_INTERPOLATION_LINEAR && mix->uses_border_value);
    assert_null(mix->weights);
    assert_int_equal(wpx_mix_place(mix, 5, 5), -1);
    wpx_mix_destroy(mix);

    wpx_step convert = {.operation = wpx_operation_named("convert")};
    assert_refused(wpx_mix_create(&convert, WPX_TYPE_U8, &mix), WPX_ERROR_MISMATCH, "a filter");
    assert_null(mix);
    assert_refused(wpx_mix_create(&convert, WPX_TYPE_DEFAULT, &mix), WPX_ERROR_ARGUMENT, "type");
    assert_refused(wpx_mix_create(NULL, WPX_TYPE_U8, &mix), WPX_ERROR_ARGUMENT, "NULL");
    assert_refused(wpx_mix_create(&convert, WPX_TYPE_U8, NULL), WPX_ERROR_ARGUMENT, "NULL");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(blur),
                                       CASE(sharpen),
                                       CASE(sharpen_at_high_gain),
                                       CASE(large_images_and_kernels_agree),
                                       CASE(convolve),
                                       CASE(convolve_at_high_gain),
                                       CASE(remap),
                                       CASE(like_opencv_is_not_weighed),
                                       CASE(float_alpha_counts_from_0_to_1_and_hides_any_colour),
                                       CASE(a_reorder_that_drops_alpha_shows_the_background),
                                       CASE(a_reorder_that_keeps_alpha_blends_nothing),
                                       CASE(convert_gives_every_integer_alpha_its_nearest_value),
                                       CASE(a_chain_reports_its_whole_reach),
                                       CASE(a_mix_describes_its_step)};
    return RUN_SUITE(tests);
}
