/* The steps of the passes over one row. A part of passes.c. */
#ifndef WPX_KERNELS_FILTER_ROW_STEPS_H
#define WPX_KERNELS_FILTER_ROW_STEPS_H

#include "kernels/filter/steps.h"

/* Each step keeps eight vectors of sums: enough to hide latency, few enough for 16 registers. */
enum {
    SUMS = 8,
    WIDE_SUMS = SUMS / 2
};

VEC_INLINE void down_u8_step(const void *job, size_t at, int vectors, size_t count) {
    const wpx_pass *pass = job;
    vec_wide sum[WIDE_SUMS];
    prefetch(pass->next, at, vectors * count, 1);
    VEC_UNROLL for (int v = 0; v < vectors; v++) sum[v] = vec_wide_splat(signed_halves);
    for (const wpx_term *term = pass->terms; term < pass->terms + pass->count; term++) {
        const uint8_t *near = pass->rows[term->near] + at;
        const uint8_t *far = pass->rows[term->far] + at;
        VEC_UNROLL for (int v = 0; v < vectors; v++) {
            sum[v] = vec_add_pair_u8(sum[v], vec_load(near + v * count, count),
                                     vec_load(far + v * count, count), vec_splat(term->weight));
        }
    }
    uint8_t *out = pass->out + 2 * at;
    VEC_UNROLL for (int v = 0; v < vectors; v++) {
        vec_wide ordered = vec_in_order(sum[v]);
        vec_store(out + 2 * v * count, ordered.first, VEC_BYTES);
        vec_store(out + 2 * v * count + VEC_BYTES, ordered.second, VEC_BYTES);
    }
}

VEC_INLINE void down_u16_step(const void *job, size_t at, int vectors, size_t count) {
    const wpx_pass *pass = job;
    size_t bytes = 2 * count;
    vec_wide sum[WIDE_SUMS];
    prefetch(pass->next, at, vectors * count, 2);
    VEC_UNROLL for (int v = 0; v < vectors; v++) sum[v] = vec_wide_splat(32768u << 16);
    for (const wpx_term *term = pass->terms; term < pass->terms + pass->count; term++) {
        const uint8_t *near = pass->rows[term->near] + 2 * at;
        const uint8_t *far = pass->rows[term->far] + 2 * at;
        VEC_UNROLL for (int v = 0; v < vectors; v++) {
            sum[v] = vec_add_pair_s16(sum[v], vec_load(near + v * bytes, bytes) ^ signed_halves,
                                      vec_load(far + v * bytes, bytes) ^ signed_halves,
                                      vec_splat(term->weight));
        }
    }
    uint8_t *out = pass->out + 4 * at;
    VEC_UNROLL for (int v = 0; v < vectors; v++) {
        vec_wide ordered = vec_in_order(sum[v]);
        vec_store(out + 2 * v * bytes, ordered.first ^ signed_halves, VEC_BYTES);
        vec_store(out + 2 * v * bytes + VEC_BYTES, ordered.second ^ signed_halves, VEC_BYTES);
    }
}

/* Filters `vectors` vectors of s16 lanes along the row, from byte `at` of the sums. */
VEC_INLINE void sum_along(const wpx_pass *pass, size_t at, int vectors, uint32_t start,
                          vec_wide *sum) {
    VEC_UNROLL for (int v = 0; v < vectors; v++) sum[v] = vec_wide_splat(start);
    for (const wpx_term *term = pass->terms; term < pass->terms + pass->count; term++) {
        const uint8_t *near = pass->sums + at + term->near;
        const uint8_t *far = pass->sums + at + term->far;
        VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
            sum[v] =
                vec_add_pair_s16(sum[v], vec_load(near + v * VEC_BYTES, VEC_BYTES),
                                 vec_load(far + v * VEC_BYTES, VEC_BYTES), vec_splat(term->weight));
        }
    }
}

