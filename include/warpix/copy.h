/* Copies between any two kinds of memory and any two pitches. There is no direction to state. */
#ifndef WARPIX_COPY_H
#define WARPIX_COPY_H

#include <warpix/chain.h>

/* The views must agree in size and format, and be either the same view or share no byte. Device
 * memory, of any GPU, needs a CUDA context.
 *
 * A copy to memory that the CPU can read, or from pageable memory, is complete on return, so it
 * cannot be captured in a graph. Any other is queued on the stream. */
WPX_API wpx_status wpx_copy(wpx_context *context, const wpx_image *src, const wpx_image *dst);

/* wpx_copy that need not wait for a pinned, mapped or managed destination: read it after
 * wpx_context_synchronize. A copy to or from pageable memory is still complete on return. */
WPX_API wpx_status wpx_copy_async(wpx_context *context, const wpx_image *src, const wpx_image *dst);

/* A rectangle that lies wholly inside the source. */
typedef struct wpx_crop_params {
    uint32_t struct_size;
    int32_t x;
    int32_t y;
    int32_t width;    /* default: up to the right edge */
    int32_t height;   /* default: down to the bottom */
    int32_t reserved; /* 0 */
} wpx_crop_params;

/* Later steps see the rectangle as their whole image, as they would see wpx_image_crop's view. */
WPX_API wpx_status wpx_chain_crop(wpx_chain *chain, const wpx_crop_params *params);

#endif
