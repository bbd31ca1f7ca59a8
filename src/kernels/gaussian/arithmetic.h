/* Plans a blur or a sharpening in the fastest arithmetic that is accurate enough. */
#ifndef WPX_KERNELS_GAUSSIAN_ARITHMETIC_H
#define WPX_KERNELS_GAUSSIAN_ARITHMETIC_H

#include "kernels/filter/filter.h"
#include "kernels/gaussian/gaussian.h"

/* What the two operations ask for, once checked. */
typedef struct wpx_blur_request {
    const wpx_gaussian *x;
    const wpx_gaussian *y; /* the same as `x` for sharpening */
    wpx_edge edge;
    bool precise;     /* no fixed point */
    bool like_opencv; /* its fixed point at any size */
    bool sharpens;
    double amount;
} wpx_blur_request;

/* Gives a Gaussian whose *size is 0 the one that its sigma needs. `name` is that parameter's. */
wpx_status wpx_complete_size(const wpx_request *request, const char *name, double sigma,
                             int32_t *size);

wpx_status wpx_plan_gaussian(const wpx_request *request, const wpx_blur_request *wanted,
                             wpx_stage **stage);

#endif
