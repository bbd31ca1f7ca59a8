/* vector_lanes.h for 64-bit NEON. */
#ifndef WPX_CPU_VECTOR_LANES_NEON_H
#define WPX_CPU_VECTOR_LANES_NEON_H

#define VEC_LANE_NUMBERS ((vec_s32){0, 1, 2, 3})

VEC_INLINE wpx_reals wpx_all(float value) {
    return (wpx_reals)vdupq_n_f32(value);
}

VEC_INLINE wpx_reals wpx_lesser(wpx_reals a, wpx_reals b) {
    return (wpx_reals)vminq_f32((float32x4_t)a, (float32x4_t)b);
}

VEC_INLINE wpx_reals wpx_root(wpx_reals value) {
    return (wpx_reals)vsqrtq_f32((float32x4_t)value);
}

VEC_INLINE vec_f32 vec_floor(vec_f32 value) {
    return (vec_f32)vrndmq_f32((float32x4_t)value);
}

VEC_INLINE vec_f32 vec_nearest(vec_f32 value) {
    return (vec_f32)vrndnq_f32((float32x4_t)value);
}

VEC_INLINE vec_s32 vec_truncate(vec_f32 value) {
    return (vec_s32)vcvtq_s32_f32((float32x4_t)value);
}

VEC_INLINE vec vec_min_u32(vec a, vec b) {
    return (vec)vminq_u32((uint32x4_t)a, (uint32x4_t)b);
}

VEC_INLINE vec vec_max_u32(vec a, vec b) {
    return (vec)vmaxq_u32((uint32x4_t)a, (uint32x4_t)b);
}

VEC_INLINE bool vec_all_set(vec_s32 mask) {
    return vminvq_u32((uint32x4_t)mask) != 0;
}

VEC_INLINE uint32_t vec_lane_bits(vec mask) {
    return vaddvq_u32((uint32x4_t)(mask & (vec){1, 2, 4, 8}));
}

VEC_INLINE void vec_transpose(vec v[4]) {
    uint32x4x2_t even = vzipq_u32((uint32x4_t)v[0], (uint32x4_t)v[2]);
    uint32x4x2_t odd = vzipq_u32((uint32x4_t)v[1], (uint32x4_t)v[3]);
    VEC_UNROLL
    for (ptrdiff_t i = 0; i < 2; i++) {
        v[2 * i] = (vec)vzip1q_u32(even.val[i], odd.val[i]);
        v[2 * i + 1] = (vec)vzip2q_u32(even.val[i], odd.val[i]);
    }
}

VEC_INLINE vec vec_dot_pairs(vec a, vec b) {
    uint16x8_t left = (uint16x8_t)a;
    uint16x8_t right = (uint16x8_t)b;
    return (vec)vpaddq_u32(vmull_u16(vget_low_u16(left), vget_low_u16(right)),
                           vmull_high_u16(left, right));
}

VEC_INLINE vec vec_gather(const uint8_t *base, const int32_t *offsets) {
    uint32_t words[VEC_FLOATS];
    VEC_UNROLL
    for (int lane = 0; lane < VEC_FLOATS; lane++)
        memcpy(&words[lane], base + offsets[lane], sizeof *words);
    return (vec){words[0], words[1], words[2], words[3]};
}

VEC_INLINE vec_wide vec_gather_two(const uint8_t *base, const int32_t *offsets) {
    return (vec_wide){(vec)vcombine_u8(vld1_u8(base + offsets[0]), vld1_u8(base + offsets[1])),
                      (vec)vcombine_u8(vld1_u8(base + offsets[2]), vld1_u8(base + offsets[3]))};
}

VEC_INLINE vec vec_gather_blocks(const uint8_t *base, const int32_t *offsets) {
    return vec_load(base + offsets[0], VEC_BYTES);
}

VEC_INLINE void vec_store_triples(uint8_t *to, vec words) {
    uint8x16_t order = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0};
    vec_store(to, (vec)vqtbl1q_u8((uint8x16_t)words, order), 3 * VEC_FLOATS);
}

#endif
