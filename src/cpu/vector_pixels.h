/* Moves small pixels between their interleaved form and lanes, for AVX2 and NEON. */
#ifndef WPX_CPU_VECTOR_PIXELS_H
#define WPX_CPU_VECTOR_PIXELS_H

#include "cpu/memory.h"
#include "cpu/vector_lookup.h"

typedef uint8_t vec_u8 __attribute__((vector_size(VEC_BYTES)));
typedef uint16_t vec_u16 __attribute__((vector_size(VEC_BYTES)));

enum {
    VEC_BYTES_AHEAD = 2048 /* the processor's own prefetching stops at each page */
};

#ifdef __AVX2__
#define VEC_IN_EACH_BLOCK(...) __VA_ARGS__, __VA_ARGS__

VEC_INLINE vec vec_max_u8(vec a, vec b) {
    return (vec)_mm256_max_epu8((__m256i)a, (__m256i)b);
}

#else
#define VEC_IN_EACH_BLOCK(...) __VA_ARGS__

VEC_INLINE vec vec_max_u8(vec a, vec b) {
    return (vec)vmaxq_u8((uint8x16_t)a, (uint8x16_t)b);
}

#endif

/* Saturates to u8. Each block gets that block's four lanes of each vector in turn. */
VEC_INLINE vec vec_saturate_blocks(const vec_s32 four[4]) {
    return vec_narrow_s16((vec_wide){vec_narrow_s32((vec)four[0], (vec)four[1]),
                                     vec_narrow_s32((vec)four[2], (vec)four[3])});
}

/* For vec_lookup: word i of each block takes the bytes that `first` names, plus i * step. */
VEC_INLINE vec vec_stepping_indices(uint32_t first, uint32_t step) {
    return first + (vec){VEC_IN_EACH_BLOCK(0, 1, 2, 3)} * (step * 0x01010101);
}

VEC_INLINE void vec_prefetch_ahead(const uint8_t *at, int bytes) {
    VEC_UNROLL
    for (int i = 0; i < bytes; i += WPX_CACHE_LINE)
        __builtin_prefetch(at + VEC_BYTES_AHEAD + i);
}

/* Interleaves a vector of each channel, whose samples have `size` bytes. If `is_transposed`, they
 * are bytes, and each block holds every fourth pixel's and then their neighbours'. The last three
 * arguments are constants. */
VEC_INLINE void vec_store_pixels(uint8_t *to, const vec *planes, uint8_t channels, uint8_t size,
                                 bool is_transposed) {
    const vec_u8 bytes = {VEC_IN_EACH_BLOCK(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)};
    vec made[WPX_MAX_CHANNELS];
    VEC_UNROLL
    for (int i = 0; i < channels; i++) {
        vec_u8 sample = (bytes + (uint8_t)(i * VEC_BLOCK_BYTES)) / size;
        vec_u8 pixel = sample / channels;
        vec_u8 from = is_transposed ? pixel % 4 * 4 + pixel / 4 : pixel * size + bytes % size;
        made[i] = vec_splat(0);
        VEC_UNROLL
        for (int c = 0; c < channels; c++) {
            vec_u8 is_other = (vec_u8)(sample % channels != (uint8_t)c);
            made[i] |= vec_lookup(planes[c], (vec)(from | (is_other & VEC_NO_BYTE)));
        }
    }
    vec_interleave_blocks(made, channels);
    VEC_UNROLL
    for (ptrdiff_t i = 0; i < channels; i++)
        vec_store(to + i * VEC_BYTES, made[i], VEC_BYTES);
}

#endif
