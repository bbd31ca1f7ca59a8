find_package(EXPAT REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED) # the first with error handlers for each file
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(EXIF_INCLUDE_DIR libexif/exif-data.h REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)

add_library(warpix_codecs OBJECT
  background.c
  blank.c
  buffer.c
  codec.c
  convert.c
  directory.c
  encode.c
  formats.c
  jpeg/errors.c
  jpeg/markers.c
  jpeg/pages.c
  jpeg/read.c
  jpeg/write.c
  load.c
  losses.c
  mask.c
  metadata/allocator.c
  metadata/bands.c
  metadata/exif.c
  metadata/gdal.c
  metadata/geotiff.c
  metadata/imagej.c
  metadata/photoshop.c
  metadata/previews.c
  metadata/same_map.c
  metadata/select.c
  metadata/stacks.c
  metadata/tags.c
  metadata/xml.c
  metadata/xmp.c
  netpbm_read.c
  netpbm_write.c
  orientation.c
  output_file.c
  palette.c
  png/chunks.c
  png/read.c
  png/text.c
  png/write.c
  record.c
  save.c
  sidecars.c
  storage.c
  stream.c
  tiff/chunks.c
  tiff/colours.c
  tiff/handle.c
  tiff/layout.c
  tiff/pages.c
  tiff/read.c
  tiff/samples.c
  tiff/tags.c
  tiff/transparency.c
  tiff/words.c
  tiff/write.c)
warpix_compile_options(warpix_codecs)
target_include_directories(warpix_codecs SYSTEM PRIVATE ${EXIF_INCLUDE_DIR})
set(codecs ${EXIF_LIBRARY} EXPAT::EXPAT JPEG::JPEG PNG::PNG TIFF::TIFF ZLIB::ZLIB Threads::Threads m)
target_link_libraries(warpix_codecs PRIVATE ${codecs})

warpix_libraries(warpix_io io $<TARGET_OBJECTS:warpix_codecs>)
target_sources(warpix_io PRIVATE $<TARGET_OBJECTS:warpix_checks>)
target_link_libraries(warpix_io PUBLIC warpix PRIVATE ${codecs})
target_link_libraries(warpix_io_static PUBLIC warpix_static PRIVATE ${codecs})
set_target_properties(warpix_io PROPERTIES INSTALL_RPATH $ORIGIN)
