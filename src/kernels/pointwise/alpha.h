/* The formulas that change a pixel's colours by its alpha, which is the last of 2 or 4 channels. */
#ifndef WPX_KERNELS_POINTWISE_ALPHA_H
#define WPX_KERNELS_POINTWISE_ALPHA_H

#include <float.h>

#include "kernels/pointwise/program.h"
#include "pixel/lanes.h"

WPX_LANES_INLINE wpx_words wpx_is_positive(wpx_reals value) {
    return wpx_within(value, 0x1p-149f, INFINITY);
}

WPX_LANES_INLINE wpx_reals wpx_zero_unless(wpx_words mask, wpx_reals value) {
    return wpx_from_bits(wpx_bits_of(value) & mask);
}

/* The least alpha that has a finite reciprocal for sure, and does not round to 0 in that type. */
WPX_INLINE float wpx_faintest_alpha(wpx_type type) {
    switch (type) {
    case WPX_TYPE_U8:
    case WPX_TYPE_U16:
        return 0x1.000002p-1f;
    case WPX_TYPE_F16:
        return 0x1.000002p-25f;
    case WPX_TYPE_F32:
    case WPX_TYPE_BF16:
    case WPX_TYPE_DEFAULT:
        break;
    }
    return FLT_MIN;
}

/* `straight` is the type of the side that is not premultiplied. An opaque pixel's factor is exactly
 * 1, in both directions. */
WPX_LANES_INLINE void wpx_weigh_pixel(wpx_reals *pixel, int channels, bool divides,
                                      wpx_type straight) {
    float opaque = wpx_white(straight);
    wpx_words seen = wpx_within(pixel[channels - 1], wpx_faintest_alpha(straight), INFINITY);
    /* A GPU divides slowly by 0 or NaN, so an unseen pixel is worked as an opaque one. */
    wpx_reals alpha =
        wpx_lesser(wpx_choose(seen, pixel[channels - 1], wpx_all(opaque)), wpx_all(opaque));
    wpx_reals factor = divides ? opaque / alpha : alpha * (1 / opaque);
    for (int c = 0; c < 3; c++)
        if (c < channels - 1)
            pixel[c] = wpx_zero_unless(seen, pixel[c] * factor);
}

/* Alpha from 0 to opaque. Floats may hold any other value too. */
WPX_LANES_INLINE wpx_reals wpx_clamp_alpha(wpx_reals alpha, wpx_type type) {
    if (wpx_is_integer(type))
        return alpha;
    return wpx_lesser(wpx_zero_unless(wpx_within(alpha, FLT_MIN, INFINITY), alpha), wpx_all(1));
}

/* What a difference filters: hidden colours become 0, and alpha 1 for hidden or 0 for shown. */
WPX_LANES_INLINE void wpx_flag_hidden(wpx_reals *pixel, int channels) {
    wpx_words shows = wpx_is_positive(pixel[channels - 1]);
    for (int c = 0; c < channels - 1; c++)
        pixel[c] = wpx_zero_unless(shows, pixel[c]);
    pixel[channels - 1] = wpx_zero_unless(~shows, wpx_all(1));
}

/* Makes a straight pixel of type `to` from a mix of weighed ones. Unlike unpremultiplying, this
 * divides by an alpha that has overshot too, or else an edge would be brighter than its colour. */
WPX_LANES_INLINE void wpx_divide_sums(wpx_reals *pixel, int channels, float opaque, float gain,
                                      float bias, wpx_type to) {
    float narrowing = wpx_is_integer(to) ? 1 : opaque;
    wpx_words seen = wpx_within(pixel[channels - 1], wpx_faintest_alpha(to) * narrowing, INFINITY);
    wpx_reals alpha = wpx_choose(seen, pixel[channels - 1], wpx_all(opaque));
    wpx_reals factor = opaque / alpha;
    for (int c = 0; c < channels - 1; c++)
        pixel[c] = wpx_zero_unless(seen, wpx_fma(pixel[c] * factor, wpx_all(gain), wpx_all(bias)));
    alpha = wpx_lesser(alpha, wpx_all(opaque));
    pixel[channels - 1] = wpx_zero_unless(seen, narrowing == 1 ? alpha : alpha / narrowing);
}

/* Lays the colours over those `behind`. Alpha stays, and so does all of an opaque pixel. */
WPX_LANES_INLINE void wpx_flatten(wpx_reals *pixel, int channels, const float *behind,
                                  bool is_premultiplied, wpx_type type) {
    wpx_reals opacity = wpx_clamp_alpha(pixel[channels - 1], type) * (1 / wpx_white(type));
    wpx_reals rest = 1.0f - opacity;
    wpx_reals weight = is_premultiplied ? wpx_all(1) : opacity;
    for (int c = 0; c < channels - 1; c++) {
        wpx_reals shown = wpx_zero_unless(wpx_is_positive(weight), pixel[c]);
        pixel[c] = wpx_if_zero(rest, shown, wpx_fma(shown, weight, rest * behind[c]));
    }
}

/* Follows an instruction whose formula is one of alpha's, on a pixel of type `from`. */
WPX_LANES_INLINE void wpx_apply_alpha(const wpx_instruction *instruction, wpx_type from,
                                      wpx_reals *pixel, int channels) {
    wpx_formula formula = instruction->formula;
    bool divides = formula == WPX_FORMULA_UNPREMULTIPLY;
    if (formula == WPX_FORMULA_WEIGH)
        pixel[channels - 1] = wpx_clamp_alpha(pixel[channels - 1], from);
    if (formula == WPX_FORMULA_FLAG_HIDDEN)
        wpx_flag_hidden(pixel, channels);
    else if (formula == WPX_FORMULA_DIVIDE_SUMS)
        wpx_divide_sums(pixel, channels, instruction->a[1], instruction->a[0], instruction->b[0],
                        instruction->type);
    else if (formula == WPX_FORMULA_FLATTEN)
        wpx_flatten(pixel, channels, instruction->a, instruction->b[0] != 0, from);
    else
        wpx_weigh_pixel(pixel, channels, divides, divides ? instruction->type : from);
}

/* Four samples: one pixel or two. */
WPX_LANES_INLINE void wpx_weigh_four(wpx_reals *samples, int channels, bool divides,
                                     wpx_type straight) {
    if (channels == 4) {
        wpx_weigh_pixel(samples, 4, divides, straight);
    } else {
        wpx_weigh_pixel(samples, 2, divides, straight);
        wpx_weigh_pixel(samples + 2, 2, divides, straight);
    }
}

/* The same as wpx_weigh_four to premultiply a word of u8, since no product over 255 lies near a
 * half. Each 16 bits hold one product. */
WPX_LANES_INLINE wpx_words wpx_divide_by_255(wpx_words products) {
    products += 0x00800080;
    return (products + (products >> 8 & 0x00ff00ff)) & 0xff00ff00; /* in the high bytes */
}

WPX_LANES_INLINE wpx_words wpx_premultiply_word(wpx_words word, int channels) {
    if (channels == 2)
        return (word & 0xff00ff00) | wpx_divide_by_255((word & 0xff) * (word >> 8 & 0xff) +
                                                       (word & 0xff0000) * (word >> 24)) >>
                                         8;
    return wpx_divide_by_255((word & 0x00ff00ff) * (word >> 24)) >> 8 |
           wpx_divide_by_255(((word >> 8 & 0xff) | 0xff0000) * (word >> 24));
}

#endif
