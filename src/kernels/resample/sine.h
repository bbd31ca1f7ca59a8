/* A sine of our own, so that the host and a GPU make the same weights. */
#ifndef WPX_KERNELS_RESAMPLE_SINE_H
#define WPX_KERNELS_RESAMPLE_SINE_H

#include <math.h>

#include "base/portable.h"

/* A number as the sum of two doubles. */
typedef struct wpx_wide_real {
    double high;
    double low;
} wpx_wide_real;

WPX_INLINE wpx_wide_real wpx_wide_product(wpx_wide_real a, wpx_wide_real b) {
    double high = a.high * b.high;
    wpx_wide_real product = {high, fma(a.high, b.high, -high) + (a.high * b.low + a.low * b.high)};
    return product;
}

/* `a` is the larger, or 0. */
WPX_INLINE wpx_wide_real wpx_wide_difference(double a, wpx_wide_real b) {
    double high = a - b.high;
    wpx_wide_real difference = {high, a - high - b.high - b.low};
    return difference;
}

/* 11! sin(angle) / angle is a series in the angle's square. These are its terms after the sixth. */
WPX_INLINE double wpx_sine_tail(double square) {
    const double terms[] = {
        1 / 156.0,           1 / 32760.0,           1 / 8910720.0,         1 / 3047466240.0,
        1 / 1279935820800.0, 1 / 647647525324800.0, 1 / 3.8858851519488e17};
    double tail = 0;
    for (int i = sizeof terms / sizeof *terms - 1; i >= 0; i--)
        tail = terms[i] - square * tail;
    return square * tail;
}

/* sin(angle - turns * pi), where that is within a quarter turn of 0 and `turns` is small. The last
 * place of a weight decides a tie of u16, so `precisely` rounds correctly, as the C library nearly
 * always does. */
WPX_INLINE double wpx_reduced_sine(double angle, double turns, bool precisely) {
    const double terms[] = {39916800, 6652800, 332640, 7920, 110, 1};
    /* The first part has so few bits that its multiples are exact. */
    const double pi[] = {0x1.921fb54442d00p+1, 0x1.8469898cc5170p-47, 0x1.b839a252049c1p-103};
    double near = angle - turns * pi[0];
    double rest = turns * pi[1];
    wpx_wide_real reduced = {near - rest, 0};
    double square = reduced.high * reduced.high;
    if (!precisely) {
        double series = terms[5] - wpx_sine_tail(square);
        for (int i = 4; i >= 0; i--)
            series = terms[i] - square * series;
        return reduced.high * series * (1 / terms[0]);
    }
    reduced.low = (angle - (near + turns * pi[0])) + (near - reduced.high - rest) -
                  fma(turns, pi[1], -rest) - turns * pi[2];
    wpx_wide_real wide_square = wpx_wide_product(reduced, reduced);
    wpx_wide_real series = {wpx_sine_tail(square), 0};
    for (int i = 5; i >= 0; i--)
        series = wpx_wide_product(wpx_wide_difference(terms[i], series), i ? wide_square : reduced);
    double quotient = series.high / terms[0];
    return quotient + (fma(-quotient, terms[0], series.high) + series.low) / terms[0];
}

/* These take an angle within a few turns of 0. */

WPX_INLINE double wpx_sine(double angle, bool precisely) {
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): either neighbour serves at a half */
    int32_t turns = (int32_t)(fabs(angle) * M_1_PI + 0.5);
    double sine = wpx_reduced_sine(fabs(angle), turns, precisely);
    return (turns & 1) != (angle < 0) ? -sine : sine;
}

WPX_INLINE double wpx_cosine(double angle, bool precisely) {
    int32_t turns = (int32_t)(fabs(angle) * M_1_PI);
    double sine = wpx_reduced_sine(fabs(angle), turns + 0.5, precisely);
    return turns & 1 ? sine : -sine;
}

#endif
