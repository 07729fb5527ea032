# libmorphmpi_static.a: MorphMPI and a static MPI, for programs that hold both.

set(MORPHMPI_STATIC_FLAGS "" CACHE STRING "The link flags that MORPHMPI_STATIC_MPI needs, such as -lhwloc")
if(MORPHMPI_STATIC_MPI STREQUAL "")
  return()
elseif(MORPHMPI_LINKED_MPICC STREQUAL "")
  message(FATAL_ERROR "MORPHMPI_STATIC_MPI needs MORPHMPI_LINKED_MPICC, the mpicc of the same MPI.")
endif()
morphmpi_set_up_cargo("${MORPHMPI_LINKED_MPICC}")

# The MPI and the facade both define the standard's names. So the MPI is first joined with the core into one object,
# in which only the prefixed names stay visible.
set(joined "${PROJECT_BINARY_DIR}/joined.o")
add_custom_target(morphmpi_joined
  COMMAND ${cargo} rustc ${cargo_options} -p morphmpi --crate-type staticlib
  COMMAND "${CMAKE_LINKER}" -r -d --force-group-allocation -o "${joined}"
    --whole-archive "${artifacts}/libmorphmpi.a" --no-whole-archive --start-group ${MORPHMPI_STATIC_MPI} --end-group
  COMMAND "${CMAKE_OBJCOPY}" --remove-section=.llvmbc --remove-section=.llvmcmd --wildcard
    -G "MorphMPI_*" -G "morphmpi_*" -G "MORPHMPI_*" "${joined}"
  BYPRODUCTS "${joined}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)
add_dependencies(morphmpi_joined morphmpi_rust)

add_library(morphmpi_static STATIC "${joined}" $<TARGET_OBJECTS:morphmpi_facade>)
add_dependencies(morphmpi_static morphmpi_joined)
install(TARGETS morphmpi_static ARCHIVE DESTINATION lib)

file(WRITE "${PROJECT_BINARY_DIR}/static-flags" "${MORPHMPI_STATIC_FLAGS} -lpthread -ldl -lm\n")
install(FILES "${PROJECT_BINARY_DIR}/static-flags" DESTINATION share/morphmpi)
