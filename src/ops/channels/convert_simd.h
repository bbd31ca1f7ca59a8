/* The step of the SIMD kernels that work in floats between any two types. */
#ifndef WPX_OPS_CHANNELS_CONVERT_SIMD_H
#define WPX_OPS_CHANNELS_CONVERT_SIMD_H

#include "cpu/vector.h"

enum {
    STEP_VECTORS = 4, /* of floats: they pack into one of bytes */
    STEP_SAMPLES = STEP_VECTORS * VEC_FLOATS
};

VEC_INLINE void store_step(uint8_t *to, wpx_type type, const vec_f32 values[STEP_VECTORS]) {
    vec words[STEP_VECTORS];
    VEC_UNROLL
    for (int i = 0; i < STEP_VECTORS; i++)
        words[i] =
            type == WPX_TYPE_F32 ? (vec)values[i] : vec_round(values[i], wpx_sample_max(type));
    if (type != WPX_TYPE_F32) {
        words[0] = vec_pack_u32(words[0], words[1]);
        words[1] = vec_pack_u32(words[2], words[3]);
    }
    if (type == WPX_TYPE_U8)
        words[0] = vec_pack_u16(words[0], words[1]);
    int vectors = wpx_sample_bytes(type);
    VEC_UNROLL
    for (int i = 0; i < vectors; i++)
        vec_store(to + i * VEC_BYTES, words[i], VEC_BYTES);
}

#endif
