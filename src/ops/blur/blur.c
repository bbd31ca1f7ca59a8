#include <warpix/blur.h>

#include "engine/mix.h"
#include "kernels/gaussian/arithmetic.h"

#define SIGMA(field, ...)                                                                          \
    { WPX_FIELD(blur, field, "S", NUMBER), WPX_RANGE(0, DBL_MAX), __VA_ARGS__ }
#define SIZE(field, ...)                                                                           \
    {                                                                                              \
        WPX_FIELD(blur, field, "N", INTEGER), WPX_RANGE(0, WPX_MAX_TAPS), .rules = WPX_RULE_ODD,   \
                                                                          __VA_ARGS__              \
    }

static const wpx_parameter parameters[] = {
    SIGMA(sigma, .help = "standard deviation in pixels", .fallback_text = "from the size"),
    SIGMA(sigma_x, .help = "along x alone", .fallback_text = "sigma"),
    SIGMA(sigma_y, .help = "along y alone", .fallback_text = "sigma"),
    SIZE(size, .help = "taps, an odd number", .fallback_text = "from sigma"),
    SIZE(size_x, .help = "along x; 1 leaves that axis alone", .fallback_text = "size"),
    SIZE(size_y, .help = "along y; 1 leaves that axis alone", .fallback_text = "size"),
    {WPX_FIELD(blur, precise, NULL, FLAG), .help = "within 1 of the exact result at any size"},
    {WPX_FIELD(blur, like, "LIBRARY", CHOICE),
     .help = "its bytes at any size, not weighed by alpha",
     .choices = (const char *const[]){"opencv", NULL}, .fallback_text = "none"},
    WPX_BORDER_PARAMETER(blur, .fallback = WPX_BORDER_REFLECT101),
    WPX_BORDER_VALUE_PARAMETER(blur),
    {0},
};

static wpx_status check_axis(const wpx_blur_params *blur, double sigma, int32_t size, char axis) {
    if (sigma > 0 || size || blur->sigma > 0 || blur->size)
        return WPX_OK;
    return WPX_REFUSE(WPX_ERROR_ARGUMENT, "blur",
                      "`sigma_%c` and `size_%c` are both left out: give one, or set `size_%c` to 1 "
                      "to leave that axis alone",
                      axis, axis, axis);
}

static wpx_status complete(void *params) {
    const wpx_blur_params *blur = params;
    if (blur->sigma + blur->sigma_x + blur->sigma_y == 0 &&
        blur->size + blur->size_x + blur->size_y == 0)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, "blur",
                          "`sigma` and `size` are both 0 or left out: give one above 0");
    WPX_TRY(check_axis(blur, blur->sigma_x, blur->size_x, 'x'));
    WPX_TRY(check_axis(blur, blur->sigma_y, blur->size_y, 'y'));
    if (blur->like && blur->precise)
        return WPX_REFUSE(
            WPX_ERROR_ARGUMENT, "blur",
            "`like` asks for OpenCV's bytes, and `precise` for finer ones: leave one of them out");
    return wpx_check_border("blur", blur->border, blur->border_value);
}

typedef struct axis {
    double sigma;
    int32_t size;
} axis;

/* `own` and `own_name` are what was given for this axis alone. */
static wpx_status choose_axis(const wpx_request *request, const wpx_blur_params *blur, axis own,
                              const char *own_name, axis *chosen) {
    *chosen = (axis){own.sigma > 0 ? own.sigma : blur->sigma, own.size ? own.size : blur->size};
    return wpx_complete_size(request, own.sigma > 0 ? own_name : "sigma", chosen->sigma,
                             &chosen->size);
}

static wpx_status plan_stage(const wpx_request *request, const void *params, wpx_stage **stage) {
    const wpx_blur_params *blur = params;
    axis x;
    axis y;
    WPX_TRY(choose_axis(request, blur, (axis){blur->sigma_x, blur->size_x}, "sigma_x", &x));
    WPX_TRY(choose_axis(request, blur, (axis){blur->sigma_y, blur->size_y}, "sigma_y", &y));
    wpx_gaussian along;
    wpx_gaussian down;
    wpx_blur_request wanted = {
        &along, &along, wpx_make_edge(blur->border, blur->border_value, request->src.type),
        .precise = blur->precise, .like_opencv = blur->like == WPX_LIKE_OPENCV};
    wpx_gaussian_sample(x.size, x.sigma, &along);
    if (y.size != x.size || y.sigma != x.sigma) {
        wpx_gaussian_sample(y.size, y.sigma, &down);
        wanted.y = &down;
    }
    return wpx_plan_gaussian(request, &wanted, stage);
}

/* Floats get more taps for a sigma than u8 does, but a sigma that suits u8 is not refused. */
static wpx_status sample_for_floats(const wpx_request *request, const wpx_blur_params *blur,
                                    double sigma, const char *name, int32_t *size,
                                    wpx_gaussian *gaussian) {
    axis chosen;
    WPX_TRY(choose_axis(request, blur, (axis){sigma, *size}, name, &chosen));
    *size = *size || blur->size
                ? chosen.size
                : (int32_t)fmin(wpx_gaussian_size(chosen.sigma, WPX_TYPE_F32), WPX_MAX_TAPS);
    wpx_gaussian_sample(*size, chosen.sigma, gaussian);
    return WPX_OK;
}

static wpx_status describe(const wpx_request *request, void *params, wpx_mix **mix) {
    wpx_blur_params *blur = params;
    wpx_gaussian x;
    wpx_gaussian y;
    WPX_TRY(sample_for_floats(request, blur, blur->sigma_x, "sigma_x", &blur->size_x, &x));
    WPX_TRY(sample_for_floats(request, blur, blur->sigma_y, "sigma_y", &blur->size_y, &y));
    WPX_TRY(wpx_mix_of_gaussians(request, &x, &y, mix));
    (*mix)->ignores_alpha = blur->like == WPX_LIKE_OPENCV;
    return WPX_OK;
}

const wpx_descriptor wpx_blur_descriptor = {
    {"blur", "Gaussian blur",
     "Give a sigma, a size or both. Up to 31 taps for 8 bits, and 129 for 16, the\n"
     "result is that of OpenCV's GaussianBlur. With more, it is within 1 of the exact\n"
     "result.",
     WPX_OPERATION_FILTER, .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(blur, border_value),
    .reserved = {offsetof(wpx_blur_params, reserved)},
    .complete = complete,
    .plan = plan_stage,
    .describe = describe,
};

wpx_status wpx_blur(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                    const wpx_blur_params *params) {
    return wpx_run_operation(&wpx_blur_descriptor, context, src, dst, params);
}

wpx_status wpx_blur_plan(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                         const wpx_blur_params *params, wpx_plan **plan) {
    return wpx_plan_operation(&wpx_blur_descriptor, context, src, dst, params, plan);
}

wpx_status wpx_chain_blur(wpx_chain *chain, const wpx_blur_params *params) {
    return wpx_chain_operation(&wpx_blur_descriptor, chain, params);
}
