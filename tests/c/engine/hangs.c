/* Programs that hang or disagree, which the engine must explain, and slow ones, which it must leave alone. */
#include "check.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

/* Well past the time in which the engine reports a real hang. */
enum { LONG_PAUSE = 2500000 };

static int data[4];

static void head_to_head(int bytes) {
    char *out = calloc(bytes, 1), *in = calloc(bytes, 1);
    out[bytes - 1] = 1 + rank;
    MPI_Send(out, bytes, MPI_BYTE, next, 0, WORLD);
    out[bytes - 1] = 0;
    MPI_Recv(in, bytes, MPI_BYTE, previous, 0, WORLD, MPI_STATUS_IGNORE);
    EQUAL(in[bytes - 1], 1 + previous);
    free(out);
    free(in);
}

static void buffered_sends(void) {
    head_to_head(100000);
    head_to_head(40 << 20);
}

static void sends_beyond_the_buffer(void) {
    head_to_head(300 << 20);
}

static void a_slow_rank(void) {
    if (rank == 0) usleep(LONG_PAUSE);
    data[0] = 5 + rank;
    MPI_Bcast(data, 1, MPI_INT, 0, WORLD);
    EQUAL(data[0], 5);
}

static void *send_late(void *unused) {
    usleep(LONG_PAUSE);
    MPI_Send(&rank, 1, MPI_INT, next, 0, WORLD);
    return unused;
}

static void a_slow_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, send_late, NULL);
    MPI_Recv(data, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    EQUAL(data[0], previous);
    pthread_join(thread, NULL);
}

static void receives_only(void) {
    MPI_Request request;
    if (rank == 0) MPI_Recv(data, 1, MPI_INT, 1, 70, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(data, 1, MPI_INT, 0, 71, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void synchronous_sends(void) {
    MPI_Ssend(data, 1, MPI_INT, next, 72, WORLD);
    MPI_Recv(data, 1, MPI_INT, previous, 72, WORLD, MPI_STATUS_IGNORE);
}

static void a_rank_finalizes_early(void) {
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_name(comm, "solver");
    if (rank == 0) MPI_Probe(1, 73, comm, MPI_STATUS_IGNORE);
}

static void different_calls(void) {
    if (rank == 0) MPI_Bcast(data, 1, MPI_INT, 0, WORLD);
    else MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, WORLD);
}

static void different_roots(void) {
    MPI_Bcast(data, 1, MPI_INT, rank, WORLD);
}

static void different_sizes(void) {
    MPI_Allreduce(MPI_IN_PLACE, data, 2 + rank, MPI_INT, MPI_SUM, WORLD);
}

static void different_operations(void) {
    MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, rank ? MPI_SUM : MPI_MAX, WORLD);
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, getenv("WITH_THREADS") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    start(argc, argv);
    ON_REQUEST(buffered_sends);
    ON_REQUEST(sends_beyond_the_buffer);
    ON_REQUEST(a_slow_rank);
    ON_REQUEST(a_slow_thread);
    ON_REQUEST(receives_only);
    ON_REQUEST(synchronous_sends);
    ON_REQUEST(a_rank_finalizes_early);
    ON_REQUEST(different_calls);
    ON_REQUEST(different_roots);
    ON_REQUEST(different_sizes);
    ON_REQUEST(different_operations);
    return finish();
}
