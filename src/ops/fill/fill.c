/* A fill is a shuffle whose channels are all constants. */
#include <float.h>
#include <warpix/channels.h>

#include "base/error.h"
#include "kernels/shuffle/shuffle.h"
#include "pixel/sample.h"

typedef struct fill_params {
    const double *values;
    int32_t count;
} fill_params;

static wpx_status check_value(int32_t index, double value, wpx_format format) {
    wpx_type type = wpx_format_type(format);
    if (type == WPX_TYPE_F32) {
        if (!isfinite(value) || fabs(value) <= FLT_MAX)
            return WPX_OK;
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "fill: values[%d] is %.10g: for %s, use a number that a float holds", index,
                        value, wpx_format_name(format));
    }
    if (value >= 0 && value <= wpx_sample_max(type) && value == floor(value))
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_ARGUMENT,
                    "fill: values[%d] is %.10g: for %s, use a whole number from 0 to %g", index,
                    value, wpx_format_name(format), wpx_sample_max(type));
}

static wpx_status prepare(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    const fill_params *params = call->params;
    wpx_format format = call->dst[0].image->format;
    wpx_type type = wpx_format_type(format);
    wpx_routes routes = {.outputs = wpx_format_channels(format)};
    if (!params->values)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "fill: values is NULL: pass an array of doubles");
    if (params->count != 1 && params->count != routes.outputs)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "fill: count is %d, but dst is %s: give one value, or one for each channel",
                        params->count, wpx_format_name(format));
    for (int32_t c = 0; c < routes.outputs; c++) {
        int32_t index = params->count == 1 ? 0 : c;
        WPX_TRY(check_value(index, params->values[index], format));
        wpx_route_constant(&routes, c, type, (float)params->values[index]);
    }
    return wpx_shuffle_plan("fill", context, type, &routes, plan);
}

wpx_status wpx_fill(wpx_context *context, const wpx_image *dst, const double *values,
                    int32_t count) {
    static const wpx_operation fill = {.name = "fill", .prepare = prepare};
    fill_params params = {values, count};
    return wpx_run_once(&fill, context, &(wpx_call){.dst = {{"dst", dst}}, .params = &params});
}
