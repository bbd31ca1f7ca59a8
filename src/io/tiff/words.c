#include "io/tiff/words.h"

#include <math.h>
#include <tiff.h>

#include "io/common/record.h"

bool wpx_tiff_is_float(unsigned bits, unsigned sample_format) {
    return sample_format == SAMPLEFORMAT_IEEEFP && bits == 32;
}

static float half_to_float(uint64_t half) {
    int exponent = half >> 10 & 31;
    int fraction = half & 1023;
    float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                 : exponent == 0 ? ldexpf(fraction, -24)
                                 : ldexpf(fraction + 1024, exponent - 25);
    return half >> 15 ? -size : size;
}

static uint64_t float_to_half(float value) {
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    float size = fabsf(value);
    if (!(size < 0x1p16F))
        return sign | (isnan(value) ? 0x7e00 : 0x7c00);
    int exponent = size < 0x1p-14F ? -14 : ilogbf(size);
    return sign | (((uint64_t)(exponent + 14) << 10) + (uint64_t)ldexpf(size, 10 - exponent));
}

bool wpx_tiff_word_to_float(unsigned bits, unsigned sample_format, const uint8_t *word,
                            float *value) {
    uint64_t number = 0;
    for (unsigned i = 0; i < bits / 8; i++)
        number = number << 8 | word[WPX_HOST_IS_BIG_ENDIAN ? i : bits / 8 - 1 - i];
    if (sample_format != SAMPLEFORMAT_IEEEFP) {
        uint64_t sign = UINT64_C(1) << (bits - 1);
        bool negative = sample_format == SAMPLEFORMAT_INT && (number & sign);
        uint64_t size = negative ? 2 * sign - number : number;
        *value = negative ? -(float)size : (float)size;
        return (float)size >= 0x1p64F || (uint64_t)(float)size != size;
    }
    if (bits == 16) {
        *value = half_to_float(number);
        return false;
    }
    double exact;
    memcpy(&exact, &number, sizeof exact);
    *value = (float)exact;
    return *value != exact && !isnan(exact);
}

static uint64_t nearest_integer(unsigned bits, bool is_signed, double value) {
    double limit = ldexp(1, (int)bits - is_signed);
    if (value >= limit)
        return UINT64_MAX >> (64 - bits + is_signed);
    if (value < 0 && is_signed)
        return -(uint64_t)fmin(-value, limit);
    return value > 0 ? (uint64_t)value : 0;
}

void wpx_tiff_nearest_word(unsigned bits, unsigned sample_format, double value, uint8_t *word) {
    uint64_t number = 0;
    if (sample_format != SAMPLEFORMAT_IEEEFP)
        number = nearest_integer(bits, sample_format == SAMPLEFORMAT_INT, value);
    else if (bits == 16)
        number = float_to_half((float)value);
    else
        memcpy(&number, &value, sizeof number);
    if (wpx_tiff_is_float(bits, sample_format))
        memcpy(word, &(float){(float)value}, sizeof(float));
    else
        wpx_put_number(word, number, bits / 8, WPX_HOST_IS_BIG_ENDIAN);
}
