find_package(Threads REQUIRED)
foreach(folder diff meaning text rgbd_io)
  add_subdirectory(${folder})
endforeach()

add_library(warpix_commands STATIC
  cli/batch.c
  cli/border.c
  cli/canvas.c
  cli/clashes.c
  cli/cloud.c
  cli/cloud_compute.c
  cli/cloud_frames.c
  cli/cloud_from_options.c
  cli/cloud_from_rig.c
  cli/cloud_preview.c
  cli/cloud_settings.c
  cli/cloud_summary.c
  cli/cloud_warnings.c
  cli/commands.c
  cli/completion.c
  cli/device.c
  cli/diff.c
  cli/doctor.c
  cli/files.c
  cli/folder.c
  cli/help.c
  cli/info.c
  cli/inputs.c
  cli/job.c
  cli/kernel_marks.c
  cli/kernel_rows.c
  cli/kernel_text.c
  cli/manual.c
  cli/numbers.c
  cli/op_blur.c
  cli/op_convert.c
  cli/op_convolve.c
  cli/op_copy.c
  cli/op_fill.c
  cli/op_planes.c
  cli/op_remap.c
  cli/op_reorder.c
  cli/op_sharpen.c
  cli/op_swirl.c
  cli/options.c
  cli/outputs.c
  cli/pages.c
  cli/picture_pool.c
  cli/pictures.c
  cli/pipeline.c
  cli/preview_view.c
  cli/process.c
  cli/progress.c
  cli/rectangle.c
  cli/report.c
  cli/signals.c
  cli/stopwatch.c
  cli/suggestion.c
  cli/tasks.c
  cli/values.c)
warpix_compile_options(warpix_commands)
target_link_libraries(warpix_commands PUBLIC
  warpix_diff warpix_doctor warpix_meaning warpix_rgbd_io Threads::Threads m)

add_executable(warpix_cli cli/main.c)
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
