# MorphMPI inside another project, through FetchContent or add_subdirectory.
#
# The package and FindMPI both run the morphmpi command while the project is configured. So MorphMPI is built and
# installed in this build folder now, and then found like any other install. The project's flags do not reach it.

set(MORPHMPI_BUILD_TYPE Release CACHE STRING "MorphMPI's own build type, whatever the project's")
set(build "${CMAKE_CURRENT_BINARY_DIR}/build")
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")

set(settings "")
foreach(name IN ITEMS MORPHMPI_CARGO MORPHMPI_CARGO_TARGET_DIR MORPHMPI_LINKED_MPICC CMAKE_MAKE_PROGRAM)
  if(DEFINED ${name})
    list(APPEND settings "-D${name}=${${name}}")
  endif()
endforeach()

# CMake sets CC during a project's first configuration alone, and the change would make Cargo build everything again.
function(morphmpi_run_cmake)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env --unset=CC --unset=CFLAGS --unset=LDFLAGS --unset=DESTDIR "${CMAKE_COMMAND}" ${ARGN}
    OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "Building MorphMPI failed:\n${log}")
  endif()
endfunction()

message(STATUS "Building MorphMPI, which takes a few minutes the first time")
morphmpi_run_cmake(-S "${CMAKE_CURRENT_SOURCE_DIR}" -B "${build}" -G "${CMAKE_GENERATOR}" ${settings}
  "-DCMAKE_BUILD_TYPE=${MORPHMPI_BUILD_TYPE}")
morphmpi_run_cmake(--build "${build}" --config ${MORPHMPI_BUILD_TYPE})
morphmpi_run_cmake(--install "${build}" --config ${MORPHMPI_BUILD_TYPE} --prefix "${prefix}")

set(MorphMPI_DIR "${prefix}/lib/cmake/MorphMPI" CACHE PATH "MorphMPI's package" FORCE)
set(MPI_HOME "${prefix}" CACHE PATH "Where find_package(MPI) looks" FORCE)
find_package(MorphMPI CONFIG REQUIRED)

set(MorphMPI_MPIEXEC "${MorphMPI_MPIEXEC}" CACHE INTERNAL "MorphMPI's launcher")
foreach(name IN ITEMS C PrefixedC Fortran PrefixedFortran)
  if(TARGET MorphMPI::${name})
    set_property(TARGET MorphMPI::${name} PROPERTY IMPORTED_GLOBAL TRUE)
  endif()
endforeach()
