/* The passes of WPX_FIXED_SUM. A weight of 22 bits is a high part of 16 and a low part of 8, and
 * each part multiplies a pair of samples at once.
 *
 * Along a row, each column has other weights. So a group of rows is transposed, which gives each
 * lane a row, and one weight then serves a whole vector, as it does down a column. */
#include "cpu/memory.h"
#include "cpu/vector_blocks.h"
#include "kernels/resample/resampler.h"

enum {
    GROUP_ROWS = VEC_FLOATS,
    LOW_BITS = 8,
    HALF = 1 << (WPX_FIXED_WEIGHT_BITS - 1),
    BATCH_COLUMNS = 16, /* of the result, which leave as whole blocks */
    PAIRS_BYTES = 20 << 10,
    BYTES_AHEAD = 192
};

typedef struct weight_pair {
    uint32_t high;
    uint32_t low;
} weight_pair;

/* The source's columns in twos. */
typedef struct pair_window {
    int32_t first;
    int32_t count;
} pair_window;

static weight_pair pair_of(int32_t a, int32_t b) {
    const uint32_t low = (1 << LOW_BITS) - 1;
    return (weight_pair){(uint16_t)(a >> LOW_BITS) | (uint32_t)(b >> LOW_BITS) << 16,
                         (a & low) | (b & low) << 16};
}

static int32_t most_pairs(const wpx_resampler *resampler) {
    return resampler->most_taps[WPX_X] / 2 + 1;
}

/* A window for each column, their weights one after another, and room to make them in. */
static size_t table_bytes(const wpx_resampler *resampler) {
    return resampler->width * (sizeof(pair_window) + most_pairs(resampler) * sizeof(weight_pair)) +
           (resampler->most_taps[WPX_X] + 2) * sizeof(wpx_weight);
}

static void fill_table(const wpx_resampler *resampler, void *table) {
    pair_window *windows = table;
    weight_pair *pairs = (weight_pair *)(windows + resampler->width);
    wpx_weight *weights =
        (wpx_weight *)(pairs + (size_t)resampler->width * most_pairs(resampler)) + 1;
    for (int32_t x = 0; x < resampler->width; x++) {
        int32_t column = resampler->geometry.axes[WPX_X].shown.begin + x;
        wpx_window window = wpx_make_weights(resampler, WPX_X, column, weights);
        int32_t first = window.first - resampler->columns.begin;
        weights[-1].fixed = weights[window.count].fixed = 0;
        windows[x] = (pair_window){first / 2, (first % 2 + window.count + 1) / 2};
        for (int32_t k = -(first % 2); k < window.count; k += 2)
            *pairs++ = pair_of(weights[k].fixed, weights[k + 1].fixed);
    }
}

/* The pairs of columns in one block of a row. */
VEC_INLINE int32_t block_pairs(int channels) {
    return VEC_BLOCK_BYTES / 2 / channels;
}

static int32_t pair_capacity(const wpx_resampler *resampler) {
    return WPX_MAX(PAIRS_BYTES / VEC_BYTES / resampler->channels,
                   4 * (most_pairs(resampler) + block_pairs(1)));
}

static size_t scratch_bytes(const wpx_resampler *resampler) {
    return (size_t)pair_capacity(resampler) * resampler->channels * VEC_BYTES;
}

/* The latest pairs of a group of rows: for each pair, a vector for each channel. */
typedef struct pair_buffer {
    const uint8_t *rows[GROUP_ROWS]; /* those of one vector's blocks stand together */
    size_t row_bytes;
    vec *pairs;
    int32_t capacity;
    int32_t first;
    int32_t end;
} pair_buffer;

/* A word gets two pairs: the first in its even bytes, and the second in its odd ones. */
VEC_INLINE vec pairing_order(int channels) {
    static const uint8_t orders[WPX_MAX_CHANNELS][VEC_BLOCK_BYTES] = {
        {0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15},
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
        {0, 1, 3, 4, 2, 6, 5, 9, 7, 8, 10, 11},
        {0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15}};
    return vec_repeat_block(orders[channels - 1]);
}

