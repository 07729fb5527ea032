# Makes the staged prefix visible in the system's folders, under names that no other MPI has.

set(root "${CPACK_TEMPORARY_DIRECTORY}")
set(prefix "${root}${CPACK_PACKAGING_INSTALL_PREFIX}")

function(link file place)
  get_filename_component(folder "${root}/usr/${place}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  file(RELATIVE_PATH target "${folder}" "${prefix}/${file}")
  file(CREATE_LINK "${target}" "${root}/usr/${place}" SYMBOLIC)
endfunction()

link(bin/morphmpi bin/morphmpi)
file(GLOB commands RELATIVE "${prefix}" "${prefix}/bin/mpi*")
foreach(command IN LISTS commands)
  link(${command} ${command}.morphmpi)
endforeach()

# For programs that were linked with an install somewhere else.
file(GLOB libraries RELATIVE "${prefix}" "${prefix}/lib/libmorphmpi*.so.*")
foreach(library IN LISTS libraries)
  link(${library} ${library})
endforeach()

link(lib/cmake/MorphMPI lib/cmake/MorphMPI)
link(share/doc/morphmpi share/doc/morphmpi)

# pkg-config does not follow a link to find a file's directory. The aliases such as mpi.pc stay in the prefix.
file(GLOB descriptions RELATIVE "${prefix}" "${prefix}/lib/pkgconfig/morphmpi*.pc")
foreach(description IN LISTS descriptions)
  file(READ "${prefix}/${description}" text)
  string(REPLACE "\${pcfiledir}/../.." "${CPACK_PACKAGING_INSTALL_PREFIX}" text "${text}")
  file(WRITE "${root}/usr/${description}" "${text}")
endforeach()
