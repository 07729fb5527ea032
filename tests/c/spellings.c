/* The standard, profiling and prefixed spellings share their handles. This builds as C and as C++. */
#include "check.h"

int prefixed_exchange(MPI_Comm comm, int value, MPI_Status *status);

static const MPI_Comm comms[] = {MPI_COMM_WORLD, MPI_COMM_SELF};

static void handles_are_shared(void) {
    MPI_Comm copy;
    MPI_Status status;
    int length;
    PMPI_Comm_dup(comms[0], &copy);
    EQUAL(prefixed_exchange(copy, 10 + rank, &status), 21);
    CHECK(status.MPI_SOURCE == previous && status.MPI_TAG == 3);
    CHECK(MPI_Comm_f2c(MPI_Comm_c2f(copy)) == copy && MPI_Type_f2c(MPI_Type_c2f(MPI_INT)) == MPI_INT);
    MorphMPI_Comm_free(&copy);
    CHECK(copy == MPI_COMM_NULL);
    MorphMPI_Comm_size(comms[1], &length);
    EQUAL(length, 1);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(handles_are_shared);
    return finish();
}
