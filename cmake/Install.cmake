# Lays out the prefix. The command and the CMake package find everything by these relative paths.

include(CMakePackageConfigHelpers)

# Installs `name` in `destination` as a link to `target`, which is relative to that.
function(morphmpi_install_link target name destination)
  set(directory "${PROJECT_BINARY_DIR}/links/${destination}")
  file(MAKE_DIRECTORY "${directory}")
  file(CREATE_LINK ${target} "${directory}/${name}" SYMBOLIC)
  install(FILES "${directory}/${name}" DESTINATION ${destination})
endfunction()

install(PROGRAMS "${command}" DESTINATION bin)
foreach(name IN ITEMS mpicc mpicxx mpic++ mpiCC mpifort mpif90 mpif77 mpiexec mpirun
    mpifc mpigcc mpigxx mpiicc mpiicx mpiicpc mpiicpx mpiifort mpiifx)
  morphmpi_install_link(morphmpi ${name} bin)
endforeach()

install(TARGETS self-check RUNTIME DESTINATION lib/morphmpi)

install(FILES "${core_library}" DESTINATION lib)
morphmpi_install_link(libmorphmpi.so.${abi_version} libmorphmpi.so lib)
install(TARGETS morphmpi_std LIBRARY DESTINATION lib)
# In a folder of its own, so that it displaces another MPI's only when asked to.
install(TARGETS mpi_abi LIBRARY DESTINATION lib/morphmpi-abi NAMELINK_SKIP)

# Nothing refers to these objects, so a linker would leave them in an archive, and FindMPI passes on only libraries.
# An object under a library's name is linked whole by a plain -l, as glibc's libmcheck.a is.
foreach(name IN LISTS kinds_objects)
  install(FILES $<TARGET_OBJECTS:morphmpi_${name}> DESTINATION lib RENAME libmorphmpi_${name}.a)
  morphmpi_install_link(../libmorphmpi_${name}.a libmorphmpi_${name}.a lib/morphmpi-prefixed)
endforeach()
# A prefixed program is linked from this directory, so that its -lmpi is the native MPI's and not the alias in lib.
morphmpi_install_link(../libmorphmpi.so.${abi_version} libmorphmpi.so lib/morphmpi-prefixed)

install(DIRECTORY include/ "${generated}/include/" DESTINATION include)
foreach(name IN ITEMS morphmpi.h morphmpif.h)
  morphmpi_install_link(../${name} ${name} include/morphmpi-prefixed)
endforeach()

# The command generates the Fortran modules from every table here, so none may be left from an earlier version.
install(CODE [[file(REMOVE_RECURSE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/morphmpi/api")]])
install(DIRECTORY api DESTINATION share/morphmpi PATTERN README.md EXCLUDE)

write_basic_package_version_file(MorphMPIConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY cmake/package/ DESTINATION lib/cmake/MorphMPI)
install(FILES "${PROJECT_BINARY_DIR}/MorphMPIConfigVersion.cmake" DESTINATION lib/cmake/MorphMPI)

function(morphmpi_install_pkg_config name headers library_directory libraries)
  configure_file(cmake/morphmpi.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION lib/pkgconfig)
endfunction()

morphmpi_install_pkg_config(morphmpi include lib "-lmorphmpi_std -lmorphmpi")
morphmpi_install_pkg_config(morphmpi-prefixed include/morphmpi-prefixed lib/morphmpi-prefixed -lmorphmpi)

include("${CMAKE_CURRENT_LIST_DIR}/Aliases.cmake")

install(FILES README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT DESTINATION share/doc/morphmpi)
install(DIRECTORY docs examples DESTINATION share/doc/morphmpi PATTERN fortitude.toml EXCLUDE)
