/* A YUV pixel as RGB of any type but u8. */
#ifndef WPX_PIXEL_YUV_REALS_H
#define WPX_PIXEL_YUV_REALS_H

#include "pixel/lanes.h"
#include "pixel/yuv.h"

/* From 0 to white, and not yet rounded. */
WPX_LANES_INLINE void wpx_yuv_to_reals(const wpx_rgb_form *form, wpx_type type, wpx_ints y,
                                       wpx_ints u, wpx_ints v, wpx_reals *rgb) {
    /* A product with the reciprocal could miss white. */
    wpx_reals luma = (wpx_to_reals(y) - form->black) / form->luma_span;
    wpx_reals blue = wpx_to_reals(u) - form->neutral;
    wpx_reals red = wpx_to_reals(v) - form->neutral;
    rgb[0] = wpx_fma(red, wpx_all(form->red_v), luma);
    rgb[1] = wpx_fma(blue, wpx_all(form->green_u), wpx_fma(red, wpx_all(form->green_v), luma));
    rgb[2] = wpx_fma(blue, wpx_all(form->blue_u), luma);
    for (int c = 0; c < 3; c++)
        rgb[c] = wpx_choose(wpx_within(rgb[c], 0, INFINITY), wpx_lesser(rgb[c], wpx_all(1)),
                            wpx_all(0)) *
                 wpx_white(type);
}

#endif
