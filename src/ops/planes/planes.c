/* Split and merge: between one interleaved image and a plane for each channel. */
#include <warpix/channels.h>

#include "base/error.h"
#include "core/validate.h"
#include "kernels/shuffle/shuffle.h"

/* Comes before the spine's checks, since `count` says how much of `planes` may be read. */
static wpx_status list_planes(const char *operation, wpx_operand whole, const wpx_image *planes,
                              int32_t count, wpx_operand *list) {
    static const char *const names[] = {"planes[0]", "planes[1]", "planes[2]", "planes[3]"};
    WPX_TRY(wpx_check_described(operation, whole.name, whole.image));
    if (!planes)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: planes is NULL: pass an array of wpx_image",
                        operation);
    int32_t channels = wpx_format_channels(whole.image->format);
    if (count != channels && !(channels == 4 && count == 3))
        return WPX_FAIL(WPX_ERROR_MISMATCH, "%s: count is %d, but %s is %s: give %d plane%s%s",
                        operation, count, whole.name, wpx_format_name(whole.image->format),
                        channels, channels > 1 ? "s" : "",
                        channels == 4 ? ", or 3 without alpha" : "");
    for (int32_t c = 0; c < count; c++)
        list[c] = (wpx_operand){names[c], &planes[c]};
    return WPX_OK;
}

static wpx_status check_planes(const char *operation, wpx_operand whole, const wpx_operand *planes,
                               int32_t count) {
    wpx_format wanted = wpx_format_make(wpx_format_type(whole.image->format), 1);
    for (int32_t c = 0; c < count; c++)
        if (planes[c].image->format != wanted)
            return WPX_FAIL(WPX_ERROR_MISMATCH, "%s: %s is %s, but %s is %s: make each plane %s",
                            operation, planes[c].name, wpx_format_name(planes[c].image->format),
                            whole.name, wpx_format_name(whole.image->format),
                            wpx_format_name(wanted));
    return WPX_OK;
}

static wpx_status prepare_split(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    int32_t count = *(const int32_t *)call->params;
    wpx_format format = call->src[0].image->format;
    wpx_type type = wpx_format_type(format);
    WPX_TRY(check_planes("split", call->src[0], call->dst, count));
    wpx_routes routes = wpx_straight_routes(wpx_format_channels(format), count, type);
    return wpx_shuffle_plan("split", context, type, &routes, plan);
}

static wpx_status prepare_merge(const wpx_context *context, const wpx_call *call, wpx_plan **plan) {
    int32_t count = *(const int32_t *)call->params;
    wpx_format format = call->dst[0].image->format;
    wpx_type type = wpx_format_type(format);
    WPX_TRY(check_planes("merge", call->dst[0], call->src, count));
    wpx_routes routes = wpx_straight_routes(count, wpx_format_channels(format), type);
    return wpx_shuffle_plan("merge", context, type, &routes, plan);
}

wpx_status wpx_split(wpx_context *context, const wpx_image *src, const wpx_image *planes,
                     int32_t count) {
    static const wpx_operation split = {.name = "split", .prepare = prepare_split};
    wpx_call call = {.src = {{"src", src}}, .params = &count};
    WPX_TRY(list_planes(split.name, call.src[0], planes, count, call.dst));
    return wpx_run_once(&split, context, &call);
}

wpx_status wpx_merge(wpx_context *context, const wpx_image *planes, int32_t count,
                     const wpx_image *dst) {
    static const wpx_operation merge = {.name = "merge", .prepare = prepare_merge};
    wpx_call call = {.dst = {{"dst", dst}}, .params = &count};
    WPX_TRY(list_planes(merge.name, call.dst[0], planes, count, call.src));
    return wpx_run_once(&merge, context, &call);
}
