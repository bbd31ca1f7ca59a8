#include <warpix/color.h>

#include "engine/descriptor.h"
#include "kernels/bayer/bayer.h"

#define NAME "demosaic"

static const char *const pattern_names[] = {"rggb", "grbg", "gbrg", "bggr", NULL};

static const wpx_parameter parameters[] = {
    {WPX_FIELD(demosaic, pattern, "PATTERN", CHOICE),
     .help = "the colours of the top left 2x2 pixels", .choices = pattern_names,
     .rules = WPX_RULE_REQUIRED},
    {0},
};

static wpx_status complete(void *params) {
    if (!((wpx_demosaic_params *)params)->pattern)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`pattern` has no default: give the colours of the top left 2x2 pixels, "
                          "row by row: rggb, grbg, gbrg or bggr");
    return WPX_OK;
}

static wpx_status shape(const wpx_arguments *step) {
    const wpx_image *src = step->src;
    if (wpx_format_channels(src->format) != 1)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        NAME ": src is %s: give the sensor's mosaic, which has one channel",
                        wpx_format_name(src->format));
    if (src->width < 3 || src->height < 3)
        return WPX_FAIL(WPX_ERROR_MISMATCH, NAME ": src is %dx%d: give at least 3x3 pixels",
                        src->width, src->height);
    step->result->format = wpx_format_make(wpx_format_type(src->format), 3);
    /* Stating more than the views do would make a chain differ from its steps. */
    step->result->order =
        src->order || (step->dst && step->dst->order) ? WPX_ORDER_RGB : WPX_ORDER_DEFAULT;
    return WPX_OK;
}

static wpx_status plan(const wpx_request *request, const void *params, wpx_stage **stage) {
    int32_t red = (int32_t)((const wpx_demosaic_params *)params)->pattern - WPX_BAYER_RGGB;
    return wpx_plan_bayer(request, (wpx_mosaic){red % 2, red / 2}, stage);
}

const wpx_descriptor wpx_demosaic_descriptor = {
    {NAME, "Make RGB from a sensor's Bayer mosaic",
     "Each missing colour is the mean of its nearest samples, as in OpenCV's bilinear\n"
     "method. The pattern that OpenCV calls BayerBG is rggb.",
     WPX_OPERATION_FILTER, .types = 1 << WPX_TYPE_U8 | 1 << WPX_TYPE_U16},
    parameters,
    WPX_PARAMS_OF(demosaic, pattern),
    .sets_order = true,
    .complete = complete,
    .shape = shape,
    .plan = plan,
};

wpx_status wpx_demosaic(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                        const wpx_demosaic_params *params) {
    return wpx_run_operation(&wpx_demosaic_descriptor, context, src, dst, params);
}

wpx_status wpx_chain_demosaic(wpx_chain *chain, const wpx_demosaic_params *params) {
    return wpx_chain_operation(&wpx_demosaic_descriptor, chain, params);
}
