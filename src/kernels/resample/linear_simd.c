/* The passes of WPX_LINEAR_SUM. Along a row, a block of 16 source bytes holds both taps of up to
 * four results, and a table says where. */
#include "cpu/vector_lookup.h"
#include "kernels/resample/resampler.h"

enum {
    BLOCK_RESULTS = 4,
    GROUP_ROWS = 2,
    BYTES_AHEAD = 1024
};

typedef struct block_vector {
    uint8_t order[VEC_BLOCKS][VEC_BLOCK_BYTES]; /* widens each tap to 16 bits */
    int16_t weights[VEC_BLOCKS][2 * BLOCK_RESULTS];
    uint32_t offsets[VEC_BLOCKS];
} block_vector;

/* The most results whose taps surely lie within a block. Those of one pixel always do. The places
 * of the taps are rounded to floats, so they may be a little further apart than the pixels are. */
static int32_t results_in_block(const wpx_resampler *resampler) {
    const wpx_scaling *x = &resampler->geometry.axes[WPX_X];
    int32_t channels = WPX_MAX(resampler->channels, 1);
    double error = 2.0 * FLT_EPSILON * x->length;
    for (int32_t results = BLOCK_RESULTS; results > channels; results /= 2) {
        int32_t further_pixels = (results - 1) / channels;
        if ((ceil(further_pixels * x->shrink + error) + 2) * channels <= VEC_BLOCK_BYTES)
            return results;
    }
    return channels;
}

static size_t count_vectors(const wpx_resampler *resampler) {
    return (size_t)wpx_divide_up((int64_t)resampler->width * resampler->channels,
                                 (int64_t)results_in_block(resampler) * VEC_BLOCKS);
}

static size_t table_bytes(const wpx_resampler *resampler) {
    return count_vectors(resampler) * sizeof(block_vector);
}

static void fill_table(const wpx_resampler *resampler, void *table) {
    block_vector *vectors = memset(table, 0, table_bytes(resampler));
    int32_t channels = resampler->channels;
    int32_t results = results_in_block(resampler);
    int32_t row_bytes = (resampler->columns.end - resampler->columns.begin) * channels;
    size_t block = 0;
    size_t place = 0;
    for (int32_t x = 0; x < resampler->width; x++) {
        wpx_weight weights[2];
        wpx_window window = wpx_make_weights(
            resampler, WPX_X, resampler->geometry.axes[WPX_X].shown.begin + x, weights);
        int32_t first = (window.first - resampler->columns.begin) * channels;
        for (int32_t c = 0; c < channels; c++) {
            block_vector *vector = &vectors[block / VEC_BLOCKS];
            size_t own = block % VEC_BLOCKS;
            if (!place)
                vector->offsets[own] =
                    (uint32_t)WPX_MAX(WPX_MIN(first, row_bytes - VEC_BLOCK_BYTES), 0);
            for (size_t k = 0; k < 2; k++) {
                int32_t tap = first + c + (k ? window.count - 1 : 0) * channels;
                vector->order[own][4 * place + 2 * k] = (uint8_t)(tap - vector->offsets[own]);
                vector->order[own][4 * place + 2 * k + 1] = VEC_NO_BYTE;
                vector->weights[own][2 * place + k] = (int16_t)weights[k].fixed;
            }
            place = (place + 1) % (size_t)results;
            block += !place;
        }
    }
}

VEC_INLINE vec sum_block(const block_vector *vector, const uint8_t *row) {
    const uint8_t *blocks[VEC_BLOCKS];
    VEC_UNROLL for (int i = 0; i < VEC_BLOCKS; i++) blocks[i] = row + vector->offsets[i];
    __builtin_prefetch(blocks[0] + BYTES_AHEAD);
    vec taps = vec_lookup(vec_load_rows(blocks, 0), vec_load(vector->order, VEC_BYTES));
    return vec_dot_s16(taps, vec_load(vector->weights, VEC_BYTES)) >> 4;
}

/* A block with fewer results writes too many, which the next one replaces. */
VEC_INLINE void store_halves(uint8_t *to, size_t block_bytes, vec both, size_t half) {
    VEC_UNROLL for (size_t i = 0; i < VEC_BLOCKS; i++) {
        typedef uint64_t vec_u64 __attribute__((vector_size(VEC_BYTES)));
        uint64_t results = ((vec_u64)both)[2 * i + half];
        memcpy(to + i * block_bytes, &results, sizeof results);
    }
}

