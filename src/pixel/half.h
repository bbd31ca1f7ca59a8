/* The two floats of 16 bits. Narrowing rounds half to even, and a NaN stays one. */
#ifndef WPX_PIXEL_HALF_H
#define WPX_PIXEL_HALF_H

#include <string.h>

#include "base/portable.h"

#define WPX_F16_MAX 65504.0
#define WPX_BF16_MAX 0x1.fep127

WPX_INLINE uint32_t wpx_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

WPX_INLINE float wpx_bits_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

WPX_INLINE float wpx_from_bf16(uint32_t bits) {
    return wpx_bits_float(bits << 16);
}

WPX_INLINE uint32_t wpx_to_bf16(float value) {
    uint32_t bits = wpx_float_bits(value);
    return value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

WPX_INLINE float wpx_from_f16(uint32_t bits) {
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((uint16_t)bits));
    return value;
#else
    uint32_t sign = (bits & 0x8000) << 16;
    uint32_t rest = bits & 0x7fff;
    if (rest < 0x400)
        return wpx_bits_float(sign | wpx_float_bits((float)rest * 0x1p-24f));
    uint32_t more_bias = rest < 0x7c00 ? 127 - 15 : 255 - 31;
    return wpx_bits_float(sign | ((rest << 13) + (more_bias << 23)));
#endif
}

WPX_INLINE uint32_t wpx_to_f16(float value) {
#ifdef __CUDA_ARCH__
    /* Made a word at once: to take a byte of the half itself, ptxas 13.0 may convert its value. */
    uint32_t bits;
    asm("{ .reg .b16 low; cvt.rn.f16.f32 low, %1; mov.b32 %0, {low, 0}; }"
        : "=r"(bits)
        : "f"(value));
    return bits;
#else
    uint32_t sign = wpx_float_bits(value) >> 16 & 0x8000;
    uint32_t rest = wpx_float_bits(value) & 0x7fffffff;
    if (value != value)
        return 0x7fff;
    if (rest >= wpx_float_bits(0x1p16f))
        return sign | 0x7c00;
    /* The last bit of a half is worth as much as that of a subnormal result. */
    if (rest < wpx_float_bits(0x1p-14f))
        return sign | (wpx_float_bits(wpx_bits_float(rest) + 0.5f) - wpx_float_bits(0.5f));
    return sign | (rest - ((127 - 15) << 23) + 0xfff + (rest >> 13 & 1)) >> 13;
#endif
}

#endif
