/* Bounds the error of a weighted sum in floats, over every image, by following its additions in the
 * order that the kernels make them. */
#ifndef WPX_KERNELS_FILTER_FLOAT_ERROR_H
#define WPX_KERNELS_FILTER_FLOAT_ERROR_H

#include "kernels/filter/filter.h"

/* What is known of a value before any image is seen. */
typedef struct wpx_float_bound {
    double least; /* the range of the exact value */
    double most;
    double error; /* how far the computed value can be from it */
    double grain; /* a power of two, of which the computed value is a multiple */
} wpx_float_bound;

/* The counterpart of wpx_sum. */
typedef struct wpx_float_sum {
    wpx_float_bound group;
    wpx_float_bound total;
} wpx_float_sum;

/* `type` is u8 or u16. */
wpx_float_bound wpx_bound_of_samples(wpx_type type);

wpx_float_sum wpx_empty_float_sum(void);

/* `weight` is the exact one, which the kernel has rounded to a float. */
void wpx_float_sum_add(wpx_float_sum *sum, double weight, const wpx_float_bound *value,
                       bool ends_group);

/* The most that rounding to a float can move a value of up to this magnitude. */
double wpx_float_rounding(double magnitude);

#endif
