/* The formulas that change each sample alone. Each is written once, over pixel/lanes.h, and so
 * serves the reference, SIMD and CUDA. It gets the sample as a float, and two constants that the
 * instruction holds for that channel. */
#ifndef WPX_KERNELS_POINTWISE_FORMULAS_H
#define WPX_KERNELS_POINTWISE_FORMULAS_H

#include "pixel/elementary.h"

WPX_LANES_INLINE wpx_reals wpx_scale(wpx_reals sample, wpx_reals scale, wpx_reals offset) {
    return wpx_fma(sample, scale, offset);
}

/* Unlike a product with the reciprocal, this is correctly rounded. */
WPX_LANES_INLINE wpx_reals wpx_quotient(wpx_reals sample, wpx_reals divisor, wpx_reals unused) {
    (void)unused;
    return sample / divisor;
}

#define WPX_SAMPLE_FORMULAS(X) X(WPX_FORMULA_SCALE, wpx_scale) X(WPX_FORMULA_QUOTIENT, wpx_quotient)

#endif
