/* vector.h for AVX2. Widening and narrowing work within each 128-bit half. */
#ifndef WPX_CPU_VECTOR_AVX2_H
#define WPX_CPU_VECTOR_AVX2_H

#include <immintrin.h>

VEC_INLINE vec vec_load_quarter(const void *from) {
    return (vec)_mm256_castsi128_si256(_mm_loadl_epi64(from));
}

VEC_INLINE vec vec_load_half(const void *from) {
    return (vec)_mm256_castsi128_si256(_mm_loadu_si128(from));
}

VEC_INLINE vec vec_held(vec value) {
    __asm__("" : "+x"(value));
    return value;
}

VEC_INLINE vec_wide vec_add_pair_u8(vec_wide sum, vec a, vec b, vec weight) {
    __m256i twice = (__m256i)vec_held(b);
    __m256i low = _mm256_maddubs_epi16(_mm256_unpacklo_epi8((__m256i)a, twice), (__m256i)weight);
    __m256i high = _mm256_maddubs_epi16(_mm256_unpackhi_epi8((__m256i)a, twice), (__m256i)weight);
    return (vec_wide){vec_held((vec)_mm256_add_epi16((__m256i)sum.first, low)),
                      vec_held((vec)_mm256_add_epi16((__m256i)sum.second, high))};
}

VEC_INLINE vec_wide vec_add_pair_s16(vec_wide sum, vec a, vec b, vec weight) {
    __m256i twice = (__m256i)vec_held(b);
    __m256i low = _mm256_unpacklo_epi16((__m256i)a, twice);
    __m256i high = _mm256_unpackhi_epi16((__m256i)a, twice);
    return (vec_wide){sum.first + (vec)_mm256_madd_epi16(low, (__m256i)weight),
                      sum.second + (vec)_mm256_madd_epi16(high, (__m256i)weight)};
}

VEC_INLINE vec_wide vec_in_order(vec_wide wide) {
    __m256i first = (__m256i)wide.first;
    __m256i second = (__m256i)wide.second;
    return (vec_wide){(vec)_mm256_permute2x128_si256(first, second, 0x20),
                      (vec)_mm256_permute2x128_si256(first, second, 0x31)};
}

VEC_INLINE vec vec_narrow_u32(vec_wide wide) {
    return (vec)_mm256_packus_epi32((__m256i)wide.first, (__m256i)wide.second);
}

VEC_INLINE vec vec_narrow_s16(vec_wide wide) {
    return (vec)_mm256_packus_epi16((__m256i)wide.first, (__m256i)wide.second);
}

VEC_INLINE vec_wide vec_zip_u16(vec a, vec b) {
    return (vec_wide){(vec)_mm256_unpacklo_epi16((__m256i)a, (__m256i)b),
                      (vec)_mm256_unpackhi_epi16((__m256i)a, (__m256i)b)};
}

VEC_INLINE vec_wide vec_load_zipped(const uint8_t *from) {
    return (vec_wide){vec_held((vec)_mm256_loadu_si256((const void *)from)),
                      vec_held((vec)_mm256_loadu_si256((const void *)(from + VEC_BYTES)))};
}

VEC_INLINE void vec_add_zipped(vec_wide *sums, const vec_wide *zipped, int count,
                               uint32_t weights) {
    __m256i weight = _mm256_set1_epi32((int32_t)weights);
    VEC_UNROLL for (int i = 0; i < count; i++) {
        sums[i].first =
            vec_held(sums[i].first + (vec)_mm256_madd_epi16((__m256i)zipped[i].first, weight));
        sums[i].second =
            vec_held(sums[i].second + (vec)_mm256_madd_epi16((__m256i)zipped[i].second, weight));
    }
}

VEC_INLINE vec_wide vec_unzip_u32(vec_wide wide) {
    __m256 first = (__m256)wide.first;
    __m256 second = (__m256)wide.second;
    return (vec_wide){(vec)_mm256_shuffle_ps(first, second, 0x88),
                      (vec)_mm256_shuffle_ps(first, second, 0xdd)};
}

VEC_INLINE vec vec_pack_u32(vec a, vec b) {
    return (vec)_mm256_permute4x64_epi64(_mm256_packus_epi32((__m256i)a, (__m256i)b), 0xd8);
}

VEC_INLINE vec vec_pack_u16(vec a, vec b) {
    return (vec)_mm256_permute4x64_epi64(_mm256_packus_epi16((__m256i)a, (__m256i)b), 0xd8);
}

VEC_INLINE vec vec_widen_u8_to_u16(vec value) {
    return (vec)_mm256_cvtepu8_epi16(_mm256_castsi256_si128((__m256i)value));
}

VEC_INLINE vec vec_widen_u8(vec value) {
    return (vec)_mm256_cvtepu8_epi32(_mm256_castsi256_si128((__m256i)value));
}

VEC_INLINE vec vec_widen_u16(vec value) {
    return (vec)_mm256_cvtepu16_epi32(_mm256_castsi256_si128((__m256i)value));
}

VEC_INLINE vec_f32 vec_fma(vec_f32 a, vec_f32 b, vec_f32 c) {
    return _mm256_fmadd_ps(a, b, c);
}

VEC_INLINE vec vec_round(vec_f32 value, float most) {
    __m256 low = _mm256_max_ps(value, _mm256_setzero_ps()); /* the second operand, for a NaN */
    return (vec)_mm256_cvtps_epi32(_mm256_min_ps(low, _mm256_set1_ps(most)));
}

VEC_INLINE vec vec_round_to_s16(vec_f32 a, vec_f32 b) {
    return (vec)_mm256_packs_epi32(_mm256_cvtps_epi32(a), _mm256_cvtps_epi32(b));
}

VEC_INLINE vec vec_saturate_s16(vec a, vec b) {
    return vec_pack_u16(a, b); /* which saturates here */
}

VEC_INLINE vec vec_round_to_u8(vec_f32 a, vec_f32 b, vec_f32 c, vec_f32 d) {
    __m256i packed =
        _mm256_packus_epi16((__m256i)vec_round_to_s16(a, b), (__m256i)vec_round_to_s16(c, d));
    return (vec)_mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

VEC_INLINE void vec_stream(uint8_t *to, vec value) {
    _mm256_stream_si256((void *)to, (__m256i)value);
}

VEC_INLINE void vec_finish_streaming(void) {
    _mm_sfence();
}

#endif
