#include "ops/convolve/weights.h"

#include <float.h>
#include <math.h>

#include "base/error.h"
#include "base/params.h"

enum {
    NAMED_SIZE = 3
};

static const double named_weights[][NAMED_SIZE * NAMED_SIZE] = {
    [WPX_KERNEL_SOBEL_X] = {-1, 0, 1, -2, 0, 2, -1, 0, 1},
    [WPX_KERNEL_SOBEL_Y] = {-1, -2, -1, 0, 0, 0, 1, 2, 1},
    [WPX_KERNEL_LAPLACIAN] = {0, 1, 0, 1, -4, 1, 0, 1, 0},
    [WPX_KERNEL_EMBOSS] = {-2, -1, 0, -1, 1, 1, 0, 1, 2},
    [WPX_KERNEL_SHARPEN] = {0, -1, 0, -1, 5, -1, 0, -1, 0}};

static wpx_status check_kind(const wpx_convolve_params *params) {
    if ((uint32_t)params->named > WPX_KERNEL_SHARPEN)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "convolve: named is %d: use a WPX_KERNEL_ value",
                        params->named);
    if (!params->weights_x != !params->weights_y)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "convolve: weights_%c is NULL: a separable kernel needs both axes, so give "
                        "the single weight 1 to leave that one alone",
                        params->weights_x ? 'y' : 'x');
    int given = !!params->named + !!params->weights + !!params->weights_x;
    if (given != 1)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "convolve: params gives %d kernels: set one of named, weights, or "
                        "weights_x with weights_y",
                        given);
    return WPX_OK;
}

static wpx_status read_size(const wpx_convolve_params *params, const char *field, int32_t given,
                            bool separable, int32_t *size) {
    *size = params->named && !given ? NAMED_SIZE : given;
    if (params->named && !separable && *size != NAMED_SIZE)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "convolve: %s is %d, but this named kernel is 3x3: leave it 0", field,
                        given);
    int32_t most = separable ? WPX_MAX_TAPS : WPX_MAX_KERNEL_SIZE;
    if (*size < 1 || *size > most)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "convolve: the kernel's %s is %d: use 1 to %d%s", field,
                        given, most, separable || given < 1 ? "" : ", or a separable kernel");
    return WPX_OK;
}

static wpx_status read_anchor(const char *field, wpx_optional given, int32_t size, bool flip,
                              int32_t *anchor) {
    int32_t middle = size / 2;
    double value;
    WPX_TRY(wpx_read_optional("convolve", field, given, middle, 0, size - 1, &value));
    if (value != floor(value))
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "convolve: %s is %g: use a whole number from 0 to %d",
                        field, value, size - 1);
    *anchor = flip ? size - 1 - (int32_t)value : (int32_t)value;
    return WPX_OK;
}

/* NULL `values` are the box's, which is always normalised. */
static wpx_status read_list(const wpx_convolve_params *params, const char *field,
                            const double *values, int32_t count, wpx_weight_list *list) {
    *list = (wpx_weight_list){values, count, params->flip, values ? 1 : count};
    double sum = 0;
    double magnitude = 0;
    for (int32_t i = 0; values && i < count; i++) {
        if (!(fabs(values[i]) <= FLT_MAX))
            return WPX_FAIL(WPX_ERROR_ARGUMENT,
                            "convolve: %s[%d] is %g: use a finite number that a float holds", field,
                            i, values[i]);
        sum += values[i];
        magnitude += fabs(values[i]);
    }
    if (!values || !params->normalize)
        return WPX_OK;
    /* Weights meant to cancel, such as 0.1, 0.2 and -0.3, leave only their rounding errors. */
    if (fabs(sum) <= 1e-7 * magnitude)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "convolve: normalize divides by the weights' sum, but that is 0, as in an "
                        "edge detector: leave normalize out");
    list->divisor = sum;
    return WPX_OK;
}

wpx_status wpx_read_weights(const wpx_convolve_params *params, wpx_weights *weights) {
    WPX_TRY(check_kind(params));
    WPX_TRY(wpx_check_flag("convolve", "normalize", params->normalize));
    WPX_TRY(wpx_check_flag("convolve", "flip", params->flip));
    bool separable = params->weights_x || params->named == WPX_KERNEL_BOX;
    *weights = (wpx_weights){.separable = separable};
    WPX_TRY(read_size(params, "width", params->width, separable, &weights->width));
    WPX_TRY(read_size(params, "height", params->height, separable, &weights->height));
    WPX_TRY(read_anchor("anchor_x", params->anchor_x, weights->width, params->flip,
                        &weights->anchor_x));
    WPX_TRY(read_anchor("anchor_y", params->anchor_y, weights->height, params->flip,
                        &weights->anchor_y));
    if (!separable)
        return read_list(params, "weights",
                         params->named ? named_weights[params->named] : params->weights,
                         weights->width * weights->height, &weights->by_rows);
    WPX_TRY(read_list(params, "weights_x", params->weights_x, weights->width, &weights->x));
    return read_list(params, "weights_y", params->weights_y, weights->height, &weights->y);
}

wpx_float_bound wpx_bound_list(const wpx_weight_list *list, int32_t group, wpx_float_bound input) {
    wpx_float_sum sum = wpx_empty_float_sum();
    for (int32_t k = 0; k < list->count; k++)
        wpx_float_sum_add(&sum, wpx_listed_weight(list, k), &input,
                          (k + 1) % group == 0 || k + 1 == list->count);
    return sum.total;
}
