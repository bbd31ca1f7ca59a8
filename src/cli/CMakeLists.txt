add_executable(warpix_cli
  commands.c
  device.c
  help.c
  info.c
  main.c
  op_blur.c
  op_copy.c
  options.c
  pipeline.c
  process.c
  report.c
  stopwatch.c
  values.c)
warpix_compile_options(warpix_cli)
target_link_libraries(warpix_cli PRIVATE warpix_io m)
set_target_properties(warpix_cli PROPERTIES
  OUTPUT_NAME warpix
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS warpix_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
