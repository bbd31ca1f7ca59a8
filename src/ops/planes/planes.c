/* Split and merge change the layout, where the planes of one side are images of their own. */
#include <warpix/channels.h>

#include "core/validate.h"
#include "engine/shapes.h"

static const char *const plane_names[] = {"planes[0]", "planes[1]", "planes[2]", "planes[3]"};

static wpx_status check_plane(const char *operation, const char *name, const wpx_image *plane,
                              const char *whole_name, const wpx_image *whole) {
    WPX_TRY(wpx_check_described(operation, name, plane));
    wpx_view own = wpx_describe_view(name, plane);
    wpx_view of_whole = wpx_describe_view(whole_name, whole);
    WPX_TRY(wpx_check_same_size(operation, &own, &of_whole));
    wpx_format wanted = wpx_format_make(wpx_format_type(whole->format), 1);
    if (plane->format != wanted)
        return WPX_FAIL(WPX_ERROR_MISMATCH, "%s: %s is %s, but %s is %s: make each plane %s",
                        operation, name, wpx_format_name(plane->format), whole_name,
                        wpx_format_name(whole->format), wpx_format_name(wanted));
    return WPX_OK;
}

static wpx_status check_planes(const char *operation, const char *whole_name,
                               const wpx_image *whole, const wpx_image *planes, int32_t count) {
    WPX_TRY(wpx_check_described(operation, whole_name, whole));
    if (!planes)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: planes is NULL: pass an array of wpx_image",
                        operation);
    int32_t channels = wpx_format_channels(whole->format);
    if (count != channels && !(channels == 4 && count == 3))
        return WPX_FAIL(WPX_ERROR_MISMATCH, "%s: count is %d, but %s is %s: give %d plane%s%s",
                        operation, count, whole_name, wpx_format_name(whole->format), channels,
                        channels > 1 ? "s" : "", channels == 4 ? ", or 3 without alpha" : "");
    for (int32_t c = 0; c < count; c++)
        WPX_TRY(check_plane(operation, plane_names[c], &planes[c], whole_name, whole));
    return WPX_OK;
}

/* Planes say nothing of what they mean. */
static wpx_status shape(const wpx_arguments *step) {
    *step->result = wpx_shape_of(step->dst);
    return WPX_OK;
}

static void compile(const wpx_arguments *step, wpx_program *program) {
    wpx_instruction route = {WPX_FORMULA_ROUTE, program->type,
                             wpx_format_channels(step->result->format), .from = {0, 1, 2, 3}};
    if (route.channels > program->channels) {
        route.from[3] = WPX_CONSTANT_CHANNEL;
        route.a[3] = wpx_white(route.type);
    }
    wpx_program_append(program, &route);
}

/* They are not in the list of operations, since a step has one source and one destination. */
static const wpx_descriptor split = {
    {"split", .kind = WPX_OPERATION_SHUFFLE, .types = WPX_EVERY_TYPE},
    .shape = shape,
    .compile = compile};
static const wpx_descriptor merge = {
    {"merge", .kind = WPX_OPERATION_SHUFFLE, .types = WPX_EVERY_TYPE},
    .shape = shape,
    .compile = compile};

wpx_status wpx_split(wpx_context *context, const wpx_image *src, const wpx_image *planes,
                     int32_t count) {
    WPX_TRY(check_planes("split", "src", src, planes, count));
    return wpx_run_sides(context, &(wpx_step){.operation = &split.about},
                         (wpx_side){src, 1, (const char *[]){"src"}},
                         (wpx_side){planes, count, plane_names});
}

wpx_status wpx_merge(wpx_context *context, const wpx_image *planes, int32_t count,
                     const wpx_image *dst) {
    WPX_TRY(check_planes("merge", "dst", dst, planes, count));
    return wpx_run_sides(context, &(wpx_step){.operation = &merge.about},
                         (wpx_side){planes, count, plane_names},
                         (wpx_side){dst, 1, (const char *[]){"dst"}});
}
