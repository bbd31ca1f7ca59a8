/* The passes of the sums in floats and doubles, on rows of f32. As in fixed_simd.c, a group of rows
 * is transposed to go along them, and those may still be integers. */
#include "cpu/vector_blocks.h"
#include "cpu/vector_doubles.h"
#include "kernels/resample/resampler.h"

enum {
    GROUP_ROWS = VEC_FLOATS,
    BLOCK_SAMPLES = VEC_BLOCK_BYTES / sizeof(float),
    BATCH_COLUMNS = BLOCK_SAMPLES,
    COLUMNS_BYTES = 20 << 10,
    BYTES_AHEAD = 192,
    DOWN_VECTORS = 4
};

/* A vector of sums, in whichever of the two types its kind takes. */
typedef struct sums {
    vec_f32 real;
    vec_f64 precise[2];
} sums;

VEC_INLINE sums start_sums(wpx_sum_kind kind, wpx_weight start) {
    if (kind == WPX_FLOAT_SUM)
        return (sums){.real = (vec_f32)vec_splat(wpx_float_bits(start.real))};
    vec_f64 zeros = ((vec_f64){0} + 1) * start.precise;
    return (sums){.precise = {zeros, zeros}};
}

VEC_INLINE void add_tap(wpx_sum_kind kind, wpx_weight weight, const uint8_t *samples, sums *sum) {
    if (kind == WPX_FLOAT_SUM) {
        sum->real += weight.real * (vec_f32)vec_load(samples, VEC_BYTES);
        return;
    }
    VEC_UNROLL for (size_t i = 0; i < 2; i++) sum->precise[i] +=
        weight.precise *
        vec_widen_f32((vec_f32)vec_load(samples + i * VEC_BYTES / 2, VEC_BYTES / 2));
}

/* As wpx_end_sum. */
VEC_INLINE vec_f32 end_sums(wpx_sum_kind kind, const sums *sum, float factor) {
    if (kind == WPX_FLOAT_SUM)
        return sum->real * factor;
    typedef int32_t half_s32 __attribute__((vector_size(VEC_BYTES / 2)));
    typedef float half_f32 __attribute__((vector_size(VEC_BYTES / 2)));
    union {
        half_s32 whole[2];
        half_f32 real[2];
        vec all;
    } ended;
    VEC_UNROLL for (int i = 0; i < 2; i++) {
        if (kind == WPX_WORD_SUM)
            ended.whole[i] = __builtin_convertvector(sum->precise[i] + 0.5, half_s32);
        else
            ended.real[i] = __builtin_convertvector(sum->precise[i], half_f32);
    }
    if (kind != WPX_WORD_SUM)
        return (vec_f32)ended.all;
    vec clamped = vec_round(__builtin_convertvector((vec_s32)ended.all, vec_f32), UINT16_MAX);
    return __builtin_convertvector((vec_s32)clamped, vec_f32);
}

static int64_t sample_capacity(const wpx_resampler *resampler) {
    return WPX_MAX(
        COLUMNS_BYTES / VEC_BYTES,
        4 * ((int64_t)resampler->most_taps[WPX_X] * resampler->channels + VEC_BLOCK_BYTES));
}

static size_t scratch_bytes(const wpx_resampler *resampler) {
    return (size_t)sample_capacity(resampler) * VEC_BYTES;
}

/* The latest samples of a group of rows, a vector for each. */
typedef struct sample_buffer {
    const uint8_t *const *rows;
    wpx_type type;
    int64_t row_samples;
    vec *samples;
    int64_t capacity;
    int64_t first;
    int64_t end;
} sample_buffer;

/* From a word of each row to its samples. */
VEC_INLINE void widen_word(vec word, int size, vec *samples) {
    if (size == sizeof(float)) {
        *samples = word;
        return;
    }
    int count = (int)sizeof(float) / size;
    VEC_UNROLL for (int i = 0; i < count; i++) samples[i] = (vec) __builtin_convertvector(
        (vec_s32)(word >> 8 * size * i & ((1 << 8 * size) - 1)), vec_f32);
}

/* Keeps the samples from `first` on, and fills the buffer with those that follow. A row has at
 * least one whole block, so its last may overlap the one before. `size` is a constant. */
VEC_INLINE void refill_as(sample_buffer *buffer, int64_t first, int size) {
    int block = VEC_BLOCK_BYTES / size;
    int64_t last_block = WPX_MAX(buffer->row_samples - block, 0);
    first = WPX_MIN(first, last_block);
    int64_t kept = WPX_MAX(buffer->end - first, 0);
    if (kept)
        memmove(buffer->samples, buffer->samples + (first - buffer->first), kept * sizeof(vec));
    buffer->first = first;
    int64_t end = first + kept;
    for (size_t turn = 0; end < buffer->row_samples && end + block <= first + buffer->capacity;
         turn += 4) {
        int64_t at = WPX_MIN(end, last_block);
        vec words[BLOCK_SAMPLES];
        VEC_UNROLL for (size_t i = 0; i < BLOCK_SAMPLES; i++) {
            __builtin_prefetch(buffer->rows[(turn + i) % GROUP_ROWS] + at * size + BYTES_AHEAD);
            words[i] = vec_load_rows(buffer->rows + i * VEC_BLOCKS, at * size);
        }
        vec_transpose_words(words);
        VEC_UNROLL for (int64_t i = 0; i < BLOCK_SAMPLES; i++)
            widen_word(words[i], size, buffer->samples + (at - first + i * block / BLOCK_SAMPLES));
        end = at + block;
    }
    buffer->end = end;
}

