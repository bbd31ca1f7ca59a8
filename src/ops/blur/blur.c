/* Blur and sharpen: each checks its parameters and turns them into a separable filter. */
#include <float.h>
#include <warpix/blur.h>
#include <warpix/sharpen.h>

#include "core/error.h"
#include "core/params.h"
#include "core/validate.h"
#include "ops/blur/gaussian.h"
#include "ops/channels/shuffle.h"

typedef struct gaussian {
    double sigma;
    int32_t size;
} gaussian;

/* What the two operations ask for, once checked. */
typedef struct request {
    const char *operation;
    gaussian x;
    gaussian y;
    wpx_edge edge;
    bool precise;
    wpx_finish finish;
} request;

/* `suffix` is "", "_x" or "_y": the end of the fields' names. */
static wpx_status check_fields(const char *operation, gaussian given, const char *suffix) {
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
static wpx_status complete(const char *operation, gaussian *axis, const char *suffix,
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

static wpx_status choose_axis(gaussian both, gaussian own, const char *suffix, wpx_format format,
                              gaussian *axis) {
    WPX_TRY(check_fields("blur", own, suffix));
    *axis = (gaussian){own.sigma > 0 ? own.sigma : both.sigma, own.size ? own.size : both.size};
    if (axis->sigma == 0 && axis->size == 0)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "blur: sigma and size are both 0 along %s: give sigma or size, or set "
                        "size%s to 1 to leave that axis alone",
                        suffix + 1, suffix);
    return complete("blur", axis, own.sigma > 0 ? suffix : "", format);
}

static wpx_status plan_filter(const wpx_context *context, const wpx_image *src,
                              const request *wanted, wpx_plan **plan) {
    wpx_type type = wpx_format_type(src->format);
    /* Sharpening would magnify the error of 16-bit taps beyond a u16's last place. */
    bool has_fixed_taps = type == WPX_TYPE_U8 || (type == WPX_TYPE_U16 && !wanted->finish.sharpens);
    int32_t bits = has_fixed_taps && !wanted->precise ? 8 * wpx_sample_bytes(type) : 0;

    wpx_separable *filter;
    WPX_TRY(wpx_separable_alloc(wanted->operation, wanted->x.size + wanted->y.size, &filter));
    wpx_tap *taps = wpx_separable_taps(filter);
    int32_t x_count = wpx_gaussian_taps(wanted->x.size, wanted->x.sigma, bits, taps);
    int32_t y_count = wpx_gaussian_taps(wanted->y.size, wanted->y.sigma, bits, taps + x_count);
    filter->fraction_bits = bits;
    filter->edge = wanted->edge;
    filter->finish = wanted->finish;
    filter->x = (wpx_axis){taps, x_count, x_count / 2};
    filter->y = (wpx_axis){taps + x_count, y_count, y_count / 2};

    static const char *const variants[][2] = {
        {"u8", "u8_precise"}, {"u16", "u16_precise"}, {"f32", "f32"}};
    wpx_separable_choose_kernel(filter, context, src,
                                variants[type - WPX_TYPE_U8][has_fixed_taps && wanted->precise]);
    *plan = &filter->plan;
    return WPX_OK;
}

static wpx_status prepare_blur(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    const wpx_image *src = call->src[0].image;
    wpx_blur_params params;
    WPX_TRY(wpx_check_same_format("blur", src, call->dst[0].image));
    WPX_TRY(WPX_READ_PARAMS("blur", blur, border_value, call->params, &params));
    request blur = {"blur", .precise = params.precise, .finish = {.bias = WPX_NO_BIAS}};
    gaussian both = {params.sigma, params.size};
    WPX_TRY(check_fields("blur", both, ""));
    WPX_TRY(
        choose_axis(both, (gaussian){params.sigma_x, params.size_x}, "_x", src->format, &blur.x));
    WPX_TRY(
        choose_axis(both, (gaussian){params.sigma_y, params.size_y}, "_y", src->format, &blur.y));
    WPX_TRY(wpx_check_flag("blur", "precise", params.precise));
    WPX_TRY(wpx_read_edge("blur", params.border, WPX_BORDER_REFLECT101, params.border_value,
                          src->format, &blur.edge));
    return plan_filter(context, src, &blur, plan);
}

static wpx_status prepare_sharpen(const wpx_context *context, const wpx_call *call,
                                  wpx_plan **plan) {
    const wpx_image *src = call->src[0].image;
    wpx_sharpen_params params;
    double amount;
    WPX_TRY(wpx_check_same_format("sharpen", src, call->dst[0].image));
    WPX_TRY(WPX_READ_PARAMS("sharpen", sharpen, border_value, call->params, &params));
    request sharpen = {"sharpen", .x = {params.sigma, params.size}, .precise = params.precise};
    WPX_TRY(check_fields("sharpen", sharpen.x, ""));
    WPX_TRY(complete("sharpen", &sharpen.x, "", src->format));
    WPX_TRY(wpx_read_optional("sharpen", "amount", params.amount, 1, -WPX_MAX_AMOUNT,
                              WPX_MAX_AMOUNT, &amount));
    WPX_TRY(wpx_check_flag("sharpen", "precise", params.precise));
    WPX_TRY(wpx_read_edge("sharpen", params.border, WPX_BORDER_REFLECT101, params.border_value,
                          src->format, &sharpen.edge));
    /* A filter would multiply an infinity by the amount of 0, and make NaN. */
    if ((float)amount == 0)
        return wpx_copy_plan("sharpen", context, src->format, plan);
    sharpen.y = sharpen.x;
    sharpen.finish = (wpx_finish){.sharpens = true, .amount = (float)amount};
    return plan_filter(context, src, &sharpen, plan);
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
