/* The prefixed spelling on its own, in code that is both C and C++. */
#include <morphmpi.h>

#if defined(MPI_COMM_WORLD) || defined(MPI_SUCCESS)
#error "morphmpi.h must leave the standard's names free"
#endif

static const MorphMPI_Datatype type = MorphMPI_INT;

int prefixed_exchange(MorphMPI_Comm comm, int value, MorphMPI_Status *status) {
    int rank;
    MorphMPI_Comm_rank(comm, &rank);
    MorphMPI_Allreduce(MorphMPI_IN_PLACE, &value, 1, type, MorphMPI_SUM, MorphMPI_COMM_WORLD);
    MorphMPI_Sendrecv_replace(&value, 1, type, 1 - rank, 3, MorphMPI_ANY_SOURCE, MorphMPI_ANY_TAG, comm, status);
    return value;
}
