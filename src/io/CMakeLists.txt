find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)

add_library(warpix_io STATIC
  camera_files.c
  camera_numbers.c
  camera_open3d.c
  camera_text.c
  camera_yaml.c
  cloud_files.c
  codec.c
  convert.c
  exif.c
  formats.c
  jpeg.c
  load.c
  netpbm_read.c
  netpbm_write.c
  number_rows.c
  output_file.c
  png.c
  rig_file.c
  rig_values.c
  save.c
  text.c
  yaml_numbers.c
  yaml_tree.c)
warpix_compile_options(warpix_io)
target_include_directories(warpix_io SYSTEM PRIVATE ${YAML_INCLUDE_DIR})
target_link_libraries(warpix_io PUBLIC warpix_static PRIVATE JPEG::JPEG PNG::PNG ${YAML_LIBRARY} m)
