#include "meaning/exact.h"

#include <float.h>
#include <stdlib.h>

#include "base/error.h"
#include "kernels/filter/float_error.h"
#include "kernels/gaussian/gaussian.h"
#include "kernels/stencil/stencil.h"
#include "ops/convolve/weights.h"
#include "pixel/border.h"

struct exact_kernel {
    wpx_weights weights;
    double gaussian[WPX_MAX_TAPS];
    /* A separable kernel's sums down each column, which neighbouring pixels share. The first is the
     * constant border's. */
    struct column {
        int32_t next_row; /* after the one that they were made for */
        pixel_sums sums;
    } columns[];
};

static void read_gaussian(const wpx_blur_params *blur, struct exact_kernel *kernel) {
    wpx_gaussian gaussian;
    wpx_gaussian_sample(blur->size, blur->sigma, &gaussian);
    for (int32_t i = 0; i < blur->size; i++)
        kernel->gaussian[i] = wpx_gaussian_weight(&gaussian, i);
    wpx_weight_list taps = {kernel->gaussian, blur->size, .divisor = 1};
    kernel->weights = (wpx_weights){blur->size,        blur->size, gaussian.radius, gaussian.radius,
                                    .separable = true, .x = taps,  .y = taps};
}

/* Of one sum in floats. */
static double bound_error(const mixing *self, const wpx_weights *weights) {
    wpx_float_bound input = wpx_bound_of_samples(self->src.grid.type);
    bool is_difference = self->mixer->kind == MIXER_DIFFERENCE;
    if (!is_difference)
        input = (wpx_float_bound){.most = input.most, .error = wpx_float_rounding(input.most)};
    if (weights->separable)
        return wpx_bound_list(&weights->x, WPX_TAP_GROUP,
                              wpx_bound_list(&weights->y, WPX_TAP_GROUP, input))
            .error;
    wpx_float_bound sum =
        wpx_bound_list(&weights->by_rows, WPX_MAX(weights->height, WPX_TAP_GROUP), input);
    wpx_stencil_shape shape = {.width = weights->width, .height = weights->height};
    if (!is_difference || !wpx_stencil_is_large(&shape))
        return sum.error;
    /* A large kernel on integers may get weights in fixed point, which are allowed this much. */
    double roundings = weights->width + weights->height + WPX_TAP_GROUP;
    return fmax(sum.error, roundings * (sum.most - sum.least) * FLT_EPSILON / 2);
}

wpx_status prepare_exact(mixing *self) {
    const mixer *chosen = self->mixer;
    bool sharpens = chosen->kind == MIXER_SHARPEN;
    if ((!sharpens && chosen->whole.kind != PASS_CONVOLVE) ||
        wpx_format_type(self->call->dst->image->format) == WPX_TYPE_F32)
        return WPX_OK;
    size_t columns = (size_t)self->src.grid.width + 1;
    self->exact = calloc(1, sizeof *self->exact + columns * sizeof(struct column));
    if (!self->exact)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for a row of sums");
    if (!sharpens)
        WPX_TRY(wpx_check_weights(&chosen->weights.convolve));
    if (sharpens)
        read_gaussian(&chosen->weights.blur, self->exact);
    else
        self->exact->weights = wpx_weights_of(&chosen->weights.convolve);
    /* Each result is made of two sums. */
    self->float_error = 2 * bound_error(self, &self->exact->weights);
    return WPX_OK;
}

static int32_t place_of(const mixing *self, int32_t index, int32_t length) {
    return wpx_border_index(index, length, self->border ? self->border : WPX_BORDER_REFLECT101);
}

/* `x` is within the picture, or WPX_OUTSIDE. */
static void add_pixel(const mixing *self, int32_t x, int32_t y, double tap, pixel_sums *sums) {
    sample_grid src = self->src.grid;
    bool is_difference = self->mixer->kind == MIXER_DIFFERENCE;
    int32_t row = place_of(self, y, src.height);
    double pixel[4] = {0};
    for (int c = 0; c < src.channels; c++)
        pixel[c] =
            x == WPX_OUTSIDE || row == WPX_OUTSIDE ? self->outside[c] : sample_at(src, x, row, c);
    double opaque = meaning_white(src.type);
    for (int c = 0; c < src.channels; c++) {
        double weight = is_difference ? pixel[self->bands] > 0 : weight_of(self, pixel, c, opaque);
        sums->samples[c] += tap * weight * pixel[c];
        sums->weights[c] += tap * (is_difference ? 1 - weight : weight);
    }
}

static const pixel_sums *sum_column(const mixing *self, int32_t x, int32_t y) {
    const wpx_weights *weights = &self->exact->weights;
    struct column *column = &self->exact->columns[x - WPX_OUTSIDE];
    if (column->next_row != y + 1) {
        *column = (struct column){.next_row = y + 1};
        for (int32_t j = 0; j < weights->height; j++)
            add_pixel(self, x, y + j - weights->anchor_y, wpx_listed_weight(&weights->y, j),
                      &column->sums);
    }
    return &column->sums;
}

pixel_sums sum_in_doubles(const mixing *self, int32_t x, int32_t y) {
    const wpx_weights *weights = &self->exact->weights;
    pixel_sums sums = {0};
    for (int32_t i = 0; i < weights->width; i++) {
        int32_t place = place_of(self, x + i - weights->anchor_x, self->src.grid.width);
        if (!weights->separable) {
            for (int32_t j = 0; j < weights->height; j++)
                add_pixel(self, place, y + j - weights->anchor_y, wpx_weight_at(weights, i, j),
                          &sums);
            continue;
        }
        const pixel_sums *column = sum_column(self, place, y);
        double tap = wpx_listed_weight(&weights->x, i);
        for (int c = 0; c < 4; c++) {
            sums.samples[c] += tap * column->samples[c];
            sums.weights[c] += tap * column->weights[c];
        }
    }
    return sums;
}
