find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)

add_library(warpix_rgbd_io STATIC
  camera_files.c
  camera_numbers.c
  camera_open3d.c
  camera_text.c
  camera_yaml.c
  cloud_files.c
  rig_file.c
  rig_values.c
  yaml_numbers.c
  yaml_tree.c)
warpix_compile_options(warpix_rgbd_io)
target_include_directories(warpix_rgbd_io SYSTEM PRIVATE ${YAML_INCLUDE_DIR})
target_link_libraries(warpix_rgbd_io PUBLIC warpix_text PRIVATE ${YAML_LIBRARY} m)
