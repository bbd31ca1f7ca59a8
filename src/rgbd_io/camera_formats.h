/* The formats behind camera_files.h. */
#ifndef WPX_RGBD_IO_CAMERA_FORMATS_H
#define WPX_RGBD_IO_CAMERA_FORMATS_H

#include "rgbd_io/camera_files.h"
#include "rgbd_io/yaml_tree.h"
#include "text/number_rows.h"

/* Open3D's intrinsic, parameters and trajectory files. */
bool wpx_is_open3d(wpx_yaml root);
wpx_status wpx_read_open3d_intrinsics(wpx_yaml root, wpx_intrinsics_list *list);
wpx_status wpx_read_open3d_poses(wpx_yaml root, wpx_pose_list *list);

/* ROS and OpenCV. */
wpx_status wpx_read_calibration_yaml(wpx_yaml root, wpx_intrinsics *intrinsics);

/* Reads the distortion that the mapping states, if any, and refuses other models of lens. */
wpx_status wpx_read_lens(wpx_yaml root, double distortion[8]);

/* Reads the width and height that a calibration was made for, if the mapping states them. */
wpx_status wpx_read_calibrated_size(wpx_yaml mapping, wpx_intrinsics *intrinsics);

/* Plain matrices, Redwood logs and TUM trajectories, in one or more rows found in `text`. */
wpx_status wpx_read_matrix_intrinsics(const wpx_number_rows *rows, wpx_intrinsics *intrinsics);
wpx_status wpx_read_pose_rows(const char *text, const wpx_number_rows *rows, wpx_pose_list *list);

#endif
