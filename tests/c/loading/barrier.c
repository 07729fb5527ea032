/* A library that wraps one call, to be built for one MPI or another. */
#include <mpi.h>

int MPI_Barrier(MPI_Comm comm) { return PMPI_Barrier(comm); }