VEC_INLINE void pair_block(const uint8_t *const *rows, size_t at, int channels, vec *pairs) {
    vec words[4];
    VEC_UNROLL for (size_t i = 0; i < 4; i++) words[i] =
        vec_lookup(vec_load_rows(rows + i * VEC_BLOCKS, at), pairing_order(channels));
    vec_transpose_words(words);
    size_t used = (size_t)block_pairs(channels) * channels / 2;
    VEC_UNROLL for (size_t i = 0; i < used; i++) {
        pairs[2 * i] = words[i] & 0x00ff00ff;
        pairs[2 * i + 1] = words[i] >> 8 & 0x00ff00ff;
    }
}

/* A row's last block goes through a copy, so that nothing beyond it is read. */
__attribute__((noinline)) static void pair_last_block(const pair_buffer *buffer, size_t at,
                                                      int channels, vec *pairs) {
    uint8_t blocks[GROUP_ROWS][VEC_BLOCK_BYTES] = {{0}};
    const uint8_t *rows[GROUP_ROWS];
    for (int i = 0; i < GROUP_ROWS; i++)
        rows[i] = memcpy(blocks[i], buffer->rows[i] + at, buffer->row_bytes - at);
    vec made[8];
    pair_block(rows, 0, channels, made);
    memcpy(pairs, made, (size_t)block_pairs(channels) * channels * sizeof *made);
}

/* Keeps the pairs from `first` on, and fills the buffer with those that follow. */
VEC_INLINE void refill(pair_buffer *buffer, int32_t first, int channels) {
    int32_t kept = WPX_MAX(buffer->end - first, 0);
    if (kept)
        memmove(buffer->pairs, buffer->pairs + (ptrdiff_t)(first - buffer->first) * channels,
                (size_t)kept * channels * sizeof(vec));
    buffer->first = first;
    size_t step = (size_t)2 * block_pairs(channels) * channels;
    size_t at = (size_t)2 * (first + kept) * channels;
    int32_t count = kept;
    for (size_t turn = 0;
         count + block_pairs(channels) <= buffer->capacity && at < buffer->row_bytes;
         count += block_pairs(channels), at += step, turn += 4) {
        vec *pairs = buffer->pairs + (ptrdiff_t)count * channels;
        VEC_UNROLL for (size_t i = 0; i < 4; i++)
            __builtin_prefetch(buffer->rows[(turn + i) % GROUP_ROWS] + at + BYTES_AHEAD);
        if (at + VEC_BLOCK_BYTES <= buffer->row_bytes)
            pair_block(buffer->rows, at, channels, pairs);
        else
            pair_last_block(buffer, at, channels, pairs);
    }
    buffer->end = first + count;
}

VEC_INLINE vec end_sum(vec high, vec low) {
    return (vec)((vec_s32)((high << LOW_BITS) + low) >> WPX_FIXED_WEIGHT_BITS);
}

/* Stores 16 samples of each row. */
VEC_INLINE void store_block(const vec *samples, uint8_t *const *rows, size_t at) {
    static const uint8_t by_rows[] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    vec words[4];
    VEC_UNROLL for (size_t i = 0; i < 4; i++) {
        const vec *four = samples + 4 * i;
        vec_wide halves = {vec_narrow_s32(four[0], four[1]), vec_narrow_s32(four[2], four[3])};
        words[i] = vec_lookup(vec_narrow_s16(halves), vec_repeat_block(by_rows));
    }
    vec_transpose_words(words);
    VEC_UNROLL for (size_t i = 0; i < 4; i++) vec_store_rows(rows + i * VEC_BLOCKS, at, words[i]);
}

