// The C++ type of each kind of sample, for the filters that work in single samples.
#pragma once

#include <string.h>
#include <type_traits>

#include "pixel/sample.h"

namespace wpx {

template <wpx_type TYPE>
struct Half {
    static_assert(TYPE == WPX_TYPE_F16 || TYPE == WPX_TYPE_BF16);
    uint16_t bits;

    __device__ operator float() const {
        return TYPE == WPX_TYPE_F16 ? wpx_from_f16(bits) : wpx_from_bf16(bits);
    }
    static __device__ Half nearest(float value) {
        return {uint16_t(TYPE == WPX_TYPE_F16 ? wpx_to_f16(value) : wpx_to_bf16(value))};
    }
};

template <wpx_type TYPE>
using SampleOf = std::conditional_t<
    TYPE == WPX_TYPE_U8, uint8_t,
    std::conditional_t<TYPE == WPX_TYPE_U16, uint16_t,
                       std::conditional_t<TYPE == WPX_TYPE_F32, float, Half<TYPE>>>>;

template <class Sample>
__device__ Sample load_aligned(const uint8_t *bytes) {
    if constexpr (std::is_class_v<Sample>)
        return {__ldg(reinterpret_cast<const uint16_t *>(bytes))};
    else
        return __ldg(reinterpret_cast<const Sample *>(bytes));
}

template <class Sample>
__device__ Sample load_unaligned(const uint8_t *bytes) {
    Sample value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

template <class Sample>
__device__ Sample to_sample(uint32_t rounded) {
    static_assert(std::is_integral_v<Sample>);
    return Sample(rounded);
}

template <class Sample>
__device__ Sample to_sample(float value) {
    if constexpr (std::is_same_v<Sample, uint8_t>)
        return Sample(wpx_round_sample(value, WPX_TYPE_U8));
    else if constexpr (std::is_same_v<Sample, uint16_t>)
        return Sample(wpx_round_sample(value, WPX_TYPE_U16));
    else if constexpr (std::is_same_v<Sample, float>)
        return value;
    else
        return Sample::nearest(value);
}

} // namespace wpx
