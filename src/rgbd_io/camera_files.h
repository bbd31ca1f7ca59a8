/* Calibration and pose files, whose formats are known by content. Parsers fill a zeroed list, whose
 * `items` the caller frees, after a failure too. A success leaves at least one item. */
#ifndef WPX_RGBD_IO_CAMERA_FILES_H
#define WPX_RGBD_IO_CAMERA_FILES_H

#include <warpix/rig.h>

#include "text/text.h"

typedef struct wpx_intrinsics_list {
    wpx_intrinsics *items; /* of size 0x0 where the file states none */
    int32_t count;
} wpx_intrinsics_list;

/* As written, and unchecked: a lost frame should not keep the others from being used. */
typedef struct wpx_stored_pose {
    wpx_transform transform;
    int32_t line;
} wpx_stored_pose;

typedef struct wpx_pose_list {
    wpx_stored_pose *items;
    int32_t count;
    bool is_world_to_camera; /* by its format; otherwise the file does not say */
} wpx_pose_list;

wpx_text_parser wpx_parse_intrinsics; /* into a wpx_intrinsics_list */
wpx_text_parser wpx_parse_poses;      /* into a wpx_pose_list */

/* Checks a pose, and inverts it if asked to. A failure names the line. */
wpx_status wpx_take_pose(const wpx_stored_pose *stored, bool invert, wpx_transform *pose);

#endif
