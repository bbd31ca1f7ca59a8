find_package(OpenMP REQUIRED COMPONENTS C)

# Hidden functions that the shared I/O library needs too.
add_library(warpix_checks OBJECT core/message.c core/params.c)
warpix_compile_options(warpix_checks)

# Everything that is the same with and without CUDA.
add_library(warpix_host OBJECT
  core/context.c core/error.c core/fork.c core/format.c core/image.c core/overlap.c core/path.c
  core/validate.c
  cpu/features.c cpu/parallel.c
  ops/plan.c)
warpix_compile_options(warpix_host)
target_link_libraries(warpix_host PRIVATE OpenMP::OpenMP_C)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|aarch64|arm64")
  set(has_simd ON)
  target_compile_definitions(warpix_host PRIVATE WPX_HAS_SIMD)
endif()

set(libraries OpenMP::OpenMP_C m)
if(WARPIX_HAS_CUDA)
  add_library(warpix_gpu OBJECT
    cuda/check.c cuda/device.c cuda/driver.c cuda/graph_memory.c cuda/memory.c cuda/order.c
    cuda/probe.cu cuda/scope.c cuda/scratch.c cuda/stream.c cuda/upload.cu)
  target_include_directories(warpix_gpu SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(warpix_gpu PROPERTIES CUDA_ARCHITECTURES "${warpix_architectures}")
  target_compile_definitions(warpix_host PRIVATE WPX_HAS_CUDA)
  list(APPEND libraries CUDA::cudart_static)
else()
  add_library(warpix_gpu OBJECT cuda/absent.c)
endif()
warpix_compile_options(warpix_gpu)

# The files of ops/FOLDER. SIMD and AVX512 ones are written over cpu/vector.h, and they alone may
# use the wider instruction sets.
function(warpix_operation folder)
  cmake_parse_arguments(files "" "" "HOST;SIMD;AVX512;CUDA" ${ARGN})
  foreach(kind HOST SIMD AVX512 CUDA)
    list(TRANSFORM files_${kind} PREPEND ops/${folder}/)
  endforeach()
  target_sources(warpix_host PRIVATE ${files_HOST})
  if(has_simd)
    target_sources(warpix_host PRIVATE ${files_SIMD})
  endif()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(${files_SIMD} PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
    target_sources(warpix_host PRIVATE ${files_AVX512})
    set_source_files_properties(${files_AVX512} PROPERTIES
      COMPILE_OPTIONS "-mfma;-mavx512f;-mavx512bw;-mavx512dq;-mavx512vl")
  endif()
  if(WARPIX_HAS_CUDA)
    target_sources(warpix_gpu PRIVATE ${files_CUDA})
  endif()
endfunction()

warpix_operation(blur HOST arithmetic.c blur.c gaussian.c taps.c)
warpix_operation(channels
  HOST alpha.c convert.c fill.c planes.c pointwise.c reorder.c shuffle.c
  SIMD alpha_simd.c convert_simd.c shuffle_simd.c
  CUDA alpha_cuda.cu convert_cuda.cu fill_cuda.cu shuffle_cuda.cu)
warpix_operation(cloud
  HOST camera_params.c cloud.c cloud_copy.c deproject.c deproject_cpu.c deproject_ref.c lens.c rig.c
       transform.c
  SIMD deproject_simd.c
  CUDA deproject_cuda.cu)
warpix_operation(convolve
  HOST convolve.c fixed_point.c stencil_ref.c weights.c
  SIMD stencil_fourier.c stencil_simd.c
  AVX512 stencil_fourier_avx512.c
  CUDA stencil_cuda.cu stencil_fused.cu stencil_planes.cu stencil_tensor.cu)
warpix_operation(copy HOST copy.c)
warpix_operation(doubles HOST doubles.c doubles_ref.c SIMD doubles_simd.c CUDA doubles_cuda.cu)
warpix_operation(filter HOST float_error.c SIMD passes.c ring.c AVX512 passes_avx512.c)
warpix_operation(separable
  HOST fine_ref.c separable.c separable_ref.c tensor_layout.c
  SIMD separable_simd.c
  CUDA fine_cuda.cu separable_cuda.cu separable_fused.cu separable_tensor.cu)
warpix_operation(warp
  HOST remap.c swirl.c warp.c warp_ref.c
  SIMD sample_simd.c warp_simd.c
  CUDA warp_cuda.cu)

warpix_libraries(warpix warpix
  $<TARGET_OBJECTS:warpix_checks> $<TARGET_OBJECTS:warpix_host> $<TARGET_OBJECTS:warpix_gpu>)
target_link_libraries(warpix PRIVATE ${libraries})
target_link_libraries(warpix_static PRIVATE ${libraries})
# OpenMP's idle threads and the fork handler outlive a dlclose.
target_link_options(warpix PRIVATE LINKER:-z,nodelete)
