#include "engine/mix.h"

#include <stdlib.h>

#include "base/float_mode.h"
#include "engine/parameters.h"
#include "engine/plan.h"
#include "kernels/filter/float_error.h"

wpx_status wpx_mix_alloc(const wpx_request *request, wpx_mix outline, wpx_mix **mix) {
    size_t count =
        outline.separable ? outline.width + outline.height : outline.width * outline.height;
    *mix = malloc(sizeof outline + count * sizeof(double));
    if (!*mix)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: no host memory for its weights",
                        request->operation);
    **mix = outline;
    (*mix)->weights = (double *)(*mix + 1);
    return WPX_OK;
}

/* Weights that are subnormal as floats would be slow, and too small to matter. */
static double *copy_gaussian(const wpx_gaussian *gaussian, double *to) {
    for (int32_t i = 0; i < wpx_gaussian_count(gaussian); i++)
        *to++ = wpx_gaussian_weight(gaussian, i) < FLT_MIN ? 0 : wpx_gaussian_weight(gaussian, i);
    return to;
}

wpx_status wpx_mix_of_gaussians(const wpx_request *request, const wpx_gaussian *x,
                                const wpx_gaussian *y, wpx_mix **mix) {
    wpx_mix outline = {WPX_MIX_AVERAGE,
                       .separable = true,
                       .width = wpx_gaussian_count(x),
                       .height = wpx_gaussian_count(y),
                       .anchor_x = x->radius,
                       .anchor_y = y->radius,
                       .gain = 1};
    WPX_TRY(wpx_mix_alloc(request, outline, mix));
    copy_gaussian(y, copy_gaussian(x, (*mix)->weights));
    return WPX_OK;
}

/* In the order of the 2-D filter, which for one row is that of a separable filter's pass. */
static wpx_float_bound bound_sum(const double *weights, int32_t width, int32_t height,
                                 wpx_float_bound input) {
    int32_t group = WPX_MAX(WPX_TAP_GROUP / height, 1);
    wpx_float_sum sum = wpx_empty_float_sum();
    for (int32_t i = 0; i < width; i++)
        for (int32_t j = 0; j < height; j++)
            wpx_float_sum_add(&sum, weights[j * width + i], &input,
                              j + 1 == height && ((i + 1) % group == 0 || i + 1 == width));
    return sum.total;
}

static double bound_error(const wpx_mix *mix, wpx_type type) {
    if (!mix->weights || !wpx_is_integer(type))
        return 0;
    wpx_float_bound input = wpx_bound_of_samples(type);
    /* The samples of a mean have been multiplied by how much they count. */
    if (mix->kind != WPX_MIX_DIFFERENCE)
        input = (wpx_float_bound){.most = input.most, .error = wpx_float_rounding(input.most)};
    if (!mix->separable)
        return bound_sum(mix->weights, mix->width, mix->height, input).error;
    input = bound_sum(mix->weights + mix->width, mix->height, 1, input);
    return bound_sum(mix->weights, mix->width, 1, input).error;
}

static int32_t choice_of(const wpx_descriptor *operation, const void *params, const char *name,
                         int32_t otherwise) {
    const wpx_parameter *parameter = wpx_parameter_named(&operation->about, name);
    return parameter ? *(const int32_t *)wpx_field_of(params, parameter) : otherwise;
}

wpx_status wpx_describe_step(const wpx_descriptor *operation, const wpx_request *request,
                             void *params, wpx_mix **mix) {
    bool is_warp = operation->about.kind == WPX_OPERATION_WARP;
    if (operation->describe)
        WPX_TRY(operation->describe(request, params, mix));
    else if (is_warp)
        WPX_TRY(wpx_mix_alloc(request, (wpx_mix){WPX_MIX_AVERAGE, .gain = 1}, mix));
    else
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: it makes no weighted sums of pixels: give a filter or a warp that "
                        "does",
                        request->operation);
    wpx_mix *made = *mix;
    if (!made->width)
        made->weights = NULL;
    made->interpolation = (wpx_interpolation)choice_of(operation, params, "interpolation",
                                                       is_warp ? WPX_INTERPOLATION_LINEAR : 0);
    made->border = (wpx_border)choice_of(operation, params, "border", WPX_BORDER_REPLICATE);
    /* A map may hold no position. */
    made->uses_border_value =
        made->border == WPX_BORDER_CONSTANT || (is_warp && operation->about.operands[0]);
    made->float_error = bound_error(made, request->src.type);
    return WPX_OK;
}

wpx_status wpx_mix_create(const wpx_step *step, wpx_type type, wpx_mix **mix) {
    if (!mix)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "mix_create: mix is NULL: pass a pointer's address");
    *mix = NULL;
    WPX_TRY(wpx_check_has_operation("mix_create", step));
    if (!wpx_format_make(type, 1))
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "mix_create: type is %d: use a WPX_TYPE_ value", type);
    const wpx_descriptor *operation = wpx_descriptor_of(step->operation);
    wpx_any_params params;
    WPX_TRY(wpx_read_parameters(operation, step->params, &params));
    femode_t callers = wpx_use_default_float_mode();
    wpx_status status = wpx_describe_step(
        operation, &(wpx_request){operation->about.name, .src = {.type = type}}, &params, mix);
    fesetmode(&callers);
    return status;
}

void wpx_mix_destroy(wpx_mix *mix) {
    free(mix);
}

int32_t wpx_mix_place(const wpx_mix *mix, int32_t index, int32_t length) {
    if (!mix || length < 1 || length > WPX_MAX_HEIGHT)
        return WPX_OUTSIDE;
    return wpx_border_index(index, length, mix->border);
}
