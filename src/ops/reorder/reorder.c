/* Turns two strings of channel letters into a shuffle. */
#include <string.h>
#include <warpix/channels.h>

#include "base/error.h"
#include "kernels/shuffle/shuffle.h"

typedef struct reorder_params {
    const char *from;
    const char *to;
} reorder_params;

/* In lower case. */
typedef char letters[WPX_MAX_CHANNELS + 1];

/* A colour that is named must stand where the order puts it, and may stand elsewhere too. */
static wpx_status check_order(const char *field, const char *text, wpx_operand view,
                              const letters names) {
    if (!view.image->order || strlen(names) < 3)
        return WPX_OK;
    bool is_rgb = view.image->order == WPX_ORDER_RGB;
    const char *colours = is_rgb ? "rgb" : "bgr";
    for (int c = 0; colours[c]; c++)
        if (names[c] != colours[c] && strchr(names, colours[c]))
            return WPX_FAIL(WPX_ERROR_MISMATCH,
                            "reorder: %s is \"%s\", but %s's order is %s: start it with \"%s\", or "
                            "change the view's order",
                            field, text, view.name, is_rgb ? "RGB" : "BGR", colours);
    return WPX_OK;
}

static wpx_status read_letters(const char *field, const char *text, wpx_operand view,
                               letters names) {
    if (!text)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "reorder: %s is NULL: give a letter for each channel of %s, as in \"rgb\"",
                        field, view.name);
    size_t channels = (size_t)wpx_format_channels(view.image->format);
    if (strnlen(text, channels + 1) != channels)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "reorder: %s is \"%.32s\", but %s is %s: give %zu letter%s, one for each "
                        "channel",
                        field, text, view.name, wpx_format_name(view.image->format), channels,
                        channels > 1 ? "s" : "");
    /* Not tolower, which follows the caller's locale. */
    for (size_t c = 0; c < WPX_MAX_CHANNELS && text[c]; c++)
        names[c] = (char)(text[c] >= 'A' && text[c] <= 'Z' ? text[c] - 'A' + 'a' : text[c]);
    return check_order(field, text, view, names);
}

static wpx_status check_source_letters(const char *text, const letters from) {
    for (const char *name = from; *name; name++)
        if (*name < 'a' || *name > 'z' || strchr(name + 1, *name))
            return WPX_FAIL(WPX_ERROR_ARGUMENT,
                            "reorder: from is \"%s\": give each channel a different letter, a to z",
                            text);
    return WPX_OK;
}

static wpx_status prepare(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    const reorder_params *params = call->params;
    wpx_format src = call->src[0].image->format;
    wpx_format dst = call->dst[0].image->format;
    wpx_type type = wpx_format_type(src);
    wpx_routes routes = {.inputs = wpx_format_channels(src), .outputs = wpx_format_channels(dst)};
    if (wpx_format_type(dst) != type)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "reorder: src is %s but dst is %s: make dst %s, and change the type with "
                        "wpx_convert",
                        wpx_format_name(src), wpx_format_name(dst),
                        wpx_format_name(wpx_format_make(type, routes.outputs)));
    letters from = "";
    letters to = "";
    WPX_TRY(read_letters("from", params->from, call->src[0], from));
    WPX_TRY(check_source_letters(params->from, from));
    WPX_TRY(read_letters("to", params->to, call->dst[0], to));

    for (int32_t c = 0; c < routes.outputs; c++) {
        const char *source = strchr(from, to[c]);
        if (source)
            routes.from[c] = (int32_t)(source - from);
        else if (to[c] == '0')
            wpx_route_constant(&routes, c, type, 0);
        else if (to[c] == '1' || to[c] == 'a')
            wpx_route_opaque(&routes, c, type);
        else
            return WPX_FAIL(WPX_ERROR_ARGUMENT,
                            "reorder: to is \"%s\", but from, \"%s\", has no '%c': use its "
                            "letters, 0 for zero, or 1 or a for opaque",
                            params->to, params->from, params->to[c]);
    }
    return wpx_shuffle_plan("reorder", context, type, &routes, plan);
}

wpx_status wpx_reorder(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                       const char *from, const char *to) {
    static const wpx_operation reorder = {
        .name = "reorder", .prepare = prepare, .works_in_place = true};
    reorder_params params = {from, to};
    return wpx_run_once(&reorder, context, WPX_ONE_TO_ONE(src, dst, &params));
}
