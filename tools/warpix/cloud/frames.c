/* Loads each camera's pictures, and completes its parameters from them. */
#include <warpix/io.h>

#include "cloud/scene.h"
#include "console/report.h"

static bool check_picture_count(const char *option_name, const camera_words *files,
                                const cloud_settings *settings, int32_t cameras) {
    if (files->count == 0 || files->count == cameras)
        return true;
    return REFUSE("%s has %d file%s, ending with %s, but %s has %d: give one for each camera",
                  option_name, files->count, plural(files->count), files->items[files->count - 1],
                  settings->rig_path ? settings->rig_path : "--depth", cameras);
}

static void add_trust(wpx_trust *trust, const wpx_trust *more) {
    trust->intrinsics |= more->intrinsics;
    trust->distortion |= more->distortion;
    trust->depths |= more->depths;
    trust->poses |= more->poses;
    trust->order |= more->order;
}

static bool apply_options(const cloud_settings *settings, int32_t index, wpx_scene_camera *camera,
                          wpx_camera_params *params) {
    if (settings->depth.count > 0)
        camera->depth.path = settings->depth.items[index];
    if (settings->color.count > 0)
        camera->color.path = settings->color.items[index];
    camera->depth.is_listed = settings->depth.count > 0;
    camera->color.is_listed = settings->color.count > 0;
    camera->scale_intrinsics |= settings->scale_intrinsics;
    add_trust(&camera->trust, &settings->trust);
    if (!camera->name)
        camera->name = camera->depth.path;
    if (settings->min_depth.given)
        params->min_depth = settings->min_depth.value;
    if (settings->max_depth.given)
        params->max_depth = settings->max_depth.value;
    params->keep_65535 |= settings->keep_65535;
    if (params->max_depth == 0 || params->min_depth <= params->max_depth)
        return true;
    bool is_in_rig = !settings->min_depth.given || !settings->max_depth.given;
    return REFUSE("%s%s%s is %g, above %s of %g: give the nearer limit as the minimum",
                  is_in_rig ? settings->rig_path : "", is_in_rig ? ": " : "",
                  settings->min_depth.given ? "--min-depth" : "min_depth", params->min_depth,
                  settings->max_depth.given ? "--max-depth" : "max_depth", params->max_depth);
}

/* A calibration describes the sensor's own rows, so no picture is turned upright. */
static bool load_frame(wpx_scene_sensor *sensor, bool is_depth) {
    wpx_load_params params = {WPX_PARAMS_INIT(load), .raw_numbers = is_depth,
                              .ignore_orientation = 1};
    const wpx_image *image = &sensor->image;
    if (!succeeded(wpx_load(sensor->path, &sensor->image, &params, NULL)))
        return false;
    if (image->width > WPX_MAX_SENSOR_SIZE || image->height > WPX_MAX_SENSOR_SIZE)
        return REFUSE("%s is %dx%d: give a picture of at most %d pixels each way", sensor->path,
                      image->width, image->height, WPX_MAX_SENSOR_SIZE);
    return true;
}

static bool load_depth(wpx_scene_camera *camera, wpx_camera_params *params) {
    wpx_scene_sensor *depth = &camera->depth;
    if (!load_frame(depth, true))
        return false;
    wpx_format format = depth->image.format;
    if (wpx_format_type(format) == WPX_TYPE_U8)
        return REFUSE("%s is an 8-bit picture (%s), which can show depth but not measure it: give "
                      "the sensor's 16-bit or float picture",
                      depth->path, wpx_format_name(format));
    if (wpx_format_channels(format) != 1)
        return REFUSE("%s has %d channels: give depth as a grey picture, such as 'warpix split' "
                      "writes",
                      depth->path, wpx_format_channels(format));
    if (params->depth_unit == 0)
        params->depth_unit = format == WPX_U16C1 ? 0.001 : 1;
    return succeeded(wpx_fit_sensor(depth, camera->scale_intrinsics, &params->intrinsics));
}

static bool load_color(wpx_scene_camera *camera, wpx_camera_params *params) {
    wpx_scene_sensor *color = &camera->color;
    if (!color->path) {
        /* With no picture, a second sensor has no size and nothing to do. */
        color->calibration = NULL;
        params->color_intrinsics = (wpx_intrinsics){0};
        params->depth_to_color = (wpx_transform){0};
        return true;
    }
    if (!load_frame(color, false))
        return false;
    const wpx_image *image = &color->image;
    const wpx_image *depth = &camera->depth.image;
    if (wpx_format_type(image->format) != WPX_TYPE_U8)
        return REFUSE("%s is %s: give colour as an 8-bit picture, such as 'warpix convert --type "
                      "u8' writes",
                      color->path, wpx_format_name(image->format));
    if (color->calibration)
        return succeeded(
            wpx_fit_sensor(color, camera->scale_intrinsics, &params->color_intrinsics));
    if (image->width != depth->width || image->height != depth->height)
        return REFUSE("%s is %dx%d, but %s is %dx%d: give colour that is aligned to the depth, or "
                      "its sensor's color_intrinsics in a rig file",
                      color->path, image->width, image->height, camera->depth.path, depth->width,
                      depth->height);
    return true;
}

bool load_frames(const cloud_settings *settings, wpx_scene *scene) {
    if (!check_picture_count("--depth", &settings->depth, settings, scene->count) ||
        !check_picture_count("--color", &settings->color, settings, scene->count))
        return false;
    for (int32_t i = 0; i < scene->count; i++) {
        wpx_scene_camera *camera = &scene->cameras[i];
        wpx_camera_params *params = &scene->params[i];
        if (!apply_options(settings, i, camera, params) || !load_depth(camera, params) ||
            !load_color(camera, params))
            return false;
    }
    return true;
}

void free_frames(wpx_scene *scene) {
    for (int32_t i = 0; i < scene->count; i++) {
        wpx_image_free(&scene->cameras[i].depth.image);
        wpx_image_free(&scene->cameras[i].color.image);
    }
}
