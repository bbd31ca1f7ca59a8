function(warpix_build_example name library)
  add_executable(${name} ${PROJECT_SOURCE_DIR}/examples/${name}.c)
  warpix_compile_options(${name})
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

# Builds examples/NAME.c, which must print `output`. Those that take a GPU where there is one have
# both labels.
function(warpix_example name output labels)
  warpix_build_example(${name} warpix)
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "^${output}\n$" LABELS "${labels}")
endfunction()

warpix_example(blur_buffer "25 40 25" cpu)
warpix_example(blur_planes "same bytes" "cpu;cuda")
warpix_example(three_cameras "2764800 points, the last at 3.279 0.719 2.000, coloured 10 20 30"
               "cpu;cuda")

# It exits with 77 where there is no GPU, which is a failure if the run demands one.
warpix_build_example(pitched_to_mapped warpix)
add_test(NAME example.pitched_to_mapped
  COMMAND sh -c [["$@" || { [ $? = 77 ] && [ "$WARPIX_REQUIRE_GPU" != 1 ] && exit 77; }]] sh
          ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:pitched_to_mapped>)
set_tests_properties(example.pitched_to_mapped PROPERTIES SKIP_RETURN_CODE 77 LABELS cuda)

if(WARPIX_CLI)
  foreach(name swirl_pgm convolve_jpeg)
    warpix_build_example(${name} warpix_io)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}.files)
    add_test(NAME example.${name}
      COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DEXAMPLE=$<TARGET_FILE:${name}>
              -DWARPIX=$<TARGET_FILE:warpix_cli> "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
              -P ${CMAKE_CURRENT_SOURCE_DIR}/cli/check_example.cmake
      WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}.files)
    set_tests_properties(example.${name} PROPERTIES LABELS "cpu;cuda")
  endforeach()
endif()
