find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)

add_library(warpix_rgbd_io STATIC
  calibration.c
  camera_depth_unit.c
  camera_files.c
  camera_nested.c
  camera_numbers.c
  camera_open3d.c
  camera_remarks.c
  camera_ros.c
  camera_text.c
  camera_yaml.c
  cloud_files.c
  column_names.c
  pose_heading.c
  pose_labels.c
  pose_remarks.c
  pose_rows.c
  pose_table.c
  pose_text.c
  rig_file.c
  rig_values.c
  scene.c
  scene_checks.c
  scene_from_rig.c
  scene_order.c
  scene_survey.c
  yaml_merge.c
  yaml_numbers.c
  yaml_tree.c)
warpix_compile_options(warpix_rgbd_io)
target_include_directories(warpix_rgbd_io SYSTEM PRIVATE ${YAML_INCLUDE_DIR})
target_link_libraries(warpix_rgbd_io PUBLIC warpix_text PRIVATE ${YAML_LIBRARY} m)
