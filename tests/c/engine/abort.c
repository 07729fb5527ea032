/* Rank 0 aborts while the others sleep outside MPI. The argument says what its exit handler does. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *action;

static void run_action(void) {
    if (strcmp(action, "finalize") == 0) MPI_Finalize();
    if (strcmp(action, "barrier") == 0) MPI_Barrier(MPI_COMM_WORLD);
    if (strcmp(action, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 8);
    if (strcmp(action, "pause") == 0) pause();
}

static void report_last_handler(void) {
    printf("the last exit handler ran");
}

int main(int argc, char **argv) {
    int rank, provided;
    MPI_Init_thread(&argc, &argv, getenv("WITH_THREADS") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    action = argv[1];
    atexit(report_last_handler);
    atexit(run_action);
    if (rank == 0) MPI_Abort(MPI_COMM_WORLD, 7);
    pause();
}
