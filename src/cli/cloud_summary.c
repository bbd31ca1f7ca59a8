#include "cli/cloud_summary.h"

#include <inttypes.h>
#include <math.h>

/* A sample is enough for an order of magnitude. */
#define TYPICAL_DEPTH_STEP 16

static void include(depth_range *range, double depth) {
    if (range->count == 0 || depth < range->nearest)
        range->nearest = depth;
    if (range->count++ == 0 || depth > range->farthest)
        range->farthest = depth;
}

/* In metres; 0 where there is no measurement. Loaded pictures are packed. */
static double depth_at(const wpx_image *image, const wpx_camera_params *params, int64_t pixel) {
    if (image->format == WPX_F32C1) {
        float raw = ((const float *)image->data)[pixel];
        return isfinite(raw) && raw > 0 ? raw * params->depth_unit : 0;
    }
    uint16_t raw = ((const uint16_t *)image->data)[pixel];
    return raw < UINT16_MAX || params->keep_65535 ? raw * params->depth_unit : 0;
}

/* The library compares floats, so a depth at a limit may fall either way. */
static bool is_well_in_range(double depth, const wpx_camera_params *params) {
    const double margin = 1 + 1e-6;
    return depth > params->min_depth * margin &&
           (params->max_depth == 0 || depth * margin < params->max_depth);
}

static void survey_picture(const wpx_image *image, const wpx_camera_params *params,
                           camera_summary *summary) {
    double logarithms = 0;
    double samples = 0;
    for (int64_t pixel = 0; pixel < (int64_t)image->width * image->height; pixel++) {
        double depth = depth_at(image, params, pixel);
        if (depth == 0)
            continue;
        if (summary->measured.count % TYPICAL_DEPTH_STEP == 0) {
            logarithms += log(depth);
            samples++;
        }
        include(&summary->measured, depth);
        summary->in_range += is_well_in_range(depth, params);
    }
    summary->typical_depth = samples > 0 ? exp(logarithms / samples) : 0;
}

static camera_summary summarize(const cloud_scene *scene, const scene_points *points,
                                int32_t camera, int64_t first) {
    const wpx_image *image = &scene->cameras[camera].depth.image;
    const wpx_point_rgba *all = wpx_cloud_points(points->cloud);
    const wpx_source_pixel *sources = wpx_cloud_source_pixels(points->cloud);
    camera_summary summary = {0};
    survey_picture(image, &scene->params[camera], &summary);
    for (int64_t i = first; i < first + points->counts.of_camera[camera]; i++) {
        if (isnan(all[i].x))
            continue;
        int64_t pixel =
            sources ? (int64_t)sources[i].row * image->width + sources[i].column : i - first;
        include(&summary.points, depth_at(image, &scene->params[camera], pixel));
        summary.colored += all[i].a != 0;
    }
    return summary;
}

static void print_camera(FILE *stream, int32_t index, const scene_camera *camera,
                         const camera_summary *summary) {
    const depth_range *points = &summary->points;
    (void)fprintf(stream, "camera %d (%s): %" PRId64 " point%s", index, camera->name, points->count,
                  plural(points->count));
    if (points->count > 0)
        (void)fprintf(stream, ", depth %.6g to %.6g m", points->nearest, points->farthest);
    if (camera->color.path && summary->colored < points->count)
        (void)fprintf(stream, ", %" PRId64 " without colour", points->count - summary->colored);
    (void)fputc('\n', stream);
}

void print_summary(FILE *stream, const cloud_settings *settings, const cloud_scene *scene,
                   const scene_points *points) {
    camera_summary summaries[WPX_MAX_CAMERAS] = {0};
    int64_t first = 0;
    int64_t total = 0;
    for (int32_t i = 0; i < scene->count; i++) {
        summaries[i] = summarize(scene, points, i, first);
        print_camera(stream, i, &scene->cameras[i], &summaries[i]);
        first += points->counts.of_camera[i];
        total += summaries[i].points.count;
    }
    (void)fprintf(stream, "%s: %" PRId64 " point%s", settings->output, total, plural(total));
    if (settings->organized)
        (void)fprintf(stream, " in %d slot%s", points->counts.total, plural(points->counts.total));
    (void)fputc('\n', stream);
    /* So that in a shared log the warnings come last. */
    (void)fflush(stream);
    print_warnings(settings, scene, summaries);
}
