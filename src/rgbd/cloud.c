/* Making, describing and destroying clouds. */
#include "rgbd/cloud.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/params.h"
#include "core/validate.h"

enum {
    LEDGER_ROW_BYTES = 4096,
    GPU_POINT_ALIGNMENT = 16
};

static const char create_name[] = "cloud_create";

int32_t wpx_point_bytes(wpx_point_layout layout) {
    static const int32_t bytes[] = {sizeof(wpx_point_rgba), sizeof(wpx_point_rgba),
                                    sizeof(wpx_point_floats), sizeof(wpx_point_pcl)};
    return (uint32_t)layout <= WPX_POINT_PCL ? bytes[layout] : 0;
}

wpx_status wpx_check_capacity(const char *operation, const char *name, const wpx_cloud *cloud,
                              int64_t points) {
    if (points <= cloud->room.pixels)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_BOUNDS,
                    "%s: %s has room for %" PRId64 " points, but needs %" PRId64
                    ", which is %" PRId64 " bytes: create it for this rig",
                    operation, name, cloud->room.pixels, points,
                    points * wpx_point_bytes(cloud->layout));
}

static wpx_status wrap_points(const char *operation, const wpx_cloud *cloud, void *points,
                              uint64_t bytes, wpx_memory claim, wpx_image *view) {
    int32_t size = wpx_point_bytes(cloud->layout);
    int64_t needed = cloud->room.pixels * size;
    if (bytes < (uint64_t)needed)
        return WPX_FAIL(WPX_ERROR_BOUNDS,
                        "%s: points_bytes is %" PRIu64 ", but the rig's %" PRId64
                        " pixels, at %d bytes a point, need %" PRId64 " bytes: allocate that many",
                        operation, bytes, cloud->room.pixels, size, needed);
    wpx_image wrapped = {points,   bytes,          size, size, (int32_t)cloud->room.pixels,
                         WPX_U8C1, .memory = claim};
    wpx_location location;
    WPX_TRY(wpx_check_image(operation, "points", &wrapped, &location));
    wrapped.memory = location.memory;
    if (cloud->home.device == WPX_DEVICE_CUDA && wrapped.memory != WPX_MEMORY_HOST &&
        (uintptr_t)points % GPU_POINT_ALIGNMENT)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: points is %p: on a GPU, start the buffer on a multiple of %d bytes",
                        operation, points, GPU_POINT_ALIGNMENT);
    *view = wrapped;
    return WPX_OK;
}

static wpx_status alloc_rows(wpx_context *context, wpx_image *buffer, int64_t row_bytes,
                             int64_t rows, wpx_memory memory) {
    wpx_status status =
        wpx_image_alloc_pitched(context, buffer, row_bytes, rows, row_bytes, WPX_U8C1, memory);
    if (status == WPX_ERROR_OUT_OF_MEMORY)
        wpx_set_error("%s: no memory for %" PRId64 " bytes: free some, or use a smaller rig",
                      create_name, row_bytes * rows);
    return status;
}

static wpx_status alloc_ledger(wpx_context *context, wpx_cloud *cloud) {
    bool on_gpu = cloud->home.device == WPX_DEVICE_CUDA;
    int64_t bytes = (int64_t)sizeof(wpx_cloud_counts) +
                    (int64_t)sizeof(uint32_t) * (cloud->room.starts + cloud->room.shadows);
    WPX_TRY(alloc_rows(context, &cloud->ledger, LEDGER_ROW_BYTES,
                       wpx_divide_up(bytes, LEDGER_ROW_BYTES),
                       on_gpu ? WPX_MEMORY_DEVICE : WPX_MEMORY_HOST));
    if (!on_gpu) {
        *wpx_ledger_counts(cloud) = (wpx_cloud_counts){0};
        return WPX_OK;
    }
    WPX_TRY(wpx_gpu_set_bytes(create_name, &context->gpu, cloud->ledger.data, 0,
                              sizeof(wpx_cloud_counts)));
    /* Any stream may use the cloud next. */
    return wpx_gpu_wait(create_name, &context->gpu);
}

