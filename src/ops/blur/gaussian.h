/* The taps of a Gaussian along one axis, as OpenCV makes them. */
#ifndef WPX_OPS_BLUR_GAUSSIAN_H
#define WPX_OPS_BLUR_GAUSSIAN_H

#include "ops/separable/separable.h"

/* The number of taps for a sigma given without one. A double, since it may be beyond any limit. */
double wpx_gaussian_size(double sigma, wpx_type type);

/* The largest sigma, in tenths, whose size is allowed. */
double wpx_gaussian_largest_sigma(wpx_type type);

/* Writes up to `size` taps, and returns how many are left once the zeros at both ends are dropped.
 * A `sigma` of 0 follows from the size. `fraction_bits` 0 gives floats. */
int32_t wpx_gaussian_taps(int32_t size, double sigma, int32_t fraction_bits, wpx_tap *taps);

#endif
