# CPack reads this once for each kind of package.

# The commands and headers have every MPI's names, so in a system they get a prefix of their own.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_PACKAGING_INSTALL_PREFIX /usr/lib/morphmpi)
  set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/Debian.cmake")
endif()
