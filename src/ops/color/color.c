/* Takes a pixel from its space to RGB, BGR or grey, and from there to the result's. */
#include <warpix/color.h>

#include "engine/shapes.h"

#define NAME "color"

static const char *const space_names[] = {"rgb", "bgr",    "gray", "ycrcb",
                                          "hsv", "linear", "srgb", NULL};
static const char *const like_names[] = {"opencv", "pillow", NULL};

static const wpx_parameter parameters[] = {
    {WPX_FIELD(color, to, "SPACE", CHOICE), .help = "the result's colour space",
     .choices = space_names, .rules = WPX_RULE_REQUIRED},
    {WPX_FIELD(color, from, "SPACE", CHOICE), .help = "the source's colour space",
     .choices = space_names, .fallback_text = "rgb or gray, and linear for srgb"},
    {WPX_FIELD(color, like, "LIBRARY", CHOICE), .help = "whose grey to give", .choices = like_names,
     .fallback = WPX_LIKE_OPENCV},
    WPX_TYPE_PARAMETER(color),
    {0},
};

static wpx_status complete(void *params) {
    wpx_color_params *color = params;
    if (!color->to)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`to` has no default: give the result's colour space, such as gray");
    if (!color->from)
        color->from = color->to == WPX_SPACE_SRGB ? WPX_SPACE_LINEAR : WPX_SPACE_SRGB;
    if (color->like == WPX_LIKE_PILLOW && color->to != WPX_SPACE_GRAY)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`like` is pillow, which only grey can follow: leave it out");
    return WPX_OK;
}

static bool has_own_axes(wpx_space space) {
    return space == WPX_SPACE_YCRCB || space == WPX_SPACE_HSV;
}

static bool follows_source(wpx_space space) {
    return space == WPX_SPACE_LINEAR || space == WPX_SPACE_SRGB;
}

/* The way that a pixel takes. Each of these is RGB, BGR or grey. */
typedef struct way {
    wpx_space first; /* once it has left the source's space */
    wpx_space last;  /* before it enters the result's */
} way;

static way way_of(const wpx_arguments *step) {
    const wpx_color_params *color = step->params;
    way found = {color->from, color->to};
    if (has_own_axes(color->from))
        found.first = color->to == WPX_SPACE_BGR ? WPX_SPACE_BGR : WPX_SPACE_RGB;
    else if (follows_source(color->from))
        found.first = wpx_format_channels(step->src->format) < 3 ? WPX_SPACE_GRAY
                      : step->src->order == WPX_ORDER_BGR        ? WPX_SPACE_BGR
                                                                 : WPX_SPACE_RGB;
    if (has_own_axes(color->to))
        found.last = found.first == WPX_SPACE_GRAY ? WPX_SPACE_RGB : found.first;
    else if (follows_source(color->to))
        found.last = found.first;
    return found;
}

static wpx_order order_of(wpx_space space) {
    return space == WPX_SPACE_RGB   ? WPX_ORDER_RGB
           : space == WPX_SPACE_BGR ? WPX_ORDER_BGR
                                    : WPX_ORDER_DEFAULT;
}

static bool bends(const wpx_color_params *color) {
    return has_own_axes(color->from) || has_own_axes(color->to) ||
           (color->from == WPX_SPACE_LINEAR) != (color->to == WPX_SPACE_LINEAR);
}

static wpx_type white_of(const wpx_arguments *step) {
    const wpx_color_params *color = step->params;
    wpx_type from = wpx_format_type(step->src->format);
    wpx_type to = color->type ? color->type : wpx_format_type(step->result->format);
    return bends(color) || to != from ? from : WPX_TYPE_DEFAULT;
}

static wpx_status check_source(const wpx_color_params *color, const wpx_image *src) {
    const char *from = space_names[color->from - 1];
    bool is_grey = wpx_format_channels(src->format) < 3;
    if (!follows_source(color->from) && is_grey != (color->from == WPX_SPACE_GRAY))
        return WPX_REFUSE(WPX_ERROR_MISMATCH, NAME, "`from` is %s, but src is %s: give %s channels",
                          from, wpx_format_name(src->format), is_grey ? "3 or 4" : "1 or 2");
    if (src->order && order_of(color->from) && src->order != order_of(color->from))
        return WPX_REFUSE(WPX_ERROR_MISMATCH, NAME,
                          "`from` is %s, but src's order is the other: leave one of them out",
                          from);
    if (bends(color) && src->alpha == WPX_ALPHA_PREMULTIPLIED)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        NAME ": src is premultiplied, so its alpha would change "
                             "its colours: unpremultiply it first");
    return WPX_OK;
}

