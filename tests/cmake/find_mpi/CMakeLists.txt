# A project that knows nothing of MorphMPI.
cmake_minimum_required(VERSION 3.10)
project(find_mpi LANGUAGES ${LANGUAGES})

find_package(MPI REQUIRED)

set(C_source sum.c)
set(CXX_source sum.cpp)
set(Fortran_source kinds.f90)
set(found "${MPIEXEC_EXECUTABLE}\n")
foreach(language IN LISTS LANGUAGES)
  add_executable(${language} ../${${language}_source})
  target_link_libraries(${language} PRIVATE MPI::MPI_${language})
  target_compile_options(${language} PRIVATE ${OWN_FLAGS})
  string(APPEND found "${MPI_${language}_COMPILER}\n")
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/found" "${found}")
