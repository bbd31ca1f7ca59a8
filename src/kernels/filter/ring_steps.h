/* The steps of the passes that fill and drain a ring. A part of passes.c. */
#ifndef WPX_KERNELS_FILTER_RING_STEPS_H
#define WPX_KERNELS_FILTER_RING_STEPS_H

#include "kernels/filter/steps.h"

enum {
    ROW_SUMS = VEC_BYTES == 64 ? 8 : 4, /* for each row: half the registers in all */
    ROW_WIDE_SUMS = ROW_SUMS / 2,
    PAIR_STEPS = ROW_WIDE_SUMS / 2 /* vectors of bytes whose 32-bit sums those hold */
};

/* The lower row first: where there is only one to make, the upper one then replaces it. */
#define EACH_ROW VEC_UNROLL for (int row = 1; row >= 0; row--)

VEC_INLINE void prefetch_rows(const uint8_t *const *rows, size_t at, size_t samples, size_t size) {
    EACH_ROW prefetch(rows[row], at, samples, size);
}

VEC_INLINE void store_wide(uint8_t *to, vec_wide value) {
    vec_store(to, value.first, VEC_BYTES);
    vec_store(to + VEC_BYTES, value.second, VEC_BYTES);
}

VEC_INLINE void fill_pairs_step(const void *job, size_t at, int vectors, size_t count) {
    const wpx_ring_pass *pass = job;
    VEC_UNROLL for (int v = 0; v < vectors; v++, at += count) {
        vec upper = vec_widen_u8_to_u16(vec_load(pass->source[0] + at, count));
        vec lower = vec_widen_u8_to_u16(vec_load(pass->source[1] + at, count));
        store_wide(pass->out[0] + WPX_PAIR_BYTES * at, vec_in_order(vec_zip_u16(upper, lower)));
    }
}

/* Leaves each vector's pairs in the order of widening, which drain_sums_step undoes for free. */
VEC_INLINE void store_sums(const wpx_ring_pass *pass, size_t at, vec_wide upper, vec_wide lower) {
    uint8_t *out = pass->out[0] + WPX_PAIR_BYTES * at;
    store_wide(out, vec_zip_u16(upper.first, lower.first));
    store_wide(out + sizeof(vec_wide), vec_zip_u16(upper.second, lower.second));
}

VEC_INLINE void fill_sums_step(const void *job, size_t at, int vectors, size_t count) {
    const wpx_ring_pass *pass = job;
    vec_wide sum[2][ROW_WIDE_SUMS];
    prefetch_rows(pass->next_out, at, vectors * count, 1);
    EACH_ROW VEC_UNROLL for (int v = 0; v < vectors; v++) sum[row][v] =
        vec_wide_splat(signed_halves);
    for (int32_t i = 0; i < pass->along_count; i++) {
        const wpx_term *term = &pass->along[i];
        EACH_ROW {
            const uint8_t *near = pass->source[row] + at + term->near;
            const uint8_t *far = pass->source[row] + at + term->far;
            VEC_UNROLL for (int v = 0; v < vectors; v++) {
                sum[row][v] =
                    vec_add_pair_u8(sum[row][v], vec_held(vec_load(near + v * count, count)),
                                    vec_load(far + v * count, count), vec_splat(term->weight));
            }
        }
    }
    VEC_UNROLL for (int v = 0; v < vectors; v++)
        store_sums(pass, at + v * count, sum[0][v], sum[1][v]);
}

/* The two samples of a term, added, in u16 lanes. */
VEC_INLINE vec_wide add_samples(const uint8_t *centre, const wpx_term *term) {
    return vec_add_pair_u8(vec_wide_splat(0), vec_held(vec_load(centre + term->near, VEC_BYTES)),
                           vec_load(centre + term->far, VEC_BYTES), vec_splat(0x01010101));
}

/* The same for taps whose sums need 32 bits. It takes two terms at once, and the first of them
 * holds both weights. */
