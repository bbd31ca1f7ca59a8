/* A call of wpx_to_tensor, once it has passed every check. It needs no plan, so a list of new sizes
 * costs no more than one that is repeated. */
#ifndef WPX_OPS_RESIZE_TENSOR_LIST_H
#define WPX_OPS_RESIZE_TENSOR_LIST_H

#include "core/validate.h"
#include "engine/workspace.h"
#include "kernels/resample/gpu_job.h"

#define WPX_TENSOR_NAME "to_tensor"

typedef struct wpx_tensor_list {
    wpx_context *context;
    wpx_workspace *workspace; /* the context's */
    wpx_resizing how;
    wpx_view dst;
    wpx_listed_source *sources; /* one for each image of `dst` */
    wpx_resample_bounds bounds;
    wpx_list_tables on_host;
    wpx_list_tables on_gpu;
} wpx_tensor_list;

static inline wpx_planes wpx_planes_of_view(const wpx_view *view, int64_t image) {
    return (wpx_planes){wpx_view_frame(view, image, 0), view->planes > 1 ? view->plane_stride : 0};
}

/* The host has checked it, unless its box is on the GPU. */
static inline wpx_geometry wpx_geometry_of_listed(const wpx_resizing *how,
                                                  const wpx_listed_source *listed) {
    wpx_geometry geometry;
    wpx_source_part part = wpx_cropped_part(listed->crop[WPX_X], listed->crop[WPX_Y]);
    if (!wpx_find_geometry(how, &part, &geometry))
        wpx_empty_geometry(how, &geometry);
    geometry.flips = listed->flips;
    return geometry;
}

wpx_status wpx_run_tensor_list(const wpx_tensor_list *list);

#endif
