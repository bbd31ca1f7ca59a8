/* The step of the SIMD kernels that work in floats between any two types. */
#ifndef WPX_KERNELS_POINTWISE_CONVERT_SIMD_H
#define WPX_KERNELS_POINTWISE_CONVERT_SIMD_H

#include "cpu/parallel.h"
#include "cpu/vector_lookup.h"

enum {
    BYTES_AHEAD = 2048,
    STEP_VECTORS = 4, /* of floats: they pack into one of bytes */
    STEP_SAMPLES = STEP_VECTORS * VEC_FLOATS
};

/* The processor's own prefetching stops at each page. */
VEC_INLINE void prefetch_step(const uint8_t *at, wpx_type type) {
    int bytes = STEP_SAMPLES * wpx_sample_bytes(type);
    VEC_UNROLL
    for (int i = 0; i < bytes; i += WPX_CACHE_LINE)
        __builtin_prefetch(at + BYTES_AHEAD + i);
}

VEC_INLINE void store_step(uint8_t *to, wpx_type type, const vec_f32 values[STEP_VECTORS],
                           bool streams) {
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
    for (int i = 0; i < vectors; i++) {
        if (streams)
            vec_stream(to + i * VEC_BYTES, words[i]);
        else
            vec_store(to + i * VEC_BYTES, words[i], VEC_BYTES);
    }
}

#endif