VEC_INLINE void fill_fine_sums_step(const void *job, size_t at, int vectors, size_t count) {
    const wpx_ring_pass *pass = job;
    vec_wide sum[2][ROW_WIDE_SUMS];
    prefetch_rows(pass->next_out, at, vectors * count, 1);
    EACH_ROW VEC_UNROLL for (int v = 0; v < 2 * vectors; v++) sum[row][v] = vec_wide_splat(0);
    for (const wpx_term *term = pass->along; term < pass->along + pass->along_count; term += 2) {
        vec weights = vec_splat(term->weight);
        EACH_ROW VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
            vec_wide outer = add_samples(pass->source[row] + at + v * count, term);
            vec_wide inner = add_samples(pass->source[row] + at + v * count, term + 1);
            vec_wide *own = &sum[row][2 * v];
            own[0] = vec_add_pair_s16(own[0], outer.first, inner.first, weights);
            own[1] = vec_add_pair_s16(own[1], outer.second, inner.second, weights);
        }
    }
    vec bits = vec_splat((uint32_t)pass->along_shift);
    VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
        vec_wide shifted[2];
        EACH_ROW shifted[row] = (vec_wide){shift_to_u16(sum[row][2 * v], bits) ^ signed_halves,
                                           shift_to_u16(sum[row][2 * v + 1], bits) ^ signed_halves};
        store_sums(pass, at + v * count, shifted[0], shifted[1]);
    }
}

/* The sums for `vectors` vectors of bytes in each row. */
VEC_INLINE void sum_pairs(const wpx_ring_pass *pass, size_t at, int vectors,
                          vec_wide sum[2][ROW_WIDE_SUMS]) {
    prefetch_rows(pass->next_source, at, (size_t)vectors * VEC_BYTES, 1);
    EACH_ROW VEC_UNROLL for (int v = 0; v < 2 * vectors; v++) sum[row][v] =
        vec_wide_splat((uint32_t)pass->start);
    for (int32_t i = 0; i < pass->down_count; i++) {
        const wpx_pair_term *term = &pass->down[i];
        const uint8_t *from = term->pairs + WPX_PAIR_BYTES * at;
        vec_wide pairs[ROW_WIDE_SUMS];
        VEC_UNROLL for (int v = 0; v < 2 * vectors; v++) pairs[v] =
            vec_load_zipped(from + v * sizeof(vec_wide));
        EACH_ROW vec_add_zipped(sum[row], pairs, 2 * vectors, term->weights[row]);
    }
}

/* Stores `count` results from sample `at` on: as they are or, for an epilogue, scaled to f32. */
VEC_INLINE void put_bytes(const wpx_ring_pass *pass, wpx_type to, int row, size_t at, size_t count,
                          vec bytes) {
    if (to == WPX_TYPE_U8) {
        vec_store(pass->out[row] + at, bytes, count);
        return;
    }
    VEC_UNROLL for (size_t i = 0; i < VEC_BYTES; i += VEC_FLOATS) {
        vec_f32 values = vec_load_samples((const uint8_t *)&bytes, i, VEC_FLOATS, WPX_TYPE_U8);
        values = vec_fma(values, (vec_f32)vec_splat(wpx_float_bits(pass->result_scale)),
                         (vec_f32)vec_splat(wpx_float_bits(pass->result_offset)));
        if (count == VEC_BYTES && pass->streams)
            vec_stream(pass->out[row] + (at + i) * sizeof(float), (vec)values);
        else if (i < count)
            vec_store_samples(pass->out[row], at + i, WPX_MIN(count - i, VEC_FLOATS), to, values);
    }
}

VEC_INLINE void drain_sums_step(const wpx_ring_pass *pass, wpx_type to, size_t at, int vectors,
                                size_t count) {
    vec_wide sum[2][ROW_WIDE_SUMS];
    vec bits = vec_held(vec_splat((uint32_t)__builtin_ctz((uint32_t)pass->finish.unit)));
    sum_pairs(pass, at, vectors, sum);
    EACH_ROW VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
        vec_wide words = {shift_to_u16(sum[row][2 * v], bits),
                          shift_to_u16(sum[row][2 * v + 1], bits)};
        put_bytes(pass, to, row, at + v * count, count, vec_narrow_s16(words));
    }
}

/* wpx_finish_fixed, when it sharpens. */
VEC_INLINE vec_f32 sharpen(vec blurred, vec centre, vec unit, vec_f32 gain) {
    vec_f32 excess = to_float(blurred - centre * unit);
    return vec_fma(excess, gain, (vec_f32)(centre + WPX_ROUNDER_BITS)) - WPX_ROUNDER;
}

VEC_INLINE vec sharpen_words(vec_wide blurred, vec centre, vec unit, vec_f32 gain) {
    vec_wide whole = vec_zip_u16(centre, vec_splat(0));
    return vec_round_to_s16(sharpen(blurred.first, whole.first, unit, gain),
                            sharpen(blurred.second, whole.second, unit, gain));
}

