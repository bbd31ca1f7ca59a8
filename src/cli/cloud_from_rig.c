/* Cameras from a rig file, and from the calibration and pose files that it names. */
#include <stdlib.h>
#include <string.h>

#include "cli/cloud_scene.h"
#include "cli/report.h"
#include "rgbd_io/camera_numbers.h"

static wpx_status choose_entry(const wpx_rig_file *rig, int32_t camera,
                               const wpx_rig_source *source, int32_t entries, int32_t *index) {
    if (source->index >= entries)
        return WPX_FAIL(WPX_ERROR_FILE, "index is %d, but %s has %d: give 0 to %d", source->index,
                        source->path, entries, entries - 1);
    if (source->index >= 0)
        *index = source->index;
    else if (entries == 1)
        *index = 0;
    else if (source->index == WPX_ONLY_ENTRY)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "%s has %d entries: pick one for %s with {file: NAME, index: N}, from 0",
                        source->path, entries, source->key);
    else if (entries == rig->count)
        *index = camera;
    else
        return WPX_FAIL(WPX_ERROR_FILE,
                        "%s has %d entries, but the rig has %d camera%s: give one for each, or let "
                        "each pick its %s with {file: NAME, index: N}",
                        source->path, entries, rig->count, plural(rig->count), source->key);
    return WPX_OK;
}

static bool distorts(const wpx_intrinsics *lens) {
    for (size_t i = 0; i < sizeof lens->distortion / sizeof *lens->distortion; i++)
        if (lens->distortion[i] != 0)
            return true;
    return false;
}

static wpx_status read_sensor(const wpx_rig_file *rig, int32_t camera, const wpx_rig_sensor *sensor,
                              wpx_intrinsics *intrinsics, const char **calibration) {
    const wpx_rig_source *source = &sensor->source;
    *intrinsics = sensor->intrinsics;
    *calibration = source->path ? source->path : rig->path;
    if (!source->path)
        return WPX_OK;
    wpx_intrinsics_list list = {0};
    int32_t index = 0;
    wpx_status status = wpx_parse_file(source->path, wpx_parse_intrinsics, &list);
    if (status == WPX_OK)
        status = choose_entry(rig, camera, source, list.count, &index);
    if (status == WPX_OK)
        *intrinsics = list.items[index];
    free(list.items);
    if (status == WPX_OK && sensor->borrows_distortion && distorts(&sensor->intrinsics) &&
        distorts(intrinsics))
        status = WPX_FAIL(WPX_ERROR_FILE,
                          "both %s and defaults give this lens a distortion: set the camera's own "
                          "to null for the file's, or to the numbers meant",
                          source->path);
    if (sensor->has_distortion)
        memcpy(intrinsics->distortion, sensor->intrinsics.distortion,
               sizeof intrinsics->distortion);
    return wpx_line_failure(status, source->line);
}

static wpx_status take_listed_motion(const wpx_rig_file *rig, int32_t camera,
                                     const wpx_rig_motion *motion, const wpx_pose_list *list,
                                     wpx_transform *transform) {
    const wpx_rig_source *source = &motion->source;
    if (list->is_world_to_camera && motion == &rig->cameras[camera].depth_to_color)
        return WPX_FAIL(WPX_ERROR_FILE, "%s holds world-to-camera poses: give %s as a plain 4x4",
                        source->path, source->key);
    int32_t index = 0;
    WPX_TRY(choose_entry(rig, camera, source, list->count, &index));
    /* A format that states its direction gives the same pose under either key. */
    bool invert = list->is_world_to_camera || motion->is_reversed;
    return wpx_name_failure(wpx_take_pose(&list->items[index], invert, transform), source->path);
}

static wpx_status read_motion(const wpx_rig_file *rig, int32_t camera, const wpx_rig_motion *motion,
                              wpx_transform *transform) {
    if (!motion->source.key)
        return WPX_OK;
    if (!motion->source.path)
        return wpx_take_pose(&motion->pose, motion->is_reversed, transform);
    wpx_pose_list list = {0};
    wpx_status status = wpx_parse_file(motion->source.path, wpx_parse_poses, &list);
    if (status == WPX_OK)
        status = take_listed_motion(rig, camera, motion, &list, transform);
    free(list.items);
    return wpx_line_failure(status, motion->source.line);
}

static wpx_status read_camera(cloud_scene *scene, int32_t index) {
    const wpx_rig_file *rig = &scene->rig;
    const wpx_rig_camera *given = &rig->cameras[index];
    scene_camera *camera = &scene->cameras[index];
    wpx_camera_params *params = &scene->params[index];
    *camera = (scene_camera){.name = given->name,
                             .depth.path = given->depth_path,
                             .color.path = given->color_path,
                             .has_pose = given->camera_to_world.source.key != NULL};
    *params = (wpx_camera_params){WPX_PARAMS_INIT(camera),         .keep_65535 = given->keep_65535,
                                  .depth_unit = given->depth_unit, .min_depth = given->min_depth,
                                  .max_depth = given->max_depth,   .camera_to_world = WPX_IDENTITY};
    WPX_TRY(read_sensor(rig, index, &given->depth_sensor, &params->intrinsics,
                        &camera->depth.calibration));
    WPX_TRY(read_motion(rig, index, &given->camera_to_world, &params->camera_to_world));
    if (!given->color_sensor.source.key)
        return WPX_OK;
    WPX_TRY(read_sensor(rig, index, &given->color_sensor, &params->color_intrinsics,
                        &camera->color.calibration));
    return read_motion(rig, index, &given->depth_to_color, &params->depth_to_color);
}

bool cameras_from_rig(const cloud_settings *settings, cloud_scene *scene) {
    const char *path = scene->rig.path = settings->rig_path;
    if (!succeeded(wpx_parse_file(path, wpx_parse_rig, &scene->rig)))
        return false;
    scene->count = scene->rig.count;
    for (int32_t i = 0; i < scene->count; i++) {
        if (!succeeded(wpx_name_failure(read_camera(scene, i), path)))
            return false;
        if (!scene->cameras[i].depth.path && settings->depth.count == 0)
            return REFUSE("%s: line %d: the camera has no depth: name its picture there, or give "
                          "every camera's with --depth",
                          path, scene->rig.cameras[i].line);
    }
    return true;
}
