/* A thin layer over AVX2, AVX-512 and NEON, so that each SIMD kernel is written once.
 *
 * `vec` is a register of any lanes and `vec_f32` one of floats. Adding, shifting and xor come from
 * the compiler's vector types. Each instruction set supplies the rest:
 *
 *   vec_add_pair_u8(sum, a, b, w)   sum + w0 * a + w1 * b, in u16 lanes that wrap; each pair of
 *                                   bytes of w holds w0, then w1, of at most VEC_MAX_WEIGHT_U8
 *   vec_add_pair_s16(sum, a, b, w)  sum + w0 * a + w1 * b, from s16 to s32 lanes; each word of w
 *                                   holds w0, then w1
 *   vec_in_order(wide)              a widened pair's lanes in memory order; until then their order
 *                                   is the instruction set's own
 *   vec_narrow_u32(wide)            a widened pair's u32 lanes, each below 65536, as u16 in order
 *   vec_narrow_s16(wide)            likewise from s16 to u8, saturated
 *   vec_zip_u16(a, b)               a lane of each in turn, as a widened pair
 *   vec_load_zipped(from)           two vectors of such lanes, in the form that the next takes
 *   vec_add_zipped(sums, z, n, w)   vec_add_pair_s16 for n of those, in the order they were stored
 *   vec_unzip_u32(wide)             its even u32 lanes, then its odd ones, each in order
 *   vec_pack_u32(a, b)              two vectors in order, as one of u16; vec_pack_u16 likewise
 *   vec_widen_u8(v), vec_widen_u16  the first lanes, as u32; vec_widen_u8_to_u16 likewise
 *   vec_fma(a, b, c)                fmaf in each lane
 *   vec_round(v, most)              half to even, clamped to [0, most]; NaN gives 0
 *   vec_round_to_s16(a, b)          a widened pair's floats, each of magnitude below 2^31, rounded
 *                                   half to even and saturated, in order
 *   vec_saturate_s16(a, b)          two vectors of s16 in order, saturated, as one of u8
 *   vec_round_to_u8(a, b, c, d)     four vectors of floats in order, through the last two
 *   vec_held(v)                     v, kept in a register: GCC would load it once for each use
 *   vec_stream(to, v)               stores to an aligned address, perhaps past the cache
 *   vec_finish_streaming()          orders those stores before any later ones
 */
#ifndef WPX_CPU_VECTOR_H
#define WPX_CPU_VECTOR_H

#include <string.h>

#include "pixel/sample.h"

/* A file asks for AVX-512 by defining this as 64. */
#ifndef VEC_BYTES
#ifdef __AVX2__
#define VEC_BYTES 32
#else
#define VEC_BYTES 16
#endif
#endif

#define VEC_INLINE static inline __attribute__((always_inline))
#define VEC_UNROLL _Pragma("GCC unroll 16")

enum {
    VEC_FLOATS = VEC_BYTES / 4,
    VEC_MAX_WEIGHT_U8 = 64, /* AVX2 saturates a pair's product at 32767 */
    VEC_MAX_WEIGHT_S16 = 32767
};

typedef uint32_t vec __attribute__((vector_size(VEC_BYTES)));
typedef int32_t vec_s32 __attribute__((vector_size(VEC_BYTES)));
typedef float vec_f32 __attribute__((vector_size(VEC_BYTES)));

typedef struct vec_wide {
    vec first;
    vec second;
} vec_wide;

#if VEC_BYTES == 64
#include "cpu/vector_avx512.h"
#elif VEC_BYTES == 32
#include "cpu/vector_avx2.h"
#else
#include "cpu/vector_neon.h"
#endif

VEC_INLINE vec vec_splat(uint32_t word) {
    return (vec){0} + word;
}

VEC_INLINE vec_wide vec_wide_splat(uint32_t word) {
    return (vec_wide){vec_splat(word), vec_splat(word)};
}

/* Touch exactly `bytes` bytes, at any alignment; one instruction where that is a constant. */
VEC_INLINE vec vec_load(const void *from, size_t bytes) {
    if (__builtin_constant_p(bytes) && bytes == VEC_BYTES / 4)
        return vec_load_quarter(from);
    if (__builtin_constant_p(bytes) && bytes == VEC_BYTES / 2)
        return vec_load_half(from);
    vec value = {0};
    memcpy(&value, from, bytes);
    return value;
}

VEC_INLINE void vec_store(void *to, vec value, size_t bytes) {
    memcpy(to, &value, bytes);
}

/* wpx_load_sample and wpx_store_sample for `count` samples, at most VEC_FLOATS, of a working type.
 * The type is a constant, so the traps cost nothing. */
VEC_INLINE vec_f32 vec_load_samples(const uint8_t *row, size_t index, size_t count, wpx_type type) {
    size_t size = (size_t)wpx_sample_bytes(type);
    vec raw = vec_load(row + index * size, count * size);
    if (type == WPX_TYPE_F32)
        return (vec_f32)raw;
    if (type != WPX_TYPE_U8 && type != WPX_TYPE_U16)
        __builtin_trap();
    vec whole = type == WPX_TYPE_U8 ? vec_widen_u8(raw) : vec_widen_u16(raw);
    return __builtin_convertvector((vec_s32)whole, vec_f32);
}

VEC_INLINE void vec_store_samples(uint8_t *row, size_t index, size_t count, wpx_type type,
                                  vec_f32 value) {
    size_t size = (size_t)wpx_sample_bytes(type);
    vec raw = (vec)value;
    if (type == WPX_TYPE_U8 || type == WPX_TYPE_U16) {
        raw = vec_round(value, wpx_white(type));
        raw = vec_pack_u32(raw, raw);
    } else if (type != WPX_TYPE_F32) {
        __builtin_trap();
    }
    if (type == WPX_TYPE_U8)
        raw = vec_pack_u16(raw, raw);
    vec_store(row + index * size, raw, count * size);
}

/* Makes `vectors` runs of `count` samples from sample `at` on. */
typedef void (*vec_step)(const void *job, size_t at, int vectors, size_t count);

/* Covers as much of `samples` as whole vectors of `lanes` can, and returns how much that is. */
VEC_INLINE size_t vec_cover_whole(vec_step step, const void *job, size_t samples, size_t lanes,
                                  int unroll) {
    size_t at = 0;
    for (; at + unroll * lanes <= samples; at += unroll * lanes)
        step(job, at, unroll, lanes);
    for (; unroll > 1 && at + lanes <= samples; at += lanes)
        step(job, at, 1, lanes);
    return at;
}

/* Covers samples [begin, end) of a row with a step of `lanes` samples, never passing `end`. A
 * ragged end redoes some earlier samples, so `step` must not read what it writes. */
VEC_INLINE void vec_cover(vec_step step, const void *job, size_t begin, size_t end, size_t lanes,
                          int unroll) {
    if (end < lanes) {
        step(job, 0, 1, end);
        return;
    }
    size_t at = begin;
    size_t stride = unroll * lanes;
    /* Past half of it, a whole stride is quicker than its vectors one by one. */
    for (; begin + stride <= end && at + stride / 2 < end; at += stride)
        step(job, WPX_MIN(at, end - stride), unroll, lanes);
    for (; at < end; at += lanes)
        step(job, WPX_MIN(at, end - lanes), 1, lanes);
}

#endif
