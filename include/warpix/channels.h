/* Operations on each pixel alone. All views of a call have one size, and no destination shares a
 * byte with another view, except as stated. On a GPU these allocate nothing, and can be captured in
 * a graph. "Opaque" is 255, 65535 or 1.0. */
#ifndef WARPIX_CHANNELS_H
#define WARPIX_CHANNELS_H

#include <warpix/chain.h>

/* Copies channel c of `src` to planes[c], each of one channel and the same type. `count` is the
 * number of channels, or for four channels may be 3, which drops alpha. */
WPX_API wpx_status wpx_split(wpx_context *context, const wpx_image *src, const wpx_image *planes,
                             int32_t count);

/* The reverse. Three planes into four channels get an opaque alpha. A plane may be given twice. */
WPX_API wpx_status wpx_merge(wpx_context *context, const wpx_image *planes, int32_t count,
                             const wpx_image *dst);

/* `from` and `to` name the channels of `src` and `dst`, one letter each, in either case:
 *     wpx_reorder(context, &src, &dst, "bgr", "rgba")
 * Each letter of `to` is one of `from`, or '0' for zero, or '1' for opaque; an 'a' that `from`
 * lacks is opaque too. So "y" to "yyy" makes grey RGB. A view's stated `order` and `alpha` must
 * agree with its letters. The types are equal. `dst` may be the very view that `src` is. Where
 * stated alpha is dropped, the colours are laid over white, or over the background that a step
 * names. */
WPX_API wpx_status wpx_reorder(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                               const char *from, const char *to);

typedef struct wpx_reorder_params {
    WPX_STRUCT_SIZE;
    int32_t reserved; /* 0 */
    /* Default: "y", "ya", "rgb" or "rgba" by the channels, or "bgr" or "bgra" in that order. */
    const char *from;
    const char *to;
    /* What shows through where stated alpha is dropped: each from 0 to 1. Default: 1, white.
     * A background that would not show is refused. */
    wpx_optional background_red;
    wpx_optional background_green;
    wpx_optional background_blue;
} wpx_reorder_params;

#define WPX_OPTIONALS_OF_reorder                                                                   \
    WPX_OPTIONALS(WPX_PRESET(background_red) WPX_PRESET(background_green)                          \
                      WPX_PRESET(background_blue))

WPX_API wpx_status wpx_chain_reorder(wpx_chain *chain, const wpx_reorder_params *params);

typedef struct wpx_convert_params {
    WPX_STRUCT_SIZE;
    int32_t reserved; /* 0 */
    /* Finite as a float. Default: 1, which keeps values, not ranges: for u8 to 0..1, give
     * 1.0 / 255. */
    wpx_optional scale;
    /* Finite as a float. */
    double offset;
    /* Of the result. Default: those of `dst`, or else of the source. */
    wpx_type type;
    wpx_layout layout;
} wpx_convert_params;

#define WPX_OPTIONALS_OF_convert WPX_OPTIONALS(WPX_PRESET(scale))

/* dst = fmaf(src, scale, offset), between any two types and layouts with equal channels. Integer
 * results round half to even and saturate, and NaN gives 0. With scale 1 and offset 0, equal types
 * keep every bit. `dst` may be the very view that `src` is. `params` may be NULL. Straight alpha
 * ignores the scale and the offset, and goes from one type's range to the other's. */
WPX_API wpx_status wpx_convert(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                               const wpx_convert_params *params);

WPX_API wpx_status wpx_chain_convert(wpx_chain *chain, const wpx_convert_params *params);

typedef struct wpx_gamma_params {
    uint32_t struct_size;
    int32_t reserved; /* 0 */
    /* From 0.01 to 100. Above 1 darkens, and below 1 brightens. It has no default. */
    double gamma;
} wpx_gamma_params;

/* dst = white * (src / white) ^ gamma, where white is 255, 65535 or 1.0. A negative float keeps its
 * sign, and straight alpha its value. `dst` has the type of `src`, and may be that very view. */
WPX_API wpx_status wpx_gamma(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                             const wpx_gamma_params *params);

WPX_API wpx_status wpx_chain_gamma(wpx_chain *chain, const wpx_gamma_params *params);

/* Multiplies colour by alpha / opaque, so that a filter weighs each pixel by how much of it shows.
 * There are 2 or 4 channels, with alpha last, which keeps its value. `dst` has the type of `src`,
 * or is f32; such floats keep the range of `src`, so opaque is still 255 or 65535. An alpha above
 * opaque counts as opaque, and one that is NaN or below FLT_MIN gives colour 0. Integer results
 * round and saturate as in wpx_convert. `dst` may be the very view that `src` is. */
WPX_API wpx_status wpx_premultiply(wpx_context *context, const wpx_image *src,
                                   const wpx_image *dst);

/* The reverse, by the same rules: `src` has the type of `dst`, or is f32 in the range of `dst`. An
 * alpha that rounds to 0 in `dst` gives colour 0 too. From u8 or u16 through f32 and back, every
 * pixel whose alpha is not 0 is restored exactly. */
WPX_API wpx_status wpx_unpremultiply(wpx_context *context, const wpx_image *src,
                                     const wpx_image *dst);

typedef struct wpx_premultiply_params {
    uint32_t struct_size;
    wpx_type type; /* of the result. Default: that of `dst`, or else of the source. */
} wpx_premultiply_params;

WPX_API wpx_status wpx_chain_premultiply(wpx_chain *chain, const wpx_premultiply_params *params);
WPX_API wpx_status wpx_chain_unpremultiply(wpx_chain *chain, const wpx_premultiply_params *params);

/* Sets every pixel. `count` is 1, for all channels alike, or the number of channels. For u8 and u16
 * the values are whole and within the type's range; for floats, any that the type holds, NaN too.
 */
WPX_API wpx_status wpx_fill(wpx_context *context, const wpx_image *dst, const double *values,
                            int32_t count);

typedef struct wpx_fill_params {
    uint32_t struct_size;
    int32_t reserved; /* 0 */
    double value[4];  /* for each channel */
} wpx_fill_params;

WPX_API wpx_status wpx_chain_fill(wpx_chain *chain, const wpx_fill_params *params);

#endif
