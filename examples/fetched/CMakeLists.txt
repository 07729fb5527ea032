# A project that fetches and builds MorphMPI itself. Configure it with -DMORPHMPI_URL=<a git URL>.
cmake_minimum_required(VERSION 3.21)
project(fetched C Fortran)

set(MORPHMPI_COMMIT main CACHE STRING "The commit, tag or branch of MorphMPI")

include(FetchContent)
FetchContent_Declare(MorphMPI GIT_REPOSITORY "${MORPHMPI_URL}" GIT_TAG "${MORPHMPI_COMMIT}")
FetchContent_MakeAvailable(MorphMPI)

# This one calls find_package(MPI), which now finds MorphMPI.
add_subdirectory(../solver solver)

add_executable(mixed ../mixed/main.c ../mixed/quadrature.f90)
target_link_libraries(mixed PRIVATE MorphMPI::Fortran m)

morphmpi_bundle(TARGETS solver mixed)
