# An ordinary MPI project: nothing here or in the source names MorphMPI.
cmake_minimum_required(VERSION 3.10)
project(solver Fortran)

find_package(MPI REQUIRED)

add_executable(solver solver.f comms.f)
target_link_libraries(solver PRIVATE MPI::MPI_Fortran)
