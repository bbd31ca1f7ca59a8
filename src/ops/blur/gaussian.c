#include "ops/blur/gaussian.h"

#include <float.h>
#include <math.h>
#include <warpix/blur.h>

enum {
    MAX_RADIUS = WPX_MAX_TAPS / 2,
    MAX_TABLE_RADIUS = 4
};

static double sigmas_each_side(wpx_type type) {
    return type == WPX_TYPE_U8 ? 3 : 4;
}

double wpx_gaussian_size(double sigma, wpx_type type) {
    double size = rint(2 * sigmas_each_side(type) * sigma + 1);
    return 2 * floor(size / 2) + 1;
}

double wpx_gaussian_largest_sigma(wpx_type type) {
    return floor(10 * (WPX_MAX_TAPS - 0.5) / (2 * sigmas_each_side(type))) / 10;
}

/* From the outer tap to the centre, scaled so that the whole kernel sums to 1. */
static void half_kernel(int32_t radius, double sigma, double *weights) {
    static const double in_256ths[][MAX_TABLE_RADIUS + 1] = {
        {256}, {64, 128}, {16, 64, 96}, {8, 28, 56, 72}, {4, 13, 30, 51, 60}};
    if (sigma == 0 && radius <= MAX_TABLE_RADIUS) {
        for (int32_t i = 0; i <= radius; i++)
            weights[i] = in_256ths[radius][i] / 256;
        return;
    }
    if (sigma == 0)
        sigma = 0.15 * (2 * radius + 1) + 0.35;
    double side = 0;
    for (int32_t i = 0; i < radius; i++) {
        double distance = (radius - i) / sigma;
        weights[i] = exp(-0.5 * distance * distance);
        side += weights[i];
    }
    weights[radius] = 1;
    double scale = 1 / (2 * side + 1);
    for (int32_t i = 0; i <= radius; i++)
        weights[i] *= scale;
}

/* Each tap's rounding error is carried to the next, and the centre makes the sum exact. */
static void quantise(const double *weights, int32_t radius, int32_t fraction_bits, wpx_tap *taps) {
    uint32_t one = 1u << fraction_bits;
    uint32_t left = one;
    double carry = 0;
    for (int32_t i = 0; i < radius; i++) {
        double wanted = weights[i] * one + carry;
        taps[i].fixed = (uint32_t)rint(wanted);
        carry = wanted - taps[i].fixed;
        left -= 2 * taps[i].fixed;
    }
    taps[radius].fixed = left;
}

int32_t wpx_gaussian_taps(int32_t size, double sigma, int32_t fraction_bits, wpx_tap *taps) {
    int32_t radius = size / 2;
    double weights[MAX_RADIUS + 1];
    half_kernel(radius, sigma, weights);
    if (fraction_bits)
        quantise(weights, radius, fraction_bits, taps);
    else /* denormal taps would be slow, and too small to matter */
        for (int32_t i = 0; i <= radius; i++)
            taps[i].real = weights[i] < FLT_MIN ? 0 : (float)weights[i];

    int32_t zeros = 0;
    while (zeros < radius && taps[zeros].fixed == 0)
        zeros++;
    radius -= zeros;
    for (int32_t i = 0; i <= radius; i++)
        taps[i] = taps[zeros + i];
    for (int32_t i = 0; i < radius; i++)
        taps[2 * radius - i] = taps[i];
    return 2 * radius + 1;
}
