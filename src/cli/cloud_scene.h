/* The cameras of warpix cloud and what they saw. Functions that return false have reported why. */
#ifndef WPX_CLI_CLOUD_SCENE_H
#define WPX_CLI_CLOUD_SCENE_H

#include "cli/cloud_settings.h"
#include "rgbd_io/rig_file.h"

typedef struct scene_sensor {
    const char *path; /* of its picture, or NULL */
    wpx_image image;
    /* Its intrinsics' file or option; NULL for colour that is read at the depth pixel. */
    const char *calibration;
    /* The size that its intrinsics were made for, or 0x0. */
    int32_t calibrated_width;
    int32_t calibrated_height;
} scene_sensor;

typedef struct scene_camera {
    const char *name; /* the rig's, or else the depth file's */
    scene_sensor depth;
    scene_sensor color;
    bool has_pose;
} scene_camera;

/* Starts zeroed. */
typedef struct cloud_scene {
    int32_t count;
    scene_camera cameras[WPX_MAX_CAMERAS];
    wpx_camera_params params[WPX_MAX_CAMERAS];
    wpx_rig_file rig; /* owns the names that came from it */
} cloud_scene;

/* Either of these counts the cameras, and reads their calibrations and poses. */
bool cameras_from_options(const cloud_settings *settings, cloud_scene *scene);
bool cameras_from_rig(const cloud_settings *settings, cloud_scene *scene);

/* Then this applies the options that go with both, and loads the pictures. */
bool load_frames(const cloud_settings *settings, cloud_scene *scene);

void free_scene(cloud_scene *scene);

static inline const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

#endif
