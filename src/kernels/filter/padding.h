/* Copies a part of a row, with whatever border it reaches. */
#ifndef WPX_KERNELS_FILTER_PADDING_H
#define WPX_KERNELS_FILTER_PADDING_H

#include <string.h>

#include "pixel/border.h"

static inline void wpx_copy_border(const wpx_frame *src, const wpx_edge *edge, const uint8_t *row,
                                   int32_t begin, int32_t end, uint8_t *to) {
    int64_t size = wpx_pixel_bytes(src);
    for (int32_t x = begin; x < end; x++, to += size) {
        int32_t from = wpx_border_index(x, src->width, edge->border);
        memcpy(to, row && from != WPX_OUTSIDE ? row + from * size : edge->pixel, size);
    }
}

/* Pixels [begin, end) of `row`, which may be NULL for the constant. */
static inline void wpx_copy_padded(const wpx_frame *src, const wpx_edge *edge, const uint8_t *row,
                                   int32_t begin, int32_t end, uint8_t *to) {
    int64_t size = wpx_pixel_bytes(src);
    int32_t first = WPX_MAX(begin, 0);
    int32_t last = WPX_MIN(end, src->width);
    if (!row || first >= last) {
        wpx_copy_border(src, edge, row, begin, end, to);
        return;
    }
    wpx_copy_border(src, edge, row, begin, first, to);
    memcpy(to + (first - begin) * size, row + first * size, (last - first) * size);
    wpx_copy_border(src, edge, row, last, end, to + (last - begin) * size);
}

#endif
