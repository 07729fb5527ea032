# Configured with a native MPI's mpifort as the compiler.
cmake_minimum_required(VERSION 3.20)
project(prefixed LANGUAGES Fortran)

find_package(MorphMPI REQUIRED COMPONENTS PrefixedFortran)

add_library(native STATIC native.f90)

add_executable(program program.f90)
target_link_libraries(program PRIVATE native MorphMPI::PrefixedFortran)
