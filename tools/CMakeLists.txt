include_directories(. warpix)

# Makes a static library of the C files in the folders that follow.
function(warpix_tool_library name)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  add_library(${name} STATIC ${sources})
  warpix_compile_options(${name})
endfunction()

add_subdirectory(doctor)
add_subdirectory(warpix)
