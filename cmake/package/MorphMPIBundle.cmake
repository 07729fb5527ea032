# morphmpi_bundle(TARGETS <target>... [DESTINATION <folder>] [COMPONENT <name>] [EXCLUDE <regex>...])
#
# Installs programs and shared libraries as a folder that runs wherever it is put, on a machine with no MPI and no
# compiler: with the launcher, and with every library that they need except the system's own.

function(morphmpi_bundle)
  if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "morphmpi_bundle needs CMake 3.21.")
  endif()
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "DESTINATION;COMPONENT" "TARGETS;EXCLUDE")
  if(NOT arg_TARGETS OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "Usage: morphmpi_bundle(TARGETS <target>... [DESTINATION <folder>] [COMPONENT <name>] [EXCLUDE <regex>...])")
  endif()
  set(root "")
  if(arg_DESTINATION)
    set(root "${arg_DESTINATION}/")
  endif()
  set(component "")
  if(arg_COMPONENT)
    set(component COMPONENT "${arg_COMPONENT}")
  endif()

  list(GET arg_TARGETS 0 first)
  install(TARGETS ${arg_TARGETS} RUNTIME_DEPENDENCY_SET morphmpi_${first}
    RUNTIME DESTINATION "${root}bin" ${component}
    LIBRARY DESTINATION "${root}lib" ${component} NAMELINK_SKIP)
  foreach(target IN LISTS arg_TARGETS)
    _morphmpi_relocate(${target} "${root}" ${component})
  endforeach()

  # Every system has these, and the customer's MPI may need newer ones than the vendor's.
  set(system "^ld-linux" "^ld64\\.so" "^lib(c|m|mvec|dl|rt|pthread|util|anl|resolv|gcc_s|stdc\\+\\+)\\.so")
  install(RUNTIME_DEPENDENCY_SET morphmpi_${first}
    PRE_EXCLUDE_REGEXES ${system} ${arg_EXCLUDE}
    # Intel's run-time libraries are neither on a run path nor known to the dynamic linker.
    DIRECTORIES ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES} ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES}
    LIBRARY DESTINATION "${root}lib" ${component})

  _morphmpi_prefix(prefix)
  install(PROGRAMS "${prefix}/bin/morphmpi" "${prefix}/bin/mpiexec" "${prefix}/bin/mpirun"
    DESTINATION "${root}bin" ${component})
  install(PROGRAMS "${prefix}/lib/morphmpi/self-check" DESTINATION "${root}lib/morphmpi" ${component})
  # The self-check needs the facade even where the programs do not.
  file(GLOB libraries "${prefix}/lib/libmorphmpi*.so.*")
  install(FILES ${libraries} DESTINATION "${root}lib" ${component})
  file(GLOB licences "${prefix}/share/doc/morphmpi/LICENSE-*")
  install(FILES ${licences} DESTINATION "${root}share/doc/morphmpi" ${component})
endfunction()

# Leaves the installed target one run path, which is relative. The further arguments go to install().
function(_morphmpi_relocate target root)
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type STREQUAL "EXECUTABLE")
    set(folder "${root}bin")
  elseif(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
    set(folder "${root}lib")
  else()
    message(FATAL_ERROR "morphmpi_bundle takes programs and shared libraries. Leave out ${target}, a ${type}.")
  endif()
  if(NOT IS_ABSOLUTE "${folder}")
    set(folder "\${CMAKE_INSTALL_PREFIX}/${folder}")
  endif()
  # Unlike a RUNPATH, an RPATH also serves the libraries' own needs, such as libgfortran's for libquadmath.
  target_link_options(${target} PRIVATE -Wl,--disable-new-dtags)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib")
  # That made room for it. CMake would also keep the run path of the link flags, a folder on the vendor's machine.
  install(CODE
    "file(RPATH_SET FILE \"\$ENV{DESTDIR}${folder}/$<TARGET_FILE_NAME:${target}>\" NEW_RPATH [[$ORIGIN/../lib]])" ${ARGN})
endfunction()
