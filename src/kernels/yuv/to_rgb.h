/* What the kernels from YUV to RGB share. */
#ifndef WPX_KERNELS_YUV_TO_RGB_H
#define WPX_KERNELS_YUV_TO_RGB_H

#include "kernels/yuv/yuv.h"
#include "pixel/yuv_reals.h"

typedef enum wpx_yuv_planes {
    WPX_THREE_PLANES,
    WPX_TWO_PLANES,
    WPX_TWO_WIDE_PLANES, /* of u16 */
    WPX_ONE_PLANE
} wpx_yuv_planes;

/* Runs the statement that STATEMENT(planes) expands to, with those as a constant. */
/* clang-format off */
#define WPX_WITH_YUV_PLANES(planes, STATEMENT)                                                     \
    switch (planes) {                                                                              \
    case WPX_THREE_PLANES: STATEMENT(WPX_THREE_PLANES) break;                                      \
    case WPX_TWO_PLANES: STATEMENT(WPX_TWO_PLANES) break;                                          \
    case WPX_TWO_WIDE_PLANES: STATEMENT(WPX_TWO_WIDE_PLANES) break;                                \
    case WPX_ONE_PLANE: STATEMENT(WPX_ONE_PLANE) break;                                            \
    }
/* clang-format on */

WPX_INLINE wpx_yuv_planes wpx_planes_of(const wpx_yuv_frame *frame) {
    if (!frame->row_shift)
        return WPX_ONE_PLANE;
    if (frame->sample_bytes == 2)
        return WPX_TWO_WIDE_PLANES;
    return frame->chroma_step == 2 ? WPX_TWO_PLANES : WPX_THREE_PLANES;
}

/* These two give the bytes from the start of a component's plane to its first sample. */
WPX_INLINE int32_t wpx_luma_offset(const wpx_yuv_frame *frame) {
    return wpx_planes_of(frame) == WPX_ONE_PLANE &&
           frame->y.data > WPX_MIN(frame->u.data, frame->v.data);
}

WPX_INLINE int32_t wpx_chroma_offset(const wpx_yuv_frame *frame, const wpx_yuv_component *chroma) {
    if (wpx_planes_of(frame) == WPX_THREE_PLANES)
        return 0;
    return (int32_t)(chroma->data - WPX_MIN(frame->u.data, frame->v.data)) +
           (wpx_planes_of(frame) == WPX_ONE_PLANE && !wpx_luma_offset(frame));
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
    uint8_t *rgb_below; /* NULL, or takes the next row, which repeats the same chroma */
} wpx_rgb_row;

void wpx_rgb_row_reference(const wpx_rgb_row *row);
void wpx_rgb_row_simd(const wpx_rgb_row *row);

/* A task's sources as a frame, and the form of its result. */
WPX_EXTERN wpx_yuv_frame wpx_yuv_of_task(const wpx_task *task, wpx_rgb_form *form);

/* The first takes repeated chroma to u8, and the second takes anything. */
WPX_EXTERN wpx_status wpx_repeated_to_bytes_cuda(const wpx_task *task);
WPX_EXTERN wpx_status wpx_to_rgb_cuda(const wpx_task *task);

#endif
