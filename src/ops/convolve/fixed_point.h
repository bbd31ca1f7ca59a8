/* Rounds a kernel's weights to whole numbers, where that is accurate enough. */
#ifndef WPX_OPS_CONVOLVE_FIXED_POINT_H
#define WPX_OPS_CONVOLVE_FIXED_POINT_H

#include "kernels/stencil/stencil.h"
#include "ops/convolve/weights.h"

/* Sets `taps`, and the shape's `fixed`, `wide`, `start` and `scale`, and may move its bias into
 * `start`. Unless it sets `fixed`, the kernel needs float weights. */
void wpx_try_fixed_point(const wpx_weights *weights, double bias, wpx_type from, wpx_type to,
                         wpx_stencil_shape *shape, wpx_tap *taps);

#endif
