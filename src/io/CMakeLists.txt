find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

add_library(warpix_io STATIC
  cloud_files.c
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
  save.c)
warpix_compile_options(warpix_io)
target_link_libraries(warpix_io PUBLIC warpix_static PRIVATE JPEG::JPEG PNG::PNG)
