cmake_minimum_required(VERSION 3.20)
project(mixed C Fortran)

find_package(MorphMPI REQUIRED)

add_library(quadrature STATIC quadrature.f90)
target_link_libraries(quadrature PRIVATE MorphMPI::Fortran)

add_executable(mixed main.c)
target_link_libraries(mixed PRIVATE quadrature MorphMPI::C m)
