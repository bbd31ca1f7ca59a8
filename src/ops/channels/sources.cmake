warpix_operation(channels
  HOST convert.c fill.c planes.c pointwise.c reorder.c shuffle.c
  SIMD convert_simd.c shuffle_simd.c
  CUDA convert_cuda.cu shuffle_cuda.cu)
