# Installs MorphMPI under the library names and pkg-config names of MPICH, Open MPI and Intel MPI.

set(mpi_libraries mpi mpi++
  mpich mpichcxx mpichf90 mpichfort mpicxx mpifort fmpich pmpich
  mpi_cxx mpi_f77 mpi_f90 mpi_mpifh mpi_usempi mpi_usempi_ignore_tkr mpi_usempif08
  mpi_mt mpigc4 mpigf mpigi mpiif)
# Old link lines have these too. They get no stub, which would hide an application's own library of the same name.
set(support_libraries mpl opa open-pal open-rte)

# For a plain compiler with -L. The linker searches the script's directory for these files. ldconfig reports any text
# file in a library directory that lacks the word GROUP.
file(WRITE "${PROJECT_BINARY_DIR}/libmorphmpi.ld"
  "GROUP(libmorphmpi_kinds.a libmorphmpi_std.so.${abi_version} libmorphmpi.so.${abi_version})\n")
install(FILES "${PROJECT_BINARY_DIR}/libmorphmpi.ld" DESTINATION lib)
foreach(name IN LISTS mpi_libraries support_libraries)
  morphmpi_install_link(libmorphmpi.ld lib${name}.so lib)
endforeach()

# For the wrappers, which put this directory first and add the real libraries, shared or static, last.
file(WRITE "${PROJECT_BINARY_DIR}/empty.a" "!<arch>\n")
foreach(name IN LISTS mpi_libraries)
  install(FILES "${PROJECT_BINARY_DIR}/empty.a" DESTINATION lib/morphmpi/stubs RENAME lib${name}.a)
endforeach()

# Builds compare this version with a release of MPICH or Open MPI, so it is the MPI standard's and not MorphMPI's.
file(STRINGS include/mpi.h mpi_version REGEX "^#define MPI_(SUB)?VERSION ")
string(REGEX REPLACE "[^0-9]+([0-9]+)" "\\1." mpi_version "${mpi_version}")
configure_file(cmake/mpi.pc.in mpi.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/mpi.pc" DESTINATION lib/pkgconfig)
foreach(name IN ITEMS mpi-c mpi-cxx mpi-fort mpich mvapich mvapich2 impi ompi ompi-c ompi-cxx ompi-f77 ompi-f90 ompi-fort)
  morphmpi_install_link(mpi.pc ${name}.pc lib/pkgconfig)
endforeach()

# pkg-config cannot ask for a compiler's modules. Like a native MPI's file, mpi.pc names those of one compiler: the
# gfortran that is on PATH during the installation, if there is one.
install(CODE "set(module_cache [[${PROJECT_BINARY_DIR}/module-cache]])")
install(CODE [[
  set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  file(REMOVE_RECURSE "${prefix}/lib/morphmpi/gfortran")
  file(MAKE_DIRECTORY "${prefix}/lib/morphmpi/gfortran")
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "XDG_CACHE_HOME=${module_cache}" "${prefix}/bin/morphmpi" modules gfortran
    OUTPUT_VARIABLE module_directory OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_VARIABLE error RESULT_VARIABLE exit_status)
  if(exit_status EQUAL 0)
    file(INSTALL "${module_directory}/" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/morphmpi/gfortran"
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ NO_SOURCE_PERMISSIONS)
  else()
    message(STATUS "mpi.pc will have no Fortran modules: ${error}")
  endif()
  # After `sudo cmake --install`, the build directory's owner could not delete it.
  file(REMOVE_RECURSE "${module_cache}")
]])
