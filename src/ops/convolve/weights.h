/* The kernel that a convolution's parameters describe, checked and ready to apply. */
#ifndef WPX_OPS_CONVOLVE_WEIGHTS_H
#define WPX_OPS_CONVOLVE_WEIGHTS_H

#include <stdbool.h>
#include <warpix/convolve.h>

#include "kernels/filter/float_error.h"

/* A list of weights, read through its flip and normalisation. It may be the caller's memory. */
typedef struct wpx_weight_list {
    const double *values; /* NULL: all 1 */
    int32_t count;
    bool reversed;
    double divisor;
} wpx_weight_list;

typedef struct wpx_weights {
    int32_t width;
    int32_t height;
    int32_t anchor_x;
    int32_t anchor_y;
    bool separable;
    wpx_weight_list by_rows; /* unless separable */
    wpx_weight_list x;
    wpx_weight_list y;
} wpx_weights;

/* What the checks of each single parameter leave to check. */
wpx_status wpx_check_weights(const wpx_convolve_params *params);

wpx_weights wpx_weights_of(const wpx_convolve_params *params);

/* Of the list's sum in floats, when each run of `group` weights is added up by itself. */
wpx_float_bound wpx_bound_list(const wpx_weight_list *list, int32_t group, wpx_float_bound input);

static inline double wpx_listed_weight(const wpx_weight_list *list, int32_t index) {
    double value =
        list->values ? list->values[list->reversed ? list->count - 1 - index : index] : 1;
    return value / list->divisor;
}

static inline double wpx_weight_at(const wpx_weights *weights, int32_t column, int32_t row) {
    if (weights->separable)
        return wpx_listed_weight(&weights->x, column) * wpx_listed_weight(&weights->y, row);
    return wpx_listed_weight(&weights->by_rows, row * weights->width + column);
}

#endif
