#include "cloud/summary.h"

#include <inttypes.h>

#include "console/report.h"

static void print_camera(FILE *stream, int32_t index, const wpx_scene_camera *camera,
                         const wpx_camera_survey *survey) {
    const wpx_depth_range *points = &survey->points;
    (void)fprintf(stream, "camera %d (", index);
    print_safely(stream, camera->name);
    (void)fprintf(stream, "): %" PRId64 " point%s", points->count, plural(points->count));
    if (points->count > 0)
        (void)fprintf(stream, ", depth %.6g to %.6g m", points->nearest, points->farthest);
    if (camera->color.path && survey->colored < points->count)
        (void)fprintf(stream, ", %" PRId64 " without colour", points->count - survey->colored);
    (void)fputc('\n', stream);
}

void print_summary(FILE *stream, const cloud_settings *settings, const wpx_scene *scene,
                   const scene_points *points) {
    int64_t total = 0;
    for (int32_t i = 0; i < scene->count; i++) {
        print_camera(stream, i, &scene->cameras[i], &points->surveys[i]);
        total += points->surveys[i].points.count;
    }
    print_safely(stream, settings->output);
    (void)fprintf(stream, ": %" PRId64 " point%s", total, plural(total));
    if (settings->organized)
        (void)fprintf(stream, " in %d slot%s", points->counts.total, plural(points->counts.total));
    (void)fputc('\n', stream);
    /* So that in a shared log the warnings come last. */
    (void)fflush(stream);
    print_warnings(scene, points->surveys);
}
