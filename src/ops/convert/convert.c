#include <warpix/channels.h>

#include "engine/descriptor.h"

static const wpx_parameter parameters[] = {
    WPX_TYPE_PARAMETER(convert),
    {WPX_FIELD(convert, scale, "S", OPTIONAL), .help = "multiplies each sample",
     WPX_RANGE(-FLT_MAX, FLT_MAX), .fallback = 1},
    {WPX_FIELD(convert, offset, "V", NUMBER), .help = "is added after that",
     WPX_RANGE(-FLT_MAX, FLT_MAX)},
    {WPX_FIELD(convert, layout, "LAYOUT", CHOICE), .help = "of the result's channels",
     .choices = wpx_layout_names, .fallback_text = "the source's"},
    {0},
};

static wpx_status shape(const wpx_arguments *step) {
    return wpx_ask_for_layout(step, ((const wpx_convert_params *)step->params)->layout);
}

static void compile(const wpx_arguments *step, wpx_program *program) {
    const wpx_convert_params *convert = step->params;
    wpx_type from = wpx_format_type(step->src->format);
    wpx_type to = wpx_format_type(step->result->format);
    bool keeps_values = convert->scale.value == 1 && convert->offset == 0;
    if (keeps_values && from == to)
        return;
    bool has_alpha = step->src->alpha == WPX_ALPHA_STRAIGHT;
    /* No float is 1/255, so only a division gives the nearest float to every alpha. */
    bool divides_alpha = has_alpha && wpx_is_integer(from) && !wpx_is_integer(to);
    wpx_instruction *scale = wpx_program_append_formula(
        program, WPX_FORMULA_SCALE, divides_alpha ? WPX_TYPE_F32 : to, (float)convert->scale.value,
        keeps_values ? -0.0f : (float)convert->offset);
    int32_t last = scale->channels - 1;
    if (has_alpha) {
        scale->a[last] = divides_alpha ? 1 : wpx_white(to) / wpx_white(from);
        scale->b[last] = -0.0f;
    }
    if (divides_alpha)
        wpx_program_append_formula(program, WPX_FORMULA_QUOTIENT, to, 1, 0)->a[last] =
            wpx_white(from);
}

const wpx_descriptor wpx_convert_descriptor = {
    {"convert", "Change the sample type, with a scale and an offset",
     "The result is sample * scale + offset; integers are rounded and saturate.",
     WPX_OPERATION_POINTWISE, .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(convert, offset),
    .reserved = {offsetof(wpx_convert_params, reserved)},
    .type_offset = offsetof(wpx_convert_params, type),
    .keeps_numbers = true,
    .shape = shape,
    .compile = compile,
};

wpx_status wpx_convert(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                       const wpx_convert_params *params) {
    return wpx_run_operation(&wpx_convert_descriptor, context, src, dst, params);
}

wpx_status wpx_chain_convert(wpx_chain *chain, const wpx_convert_params *params) {
    return wpx_chain_operation(&wpx_convert_descriptor, chain, params);
}
