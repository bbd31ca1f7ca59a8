/* Checks a remap's maps and parameters. */
#include "base/error.h"
#include "base/params.h"
#include "core/validate.h"
#include "kernels/gather/warp.h"

static wpx_status check_maps(const wpx_image *map_x, const wpx_image *map_y) {
    if (map_x->format != WPX_F32C1 && map_x->format != WPX_F32C2)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "remap: map_x is %s: use f32x1, or f32x2 for x and y together",
                        wpx_format_name(map_x->format));
    if (map_x->format == WPX_F32C2 && map_y)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "remap: map_x is f32x2, which holds y too: pass NULL for map_y");
    if (map_x->format == WPX_F32C1 && !map_y)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "remap: map_y is NULL, but map_x is f32x1: pass both "
                                            "maps, or x and y together in an f32x2 map_x");
    if (map_y && map_y->format != WPX_F32C1)
        return WPX_FAIL(WPX_ERROR_MISMATCH, "remap: map_y is %s: use f32x1",
                        wpx_format_name(map_y->format));
    return WPX_OK;
}

/* Here every border has a value, for the positions that are no place at all, and a float's may be
 * NaN to mark them. */
static wpx_status read_edge(const wpx_remap_params *params, wpx_format format, wpx_edge *edge) {
    bool floats = wpx_format_type(format) == WPX_TYPE_F32;
    double numbers[WPX_MAX_CHANNELS] = {0};
    WPX_TRY(wpx_read_edge("remap", params->border, WPX_BORDER_CONSTANT, numbers, format, edge));
    wpx_border border = edge->border;
    for (int c = 0; c < WPX_MAX_CHANNELS; c++)
        numbers[c] = floats && isnan(params->border_value[c]) ? 0 : params->border_value[c];
    WPX_TRY(wpx_read_edge("remap", WPX_BORDER_CONSTANT, border, numbers, format, edge));
    edge->border = border;
    for (int c = 0; c < WPX_MAX_CHANNELS; c++)
        if (isnan(params->border_value[c]))
            wpx_store_sample(edge->pixel, c, WPX_TYPE_F32, NAN);
    return WPX_OK;
}

static wpx_status prepare(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    const wpx_image *src = call->src[0].image;
    wpx_remap_params params = {0};
    wpx_warp warp = {0};
    WPX_TRY(wpx_check_same_format("remap", src, call->dst[0].image));
    WPX_TRY(check_maps(call->src[1].image, call->src[2].image));
    if (call->params)
        WPX_TRY(WPX_READ_PARAMS("remap", remap, border_value, call->params, &params));
    WPX_TRY(wpx_check_reserved("remap", params.reserved));
    WPX_TRY(wpx_read_interpolation("remap", params.interpolation, WPX_INTERPOLATION_LINEAR,
                                   &warp.taps));
    WPX_TRY(read_edge(&params, src->format, &warp.edge));
    return wpx_warp_plan("remap", context, &warp, plan);
}

wpx_status wpx_remap(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                     const wpx_image *map_x, const wpx_image *map_y,
                     const wpx_remap_params *params) {
    static const wpx_operation remap = {.name = "remap", .prepare = prepare, .resamples = true};
    wpx_call call = {.src = {{"src", src}, {"map_x", map_x}, {map_y ? "map_y" : NULL, map_y}},
                     .dst = {{"dst", dst}},
                     .params = params};
    return wpx_run_once(&remap, context, &call);
}
