/* One image as a kernel sees it: already validated, at an address that the kernel can use. */
#ifndef WPX_PIXEL_FRAME_H
#define WPX_PIXEL_FRAME_H

#include <warpix/image.h>

#include "base/portable.h"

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
    int64_t stride; /* to a batch's next image; 0 if there is none, or this one serves them all */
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

/* On a GPU, each row of the grid works on its own image of a batch. */
WPX_INLINE uint8_t *wpx_row(const wpx_frame *frame, int32_t y) {
#ifdef __CUDA_ARCH__
    return frame->data + blockIdx.y * frame->stride + y * frame->pitch;
#else
    return frame->data + y * frame->pitch;
#endif
}

/* The low bits that are set in the address of any row, of any image. */
WPX_INLINE uint32_t wpx_row_address_bits(const wpx_frame *frame) {
    return (uint32_t)((uintptr_t)frame->data | (uint64_t)(frame->pitch | frame->stride));
}

#endif
