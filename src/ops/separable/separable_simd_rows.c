/* The inner loops of the SIMD separable filter. */
#include "cpu/parallel.h"
#include "cpu/vector.h"
#include "ops/separable/separable_simd.h"

/* Each step keeps eight vectors of sums: enough to hide latency, few enough for 16 registers. */
enum {
    SUMS = 8,
    WIDE_SUMS = SUMS / 2
};

/* The 16-bit multiply is signed, so u16 lanes are stored less 32768. The taps of an axis sum to
 * 2^bits, so starting a sum at 32768 * 2^bits takes that out again. */
static const uint32_t signed_halves = 0x80008000u;

VEC_INLINE void down_u8_step(const void *job, size_t at, int vectors, size_t count) {
    const wpx_pass *pass = job;
    vec_wide sum[WIDE_SUMS];
    VEC_UNROLL for (int v = 0; v < vectors; v++) sum[v] = vec_wide_splat(0);
    for (const wpx_term *term = pass->terms; term < pass->terms + pass->term_count; term++) {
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
        vec_store(out + 2 * v * count, ordered.first ^ signed_halves, VEC_BYTES);
        vec_store(out + 2 * v * count + VEC_BYTES, ordered.second ^ signed_halves, VEC_BYTES);
    }
}

VEC_INLINE void down_u16_step(const void *job, size_t at, int vectors, size_t count) {
    const wpx_pass *pass = job;
    size_t bytes = 2 * count;
    vec_wide sum[WIDE_SUMS];
    VEC_UNROLL for (int v = 0; v < vectors; v++) sum[v] = vec_wide_splat(32768u << 16);
    for (const wpx_term *term = pass->terms; term < pass->terms + pass->term_count; term++) {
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
    for (const wpx_term *term = pass->terms; term < pass->terms + pass->term_count; term++) {
        const uint8_t *near = pass->sums + at + term->near;
        const uint8_t *far = pass->sums + at + term->far;
        VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
            sum[v] =
                vec_add_pair_s16(sum[v], vec_load(near + v * VEC_BYTES, VEC_BYTES),
                                 vec_load(far + v * VEC_BYTES, VEC_BYTES), vec_splat(term->weight));
        }
    }
}

/* The second pass only computes, so the memory's latency is best spent during it. */
VEC_INLINE void prefetch(const wpx_pass *pass, size_t at, size_t samples, size_t from, size_t to) {
    for (size_t byte = 0; byte < samples * from; byte += WPX_CACHE_LINE)
        __builtin_prefetch(pass->next_source + at * from + byte, 0, 2);
    for (size_t byte = 0; byte < samples * to; byte += WPX_CACHE_LINE)
        __builtin_prefetch(pass->next_out + at * to + byte, 1, 2);
}

VEC_INLINE vec high_halves(vec_wide sum) {
    return vec_narrow_u32((vec_wide){sum.first >> 16, sum.second >> 16});
}

VEC_INLINE void along_u8_step(const void *job, size_t at, int vectors, size_t count) {
    const wpx_pass *pass = job;
    uint8_t *out = pass->out + at;
    vec_wide sum[WIDE_SUMS];
    prefetch(pass, at, vectors * count, 1, 1);
    sum_along(pass, 2 * at, 2 * vectors, (32768u << 8) + 32768, sum);
    VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
        vec bytes = vec_pack_u16(high_halves(sum[2 * v]), high_halves(sum[2 * v + 1]));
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
    prefetch(pass, at, vectors * count, 2, 2);
    sum_along(pass, 4 * at, 2 * vectors, 32768u << 16, sum);
    VEC_UNROLL for (ptrdiff_t v = 0; v < vectors; v++) {
        vec words = vec_pack_u32(round_split_sum(sum[2 * v]), round_split_sum(sum[2 * v + 1]));
        vec_store(out + 2 * v * count, words, 2 * count);
    }
}

