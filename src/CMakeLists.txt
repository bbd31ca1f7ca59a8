include_directories(.)

# Hidden functions that the shared I/O library needs too.
set(checks base/message.c base/params.c)
add_library(warpix_checks OBJECT ${checks})
warpix_compile_options(warpix_checks)

# A file's name says how it is compiled. Those that end in _simd.c or _avx512.c are written over
# cpu/vector.h, and they alone may use the wider instruction sets.
foreach(folder base core cpu engine kernels ops rgbd)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
       ${folder}/*.c ${folder}/*.cu)
  list(APPEND plain_files ${found})
endforeach()
list(REMOVE_ITEM plain_files ${checks})
macro(take_files name ending)
  set(${name} ${plain_files})
  list(FILTER ${name} INCLUDE REGEX "${ending}$")
  list(FILTER plain_files EXCLUDE REGEX "${ending}$")
endmacro()
take_files(simd_files "_simd[.]c")
take_files(avx512_files "_avx512[.]c")
take_files(cuda_files "[.]cu")

# Everything that is the same with and without CUDA.
add_library(warpix_host OBJECT ${plain_files})
warpix_compile_options(warpix_host)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|aarch64|arm64")
  target_sources(warpix_host PRIVATE ${simd_files})
  target_compile_definitions(warpix_host PRIVATE WPX_HAS_SIMD)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(${simd_files} PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-mf16c")
  target_sources(warpix_host PRIVATE ${avx512_files})
  set_source_files_properties(${avx512_files} PROPERTIES
    COMPILE_OPTIONS "-mfma;-mf16c;-mavx512f;-mavx512bw;-mavx512dq;-mavx512vl")
endif()

set(libraries pthread ${CMAKE_DL_LIBS} m)
if(WARPIX_HAS_CUDA)
  add_library(warpix_gpu OBJECT
    cuda/check.c cuda/device.c cuda/driver.c cuda/graph_memory.c cuda/memory.c cuda/order.c
    cuda/probe.cu cuda/scope.c cuda/scratch.c cuda/stream.c cuda/upload.cu ${cuda_files})
  target_include_directories(warpix_gpu SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(warpix_gpu PROPERTIES CUDA_ARCHITECTURES "${warpix_architectures}")
  target_compile_definitions(warpix_host PRIVATE WPX_HAS_CUDA)
  list(APPEND libraries CUDA::cudart_static)
else()
  add_library(warpix_gpu OBJECT cuda/absent.c)
endif()
warpix_compile_options(warpix_gpu)

warpix_libraries(warpix warpix
  $<TARGET_OBJECTS:warpix_checks> $<TARGET_OBJECTS:warpix_host> $<TARGET_OBJECTS:warpix_gpu>)
target_link_libraries(warpix PRIVATE ${libraries})
target_link_libraries(warpix_static PRIVATE ${libraries})
# Idle workers outlive a dlclose, also of a plugin that holds the static library.
target_link_options(warpix PRIVATE LINKER:-z,nodelete)
target_link_options(warpix_static INTERFACE LINKER:-z,nodelete)
