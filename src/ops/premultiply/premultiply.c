/* Premultiplying, and its reverse. */
#include <warpix/channels.h>

#include "engine/descriptor.h"

static const wpx_parameter parameters[] = {WPX_TYPE_PARAMETER(premultiply), {0}};

/* `from` is the alpha that the source has, if it states one. */
static wpx_status check_alpha(const wpx_arguments *step, wpx_alpha from, wpx_alpha to) {
    wpx_format format = step->src->format;
    if (wpx_format_channels(format) % 2)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: src is %s, which has no alpha: give 2 or 4 channels, with alpha last",
                        step->operation, wpx_format_name(format));
    if (step->src->alpha == to)
        return WPX_FAIL(WPX_ERROR_MISMATCH, "%s: src's alpha is %s already: leave this step out",
                        step->operation, from == WPX_ALPHA_STRAIGHT ? "premultiplied" : "straight");
    if (step->src->alpha)
        step->result->alpha = to;
    else if (step->dst && step->dst->alpha == from)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: dst's alpha is that of the source, not the result: change it",
                        step->operation);
    return WPX_OK;
}

static wpx_status check_types(const wpx_arguments *step, wpx_format straight, wpx_format weighted) {
    if (wpx_format_type(weighted) == wpx_format_type(straight) ||
        wpx_format_type(weighted) == WPX_TYPE_F32)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    "%s: src is %s but the result is %s: the premultiplied image must be f32, or "
                    "of the straight one's type",
                    step->operation, wpx_format_name(step->src->format),
                    wpx_format_name(step->result->format));
}

static wpx_status shape_product(const wpx_arguments *step) {
    WPX_TRY(check_alpha(step, WPX_ALPHA_STRAIGHT, WPX_ALPHA_PREMULTIPLIED));
    return check_types(step, step->src->format, step->result->format);
}

static wpx_status shape_quotient(const wpx_arguments *step) {
    WPX_TRY(check_alpha(step, WPX_ALPHA_PREMULTIPLIED, WPX_ALPHA_STRAIGHT));
    return check_types(step, step->result->format, step->src->format);
}

/* Alpha that is stated has followed the type's range, whatever the colours did. */
static wpx_type white_of_product(const wpx_arguments *step) {
    return step->src->alpha ? WPX_TYPE_DEFAULT : wpx_white_of_source(step);
}

static wpx_type white_of_quotient(const wpx_arguments *step) {
    return wpx_format_type(step->result->format);
}

static void append(wpx_formula formula, const wpx_image *result, wpx_program *program) {
    wpx_program_append(program,
                       &(wpx_instruction){formula, wpx_format_type(result->format),
                                          .channels = wpx_format_channels(result->format)});
}

static void compile_product(const wpx_arguments *step, wpx_program *program) {
    append(WPX_FORMULA_PREMULTIPLY, step->result, program);
}

static void compile_quotient(const wpx_arguments *step, wpx_program *program) {
    append(WPX_FORMULA_UNPREMULTIPLY, step->result, program);
}

const wpx_descriptor wpx_premultiply_descriptor = {
    {"premultiply", "Multiply the colours by alpha",
     "Alpha is the last of 2 or 4 channels. A result of f32 keeps the source's range.",
     WPX_OPERATION_POINTWISE, .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(premultiply, type),
    .type_offset = offsetof(wpx_premultiply_params, type),
    .keeps_numbers = true,
    .shape = shape_product,
    .white_of = white_of_product,
    .compile = compile_product,
};

const wpx_descriptor wpx_unpremultiply_descriptor = {
    {"unpremultiply", "Divide the colours by alpha",
     "This undoes premultiply. A source of f32 is taken to have the result's range.",
     WPX_OPERATION_POINTWISE, .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(premultiply, type),
    .type_offset = offsetof(wpx_premultiply_params, type),
    .shape = shape_quotient,
    .white_of = white_of_quotient,
    .compile = compile_quotient,
};

wpx_status wpx_premultiply(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return wpx_run_operation(&wpx_premultiply_descriptor, context, src, dst, NULL);
}

wpx_status wpx_unpremultiply(wpx_context *context, const wpx_image *src, const wpx_image *dst) {
    return wpx_run_operation(&wpx_unpremultiply_descriptor, context, src, dst, NULL);
}

wpx_status wpx_chain_premultiply(wpx_chain *chain, const wpx_premultiply_params *params) {
    return wpx_chain_operation(&wpx_premultiply_descriptor, chain, params);
}

wpx_status wpx_chain_unpremultiply(wpx_chain *chain, const wpx_premultiply_params *params) {
    return wpx_chain_operation(&wpx_unpremultiply_descriptor, chain, params);
}