VEC_INLINE void along_u8_step(const void *job, size_t at, int vectors, size_t count) {
    const wpx_pass *pass = job;
    uint8_t *out = pass->out + at;
    vec_wide sum[WIDE_SUMS];
    prefetch(pass->next, at, vectors * count, 1);
    sum_along(pass, 2 * at, 2 * vectors, (32768 << 8) + 32768, sum); /* and a half, to round */
    VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
        vec bytes = vec_pack_u16(shift_to_u16(sum[2 * v], vec_splat(16)),
                                 shift_to_u16(sum[2 * v + 1], vec_splat(16)));
        vec_store(out + v * count, bytes, count);
    }
}

/* The 48-bit sum is made as two: over the low and over the high halves of the 32-bit inputs. */
VEC_INLINE vec round_split_sum(vec_wide sum) {
    vec_wide halves = vec_unzip_u32(sum);
    return (halves.second + (halves.first >> 16) + 32768) >> 16;
}

VEC_INLINE void along_u16_step(const void *job, size_t at, int vectors, size_t count) {
    const wpx_pass *pass = job;
    uint8_t *out = pass->out + 2 * at;
    vec_wide sum[WIDE_SUMS];
    prefetch(pass->next, at, vectors * count, 2);
    sum_along(pass, 4 * at, 2 * vectors, 32768u << 16, sum);
    VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
        vec words = vec_pack_u32(round_split_sum(sum[2 * v]), round_split_sum(sum[2 * v + 1]));
        vec_store(out + 2 * v * count, words, 2 * count);
    }
}

/* Taps [first, last) of a float pass. */
VEC_INLINE void float_chain(const wpx_pass *pass, wpx_type type, size_t at, int vectors,
                            size_t count, int32_t first, int32_t last, vec_f32 *sum) {
    VEC_UNROLL for (int v = 0; v < vectors; v++) sum[v] = (vec_f32){0};
    for (int32_t k = first; k < last; k++) {
        vec_f32 tap = (vec_f32)vec_splat(pass->taps[k].fixed);
        const uint8_t *row = pass->rows[k] + at * wpx_sample_bytes(type);
        VEC_UNROLL for (int v = 0; v < vectors; v++) {
            sum[v] = vec_fma(tap, vec_load_samples(row, v * count, count, type), sum[v]);
        }
    }
}

VEC_INLINE void float_step(const wpx_pass *pass, wpx_type from, wpx_type to, size_t at, int vectors,
                           size_t count) {
    int32_t taps = pass->count;
    vec_f32 total[SUMS];
    prefetch(pass->next, at, vectors * count,
             WPX_MIN(wpx_sample_bytes(from), wpx_sample_bytes(to)));
    float_chain(pass, from, at, vectors, count, 0, WPX_MIN(taps, pass->group), total);
    for (int32_t first = pass->group; __builtin_expect(first < taps, 0); first += pass->group) {
        vec_f32 group[SUMS];
        float_chain(pass, from, at, vectors, count, first, WPX_MIN(taps, first + pass->group),
                    group);
        VEC_UNROLL for (int v = 0; v < vectors; v++) total[v] += group[v];
    }

    /* wpx_finish_real */
    if (from == WPX_TYPE_F32 && pass->finish.sharpens) {
        VEC_UNROLL for (int v = 0; v < vectors; v++) {
            vec_f32 centre = vec_load_samples(pass->centre, at + v * count, count, to);
            total[v] = vec_fma(pass->finish.amount - (vec_f32){0}, centre - total[v], centre);
        }
    } else {
        VEC_UNROLL for (int v = 0; v < vectors; v++) total[v] += pass->finish.bias;
    }
    uint8_t *out = pass->out + at * wpx_sample_bytes(to);
    VEC_UNROLL for (int v = 0; v < vectors; v++) {
        vec_store_samples(out, v * count, count, to, total[v]);
    }
}

#endif
