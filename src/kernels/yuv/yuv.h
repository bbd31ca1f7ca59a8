/* The machine that makes RGB from YUV. */
#ifndef WPX_KERNELS_YUV_YUV_H
#define WPX_KERNELS_YUV_YUV_H

#include "kernels/stage.h"
#include "pixel/yuv.h"

wpx_rgb_form wpx_form_of_rgb(const wpx_yuv *yuv, int32_t channels, wpx_type type);

/* Writes columns [x0, x1) of the frame's row y to `rgb`, by the path of the context, which is a
 * CPU's. */
void wpx_yuv_row_to_rgb(const wpx_context *context, const wpx_yuv_frame *frame,
                        const wpx_rgb_form *form, int32_t y, int32_t x0, int32_t x1, uint8_t *rgb);

/* The stage's sources are the planes of a frame like `yuv`. Its result has 3 or 4 channels. */
wpx_status wpx_plan_to_rgb(const wpx_request *request, const wpx_yuv *yuv, bool makes_bgr,
                           wpx_stage **stage);

#endif
