/* The step of the SIMD kernels that work in floats between any two types. */
#ifndef WPX_KERNELS_POINTWISE_STEPS_SIMD_H
#define WPX_KERNELS_POINTWISE_STEPS_SIMD_H

#include "cpu/memory.h"
#include "cpu/vector_halves.h"
#include "cpu/vector_lanes.h"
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

VEC_INLINE void load_step(const uint8_t *from, wpx_type type, vec_f32 values[STEP_VECTORS]) {
    VEC_UNROLL
    for (size_t i = 0; i < STEP_VECTORS; i++) {
        if (type == WPX_TYPE_F16)
            values[i] = vec_from_f16(vec_load(from + i * VEC_BYTES / 2, VEC_BYTES / 2));
        else if (type == WPX_TYPE_BF16)
            values[i] = vec_from_bf16(vec_load(from + i * VEC_BYTES / 2, VEC_BYTES / 2));
        else
            values[i] = vec_load_samples(from, i * VEC_FLOATS, VEC_FLOATS, type);
    }
}

/* From a pixel in each four lanes to a channel in each vector, or back. Of two channels, the
 * vectors then hold two pixels. */
VEC_INLINE void transpose_step(vec_f32 values[STEP_VECTORS]) {
    vec words[STEP_VECTORS] = {(vec)values[0], (vec)values[1], (vec)values[2], (vec)values[3]};
    vec_transpose(words);
    VEC_UNROLL
    for (int i = 0; i < STEP_VECTORS; i++)
        values[i] = (vec_f32)words[i];
}

/* Two vectors as one of 16-bit lanes, for any type but f32. */
VEC_INLINE vec narrow_pair(vec_f32 a, vec_f32 b, wpx_type type) {
    if (type == WPX_TYPE_F16)
        return vec_pack_f16(a, b);
    if (type == WPX_TYPE_BF16)
        return vec_pack_bf16(a, b);
    return vec_pack_u32(vec_round(a, wpx_white(type)), vec_round(b, wpx_white(type)));
}

VEC_INLINE void store_step(uint8_t *to, wpx_type type, const vec_f32 values[STEP_VECTORS],
                           bool streams) {
    vec words[STEP_VECTORS] = {(vec)values[0], (vec)values[1], (vec)values[2], (vec)values[3]};
    if (type != WPX_TYPE_F32) {
        words[0] = narrow_pair(values[0], values[1], type);
        words[1] = narrow_pair(values[2], values[3], type);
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
