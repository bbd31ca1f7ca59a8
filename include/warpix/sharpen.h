/* The unsharp mask: src + amount * (src - blur(src)), rounded once, in one pass over memory.
 * An integer result is within 1 of the exact one at any amount. */
#ifndef WARPIX_SHARPEN_H
#define WARPIX_SHARPEN_H

#include <warpix/chain.h>

#define WPX_MAX_AMOUNT 1000

typedef struct wpx_sharpen_params {
    WPX_STRUCT_SIZE;
    /* The blur's, as in wpx_blur_params: give either or both. With neither, sigma is 1. */
    int32_t size;
    double sigma;
    /* From -WPX_MAX_AMOUNT to WPX_MAX_AMOUNT. 0 copies every bit. -1 is the blur but for
     * rounding, not wpx_blur's bytes. Default: 1. */
    wpx_optional amount;
    /* As for a blur. Default: WPX_BORDER_REFLECT101. */
    wpx_border border;
    /* 1: no fixed point for u8 either, which leaves fewer results off by 1. Otherwise 0. */
    int32_t precise;
    double border_value[4];
} wpx_sharpen_params;

#define WPX_OPTIONALS_OF_sharpen WPX_OPTIONALS(WPX_PRESET(amount))

/* The rules for views, streams and graphs are wpx_blur's. */
WPX_API wpx_status wpx_sharpen(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                               const wpx_sharpen_params *params);

/* Prepares that call for wpx_plan_run, as wpx_blur_plan does. */
WPX_API wpx_status wpx_sharpen_plan(wpx_context *context, const wpx_image *src,
                                    const wpx_image *dst, const wpx_sharpen_params *params,
                                    wpx_plan **plan);

WPX_API wpx_status wpx_chain_sharpen(wpx_chain *chain, const wpx_sharpen_params *params);

#endif
