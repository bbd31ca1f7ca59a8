/* The reference passes, and those of the nearest pixel, which only copy. */
#include "kernels/resample/resampler.h"

static void sum_along(const wpx_resampler *resampler, const wpx_row_group *rows, void *scratch) {
    const wpx_geometry *geometry = &resampler->geometry;
    const wpx_window *windows = resampler->table;
    int64_t channels = resampler->channels;
    (void)scratch;
    for (int64_t i = 0; i < resampler->width * channels; i++) {
        wpx_window window = windows[i / channels];
        const wpx_weight *weights = wpx_plain_weights(resampler, (int32_t)(i / channels));
        wpx_weight sum = wpx_start_sum(geometry, WPX_X);
        for (int32_t k = 0; k < wpx_weight_count(geometry, window); k++) {
            int64_t from = (window.first + WPX_MIN(k, window.count - 1)) * channels + i % channels;
            wpx_add_tap(geometry->sum, WPX_X, weights[k],
                        wpx_load_sample(rows->in[0], from, resampler->row_type), &sum);
        }
        wpx_store_sample(rows->out[0], i, resampler->between_type,
                         wpx_end_sum(geometry, WPX_X, sum));
    }
}

static void sum_down(const wpx_resampler *resampler, const wpx_column_pass *pass) {
    const wpx_geometry *geometry = &resampler->geometry;
    for (int64_t i = 0; i < (int64_t)pass->samples; i++) {
        wpx_weight sum = wpx_start_sum(geometry, WPX_Y);
        for (int32_t k = 0; k < pass->count; k++)
            wpx_add_tap(geometry->sum, WPX_Y, pass->weights[k],
                        wpx_load_sample(pass->in[k], i, resampler->between_type), &sum);
        wpx_store_sample(pass->out, i, resampler->row_type, wpx_end_sum(geometry, WPX_Y, sum));
    }
}

const wpx_resample_passes wpx_reference_passes = {1, wpx_plain_table_bytes, wpx_fill_plain_table,
                                                  .along = sum_along, .down = sum_down};

/* Copies `moved` bytes for each pixel of `size`, but no more than its own for any that may be the
 * source row's last. */
static inline void pick_pixels(const wpx_resampler *resampler, const wpx_row_group *rows,
                               size_t size, size_t moved) {
    const wpx_window *windows = resampler->table;
    const uint8_t *in = rows->in[0];
    uint8_t *out = rows->out[0];
    size_t width = (size_t)resampler->width;
    size_t safe = width;
    while (safe && moved > size && windows[safe - 1].first == windows[width - 1].first)
        safe--;
#pragma GCC unroll 4
    for (size_t x = 0; x < safe; x++)
        memcpy(out + x * size, in + windows[x].first * size, moved);
    for (size_t x = safe; x < width; x++)
        memcpy(out + x * size, in + windows[x].first * size, size);
}

static void pick_along(const wpx_resampler *resampler, const wpx_row_group *rows, void *scratch) {
    (void)scratch;
#define PICK(size, moved)                                                                          \
    if (resampler->channels * wpx_sample_bytes(resampler->row_type) == (size))                     \
        pick_pixels(resampler, rows, size, moved);
    PICK(1, 1) PICK(2, 2) PICK(3, 4) PICK(4, 4) PICK(6, 8) PICK(8, 8) PICK(12, 16) PICK(16, 16)
#undef PICK
}

static void pick_down(const wpx_resampler *resampler, const wpx_column_pass *pass) {
    memcpy(pass->out, pass->in[0], pass->samples * wpx_sample_bytes(resampler->row_type));
}

const wpx_resample_passes wpx_nearest_passes = {1, wpx_plain_table_bytes, wpx_fill_plain_table,
                                                .along = pick_along, .down = pick_down};