VEC_INLINE void sum_along(const wpx_resampler *resampler, const wpx_row_group *rows, int count,
                          size_t results) {
    const block_vector *vectors = resampler->table;
    const wpx_row_group own = {count, {rows->in[0], rows->in[1]}, {rows->out[0], rows->out[1]}};
    size_t block_bytes = results * sizeof(uint16_t);
    for (size_t i = 0, end = count_vectors(resampler); i < end; i++) {
        vec upper = sum_block(&vectors[i], own.in[0]);
        vec lower = count > 1 ? sum_block(&vectors[i], own.in[1]) : upper;
        size_t at = i * VEC_BLOCKS * block_bytes;
        VEC_UNROLL for (size_t row = 0; row < (size_t)count; row++) {
            if (results == BLOCK_RESULTS) {
                vec both = vec_pack_u32(upper, lower);
                memcpy(own.out[row] + at, (uint8_t *)&both + row * VEC_BYTES / 2, VEC_BYTES / 2);
            } else {
                store_halves(own.out[row] + at, block_bytes, vec_narrow_s32(upper, lower), row);
            }
        }
    }
}

static void along(const wpx_resampler *resampler, const wpx_row_group *rows, void *scratch) {
    size_t results = (size_t)results_in_block(resampler);
    (void)scratch;
    if (results == BLOCK_RESULTS && rows->count == 2)
        sum_along(resampler, rows, 2, BLOCK_RESULTS);
    else if (results == BLOCK_RESULTS)
        sum_along(resampler, rows, 1, BLOCK_RESULTS);
    else if (rows->count == 2)
        sum_along(resampler, rows, 2, results % BLOCK_RESULTS);
    else
        sum_along(resampler, rows, 1, results % BLOCK_RESULTS);
}

typedef struct down_job {
    vec weights[2];
    const uint8_t *in[2];
    uint8_t *out;
} down_job;

/* No lane's sum reaches 2^15, so words can add them. */
VEC_INLINE void down_step(const void *argument, size_t at, int vectors, size_t count) {
    const down_job *job = argument;
    vec halves[2];
    (void)vectors;
    VEC_UNROLL for (size_t i = 0; i < 2; i++) {
        vec sum = vec_splat(0x00020002);
        VEC_UNROLL for (int k = 0; k < 2; k++) sum +=
            vec_high_u16(vec_load(job->in[k] + 2 * at + i * VEC_BYTES, VEC_BYTES), job->weights[k]);
        halves[i] = sum >> 2 & 0x3fff3fff;
    }
    vec_store(job->out + at, vec_saturate_s16(halves[0], halves[1]), count);
}

static void down(const wpx_resampler *resampler, const wpx_column_pass *pass) {
    (void)resampler;
    down_job job = {{vec_splat((uint32_t)pass->weights[0].fixed * 0x10001),
                     vec_splat((uint32_t)pass->weights[1].fixed * 0x10001)},
                    {pass->in[0], pass->in[1]},
                    pass->out};
    vec_cover(down_step, &job, 0, pass->samples, VEC_BYTES, 1);
}

const wpx_resample_passes wpx_linear_passes_simd = {GROUP_ROWS, table_bytes, fill_table,
                                                    .along = along, .down = down};

/* Halving both axes gives the mean of four, in one pass. A block makes up to 8 samples. */
VEC_INLINE void halve(const wpx_column_pass *pass, size_t channels) {
    const size_t made = VEC_BLOCK_BYTES / 2 / channels * channels;
    const uint8_t *const rows[] = {pass->in[0], pass->in[1]};
    uint8_t *out = pass->out;
    uint16_t lefts[VEC_BLOCK_BYTES / 2];
    VEC_UNROLL for (size_t i = 0; i < VEC_BLOCK_BYTES / 2; i++) lefts[i] =
        (uint16_t)(VEC_NO_BYTE << 8 | (i / channels * channels + i));
    vec left = vec_repeat_block(lefts);
    vec right = left + (uint32_t)channels * 0x10001;
    size_t at = 0;
    for (size_t samples = pass->samples;
         at + (VEC_BLOCKS - 1) * made + VEC_BLOCK_BYTES / 2 <= samples; at += VEC_BLOCKS * made) {
        vec sum = vec_splat(0x00020002);
        VEC_UNROLL for (int row = 0; row < 2; row++) {
            __builtin_prefetch(rows[row] + 2 * at + BYTES_AHEAD);
            vec blocks = vec_load_blocks(rows[row] + 2 * at, 2 * made);
            sum += vec_lookup(blocks, left) + vec_lookup(blocks, right);
        }
        vec means = sum >> 2 & 0x00ff00ff;
        store_halves(out + at, made, vec_narrow_s16((vec_wide){means, means}), 0);
    }
    for (; at < pass->samples; at++) {
        size_t first = at / channels * channels + at;
        out[at] = (uint8_t)((rows[0][first] + rows[0][first + channels] + rows[1][first] +
                             rows[1][first + channels] + 2) >>
                            2);
    }
}

/* Two channels round in another way, and so never come here. */
static void halve_rows(const wpx_resampler *resampler, const wpx_column_pass *pass) {
    if (resampler->channels == 1)
        halve(pass, 1);
    else if (resampler->channels == 3)
        halve(pass, 3);
    else
        halve(pass, 4);
}

const wpx_resample_passes wpx_halving_passes_simd = {1, .down = halve_rows};
