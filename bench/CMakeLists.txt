# The CPU half of the benchmark is cpu.py, which needs only the shared library.
if(NOT WARPIX_HAS_CUDA)
  return()
endif()

add_executable(bench_gpu gpu.c)
warpix_compile_options(bench_gpu)
target_link_libraries(bench_gpu PRIVATE warpix CUDA::cudart_static m)

find_path(NPP_INCLUDE_DIR npp.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
find_library(NPP_FILTER_LIBRARY nppif HINTS ${CUDAToolkit_LIBRARY_DIR})
find_library(NPP_CORE_LIBRARY nppc HINTS ${CUDAToolkit_LIBRARY_DIR})
if(NPP_INCLUDE_DIR AND NPP_FILTER_LIBRARY AND NPP_CORE_LIBRARY)
  target_sources(bench_gpu PRIVATE npp.c)
  target_compile_definitions(bench_gpu PRIVATE HAS_NPP)
  target_include_directories(bench_gpu SYSTEM PRIVATE ${NPP_INCLUDE_DIR})
  target_link_libraries(bench_gpu PRIVATE ${NPP_FILTER_LIBRARY} ${NPP_CORE_LIBRARY})
endif()
