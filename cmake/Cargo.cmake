# Builds the Rust parts and runs the generator. Sets core_library, command and generated.

find_program(MORPHMPI_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" DOC "Rust's build tool")
if(NOT MORPHMPI_CARGO)
  message(FATAL_ERROR "Building MorphMPI needs Rust. Put cargo on PATH, or set MORPHMPI_CARGO to it.")
endif()

set(target_dir "$ENV{CARGO_TARGET_DIR}")
if(target_dir STREQUAL "")
  set(target_dir "${PROJECT_BINARY_DIR}/cargo")
endif()
set(MORPHMPI_CARGO_TARGET_DIR "${target_dir}" CACHE PATH "Cargo's target folder, which builds may share")
get_filename_component(target_dir "${MORPHMPI_CARGO_TARGET_DIR}" ABSOLUTE BASE_DIR "${PROJECT_SOURCE_DIR}")

string(TOLOWER "${CMAKE_BUILD_TYPE}" build_type)
if(build_type STREQUAL "debug")
  set(profile dev)
  set(profile_folder debug)
else()
  set(profile release)
  set(profile_folder release)
endif()

# Sets cargo, cargo_options and artifacts, for a build against the MPI of `mpicc` or, if that is empty, against none.
function(morphmpi_set_up_cargo mpicc)
  # Make advertises a job server that it does not pass on to the command.
  set(settings --unset=MAKEFLAGS)
  set(features)
  if(NOT mpicc STREQUAL "")
    unset(morphmpi_mpicc CACHE)
    find_program(morphmpi_mpicc "${mpicc}")
    execute_process(COMMAND "${morphmpi_mpicc}" -show OUTPUT_VARIABLE shown RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
      message(FATAL_ERROR "MORPHMPI_LINKED_MPICC is '${mpicc}'. Set it to an mpicc that answers -show.")
    endif()
    # Cargo does not rebuild mpi-sys for another MPI, so each gets a target folder of its own.
    string(MD5 key "${morphmpi_mpicc} ${shown}")
    string(APPEND target_dir "/linked-${key}")
    # mpi-sys would prefer the MPI that either of these variables names.
    list(APPEND settings --unset=MPI_PKG_CONFIG --unset=CRAY_MPICH_DIR "MPICC=${morphmpi_mpicc}")
    set(features --features morphmpi/linked)
  endif()
  set(cargo "${CMAKE_COMMAND}" -E env ${settings} "${MORPHMPI_CARGO}" PARENT_SCOPE)
  set(cargo_options --profile ${profile} --target-dir "${target_dir}" ${features} PARENT_SCOPE)
  set(artifacts "${target_dir}/${profile_folder}" PARENT_SCOPE)
endfunction()

set(MORPHMPI_LINKED_MPICC "" CACHE STRING "The mpicc of an MPI to compile against; empty to load one at run time")
set(MORPHMPI_STATIC_MPI "" CACHE STRING "That MPI's archives, to build libmorphmpi_static.a with")
# An MPI's archives are rarely position-independent, so they go into the static library alone.
if(MORPHMPI_STATIC_MPI STREQUAL "")
  morphmpi_set_up_cargo("${MORPHMPI_LINKED_MPICC}")
else()
  morphmpi_set_up_cargo("")
endif()

set(core_library "${PROJECT_BINARY_DIR}/libmorphmpi.so.${abi_version}")
set(command "${PROJECT_BINARY_DIR}/morphmpi")
set(generated "${PROJECT_BINARY_DIR}/generated")
set(facade_source "${PROJECT_BINARY_DIR}/facade.c")
set(foreign_abis mpich openmpi)
list(TRANSFORM foreign_abis REPLACE ".+" "${generated}/foreign/\\0_symbols.h" OUTPUT_VARIABLE shim_sources)

# This runs on every build, as only Cargo knows what is stale. Results are copied out of the target folder, which
# another build may overwrite, and only when they differ, so that nothing after them is rebuilt needlessly.
add_custom_target(morphmpi_rust ALL
  COMMAND ${cargo} build ${cargo_options} -p morphmpi -p morphmpi-command -p morphmpi-codegen
  COMMAND "${artifacts}/morphmpi-codegen" "${generated}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${generated}/facade.c" "${facade_source}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${artifacts}/libmorphmpi.so" "${core_library}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${artifacts}/morphmpi" "${command}"
  BYPRODUCTS "${core_library}" "${command}" "${facade_source}" ${shim_sources} "${generated}/foreign/sonames.h"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)
