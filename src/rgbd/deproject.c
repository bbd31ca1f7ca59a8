/* Checks a call's frames against the rig and the cloud. */
#include "rgbd/deproject.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "core/validate.h"
#include "kernels/stage.h"

static const char operation[] = "deproject";

/* Frames are checked on every call, so their names are not formatted until one is wrong. */
#define TEN_NAMES(tens, field)                                                                     \
    "frames[" #tens "0]." field, "frames[" #tens "1]." field, "frames[" #tens "2]." field,         \
        "frames[" #tens "3]." field, "frames[" #tens "4]." field, "frames[" #tens "5]." field,     \
        "frames[" #tens "6]." field, "frames[" #tens "7]." field, "frames[" #tens "8]." field,     \
        "frames[" #tens "9]." field
#define NAMES(field)                                                                               \
    TEN_NAMES(, field), TEN_NAMES(1, field), TEN_NAMES(2, field), TEN_NAMES(3, field),             \
        TEN_NAMES(4, field), TEN_NAMES(5, field), TEN_NAMES(6, field)
static const char *const depth_names[] = {NAMES("depth")};
static const char *const color_names[] = {NAMES("color")};

static wpx_status resolve_frame(const wpx_context *context, const char *name,
                                const wpx_image *image, const wpx_view *points, wpx_frame *frame) {
    wpx_view view;
    WPX_TRY(wpx_resolve_view(operation, name, context, image, WPX_ACCESS_KERNEL, &view));
    if (view.count != 1)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: %s's batch_count is %" PRId64 ": give each camera one image",
                        operation, name, view.count);
    *frame = view.first;
    return wpx_check_disjoint(operation, &view, points);
}

static wpx_status check_size(const char *name, const wpx_image *image, const char *field,
                             int32_t width, int32_t height, const char *cure) {
    if (image->width == width && image->height == height)
        return WPX_OK;
    bool exchanged = image->width == height && image->height == width;
    return WPX_FAIL(WPX_ERROR_MISMATCH, "%s: %s is %dx%d, but that camera's %s are for %dx%d: %s",
                    operation, name, image->width, image->height, field, width, height,
                    exchanged ? "width and height look exchanged; width comes first" : cure);
}

static wpx_status read_depth(const wpx_context *context, const char *name, const wpx_camera *camera,
                             const wpx_image *depth, const wpx_view *points, wpx_frame *frame) {
    WPX_TRY(resolve_frame(context, name, depth, points, frame));
    if (depth->format != WPX_U16C1 && depth->format != WPX_F32C1)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: %s is %s, which is a picture and not a measurement: give u16x1 or "
                        "f32x1, and check that depth and colour are not exchanged",
                        operation, name, wpx_format_name(depth->format));
    return check_size(name, depth, "intrinsics", camera->width, camera->height,
                      "give the intrinsics of this resolution");
}

static wpx_status read_color(const wpx_context *context, const char *name, const wpx_camera *camera,
                             const wpx_image *color, const wpx_view *points, wpx_frame *frame) {
    WPX_TRY(resolve_frame(context, name, color, points, frame));
    if (frame->type != WPX_TYPE_U8 || wpx_format_planes(color->format) > 1)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: %s is %s: make it u8 and interleaved with wpx_convert", operation,
                        name, wpx_format_name(color->format));
    if (camera->color.width)
        return check_size(name, color, "color_intrinsics", camera->color.width,
                          camera->color.height, "give the intrinsics of this resolution");
    return check_size(name, color, "intrinsics", camera->width, camera->height,
                      "register colour to depth, or describe its sensor in color_intrinsics");
}

static wpx_status check_call(const wpx_context *context, const wpx_rig *rig, const wpx_rgbd *frames,
                             int32_t count, const wpx_cloud *cloud) {
    if (!rig || !cloud)
        return wpx_check_home(operation, rig ? "cloud" : "rig", context, NULL);
    WPX_TRY(wpx_check_home(operation, "rig", context, &rig->home));
    WPX_TRY(wpx_check_home(operation, "cloud", context, &cloud->home));
    if (!frames)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: frames is NULL: pass an array of wpx_rgbd",
                        operation);
    if (count != rig->count)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: count is %d, but the rig has %d cameras: give a frame for each",
                        operation, count, rig->count);
    WPX_TRY(wpx_check_capacity(operation, "cloud", cloud, rig->needs.pixels));
    if (rig->needs.starts > cloud->room.starts || rig->needs.shadows > cloud->room.shadows)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "%s: cloud was made for sensors of other sizes: create it for this rig",
                        operation);
    return WPX_OK;
}

static wpx_status run(wpx_context *context, const wpx_deprojection *job) {
    bool on_gpu = wpx_on_gpu(context);
    wpx_status (*kernel)(const wpx_deprojection *) =
        on_gpu ? WPX_GPU_KERNEL(wpx_deproject_cuda) : wpx_deproject_cpu;
    WPX_TRY(wpx_await_caller(operation, context));
    WPX_TRY(kernel(job));
    snprintf(context->last_kernel, sizeof context->last_kernel, "deproject_%s_%s",
             job->cloud->organized ? "organized" : "compact",
             wpx_path_name(on_gpu ? WPX_PATH_CUDA : wpx_without_avx512(context->path)));
    return WPX_OK;
}

static wpx_status deproject(wpx_context *context, const wpx_rig *rig, const wpx_rgbd *frames,
                            int32_t count, const wpx_cloud *cloud) {
    WPX_TRY(check_call(context, rig, frames, count, cloud));
    wpx_view points;
    wpx_view sources = {0};
    WPX_TRY(wpx_resolve_view(operation, "the cloud", context, &cloud->points, WPX_ACCESS_KERNEL,
                             &points));
    if (cloud->sources.data)
        WPX_TRY(wpx_resolve_view(operation, "the cloud", context, &cloud->sources,
                                 WPX_ACCESS_KERNEL, &sources));
    wpx_deprojection job = {context, rig, cloud, points.first.data,
                            .sources = (wpx_source_pixel *)sources.first.data};
    for (int32_t i = 0; i < count; i++) {
        const wpx_camera *camera = &rig->table.cameras[i];
        wpx_capture *capture = &job.captures[i];
        WPX_TRY(
            read_depth(context, depth_names[i], camera, frames[i].depth, &points, &capture->depth));
        if (!frames[i].color)
            continue;
        WPX_TRY(
            read_color(context, color_names[i], camera, frames[i].color, &points, &capture->color));
        capture->is_bgr = frames[i].color->order == WPX_ORDER_BGR;
    }
    return run(context, &job);
}

wpx_status wpx_deproject(wpx_context *context, const wpx_rig *rig, const wpx_rgbd *frames,
                         int32_t count, wpx_cloud *cloud) {
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(operation, context, &scope));
    wpx_status status = deproject(context, rig, frames, count, cloud);
    return wpx_context_leave(operation, context, &scope, status);
}
