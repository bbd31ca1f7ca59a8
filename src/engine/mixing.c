/* Filters and warps in every format. Their kernels know interleaved u8, u16 and f32. Halves are
 * widened to f32 and the result rounded once, and each plane is an image of one channel. */
#include "core/validate.h"
#include "engine/parameters.h"
#include "engine/planner.h"

static wpx_type working_type(wpx_format format) {
    wpx_type type = wpx_format_type(format);
    return wpx_is_half(type) ? WPX_TYPE_F32 : type;
}

/* One stage serves all the planes only if it has one border value for them. */
static bool treats_channels_alike(const wpx_descriptor *operation, const void *params,
                                  int32_t channels) {
    bool alike = true;
    for (WPX_EACH_PARAMETER(parameter, operation)) {
        const double *values = wpx_field_of(params, parameter);
        for (int32_t c = 1; parameter->kind == WPX_PARAMETER_PIXEL && c < channels; c++)
            alike &= wpx_float_bits((float)values[c]) == wpx_float_bits((float)values[0]);
    }
    return alike;
}

/* A border's value is a sample of the source's own type. */
static const void *round_pixels(const wpx_descriptor *operation, const void *params, wpx_type type,
                                wpx_any_params *rounded) {
    memcpy(rounded, params, operation->params_bytes);
    for (WPX_EACH_PARAMETER(parameter, operation)) {
        double *values = wpx_field_of(rounded, parameter);
        for (int32_t c = 0; parameter->kind == WPX_PARAMETER_PIXEL && c < WPX_MAX_CHANNELS; c++)
            values[c] = wpx_round_to_type((float)values[c], type);
    }
    return rounded;
}

static wpx_frame frame_of(const wpx_image *shape, bool in_planes) {
    return (wpx_frame){.width = shape->width,
                       .height = shape->height,
                       .channels = in_planes ? 1 : wpx_format_channels(shape->format),
                       .type = working_type(shape->format)};
}

static wpx_status add_mixing_node(wpx_planner *planner, const wpx_checked_step *step,
                                  const wpx_arguments *arguments, wpx_stage *stage,
                                  bool in_planes) {
    wpx_status status =
        wpx_planner_convert(planner, working_type(arguments->src->format), in_planes);
    if (status == WPX_OK)
        status = wpx_planner_settle(planner);
    if (status != WPX_OK) {
        wpx_stage_free(stage);
        return status;
    }
    wpx_input inputs[1 + WPX_MAX_OPERANDS] = {planner->input};
    for (int32_t i = 0; i < step->operand_count; i++)
        inputs[1 + i] =
            (wpx_input){WPX_FROM_FIRST_OPERAND - step->first_operand - i,
                        {0, 0, arguments->operands[i]->width, arguments->operands[i]->height}};
    wpx_image result = *arguments->result;
    result.format = wpx_format_with_layout(
        wpx_format_make(working_type(result.format), wpx_format_channels(result.format)),
        in_planes ? WPX_LAYOUT_PLANAR : WPX_LAYOUT_INTERLEAVED);
    planner->schedule->main_kernel = stage->kernel_name;
    return wpx_planner_add(planner, stage, inputs, 1 + step->operand_count, &result);
}

wpx_status wpx_plan_mixing(wpx_planner *planner, const wpx_checked_step *step,
                           const wpx_arguments *arguments) {
    const wpx_descriptor *operation = step->operation;
    const wpx_image *src = arguments->src;
    wpx_type type = wpx_format_type(src->format);
    if (src->alpha == WPX_ALPHA_STRAIGHT)
        return WPX_FAIL(WPX_ERROR_MISMATCH, "%s: src has straight alpha: premultiply it first",
                        arguments->operation);
    int32_t planes = wpx_format_planes(src->format);
    bool in_planes = planes > 1 && treats_channels_alike(operation, step->params, planes);
    wpx_any_params rounded;
    const void *params = step->params;
    if (wpx_is_half(type)) {
        params = round_pixels(operation, params, type, &rounded);
        WPX_TRY(wpx_check_shape(arguments->operation, "src, as floats,", src->width, src->height,
                                wpx_format_make(WPX_TYPE_F32, wpx_format_channels(src->format))));
    }
    wpx_request request = {arguments->operation, planner->context, frame_of(src, in_planes),
                           frame_of(arguments->result, in_planes)};
    wpx_stage *stage = NULL;
    WPX_TRY(operation->plan(&request, params, &stage));
    return stage ? add_mixing_node(planner, step, arguments, stage, in_planes) : WPX_OK;
}
