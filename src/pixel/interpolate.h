/* The arithmetic of sampling between pixels. A fraction is a position less its floor. */
#ifndef WPX_PIXEL_INTERPOLATE_H
#define WPX_PIXEL_INTERPOLATE_H

#include "pixel/frame.h"
#include "pixel/lanes.h"

/* An interpolation is known by how many pixels it reads along each axis. */
enum {
    WPX_NEAREST_TAPS = 1,
    WPX_LINEAR_TAPS = 2,
    WPX_CUBIC_TAPS = 4
};

/* Keys' kernel with a = -0.75, for the outer and the inner tap that lie `away` beyond a fraction.
 */
WPX_LANES_INLINE wpx_reals wpx_cubic_outer(wpx_reals away) {
    return (-0.75f * away) * ((1.0f - away) * (1.0f - away));
}

WPX_LANES_INLINE wpx_reals wpx_cubic_inner(wpx_reals away) {
    return wpx_fma(wpx_fma(away, wpx_all(1.25f), wpx_all(-2.25f)), away * away, wpx_all(1.0f));
}

/* `gain` is a power of two. */
WPX_LANES_INLINE wpx_reals wpx_cubic(const wpx_reals *values, wpx_reals fraction, float gain) {
    wpx_reals sum = (wpx_cubic_outer(fraction) * gain) * values[0];
    sum = wpx_fma(wpx_cubic_inner(fraction) * gain, values[1], sum);
    sum = wpx_fma(wpx_cubic_inner(1.0f - fraction) * gain, values[2], sum);
    return wpx_fma(wpx_cubic_outer(1.0f - fraction) * gain, values[3], sum);
}

/* Interpolates along one axis between `taps` values, 2 or 4. */
WPX_LANES_INLINE wpx_reals wpx_interpolate(const wpx_reals *values, int taps, wpx_reals fraction,
                                           wpx_type type) {
    wpx_reals sum = taps == WPX_LINEAR_TAPS ? wpx_fma(fraction, values[1] - values[0], values[0])
                                            : wpx_cubic(values, fraction, 1);
    /* A neighbour of no weight must not pass on its NaN or infinity. */
    return wpx_is_integer(type) ? sum : wpx_if_zero(fraction, values[taps / 2 - 1], sum);
}

/* Linear u8 is in fixed point, which suits the instructions that multiply and add pairs. */
enum {
    WPX_WEIGHT_BITS = 14,
    WPX_WEIGHT_ONE = 1 << WPX_WEIGHT_BITS,
    WPX_WEIGHT_HALF = WPX_WEIGHT_ONE / 2
};

/* Four weights that sum to WPX_WEIGHT_ONE. A word's low half is for the left pixel. */
typedef struct wpx_pair_weights {
    wpx_words top;
    wpx_words bottom;
} wpx_pair_weights;

WPX_LANES_INLINE wpx_words wpx_fixed_fraction(wpx_reals fraction) {
    return wpx_bits_of(wpx_fma(fraction, wpx_all(WPX_WEIGHT_ONE), wpx_all(WPX_ROUNDER))) & 0xffff;
}

WPX_LANES_INLINE wpx_pair_weights wpx_weigh_pairs(wpx_reals fraction_x, wpx_reals fraction_y) {
    const uint32_t left_to_right = 0xffff; /* takes 1 from the low half and adds 1 to the high */
    wpx_words right = wpx_fixed_fraction(fraction_x);
    wpx_words below = wpx_fixed_fraction(fraction_y);
    wpx_words corner = (right * below + (uint32_t)WPX_WEIGHT_HALF) >> (int)WPX_WEIGHT_BITS;
    wpx_words bottom = below + corner * left_to_right;
    wpx_pair_weights weights = {(uint32_t)WPX_WEIGHT_ONE + right * left_to_right - bottom, bottom};
    return weights;
}

#endif
