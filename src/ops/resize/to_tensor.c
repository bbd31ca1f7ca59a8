/* to_tensor's parameters, and its step in a chain. */
#include "engine/shapes.h"
#include "ops/resize/resizing.h"

#define NAME "to_tensor"
#define MOST_UNIT_DEVIATION 2.0 /* for samples from 0 to 1 */

static const wpx_parameter parameters[] = {
    WPX_RESIZING_PARAMETERS(to_tensor, "bilinear"),
    {WPX_FIELD(to_tensor, swap_rb, NULL, FLAG), .help = "exchanges the first and third channels"},
    {WPX_FIELD(to_tensor, divisor, "D", NUMBER), .help = "divides each sample first",
     WPX_RANGE(FLT_MIN, 1e30), .fallback_text = "white"},
    {WPX_FIELD(to_tensor, mean, "M[,M...]", CHANNELS), .help = "is then subtracted",
     WPX_RANGE(-FLT_MAX, FLT_MAX)},
    {WPX_FIELD(to_tensor, std, "S[,S...]", CHANNELS), .help = "divides the rest",
     WPX_RANGE(0, DBL_MAX), .fallback = 1, .rules = WPX_RULE_ABOVE_LEAST},
    {WPX_FIELD(to_tensor, type, "TYPE", CHOICE), .help = "of the result's samples",
     .choices = wpx_type_names, .fallback_text = "f32"},
    {WPX_FIELD(to_tensor, layout, "LAYOUT", CHOICE), .help = "of the result's channels",
     .choices = wpx_layout_names, .fallback_text = "planar"},
    {0},
};

#define COPY_RESIZING(to, from)                                                                    \
    ((to)->width = (from)->width, (to)->height = (from)->height, (to)->shorter = (from)->shorter,  \
     (to)->fit = (from)->fit, (to)->filter = (from)->filter, (to)->like = (from)->like,            \
     (to)->antialias = (from)->antialias, (to)->pad_red = (from)->pad_red,                         \
     (to)->pad_green = (from)->pad_green, (to)->pad_blue = (from)->pad_blue,                       \
     (to)->pad_alpha = (from)->pad_alpha)

static wpx_status complete(void *params) {
    wpx_to_tensor_params *tensor = params;
    wpx_resize_params resize = {0};
    COPY_RESIZING(&resize, tensor);
    WPX_TRY(wpx_complete_resizing(NAME, WPX_FILTER_BILINEAR, &resize));
    COPY_RESIZING(tensor, &resize);
    return WPX_OK;
}

static bool has_any(const double *values) {
    return values[0] != 0 || values[1] != 0 || values[2] != 0 || values[3] != 0;
}

static wpx_format given_format(const wpx_arguments *step) {
    return step->dst ? step->dst->format : WPX_F32P3;
}

static wpx_type result_type(const wpx_arguments *step) {
    const wpx_to_tensor_params *tensor = step->params;
    return tensor->type ? tensor->type : wpx_format_type(given_format(step));
}

static wpx_status describe_format(const wpx_arguments *step, const wpx_resizing *how) {
    const wpx_to_tensor_params *tensor = step->params;
    wpx_type type = result_type(step);
    if (wpx_is_integer(type) && type != how->type)
        return WPX_REFUSE(
            WPX_ERROR_MISMATCH, NAME,
            "`type` is %s, but src is %s: integers keep their type, so choose that or "
            "a float",
            wpx_type_name(type), wpx_format_name(step->src->format));
    if (wpx_is_integer(type) &&
        (tensor->divisor != 0 || has_any(tensor->mean) || has_any(tensor->std)))
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`type` is %s, which cannot hold normalised samples: choose a float, or "
                          "leave out `mean`, `std` and `divisor`",
                          wpx_type_name(type));
    step->result->format = wpx_format_like(given_format(step), type, how->channels);
    return wpx_ask_for_layout(step, tensor->layout);
}

/* Pipelines differ in whether they divide, so their means come in two units. */
static wpx_status check_units(const wpx_to_tensor_params *tensor, wpx_type type, int32_t c) {
    double mean = tensor->mean[c];
    double deviation = tensor->std[c];
    if (tensor->divisor != 0 && tensor->divisor < 1)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`divisor` is %g, which would make the samples larger: to multiply by "
                          "that, give %g",
                          tensor->divisor, 1 / tensor->divisor);
    if (tensor->divisor == 0 && (mean > 1 || deviation > MOST_UNIT_DEVIATION))
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`%s`[%d] is %g, but the samples are first divided by %g: divide `mean` "
                          "and `std` by that too, or set `divisor` to 1",
                          mean > 1 ? "mean" : "std", c, mean > 1 ? mean : deviation,
                          wpx_white(type));
    if (tensor->divisor == 1 && mean > 0 && mean < 1 && deviation > 0 && deviation < 1)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`divisor` is 1, but a `mean` of %g and a `std` of %g are for samples "
                          "from 0 to 1: leave it out, or give the samples' white",
                          mean, deviation);
    return WPX_OK;
}

static wpx_status describe_normalising(const wpx_arguments *step, wpx_resizing *how) {
    const wpx_to_tensor_params *tensor = step->params;
    how->normalises = !wpx_is_integer(wpx_format_type(step->result->format));
    how->divisor = tensor->divisor != 0 ? (float)tensor->divisor : wpx_white(how->type);
    for (int32_t c = 0; c < how->channels; c++) {
        how->mean[c] = (float)tensor->mean[c];
        how->deviation[c] = has_any(tensor->std) ? (float)fmin(tensor->std[c], FLT_MAX) : 1;
        if (how->deviation[c] == 0)
            return WPX_REFUSE(
                WPX_ERROR_ARGUMENT, NAME,
                "`std`[%d] is %g: give a deviation above 0 for each of the %d channels", c,
                tensor->std[c], how->channels);
        if (wpx_is_integer(how->type))
            WPX_TRY(check_units(tensor, how->type, c));
    }
    return WPX_OK;
}