VEC_INLINE void drain_sharpening_step(const wpx_ring_pass *pass, wpx_type to, size_t at,
                                      int vectors, size_t count) {
    vec_f32 gain = (vec_f32){0} + pass->scale;
    vec unit = vec_splat((uint32_t)pass->finish.unit);
    vec_wide sum[2][ROW_WIDE_SUMS];
    sum_pairs(pass, at, vectors, sum);
    EACH_ROW VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
        /* Widened as the fill widens, to have the order of the sums. */
        vec bytes = vec_load(pass->source[row] + at + v * count, count);
        vec_wide centre =
            vec_add_pair_u8(vec_wide_splat(0), bytes, vec_splat(0), vec_splat(0x01010101));
        vec_wide words = {sharpen_words(sum[row][2 * v], centre.first, unit, gain),
                          sharpen_words(sum[row][2 * v + 1], centre.second, unit, gain)};
        put_bytes(pass, to, row, at + v * count, count, vec_narrow_s16(words));
    }
}

VEC_INLINE void drain_signed_step(const wpx_ring_pass *pass, wpx_type to, size_t at, int vectors,
                                  size_t count) {
    vec_wide sum[2][ROW_WIDE_SUMS];
    prefetch_rows(pass->next_out, at, vectors * count, 1);
    sum_pairs(pass, at, vectors, sum);
    EACH_ROW VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
        const vec_wide *own = &sum[row][2 * v];
        vec bytes = vec_round_to_u8(
            to_float(own[0].first) * pass->scale, to_float(own[0].second) * pass->scale,
            to_float(own[1].first) * pass->scale, to_float(own[1].second) * pass->scale);
        put_bytes(pass, to, row, at + v * count, count, bytes);
    }
}

VEC_INLINE void fill_floats_step(const wpx_ring_pass *pass, wpx_type from, size_t at, int vectors,
                                 size_t count) {
    EACH_ROW VEC_UNROLL for (int v = 0; v < vectors; v++) {
        vec_f32 values = vec_load_samples(pass->source[row], at + v * count, count, from);
        vec_store_samples(pass->out[row], at + v * count, count, WPX_TYPE_F32, values);
    }
}

/* Adds a ring row to the upper sums with `weight`, and to the lower with the one before it. */
VEC_INLINE void add_floats(const uint8_t *from, int vectors, bool upper, bool lower,
                           const wpx_tap *weight, vec_f32 sum[2][ROW_SUMS]) {
    VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
        vec_f32 values = (vec_f32)vec_held(vec_load(from + v * VEC_BYTES, VEC_BYTES));
        if (upper)
            sum[0][v] = vec_fma((vec_f32)vec_splat(weight[0].fixed), values, sum[0][v]);
        if (lower)
            sum[1][v] = vec_fma((vec_f32)vec_splat(weight[-1].fixed), values, sum[1][v]);
    }
}

/* The group of columns from `first` on. */
VEC_INLINE void sum_columns(const wpx_ring_pass *pass, size_t at, int vectors, int32_t first,
                            vec_f32 sum[2][ROW_SUMS]) {
    EACH_ROW VEC_UNROLL for (int v = 0; v < vectors; v++) sum[row][v] = (vec_f32){0};
    const wpx_tap *weight = pass->weights + (ptrdiff_t)first * pass->height;
    for (int32_t i = first; i < WPX_MIN(first + pass->group_columns, pass->width); i++) {
        size_t offset = (at + (size_t)i * pass->channels) * sizeof(float);
        add_floats(pass->ring[0] + offset, vectors, true, false, weight++, sum);
        for (int32_t j = 1; j < pass->height; j++)
            add_floats(pass->ring[j] + offset, vectors, true, true, weight++, sum);
        add_floats(pass->ring[pass->height] + offset, vectors, false, true, weight, sum);
    }
}

VEC_INLINE void drain_floats_step(const wpx_ring_pass *pass, wpx_type to, size_t at, int vectors,
                                  size_t count) {
    vec_f32 total[2][ROW_SUMS];
    prefetch_rows(pass->next_source, at, vectors * count, wpx_sample_bytes(to));
    prefetch_rows(pass->next_out, at, vectors * count, wpx_sample_bytes(to));
    sum_columns(pass, at, vectors, 0, total);
    for (int32_t first = pass->group_columns; __builtin_expect(first < pass->width, 0);
         first += pass->group_columns) {
        vec_f32 group[2][ROW_SUMS];
        sum_columns(pass, at, vectors, first, group);
        EACH_ROW VEC_UNROLL for (int v = 0; v < vectors; v++) total[row][v] += group[row][v];
    }
    EACH_ROW VEC_UNROLL for (int v = 0; v < vectors; v++) {
        vec_store_samples(pass->out[row], at + v * count, count, to,
                          total[row][v] + pass->finish.bias);
    }
}

#endif
