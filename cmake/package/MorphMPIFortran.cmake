# MorphMPI::Fortran. All knowledge of compilers and modules is in the morphmpi command, which this file asks.

function(_morphmpi_add_fortran prefix)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  separate_arguments(flags UNIX_COMMAND
    "${CMAKE_Fortran_COMPILER_ARG1} ${CMAKE_Fortran_FLAGS} ${CMAKE_Fortran_FLAGS_${config}}")
  _morphmpi_ask("${prefix}" modules modules ${flags})
  _morphmpi_ask("${prefix}" fortran-headers headers ${flags})
  _morphmpi_ask("${prefix}" fortran-flags options)
  # The compiler launcher below does the work of gfortran's specs.
  list(FILTER options EXCLUDE REGEX "^-specs=")
  # Some flags imply a link-time setting. Unlike our own variable, MPICH's may name the wrapper itself.
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env "MPICH_FC=${CMAKE_Fortran_COMPILER}"
    "${prefix}/bin/mpifort" -showme:link ${flags} OUTPUT_VARIABLE link_flags COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "-lmorphmpi_integer_kinds_[a-z]+" settings "${link_flags}")
  list(TRANSFORM settings REPLACE "^-l(.*)" "${prefix}/lib/lib\\1.a")

  foreach(names IN ITEMS "" Prefixed)
    add_library(MorphMPI::${names}Fortran INTERFACE IMPORTED)
    target_link_libraries(MorphMPI::${names}Fortran INTERFACE MorphMPI::${names}C)
    target_include_directories(MorphMPI::${names}Fortran INTERFACE "${modules}")
    target_compile_options(MorphMPI::${names}Fortran INTERFACE "$<$<COMPILE_LANGUAGE:Fortran>:${options}>")
    target_link_options(MorphMPI::${names}Fortran INTERFACE ${settings})
  endforeach()
  target_include_directories(MorphMPI::Fortran INTERFACE "${headers}")

  # Targets are yet to be defined, here and in the folders above, so they are visited when the project has been read.
  get_property(deferred GLOBAL PROPERTY _MORPHMPI_DEFERRED)
  set_property(GLOBAL PROPERTY _MORPHMPI_DEFERRED TRUE)
  if(NOT deferred)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _morphmpi_finish_targets "${CMAKE_SOURCE_DIR}")
  endif()
endfunction()

# Sets `result` to the lines that a subcommand prints for the project's compiler and any further arguments.
function(_morphmpi_ask prefix subcommand result)
  execute_process(COMMAND "${prefix}/bin/morphmpi" ${subcommand} "${CMAKE_Fortran_COMPILER}" ${ARGN}
    OUTPUT_VARIABLE lines OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" lines "${lines}")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

function(_morphmpi_finish_targets directory)
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(NOT type MATCHES "^(UTILITY|INTERFACE_LIBRARY)$")
      _morphmpi_match_modules(${target})
      _morphmpi_link_setting(${target} INTEGER_KINDS native promoted)
      _morphmpi_link_setting(${target} REAL_KINDS native promoted)
    endif()
  endforeach()
  get_property(subdirectories DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    _morphmpi_finish_targets("${subdirectory}")
  endforeach()
endfunction()

# Kind flags can be set after find_package, or for a configuration, a target or a file. A compiler launcher sees each
# command as it runs, and leaves alone those that do not search our modules.
function(_morphmpi_match_modules target)
  _morphmpi_prefix(prefix)
  set(options "")
  get_property(integer_kinds TARGET ${target} PROPERTY MORPHMPI_INTEGER_KINDS)
  string(TOLOWER "${integer_kinds}" integer_kinds)
  if(integer_kinds MATCHES native)
    set(options --native-integers)
  endif()
  set_property(TARGET ${target} APPEND PROPERTY Fortran_COMPILER_LAUNCHER
    "${prefix}/bin/morphmpi" match-modules ${options})
endfunction()

# Links the object for the target's property MORPHMPI_<setting>, which must be one of the further arguments.
function(_morphmpi_link_setting target setting)
  get_property(value TARGET ${target} PROPERTY MORPHMPI_${setting})
  string(STRIP "${value}" value)
  string(TOLOWER "${value}" value)
  if(value STREQUAL "")
    return()
  elseif(NOT value IN_LIST ARGN)
    list(JOIN ARGN " or " known)
    message(FATAL_ERROR "MORPHMPI_${setting} of ${target} is '${value}'. Set it to ${known}.")
  endif()
  _morphmpi_prefix(prefix)
  string(TOLOWER "${setting}" name)
  # A static or object library is never linked itself, so it passes the setting to what links it.
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set(scope INTERFACE)
  else()
    set(scope PRIVATE)
  endif()
  target_link_options(${target} ${scope} "${prefix}/lib/libmorphmpi_${name}_${value}.a")
endfunction()
