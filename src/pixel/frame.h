/* One image as a kernel sees it: already validated, at an address that the kernel can use. */
#ifndef WPX_PIXEL_FRAME_H
#define WPX_PIXEL_FRAME_H

#include <warpix/image.h>

#include "pixel/portable.h"

enum {
    WPX_MAX_CHANNELS = 4,
    WPX_MAX_PIXEL_BYTES = 16
};

typedef struct wpx_frame {
    uint8_t *data;
    int64_t pitch;
    int32_t width;
    int32_t height;
    int32_t channels;
    wpx_type type;
} wpx_frame;

WPX_INLINE int32_t wpx_sample_bytes(wpx_type type) {
    return type == WPX_TYPE_F32 ? 4 : type == WPX_TYPE_U16 ? 2 : 1;
}

WPX_INLINE int32_t wpx_pixel_bytes(const wpx_frame *frame) {
    return frame->channels * wpx_sample_bytes(frame->type);
}

WPX_INLINE int32_t wpx_row_samples(const wpx_frame *frame) {
    return frame->width * frame->channels;
}

WPX_INLINE int32_t wpx_row_bytes(const wpx_frame *frame) {
    return frame->width * wpx_pixel_bytes(frame);
}

WPX_INLINE uint8_t *wpx_row(const wpx_frame *frame, int32_t y) {
    return frame->data + y * frame->pitch;
}

#endif
