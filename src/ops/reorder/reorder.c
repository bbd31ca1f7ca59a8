/* Turns two strings of channel letters into a route. */
#include <warpix/channels.h>

#include "engine/shapes.h"

#define NAME "reorder"

static const wpx_parameter parameters[] = {
    {WPX_FIELD(reorder, from, "LETTERS", TEXT), .help = "the source's channels",
     .fallback_text = "y, ya, rgb or rgba"},
    {WPX_FIELD(reorder, to, "LETTERS", TEXT),
     .help = "the result's channels, such as bgr, rgba or yyy", .rules = WPX_RULE_REQUIRED},
    {.name = "background",
     .symbol = "R,G,B",
     .kind = WPX_PARAMETER_COLOUR,
     .offset = offsetof(wpx_reorder_params, background_red),
     .help = "shows through where alpha is dropped",
     WPX_RANGE(0, 1),
     .fallback = 1},
    {0},
};

/* In lower case. */
typedef struct letters {
    char text[WPX_MAX_CHANNELS + 1];
} letters;

/* Not by tolower, which follows the caller's locale. */
static letters letters_of(const char *text) {
    letters lower = {""};
    for (size_t c = 0; c < WPX_MAX_CHANNELS && text[c]; c++)
        lower.text[c] = (char)(text[c] >= 'A' && text[c] <= 'Z' ? text[c] - 'A' + 'a' : text[c]);
    return lower;
}

static const char *source_text(const wpx_arguments *step) {
    static const char *const usual[][2] = {
        {"y", "y"}, {"ya", "ya"}, {"rgb", "bgr"}, {"rgba", "bgra"}};
    const char *from = ((const wpx_reorder_params *)step->params)->from;
    return from ? from
                : usual[wpx_format_channels(step->src->format) - 1]
                       [step->src->order == WPX_ORDER_BGR];
}

static wpx_status check_letters(const char *from_text, const char *to_text) {
    letters from = letters_of(from_text);
    letters to = letters_of(to_text);
    for (const char *name = to.text; *name; name++)
        if (!strchr(from.text, *name) && !strchr("01a", *name))
            return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                              "`to` is \"%s\", but the source's channels, \"%.32s\", have no '%c': "
                              "use those letters, 0 for zero, or 1 or a for opaque%s",
                              to_text, from_text, to_text[name - to.text],
                              from.text[0] == 'y' ? ", such as yyy for RGB" : "");
    return WPX_OK;
}

static wpx_status complete(void *params) {
    const wpx_reorder_params *reorder = params;
    letters from = letters_of(reorder->from ? reorder->from : "");
    for (const char *name = from.text; *name; name++)
        if (*name < 'a' || *name > 'z' || strchr(name + 1, *name))
            return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                              "`from` is \"%.32s\": give each channel a different letter, a to z",
                              reorder->from);
    size_t count = strnlen(reorder->to, WPX_MAX_CHANNELS + 1);
    if (count < 1 || count > WPX_MAX_CHANNELS)
        return WPX_REFUSE(
            WPX_ERROR_MISMATCH, NAME,
            "`to` is \"%.32s\": give a letter for each of 1 to 4 channels, such as bgr",
            reorder->to);
    letters to = letters_of(reorder->to);
    size_t known = strspn(to.text, "yrgba01");
    if (!reorder->from && known < count)
        return WPX_REFUSE(
            WPX_ERROR_ARGUMENT, NAME,
            "`to` is \"%s\", but the source's channels, y, ya, rgb or rgba, have no '%c': "
            "use those letters, 0 for zero, or 1 or a for opaque",
            reorder->to, reorder->to[known]);
    bool names_source = reorder->from && from.text[0] &&
                        strnlen(reorder->from, sizeof from.text) < sizeof from.text;
    return names_source ? check_letters(reorder->from, reorder->to) : WPX_OK;
}

