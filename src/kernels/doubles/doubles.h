/* A filter from u8 to u8 or from u16 to u16 in doubles, for gains at which floats could be off by a
 * whole level.
 *
 * Every sum is one chain of fused multiply-adds. A 2-D kernel's starts from the bias, and takes the
 * weights by rows. A separable kernel first sums each column from 0, and then those sums from the
 * bias. */
#ifndef WPX_KERNELS_DOUBLES_DOUBLES_H
#define WPX_KERNELS_DOUBLES_DOUBLES_H

#include "kernels/filter/filter.h"

typedef struct wpx_doubles_shape {
    int32_t width;
    int32_t height;
    int32_t anchor_x;
    int32_t anchor_y;
    bool separable;
    bool sharpens;
    double bias;
    double amount;
} wpx_doubles_shape;

typedef struct wpx_doubles {
    wpx_stage stage;
    wpx_doubles_shape shape;
    wpx_edge edge;
    const double *weights; /* by rows; if separable, those of x and then those of y */
} wpx_doubles;

WPX_INLINE int32_t wpx_doubles_weight_count(const wpx_doubles_shape *shape) {
    return shape->separable ? shape->width + shape->height : shape->width * shape->height;
}

/* How many weights travel with a launch that takes `bytes` of arguments: if it can, a 31x31. */
#define WPX_DOUBLES_LAUNCH_WEIGHTS(bytes) WPX_MIN(((bytes)-256) / 8, 31 * 31)

/* The result as a whole number, which is rounded half to even. `centre` is the source's sample. */
WPX_INLINE float wpx_doubles_result(const wpx_doubles_shape *shape, double sum, double centre) {
    double result = shape->sharpens ? fma(shape->amount, centre - sum, centre) : sum;
    return (float)rint(fmin(fmax(result, 0.0), (double)UINT16_MAX));
}

/* Makes the stage, and points *weights at the room that the caller must fill. */
wpx_status wpx_plan_doubles(const wpx_request *request, const wpx_doubles_shape *shape,
                            const wpx_edge *edge, wpx_stage **stage, double **weights);

/* Each of these gives the filter a CPU kernel. */
void wpx_doubles_use_reference(wpx_doubles *filter, const wpx_frame *src);
void wpx_doubles_use_simd(wpx_doubles *filter, const wpx_frame *src);

WPX_EXTERN wpx_status wpx_doubles_cuda(const wpx_task *task);

#endif
