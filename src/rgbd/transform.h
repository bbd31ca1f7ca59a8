/* Checking rigid motions. */
#ifndef WPX_RGBD_TRANSFORM_H
#define WPX_RGBD_TRANSFORM_H

#include <warpix/rig.h>

#include "rgbd/camera.h"

/* Checks `transform`, which messages call `name`, and narrows it to floats. */
wpx_status wpx_read_motion(const char *operation, const char *name, const wpx_transform *transform,
                           wpx_motion *motion);

#endif
