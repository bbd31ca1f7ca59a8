/* What the steps of all passes share. */
#ifndef WPX_OPS_FILTER_STEPS_H
#define WPX_OPS_FILTER_STEPS_H

#include "cpu/parallel.h"
#include "cpu/vector.h"
#include "ops/filter/passes.h"

/* The 16-bit multiply is signed, so u16 lanes are stored less 32768. The taps of an axis sum to
 * 2^bits, so starting a sum at 32768 * 2^bits takes that out again. */
static const uint32_t signed_halves = 0x80008000u;
enum {
    ROUNDING_START_U8 = (32768 << 8) + 32768
};

/* `size` is that of a sample. Where the row's own is smaller, this fetches further ahead. */
VEC_INLINE void prefetch(const uint8_t *row, size_t at, size_t samples, size_t size) {
    VEC_UNROLL for (size_t byte = 0; byte < samples * size; byte += WPX_CACHE_LINE) {
        __builtin_prefetch(row + at * size + byte, 0, 2);
    }
}

VEC_INLINE vec high_halves(vec_wide sum) {
    return vec_narrow_u32((vec_wide){sum.first >> 16, sum.second >> 16});
}

VEC_INLINE vec_f32 to_float(vec whole) {
    return __builtin_convertvector((vec_s32)whole, vec_f32);
}

/* wpx_sharpen_fixed. */
VEC_INLINE vec_f32 sharpen(vec blurred, vec centre, vec_f32 gain) {
    vec_f32 excess = to_float(blurred - (centre << 16));
    return vec_fma(excess, gain, to_float(centre) + WPX_ROUNDER) - WPX_ROUNDER;
}

#endif
