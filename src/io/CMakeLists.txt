find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED) # the first with error handlers for each file
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_library(warpix_codecs OBJECT
  codec.c
  convert.c
  exif.c
  formats.c
  jpeg.c
  load.c
  netpbm_read.c
  netpbm_write.c
  output_file.c
  png.c
  save.c
  stream.c
  tiff/chunks.c
  tiff/colours.c
  tiff/handle.c
  tiff/read.c
  tiff/samples.c
  tiff/tags.c
  tiff/write.c)
warpix_compile_options(warpix_codecs)
set(codecs JPEG::JPEG PNG::PNG TIFF::TIFF ZLIB::ZLIB Threads::Threads m)
target_link_libraries(warpix_codecs PRIVATE ${codecs})

warpix_libraries(warpix_io io $<TARGET_OBJECTS:warpix_codecs>)
target_sources(warpix_io PRIVATE $<TARGET_OBJECTS:warpix_checks>)
target_link_libraries(warpix_io PUBLIC warpix PRIVATE ${codecs})
target_link_libraries(warpix_io_static PUBLIC warpix_static PRIVATE ${codecs})
set_target_properties(warpix_io PROPERTIES INSTALL_RPATH $ORIGIN)
