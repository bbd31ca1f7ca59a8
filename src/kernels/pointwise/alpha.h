/* Multiplying colour by alpha, and dividing by it again. */
#ifndef WPX_KERNELS_POINTWISE_ALPHA_H
#define WPX_KERNELS_POINTWISE_ALPHA_H

#include <float.h>

#include "pixel/lanes.h"

/* The least alpha that has a finite reciprocal for sure, and does not round to 0 in that type. */
WPX_INLINE float wpx_faintest_alpha(wpx_type type) {
    if (wpx_is_integer(type))
        return 0x1.000002p-1f;
    return type == WPX_TYPE_F16 ? 0x1.000002p-25f : FLT_MIN;
}

/* `straight` is the type of the side that is not premultiplied. An opaque pixel's factor is exactly
 * 1, in both directions. */
WPX_LANES_INLINE void wpx_weigh_pixel(wpx_reals *pixel, int channels, bool divides,
                                      wpx_type straight) {
    float opaque = wpx_white(straight);
    wpx_words seen = wpx_within(pixel[channels - 1], wpx_faintest_alpha(straight), INFINITY);
    /* A GPU divides slowly by 0 or NaN, so an unseen pixel is worked as an opaque one. */
    wpx_words usable =
        (wpx_bits_of(pixel[channels - 1]) & seen) | (wpx_bits_of(wpx_all(opaque)) & ~seen);
    wpx_reals alpha = wpx_lesser(wpx_from_bits(usable), wpx_all(opaque));
    wpx_reals factor = divides ? opaque / alpha : alpha * (1 / opaque);
    for (int c = 0; c < 3; c++)
        if (c < channels - 1)
            pixel[c] = wpx_from_bits(wpx_bits_of(pixel[c] * factor) & seen);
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
