/* Resizing, with the bytes of the library that a model was trained with. docs/resize.md has the
 * arithmetic. */
#ifndef WARPIX_RESIZE_H
#define WARPIX_RESIZE_H

#include <warpix/chain.h>

typedef enum wpx_resize_filter {
    WPX_FILTER_DEFAULT = 0, /* stated by each operation */
    WPX_FILTER_NEAREST = 1,
    WPX_FILTER_BOX = 2,
    WPX_FILTER_BILINEAR = 3,
    WPX_FILTER_HAMMING = 4,
    WPX_FILTER_BICUBIC = 5,
    WPX_FILTER_LANCZOS = 6,
    WPX_FILTER_AREA = 7 /* OpenCV's INTER_AREA */
} wpx_resize_filter;

/* How a picture meets a width and a height of another aspect. */
typedef enum wpx_fit {
    WPX_FIT_DEFAULT = 0,  /* stretch; or crop, where `shorter` comes with a size */
    WPX_FIT_STRETCH = 1,  /* it takes that size */
    WPX_FIT_INSIDE = 2,   /* it keeps its aspect, so the result may be narrower or lower */
    WPX_FIT_CROP = 3,     /* it covers that size, and its centre is cut out */
    WPX_FIT_LETTERBOX = 4 /* it lies inside that size, in the middle of padding */
} wpx_fit;

typedef struct wpx_resize_params {
    WPX_STRUCT_SIZE;
    /* Leaving one out keeps the aspect. Without either, or `shorter`, they are those of `dst`. */
    int32_t width;
    int32_t height;
    /* Scales the shorter side to this, as torchvision's Resize does. With a width and a height,
     * that much of the centre is then cut out, as by its CenterCrop. */
    int32_t shorter;
    wpx_fit fit;
    /* Default: bicubic, or bilinear when `like` is OpenCV or torchvision. */
    wpx_resize_filter filter;
    wpx_like like;    /* default: Pillow 13, or OpenCV for what Pillow lacks */
    int32_t reserved; /* 0 */
    /* 1 widens the filter by as much as the picture shrinks, and is the default unless `like` is
     * OpenCV. With 0, bilinear is OpenCV's INTER_LINEAR. */
    wpx_optional antialias;
    /* The part of the source to resize: its left, top, right and bottom edges, in pixels. Default:
     * all of it. */
    double box[4];
    /* The padding, as samples of the source's type. Green and blue default to red. Default: 114/255
     * of white for a letterbox, and 0 for a crop. A nearest letterbox has none, since it may be of
     * labels. */
    wpx_optional pad_red;
    wpx_optional pad_green;
    wpx_optional pad_blue;
    /* For the last of 2 or 4 channels. Default: opaque if the source states alpha, or else red. */
    wpx_optional pad_alpha;
} wpx_resize_params;

#define WPX_OPTIONALS_OF_resize                                                                    \
    WPX_OPTIONALS(WPX_PRESET(antialias) WPX_PRESET(pad_red) WPX_PRESET(pad_green)                  \
                      WPX_PRESET(pad_blue) WPX_PRESET(pad_alpha))

/* `dst` has the type and channels of `src`, and shares no byte with it. `params` may be NULL. */
WPX_API wpx_status wpx_resize(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                              const wpx_resize_params *params);

WPX_API wpx_status wpx_resize_plan(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                                   const wpx_resize_params *params, wpx_plan **plan);

WPX_API wpx_status wpx_chain_resize(wpx_chain *chain, const wpx_resize_params *params);

/* How a resize's result lies over its source. */
typedef struct wpx_resize_extent {
    /* The left, top, right and bottom edges of the whole result, in the source's pixels. Padding
     * takes them beyond the source, or beyond its `box`. */
    double box[4];
    wpx_rectangle picture; /* the result's pixels that are not padding */
} wpx_resize_extent;

/* Reads no pixels, so `src` needs only its size and format. `params` must state the size. */
WPX_API wpx_status wpx_resize_find_extent(const wpx_image *src, const wpx_resize_params *params,
                                          wpx_resize_extent *extent);

/* Where two views lie in a resize that is made a tile at a time. */
typedef struct wpx_resize_tile {
    int32_t whole_width; /* of the whole source */
    int32_t whole_height;
    int32_t src_x; /* the first pixel of `src` in the whole source */
    int32_t src_y;
    int32_t dst_x; /* the first pixel of `dst` in the whole result */
    int32_t dst_y;
} wpx_resize_tile;

/* Makes one tile of the result, with exactly the bytes that wpx_resize gives there. `src` must hold
 * the region that wpx_chain_source_region gives for it, and `params` must state the size. */
WPX_API wpx_status wpx_resize_part(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                                   const wpx_resize_params *params, const wpx_resize_tile *tile);

#endif
