#include "meaning/mixers.h"

#include "base/params.h"
#include "kernels/gaussian/gaussian.h"
#include "ops/convolve/weights.h"

/* A float blur has this many taps for each sigma, which is more than one of u8 has. */
#define FLOAT_TAPS_PER_SIGMA 8

/* Weights such as 0.111111 are meant to add up to 1. */
#define GAIN_SLACK 1e-5

bool uses_outside(const mixer *self, wpx_border border) {
    return border == WPX_BORDER_CONSTANT || self->whole.kind == PASS_REMAP;
}

/* The other operations refuse a value that their border does not use. */
#define WITH_BORDER(params)                                                                        \
    ((params).border = border,                                                                     \
     memcpy((params).border_value, has_value ? outside : zeros, sizeof zeros), &(params))

wpx_status run_pass(wpx_context *context, pass operation, const wpx_image *src,
                    const wpx_image *dst, wpx_border border, const double outside[4]) {
    static const double zeros[4];
    bool has_value = border == WPX_BORDER_CONSTANT || operation.kind == PASS_REMAP;
    switch (operation.kind) {
    case PASS_BLUR:
        return wpx_blur(context, src, dst, WITH_BORDER(operation.blur));
    case PASS_SHARPEN:
        return wpx_sharpen(context, src, dst, WITH_BORDER(operation.sharpen));
    case PASS_CONVOLVE:
        return wpx_convolve(context, src, dst, WITH_BORDER(operation.convolve));
    case PASS_SWIRL:
        return wpx_swirl(context, src, dst, WITH_BORDER(operation.swirl));
    case PASS_REMAP:
        break;
    }
    return wpx_remap(context, src, dst, &operation.maps[0], &operation.maps[1],
                     WITH_BORDER(operation.remap));
}

/* A sigma that suits u8 must not pass the limit of taps when the work is done in floats. */
static int32_t size_for_floats(double sigma, int32_t size) {
    return size == 0 && FLOAT_TAPS_PER_SIGMA * sigma + 1 >= WPX_MAX_TAPS ? WPX_MAX_TAPS : size;
}

static pass float_blur(wpx_blur_params params) {
    params.size_x = size_for_floats(params.sigma_x > 0 ? params.sigma_x : params.sigma,
                                    params.size_x ? params.size_x : params.size);
    params.size_y = size_for_floats(params.sigma_y > 0 ? params.sigma_y : params.sigma,
                                    params.size_y ? params.size_y : params.size);
    return (pass){PASS_BLUR, .blur = params};
}

wpx_status meaning_blur(meaning_call *call, wpx_blur_params params, meaning_pixel outside) {
    /* OpenCV knows nothing of alpha. */
    call->channels_alone |= params.like == WPX_LIKE_OPENCV;
    mixer blur = {MIXER_AVERAGE, .whole = {PASS_BLUR, .blur = params},
                  .weights = float_blur(params), .gain = 1, .border = params.border};
    return mix(call, &blur, outside);
}

wpx_status meaning_sharpen(meaning_call *call, wpx_sharpen_params params, meaning_pixel outside) {
    /* The taps are those of the picture's own type, since the amount magnifies any further ones. */
    double size = wpx_gaussian_size(params.sigma, wpx_format_type(call->src->image->format));
    wpx_blur_params blur = {WPX_PARAMS_INIT(blur), .sigma = params.sigma,
                            .size = params.size ? params.size : (int32_t)fmin(size, WPX_MAX_TAPS)};
    mixer sharpen = {MIXER_SHARPEN,
                     .whole = {PASS_SHARPEN, .sharpen = params},
                     .weights = {PASS_BLUR, .blur = blur},
                     .gain = 1,
                     .amount = wpx_is_given(params.amount) ? params.amount.value : 1,
                     .overshoots = true,
                     .border = params.border};
    return mix(call, &sharpen, outside);
}

/* 0 unless all the weights have one sign. */
static double sum_of_one_sign(const double *weights, int32_t count) {
    double sum = 0;
    double magnitude = 0;
    for (int32_t i = 0; i < count; i++) {
        sum += weights[i];
        magnitude += fabs(weights[i]);
    }
    return fabs(sum) == magnitude ? sum : 0;
}

/* What the kernel multiplies its mean by, or 0 if it is a difference. */
static double gain_of(const wpx_convolve_params *params) {
    if (params->named)
        return params->named == WPX_KERNEL_BOX;
    double sum = params->weights ? sum_of_one_sign(params->weights, params->width * params->height)
                                 : sum_of_one_sign(params->weights_x, params->width) *
                                       sum_of_one_sign(params->weights_y, params->height);
    return params->normalize ? sum != 0 : sum;
}

static double sum_of(const wpx_weight_list *list) {
    double sum = 0;
    for (int32_t i = 0; i < list->count; i++)
        sum += wpx_listed_weight(list, i);
    return sum;
}

bool meaning_keeps_levels(wpx_convolve_params params) {
    if (params.bias != 0 || wpx_check_weights(&params) != WPX_OK)
        return false;
    wpx_weights weights = wpx_weights_of(&params);
    double gain =
        weights.separable ? sum_of(&weights.x) * sum_of(&weights.y) : sum_of(&weights.by_rows);
    return fabs(gain - 1) <= GAIN_SLACK;
}

wpx_status meaning_convolve(meaning_call *call, wpx_convolve_params params, meaning_pixel outside) {
    double gain = gain_of(&params);
    mixer convolve = {gain != 0 ? MIXER_AVERAGE : MIXER_DIFFERENCE,
                      .whole = {PASS_CONVOLVE, .convolve = params}, .gain = gain,
                      .bias = params.bias, .border = params.border};
    params.bias = 0;
    params.normalize |= gain != 0;
    convolve.weights = (pass){PASS_CONVOLVE, .convolve = params};
    params.named = WPX_KERNEL_BOX;
    params.weights = params.weights_x = params.weights_y = NULL;
    convolve.footprint = (pass){PASS_CONVOLVE, .convolve = params};
    return mix(call, &convolve, outside);
}

static mixer describe_warp(pass warp, wpx_interpolation interpolation, wpx_border border) {
    return (mixer){MIXER_WARP,
                   warp,
                   warp,
                   warp,
                   .gain = 1,
                   .overshoots = interpolation == WPX_INTERPOLATION_CUBIC,
                   .border = border};
}

wpx_status meaning_swirl(meaning_call *call, wpx_swirl_params params, meaning_pixel outside) {
    mixer swirl =
        describe_warp((pass){PASS_SWIRL, .swirl = params}, params.interpolation, params.border);
    swirl.footprint.swirl.interpolation = WPX_INTERPOLATION_NEAREST;
    return mix(call, &swirl, outside);
}

wpx_status meaning_remap(meaning_call *call, const wpx_image maps[2], wpx_remap_params params,
                         meaning_pixel outside) {
    mixer remap = describe_warp((pass){PASS_REMAP, .remap = params, .maps = maps},
                                params.interpolation, params.border);
    remap.footprint.remap.interpolation = WPX_INTERPOLATION_NEAREST;
    return mix(call, &remap, outside);
}
