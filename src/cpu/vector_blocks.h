/* Moving lanes within blocks of 16 bytes, and blocks between rows. A vector is VEC_BLOCKS blocks,
 * which are worked on alike.
 *
 *   vec_lookup(v, indices)       byte i of each block becomes its byte indices[i], or 0 where that
 *                                is VEC_NO_BYTE
 *   vec_repeat_block(from)       16 bytes, in every block
 *   vec_load_rows(rows, at)      block i from rows[i] + at; vec_store_rows likewise
 *   vec_zip_u8(a, b)             a lane of each in turn: each block's first half, then its second.
 *                                vec_zip_u32 and vec_zip_u64 likewise
 *   vec_narrow_s32(a, b)         each block's lanes of a and then of b, saturated to s16
 *   vec_dot_s16(a, b)            the sum of each pair of products, in s32 lanes
 *   vec_high_u16(a, b)           the high half of each product
 */
#ifndef WPX_CPU_VECTOR_BLOCKS_H
#define WPX_CPU_VECTOR_BLOCKS_H

#include "cpu/vector.h"

enum {
    VEC_BLOCK_BYTES = 16,
    VEC_BLOCKS = VEC_BYTES / VEC_BLOCK_BYTES,
    VEC_NO_BYTE = 0x80
};

#ifdef __AVX2__

#if VEC_BYTES == 64
#define VEC_X86(name, a, b) ((vec)_mm512_##name((__m512i)(a), (__m512i)(b)))

VEC_INLINE vec vec_repeat_block(const void *from) {
    return (vec)_mm512_broadcast_i32x4(_mm_loadu_si128(from));
}

VEC_INLINE vec vec_load_rows(const uint8_t *const *rows, size_t at) {
    __m512i blocks = (__m512i)vec_repeat_block(rows[0] + at);
    VEC_UNROLL for (int i = 1; i < VEC_BLOCKS; i++) blocks = _mm512_mask_broadcast_i32x4(
        blocks, (__mmask16)(0xf << 4 * i), _mm_loadu_si128((const void *)(rows[i] + at)));
    return (vec)blocks;
}

VEC_INLINE void vec_store_rows(uint8_t *const *rows, size_t at, vec value) {
    _mm_storeu_si128((void *)(rows[0] + at), _mm512_castsi512_si128((__m512i)value));
    _mm_storeu_si128((void *)(rows[1] + at), _mm512_extracti32x4_epi32((__m512i)value, 1));
    _mm_storeu_si128((void *)(rows[2] + at), _mm512_extracti32x4_epi32((__m512i)value, 2));
    _mm_storeu_si128((void *)(rows[3] + at), _mm512_extracti32x4_epi32((__m512i)value, 3));
}
#else
#define VEC_X86(name, a, b) ((vec)_mm256_##name((__m256i)(a), (__m256i)(b)))

VEC_INLINE vec vec_repeat_block(const void *from) {
    return (vec)_mm256_broadcastsi128_si256(_mm_loadu_si128(from));
}

VEC_INLINE vec vec_load_rows(const uint8_t *const *rows, size_t at) {
    return (vec)_mm256_inserti128_si256((__m256i)vec_load_half(rows[0] + at),
                                        _mm_loadu_si128((const void *)(rows[1] + at)), 1);
}

VEC_INLINE void vec_store_rows(uint8_t *const *rows, size_t at, vec value) {
    _mm_storeu_si128((void *)(rows[0] + at), _mm256_castsi256_si128((__m256i)value));
    _mm_storeu_si128((void *)(rows[1] + at), _mm256_extracti128_si256((__m256i)value, 1));
}
#endif

#define VEC_ZIP(bits, a, b)                                                                        \
    ((vec_wide){VEC_X86(unpacklo_epi##bits, a, b), VEC_X86(unpackhi_epi##bits, a, b)})

VEC_INLINE vec vec_lookup(vec value, vec indices) {
    return VEC_X86(shuffle_epi8, value, indices);
}

VEC_INLINE vec_wide vec_zip_u8(vec a, vec b) {
    return VEC_ZIP(8, a, b);
}

VEC_INLINE vec_wide vec_zip_u32(vec a, vec b) {
    return VEC_ZIP(32, a, b);
}

VEC_INLINE vec_wide vec_zip_u64(vec a, vec b) {
    return VEC_ZIP(64, a, b);
}

VEC_INLINE vec vec_narrow_s32(vec a, vec b) {
    return VEC_X86(packs_epi32, a, b);
}

VEC_INLINE vec vec_dot_s16(vec a, vec b) {
    return VEC_X86(madd_epi16, a, b);
}

VEC_INLINE vec vec_high_u16(vec a, vec b) {
    return VEC_X86(mulhi_epu16, a, b);
}

#else

#define VEC_ZIP(bits, lanes, a, b)                                                                 \
    ((vec_wide){(vec)vzip1q_u##bits((lanes)(a), (lanes)(b)),                                       \
                (vec)vzip2q_u##bits((lanes)(a), (lanes)(b))})

VEC_INLINE vec vec_repeat_block(const void *from) {
    return vec_load(from, VEC_BYTES);
}

VEC_INLINE vec vec_load_rows(const uint8_t *const *rows, size_t at) {
    return vec_load(rows[0] + at, VEC_BYTES);
}

VEC_INLINE void vec_store_rows(uint8_t *const *rows, size_t at, vec value) {
    vec_store(rows[0] + at, value, VEC_BYTES);
}

VEC_INLINE vec vec_lookup(vec value, vec indices) {
    return (vec)vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)indices);
}

VEC_INLINE vec_wide vec_zip_u8(vec a, vec b) {
    return VEC_ZIP(8, uint8x16_t, a, b);
}

VEC_INLINE vec_wide vec_zip_u32(vec a, vec b) {
    return VEC_ZIP(32, uint32x4_t, a, b);
}

VEC_INLINE vec_wide vec_zip_u64(vec a, vec b) {
    return VEC_ZIP(64, uint64x2_t, a, b);
}

VEC_INLINE vec vec_narrow_s32(vec a, vec b) {
    return (vec)vqmovn_high_s32(vqmovn_s32((int32x4_t)a), (int32x4_t)b);
}

VEC_INLINE vec vec_dot_s16(vec a, vec b) {
    return (vec)vpaddq_s32(vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b)),
                           vmull_high_s16((int16x8_t)a, (int16x8_t)b));
}

VEC_INLINE vec vec_high_u16(vec a, vec b) {
    return (vec)vuzp2q_u16(
        (uint16x8_t)vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b)),
        (uint16x8_t)vmull_high_u16((uint16x8_t)a, (uint16x8_t)b));
}

#endif

/* With AVX-512 this is one instruction, and the processor must have VNNI. */
VEC_INLINE vec vec_add_dot_s16(vec sum, vec a, vec b) {
#if VEC_BYTES == 64
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
#else
    return vec_held(sum + vec_dot_s16(a, b));
#endif
}

/* Exchanges the words of four vectors with their places in each block. */
VEC_INLINE void vec_transpose_words(vec *four) {
    vec_wide upper = vec_zip_u32(four[0], four[1]);
    vec_wide lower = vec_zip_u32(four[2], four[3]);
    vec_wide left = vec_zip_u64(upper.first, lower.first);
    vec_wide right = vec_zip_u64(upper.second, lower.second);
    four[0] = left.first;
    four[1] = left.second;
    four[2] = right.first;
    four[3] = right.second;
}

#endif
