# `cpack` makes a tarball that works wherever it is unpacked; `cpack -G DEB` makes a Debian package.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME morphmpi)
set(CPACK_PACKAGE_FILE_NAME morphmpi-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The MorphMPI project")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/cpack/Generator.cmake")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Compiler wrappers, libraries and a launcher for Fortran, C and C++. A program
runs over MPICH, Open MPI or their relatives, or on a built-in engine.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gfortran, cmake, mpich | openmpi-bin")

include(CPack)
