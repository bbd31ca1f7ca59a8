#ifndef WPX_RGBD_CAMERA_PARAMS_H
#define WPX_RGBD_CAMERA_PARAMS_H

#include <warpix/rig.h>

#include "rgbd/camera.h"

/* Checks the caller's camera of that number, and fills all of *camera but its place in the rig and
 * its rays, which come from *lens. */
wpx_status wpx_read_camera(const wpx_camera_params *cameras, int32_t number, wpx_camera *camera,
                           wpx_motion *to_world, wpx_intrinsics *lens);

#endif
