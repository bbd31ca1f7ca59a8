/* What the steps of all passes share. */
#ifndef WPX_KERNELS_FILTER_STEPS_H
#define WPX_KERNELS_FILTER_STEPS_H

#include "cpu/memory.h"
#include "cpu/vector.h"
#include "kernels/filter/passes.h"

/* The 16-bit multiply is signed, so u16 lanes are stored less 32768. Starting the next sum at
 * 32768 times the sum of its taps takes that out again. */
static const uint32_t signed_halves = 0x80008000u;

/* `size` is that of a sample. Where the row's own is smaller, this fetches further ahead. */
VEC_INLINE void prefetch(const uint8_t *row, size_t at, size_t samples, size_t size) {
    VEC_UNROLL for (size_t byte = 0; byte < samples * size; byte += WPX_CACHE_LINE) {
        __builtin_prefetch(row + at * size + byte, 0, 2);
    }
}

VEC_INLINE vec shift_to_u16(vec_wide sum, vec bits) {
    return vec_narrow_u32((vec_wide){sum.first >> bits, sum.second >> bits});
}

VEC_INLINE vec_f32 to_float(vec whole) {
    return __builtin_convertvector((vec_s32)whole, vec_f32);
}

#endif
