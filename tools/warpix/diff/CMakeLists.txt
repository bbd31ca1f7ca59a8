add_library(warpix_diff STATIC
  compare.c
  conform.c
  evidence.c
  picture.c
  recognize.c
  shape.c
  shape_borders.c
  shape_channels.c
  shape_flip.c
  shape_layout.c
  shape_missing.c
  shape_shear.c
  shape_shift.c
  shape_size.c
  shape_values.c
  shape_wrap.c
  where.c)
warpix_compile_options(warpix_diff)
target_link_libraries(warpix_diff PUBLIC warpix_static PRIVATE m)