static bool pads_with_grey(const wpx_to_tensor_params *tensor) {
    wpx_resize_params resize = {0};
    COPY_RESIZING(&resize, tensor);
    return wpx_pads_with_grey(&resize);
}

static wpx_status check_pad_unit(const wpx_arguments *step, const wpx_resizing *how, float most) {
    const wpx_to_tensor_params *tensor = step->params;
    bool is_float = !wpx_is_integer(how->type);
    if (is_float && tensor->divisor == 0 && most > 1)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`pad` has %g, but white is 1 in %s: divide it by 255, or give a "
                          "`divisor` if the samples go higher",
                          most, wpx_format_name(step->src->format));
    if (how->type == WPX_TYPE_U16 && how->normalises && tensor->divisor == 0 && most > 0 &&
        most <= UINT8_MAX)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`pad` has %g, but white is 65535 in %s: multiply it by 257, or give a "
                          "`divisor` if it is meant",
                          most, wpx_format_name(step->src->format));
    return WPX_OK;
}

/* Only u8 is sure to have its type's white. */
static wpx_status check_padding(const wpx_arguments *step, const wpx_resizing *how) {
    const wpx_to_tensor_params *tensor = step->params;
    bool is_float = !wpx_is_integer(how->type);
    if (pads_with_grey(tensor) && how->type != WPX_TYPE_U8 && tensor->divisor != 0 &&
        (is_float || tensor->divisor != wpx_white(how->type)))
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`pad` is left out, and with a `divisor` the white of %s is not known: "
                          "give the padding as the source would hold it, such as 114 where white "
                          "is 255",
                          wpx_format_name(step->src->format));
    if (tensor->pad_alpha.given)
        WPX_TRY(check_pad_unit(step, how, how->pad[how->channels - 1]));
    return check_pad_unit(step, how,
                          how->channels < 3 ? how->pad[0]
                                            : fmaxf(how->pad[0], fmaxf(how->pad[1], how->pad[2])));
}

wpx_status wpx_describe_tensor(const wpx_arguments *step, wpx_resizing *how) {
    const wpx_to_tensor_params *tensor = step->params;
    wpx_order order = step->src->order;
    wpx_resize_params resize = {0};
    COPY_RESIZING(&resize, tensor);
    WPX_TRY(wpx_describe_resizing(step, &resize, order ? order == WPX_ORDER_BGR : tensor->swap_rb,
                                  how));
    how->swaps_red_and_blue = tensor->swap_rb;
    if (tensor->swap_rb && how->channels < 3)
        return WPX_REFUSE(WPX_ERROR_MISMATCH, NAME,
                          "`swap_rb` is given, but src is %s: leave it out",
                          wpx_format_name(step->src->format));
    WPX_TRY(describe_format(step, how));
    WPX_TRY(describe_normalising(step, how));
    WPX_TRY(check_padding(step, how));
    if (tensor->swap_rb && order)
        step->result->order = order == WPX_ORDER_BGR ? WPX_ORDER_RGB : WPX_ORDER_BGR;
    if (has_any(tensor->mean) || has_any(tensor->std) || tensor->divisor != 0)
        step->result->alpha = WPX_ALPHA_DEFAULT;
    return WPX_OK;
}

static wpx_status describe(const wpx_arguments *step, wpx_resizing *how, wpx_geometry *geometry) {
    const wpx_to_tensor_params *tensor = step->params;
    if (tensor->boxes || tensor->flip || tensor->placements)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`boxes`, `flip` and `placements` are for a whole call, not for a step: "
                          "leave them NULL, or call wpx_to_tensor");
    wpx_source_part part =
        wpx_cropped_part((wpx_range){0, step->src->width}, (wpx_range){0, step->src->height});
    WPX_TRY(wpx_describe_tensor(step, how));
    return wpx_place_part(NAME, how, &part, geometry);
}

static wpx_status shape(const wpx_arguments *step) {
    wpx_resizing how;
    wpx_geometry geometry;
    WPX_TRY(describe(step, &how, &geometry));
    step->result->width = geometry.size[WPX_X];
    step->result->height = geometry.size[WPX_Y];
    return WPX_OK;
}

static wpx_status plan_stage(const wpx_arguments *step, const wpx_context *context,
                             wpx_stage **stage) {
    wpx_resizing how;
    wpx_geometry geometry;
    WPX_TRY(describe(step, &how, &geometry));
    return wpx_plan_resizing(step, context, &how, &geometry, stage);
}

static wpx_type white_of(const wpx_arguments *step) {
    const wpx_to_tensor_params *tensor = step->params;
    bool divides = tensor->divisor == 0 && !wpx_is_integer(result_type(step));
    return divides || pads_with_grey(tensor) ? wpx_white_of_source(step) : WPX_TYPE_DEFAULT;
}

const wpx_descriptor wpx_to_tensor_descriptor = {
    {NAME, "Resize and normalise into a model's input",
     "The result is (sample / white - mean) / std, as planes of f32 unless told.",
     WPX_OPERATION_RESIZE, .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(to_tensor, placements), /* NOLINT(bugprone-sizeof-expression): it is a pointer */
    .complete = complete,
    .shape = shape,
    .white_of = white_of,
    .plan_as_given = plan_stage,
};

wpx_status wpx_chain_to_tensor(wpx_chain *chain, const wpx_to_tensor_params *params) {
    return wpx_chain_operation(&wpx_to_tensor_descriptor, chain, params);
}
