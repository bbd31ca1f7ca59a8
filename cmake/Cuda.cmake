# Finds nvcc and sets WARPIX_HAS_CUDA.
set(WARPIX_HAS_CUDA OFF)
if(NOT WARPIX_CUDA)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  if(NOT WARPIX_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "WARPIX_CUDA=${WARPIX_CUDA}, but no working nvcc was found: set CUDACXX")
  endif()
  message(STATUS "warpix: no nvcc found, building for the CPU only")
  return()
endif()

# enable_language would fill in nvcc's own default, so ask first whether the user chose.
set(user_architectures "${CMAKE_CUDA_ARCHITECTURES}$ENV{CUDAARCHS}")
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 11.8)
  message(FATAL_ERROR "warpix needs CUDA 11.8 or later: upgrade, or pass -DWARPIX_CUDA=OFF")
endif()
find_package(CUDAToolkit REQUIRED)

if(NOT user_architectures)
  # Code for each generation, and PTX that the driver compiles for any later one.
  set(architectures 75-real 80-real 90)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(APPEND architectures 87-real) # Jetson Orin does not run sm_80 code
  endif()
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND architectures 100-real 120-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures" FORCE)
endif()
set(WARPIX_HAS_CUDA ON)
