/* Colour spaces, and colour from a Bayer mosaic. docs/color.md has the arithmetic. */
#ifndef WARPIX_COLOR_H
#define WARPIX_COLOR_H

#include <warpix/chain.h>

/* A channel after the colours, the second or the fourth, is alpha, and keeps its value. */
typedef enum wpx_space {
    WPX_SPACE_DEFAULT = 0,
    WPX_SPACE_RGB = 1,
    WPX_SPACE_BGR = 2,
    WPX_SPACE_GRAY = 3,
    WPX_SPACE_YCRCB = 4, /* JPEG's, in OpenCV's order */
    WPX_SPACE_HSV = 5,   /* a whole turn of hue is 180 in u8, 65536 in u16 and 360 in floats */
    /* These two are grey, RGB or BGR, as the source is. */
    WPX_SPACE_LINEAR = 6, /* in proportion to light */
    WPX_SPACE_SRGB = 7    /* on sRGB's curve, as the first five are taken to be */
} wpx_space;

typedef struct wpx_color_params {
    uint32_t struct_size;
    wpx_space to; /* It has no default. */
    /* Default: grey, RGB or BGR, as the source's channels and order say; linear if `to` is sRGB. */
    wpx_space from;
    wpx_like like; /* Whose grey: OpenCV's, which is the default, or Pillow's. */
    /* Of the result, in which white stays white. YCrCb and HSV keep their type. Default: that of
     * `dst`, or else of the source. */
    wpx_type type;
    int32_t reserved; /* 0 */
} wpx_color_params;

/* Converts between two colour spaces, by way of RGB, in any type and layout. Integer grey, YCrCb,
 * and HSV from u8 are OpenCV's bytes. `dst` may be the very view that `src` is. */
WPX_API wpx_status wpx_color(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                             const wpx_color_params *params);

WPX_API wpx_status wpx_chain_color(wpx_chain *chain, const wpx_color_params *params);

/* The colours of the top left 2x2 pixels of the view, row by row. */
typedef enum wpx_bayer {
    WPX_BAYER_NO_PATTERN = 0,
    WPX_BAYER_RGGB = 1, /* OpenCV's BayerBG */
    WPX_BAYER_GRBG = 2, /* BayerGB */
    WPX_BAYER_GBRG = 3, /* BayerGR */
    WPX_BAYER_BGGR = 4  /* BayerRG */
} wpx_bayer;

typedef struct wpx_demosaic_params {
    uint32_t struct_size;
    wpx_bayer pattern; /* It has no default. */
} wpx_demosaic_params;

/* From one channel of u8 or u16, of at least 3x3 pixels, to RGB, with the bytes of OpenCV's
 * bilinear method. A crop at an odd x or y has another pattern than the image that it is cut from.
 */
WPX_API wpx_status wpx_demosaic(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                                const wpx_demosaic_params *params);

WPX_API wpx_status wpx_chain_demosaic(wpx_chain *chain, const wpx_demosaic_params *params);

#endif
