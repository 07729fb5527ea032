/* C starts MPI and makes a communicator; Fortran starts a reduction on it; C completes the request. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

void start_quadrature(MPI_Fint comm, int intervals, double *sum, MPI_Fint *request);

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);

    double pi;
    MPI_Fint started;
    start_quadrature(MPI_Comm_c2f(comm), 100000, &pi, &started);
    MPI_Request request = MPI_Request_f2c(started);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    int right = fabs(pi - acos(-1.0)) < 1e-9;
    if (rank == 0) {
        printf("%d ranks, pi = %.9f\nThe solution is %s.\n", size, pi, right ? "right" : "wrong");
    }
    MPI_Comm_free(&comm);
    MPI_Finalize();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
