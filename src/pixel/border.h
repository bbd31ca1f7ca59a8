/* What lies beyond an image's edge. */
#ifndef WPX_PIXEL_BORDER_H
#define WPX_PIXEL_BORDER_H

#include "pixel/sample.h"

enum {
    WPX_OUTSIDE = -1
};

typedef struct wpx_edge {
    wpx_border border;                  /* never WPX_BORDER_DEFAULT */
    uint8_t pixel[WPX_MAX_PIXEL_BYTES]; /* the constant, in the source's format */
} wpx_edge;

/* `value` has a number that the type holds for each channel. */
static inline wpx_edge wpx_make_edge(wpx_border border, const double *value, wpx_type type) {
    wpx_edge edge = {border, {0}};
    for (int32_t c = 0; c < WPX_MAX_CHANNELS; c++)
        wpx_store_sample(edge.pixel, c, type, (float)value[c]);
    return edge;
}

/* `index` modulo `period`, from 0 up. A period can be 2^31, so the result is unsigned. */
WPX_INLINE uint32_t wpx_wrap_index(int32_t index, uint32_t period) {
    return index >= 0 ? (uint32_t)index % period : period - 1 - (uint32_t)(-(index + 1)) % period;
}

/* The pixel of a line of `length` that stands at `index`, however far out, or WPX_OUTSIDE. */
WPX_INLINE int32_t wpx_border_index(int32_t index, int32_t length, wpx_border border) {
    if ((uint32_t)index < (uint32_t)length)
        return index;
    if (border == WPX_BORDER_CONSTANT)
        return WPX_OUTSIDE;
    if (border == WPX_BORDER_REPLICATE || length == 1)
        return index < 0 ? 0 : length - 1;

    /* The mirrored borders repeat after there and back; reflect101 visits each end once. */
    uint32_t skips_end = border == WPX_BORDER_REFLECT101;
    uint32_t period = border == WPX_BORDER_WRAP ? (uint32_t)length : 2 * (length - skips_end);
    uint32_t phase = wpx_wrap_index(index, period);
    return (int32_t)(phase < (uint32_t)length ? phase : period - 1 + skips_end - phase);
}

/* The row that stands at `y`, or NULL for the constant. */
WPX_INLINE const uint8_t *wpx_border_row(const wpx_frame *frame, int32_t y, wpx_border border) {
    int32_t row = wpx_border_index(y, frame->height, border);
    return row == WPX_OUTSIDE ? NULL : wpx_row(frame, row);
}

/* wpx_border_index for a row seen as a string of units (samples or bytes), `per_pixel` to a pixel.
 * *part is the unit's place in its pixel. */
WPX_INLINE int32_t wpx_border_column(int32_t column, int32_t per_pixel, int32_t width,
                                     wpx_border border, int32_t *part) {
    *part = (int32_t)wpx_wrap_index(column, (uint32_t)per_pixel);
    int32_t x = wpx_border_index((column - *part) / per_pixel, width, border);
    return x == WPX_OUTSIDE ? WPX_OUTSIDE : x * per_pixel + *part;
}

#endif