/* A colour that is named must stand where the view's order puts it, and may stand elsewhere too. */
static wpx_status check_view(const char *parameter, const char *text, const char *name,
                             const wpx_image *view) {
    size_t channels = (size_t)wpx_format_channels(view->format);
    if (strnlen(text, channels + 1) != channels)
        return WPX_REFUSE(
            WPX_ERROR_MISMATCH, NAME,
            "`%s` is \"%.32s\", but %s is %s: give %zu letter%s, one for each channel", parameter,
            text, name, wpx_format_name(view->format), channels, channels > 1 ? "s" : "");
    bool is_rgb = view->order == WPX_ORDER_RGB;
    const char *colours = is_rgb ? "rgb" : "bgr";
    letters names = letters_of(text);
    for (int c = 0; view->order && channels >= 3 && colours[c]; c++)
        if (names.text[c] != colours[c] && strchr(names.text, colours[c]))
            return WPX_REFUSE(WPX_ERROR_MISMATCH, NAME,
                              "`%s` is \"%s\", but %s's order is %s: start it with \"%s\", or "
                              "change the view's order",
                              parameter, text, name, is_rgb ? "RGB" : "BGR", colours);
    return WPX_OK;
}

/* The result states what the source states, as far as that still holds. */
static void follow_meaning(const char *from, const char *to, wpx_image *result) {
    size_t count = strlen(to);
    if (result->order)
        result->order = strncmp(to, "rgb", 3) == 0   ? WPX_ORDER_RGB
                        : strncmp(to, "bgr", 3) == 0 ? WPX_ORDER_BGR
                                                     : WPX_ORDER_DEFAULT;
    if (count % 2 || to[count - 1] != from[strlen(from) - 1])
        result->alpha = WPX_ALPHA_DEFAULT;
}

static const char *target_text(const wpx_arguments *step) {
    return ((const wpx_reorder_params *)step->params)->to;
}

static bool moves_alpha(const wpx_arguments *step) {
    letters from = letters_of(source_text(step));
    letters to = letters_of(target_text(step));
    size_t count = strlen(to.text);
    return step->src->alpha && count == strlen(from.text) && strspn(from.text, to.text) == count &&
           to.text[count - 1] != from.text[count - 1];
}

/* Alpha that has only changed its place, as in "argb", is still there for whoever reads it. */
static bool uncovers_colour(const wpx_arguments *step) {
    letters from = letters_of(source_text(step));
    letters to = letters_of(target_text(step));
    size_t channels = strlen(from.text);
    size_t count = strlen(to.text);
    if (!step->src->alpha || !channels)
        return false;
    bool ends_in_alpha = count % 2 == 0 && to.text[count - 1] == from.text[channels - 1];
    return !moves_alpha(step) && !ends_in_alpha && strcspn(from.text, to.text) < channels - 1;
}

/* A last 1 of two or four is an opaque alpha, which has its type's range anyway. */
static wpx_type white_of(const wpx_arguments *step) {
    size_t count = strlen(target_text(step));
    bool paints_white = strcspn(target_text(step), "1") < count - (count % 2 == 0);
    return paints_white || uncovers_colour(step) ? wpx_white_of_source(step) : WPX_TYPE_DEFAULT;
}

static wpx_status refuse_alpha(const char *parameter, const char *text, const char *name) {
    return WPX_REFUSE(WPX_ERROR_MISMATCH, NAME,
                      "`%s` is \"%s\", but %s's last channel is said to be alpha: end the letters "
                      "with a, or reorder without `alpha`",
                      parameter, text, name);
}

static wpx_status check_alpha(const wpx_arguments *step, const char *from, const char *to) {
    char last = from[strlen(from) - 1];
    if (step->src->alpha && last != 'a' && (strchr(from, 'a') || strchr("rgb", last)))
        return refuse_alpha("from", source_text(step), "src");
    if (step->dst && step->dst->alpha && strchr(to, 'a') && strchr("rgby", to[strlen(to) - 1]))
        return refuse_alpha("to", target_text(step), "dst");
    return WPX_OK;
}

static wpx_status check_background(const wpx_arguments *step) {
    const wpx_reorder_params *reorder = step->params;
    bool is_given = reorder->background_red.given || reorder->background_green.given ||
                    reorder->background_blue.given;
    if (!is_given || uncovers_colour(step))
        return WPX_OK;
    if (step->src->alpha)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`background` would not show, since `to` is \"%s\": keep a colour and "
                          "drop alpha, or leave the background out",
                          reorder->to);
    if (wpx_format_channels(step->src->format) % 2 == 0)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`background` would not show, since src is not said to have alpha: set "
                          "`alpha`, or leave the background out");
    return WPX_REFUSE(
        WPX_ERROR_ARGUMENT, NAME,
        "`background` would not show, since src is %s, which has no alpha: leave it out",
        wpx_format_name(step->src->format));
}

