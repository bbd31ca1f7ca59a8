/* The machine that makes RGB from a Bayer mosaic of u8 or u16. A missing colour is the mean of its
 * samples in the 3x3, rounded half up. The outer ring of pixels copies its inner neighbours. */
#ifndef WPX_KERNELS_BAYER_BAYER_H
#define WPX_KERNELS_BAYER_BAYER_H

#include "kernels/stage.h"
#include "pixel/lanes.h"

/* Where red lies in each 2x2. */
typedef struct wpx_mosaic {
    int32_t red_x;
    int32_t red_y;
} wpx_mosaic;

typedef struct wpx_bayer_stage {
    wpx_stage stage;
    wpx_mosaic mosaic;
} wpx_bayer_stage;

static inline wpx_mosaic wpx_mosaic_of(const wpx_task *task) {
    return ((const wpx_bayer_stage *)task->stage)->mosaic;
}

WPX_INLINE int32_t wpx_inner(int32_t position, int32_t length) {
    return WPX_MIN(WPX_MAX(position, 1), length - 2);
}

WPX_INLINE bool wpx_is_red_row(wpx_mosaic mosaic, int32_t y) {
    return (y & 1) == mosaic.red_y;
}

WPX_INLINE bool wpx_is_green(wpx_mosaic mosaic, int32_t x, int32_t y) {
    return (x ^ y ^ mosaic.red_x ^ mosaic.red_y) & 1;
}

/* Writes one pixel of the result. */
WPX_INLINE void wpx_demosaic_pixel(wpx_mosaic mosaic, const wpx_frame *src, const wpx_frame *dst,
                                   int32_t x, int32_t y, wpx_type type) {
    int32_t middle_x = wpx_inner(x, src->width);
    int32_t middle_y = wpx_inner(y, src->height);
    int32_t at[9];
    WPX_UNROLL
    for (int32_t i = 0; i < 9; i++) {
        const uint8_t *row = wpx_row(src, middle_y + i / 3 - 1);
        int32_t column = middle_x + i % 3 - 1;
        at[i] = type == WPX_TYPE_U8 ? row[column] : wpx_load_u16(row, column);
    }
    bool is_green = wpx_is_green(mosaic, middle_x, middle_y);
    bool is_red_row = wpx_is_red_row(mosaic, middle_y);
    int32_t of_row = is_green ? (at[3] + at[5] + 1) >> 1 : at[4];
    int32_t other = is_green ? (at[1] + at[7] + 1) >> 1 : (at[0] + at[2] + at[6] + at[8] + 2) >> 2;
    int32_t rgb[] = {is_red_row ? of_row : other,
                     is_green ? at[4] : (at[1] + at[3] + at[5] + at[7] + 2) >> 2,
                     is_red_row ? other : of_row};
    WPX_UNROLL
    for (int32_t c = 0; c < 3; c++)
        wpx_store_sample(wpx_row(dst, y), 3 * (int64_t)x + c, type, (float)rgb[c]);
}

/* The same for words of inner samples, each of `bits` bits. Even samples and odd ones are summed
 * apart, so each has room to grow. `before` holds the three rows from one sample earlier, and
 * `after` from one later. */
WPX_LANES_INLINE void wpx_demosaic_words(const wpx_words *before, const wpx_words *after, int bits,
                                         bool starts_green, bool is_red_row, wpx_words *rgb) {
    uint32_t mask = bits == 8 ? 0x00ff00ff : 0xffff;
    uint32_t one = bits == 8 ? 0x00010001 : 1;
    wpx_words own[4];
    wpx_words vertical[4];
    WPX_UNROLL
    for (int i = 0; i < 4; i++) {
        const wpx_words *rows = i < 2 ? before : after;
        int shift = i % 2 * bits;
        own[i] = rows[1] >> shift & mask;
        vertical[i] = (rows[0] >> shift & mask) + (rows[2] >> shift & mask);
    }
    /* Mirrored if need be, the columns are green, coloured, green and coloured. */
    wpx_words far_green = starts_green ? own[3] : own[0];
    wpx_words colour = starts_green ? own[2] : own[1];
    wpx_words green = starts_green ? own[1] : own[2];
    wpx_words far_colour = starts_green ? own[0] : own[3];
    wpx_words by_far_green = starts_green ? vertical[3] : vertical[0];
    wpx_words by_colour = starts_green ? vertical[2] : vertical[1];
    wpx_words by_green = starts_green ? vertical[1] : vertical[2];
    int at_green = starts_green ? 0 : bits;
    int at_colour = bits - at_green;
    wpx_words of_row = colour << at_colour | ((colour + far_colour + one) >> 1 & mask) << at_green;
    wpx_words other = ((by_far_green + by_green + 2 * one) >> 2 & mask) << at_colour |
                      ((by_green + one) >> 1 & mask) << at_green;
    rgb[0] = is_red_row ? of_row : other;
    rgb[1] = ((far_green + green + by_colour + 2 * one) >> 2 & mask) << at_colour | green
                                                                                        << at_green;
    rgb[2] = is_red_row ? other : of_row;
}

wpx_status wpx_plan_bayer(const wpx_request *request, wpx_mosaic mosaic, wpx_stage **stage);

void wpx_bayer_simd(const wpx_task *task);
WPX_EXTERN wpx_status wpx_bayer_cuda(const wpx_task *task);

#endif
