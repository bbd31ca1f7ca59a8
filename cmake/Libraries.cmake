# Makes the shared library NAME and NAME_static from the objects that follow. Users know them as
# warpix::ALIAS and warpix::ALIAS_static.
function(warpix_libraries name alias)
  add_library(${name} SHARED ${ARGN})
  add_library(${name}_static STATIC ${ARGN})
  foreach(suffix "" _static)
    set(target ${name}${suffix})
    add_library(warpix::${alias}${suffix} ALIAS ${target})
    target_include_directories(${target} INTERFACE
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    set_target_properties(${target} PROPERTIES
      OUTPUT_NAME ${name} EXPORT_NAME ${alias}${suffix}
      LINKER_LANGUAGE C CUDA_RUNTIME_LIBRARY None
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  endforeach()
  set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
  target_link_options(${name} PRIVATE LINKER:-Bsymbolic-functions
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/exports.map)
endfunction()
