/* Checks a blur's parameters and turns them into a separable filter. */
#include <float.h>
#include <warpix/blur.h>

#include "core/error.h"
#include "core/params.h"
#include "core/validate.h"
#include "ops/blur/gaussian.h"

typedef struct gaussian {
    double sigma;
    int32_t size;
} gaussian;

/* `suffix` is "", "_x" or "_y": the end of the fields' names. */
static wpx_status check_fields(gaussian given, const char *suffix) {
    if (!(given.sigma >= 0 && given.sigma <= DBL_MAX))
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "blur: sigma%s is %g: use a finite number of pixels above 0", suffix,
                        given.sigma);
    if (given.size < 0 || given.size > WPX_MAX_TAPS || (given.size && given.size % 2 == 0))
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "blur: size%s is %d: use an odd number from 1 to %d",
                        suffix, given.size, WPX_MAX_TAPS);
    return WPX_OK;
}

static wpx_status choose_axis(gaussian both, gaussian own, const char *suffix, wpx_format format,
                              gaussian *axis) {
    WPX_TRY(check_fields(own, suffix));
    *axis = (gaussian){own.sigma > 0 ? own.sigma : both.sigma, own.size ? own.size : both.size};
    if (axis->size)
        return WPX_OK;
    if (axis->sigma == 0)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "blur: sigma and size are both 0 along %s: give sigma or size, or set "
                        "size%s to 1 to leave that axis alone",
                        suffix + 1, suffix);
    wpx_type type = wpx_format_type(format);
    double size = wpx_gaussian_size(axis->sigma, type);
    if (size > WPX_MAX_TAPS)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "blur: sigma%s is %g, which for %s needs more than the limit of %d taps: "
                        "use at most %g, or give a size",
                        own.sigma > 0 ? suffix : "", axis->sigma, wpx_format_name(format),
                        WPX_MAX_TAPS, wpx_gaussian_largest_sigma(type));
    axis->size = (int32_t)size;
    return WPX_OK;
}

static wpx_status prepare(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    const wpx_image *src = call->src[0].image;
    wpx_blur_params params;
    wpx_edge edge;
    gaussian x;
    gaussian y;
    WPX_TRY(wpx_check_same_format("blur", src, call->dst[0].image));
    WPX_TRY(WPX_READ_PARAMS("blur", blur, border_value, call->params, &params));
    gaussian both = {params.sigma, params.size};
    WPX_TRY(check_fields(both, ""));
    WPX_TRY(choose_axis(both, (gaussian){params.sigma_x, params.size_x}, "_x", src->format, &x));
    WPX_TRY(choose_axis(both, (gaussian){params.sigma_y, params.size_y}, "_y", src->format, &y));
    WPX_TRY(wpx_check_flag("blur", "precise", params.precise));
    WPX_TRY(wpx_read_edge("blur", params.border, WPX_BORDER_REFLECT101, params.border_value,
                          src->format, &edge));

    wpx_separable *filter;
    WPX_TRY(wpx_separable_alloc("blur", x.size + y.size, &filter));
    wpx_type type = wpx_format_type(src->format);
    int32_t bits = type == WPX_TYPE_F32 || params.precise ? 0 : 8 * wpx_sample_bytes(type);
    wpx_tap *taps = wpx_separable_taps(filter);
    int32_t x_count = wpx_gaussian_taps(x.size, x.sigma, bits, taps);
    int32_t y_count = wpx_gaussian_taps(y.size, y.sigma, bits, taps + x_count);
    filter->fraction_bits = bits;
    filter->edge = edge;
    filter->x = (wpx_axis){taps, x_count, x_count / 2};
    filter->y = (wpx_axis){taps + x_count, y_count, y_count / 2};
    wpx_separable_choose_kernel(filter, context, src);
    *plan = &filter->plan;
    return WPX_OK;
}

static const wpx_operation blur = {.name = "blur", .prepare = prepare};

wpx_status wpx_blur(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                    const wpx_blur_params *params) {
    return wpx_run_once(&blur, context, WPX_ONE_TO_ONE(src, dst, params));
}

wpx_status wpx_blur_plan(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                         const wpx_blur_params *params, wpx_plan **plan) {
    return wpx_plan_create(&blur, context, WPX_ONE_TO_ONE(src, dst, params), plan);
}
