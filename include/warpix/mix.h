/* How a filter or a warp mixes pixels. The library follows this description for straight alpha, and
 * a program can follow it for meanings of its own, such as missing samples. */
#ifndef WARPIX_MIX_H
#define WARPIX_MIX_H

#include <warpix/operation.h>
#include <warpix/warp.h>

/* `sum` is the weighted sum of the source's samples, and `own` the sample in the result's place. */
typedef enum wpx_mix_kind {
    WPX_MIX_AVERAGE = 1,    /* gain * sum + bias, where the weights add up to 1 */
    WPX_MIX_SHARPENING = 2, /* own + amount * (own - sum), likewise */
    WPX_MIX_DIFFERENCE = 3  /* sum + bias, where the weights have both signs and so make no mean */
} wpx_mix_kind;

/* The library allocates it, and later releases may add fields at the end. */
typedef struct wpx_mix {
    wpx_mix_kind kind;
    wpx_interpolation interpolation; /* of a warp; 0 for a filter */
    wpx_border border;               /* never WPX_BORDER_DEFAULT */
    int32_t uses_border_value;
    int32_t ignores_alpha; /* straight alpha is a channel like the others, as with like=opencv */

    /* A filter's weights, as wpx_convolve takes them. A warp has none, and a size of 0. */
    int32_t separable;
    int32_t width;
    int32_t height;
    int32_t anchor_x;
    int32_t anchor_y;
    double *weights; /* by rows; if separable, those of x and then those of y */

    double gain; /* 1, 0 and 0 where the kind's formula lacks them */
    double bias;
    double amount;
    /* For a filter on u8 or u16, the most that `sum` errs by if it is made in f32. Otherwise 0. */
    double float_error;
} wpx_mix;

/* Describes the step for samples of `type` that are mixed as floats. Its operands are not read. On
 * failure *mix is NULL. */
WPX_API wpx_status wpx_mix_create(const wpx_step *step, wpx_type type, wpx_mix **mix);

/* NULL is ignored. */
WPX_API void wpx_mix_destroy(wpx_mix *mix);

/* The pixel of a row or column of `length` that the border puts at `index`, however far outside
 * that is, or -1 for the border's value. */
WPX_API int32_t wpx_mix_place(const wpx_mix *mix, int32_t index, int32_t length);

#endif
