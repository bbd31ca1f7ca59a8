/* vector.h for 64-bit NEON, where widened lanes are always in order. */
#ifndef WPX_CPU_VECTOR_NEON_H
#define WPX_CPU_VECTOR_NEON_H

#include <arm_neon.h>

VEC_INLINE vec vec_load_quarter(const void *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return (vec)vdupq_n_u32(word);
}

VEC_INLINE vec vec_load_half(const void *from) {
    return (vec)vcombine_u8(vld1_u8(from), vdup_n_u8(0));
}

VEC_INLINE vec vec_held(vec value) {
    return value; /* no instruction here takes an operand from memory */
}

VEC_INLINE vec_wide vec_add_pair_u8(vec_wide sum, vec a, vec b, vec weight) {
    uint8x16_t w0 = vdupq_laneq_u8((uint8x16_t)weight, 0);
    uint8x16_t w1 = vdupq_laneq_u8((uint8x16_t)weight, 1);
    uint16x8_t low = vmlal_u8((uint16x8_t)sum.first, vget_low_u8((uint8x16_t)a), vget_low_u8(w0));
    uint16x8_t high = vmlal_high_u8((uint16x8_t)sum.second, (uint8x16_t)a, w0);
    return (vec_wide){(vec)vmlal_u8(low, vget_low_u8((uint8x16_t)b), vget_low_u8(w1)),
                      (vec)vmlal_high_u8(high, (uint8x16_t)b, w1)};
}

VEC_INLINE vec_wide vec_add_pair_s16(vec_wide sum, vec a, vec b, vec weight) {
    int16x8_t w = (int16x8_t)weight;
    int32x4_t low = vmlal_laneq_s16((int32x4_t)sum.first, vget_low_s16((int16x8_t)a), w, 0);
    int32x4_t high = vmlal_high_laneq_s16((int32x4_t)sum.second, (int16x8_t)a, w, 0);
    return (vec_wide){(vec)vmlal_laneq_s16(low, vget_low_s16((int16x8_t)b), w, 1),
                      (vec)vmlal_high_laneq_s16(high, (int16x8_t)b, w, 1)};
}

VEC_INLINE vec_wide vec_in_order(vec_wide wide) {
    return wide;
}

VEC_INLINE vec vec_pack_u32(vec a, vec b) {
    return (vec)vuzp1q_u16((uint16x8_t)a, (uint16x8_t)b);
}

VEC_INLINE vec vec_pack_u16(vec a, vec b) {
    return (vec)vuzp1q_u8((uint8x16_t)a, (uint8x16_t)b);
}

VEC_INLINE vec vec_narrow_u32(vec_wide wide) {
    return vec_pack_u32(wide.first, wide.second);
}

VEC_INLINE vec_wide vec_zip_u16(vec a, vec b) {
    return (vec_wide){(vec)vzip1q_u16((uint16x8_t)a, (uint16x8_t)b),
                      (vec)vzip2q_u16((uint16x8_t)a, (uint16x8_t)b)};
}

VEC_INLINE vec_wide vec_load_zipped(const uint8_t *from) {
    int16x8x2_t apart = vld2q_s16((const int16_t *)from);
    return (vec_wide){(vec)apart.val[0], (vec)apart.val[1]};
}

VEC_INLINE vec_wide add_product(vec_wide sum, vec lanes, int16_t weight) {
    return (vec_wide){
        (vec)vmlal_n_s16((int32x4_t)sum.first, vget_low_s16((int16x8_t)lanes), weight),
        (vec)vmlal_high_n_s16((int32x4_t)sum.second, (int16x8_t)lanes, weight)};
}

/* Each weight costs its own multiplies here, so a zero is worth a branch. */
VEC_INLINE void vec_add_zipped(vec_wide *sums, const vec_wide *zipped, int count,
                               uint32_t weights) {
    if (weights & 0xffff) {
        VEC_UNROLL for (int i = 0; i < count; i++) sums[i] =
            add_product(sums[i], zipped[i].first, (int16_t)weights);
    }
    if (weights >> 16) {
        VEC_UNROLL for (int i = 0; i < count; i++) sums[i] =
            add_product(sums[i], zipped[i].second, (int16_t)(weights >> 16));
    }
}

VEC_INLINE vec_wide vec_unzip_u32(vec_wide wide) {
    return (vec_wide){(vec)vuzp1q_u32((uint32x4_t)wide.first, (uint32x4_t)wide.second),
                      (vec)vuzp2q_u32((uint32x4_t)wide.first, (uint32x4_t)wide.second)};
}

VEC_INLINE vec vec_widen_u16(vec value) {
    return (vec)vmovl_u16(vget_low_u16((uint16x8_t)value));
}

VEC_INLINE vec vec_widen_u8_to_u16(vec value) {
    return (vec)vmovl_u8(vget_low_u8((uint8x16_t)value));
}

VEC_INLINE vec vec_widen_u8(vec value) {
    return vec_widen_u16(vec_widen_u8_to_u16(value));
}

VEC_INLINE vec_f32 vec_fma(vec_f32 a, vec_f32 b, vec_f32 c) {
    return (vec_f32)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
}

VEC_INLINE vec vec_round(vec_f32 value, float most) {
    /* The conversion saturates, and gives 0 for NaN. */
    return (vec)vminq_u32(vcvtnq_u32_f32((float32x4_t)value), vdupq_n_u32((uint32_t)most));
}

VEC_INLINE vec vec_round_to_s16(vec_f32 a, vec_f32 b) {
    return (vec)vqmovn_high_s32(vqmovn_s32(vcvtnq_s32_f32((float32x4_t)a)),
                                vcvtnq_s32_f32((float32x4_t)b));
}

VEC_INLINE vec vec_saturate_s16(vec a, vec b) {
    return (vec)vqmovun_high_s16(vqmovun_s16((int16x8_t)a), (int16x8_t)b);
}

VEC_INLINE vec vec_narrow_s16(vec_wide wide) {
    return vec_saturate_s16(wide.first, wide.second);
}

VEC_INLINE vec vec_round_to_u8(vec_f32 a, vec_f32 b, vec_f32 c, vec_f32 d) {
    return vec_saturate_s16(vec_round_to_s16(a, b), vec_round_to_s16(c, d));
}

VEC_INLINE void vec_stream(uint8_t *to, vec value) {
    vst1q_u8(to, (uint8x16_t)value);
}

VEC_INLINE void vec_finish_streaming(void) {}

#endif
