/* Input that gives a cloud, but probably not the one that was meant. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/cloud_summary.h"
#include "cli/report.h"

/* Beyond what depth cameras measure, and within what a factor of 1000 makes of it. */
#define LEAST_TYPICAL_DEPTH 0.05
#define MOST_TYPICAL_DEPTH 100
/* As parts of the picture's side. 640 columns taken for 848 are 0.12 off centre. */
#define MOST_OFF_CENTRE 0.1
#define LEAST_FOCAL_LENGTH 0.05
/* The library drops the likes of FLT_MAX, whatever the lens. */
#define MOST_DEPTH 1e23
/* From here on, floats are 2 mm or more apart. */
#define MOST_TRANSLATION 16384

#define WARN_OF_CAMERA(index, camera, format, ...)                                                 \
    report("warning: camera %d (%s): " format, index, (camera)->name, __VA_ARGS__)

static void check_points(int32_t index, const scene_camera *camera, const camera_summary *summary) {
    const depth_range *measured = &summary->measured;
    if (measured->count == 0)
        WARN_OF_CAMERA(index, camera, "no points, since %s holds no valid depth",
                       camera->depth.path);
    else if (summary->points.count < summary->in_range && measured->farthest < MOST_DEPTH)
        WARN_OF_CAMERA(index, camera,
                       "%" PRId64 " depth%s gave no point, since the lens distortion cannot be "
                       "undone so far from the centre: check its coefficients and their order",
                       summary->in_range - summary->points.count,
                       plural(summary->in_range - summary->points.count));
    else if (summary->points.count == 0)
        WARN_OF_CAMERA(index, camera,
                       "no points, though its depths run from %g to %g m: check the depth limits "
                       "and unit",
                       measured->nearest, measured->farthest);
    else if (camera->color.path && summary->colored == 0)
        WARN_OF_CAMERA(index, camera,
                       "no point is seen in %s: check color_intrinsics, and that depth_to_color is "
                       "in metres",
                       camera->color.path);
}

static bool is_plausible(double depth) {
    return depth >= LEAST_TYPICAL_DEPTH && depth <= MOST_TYPICAL_DEPTH;
}

static void check_unit(int32_t index, const scene_camera *camera, double unit, double typical) {
    if (typical == 0 || is_plausible(typical))
        return;
    /* Some libraries ask for the units in a metre. */
    double likely = typical > 1 ? unit / 1000 : unit * 1000;
    if (unit > 1 && is_plausible(typical / unit / unit))
        likely = 1 / unit;
    char suggestion[48] = "";
    if (is_plausible(typical / unit * likely))
        (void)snprintf(suggestion, sizeof suggestion, "; is %g meant?", likely);
    WARN_OF_CAMERA(index, camera,
                   "depths of about %.3g m are implausible: the depth unit is %g, and should be "
                   "the metres in one unit%s",
                   typical, unit, suggestion);
}

static bool is_off_centre(double centre, int32_t side) {
    /* The whole pixel is for pictures of only a few. */
    return fabs(centre - (side - 1) / 2.0) > MOST_OFF_CENTRE * side + 1;
}

static void check_resolution(int32_t index, const scene_camera *camera, const scene_sensor *sensor,
                             const wpx_intrinsics *intrinsics) {
    int32_t width = intrinsics->width;
    int32_t height = intrinsics->height;
    bool states_size = sensor->calibrated_width != 0;
    if (states_size && (sensor->calibrated_width != width || sensor->calibrated_height != height))
        WARN_OF_CAMERA(index, camera,
                       "%s is for a resolution of %dx%d, but %s is %dx%d: give intrinsics for that "
                       "size",
                       sensor->calibration, sensor->calibrated_width, sensor->calibrated_height,
                       sensor->path, width, height);
    else if (!states_size &&
             (is_off_centre(intrinsics->cx, width) || is_off_centre(intrinsics->cy, height)))
        WARN_OF_CAMERA(index, camera,
                       "%s puts the centre at %g,%g, but %s is %dx%d: are the intrinsics for "
                       "another resolution?",
                       sensor->calibration, intrinsics->cx, intrinsics->cy, sensor->path, width,
                       height);
    else if (fmin(fabs(intrinsics->fx) / width, fabs(intrinsics->fy) / height) < LEAST_FOCAL_LENGTH)
        WARN_OF_CAMERA(index, camera,
                       "%s has focal lengths of %g and %g, too short for %dx%d: give them in "
                       "pixels",
                       sensor->calibration, intrinsics->fx, intrinsics->fy, width, height);
}

static void check_distance(int32_t index, const scene_camera *camera, const wpx_transform *pose) {
    double distance = 0;
    for (int i = 0; i < 3; i++)
        distance = fmax(distance, fabs(pose->rows[i][3]));
    if (distance >= MOST_TRANSLATION)
        WARN_OF_CAMERA(index, camera,
                       "its pose is %g m from the origin, where points round to steps of %.2g m: "
                       "give poses in metres, from an origin nearby",
                       distance, ldexp(FLT_EPSILON, ilogb(distance)));
}

static void check_poses(const cloud_settings *settings, const cloud_scene *scene) {
    int32_t unplaced = 0;
    for (int32_t i = 0; i < scene->count; i++)
        unplaced += !scene->cameras[i].has_pose;
    if (unplaced > 1)
        report("warning: %d cameras have no pose, so all of them stand at the origin: %s", unplaced,
               settings->rig_path ? "give each a camera_to_world" : "add --poses");
}

/* As a shell puts 19.png before 2.png, and in some locales 10.png before 1.png. */
static bool has_longer_number(const char *first, const char *second) {
    size_t start = 0;
    while (first[start] && first[start] == second[start])
        start++;
    while (start > 0 && strchr(WPX_DIGITS, first[start - 1]))
        start--;
    size_t first_digits = strspn(first + start, WPX_DIGITS);
    size_t second_digits = strspn(second + start, WPX_DIGITS);
    return second_digits > 0 && first_digits > second_digits &&
           strcmp(first + start + first_digits, second + start + second_digits) == 0;
}

/* With a pose file for each picture, the shell has put both in the same order. */
static void check_order(const cloud_settings *settings) {
    const camera_words *depth = &settings->depth;
    if (!settings->rig_path && settings->poses.count != 1)
        return;
    for (int i = 1; i < depth->count; i++)
        if (has_longer_number(depth->items[i - 1], depth->items[i])) {
            report("warning: --depth has %s before %s, and poses are taken in the order of %s: "
                   "list the pictures by number, as 'ls -v' does",
                   depth->items[i - 1], depth->items[i],
                   settings->rig_path ? settings->rig_path : settings->poses.items[0]);
            return;
        }
}

void print_warnings(const cloud_settings *settings, const cloud_scene *scene,
                    const camera_summary *summaries) {
    for (int32_t i = 0; i < scene->count; i++) {
        const scene_camera *camera = &scene->cameras[i];
        const wpx_camera_params *params = &scene->params[i];
        check_points(i, camera, &summaries[i]);
        check_unit(i, camera, params->depth_unit, summaries[i].typical_depth);
        check_resolution(i, camera, &camera->depth, &params->intrinsics);
        if (camera->color.calibration)
            check_resolution(i, camera, &camera->color, &params->color_intrinsics);
        check_distance(i, camera, &params->camera_to_world);
    }
    check_poses(settings, scene);
    check_order(settings);
}
