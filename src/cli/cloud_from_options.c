/* Cameras from --intrinsics and --poses. The entries of several files follow one another. */
#include <stdlib.h>
#include <string.h>

#include "cli/cloud_scene.h"
#include "cli/report.h"
#include "rgbd_io/camera_numbers.h"

static bool refuse_count(const char *option_name, const camera_words *words, int64_t entries,
                         const char *entry_name, int32_t cameras, const char *cure) {
    bool several = words->count > 1;
    return REFUSE("%s has %lld %s%s, in %s%s%s, but --depth has %d file%s: give %s", option_name,
                  (long long)entries, entry_name, plural(entries), words->items[0],
                  several ? " to " : "", several ? words->items[words->count - 1] : "", cameras,
                  plural(cameras), cure);
}

static bool is_list_of_numbers(const char *word) {
    return strchr(word, ',') && word[strspn(word, WPX_DIGITS "+-.eE,; ")] == '\0';
}

static bool parse_pinhole(const char *word, wpx_intrinsics *intrinsics) {
    double numbers[4];
    if (parse_reals(word, 4, numbers) != 4)
        return REFUSE("--intrinsics is '%s': give FX,FY,CX,CY with no spaces, such as "
                      "525,525,319.5,239.5",
                      word);
    return wpx_set_pinhole(intrinsics, numbers) == WPX_OK ||
           REFUSE("--intrinsics is '%s': %s", word, wpx_last_error());
}

static void add_intrinsics(cloud_scene *scene, const wpx_intrinsics *items, int32_t count,
                           const char *calibration, int64_t *total) {
    for (int32_t i = 0; i < count && *total + i < scene->count; i++) {
        scene->params[*total + i].intrinsics = items[i];
        scene->cameras[*total + i].depth.calibration = calibration;
    }
    *total += count;
}

static bool read_intrinsics(const char *word, cloud_scene *scene, int64_t *total) {
    if (is_list_of_numbers(word)) {
        wpx_intrinsics given = {0};
        if (!parse_pinhole(word, &given))
            return false;
        add_intrinsics(scene, &given, 1, "--intrinsics", total);
        return true;
    }
    wpx_intrinsics_list list = {0};
    bool ok = succeeded(wpx_parse_file(word, wpx_parse_intrinsics, &list));
    if (ok)
        add_intrinsics(scene, list.items, list.count, word, total);
    free(list.items);
    return ok;
}

static bool read_all_intrinsics(const cloud_settings *settings, cloud_scene *scene) {
    int64_t total = 0;
    for (int i = 0; i < settings->intrinsics.count; i++)
        if (!read_intrinsics(settings->intrinsics.items[i], scene, &total))
            return false;
    if (total != 1 && total != scene->count)
        return refuse_count("--intrinsics", &settings->intrinsics, total, "calibration",
                            scene->count, "one for all, or one for each");
    while (total < scene->count)
        add_intrinsics(scene, &scene->params[0].intrinsics, 1, scene->cameras[0].depth.calibration,
                       &total);
    for (int32_t i = 0; settings->distortion.given && i < scene->count; i++)
        memcpy(scene->params[i].intrinsics.distortion, settings->distortion.terms,
               sizeof settings->distortion.terms);
    return true;
}

static wpx_status add_poses(cloud_scene *scene, const wpx_pose_list *list, bool invert,
                            int64_t *total) {
    if (invert && list->is_world_to_camera)
        return WPX_FAIL(WPX_ERROR_ARGUMENT, "Open3D's extrinsics are known to be world-to-camera, "
                                            "and inverted already: leave out --invert-poses");
    for (int32_t i = 0; i < list->count && *total + i < scene->count; i++) {
        WPX_TRY(wpx_take_pose(&list->items[i], invert || list->is_world_to_camera,
                              &scene->params[*total + i].camera_to_world));
        scene->cameras[*total + i].has_pose = true;
    }
    *total += list->count;
    return WPX_OK;
}

static bool read_all_poses(const cloud_settings *settings, cloud_scene *scene) {
    int64_t total = 0;
    for (int i = 0; i < settings->poses.count; i++) {
        const char *path = settings->poses.items[i];
        wpx_pose_list list = {0};
        wpx_status status = wpx_parse_file(path, wpx_parse_poses, &list);
        if (status == WPX_OK)
            status =
                wpx_name_failure(add_poses(scene, &list, settings->invert_poses, &total), path);
        free(list.items);
        if (!succeeded(status))
            return false;
    }
    return total == 0 || total == scene->count ||
           refuse_count("--poses", &settings->poses, total, "pose", scene->count,
                        "a pose for each, or pick poses by index in a rig file");
}

bool cameras_from_options(const cloud_settings *settings, cloud_scene *scene) {
    scene->count = settings->depth.count;
    for (int32_t i = 0; i < scene->count; i++)
        scene->params[i] =
            (wpx_camera_params){WPX_PARAMS_INIT(camera), .camera_to_world = WPX_IDENTITY};
    return read_all_intrinsics(settings, scene) && read_all_poses(settings, scene);
}
