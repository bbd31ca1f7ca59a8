find_package(OpenMP REQUIRED COMPONENTS C)

# Everything that is the same with and without CUDA.
add_library(warpix_host OBJECT
  core/context.c core/error.c core/fork.c core/format.c core/image.c core/overlap.c core/params.c
  core/path.c core/validate.c
  cpu/features.c cpu/parallel.c
  ops/plan.c
  ops/blur/blur.c ops/blur/gaussian.c
  ops/copy/copy.c
  ops/separable/separable.c ops/separable/separable_ref.c ops/separable/tensor_layout.c)
warpix_compile_options(warpix_host)
target_link_libraries(warpix_host PRIVATE OpenMP::OpenMP_C)

# Written once over cpu/vector.h. Only these files may use the wider instruction set.
set(simd_sources ops/separable/separable_simd.c ops/separable/separable_simd_rows.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(${simd_sources} PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|aarch64|arm64")
  target_sources(warpix_host PRIVATE ${simd_sources})
  target_compile_definitions(warpix_host PRIVATE WPX_HAS_SIMD)
endif()

set(libraries OpenMP::OpenMP_C m)
if(WARPIX_HAS_CUDA)
  add_library(warpix_gpu OBJECT
    cuda/check.c cuda/device.c cuda/driver.c cuda/memory.c cuda/probe.cu cuda/stream.c
    ops/separable/separable_cuda.cu ops/separable/separable_tensor.cu)
  target_include_directories(warpix_gpu SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  list(APPEND libraries CUDA::cudart_static)
else()
  add_library(warpix_gpu OBJECT cuda/absent.c ops/absent_cuda.c)
endif()
warpix_compile_options(warpix_gpu)

set(objects $<TARGET_OBJECTS:warpix_host> $<TARGET_OBJECTS:warpix_gpu>)
add_library(warpix SHARED ${objects})
add_library(warpix_static STATIC ${objects})
foreach(target warpix warpix_static)
  add_library(warpix::${target} ALIAS ${target})
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PRIVATE ${libraries})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME warpix LINKER_LANGUAGE C CUDA_RUNTIME_LIBRARY None
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
set_target_properties(warpix PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
# nodelete: OpenMP's idle threads and the fork handler outlive a dlclose.
target_link_options(warpix PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
