#include "cpu/vector_lanes.h"
#include "cpu/vector_pixels.h"
#include "kernels/bayer/bayer.h"

/* Makes the pixels from `first` up to `end`, in steps that all start on the same colour. The last
 * two arguments are constants. */
VEC_INLINE void make_steps(const wpx_task *task, int32_t y, int32_t first, int32_t end,
                           uint8_t size, bool starts_green) {
    int32_t middle = wpx_inner(y, task->src->height);
    bool is_red_row = wpx_is_red_row(wpx_mosaic_of(task), middle);
    const uint8_t *rows[] = {wpx_row(task->src, middle - 1), wpx_row(task->src, middle),
                             wpx_row(task->src, middle + 1)};
    uint8_t *to = wpx_row(task->dst, y);
    ptrdiff_t last = (ptrdiff_t)end * size - VEC_BYTES;
    for (ptrdiff_t next = (ptrdiff_t)first * size; next < last + VEC_BYTES; next += VEC_BYTES) {
        ptrdiff_t at = WPX_MIN(next, last);
        vec before[3];
        vec after[3];
        vec rgb[3];
        VEC_UNROLL
        for (int i = 0; i < 3; i++) {
            before[i] = vec_load(rows[i] + at - size, VEC_BYTES);
            after[i] = vec_load(rows[i] + at + size, VEC_BYTES);
        }
        wpx_demosaic_words(before, after, 8 * size, starts_green, is_red_row, rgb);
        vec_prefetch_ahead(rows[2] + at, 1);
        vec_prefetch_ahead(to + 3 * at, 3 * VEC_BYTES);
        vec_store_pixels(to + 3 * at, rgb, 3, size, false);
    }
}

VEC_INLINE void make_row(const wpx_task *task, int32_t y, wpx_type type) {
    wpx_mosaic mosaic = wpx_mosaic_of(task);
    uint8_t size = (uint8_t)wpx_sample_bytes(type);
    int32_t width = task->src->width;
    int32_t end = 1 + ((width - 2) & ~1);
    if ((end - 1) * size < VEC_BYTES)
        end = 1;
    else if (wpx_is_green(mosaic, 1, wpx_inner(y, task->src->height)))
        make_steps(task, y, 1, end, size, true);
    else
        make_steps(task, y, 1, end, size, false);
    wpx_demosaic_pixel(mosaic, task->src, task->dst, 0, y, type);
    for (int32_t x = end; x < width; x++)
        wpx_demosaic_pixel(mosaic, task->src, task->dst, x, y, type);
}

void wpx_bayer_simd(const wpx_task *task) {
    for (int32_t y = task->begin; y < task->end; y++) {
        if (task->src->type == WPX_TYPE_U8)
            make_row(task, y, WPX_TYPE_U8);
        else
            make_row(task, y, WPX_TYPE_U16);
    }
}
