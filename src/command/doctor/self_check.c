/* The program that `morphmpi doctor` runs: messages, a collective, and reductions of Fortran's types, with every value
 * checked. It needs no Fortran compiler, so a customer's machine can run it. */
#include <mpi.h>
#include <stdio.h>

enum { LONG_MESSAGE = 1 << 17 };

static int rank, size, failures;

static void expect(int is_right, const char *what) {
    if (is_right) return;
    fprintf(stderr, "rank %d got a wrong result from %s\n", rank, what);
    failures++;
}

static void ring(int count, const char *what) {
    static int sent[LONG_MESSAGE], received[LONG_MESSAGE];
    int next = (rank + 1) % size, previous = (rank + size - 1) % size, arrived, wrong = 0;
    MPI_Status status;
    for (int i = 0; i < count; i++) sent[i] = count + i * size + rank;
    MPI_Sendrecv(sent, count, MPI_INTEGER, next, 7, received, LONG_MESSAGE, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG,
                 MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_INTEGER, &arrived);
    for (int i = 0; i < count; i++) wrong += received[i] != count + i * size + previous;
    expect(!wrong && arrived == count && status.MPI_SOURCE == previous && status.MPI_TAG == 7, what);
}

static void collectives(void) {
    double word = rank + 0.5, complex_sum[2] = {rank + 1, -2}, located[2] = {rank, rank + 10};
    MPI_Bcast(&word, 1, MPI_DOUBLE_PRECISION, size - 1, MPI_COMM_WORLD);
    expect(word == size - 0.5, "MPI_Bcast");
    MPI_Allreduce(MPI_IN_PLACE, complex_sum, 1, MPI_DOUBLE_COMPLEX, MPI_SUM, MPI_COMM_WORLD);
    expect(complex_sum[0] == size * (size + 1) / 2 && complex_sum[1] == -2 * size, "MPI_SUM of MPI_DOUBLE_COMPLEX");
    MPI_Allreduce(MPI_IN_PLACE, located, 1, MPI_2DOUBLE_PRECISION, MPI_MAXLOC, MPI_COMM_WORLD);
    expect(located[0] == size - 1 && located[1] == size + 9, "MPI_MAXLOC of MPI_2DOUBLE_PRECISION");
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    ring(3, "a short message");
    ring(LONG_MESSAGE, "a long message");
    collectives();
    MPI_Finalize();
    /* A launcher fails the job if any rank fails. */
    if (rank == 0 && failures == 0) printf("self-check passed on %d\n", size);
    return failures != 0;
}
