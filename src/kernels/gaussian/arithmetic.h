/* Plans a blur or a sharpening in the fastest arithmetic that is accurate enough. */
#ifndef WPX_KERNELS_GAUSSIAN_ARITHMETIC_H
#define WPX_KERNELS_GAUSSIAN_ARITHMETIC_H

#include "kernels/filter/filter.h"
#include "kernels/gaussian/gaussian.h"

/* What the two operations ask for, once checked. */
typedef struct wpx_blur_request {
    const char *operation;
    const wpx_gaussian *x;
    const wpx_gaussian *y; /* the same as `x` for sharpening */
    wpx_edge edge;
    bool precise;     /* no fixed point */
    bool like_opencv; /* its fixed point at any size */
    bool sharpens;
    double amount;
} wpx_blur_request;

wpx_status wpx_plan_gaussian(const wpx_context *context, const wpx_image *src,
                             const wpx_blur_request *wanted, wpx_plan **plan);

#endif
