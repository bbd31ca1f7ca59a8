/* A format is its type in the high half, a bit for planes, and its channels in the low byte. Every
 * call asks these many times, so they trust that the format has been checked. */
#ifndef WPX_CORE_FORMAT_H
#define WPX_CORE_FORMAT_H

#include "pixel/frame.h"

enum {
    WPX_TYPE_SHIFT = 16,
    WPX_PLANAR_BIT = 0x100,
    WPX_CHANNEL_MASK = 0xff
};

static inline int32_t wpx_format_planes(wpx_format format) {
    return format & WPX_PLANAR_BIT ? (int32_t)(format & WPX_CHANNEL_MASK) : 1;
}

/* The channels that lie side by side in one plane. */
static inline int32_t wpx_format_interleaved(wpx_format format) {
    return format & WPX_PLANAR_BIT ? 1 : (int32_t)(format & WPX_CHANNEL_MASK);
}

/* The bytes from a pixel to its neighbour in the row. */
static inline int32_t wpx_format_step(wpx_format format) {
    return wpx_format_interleaved(format) * wpx_sample_bytes((wpx_type)(format >> WPX_TYPE_SHIFT));
}

#endif
