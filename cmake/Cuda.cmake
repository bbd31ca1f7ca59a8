# Finds nvcc, and sets WARPIX_HAS_CUDA and warpix_architectures.
set(WARPIX_HAS_CUDA OFF)
if(NOT WARPIX_CUDA)
  return()
endif()

macro(build_without_cuda reason)
  if(NOT WARPIX_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "WARPIX_CUDA is ${WARPIX_CUDA}, but ${reason}")
  endif()
  message(NOTICE "warpix: building for the CPU only, because ${reason}")
  return()
endmacro()

if(NOT CMAKE_CUDA_COMPILER)
  # CMake remembers a failed search, and NVIDIA's installer leaves nvcc off PATH.
  unset(CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
  set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(NOT CMAKE_CUDA_COMPILER)
  build_without_cuda("no working nvcc was found: put it on PATH or in CUDACXX")
endif()

# enable_language caches nvcc's own default, which is nobody's choice.
set(warpix_architectures ${CMAKE_CUDA_ARCHITECTURES})
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(warpix_architectures $ENV{CUDAARCHS})
endif()
enable_language(CUDA)
string(COMPARE EQUAL "${warpix_architectures}" "" nobody_chose)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 11.8)
  build_without_cuda("nvcc is ${CMAKE_CUDA_COMPILER_VERSION}, and 11.8 or later is needed")
endif()
find_package(CUDAToolkit REQUIRED)

# A parent project may also build for GPUs that are too old for these kernels.
list(FILTER warpix_architectures EXCLUDE REGEX "^([2-6][0-9]|7[0-4])(-|$)")
if("${warpix_architectures}" STREQUAL "")
  # Code for each generation, and PTX that the driver compiles for any later one.
  set(warpix_architectures 75-real 80-real 90)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(APPEND warpix_architectures 87-real) # Jetson Orin does not run sm_80 code
  endif()
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND warpix_architectures 100-real 120-real)
  endif()
endif()
# CMake wants a value for every target that links CUDA objects, a parent project's too.
if(nobody_chose)
  set(CMAKE_CUDA_ARCHITECTURES "${warpix_architectures}" CACHE STRING "CUDA architectures" FORCE)
endif()
set(WARPIX_HAS_CUDA ON)
