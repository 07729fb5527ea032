# The parts written in C. Sets kinds_objects.

set(warnings -Wall -Wextra)

add_library(morphmpi_core SHARED IMPORTED)
add_dependencies(morphmpi_core morphmpi_rust)
set_target_properties(morphmpi_core PROPERTIES
  IMPORTED_LOCATION "${core_library}"
  IMPORTED_SONAME libmorphmpi.so.${abi_version})

add_library(morphmpi_facade OBJECT "${facade_source}" src/ffi/extensions.c)
add_dependencies(morphmpi_facade morphmpi_rust)
target_include_directories(morphmpi_facade PRIVATE include)
# In any build type, each function has to compile to one jump. -O1 compiles thousands of them faster than -O2.
target_compile_options(morphmpi_facade PRIVATE ${warnings} -O1 -foptimize-sibling-calls -g0)
set_target_properties(morphmpi_facade PROPERTIES POSITION_INDEPENDENT_CODE ON)

function(morphmpi_add_facade name version run_path)
  add_library(${name} SHARED)
  target_link_libraries(${name} PRIVATE morphmpi_facade morphmpi_core)
  set_target_properties(${name} PROPERTIES SOVERSION ${version} INSTALL_RPATH ${run_path} BUILD_WITH_INSTALL_RPATH ON)
endfunction()

morphmpi_add_facade(morphmpi_std ${abi_version} "$ORIGIN")
# For programs that were built elsewhere for the standard ABI, which fixes this name and version.
morphmpi_add_facade(mpi_abi 1 "$ORIGIN/..")

# For programs that were built for another MPI: a shim for each ABI, and the audit library that loads it.
foreach(abi IN LISTS foreign_abis)
  add_library(morphmpi_${abi} SHARED src/ffi/foreign/shim/${abi}.c)
  target_compile_options(morphmpi_${abi} PRIVATE ${warnings} -O1 -foptimize-sibling-calls -fno-plt -g0 -fno-lto)
  target_link_libraries(morphmpi_${abi} PRIVATE morphmpi_core)
  target_link_options(morphmpi_${abi} PRIVATE -Wl,-z,nodelete)
endforeach()
add_library(morphmpi_audit SHARED src/audit/audit.c)
# It runs without the C library, so the compiler must add no call of its own.
target_compile_options(morphmpi_audit PRIVATE ${warnings} -O2 -ffreestanding -fno-stack-protector -fno-sanitize=all
  -fvisibility=hidden)
target_link_options(morphmpi_audit PRIVATE -nostartfiles -Wl,--as-needed)
list(TRANSFORM foreign_abis PREPEND morphmpi_ OUTPUT_VARIABLE shims)
foreach(name IN LISTS shims ITEMS morphmpi_audit)
  add_dependencies(${name} morphmpi_rust)
  target_include_directories(${name} PRIVATE "${generated}/foreign")
  set_target_properties(${name} PROPERTIES SOVERSION ${abi_version})
  install(TARGETS ${name} LIBRARY DESTINATION lib NAMELINK_SKIP)
endforeach()
set_target_properties(${shims} PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)

add_executable(self-check src/command/doctor/self_check.c)
target_include_directories(self-check PRIVATE include)
target_compile_options(self-check PRIVATE ${warnings})
target_link_libraries(self-check PRIVATE morphmpi_std morphmpi_core)
set_target_properties(self-check PROPERTIES INSTALL_RPATH "$ORIGIN/.." BUILD_WITH_INSTALL_RPATH ON)

# The object that reports a binary's default kinds, and a variant of it for each link-time setting.
set(kinds_objects kinds integer_kinds_native integer_kinds_promoted integer_kinds_unset
  real_kinds_native real_kinds_promoted)
foreach(name IN LISTS kinds_objects)
  add_library(morphmpi_${name} OBJECT src/ffi/fortran/kinds.c)
  target_include_directories(morphmpi_${name} PRIVATE include)
  # Users link these with any compiler, so they hold machine code even when the build's flags ask for LTO.
  target_compile_options(morphmpi_${name} PRIVATE ${warnings} -fno-lto)
  set_target_properties(morphmpi_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(NOT name STREQUAL "kinds")
    string(TOUPPER "MORPHMPI_${name}" setting)
    target_compile_definitions(morphmpi_${name} PRIVATE ${setting})
  endif()
endforeach()
