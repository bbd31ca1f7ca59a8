add_library(warpix_text STATIC cells.c number_rows.c text.c vips_matrix.c)
warpix_compile_options(warpix_text)
target_link_libraries(warpix_text PUBLIC warpix_io_static PRIVATE m)
