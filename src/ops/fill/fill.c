/* A fill is a route whose channels are all constants. */
#include <warpix/channels.h>

#include "core/validate.h"
#include "engine/descriptor.h"

static const wpx_parameter parameters[] = {
    {WPX_FIELD(fill, value, "V[,V...]", PIXEL), .help = "of every pixel",
     .rules = WPX_RULE_MAY_BE_NAN | WPX_RULE_MAY_BE_INFINITE},
    {0},
};

static void compile(const wpx_arguments *step, wpx_program *program) {
    const wpx_fill_params *fill = step->params;
    wpx_format format = step->result->format;
    wpx_instruction route = {WPX_FORMULA_ROUTE, wpx_format_type(format),
                             .channels = wpx_format_channels(format)};
    for (int32_t c = 0; c < route.channels; c++) {
        route.from[c] = WPX_CONSTANT_CHANNEL;
        route.a[c] = wpx_round_to_type((float)fill->value[c], route.type);
    }
    wpx_program_append(program, &route);
}

const wpx_descriptor wpx_fill_descriptor = {
    {"fill", "Paint every pixel in one colour",
     "The result has the source's size, type and channels.", WPX_OPERATION_FILL,
     .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(fill, value),
    .reserved = {offsetof(wpx_fill_params, reserved)},
    .compile = compile,
};

wpx_status wpx_fill(wpx_context *context, const wpx_image *dst, const double *values,
                    int32_t count) {
    WPX_TRY(wpx_check_described("fill", "dst", dst));
    int32_t channels = wpx_format_channels(dst->format);
    if (!values)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "fill: values is NULL: pass an array of doubles");
    if (count != 1 && count != channels)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "fill: count is %d, but dst is %s: give one value, or one for each channel",
                        count, wpx_format_name(dst->format));
    wpx_fill_params params = {WPX_PARAMS_INIT(fill)};
    for (int32_t c = 0; c < channels; c++)
        params.value[c] = values[count == 1 ? 0 : c];
    wpx_side side = {dst, 1, (const char *[]){"dst"}};
    return wpx_run_sides(context, &(wpx_step){&wpx_fill_descriptor.about, .params = &params}, side,
                         side);
}

wpx_status wpx_chain_fill(wpx_chain *chain, const wpx_fill_params *params) {
    return wpx_chain_operation(&wpx_fill_descriptor, chain, params);
}
