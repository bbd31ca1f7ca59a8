#include "ops/resize/resizing.h"

#define LETTERBOX_GREY 114.0

enum {
    LEAST_SURE_SIDE = 16 /* in a smaller image, one pixel may well be meant */
};

const char *const wpx_fit_names[] = {"stretch", "inside", "crop", "letterbox", NULL};
const char *const wpx_filter_names[] = {"nearest", "box",     "bilinear", "hamming",
                                        "bicubic", "lanczos", "area",     NULL};
const char *const wpx_resize_like_names[] = {"opencv", "pillow", "pillow-12", "torchvision", NULL};

static wpx_status complete_fit(const char *operation, wpx_resize_params *params) {
    bool has_size = params->width || params->height;
    if (!params->fit)
        params->fit = params->shorter && has_size ? WPX_FIT_CROP : WPX_FIT_STRETCH;
    const char *fit = wpx_fit_names[params->fit - 1];
    if (params->shorter && params->fit != WPX_FIT_CROP &&
        (has_size || params->fit != WPX_FIT_STRETCH))
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                          "`shorter` is %d, which the %s fit does not use: leave it out, or set "
                          "`fit` to crop",
                          params->shorter, fit);
    bool needs_both = params->fit == WPX_FIT_CROP || params->fit == WPX_FIT_LETTERBOX;
    if (needs_both && params->width && !params->height)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                          "`height` is left out: the %s fit needs it as well as `width`", fit);
    if (needs_both && params->height && !params->width)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                          "`width` is left out: the %s fit needs it as well as `height`", fit);
    bool has_pad = params->pad_red.given || params->pad_green.given || params->pad_blue.given ||
                   params->pad_alpha.given;
    if (has_pad && params->fit != WPX_FIT_LETTERBOX &&
        !(params->fit == WPX_FIT_CROP && params->shorter))
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                          "`pad` is given, but the %s fit makes no padding: leave it out, or set "
                          "`fit` to letterbox",
                          fit);
    return WPX_OK;
}

static bool has_filter(wpx_like like, wpx_resize_filter filter) {
    if (filter == WPX_FILTER_AREA)
        return !like || like == WPX_LIKE_OPENCV;
    bool is_pillows_own = filter == WPX_FILTER_BOX || filter == WPX_FILTER_HAMMING;
    return !is_pillows_own || (like != WPX_LIKE_OPENCV && like != WPX_LIKE_TORCHVISION);
}

/* The nearest pixel has nothing to widen, and an area is as wide as it must be. */
static wpx_status complete_antialias(const char *operation, wpx_resize_params *params) {
    wpx_like like = params->like;
    bool is_chosen = params->antialias.given && params->filter != WPX_FILTER_NEAREST &&
                     params->filter != WPX_FILTER_AREA;
    bool antialias = is_chosen ? params->antialias.value != 0 : like != WPX_LIKE_OPENCV;
    params->antialias = (wpx_optional){antialias, params->antialias.given};
    if (antialias && like == WPX_LIKE_OPENCV)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                          "`antialias` is on, but OpenCV never widens that filter: leave it out, "
                          "or set `filter` to area");
    bool always_widens = like == WPX_LIKE_PILLOW || like == WPX_LIKE_PILLOW_12 ||
                         (like == WPX_LIKE_TORCHVISION && params->filter == WPX_FILTER_LANCZOS);
    if (!antialias && always_widens)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                          "`antialias` is off, but %s always widens the %s filter: leave it or "
                          "`like` out",
                          wpx_resize_like_names[like - 1], wpx_filter_names[params->filter - 1]);
    return WPX_OK;
}

wpx_status wpx_complete_resizing(const char *operation, wpx_resize_filter default_filter,
                                 wpx_resize_params *params) {
    WPX_TRY(complete_fit(operation, params));
    if (!params->filter)
        params->filter = params->like == WPX_LIKE_OPENCV || params->like == WPX_LIKE_TORCHVISION
                             ? WPX_FILTER_BILINEAR
                             : default_filter;
    if (!has_filter(params->like, params->filter))
        return WPX_REFUSE(
            WPX_ERROR_ARGUMENT, operation,
            "`filter` is %s, which %s does not have: choose another, or leave `like` out",
            wpx_filter_names[params->filter - 1], wpx_resize_like_names[params->like - 1]);
    return complete_antialias(operation, params);
}

static wpx_status describe_size(const wpx_arguments *step, const wpx_resize_params *params,
                                wpx_resizing *how) {
    bool needs_size = !params->shorter || params->fit == WPX_FIT_CROP;
    if (params->width || params->height || !needs_size)
        return WPX_OK;
    if (!step->dst)
        return WPX_REFUSE(
            WPX_ERROR_ARGUMENT, step->operation,
            params->fit == WPX_FIT_CROP || params->fit == WPX_FIT_LETTERBOX
                ? "`width` and `height` are left out: give both"
                : "`width` and `height` are left out: give one, or both, or `shorter`");
    how->size[WPX_X] = step->dst->width;
    how->size[WPX_Y] = step->dst->height;
    return WPX_OK;
}

bool wpx_pads_with_grey(const wpx_resize_params *params) {
    return params->fit == WPX_FIT_LETTERBOX && !params->pad_red.given &&
           params->filter != WPX_FILTER_NEAREST;
}

