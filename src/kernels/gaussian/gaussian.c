#include "kernels/gaussian/gaussian.h"

#include <math.h>

enum {
    MAX_TABLE_RADIUS = 4
};

static double sigmas_each_side(wpx_type type) {
    return type == WPX_TYPE_U8 ? 3 : 4;
}

double wpx_gaussian_size(double sigma, wpx_type type) {
    double size = rint(2 * sigmas_each_side(type) * sigma + 1);
    return 2 * floor(size / 2) + 1;
}

double wpx_gaussian_largest_sigma(wpx_type type) {
    return floor(10 * (WPX_MAX_TAPS - 0.5) / (2 * sigmas_each_side(type))) / 10;
}

void wpx_gaussian_sample(int32_t size, double sigma, wpx_gaussian *gaussian) {
    static const double in_256ths[][MAX_TABLE_RADIUS + 1] = {
        {256}, {64, 128}, {16, 64, 96}, {8, 28, 56, 72}, {4, 13, 30, 51, 60}};
    int32_t radius = gaussian->radius = size / 2;
    double *weights = gaussian->half;
    if (sigma == 0 && radius <= MAX_TABLE_RADIUS) {
        for (int32_t i = 0; i <= radius; i++)
            weights[i] = in_256ths[radius][i] / 256;
        return;
    }
    if (sigma == 0)
        sigma = 0.15 * (2 * radius + 1) + 0.35;
    double side = 0;
    for (int32_t i = 0; i < radius; i++) {
        double distance = (radius - i) / sigma;
        weights[i] = exp(-0.5 * distance * distance);
        side += weights[i];
    }
    weights[radius] = 1;
    double scale = 1 / (2 * side + 1);
    for (int32_t i = 0; i <= radius; i++)
        weights[i] *= scale;
}
