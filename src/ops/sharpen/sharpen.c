#include <warpix/sharpen.h>

#include "engine/mix.h"
#include "kernels/gaussian/arithmetic.h"

static const wpx_parameter parameters[] = {
    {WPX_FIELD(sharpen, sigma, "S", NUMBER), .help = "of the blur, in pixels",
     WPX_RANGE(0, DBL_MAX), .fallback_text = "from size, or 1", .rules = WPX_RULE_ABOVE_LEAST},
    {WPX_FIELD(sharpen, size, "N", INTEGER), .help = "taps, an odd number",
     WPX_RANGE(1, WPX_MAX_TAPS), .fallback_text = "from sigma", .rules = WPX_RULE_ODD},
    {WPX_FIELD(sharpen, amount, "A", OPTIONAL), .help = "how much of the detail is added",
     WPX_RANGE(-WPX_MAX_AMOUNT, WPX_MAX_AMOUNT), .fallback = 1},
    {WPX_FIELD(sharpen, precise, NULL, FLAG), .help = "never use fixed-point taps for 8 bits"},
    WPX_BORDER_PARAMETER(sharpen, .fallback = WPX_BORDER_REFLECT101),
    WPX_BORDER_VALUE_PARAMETER(sharpen),
    {0},
};

static wpx_status complete(void *params) {
    wpx_sharpen_params *sharpen = params;
    if (sharpen->sigma == 0 && sharpen->size == 0)
        sharpen->sigma = 1;
    return wpx_check_border("sharpen", sharpen->border, sharpen->border_value);
}

static wpx_status plan_stage(const wpx_request *request, const void *params, wpx_stage **stage) {
    const wpx_sharpen_params *sharpen = params;
    int32_t size = sharpen->size;
    WPX_TRY(wpx_complete_size(request, "sigma", sharpen->sigma, &size));
    /* A filter would multiply an infinity by the amount of 0, and make NaN. */
    if ((float)sharpen->amount.value == 0)
        return WPX_OK;
    wpx_gaussian gaussian;
    wpx_gaussian_sample(size, sharpen->sigma, &gaussian);
    wpx_blur_request wanted = {
        &gaussian,
        &gaussian,
        wpx_make_edge(sharpen->border, sharpen->border_value, request->src.type),
        .precise = sharpen->precise,
        .sharpens = true,
        .amount = sharpen->amount.value};
    return wpx_plan_gaussian(request, &wanted, stage);
}

/* The taps are those of the source's own type, since the amount magnifies any further ones. */
static wpx_status describe(const wpx_request *request, void *params, wpx_mix **mix) {
    wpx_sharpen_params *sharpen = params;
    WPX_TRY(wpx_complete_size(request, "sigma", sharpen->sigma, &sharpen->size));
    wpx_gaussian gaussian;
    wpx_gaussian_sample(sharpen->size, sharpen->sigma, &gaussian);
    WPX_TRY(wpx_mix_of_gaussians(request, &gaussian, &gaussian, mix));
    (*mix)->kind = WPX_MIX_SHARPENING;
    (*mix)->amount = sharpen->amount.value;
    return WPX_OK;
}

const wpx_descriptor wpx_sharpen_descriptor = {
    {"sharpen", "Unsharp mask", "The result is picture + amount * (picture - blurred picture).",
     WPX_OPERATION_FILTER, .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(sharpen, border_value),
    .complete = complete,
    .plan = plan_stage,
    .describe = describe,
};

wpx_status wpx_sharpen(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                       const wpx_sharpen_params *params) {
    return wpx_run_operation(&wpx_sharpen_descriptor, context, src, dst, params);
}

wpx_status wpx_sharpen_plan(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                            const wpx_sharpen_params *params, wpx_plan **plan) {
    return wpx_plan_operation(&wpx_sharpen_descriptor, context, src, dst, params, plan);
}

wpx_status wpx_chain_sharpen(wpx_chain *chain, const wpx_sharpen_params *params) {
    return wpx_chain_operation(&wpx_sharpen_descriptor, chain, params);
}
