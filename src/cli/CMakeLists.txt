find_package(Threads REQUIRED)

add_library(warpix_commands STATIC
  batch.c
  border.c
  canvas.c
  clashes.c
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
  completion.c
  device.c
  diff.c
  doctor.c
  files.c
  folder.c
  help.c
  info.c
  inputs.c
  job.c
  kernel_marks.c
  kernel_rows.c
  kernel_text.c
  manual.c
  numbers.c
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
  outputs.c
  pages.c
  picture_pool.c
  pictures.c
  pipeline.c
  preview_view.c
  process.c
  progress.c
  rectangle.c
  report.c
  signals.c
  stopwatch.c
  suggestion.c
  tasks.c
  values.c)
warpix_compile_options(warpix_commands)
target_link_libraries(warpix_commands PUBLIC
  warpix_diff warpix_doctor warpix_meaning warpix_rgbd_io Threads::Threads m)

add_executable(warpix_cli main.c)
warpix_compile_options(warpix_cli)
target_link_libraries(warpix_cli PRIVATE warpix_commands)
set_target_properties(warpix_cli PROPERTIES
  OUTPUT_NAME warpix
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS warpix_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})

# The command prints these itself, so it must be able to run here.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(OUTPUT warpix.1 warpix.bash
    COMMAND warpix_cli man > warpix.1
    COMMAND warpix_cli completion > warpix.bash
    DEPENDS warpix_cli)
  add_custom_target(warpix_manual ALL DEPENDS warpix.1 warpix.bash)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/warpix.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/warpix.bash RENAME warpix
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