static wpx_status fill(wpx_context *context, const wpx_cloud_params *params, wpx_cloud *cloud) {
    if (params->points)
        WPX_TRY(wrap_points(create_name, cloud, params->points, params->points_bytes,
                            params->memory, &cloud->points));
    else
        WPX_TRY(alloc_rows(context, &cloud->points, wpx_point_bytes(cloud->layout),
                           cloud->room.pixels, params->memory));
    if (cloud->points.memory == WPX_MEMORY_HOST)
        cloud->home = (wpx_home){WPX_DEVICE_CPU, 0};
    bool on_gpu = cloud->home.device == WPX_DEVICE_CUDA;
    wpx_view reached;
    WPX_TRY(wpx_resolve_view(create_name, "points", context, &cloud->points,
                             on_gpu ? WPX_ACCESS_KERNEL : WPX_ACCESS_COPY, &reached));
    if (params->source_pixels)
        WPX_TRY(alloc_rows(context, &cloud->sources, sizeof(wpx_source_pixel), cloud->room.pixels,
                           on_gpu ? cloud->points.memory : WPX_MEMORY_HOST));
    return alloc_ledger(context, cloud);
}

static wpx_status check_params(const wpx_cloud_params *params) {
    if (!wpx_point_bytes(params->layout))
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: layout is %d: use a WPX_POINT_ value, not a size in bytes",
                        create_name, params->layout);
    WPX_TRY(wpx_check_flag(create_name, "organized", params->organized));
    WPX_TRY(wpx_check_flag(create_name, "source_pixels", params->source_pixels));
    if (params->organized && params->source_pixels)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: source_pixels is 1, but in an organised cloud a point's place is its "
                        "pixel: leave it 0",
                        create_name);
    if (!params->points && params->points_bytes)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: points is NULL, but points_bytes is %" PRIu64
                        ": check that its allocation succeeded",
                        create_name, params->points_bytes);
    return wpx_check_reserved(create_name, params->reserved);
}

static wpx_status create(wpx_context *context, const wpx_rig *rig, const wpx_cloud_params *given,
                         wpx_cloud **created) {
    wpx_cloud_params params = {WPX_PARAMS_INIT(cloud)};
    if (!rig)
        return wpx_check_home(create_name, "rig", context, NULL);
    if (given)
        WPX_TRY(WPX_READ_PARAMS(create_name, cloud, points_bytes, given, &params));
    WPX_TRY(check_params(&params));
    WPX_TRY(wpx_refuse_in_capture(create_name, context,
                                  "making a cloud allocates: make it before the capture"));
    wpx_cloud *cloud = malloc(sizeof *cloud);
    if (!cloud)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "%s: no host memory for a cloud", create_name);
    *cloud = (wpx_cloud){.home = {context->device, context->gpu.ordinal},
                         .layout = params.layout ? params.layout : WPX_POINT_RGBA,
                         .organized = params.organized,
                         .room = rig->needs};
    wpx_status status = fill(context, &params, cloud);
    if (status == WPX_OK)
        *created = cloud;
    else
        wpx_cloud_destroy(cloud);
    return status;
}

wpx_status wpx_cloud_create(wpx_context *context, const wpx_rig *rig,
                            const wpx_cloud_params *params, wpx_cloud **cloud) {
    if (!cloud)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "%s: cloud is NULL: pass the address of a wpx_cloud *",
                        create_name);
    *cloud = NULL;
    wpx_gpu_scope scope;
    WPX_TRY(wpx_context_enter(create_name, context, &scope));
    wpx_status status = create(context, rig, params, cloud);
    return wpx_context_leave(create_name, context, &scope, status);
}

void wpx_cloud_destroy(wpx_cloud *cloud) {
    if (!cloud)
        return;
    (void)wpx_image_free(&cloud->ledger);
    (void)wpx_image_free(&cloud->sources);
    (void)wpx_image_free(&cloud->points);
    free(cloud);
}

wpx_status wpx_cloud_set_points(wpx_cloud *cloud, void *points, uint64_t points_bytes) {
    const char *operation = "cloud_set_points";
    if (!cloud)
        return wpx_check_home(operation, "cloud", NULL, NULL);
    if (cloud->points.allocation)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "%s: this cloud owns its points: create one with `points` set", operation);
    return wrap_points(operation, cloud, points, points_bytes, WPX_MEMORY_AUTO, &cloud->points);
}

void *wpx_cloud_points(const wpx_cloud *cloud) {
    return cloud ? cloud->points.data : NULL;
}

wpx_point_layout wpx_cloud_layout(const wpx_cloud *cloud) {
    return cloud ? cloud->layout : WPX_POINT_DEFAULT;
}

int64_t wpx_cloud_capacity(const wpx_cloud *cloud) {
    return cloud ? cloud->room.pixels : 0;
}

const wpx_source_pixel *wpx_cloud_source_pixels(const wpx_cloud *cloud) {
    return cloud ? cloud->sources.data : NULL;
}

const wpx_cloud_counts *wpx_cloud_resident_counts(const wpx_cloud *cloud) {
    return cloud ? wpx_ledger_counts(cloud) : NULL;
}
