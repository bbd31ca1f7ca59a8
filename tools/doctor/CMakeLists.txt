# The rules and reports need no CUDA. Recording needs the Compute Sanitizer API.
add_library(warpix_doctor STATIC
  effort.c
  heap.c
  rules/buffers.c
  rules/coverage.c
  rules/direction.c
  rules/examine.c
  rules/failures.c
  rules/findings.c
  rules/grid_fit.c
  rules/operation.c
  rules/order.c
  rules/overrun.c
  rules/phrases.c
  rules/pictures.c
  rules/pitch.c
  rules/races.c
  rules/short_copy.c
  rules/spans.c
  rules/strays.c
  rules/swaps.c
  rules/timeline.c
  rules/unwritten.c
  run/assemble.c
  run/sites.c
  run/symbols.c
  run/temporary.c
  run/tool.c
  signature.c
  trace/reader.c
  trace/record.c)
warpix_compile_options(warpix_doctor)
target_link_libraries(warpix_doctor PRIVATE m ${CMAKE_DL_LIBS})
add_subdirectory(report)

if(WARPIX_HAS_CUDA AND WARPIX_DOCTOR)
  set(roots ${WARPIX_SANITIZER_ROOT} ${CUDAToolkit_BIN_DIR}/.. ${CUDAToolkit_LIBRARY_ROOT})
  find_path(SANITIZER_INCLUDE_DIR sanitizer_patching.h HINTS ${roots}
            PATH_SUFFIXES compute-sanitizer/include include)
  find_library(SANITIZER_LIBRARY sanitizer-public HINTS ${roots}
               PATH_SUFFIXES compute-sanitizer lib)
endif()

if(WARPIX_HAS_CUDA AND WARPIX_DOCTOR AND SANITIZER_INCLUDE_DIR AND SANITIZER_LIBRARY)
  add_subdirectory(record)
  set(recorder_file ${CMAKE_CURRENT_BINARY_DIR}/record/libwarpix_recorder.so)
  target_sources(warpix_doctor PRIVATE run/run.c)
  add_dependencies(warpix_doctor warpix_recorder)
  set_source_files_properties(run/run.c PROPERTIES
    OBJECT_DEPENDS ${recorder_file} COMPILE_DEFINITIONS RECORDER_FILE="${recorder_file}")
else()
  set(reason "it needs CUDA and the Compute Sanitizer API: see WARPIX_SANITIZER_ROOT")
  if(WARPIX_DOCTOR AND NOT WARPIX_DOCTOR STREQUAL "AUTO")
    message(FATAL_ERROR "WARPIX_DOCTOR is ${WARPIX_DOCTOR}, but ${reason}")
  elseif(WARPIX_DOCTOR AND WARPIX_HAS_CUDA)
    message(NOTICE "warpix: building without the doctor's recorder, because ${reason}")
  endif()
  target_sources(warpix_doctor PRIVATE run/absent.c)
endif()
