#ifndef WPX_RGBD_RIG_H
#define WPX_RGBD_RIG_H

#include <warpix/rig.h>

#include "core/context.h"
#include "rgbd/camera.h"

enum {
    /* A warp takes a span of a row. A tile is one camera's, and holds this many spans or fewer. */
    WPX_SPAN_PIXELS = 128,
    WPX_TILE_SPANS = 32
};

/* Where a rig or a cloud can be used. */
typedef struct wpx_home {
    wpx_device device;
    int32_t gpu;
} wpx_home;

/* What a rig asks of a cloud. */
typedef struct wpx_rig_needs {
    int64_t pixels;
    int64_t shadows;
    int64_t starts; /* words that say where each part of a compact cloud starts */
} wpx_rig_needs;

typedef struct wpx_rig_table {
    wpx_motion to_world[WPX_MAX_CAMERAS];
    wpx_camera cameras[WPX_MAX_CAMERAS];
} wpx_rig_table;

struct wpx_rig {
    wpx_home home;
    int32_t count;
    wpx_rig_needs needs;
    wpx_rig_table table;
    /* On a GPU the kernels read this copy, which alone follows a change of pose. */
    wpx_rig_table *gpu_table;
    void *owner; /* the driver context of its GPU memory */
};

WPX_INLINE int32_t wpx_row_spans(int32_t width) {
    return (width + WPX_SPAN_PIXELS - 1) / WPX_SPAN_PIXELS;
}

WPX_INLINE int32_t wpx_camera_tiles(const wpx_camera *camera) {
    return (int32_t)wpx_divide_up((int64_t)wpx_row_spans(camera->width) * camera->height,
                                  WPX_TILE_SPANS);
}

/* Refuses a NULL `home` too. `name` is "rig" or "cloud". */
wpx_status wpx_check_home(const char *operation, const char *name, const wpx_context *context,
                          const wpx_home *home);

#endif
