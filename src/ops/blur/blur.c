/* Blur and sharpen: each checks its parameters and samples its Gaussian. */
#include <float.h>
#include <warpix/blur.h>
#include <warpix/sharpen.h>

#include "base/error.h"
#include "base/params.h"
#include "core/validate.h"
#include "kernels/gaussian/arithmetic.h"
#include "kernels/shuffle/shuffle.h"

typedef struct axis_params {
    double sigma;
    int32_t size;
} axis_params;

/* `suffix` is "", "_x" or "_y": the end of the fields' names. */
static wpx_status check_fields(const char *operation, axis_params given, const char *suffix) {
    if (!(given.sigma >= 0 && given.sigma <= DBL_MAX))
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: sigma%s is %g: use a finite number of pixels above 0", operation,
                        suffix, given.sigma);
    if (given.size < 0 || given.size > WPX_MAX_TAPS || (given.size && given.size % 2 == 0))
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: size%s is %d: use an odd number from 1 to %d",
                        operation, suffix, given.size, WPX_MAX_TAPS);
    return WPX_OK;
}

/* Gives an axis that has only a sigma its size. */
static wpx_status complete(const char *operation, axis_params *axis, const char *suffix,
                           wpx_format format) {
    if (axis->size)
        return WPX_OK;
    if (axis->sigma == 0)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: sigma and size are both 0: give sigma or size",
                        operation);
    wpx_type type = wpx_format_type(format);
    double size = wpx_gaussian_size(axis->sigma, type);
    if (size > WPX_MAX_TAPS)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: sigma%s is %g, which for %s needs more than the limit of %d taps: "
                        "use at most %g, or give a size",
                        operation, suffix, axis->sigma, wpx_format_name(format), WPX_MAX_TAPS,
                        wpx_gaussian_largest_sigma(type));
    axis->size = (int32_t)size;
    return WPX_OK;
}

static wpx_status choose_axis(axis_params both, axis_params own, const char *suffix,
                              wpx_format format, axis_params *axis) {
    WPX_TRY(check_fields("blur", own, suffix));
    *axis = (axis_params){own.sigma > 0 ? own.sigma : both.sigma, own.size ? own.size : both.size};
    if (axis->sigma == 0 && axis->size == 0)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "blur: sigma and size are both 0 along %s: give sigma or size, or set "
                        "size%s to 1 to leave that axis alone",
                        suffix + 1, suffix);
    return complete("blur", axis, own.sigma > 0 ? suffix : "", format);
}

static wpx_status check_arithmetic(const wpx_blur_params *params) {
    WPX_TRY(wpx_check_flag("blur", "precise", params->precise));
    if ((uint32_t)params->like > WPX_LIKE_OPENCV)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "blur: like is %d: use WPX_LIKE_OPENCV or 0",
                        params->like);
    if (params->like && params->precise)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "blur: like asks for OpenCV's bytes, and precise for finer ones: leave "
                        "one of them out");
    return wpx_check_reserved("blur", params->reserved);
}

static wpx_status prepare_blur(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    const wpx_image *src = call->src[0].image;
    wpx_blur_params params;
    WPX_TRY(wpx_check_same_format("blur", src, call->dst[0].image));
    WPX_TRY(WPX_READ_PARAMS("blur", blur, border_value, call->params, &params));
    axis_params both = {params.sigma, params.size};
    axis_params x;
    axis_params y;
    WPX_TRY(check_fields("blur", both, ""));
    WPX_TRY(choose_axis(both, (axis_params){params.sigma_x, params.size_x}, "_x", src->format, &x));
    WPX_TRY(choose_axis(both, (axis_params){params.sigma_y, params.size_y}, "_y", src->format, &y));
    WPX_TRY(check_arithmetic(&params));

    wpx_gaussian along;
    wpx_gaussian down;
    wpx_blur_request blur = {"blur", &along, &along, .precise = params.precise,
                             .like_opencv = params.like == WPX_LIKE_OPENCV};
    WPX_TRY(wpx_read_edge("blur", params.border, WPX_BORDER_REFLECT101, params.border_value,
                          src->format, &blur.edge));
    wpx_gaussian_sample(x.size, x.sigma, &along);
    if (y.size != x.size || y.sigma != x.sigma) {
        wpx_gaussian_sample(y.size, y.sigma, &down);
        blur.y = &down;
    }
    return wpx_plan_gaussian(context, src, &blur, plan);
}

static wpx_status prepare_sharpen(const wpx_context *context, const wpx_call *call,
                                  wpx_plan **plan) {
    const wpx_image *src = call->src[0].image;
    wpx_sharpen_params params;
    WPX_TRY(wpx_check_same_format("sharpen", src, call->dst[0].image));
    WPX_TRY(WPX_READ_PARAMS("sharpen", sharpen, border_value, call->params, &params));
    axis_params both = {params.sigma, params.size};
    wpx_gaussian gaussian;
    wpx_blur_request sharpen = {"sharpen", &gaussian, &gaussian, .precise = params.precise,
                                .sharpens = true};
    WPX_TRY(check_fields("sharpen", both, ""));
    WPX_TRY(complete("sharpen", &both, "", src->format));
    WPX_TRY(wpx_read_optional("sharpen", "amount", params.amount, 1, -WPX_MAX_AMOUNT,
                              WPX_MAX_AMOUNT, &sharpen.amount));
    WPX_TRY(wpx_check_flag("sharpen", "precise", params.precise));
    WPX_TRY(wpx_read_edge("sharpen", params.border, WPX_BORDER_REFLECT101, params.border_value,
                          src->format, &sharpen.edge));
    /* A filter would multiply an infinity by the amount of 0, and make NaN. */
    if ((float)sharpen.amount == 0)
        return wpx_copy_plan("sharpen", context, src->format, plan);
    wpx_gaussian_sample(both.size, both.sigma, &gaussian);
    return wpx_plan_gaussian(context, src, &sharpen, plan);
}

static const wpx_operation blur_operation = {.name = "blur", .prepare = prepare_blur};
static const wpx_operation sharpen_operation = {.name = "sharpen", .prepare = prepare_sharpen};

wpx_status wpx_blur(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                    const wpx_blur_params *params) {
    return wpx_run_once(&blur_operation, context, WPX_ONE_TO_ONE(src, dst, params));
}

wpx_status wpx_blur_plan(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                         const wpx_blur_params *params, wpx_plan **plan) {
    return wpx_plan_create(&blur_operation, context, WPX_ONE_TO_ONE(src, dst, params), plan);
}

wpx_status wpx_sharpen(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                       const wpx_sharpen_params *params) {
    return wpx_run_once(&sharpen_operation, context, WPX_ONE_TO_ONE(src, dst, params));
}

wpx_status wpx_sharpen_plan(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                            const wpx_sharpen_params *params, wpx_plan **plan) {
    return wpx_plan_create(&sharpen_operation, context, WPX_ONE_TO_ONE(src, dst, params), plan);
}
