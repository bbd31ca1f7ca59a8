/* What the kernels from YUV to RGB share. */
#ifndef WPX_KERNELS_YUV_TO_RGB_H
#define WPX_KERNELS_YUV_TO_RGB_H

#include "kernels/yuv/yuv.h"
#include "pixel/lanes.h"

/* The result's pixels. Any type but u8 is worked out in floats, from these wpx_yuv_factors. */
typedef struct wpx_rgb_form {
    int32_t channels;
    wpx_type type;
    float black;
    float luma_span;
    float neutral;
    float red_v;
    float green_u;
    float green_v;
    float blue_u;
} wpx_rgb_form;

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

/* Where the bytes of the samples' planes start. */
WPX_INLINE bool wpx_is_packed(const wpx_yuv_frame *frame) {
    return !frame->row_shift;
}

WPX_INLINE int32_t wpx_luma_offset(const wpx_yuv_frame *frame) {
    return wpx_is_packed(frame) && frame->y.data > WPX_MIN(frame->u.data, frame->v.data);
}

/* Of U or V, in a plane that holds both. */
WPX_INLINE int32_t wpx_chroma_offset(const wpx_yuv_frame *frame, const wpx_yuv_component *chroma) {
    return (int32_t)(chroma->data - WPX_MIN(frame->u.data, frame->v.data)) +
           (wpx_is_packed(frame) && !wpx_luma_offset(frame));
}

/* Columns [begin, end) of a row. `rgb` takes the first of them. */
typedef struct wpx_rgb_row {
    const wpx_yuv_frame *frame;
    const wpx_rgb_form *form;
    int64_t image;
    int32_t y;
    int32_t begin;
    int32_t end;
    uint8_t *rgb;
} wpx_rgb_row;

void wpx_rgb_row_reference(const wpx_rgb_row *row);
void wpx_rgb_row_simd(const wpx_rgb_row *row);

/* A task's sources as a frame, and the form of its result. */
WPX_EXTERN wpx_yuv_frame wpx_yuv_of_task(const wpx_task *task, wpx_rgb_form *form);

/* The first takes repeated chroma to u8, and the second takes anything. */
WPX_EXTERN wpx_status wpx_repeated_to_bytes_cuda(const wpx_task *task);
WPX_EXTERN wpx_status wpx_to_rgb_cuda(const wpx_task *task);

#endif
