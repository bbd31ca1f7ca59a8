add_library(warpix_meaning STATIC
  alpha.c
  channels.c
  convert.c
  exact.c
  filter.c
  mixers.c
  nodata.c
  samples.c
  scratch.c)
warpix_compile_options(warpix_meaning)
target_include_directories(warpix_meaning PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(warpix_meaning PUBLIC warpix_static PRIVATE m)
