# find_package(MorphMPI) gives the targets MorphMPI::C (for C++ too) and, where Fortran is enabled, MorphMPI::Fortran.
# MorphMPI::PrefixedC and MorphMPI::PrefixedFortran leave the standard's names to a native MPI.
# It sets MorphMPI_MPIEXEC to the launcher, and defines morphmpi_bundle().

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(MorphMPI_FOUND FALSE)
  set(MorphMPI_NOT_FOUND_MESSAGE "MorphMPI's package needs CMake 3.20. With an older one, use find_package(MPI).")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/MorphMPIBundle.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/MorphMPIFortran.cmake")

function(_morphmpi_prefix result)
  file(REAL_PATH "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" folder)
  get_filename_component(prefix "${folder}/../../.." ABSOLUTE)
  set(${result} "${prefix}" PARENT_SCOPE)
endfunction()

# The further argument is the facade, if the target has it.
function(_morphmpi_add_c name prefix headers)
  add_library(MorphMPI::${name} INTERFACE IMPORTED)
  target_include_directories(MorphMPI::${name} INTERFACE "${prefix}/${headers}")
  # The kinds object calls into libmorphmpi, so under --as-needed it has to come first.
  target_link_libraries(MorphMPI::${name} INTERFACE
    "${prefix}/lib/libmorphmpi_kinds.a" ${ARGN} "${prefix}/lib/libmorphmpi.so")
  # CMake's own run path is removed when the user's program is installed.
  target_link_options(MorphMPI::${name} INTERFACE "LINKER:SHELL:-rpath \"${prefix}/lib\"")
endfunction()

function(_morphmpi_find)
  _morphmpi_prefix(prefix)
  set(MorphMPI_MPIEXEC "${prefix}/bin/mpiexec" PARENT_SCOPE)

  if(NOT TARGET MorphMPI::C)
    _morphmpi_add_c(C "${prefix}" include "${prefix}/lib/libmorphmpi_std.so")
    _morphmpi_add_c(PrefixedC "${prefix}" include/morphmpi-prefixed)
  endif()
  if(CMAKE_Fortran_COMPILER_LOADED AND NOT TARGET MorphMPI::Fortran)
    _morphmpi_add_fortran("${prefix}")
  endif()

  foreach(component IN LISTS MorphMPI_FIND_COMPONENTS)
    if(component MATCHES "^(C|CXX)$" OR TARGET MorphMPI::${component})
      set(MorphMPI_${component}_FOUND TRUE PARENT_SCOPE)
    elseif(MorphMPI_FIND_REQUIRED_${component})
      set(MorphMPI_FOUND FALSE PARENT_SCOPE)
      set(MorphMPI_NOT_FOUND_MESSAGE
        "No component ${component}: MorphMPI has C, CXX and, once that language is enabled, Fortran." PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# FindMPI searches CMAKE_PREFIX_PATH before the directories that a native MPI's wrapper names. It would combine that
# MPI's headers with MorphMPI's alias of its library.
function(_morphmpi_check_native_libraries)
  foreach(name IN LISTS MPI_C_LIB_NAMES MPI_CXX_LIB_NAMES MPI_Fortran_LIB_NAMES)
    get_filename_component(library "${MPI_${name}_LIBRARY}" REALPATH)
    if(library MATCHES "/libmorphmpi\\.ld$")
      message(FATAL_ERROR "find_package(MPI) took ${MPI_${name}_LIBRARY}, which is MorphMPI, for a native MPI's library. "
        "Give MorphMPI's prefix in MorphMPI_ROOT and not in CMAKE_PREFIX_PATH, and configure a new build directory.")
    endif()
  endforeach()
endfunction()

_morphmpi_find()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _morphmpi_check_native_libraries)
cmake_policy(POP)
