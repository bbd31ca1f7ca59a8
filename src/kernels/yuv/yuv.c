#include "kernels/yuv/yuv.h"

void wpx_yuv_row_to_rgb(const wpx_context *context, const wpx_yuv_frame *frame, int64_t image,
                        int32_t y, int32_t x0, int32_t x1, uint8_t *rgb) {
    (void)context;
    for (int32_t x = x0; x < x1; x++) {
        wpx_rgb pixel = wpx_yuv_pixel(frame, image, x, y);
        *rgb++ = (uint8_t)pixel.r;
        *rgb++ = (uint8_t)pixel.g;
        *rgb++ = (uint8_t)pixel.b;
    }
}
