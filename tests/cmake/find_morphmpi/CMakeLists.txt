cmake_minimum_required(VERSION 3.20)
project(find_morphmpi LANGUAGES C Fortran)

find_package(MorphMPI 0.1 REQUIRED COMPONENTS C Fortran)

add_executable(C ../sum.c)
target_link_libraries(C PRIVATE MorphMPI::C)

add_executable(Fortran ../kinds.f90)
target_link_libraries(Fortran PRIVATE MorphMPI::Fortran)

# Flags that find_package cannot have seen.
add_executable(own_flags ../kinds.f90)
target_link_libraries(own_flags PRIVATE MorphMPI::Fortran)
target_compile_options(own_flags PRIVATE "$<$<COMPILE_LANGUAGE:Fortran>:${OWN_FLAGS}>")
set_target_properties(own_flags PROPERTIES MORPHMPI_REAL_KINDS "${OWN_REAL_KINDS}")

install(TARGETS C)
