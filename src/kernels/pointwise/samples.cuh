// Samples of each type, between floats and the words that hold them.
#pragma once

#include "cuda/span.cuh"
#include "pixel/sample.h"

namespace wpx {

// From 2^23 up a float's last bit is worth 1, so integers can go in and out through its low bits.
// The conversion instructions are several times as slow as that.
constexpr float WHOLE = 0x1p23f;

// Sample `index` of `words`. The bits of any other do not matter.
template <wpx_type TYPE>
__device__ float sample_at(const uint32_t *words, int index) {
    uint32_t word = words[index * SIZE_OF<TYPE> / 4];
    int byte = index * SIZE_OF<TYPE> % 4;
    if constexpr (TYPE == WPX_TYPE_F32) {
        return __uint_as_float(word);
    } else if constexpr (TYPE == WPX_TYPE_F16) {
        return wpx_from_f16(word >> 8 * byte & 0xffff);
    } else if constexpr (TYPE == WPX_TYPE_BF16) {
        return wpx_from_bf16(word >> 8 * byte);
    } else {
        static_assert(TYPE == WPX_TYPE_U8 || TYPE == WPX_TYPE_U16);
        unsigned selector = TYPE == WPX_TYPE_U8 ? 0x7650 + byte : 0x7610 + 0x11 * byte;
        return __uint_as_float(__byte_perm(word, __float_as_uint(WHOLE), selector)) - WHOLE;
    }
}

// What wpx_store_sample stores, in the low bits.
template <wpx_type TYPE>
__device__ uint32_t bits_of(float value) {
    if constexpr (TYPE == WPX_TYPE_F32) {
        return __float_as_uint(value);
    } else if constexpr (TYPE == WPX_TYPE_F16) {
        return wpx_to_f16(value);
    } else if constexpr (TYPE == WPX_TYPE_BF16) {
        return wpx_to_bf16(value);
    } else {
        static_assert(TYPE == WPX_TYPE_U8 || TYPE == WPX_TYPE_U16);
        return __float_as_uint(fminf(fmaxf(value, 0), wpx_white(TYPE)) +
                               WHOLE); // fmaxf drops a NaN
    }
}

} // namespace wpx