static wpx_status shape(const wpx_arguments *step) {
    const wpx_color_params *color = step->params;
    wpx_image *result = step->result;
    wpx_type type = wpx_format_type(result->format);
    WPX_TRY(check_source(color, step->src));
    if (type != wpx_format_type(step->src->format) &&
        (has_own_axes(color->from) || has_own_axes(color->to)))
        return WPX_REFUSE(WPX_ERROR_MISMATCH, NAME,
                          "`type` is %s and src is %s, but the ranges of ycrcb and hsv depend on "
                          "the type: change it in a step of its own, while the image is rgb",
                          wpx_type_name(type), wpx_format_name(step->src->format));
    way along = way_of(step);
    bool has_alpha = wpx_format_channels(result->format) % 2 == 0;
    result->format =
        wpx_format_like(result->format, type, (along.last == WPX_SPACE_GRAY ? 1 : 3) + has_alpha);
    /* Stating more than the source does would make a chain differ from its steps. */
    bool is_stated = result->order || (order_of(color->to) && step->dst && step->dst->order);
    result->order =
        is_stated && !has_own_axes(color->to) ? order_of(along.last) : WPX_ORDER_DEFAULT;
    return WPX_OK;
}

static wpx_type type_so_far(const wpx_program *program) {
    return wpx_type_after(program, program->count);
}

static void append_range(wpx_program *program, wpx_type type) {
    wpx_type from = type_so_far(program);
    if (wpx_is_integer(from) && type != from)
        wpx_program_append_formula(program, WPX_FORMULA_QUOTIENT, type, wpx_white(from), 0);
    else if (type != from)
        wpx_program_append_formula(program, WPX_FORMULA_SCALE, type, wpx_white(type), -0.0f);
}

static void append_curve(wpx_program *program, float exponent) {
    wpx_type type = type_so_far(program);
    wpx_instruction *curve =
        wpx_program_append_formula(program, WPX_FORMULA_SRGB, type, exponent, wpx_white(type));
    if (curve->channels % 2 == 0)
        curve->a[curve->channels - 1] = 1;
}

static void append_axes(wpx_program *program, wpx_formula formula, wpx_space plain) {
    wpx_program_append_formula(program, formula, type_so_far(program), 0, plain == WPX_SPACE_BGR);
}

static void append_grey(wpx_program *program, wpx_space from, wpx_like like) {
    static const float opencv[] = {19596, 38470, 7470};
    static const float pillow[] = {19595, 38470, 7471};
    wpx_instruction *grey = wpx_program_append_formula(
        program, WPX_FORMULA_GREY, type_so_far(program), 0, from == WPX_SPACE_BGR);
    memcpy(grey->a, like == WPX_LIKE_PILLOW ? pillow : opencv, sizeof opencv);
    grey->channels -= 2;
}

static void append_way(wpx_program *program, way along, wpx_like like) {
    int32_t channels = wpx_channels_after(program, program->count);
    wpx_instruction spread = {WPX_FORMULA_ROUTE, type_so_far(program), channels + 2,
                              .from = {0, 0, 0, 1}};
    wpx_instruction exchange = {WPX_FORMULA_ROUTE, spread.type, channels, .from = {2, 1, 0, 3}};
    if (along.first == along.last)
        return;
    if (along.last == WPX_SPACE_GRAY)
        append_grey(program, along.first, like);
    else
        wpx_program_append(program, along.first == WPX_SPACE_GRAY ? &spread : &exchange);
}

/* A change of type excludes YCrCb and HSV, so there are at most four instructions. */
static void compile(const wpx_arguments *step, wpx_program *program) {
    const wpx_color_params *color = step->params;
    wpx_type type = wpx_format_type(step->result->format);
    way along = way_of(step);
    if (type != type_so_far(program))
        append_range(program, WPX_TYPE_F32);
    if (color->from != color->to) {
        if (color->from == WPX_SPACE_LINEAR)
            append_curve(program, 1 / WPX_SRGB_EXPONENT);
        if (has_own_axes(color->from))
            append_axes(program,
                        color->from == WPX_SPACE_HSV ? WPX_FORMULA_FROM_HSV
                                                     : WPX_FORMULA_FROM_YCRCB,
                        along.first);
        append_way(program, along, color->like);
        if (has_own_axes(color->to))
            append_axes(program,
                        color->to == WPX_SPACE_HSV ? WPX_FORMULA_TO_HSV : WPX_FORMULA_TO_YCRCB,
                        along.last);
        if (color->to == WPX_SPACE_LINEAR)
            append_curve(program, WPX_SRGB_EXPONENT);
    }
    append_range(program, type);
}

const wpx_descriptor wpx_color_descriptor = {
    {NAME, "Convert between colour spaces",
     "Grey, YCrCb and HSV are OpenCV's. Linear light is best kept in u16 or floats.\n"
     "Alpha keeps its value, and white stays white in another type.",
     WPX_OPERATION_POINTWISE, .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(color, reserved),
    .reserved = {offsetof(wpx_color_params, reserved)},
    .type_offset = offsetof(wpx_color_params, type),
    .sets_order = true,
    .complete = complete,
    .shape = shape,
    .white_of = white_of,
    .compile = compile,
};

wpx_status wpx_color(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                     const wpx_color_params *params) {
    return wpx_run_operation(&wpx_color_descriptor, context, src, dst, params);
}

wpx_status wpx_chain_color(wpx_chain *chain, const wpx_color_params *params) {
    return wpx_chain_operation(&wpx_color_descriptor, chain, params);
}
