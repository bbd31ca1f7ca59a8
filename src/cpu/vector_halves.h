/* pixel/half.h in each lane, for AVX2 and NEON. A vector of halves holds two of floats. */
#ifndef WPX_CPU_VECTOR_HALVES_H
#define WPX_CPU_VECTOR_HALVES_H

#include "cpu/vector.h"

#ifdef __AVX2__

/* Of the first lanes. */
VEC_INLINE vec_f32 vec_from_f16(vec halves) {
    return _mm256_cvtph_ps(_mm256_castsi256_si128((__m256i)halves));
}

VEC_INLINE vec vec_pack_f16(vec_f32 a, vec_f32 b) {
    return (vec)_mm256_set_m128i(_mm256_cvtps_ph(b, _MM_FROUND_TO_NEAREST_INT),
                                 _mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT));
}

#else

VEC_INLINE vec_f32 vec_from_f16(vec halves) {
    return (vec_f32)vcvt_f32_f16(vget_low_f16((float16x8_t)halves));
}

VEC_INLINE vec vec_pack_f16(vec_f32 a, vec_f32 b) {
    return (vec)vcvt_high_f16_f32(vcvt_f16_f32((float32x4_t)a), (float32x4_t)b);
}

#endif

VEC_INLINE vec_f32 vec_from_bf16(vec halves) {
    return (vec_f32)(vec_widen_u16(halves) << 16);
}

VEC_INLINE vec vec_round_to_bf16(vec_f32 value) {
    vec bits = (vec)value;
    vec is_nan = (vec)((vec_s32)(bits & INT32_MAX) > 0x7f800000);
    return ((bits + 0x7fff + (bits >> 16 & 1)) >> 16 & ~is_nan) | (is_nan & 0x7fff);
}

VEC_INLINE vec vec_pack_bf16(vec_f32 a, vec_f32 b) {
    return vec_pack_u32(vec_round_to_bf16(a), vec_round_to_bf16(b));
}

#endif
