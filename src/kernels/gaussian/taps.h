/* Rounds a Gaussian to the taps of each arithmetic, and says how far that can move a result.
 *
 * Each function writes the taps from the outermost to the centre. wpx_mirror_taps then makes a
 * whole axis of them. Errors are in levels of a u8 image, for the image that suffers most. */
#ifndef WPX_KERNELS_GAUSSIAN_TAPS_H
#define WPX_KERNELS_GAUSSIAN_TAPS_H

#include "kernels/gaussian/gaussian.h"
#include "kernels/separable/separable.h"

void wpx_round_to_floats(const wpx_gaussian *gaussian, wpx_tap *taps);

/* OpenCV's rounding, to whole numbers whose sum over the axis is exactly `sum`. */
void wpx_round_to_sum(const wpx_gaussian *gaussian, uint32_t sum, wpx_tap *taps);

/* Looks for taps that fit a byte each, whose sum is at most `most_sum`, and whose error is at most
 * `allowed`. Returns their sum, or 0 if it finds none. */
uint32_t wpx_fit_bytes(const wpx_gaussian *gaussian, uint32_t most_sum, double allowed,
                       wpx_tap *taps);

/* The error of whole taps, once they are divided by their `sum`. */
double wpx_error_of_taps(const wpx_gaussian *gaussian, const wpx_tap *taps, uint32_t sum);

/* Drops the zeros at the outer end, and writes the other half. */
wpx_axis wpx_mirror_taps(wpx_tap *taps, int32_t radius);

#endif
