/* Exponential, sine and cosine as minimax polynomials. The maths libraries of C and CUDA differ in
 * their last bits; these do not. */
#ifndef WPX_PIXEL_ELEMENTARY_H
#define WPX_PIXEL_ELEMENTARY_H

#include "pixel/lanes.h"

/* 2^-count, for a count from 0 to 125, with a relative error below 3e-7. */
WPX_LANES_INLINE wpx_reals wpx_halvings(wpx_reals count) {
    wpx_reals exponent = WPX_ROUNDER - count;
    wpx_reals rest = count + (exponent - WPX_ROUNDER);
    wpx_reals power = wpx_all(-0.0013264724f);
    power = wpx_fma(power, rest, wpx_all(0.009671519f));
    power = wpx_fma(power, rest, wpx_all(-0.05550734f));
    power = wpx_fma(power, rest, wpx_all(0.24022242f));
    power = wpx_fma(power, rest, wpx_all(-0.693147f));
    power = wpx_fma(power, rest, wpx_all(1.0f));
    return wpx_from_bits(wpx_bits_of(power) + (wpx_bits_of(exponent) << 23));
}

typedef struct wpx_turn {
    wpx_reals sine;
    wpx_reals cosine;
} wpx_turn;

/* Of pi * half_turns, for fewer than 2^22 of them, within 3e-7. Exact at whole half turns. */
WPX_LANES_INLINE wpx_turn wpx_turn_by(wpx_reals half_turns) {
    wpx_reals whole = half_turns + WPX_ROUNDER;
    wpx_reals rest = half_turns - (whole - WPX_ROUNDER);
    wpx_reals square = rest * rest;
    wpx_reals sine = wpx_all(0.077219956f);
    sine = wpx_fma(sine, square, wpx_all(-0.5980451f));
    sine = wpx_fma(sine, square, wpx_all(2.5500314f));
    sine = wpx_fma(sine, square, wpx_all(-5.167707f));
    sine = wpx_fma(sine, square, wpx_all(3.1415925f));
    wpx_reals cosine = wpx_all(0.22008f);
    cosine = wpx_fma(cosine, square, wpx_all(-1.3320936f));
    cosine = wpx_fma(cosine, square, wpx_all(4.058451f));
    cosine = wpx_fma(cosine, square, wpx_all(-4.9347954f));
    cosine = wpx_fma(cosine, square, wpx_all(1.0f));
    wpx_words sign = wpx_bits_of(whole) << 31;
    wpx_turn turn = {wpx_from_bits(wpx_bits_of(sine * rest) ^ sign),
                     wpx_from_bits(wpx_bits_of(cosine) ^ sign)};
    return turn;
}

#endif