static wpx_status check_pad_sample(const wpx_arguments *step, wpx_type type, double value) {
    if (wpx_is_integer(type) ? wpx_round_to_type((float)value, type) == value
                             : isfinite(wpx_round_to_type((float)value, type)))
        return WPX_OK;
    return WPX_REFUSE(WPX_ERROR_ARGUMENT, step->operation,
                      "`pad` has %.10g, which is no sample of %s: give the padding as the source "
                      "would hold it, where white is %g",
                      value, wpx_format_name(step->src->format), wpx_white(type));
}

static wpx_status describe_last_padding(const wpx_arguments *step, wpx_optional alpha,
                                        wpx_resizing *how) {
    if (!alpha.given && !step->src->alpha)
        return WPX_OK;
    if (how->channels % 2)
        return WPX_REFUSE(WPX_ERROR_MISMATCH, step->operation,
                          "`pad` has an alpha, but src is %s: give one value, or one for each "
                          "channel",
                          wpx_format_name(step->src->format));
    double value = alpha.given ? alpha.value : wpx_white(how->type);
    WPX_TRY(check_pad_sample(step, how->type, value));
    how->pad[how->channels - 1] = wpx_round_to_type((float)value, how->type);
    return WPX_OK;
}

static wpx_status describe_padding(const wpx_arguments *step, const wpx_resize_params *params,
                                   bool is_bgr, wpx_resizing *how) {
    if (params->fit == WPX_FIT_LETTERBOX && !params->pad_red.given && !wpx_pads_with_grey(params))
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, step->operation,
                          "`pad` is left out of a nearest letterbox, whose default grey would be "
                          "a new label in a mask: give the label to pad with, such as the one that "
                          "the loss ignores, or 114 for a photo of u8");
    double grey = wpx_pads_with_grey(params) ? LETTERBOX_GREY * wpx_white(how->type) / 255 : 0;
    double red = params->pad_red.given ? params->pad_red.value : grey;
    double green = params->pad_green.given ? params->pad_green.value : red;
    double blue = params->pad_blue.given ? params->pad_blue.value : red;
    if (how->channels < 3 && (green != red || blue != red))
        return WPX_REFUSE(
            WPX_ERROR_MISMATCH, step->operation,
            "`pad` is a colour, but src is %s: give one value, or one for each channel",
            wpx_format_name(step->src->format));
    const double samples[] = {is_bgr ? blue : red, green, is_bgr ? red : blue, red};
    for (int32_t c = 0; c < WPX_MAX_CHANNELS; c++) {
        WPX_TRY(check_pad_sample(step, how->type, samples[c]));
        how->pad[c] = wpx_round_to_type((float)samples[c], how->type);
    }
    return describe_last_padding(step, params->pad_alpha, how);
}

wpx_status wpx_describe_resizing(const wpx_arguments *step, const wpx_resize_params *params,
                                 bool is_bgr, wpx_resizing *how) {
    wpx_format format = step->src->format;
    bool knows_alpha = params->like != WPX_LIKE_OPENCV && params->like != WPX_LIKE_TORCHVISION;
    *how = (wpx_resizing){{params->width, params->height},
                          params->shorter,
                          params->fit,
                          params->filter,
                          params->like,
                          params->antialias.value != 0,
                          wpx_format_type(format),
                          wpx_format_channels(format),
                          .has_alpha = knows_alpha && step->src->alpha == WPX_ALPHA_STRAIGHT};
    if (how->like == WPX_LIKE_TORCHVISION && how->type != WPX_TYPE_U8 &&
        how->filter != WPX_FILTER_NEAREST)
        return WPX_REFUSE(
            WPX_ERROR_MISMATCH, step->operation,
            "`like` is torchvision, which has fixed bytes only for u8, but src is %s: "
            "leave it out, since its floats differ from Pillow's only by rounding",
            wpx_format_name(format));
    WPX_TRY(describe_size(step, params, how));
    return describe_padding(step, params, is_bgr, how);
}

wpx_status wpx_check_box_unit(const char *operation, const char *parameter, double right,
                              double bottom, int32_t width, int32_t height) {
    if (!(rint(right) <= 1 && rint(bottom) <= 1) || WPX_MIN(width, height) < LEAST_SURE_SIDE)
        return WPX_OK;
    return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                      "`%s` takes only the first pixel of a %dx%d image: if its edges are "
                      "fractions, multiply them by the width and the height",
                      parameter, width, height);
}

wpx_status wpx_place_part(const char *operation, const wpx_resizing *how,
                          const wpx_source_part *part, wpx_geometry *geometry) {
    if (wpx_find_geometry(how, part, geometry))
        return WPX_OK;
    return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                      "the picture is %gx%g, so its longer side would be scaled to more than %d "
                      "pixels: crop it first, or stretch it to a width and a height",
                      part->box[WPX_X][1] - part->box[WPX_X][0],
                      part->box[WPX_Y][1] - part->box[WPX_Y][0], WPX_MAX_HEIGHT);
}

wpx_status wpx_plan_resizing(const wpx_arguments *step, const wpx_context *context,
                             const wpx_resizing *how, const wpx_geometry *geometry,
                             wpx_stage **stage) {
    wpx_request request = {step->operation, context,
                           .dst = {.type = wpx_format_type(step->result->format)}};
    return wpx_plan_resample(&request, how, geometry,
                             wpx_format_layout(step->src->format) == WPX_LAYOUT_PLANAR, stage);
}
