/* The words of a point in each layout. */
#ifndef WPX_RGBD_POINT_H
#define WPX_RGBD_POINT_H

#include <warpix/cloud.h>

#include "rgbd/camera.h"

enum {
    WPX_MOST_POINT_WORDS = 8
};

WPX_INLINE int wpx_point_words(wpx_point_layout layout) {
    return layout == WPX_POINT_PCL ? 8 : layout == WPX_POINT_FLOATS ? 6 : 4;
}

/* Channel 0, 1 or 2 of a colour word as wpx_point_floats holds it. */
WPX_LANES_INLINE wpx_reals wpx_unit_color(wpx_words color, int channel) {
    wpx_reals level =
        wpx_from_bits((color >> 8 * channel & 0xffu) | WPX_ROUNDER_BITS) - WPX_ROUNDER;
    wpx_reals alpha = wpx_from_bits(color >> 24 | WPX_ROUNDER_BITS) - WPX_ROUNDER;
    return wpx_if_zero(alpha, wpx_all(-1), level * (1.0f / 255));
}

/* `valid` is all ones or 0. */
WPX_LANES_INLINE void wpx_lay_out_point(wpx_point_layout layout, wpx_words valid, wpx_xyz at,
                                        wpx_words color, wpx_words *words) {
    color &= valid;
    words[0] = wpx_bits_of(wpx_or_nan(valid, at.x));
    words[1] = wpx_bits_of(wpx_or_nan(valid, at.y));
    words[2] = wpx_bits_of(wpx_or_nan(valid, at.z));
    if (layout == WPX_POINT_PCL) {
        words[3] = wpx_bits_of(wpx_all(1));
        words[4] = wpx_swap_red_and_blue(color);
        words[5] = words[6] = words[7] = wpx_bits_of(wpx_all(0));
    } else if (layout == WPX_POINT_FLOATS) {
        words[3] = wpx_bits_of(wpx_unit_color(color, 0));
        words[4] = wpx_bits_of(wpx_unit_color(color, 1));
        words[5] = wpx_bits_of(wpx_unit_color(color, 2));
    } else {
        words[3] = color;
    }
}

#endif
