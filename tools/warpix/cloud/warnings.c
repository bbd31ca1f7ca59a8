/* A camera with nothing in view is no mistake, but its user should know why it gave no points. */
#include "cloud/summary.h"
#include "console/report.h"

void print_warnings(const wpx_scene *scene, const wpx_camera_survey *surveys) {
    for (int32_t i = 0; i < scene->count; i++) {
        const wpx_scene_camera *camera = &scene->cameras[i];
        const wpx_depth_range *measured = &surveys[i].measured;
        if (measured->count == 0)
            report("warning: camera %d (%s): no points, since %s holds no valid depth", i,
                   camera->name, camera->depth.path);
        else if (surveys[i].points.count == 0)
            report("warning: camera %d (%s): no points, though its depths run from %g to %g m: "
                   "check the depth limits and unit",
                   i, camera->name, measured->nearest, measured->farthest);
    }
}
