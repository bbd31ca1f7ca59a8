#include "ops/convolve/fixed_point.h"

enum {
    /* A coarser scale could give results too large for WPX_ROUNDER. */
    LEAST_SHIFT = 9,
    MOST_SHIFT = 23,
    MOST_WIDE_SHIFT = 100 /* far from where a float would lose digits */
};

typedef struct magnitudes {
    double count;
    double sample; /* the largest */
    double largest;
    double norm;
    double sum; /* the largest that the bias and any samples can give */
} magnitudes;

static magnitudes measure(const wpx_weights *weights, double bias, wpx_type type) {
    magnitudes sizes = {weights->width * weights->height, wpx_white(type), .sum = fabs(bias)};
    double squares = 0;
    for (int32_t i = 0; i < weights->width; i++)
        for (int32_t j = 0; j < weights->height; j++) {
            double magnitude = fabs(wpx_weight_at(weights, i, j));
            sizes.largest = WPX_MAX(sizes.largest, magnitude);
            sizes.sum += sizes.sample * magnitude;
            squares += magnitude * magnitude;
        }
    sizes.norm = sqrt(squares);
    return sizes;
}

static int32_t shift_within(double finest, int32_t most) {
    return finest < ldexp(1, most) ? ilogb(finest) : most;
}

/* The finest scale at which each weight fits 16 bits, and any sum 32. */
static int32_t narrow_shift(const magnitudes *sizes) {
    double rounding = sizes->sample * (sizes->count + 1);
    return shift_within(fmin(INT16_MAX / sizes->largest, (INT32_MAX - rounding) / sizes->sum),
                        MOST_SHIFT);
}

/* The finest at which the weights keep within their norm, and a double holds any sum. */
static int32_t wide_shift(const magnitudes *sizes) {
    double rounding = sqrt(sizes->count);
    return shift_within(fmin((WPX_STENCIL_MOST_NORM - rounding) / sizes->norm, 0x1p52 / sizes->sum),
                        MOST_WIDE_SHIFT);
}

/* Returns the most that the rounding can move a result, for the worst image. */
static double round_weights(const wpx_weights *weights, double bias, const magnitudes *sizes,
                            int32_t shift, wpx_stencil_shape *shape, wpx_tap *taps) {
    double one = ldexp(1, shift);
    double too_high = 0;
    double too_low = 0;
    for (int32_t i = 0; i < weights->width; i++)
        for (int32_t j = 0; j < weights->height; j++) {
            double exact = wpx_weight_at(weights, i, j) * one;
            double rounded = rint(exact);
            (taps++)->fixed = (uint32_t)(int32_t)rounded;
            too_high += WPX_MAX(rounded - exact, 0);
            too_low += WPX_MAX(exact - rounded, 0);
        }
    shape->start = (int64_t)rint(bias * one);
    shape->scale = (float)(1 / one);
    double bias_error = fabs((double)shape->start - bias * one);
    return (sizes->sample * fmax(too_high, too_low) + bias_error) / one;
}

/* Smaller numbers take fewer passes. */
static void drop_common_twos(wpx_stencil_shape *shape, wpx_tap *taps) {
    int32_t count = shape->width * shape->height;
    uint32_t bits = (uint32_t)shape->start | 1u << 30;
    for (int32_t i = 0; i < count; i++)
        bits |= taps[i].fixed;
    int32_t factor = (int32_t)(bits & -bits);
    for (int32_t i = 0; factor > 1 && i < count; i++)
        taps[i].fixed = (uint32_t)((int32_t)taps[i].fixed / factor);
    shape->start /= factor;
    shape->scale *= (float)factor;
}

/* Half a level or, into f32, what float weights could err by. A little is left for the sum's own
 * rounding to a float, which near 65535 is 1/512. */
static double allowed_error(const wpx_weights *weights, const magnitudes *sizes, wpx_type to) {
    if (!wpx_is_integer(to))
        return (weights->width + weights->height + WPX_TAP_GROUP) * sizes->sum / 0x1p24;
    return to == WPX_TYPE_U8 ? 0.499 : 0.497;
}

void wpx_try_fixed_point(const wpx_weights *weights, double bias, wpx_type from, wpx_type to,
                         wpx_stencil_shape *shape, wpx_tap *taps) {
    bool large = wpx_stencil_is_large(shape);
    if (!wpx_is_integer(from) || !(large || to == WPX_TYPE_U8))
        return;
    /* A float result keeps every digit of its bias. */
    double fixed_bias = wpx_is_integer(to) ? bias : 0;
    magnitudes sizes = measure(weights, fixed_bias, from);
    double allowed = allowed_error(weights, &sizes, to);
    int32_t shift = narrow_shift(&sizes);
    shape->fixed = to == WPX_TYPE_U8 && shift >= LEAST_SHIFT &&
                   round_weights(weights, fixed_bias, &sizes, shift, shape, taps) <= allowed;
    if (!shape->fixed && large) {
        shift = wide_shift(&sizes);
        shape->fixed = shape->wide =
            shift >= 0 && round_weights(weights, fixed_bias, &sizes, shift, shape, taps) <= allowed;
    }
    if (shape->fixed && wpx_is_integer(to))
        shape->finish.bias = 0;
    if (shape->wide)
        drop_common_twos(shape, taps);
}
