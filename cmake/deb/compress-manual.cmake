# Debian keeps manual pages compressed. CPack runs this on its staging folder.
file(GLOB_RECURSE pages "${CPACK_TEMPORARY_DIRECTORY}/warpix.1")
foreach(page IN LISTS pages)
  execute_process(COMMAND gzip -9n "${page}" COMMAND_ERROR_IS_FATAL ANY)
endforeach()
