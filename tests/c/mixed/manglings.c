/* Calls one Fortran routine by each of the names that a compiler or a profiler may use. */
#include "check.h"

typedef void Routine(const MPI_Fint *comm, MPI_Fint *size, MPI_Fint *error);

#define NAMES(lower, upper) \
    lower##_comm_size, lower##_comm_size_, lower##_comm_size__, upper##_COMM_SIZE, upper##_COMM_SIZE_
#define ALL_NAMES NAMES(morphmpi, MORPHMPI), NAMES(mpi, MPI), NAMES(pmpi, PMPI)

extern Routine ALL_NAMES;

int main(int argc, char **argv) {
    Routine *routines[] = {ALL_NAMES};
    start(argc, argv);
    for (int i = 0; i < LENGTH(routines); i++) {
        MPI_Fint comm = MPI_Comm_c2f(MPI_COMM_WORLD), results[] = {-1, -1};
        routines[i](&comm, &results[0], &results[1]);
        context("name %d", i);
        INTS(results, size, MPI_SUCCESS);
    }
    return finish();
}