static wpx_status shape(const wpx_arguments *step) {
    const char *to_text = target_text(step);
    WPX_TRY(check_view("from", source_text(step), "src", step->src));
    if (step->dst)
        WPX_TRY(check_view("to", to_text, "dst", step->dst));
    letters from = letters_of(source_text(step));
    letters to = letters_of(to_text);
    WPX_TRY(check_letters(source_text(step), to_text));
    WPX_TRY(check_alpha(step, from.text, to.text));
    WPX_TRY(check_background(step));
    wpx_format format = step->src->format;
    step->result->format =
        wpx_format_like(format, wpx_format_type(format), (int32_t)strlen(to.text));
    follow_meaning(from.text, to.text, step->result);
    return WPX_OK;
}

/* A colour that is not named r, g or b is known by its place. */
static double background_of(const wpx_arguments *step, const char *from, int32_t channel) {
    const wpx_reorder_params *reorder = step->params;
    double rgb[] = {reorder->background_red.value, reorder->background_green.value,
                    reorder->background_blue.value};
    if (wpx_format_channels(step->src->format) == 2)
        return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
    char name = from[channel];
    if (!strchr("rgb", name))
        name = (step->src->order == WPX_ORDER_BGR ? "bgr" : "rgb")[channel];
    return name == 'r' ? rgb[0] : name == 'g' ? rgb[1] : rgb[2];
}

static void append_flattening(const wpx_arguments *step, const char *from, wpx_program *program) {
    wpx_type type = wpx_format_type(step->src->format);
    wpx_instruction *flatten = wpx_program_append_formula(
        program, WPX_FORMULA_FLATTEN, type, 0, step->src->alpha == WPX_ALPHA_PREMULTIPLIED ? 1 : 0);
    for (int32_t c = 0; c < flatten->channels - 1; c++)
        flatten->a[c] = (float)(background_of(step, from, c) * wpx_white(type));
}

static void compile(const wpx_arguments *step, wpx_program *program) {
    letters from = letters_of(source_text(step));
    letters to = letters_of(target_text(step));
    if (uncovers_colour(step))
        append_flattening(step, from.text, program);
    wpx_instruction route = {WPX_FORMULA_ROUTE, wpx_format_type(step->src->format),
                             .channels = (int32_t)strlen(to.text)};
    for (int32_t c = 0; c < route.channels; c++) {
        const char *source = strchr(from.text, to.text[c]);
        route.from[c] = (int8_t)(source ? source - from.text : WPX_CONSTANT_CHANNEL);
        route.a[c] = source || to.text[c] == '0' ? 0 : wpx_white(route.type);
    }
    wpx_program_append(program, &route);
}

const wpx_descriptor wpx_reorder_descriptor = {
    {NAME, "Swap, add or drop channels",
     "Each letter of the result's is one of the source's channels, or 0 for zero, or 1\n"
     "for the full value. An a that the source lacks is opaque.",
     WPX_OPERATION_SHUFFLE, .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(reorder, background_blue),
    .reserved = {offsetof(wpx_reorder_params, reserved)},
    .complete = complete,
    .shape = shape,
    .white_of = white_of,
    .moves_alpha = moves_alpha,
    .compile = compile,
};

wpx_status wpx_reorder(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                       const char *from, const char *to) {
    if (!from || !to)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                          "`%s` is NULL: give a letter for each channel of %s, as in \"rgb\"",
                          from ? "to" : "from", from ? "dst" : "src");
    wpx_reorder_params params = {WPX_PARAMS_INIT(reorder), .from = from, .to = to};
    return wpx_run_operation(&wpx_reorder_descriptor, context, src, dst, &params);
}

wpx_status wpx_chain_reorder(wpx_chain *chain, const wpx_reorder_params *params) {
    return wpx_chain_operation(&wpx_reorder_descriptor, chain, params);
}
