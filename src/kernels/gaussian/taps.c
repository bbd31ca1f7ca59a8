#include "kernels/gaussian/taps.h"

#include <float.h>

#define LUCKY_ERROR 0.1

/* Subnormal taps would be slow, and too small to matter. */
void wpx_round_to_floats(const wpx_gaussian *gaussian, wpx_tap *taps) {
    for (int32_t i = 0; i <= gaussian->radius; i++)
        taps[i].real = gaussian->half[i] < FLT_MIN ? 0 : (float)gaussian->half[i];
}

/* Each tap's rounding error is carried to the next, and the centre takes what is left. */
void wpx_round_to_sum(const wpx_gaussian *gaussian, uint32_t sum, wpx_tap *taps) {
    uint32_t left = sum;
    double carry = 0;
    for (int32_t i = 0; i < gaussian->radius; i++) {
        double wanted = gaussian->half[i] * sum + carry;
        taps[i].fixed = (uint32_t)rint(wanted);
        carry = wanted - taps[i].fixed;
        left -= 2 * taps[i].fixed;
    }
    taps[gaussian->radius].fixed = left;
}

/* The taps' errors cancel, so the worst image is white under those that are too large and black
 * under the rest. */
double wpx_error_of_taps(const wpx_gaussian *gaussian, const wpx_tap *taps, uint32_t sum) {
    double errors = 0;
    for (int32_t i = 0; i <= gaussian->radius; i++)
        errors += (i < gaussian->radius ? 2 : 1) * fabs(taps[i].fixed - gaussian->half[i] * sum);
    return UINT8_MAX * errors / sum / 2;
}

static uint32_t round_to_peak(const wpx_gaussian *gaussian, int32_t peak, wpx_tap *taps) {
    double scale = peak / gaussian->half[gaussian->radius];
    uint32_t sum = 0;
    for (int32_t i = 0; i <= gaussian->radius; i++) {
        taps[i].fixed = (uint32_t)(gaussian->half[i] * scale + 0.5);
        sum += 2 * taps[i].fixed;
    }
    return sum - (uint32_t)peak;
}

/* A higher centre tap is finer on average, but some lower ones fit far better by luck. Every call
 * without a plan repeats the search, so it stops at once where luck could hardly suffice. */
uint32_t wpx_fit_bytes(const wpx_gaussian *gaussian, uint32_t most_sum, double allowed,
                       wpx_tap *taps) {
    int32_t highest = (int32_t)fmin(gaussian->half[gaussian->radius] * most_sum, UINT8_MAX);
    int32_t lowest = allowed < LUCKY_ERROR ? highest : highest / 2 + 1;
    for (int32_t peak = highest; peak >= lowest; peak--) {
        uint32_t sum = round_to_peak(gaussian, peak, taps);
        if (sum <= most_sum && wpx_error_of_taps(gaussian, taps, sum) <= allowed)
            return sum;
    }
    return 0;
}

wpx_axis wpx_mirror_taps(wpx_tap *taps, int32_t radius) {
    int32_t zeros = 0;
    while (zeros < radius && taps[zeros].fixed == 0)
        zeros++;
    radius -= zeros;
    for (int32_t i = 0; i <= radius; i++)
        taps[i] = taps[zeros + i];
    for (int32_t i = 0; i < radius; i++)
        taps[2 * radius - i] = taps[i];
    return (wpx_axis){taps, 2 * radius + 1, radius};
}
