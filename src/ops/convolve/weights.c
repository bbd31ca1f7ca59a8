#include "ops/convolve/weights.h"

#include <float.h>
#include <math.h>

#include "base/refusal.h"

#define REFUSE(...) WPX_REFUSE(WPX_ERROR_ARGUMENT, "convolve", __VA_ARGS__)

enum {
    NAMED_SIZE = 3
};

static const double named_weights[][NAMED_SIZE * NAMED_SIZE] = {
    [WPX_KERNEL_SOBEL_X] = {-1, 0, 1, -2, 0, 2, -1, 0, 1},
    [WPX_KERNEL_SOBEL_Y] = {-1, -2, -1, 0, 0, 0, 1, 2, 1},
    [WPX_KERNEL_LAPLACIAN] = {0, 1, 0, 1, -4, 1, 0, 1, 0},
    [WPX_KERNEL_EMBOSS] = {-2, -1, 0, -1, 1, 1, 0, 1, 2},
    [WPX_KERNEL_SHARPEN] = {0, -1, 0, -1, 5, -1, 0, -1, 0}};

static bool is_separable(const wpx_convolve_params *params) {
    return params->weights_x || params->named == WPX_KERNEL_BOX;
}

static int32_t length_of(const wpx_convolve_params *params, int32_t given) {
    return params->named && !given ? NAMED_SIZE : given;
}

static wpx_status check_kind(const wpx_convolve_params *params) {
    if (!params->weights_x != !params->weights_y)
        return REFUSE("`weights_%c` is NULL: a separable kernel needs both axes, so give the "
                      "single weight 1 to leave that one alone",
                      params->weights_x ? 'y' : 'x');
    int given = !!params->named + !!params->weights + !!params->weights_x;
    if (given != 1)
        return REFUSE("params gives %d kernels: set one of `named`, `weights`, or `weights_x` with "
                      "`weights_y`",
                      given);
    return WPX_OK;
}

static wpx_status check_axis(const wpx_convolve_params *params, const char *field, int32_t given,
                             char axis, wpx_optional anchor) {
    int32_t length = length_of(params, given);
    if (params->named && !is_separable(params) && length != NAMED_SIZE)
        return REFUSE("`%s` is %d, but this named kernel is 3x3: leave it out", field, given);
    int32_t most = is_separable(params) ? WPX_MAX_TAPS : WPX_MAX_KERNEL_SIZE;
    if (length < 1 || length > most)
        return REFUSE("the kernel's `%s` is %d: use 1 to %d%s", field, given, most,
                      given < 1 ? "" : ", or a separable kernel");
    if (anchor.given && anchor.value >= length)
        return REFUSE(
            "`anchor`'s %c is %g, which lies outside the kernel: use a whole number from 0 to %d",
            axis, anchor.value, length - 1);
    return WPX_OK;
}

static wpx_status check_list(const char *field, const double *values, int32_t count,
                             bool normalizes) {
    double sum = 0;
    double magnitude = 0;
    for (int32_t i = 0; values && i < count; i++) {
        if (!(fabs(values[i]) <= FLT_MAX))
            return REFUSE("`%s`[%d] is %g: use a finite number that a float holds", field, i,
                          values[i]);
        sum += values[i];
        magnitude += fabs(values[i]);
    }
    /* Weights meant to cancel, such as 0.1, 0.2 and -0.3, leave only their rounding errors. */
    if (values && normalizes && fabs(sum) <= 1e-7 * magnitude)
        return REFUSE("`normalize` divides by the weights' sum, but that is 0, as in an edge "
                      "detector: leave it out");
    return WPX_OK;
}

static const double *rows_of(const wpx_convolve_params *params) {
    return params->named ? named_weights[params->named] : params->weights;
}

wpx_status wpx_check_weights(const wpx_convolve_params *params) {
    WPX_TRY(check_kind(params));
    WPX_TRY(check_axis(params, "width", params->width, 'x', params->anchor_x));
    WPX_TRY(check_axis(params, "height", params->height, 'y', params->anchor_y));
    int32_t width = length_of(params, params->width);
    int32_t height = length_of(params, params->height);
    if (!is_separable(params))
        return check_list("weights", rows_of(params), width * height, params->normalize);
    WPX_TRY(check_list("weights_x", params->weights_x, width, params->normalize));
    return check_list("weights_y", params->weights_y, height, params->normalize);
}

/* NULL `values` are the box's, which is always normalised. */
static wpx_weight_list list_of(const wpx_convolve_params *params, const double *values,
                               int32_t count) {
    wpx_weight_list list = {values, count, params->flip,
                            !values             ? count
                            : params->normalize ? 0
                                                : 1};
    for (int32_t i = 0; values && params->normalize && i < count; i++)
        list.divisor += values[i];
    return list;
}

static int32_t anchor_of(wpx_optional given, int32_t length, bool flip) {
    int32_t anchor = given.given ? (int32_t)given.value : length / 2;
    return flip ? length - 1 - anchor : anchor;
}

wpx_weights wpx_weights_of(const wpx_convolve_params *params) {
    int32_t width = length_of(params, params->width);
    int32_t height = length_of(params, params->height);
    wpx_weights weights = {width, height, anchor_of(params->anchor_x, width, params->flip),
                           anchor_of(params->anchor_y, height, params->flip),
                           .separable = is_separable(params)};
    if (weights.separable) {
        weights.x = list_of(params, params->weights_x, width);
        weights.y = list_of(params, params->weights_y, height);
    } else {
        weights.by_rows = list_of(params, rows_of(params), width * height);
    }
    return weights;
}

wpx_float_bound wpx_bound_list(const wpx_weight_list *list, int32_t group, wpx_float_bound input) {
    wpx_float_sum sum = wpx_empty_float_sum();
    for (int32_t k = 0; k < list->count; k++)
        wpx_float_sum_add(&sum, wpx_listed_weight(list, k), &input,
                          (k + 1) % group == 0 || k + 1 == list->count);
    return sum.total;
}
