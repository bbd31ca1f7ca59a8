add_executable(warpix_cli
  border.c
  canvas.c
  cloud.c
  cloud_compute.c
  cloud_frames.c
  cloud_from_options.c
  cloud_from_rig.c
  cloud_preview.c
  cloud_settings.c
  cloud_summary.c
  cloud_warnings.c
  commands.c
  device.c
  diff.c
  doctor.c
  files.c
  help.c
  info.c
  kernel_marks.c
  kernel_rows.c
  kernel_text.c
  main.c
  op_blur.c
  op_convert.c
  op_convolve.c
  op_copy.c
  op_fill.c
  op_planes.c
  op_remap.c
  op_reorder.c
  op_sharpen.c
  op_swirl.c
  options.c
  pictures.c
  pipeline.c
  preview_view.c
  process.c
  rectangle.c
  report.c
  stopwatch.c
  values.c)
warpix_compile_options(warpix_cli)
target_link_libraries(warpix_cli PRIVATE warpix_diff warpix_doctor warpix_rgbd_io m)
set_target_properties(warpix_cli PROPERTIES
  OUTPUT_NAME warpix
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS warpix_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
