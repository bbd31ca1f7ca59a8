/* Checks a swirl's parameters and turns them into a field. */
#include <float.h>

#include "base/error.h"
#include "base/params.h"
#include "core/validate.h"
#include "kernels/gather/warp.h"

/* Within these, no float in the field's formulas overflows or leaves its polynomial's range. */
#define MAX_STRENGTH 1e6
#define MAX_FACTOR 1e6
#define MAX_CENTER 1e9
#define LEAST_RADIUS 1e-6

static wpx_status refuse_if_set(bool is_set, const char *field, double value,
                                wpx_swirl_style style) {
    static const char *const names[] = {[WPX_SWIRL_EXPONENTIAL] = "exponential",
                                        [WPX_SWIRL_QUADRATIC] = "quadratic",
                                        [WPX_SWIRL_HYPERBOLIC] = "hyperbolic"};
    if (!is_set)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_ARGUMENT,
                    "swirl: %s is %g, which the %s style does not use: leave it out, or choose "
                    "another style",
                    field, value, names[style]);
}

static wpx_status check_unused(const wpx_swirl_params *params, wpx_swirl_style style) {
    bool exponential = style == WPX_SWIRL_EXPONENTIAL;
    bool hyperbolic = style == WPX_SWIRL_HYPERBOLIC;
    WPX_TRY(refuse_if_set(hyperbolic && wpx_is_given(params->strength), "strength",
                          params->strength.value, style));
    WPX_TRY(refuse_if_set(!exponential && wpx_is_given(params->radius), "radius",
                          params->radius.value, style));
    WPX_TRY(
        refuse_if_set(!exponential && params->rotation != 0, "rotation", params->rotation, style));
    return refuse_if_set(!hyperbolic && wpx_is_given(params->factor), "factor",
                         params->factor.value, style);
}

/* Sets the scales, so that wpx_swirl_angle's distance is in the style's own unit. */
static wpx_status read_scales(const wpx_swirl_params *params, double width, double height,
                              wpx_swirl_field *field) {
    double radius;
    double factor;
    WPX_TRY(wpx_read_optional("swirl", "radius", params->radius, WPX_MIN(width, height) / 2,
                              -DBL_MAX, DBL_MAX, &radius));
    if (radius <= 0)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "swirl: radius is %g: use a number of pixels above 0",
                        radius);
    WPX_TRY(wpx_read_optional("swirl", "factor", params->factor, 0.005, 0, MAX_FACTOR, &factor));

    double halvings_per_pixel = 5 / (WPX_MAX(radius, LEAST_RADIUS) * M_LN2 * M_LN2);
    double scale = field->style == WPX_SWIRL_HYPERBOLIC ? factor * M_PI : halvings_per_pixel;
    bool elliptic = field->style == WPX_SWIRL_QUADRATIC;
    field->scale_x = (float)(elliptic ? 2 / width : scale);
    field->scale_y = (float)(elliptic ? 2 / height : scale);
    field->y_to_x = (float)(elliptic ? width / height : 1);
    field->x_to_y = (float)(elliptic ? height / width : 1);
    return WPX_OK;
}

static wpx_status read_field(const wpx_swirl_params *params, const wpx_image *src,
                             wpx_swirl_field *field) {
    if ((uint32_t)params->style > WPX_SWIRL_HYPERBOLIC)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "swirl: style is %d: use WPX_SWIRL_EXPONENTIAL, QUADRATIC or HYPERBOLIC",
                        params->style);
    wpx_swirl_style style = params->style ? params->style : WPX_SWIRL_EXPONENTIAL;
    double center_x;
    double center_y;
    double strength;
    WPX_TRY(check_unused(params, style));
    WPX_TRY(wpx_read_optional("swirl", "center_x", params->center_x, src->width / 2.0, -MAX_CENTER,
                              MAX_CENTER, &center_x));
    WPX_TRY(wpx_read_optional("swirl", "center_y", params->center_y, src->height / 2.0, -MAX_CENTER,
                              MAX_CENTER, &center_y));
    WPX_TRY(wpx_read_optional("swirl", "strength", params->strength, 1, -MAX_STRENGTH, MAX_STRENGTH,
                              &strength));
    WPX_TRY(wpx_check_range("swirl", "rotation", params->rotation, -DBL_MAX, DBL_MAX));
    *field = (wpx_swirl_field){.style = style,
                               .center_x = (float)center_x,
                               .center_y = (float)center_y,
                               .strength = (float)(strength / M_PI),
                               .rotation = (float)remainder(params->rotation / M_PI, 2)};
    return read_scales(params, src->width, src->height, field);
}

static wpx_status prepare(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    const wpx_image *src = call->src[0].image;
    wpx_swirl_params params = {0};
    wpx_warp warp;
    WPX_TRY(wpx_check_same_format("swirl", src, call->dst[0].image));
    if (call->params)
        WPX_TRY(WPX_READ_PARAMS("swirl", swirl, border_value, call->params, &params));
    WPX_TRY(read_field(&params, src, &warp.swirl));
    bool hyperbolic = params.style == WPX_SWIRL_HYPERBOLIC;
    WPX_TRY(wpx_read_interpolation(
        "swirl", params.interpolation,
        hyperbolic ? WPX_INTERPOLATION_NEAREST : WPX_INTERPOLATION_LINEAR, &warp.taps));
    WPX_TRY(wpx_read_edge("swirl", params.border,
                          hyperbolic ? WPX_BORDER_REPLICATE : WPX_BORDER_REFLECT101,
                          params.border_value, src->format, &warp.edge));
    return wpx_warp_plan("swirl", context, &warp, plan);
}

wpx_status wpx_swirl(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                     const wpx_swirl_params *params) {
    static const wpx_operation swirl = {.name = "swirl", .prepare = prepare};
    return wpx_run_once(&swirl, context, WPX_ONE_TO_ONE(src, dst, params));
}
