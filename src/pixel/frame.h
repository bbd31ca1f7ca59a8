/* One image, or one of its planes, as a kernel sees it: already validated, at an address that the
 * kernel can use. */
#ifndef WPX_PIXEL_FRAME_H
#define WPX_PIXEL_FRAME_H

#include <warpix/image.h>

#include "base/portable.h"

enum {
    WPX_MAX_CHANNELS = 4,
    WPX_MAX_PIXEL_BYTES = 16,
    WPX_LAST_TYPE = WPX_TYPE_BF16,
    WPX_TYPE_SLOTS = WPX_LAST_TYPE + 1 /* of a table that is indexed by type */
};

typedef struct wpx_frame {
    uint8_t *data;
    int64_t pitch;
    int32_t width;
    int32_t height;
    int32_t channels;
    wpx_type type;
    int64_t stride; /* to a batch's next image; 0 if there is none, or this one serves them all */
    /* On the CPU, memory may hold only some rows. Row y is then row `first_row` + y of that memory,
     * modulo `ring_rows`, which is a power of two. Both are 0 for a whole image. */
    int32_t first_row;
    int32_t ring_rows;
} wpx_frame;

/* Runs the statement that STATEMENT(type) expands to, with the type as a constant. */
/* clang-format off */
#define WPX_WITH_TYPE(type, STATEMENT)                                                             \
    switch (type) {                                                                                \
    case WPX_TYPE_U8: STATEMENT(WPX_TYPE_U8) break;                                                \
    case WPX_TYPE_U16: STATEMENT(WPX_TYPE_U16) break;                                              \
    case WPX_TYPE_F32: STATEMENT(WPX_TYPE_F32) break;                                              \
    case WPX_TYPE_F16: STATEMENT(WPX_TYPE_F16) break;                                              \
    case WPX_TYPE_BF16: STATEMENT(WPX_TYPE_BF16) break;                                            \
    case WPX_TYPE_DEFAULT: break;                                                                  \
    }

/* The same for the types that every filter and warp works in. It does nothing for any other. */
#define WPX_WITH_WORKING_TYPE(type, STATEMENT)                                                     \
    switch (type) {                                                                                \
    case WPX_TYPE_U8: STATEMENT(WPX_TYPE_U8) break;                                                \
    case WPX_TYPE_U16: STATEMENT(WPX_TYPE_U16) break;                                              \
    case WPX_TYPE_F32: STATEMENT(WPX_TYPE_F32) break;                                              \
    case WPX_TYPE_F16: case WPX_TYPE_BF16: case WPX_TYPE_DEFAULT: break;                           \
    }
/* clang-format on */

/* A hexadecimal digit for each type, so that a GPU needs no branch. */
#define WPX_SAMPLE_BYTES(type)                                                                     \
    ((1 << 4 * WPX_TYPE_U8 | 2 << 4 * WPX_TYPE_U16 | 4 << 4 * WPX_TYPE_F32 |                       \
      2 << 4 * WPX_TYPE_F16 | 2 << 4 * WPX_TYPE_BF16) >>                                           \
     4 * (type)&15)

WPX_INLINE int32_t wpx_sample_bytes(wpx_type type) {
    return WPX_SAMPLE_BYTES(type);
}

WPX_INLINE bool wpx_is_integer(wpx_type type) {
    return type == WPX_TYPE_U8 || type == WPX_TYPE_U16;
}

WPX_INLINE bool wpx_is_half(wpx_type type) {
    return type == WPX_TYPE_F16 || type == WPX_TYPE_BF16;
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
    return frame->data + ((frame->first_row + y) & (frame->ring_rows - 1)) * frame->pitch;
#endif
}

/* The low bits that are set in the address of any row, of any image. */
WPX_INLINE uint32_t wpx_row_address_bits(const wpx_frame *frame) {
    return (uint32_t)((uintptr_t)frame->data | (uint64_t)(frame->pitch | frame->stride));
}

#endif