static void refill(sample_buffer *buffer, int64_t first) {
#define REFILL(type) refill_as(buffer, first, WPX_SAMPLE_BYTES(type));
    WPX_WITH_WORKING_TYPE(buffer->type, REFILL)
#undef REFILL
}

VEC_INLINE void sum_along(const wpx_resampler *resampler, const wpx_row_group *rows, void *scratch,
                          wpx_sum_kind kind, int channels) {
    const wpx_window *windows = resampler->table;
    wpx_weight start = wpx_start_sum(&resampler->geometry, WPX_X);
    sample_buffer buffer = {rows->in, resampler->read_type,
                            (int64_t)(resampler->columns.end - resampler->columns.begin) * channels,
                            .capacity = sample_capacity(resampler)};
    buffer.samples = scratch;
    vec results[BATCH_COLUMNS * WPX_MAX_CHANNELS] = {{0}};
    for (int32_t left = 0; left < resampler->width; left += BATCH_COLUMNS) {
        for (int32_t x = 0; x < WPX_MIN(BATCH_COLUMNS, resampler->width - left); x++) {
            wpx_window window = windows[left + x];
            const wpx_weight *weights = wpx_plain_weights(resampler, left + x);
            int64_t first = (int64_t)window.first * channels;
            if (first + (int64_t)window.count * channels > buffer.end)
                refill(&buffer, first);
            const vec *samples = buffer.samples + (first - buffer.first);
            sums sum[WPX_MAX_CHANNELS];
            VEC_UNROLL for (int c = 0; c < channels; c++) sum[c] = start_sums(kind, start);
            for (int32_t k = 0; k < window.count; k++, samples += channels)
                VEC_UNROLL for (int c = 0; c < channels; c++)
                    add_tap(kind, weights[k], (const uint8_t *)&samples[c], &sum[c]);
            VEC_UNROLL for (int c = 0; c < channels; c++) results[x * channels + c] =
                (vec)end_sums(kind, &sum[c], 1);
        }
        for (size_t block = 0; block < (size_t)channels; block++) {
            vec *words = results + block * BLOCK_SAMPLES;
            vec_transpose_words(words);
            VEC_UNROLL for (size_t i = 0; i < BLOCK_SAMPLES; i++) vec_store_rows(
                rows->out + i * VEC_BLOCKS,
                ((size_t)left * channels + block * BLOCK_SAMPLES) * sizeof(float), words[i]);
        }
    }
}

VEC_INLINE void along_as(const wpx_resampler *resampler, const wpx_row_group *rows, void *scratch,
                         wpx_sum_kind kind) {
    if (resampler->channels == 1)
        sum_along(resampler, rows, scratch, kind, 1);
    else if (resampler->channels == 2)
        sum_along(resampler, rows, scratch, kind, 2);
    else if (resampler->channels == 3)
        sum_along(resampler, rows, scratch, kind, 3);
    else
        sum_along(resampler, rows, scratch, kind, 4);
}

#define WITH_KIND(resampler, function, ...)                                                        \
    ((resampler)->geometry.sum == WPX_FLOAT_SUM  ? function(__VA_ARGS__, WPX_FLOAT_SUM)            \
     : (resampler)->geometry.sum == WPX_WORD_SUM ? function(__VA_ARGS__, WPX_WORD_SUM)             \
                                                 : function(__VA_ARGS__, WPX_DOUBLE_SUM))

static void along(const wpx_resampler *resampler, const wpx_row_group *rows, void *scratch) {
    WITH_KIND(resampler, along_as, resampler, rows, scratch);
}

VEC_INLINE void down_step(const wpx_geometry *geometry, const wpx_column_pass *pass, size_t at,
                          int vectors, wpx_sum_kind kind) {
    sums sum[DOWN_VECTORS];
    VEC_UNROLL for (int v = 0; v < vectors; v++) sum[v] =
        start_sums(kind, wpx_start_sum(geometry, WPX_Y));
    for (int32_t k = 0; k < pass->count; k++)
        VEC_UNROLL for (size_t v = 0; v < (size_t)vectors; v++) add_tap(
            kind, pass->weights[k], pass->in[k] + at * sizeof(float) + v * VEC_BYTES, &sum[v]);
    VEC_UNROLL for (size_t v = 0; v < (size_t)vectors; v++)
        vec_store(pass->out + at * sizeof(float) + v * VEC_BYTES,
                  (vec)end_sums(kind, &sum[v], geometry->last_factor), VEC_BYTES);
}

/* The row has a whole vector. */
VEC_INLINE void down_as(const wpx_resampler *resampler, const wpx_column_pass *pass,
                        wpx_sum_kind kind) {
    const wpx_geometry geometry = resampler->geometry;
    const size_t stride = (size_t)DOWN_VECTORS * VEC_FLOATS;
    size_t at = 0;
    for (; at + stride <= pass->samples; at += stride)
        down_step(&geometry, pass, at, DOWN_VECTORS, kind);
    for (; at < pass->samples; at += VEC_FLOATS)
        down_step(&geometry, pass, WPX_MIN(at, pass->samples - VEC_FLOATS), 1, kind);
}

static void down(const wpx_resampler *resampler, const wpx_column_pass *pass) {
    if (pass->samples < VEC_FLOATS)
        wpx_reference_passes.down(resampler, pass);
    else
        WITH_KIND(resampler, down_as, resampler, pass);
}

#ifndef REAL_PASSES
#define REAL_PASSES wpx_real_passes_simd
#endif

const wpx_resample_passes REAL_PASSES = {
    GROUP_ROWS, wpx_plain_table_bytes, wpx_fill_plain_table, scratch_bytes, along, down};
