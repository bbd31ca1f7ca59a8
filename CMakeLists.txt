cmake_minimum_required(VERSION 3.22)

file(STRINGS include/warpix/base.h version_lines REGEX "^#define WPX_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts . version)
project(warpix VERSION ${version} LANGUAGES C
        DESCRIPTION "Image operations that give the same bytes on the CPU and on a GPU")

set(WARPIX_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO (if nvcc is found), ON or OFF")
option(WARPIX_CLI "Build the warpix command (needs libpng, libjpeg and libyaml)"
       ${PROJECT_IS_TOP_LEVEL})
option(WARPIX_TESTS "Build the tests (needs cmocka)" OFF)
option(WARPIX_BENCH "Build the benchmark" OFF)
option(WARPIX_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Cuda.cmake)
include(cmake/CompilerOptions.cmake)

add_subdirectory(src)
if(WARPIX_CLI)
  add_subdirectory(src/diff)
  add_subdirectory(src/io)
  add_subdirectory(src/cli)
endif()
if(WARPIX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(WARPIX_BENCH)
  add_subdirectory(bench)
endif()
include(cmake/Install.cmake)
