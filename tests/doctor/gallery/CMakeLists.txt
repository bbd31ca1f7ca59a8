# Small CUDA programs for `warpix doctor`, built by the target `gallery`. ../gallery.py says what
# the doctor should find in each.
add_custom_target(gallery)

# Users' programs are not built like the library, and each states its own optimisation.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(CMAKE_CUDA_FLAGS_${build_type} "")

# Options: O2 (of the host code), STATIC (the CUDA runtime), NO_DEBUG_INFO, and FLAGS for nvcc.
function(gallery_program program source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "O2;STATIC;NO_DEBUG_INFO" "" "FLAGS")
  set(target gallery_${program})
  add_executable(${target} EXCLUDE_FROM_ALL ${source}.cu)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${program} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    CUDA_STANDARD 17 CUDA_ARCHITECTURES "${warpix_architectures}"
    CUDA_RUNTIME_LIBRARY $<IF:$<BOOL:${arg_STATIC}>,Static,Shared>
    BUILD_RPATH "${CUDAToolkit_LIBRARY_DIR}")
  target_compile_options(${target} PRIVATE
    $<IF:$<BOOL:${arg_O2}>,-O2,-O0> $<$<NOT:$<BOOL:${arg_NO_DEBUG_INFO}>>:-g> ${arg_FLAGS})
  add_dependencies(gallery ${target})
endfunction()

function(gallery_twins name)
  gallery_program(${name}_faulty ${name} ${ARGN} FLAGS -DFIXED=0)
  gallery_program(${name}_fixed ${name} ${ARGN} FLAGS -DFIXED=1)
endfunction()

gallery_twins(pitch_in_kernel)
gallery_twins(pitch_in_copy)
gallery_twins(pitch_in_bytes O2)
gallery_twins(swapped_buffers)
gallery_twins(swapped_and_flat STATIC)
gallery_twins(flat_launch O2)
gallery_twins(two_cameras_of_three)
gallery_twins(download_without_sizeof)
gallery_twins(upload_without_sizeof)
gallery_twins(copy_swapped_device)
gallery_twins(copy_swapped_managed)
gallery_twins(copy_swapped_default O2 STATIC)
gallery_twins(copy_wrong_direction)
gallery_twins(download_for_upload)
gallery_twins(grid_rounded_down)
gallery_twins(grid_after_memset)
gallery_twins(grid_misses_tail O2 NO_DEBUG_INFO)
gallery_twins(grid_managed_output)
gallery_twins(grid_exchanged O2)
gallery_twins(host_pointer_argument)
gallery_twins(host_pointer_in_struct)
gallery_twins(host_pointer_shallow_copy)
gallery_twins(guard_off_by_one)
gallery_twins(guard_off_by_one_2d)
gallery_twins(wrong_sizeof_no_slack)
gallery_twins(wrong_sizeof O2)
gallery_twins(too_many_threads)
gallery_twins(zero_grid)
gallery_twins(too_much_shared_memory)
gallery_twins(no_code_for_gpu)
set_target_properties(gallery_no_code_for_gpu_faulty PROPERTIES CUDA_ARCHITECTURES 75-real)
gallery_twins(failed_malloc)