VEC_INLINE void sum_along(const wpx_resampler *resampler, const wpx_row_group *rows, void *scratch,
                          int channels) {
    const pair_window *windows = resampler->table;
    const weight_pair *weights = (const weight_pair *)(windows + resampler->width);
    pair_buffer buffer = {.row_bytes = (size_t)(resampler->columns.end - resampler->columns.begin) *
                                       channels,
                          .capacity = pair_capacity(resampler)};
    buffer.pairs = scratch;
    memcpy(buffer.rows, rows->in, sizeof buffer.rows);
    vec samples[BATCH_COLUMNS * WPX_MAX_CHANNELS] = {{0}};
    for (int32_t left = 0; left < resampler->width; left += BATCH_COLUMNS) {
        int32_t columns = WPX_MIN(BATCH_COLUMNS, resampler->width - left);
        for (int32_t x = 0; x < columns; x++) {
            pair_window window = windows[left + x];
            if (window.first + window.count > buffer.end)
                refill(&buffer, window.first, channels);
            const vec *pairs = buffer.pairs + (ptrdiff_t)(window.first - buffer.first) * channels;
            vec high[WPX_MAX_CHANNELS];
            vec low[WPX_MAX_CHANNELS];
            VEC_UNROLL for (int c = 0; c < channels; c++) {
                high[c] = vec_dot_s16(pairs[c], vec_splat(weights->high));
                low[c] = vec_add_dot_s16(vec_splat(HALF), pairs[c], vec_splat(weights->low));
            }
            const weight_pair *end = weights + window.count;
            while (++weights < end) {
                pairs += channels;
                VEC_UNROLL for (int c = 0; c < channels; c++) {
                    vec pair = vec_held(pairs[c]);
                    high[c] = vec_add_dot_s16(high[c], pair, vec_splat(weights->high));
                    low[c] = vec_add_dot_s16(low[c], pair, vec_splat(weights->low));
                }
            }
            VEC_UNROLL for (int c = 0; c < channels; c++) samples[x * channels + c] =
                end_sum(high[c], low[c]);
        }
        for (int32_t i = 0; i < columns * channels; i += VEC_BLOCK_BYTES)
            store_block(samples + i, rows->out, (size_t)left * channels + i);
    }
}

static void along(const wpx_resampler *resampler, const wpx_row_group *rows, void *scratch) {
    if (resampler->channels == 1)
        sum_along(resampler, rows, scratch, 1);
    else if (resampler->channels == 2)
        sum_along(resampler, rows, scratch, 2);
    else if (resampler->channels == 3)
        sum_along(resampler, rows, scratch, 3);
    else
        sum_along(resampler, rows, scratch, 4);
}

typedef struct down_job {
    const uint8_t *const *in;
    const weight_pair *weights;
    size_t pairs;
    uint8_t *out;
} down_job;

VEC_INLINE void down_step(const void *argument, size_t at, int vectors, size_t count) {
    const down_job *job = argument;
    vec high[4];
    vec low[4];
    (void)vectors;
    VEC_UNROLL for (int i = 0; i < 4; i++) {
        high[i] = vec_splat(0);
        low[i] = vec_splat(HALF);
    }
    for (size_t k = 0; k < job->pairs; k++) {
        vec_wide bytes = vec_zip_u8(vec_held(vec_load(job->in[2 * k] + at, count)),
                                    vec_held(vec_load(job->in[2 * k + 1] + at, count)));
        vec_wide halves[] = {vec_zip_u8(bytes.first, vec_splat(0)),
                             vec_zip_u8(bytes.second, vec_splat(0))};
        VEC_UNROLL for (int i = 0; i < 4; i++) {
            vec pair = i % 2 ? halves[i / 2].second : halves[i / 2].first;
            high[i] = vec_add_dot_s16(high[i], pair, vec_splat(job->weights[k].high));
            low[i] = vec_add_dot_s16(low[i], pair, vec_splat(job->weights[k].low));
        }
    }
    vec_wide words = {vec_narrow_s32(end_sum(high[0], low[0]), end_sum(high[1], low[1])),
                      vec_narrow_s32(end_sum(high[2], low[2]), end_sum(high[3], low[3]))};
    vec_store(job->out + at, vec_narrow_s16(words), count);
}

static void down(const wpx_resampler *resampler, const wpx_column_pass *pass) {
    (void)resampler;
    wpx_weight *weights = pass->weights;
    down_job job = {pass->in, (const weight_pair *)weights, ((size_t)pass->count + 1) / 2,
                    pass->out};
    weights[pass->count].fixed = 0;
    for (size_t k = 0; k < job.pairs; k++) {
        weight_pair pair = pair_of(weights[2 * k].fixed, weights[2 * k + 1].fixed);
        memcpy(&weights[k], &pair, sizeof pair);
    }
    vec_cover(down_step, &job, 0, pass->samples, VEC_BYTES, 1);
}

#ifndef FIXED_PASSES
#define FIXED_PASSES wpx_fixed_passes_simd
#endif

const wpx_resample_passes FIXED_PASSES = {GROUP_ROWS,    table_bytes, fill_table,
                                          scratch_bytes, along,       down};
