/* The weights of a Gaussian along one axis, as OpenCV samples them. */
#ifndef WPX_KERNELS_GAUSSIAN_GAUSSIAN_H
#define WPX_KERNELS_GAUSSIAN_GAUSSIAN_H

#include <warpix/image.h>

typedef struct wpx_gaussian {
    int32_t radius;
    /* From the outermost weight to the centre. With their mirror image, they sum to 1. */
    double half[WPX_MAX_TAPS / 2 + 1];
} wpx_gaussian;

/* The number of taps for a sigma given without one. A double, since it may be beyond any limit. */
double wpx_gaussian_size(double sigma, wpx_type type);

/* The largest sigma, in tenths, whose size is allowed. */
double wpx_gaussian_largest_sigma(wpx_type type);

/* `size` is odd. A `sigma` of 0 follows from it. */
void wpx_gaussian_sample(int32_t size, double sigma, wpx_gaussian *gaussian);

static inline int32_t wpx_gaussian_count(const wpx_gaussian *gaussian) {
    return 2 * gaussian->radius + 1;
}

static inline double wpx_gaussian_weight(const wpx_gaussian *gaussian, int32_t index) {
    return gaussian->half[index <= gaussian->radius ? index : 2 * gaussian->radius - index];
}

#endif
