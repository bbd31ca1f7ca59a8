/* vector.h for AVX-512 F, BW, DQ and VL. Widening and narrowing work within each 128-bit block. */
#ifndef WPX_CPU_VECTOR_AVX512_H
#define WPX_CPU_VECTOR_AVX512_H

#include <immintrin.h>

VEC_INLINE vec vec_load_quarter(const void *from) {
    return (vec)_mm512_castsi128_si512(_mm_loadu_si128(from));
}

VEC_INLINE vec vec_load_half(const void *from) {
    return (vec)_mm512_castsi256_si512(_mm256_loadu_si256(from));
}

VEC_INLINE vec vec_held(vec value) {
    __asm__("" : "+v"(value));
    return value;
}

VEC_INLINE vec_wide vec_add_pair_u8(vec_wide sum, vec a, vec b, vec weight) {
    __m512i twice = (__m512i)vec_held(b);
    __m512i low = _mm512_maddubs_epi16(_mm512_unpacklo_epi8((__m512i)a, twice), (__m512i)weight);
    __m512i high = _mm512_maddubs_epi16(_mm512_unpackhi_epi8((__m512i)a, twice), (__m512i)weight);
    return (vec_wide){vec_held((vec)_mm512_add_epi16((__m512i)sum.first, low)),
                      vec_held((vec)_mm512_add_epi16((__m512i)sum.second, high))};
}

VEC_INLINE vec_wide vec_add_pair_s16(vec_wide sum, vec a, vec b, vec weight) {
    __m512i twice = (__m512i)vec_held(b);
    __m512i low = _mm512_unpacklo_epi16((__m512i)a, twice);
    __m512i high = _mm512_unpackhi_epi16((__m512i)a, twice);
    return (vec_wide){sum.first + (vec)_mm512_madd_epi16(low, (__m512i)weight),
                      sum.second + (vec)_mm512_madd_epi16(high, (__m512i)weight)};
}

VEC_INLINE vec_wide vec_in_order(vec_wide wide) {
    __m512i first = (__m512i)wide.first;
    __m512i second = (__m512i)wide.second;
    __m512i low = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    __m512i high = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
    return (vec_wide){(vec)_mm512_permutex2var_epi64(first, low, second),
                      (vec)_mm512_permutex2var_epi64(first, high, second)};
}

VEC_INLINE vec vec_narrow_u32(vec_wide wide) {
    return (vec)_mm512_packus_epi32((__m512i)wide.first, (__m512i)wide.second);
}

VEC_INLINE vec vec_narrow_s16(vec_wide wide) {
    return (vec)_mm512_packus_epi16((__m512i)wide.first, (__m512i)wide.second);
}

VEC_INLINE vec_wide vec_zip_u16(vec a, vec b) {
    return (vec_wide){(vec)_mm512_unpacklo_epi16((__m512i)a, (__m512i)b),
                      (vec)_mm512_unpackhi_epi16((__m512i)a, (__m512i)b)};
}

VEC_INLINE vec_wide vec_load_zipped(const uint8_t *from) {
    return (vec_wide){vec_held((vec)_mm512_loadu_si512((const void *)from)),
                      vec_held((vec)_mm512_loadu_si512((const void *)(from + VEC_BYTES)))};
}

VEC_INLINE void vec_add_zipped(vec_wide *sums, const vec_wide *zipped, int count,
                               uint32_t weights) {
    __m512i weight = _mm512_set1_epi32((int32_t)weights);
    VEC_UNROLL for (int i = 0; i < count; i++) {
        sums[i].first =
            vec_held(sums[i].first + (vec)_mm512_madd_epi16((__m512i)zipped[i].first, weight));
        sums[i].second =
            vec_held(sums[i].second + (vec)_mm512_madd_epi16((__m512i)zipped[i].second, weight));
    }
}

VEC_INLINE vec_wide vec_unzip_u32(vec_wide wide) {
    __m512 first = (__m512)wide.first;
    __m512 second = (__m512)wide.second;
    return (vec_wide){(vec)_mm512_shuffle_ps(first, second, 0x88),
                      (vec)_mm512_shuffle_ps(first, second, 0xdd)};
}

/* Packing leaves 64 bits of each operand in turn. */
VEC_INLINE vec packed_in_order(__m512i packed) {
    return (vec)_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
}

VEC_INLINE vec vec_pack_u32(vec a, vec b) {
    return packed_in_order(_mm512_packus_epi32((__m512i)a, (__m512i)b));
}

VEC_INLINE vec vec_pack_u16(vec a, vec b) {
    return packed_in_order(_mm512_packus_epi16((__m512i)a, (__m512i)b));
}

VEC_INLINE vec vec_widen_u8_to_u16(vec value) {
    return (vec)_mm512_cvtepu8_epi16(_mm512_castsi512_si256((__m512i)value));
}

VEC_INLINE vec vec_widen_u8(vec value) {
    return (vec)_mm512_cvtepu8_epi32(_mm512_castsi512_si128((__m512i)value));
}

VEC_INLINE vec vec_widen_u16(vec value) {
    return (vec)_mm512_cvtepu16_epi32(_mm512_castsi512_si256((__m512i)value));
}

VEC_INLINE vec_f32 vec_fma(vec_f32 a, vec_f32 b, vec_f32 c) {
    return _mm512_fmadd_ps(a, b, c);
}

VEC_INLINE vec vec_round(vec_f32 value, float most) {
    __m512 low = _mm512_max_ps(value, _mm512_setzero_ps()); /* the second operand, for a NaN */
    return (vec)_mm512_cvtps_epi32(_mm512_min_ps(low, _mm512_set1_ps(most)));
}

VEC_INLINE vec vec_round_to_s16(vec_f32 a, vec_f32 b) {
    return (vec)_mm512_packs_epi32(_mm512_cvtps_epi32(a), _mm512_cvtps_epi32(b));
}

VEC_INLINE vec vec_saturate_s16(vec a, vec b) {
    return vec_pack_u16(a, b); /* which saturates here */
}

VEC_INLINE vec vec_round_to_u8(vec_f32 a, vec_f32 b, vec_f32 c, vec_f32 d) {
    __m512i packed =
        _mm512_packus_epi16((__m512i)vec_round_to_s16(a, b), (__m512i)vec_round_to_s16(c, d));
    return (vec)_mm512_permutexvar_epi32(
        _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), packed);
}

VEC_INLINE void vec_stream(uint8_t *to, vec value) {
    _mm512_stream_si512((void *)to, (__m512i)value);
}

VEC_INLINE void vec_finish_streaming(void) {
    _mm_sfence();
}

#endif
