warpix_operation(warp
  HOST remap.c swirl.c warp.c warp_ref.c
  SIMD warp_simd.c
  CUDA warp_cuda.cu)
