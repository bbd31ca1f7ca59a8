/* From pictures or video frames to a model's input, in one call. See docs/model-inputs.md. */
#ifndef WARPIX_TENSOR_H
#define WARPIX_TENSOR_H

#include <warpix/resize.h>
#include <warpix/yuv.h>

/* Where a source lies in its tensor: the point x of the source is x * scale_x + offset_x there.
 * Points are measured from the picture's edge, as boxes are. A flip makes scale_x negative. */
typedef struct wpx_placement {
    float scale_x;
    float scale_y;
    float offset_x;
    float offset_y;
} wpx_placement;

typedef struct wpx_to_tensor_params {
    WPX_STRUCT_SIZE;
    /* As in wpx_resize_params, but the default filter is always bilinear. */
    int32_t width;
    int32_t height;
    int32_t shorter;
    wpx_fit fit;
    wpx_resize_filter filter;
    wpx_like like;
    int32_t swap_rb; /* 1 exchanges the first and third channels, as from BGR to RGB */
    wpx_optional antialias;
    wpx_optional pad_red;
    wpx_optional pad_green;
    wpx_optional pad_blue;
    wpx_optional pad_alpha;

    /* The result is (sample / divisor - mean) / std, for each of its channels, with every step
     * rounded to f32. A result of integers takes none of the three. */
    double divisor; /* default: white, which is 255, 65535 or 1 */
    double mean[4]; /* default: 0 */
    double std[4];  /* default: 1 */
    /* Of the result. Default: those of `dst`, or else f32 planes. */
    wpx_type type;
    wpx_layout layout;

    /* Each of these is NULL, or a view with a row for each image of the result. On a CUDA context
     * it may be in host or device memory. A chain's step takes none. */

    /* Four f32: the left, top, right and bottom edges of the part to crop first, which are rounded
     * to whole pixels. With one source, there may be any number of boxes. A box that is empty or
     * leaves its image is refused; in device memory it gives padding, and a placement of zeros. */
    const wpx_image *boxes;
    const wpx_image *flip;       /* one u8: unless it is 0, the result is mirrored left to right */
    const wpx_image *placements; /* four f32, which receive a wpx_placement */
} wpx_to_tensor_params;

#define WPX_OPTIONALS_OF_to_tensor WPX_OPTIONALS_OF_resize

/* Resizes and normalises `count` views into the images of the batch `dst`, in order. Each view is
 * an image or a batch of any size, pitch and layout, and all have one type and number of channels.
 * The result has exactly the bytes of the separate steps. `params` may be NULL.
 *
 * The context keeps the scratch, so a call that needs no more than earlier ones neither allocates
 * nor waits. It can be captured in a CUDA graph, which then gets scratch of its own. */
WPX_API wpx_status wpx_to_tensor(wpx_context *context, const wpx_image *images, int32_t count,
                                 const wpx_image *dst, const wpx_to_tensor_params *params);

/* The same for video frames, which are read as RGB of u8. P010 is read as u16, unless `dst` is u8.
 */
WPX_API wpx_status wpx_yuv_to_tensor(wpx_context *context, const wpx_yuv *frames, int32_t count,
                                     const wpx_image *dst, const wpx_to_tensor_params *params);

WPX_API wpx_status wpx_chain_to_tensor(wpx_chain *chain, const wpx_to_tensor_params *params);

#endif
