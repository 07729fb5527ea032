# A project that is built through FindMPI, has a shared library of its own, and asks MorphMPI only to bundle it.
cmake_minimum_required(VERSION 3.21)
project(bundle C Fortran)

find_package(MPI REQUIRED)

add_library(quadrature SHARED ../../../examples/mixed/quadrature.f90)
target_link_libraries(quadrature PRIVATE MPI::MPI_Fortran)
set_target_properties(quadrature PROPERTIES VERSION 1.2 SOVERSION 1)

add_executable(mixed ../../../examples/mixed/main.c)
target_link_libraries(mixed PRIVATE quadrature MPI::MPI_C m)

find_package(MorphMPI REQUIRED)
morphmpi_bundle(TARGETS mixed quadrature DESTINATION opt/vendor)
