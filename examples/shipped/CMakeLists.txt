# The solver as a vendor ships it: `cmake --install` makes a folder that runs on a machine with no MPI or compiler.
cmake_minimum_required(VERSION 3.21)
project(shipped Fortran)

find_package(MorphMPI REQUIRED)
add_executable(solver ../solver/solver.f ../solver/comms.f)
target_link_libraries(solver PRIVATE MorphMPI::Fortran)
morphmpi_bundle(TARGETS solver)