/* Taps [first, last) of a float pass. Tap k reads rows[k] going down, else the sums k pixels on. */
VEC_INLINE void float_chain(const wpx_pass *pass, bool down, wpx_type type, size_t at, int vectors,
                            size_t count, int32_t first, int32_t last, vec_f32 *sum) {
    VEC_UNROLL for (int v = 0; v < vectors; v++) sum[v] = (vec_f32){0};
    for (int32_t k = first; k < last; k++) {
        vec_f32 tap = (vec_f32)vec_splat(pass->axis->taps[k].fixed);
        const uint8_t *row = down ? pass->rows[k] : pass->sums + sizeof(float) * k * pass->channels;
        row += at * wpx_sample_bytes(type);
        VEC_UNROLL for (int v = 0; v < vectors; v++) {
            sum[v] = vec_fma(tap, vec_load_samples(row, v * count, count, type), sum[v]);
        }
    }
}

VEC_INLINE void float_step(const wpx_pass *pass, bool down, wpx_type from, wpx_type to, size_t at,
                           int vectors, size_t count) {
    int32_t taps = pass->axis->count;
    vec_f32 total[SUMS];
    if (!down)
        prefetch(pass, at, vectors * count, wpx_sample_bytes(to), wpx_sample_bytes(to));
    float_chain(pass, down, from, at, vectors, count, 0, WPX_MIN(taps, WPX_TAP_GROUP), total);
    for (int32_t first = WPX_TAP_GROUP; __builtin_expect(first < taps, 0); first += WPX_TAP_GROUP) {
        vec_f32 group[SUMS];
        float_chain(pass, down, from, at, vectors, count, first,
                    WPX_MIN(taps, first + WPX_TAP_GROUP), group);
        VEC_UNROLL for (int v = 0; v < vectors; v++) total[v] += group[v];
    }
    uint8_t *out = pass->out + at * wpx_sample_bytes(to);
    VEC_UNROLL for (int v = 0; v < vectors; v++) {
        vec_store_samples(out, v * count, count, to, total[v]);
    }
}

/* A copy of the pass, which no store can alias, stays in registers. */
#define PASS(name, lanes, unroll)                                                                  \
    static void name(const wpx_pass *pass, size_t begin, size_t end) {                             \
        wpx_pass copy = *pass;                                                                     \
        vec_cover(name##_step, &copy, begin, end, lanes, unroll);                                  \
    }

#define FLOAT_PASS(name, down, from, to)                                                           \
    VEC_INLINE void name##_step(const void *job, size_t at, int vectors, size_t count) {           \
        float_step(job, down, from, to, at, vectors, count);                                       \
    }                                                                                              \
    PASS(name, VEC_FLOATS, SUMS)

PASS(down_u8, VEC_BYTES, WIDE_SUMS)
PASS(down_u16, VEC_BYTES / 2, WIDE_SUMS)
PASS(along_u8, VEC_BYTES, WIDE_SUMS / 2)
PASS(along_u16, VEC_BYTES / 2, WIDE_SUMS / 2)
FLOAT_PASS(down_float_from_u8, true, WPX_TYPE_U8, WPX_TYPE_F32)
FLOAT_PASS(down_float_from_u16, true, WPX_TYPE_U16, WPX_TYPE_F32)
FLOAT_PASS(down_float, true, WPX_TYPE_F32, WPX_TYPE_F32)
FLOAT_PASS(along_float_to_u8, false, WPX_TYPE_F32, WPX_TYPE_U8)
FLOAT_PASS(along_float_to_u16, false, WPX_TYPE_F32, WPX_TYPE_U16)
FLOAT_PASS(along_float, false, WPX_TYPE_F32, WPX_TYPE_F32)

wpx_passes wpx_separable_passes(const wpx_separable *filter, wpx_type src, wpx_type dst) {
    static const wpx_pass_function down[] = {down_float_from_u8, down_float_from_u16, down_float};
    static const wpx_pass_function along[] = {along_float_to_u8, along_float_to_u16, along_float};
    if (filter->fraction_bits == 8)
        return (wpx_passes){down_u8, along_u8, 2};
    if (filter->fraction_bits == 16)
        return (wpx_passes){down_u16, along_u16, 4};
    return (wpx_passes){down[src - WPX_TYPE_U8], along[dst - WPX_TYPE_U8], 4};
}
