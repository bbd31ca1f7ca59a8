/* Reading, rounding and writing single samples, at any alignment. */
#ifndef WPX_PIXEL_SAMPLE_H
#define WPX_PIXEL_SAMPLE_H

#include <math.h>
#include <string.h>

#include "pixel/frame.h"

/* Adding this rounds any float of magnitude below 2^22 to a whole number, half to even, which is
 * then the sum's bits less the rounder's. */
#define WPX_ROUNDER 0x1.8p23f
#define WPX_ROUNDER_BITS 0x4b400000

/* The largest value of an integer type. */
WPX_INLINE float wpx_sample_max(wpx_type type) {
    return type == WPX_TYPE_U8 ? 255.0f : 65535.0f;
}

/* Half to even, saturating; NaN gives 0. */
WPX_INLINE uint32_t wpx_round_sample(float value, wpx_type type) {
    float most = wpx_sample_max(type);
    float low = value > 0 ? value : 0;
    return (uint32_t)rintf(low < most ? low : most);
}

/* A float holds every u8 and u16 exactly. */
WPX_INLINE float wpx_load_sample(const uint8_t *row, int64_t index, wpx_type type) {
    if (type == WPX_TYPE_U8)
        return row[index];
    if (type == WPX_TYPE_U16) {
        uint16_t whole;
        memcpy(&whole, row + 2 * index, sizeof whole);
        return whole;
    }
    float real;
    memcpy(&real, row + 4 * index, sizeof real);
    return real;
}

WPX_INLINE void wpx_store_sample(uint8_t *row, int64_t index, wpx_type type, float value) {
    if (type == WPX_TYPE_U8) {
        row[index] = (uint8_t)wpx_round_sample(value, type);
    } else if (type == WPX_TYPE_U16) {
        uint16_t whole = (uint16_t)wpx_round_sample(value, type);
        memcpy(row + 2 * index, &whole, sizeof whole);
    } else {
        memcpy(row + 4 * index, &value, sizeof value);
    }
}

#endif
