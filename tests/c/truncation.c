/* Messages that are longer than their receives. Open MPI hangs on some of these only when threads are enabled. */
#include "check.h"

#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

static const int out[] = {1, 2, 3, 4};

static void expect_truncation(int count) {
    int *sent = malloc(2 * count * sizeof(int)), *in = calloc(2 * count, sizeof(int)), past = 0;
    MPI_Request request;
    MPI_Status status;
    context("count %d", count);
    for (int i = 0; i < 2 * count; i++) sent[i] = 1;
    MPI_Isend(sent, 2 * count, MPI_INT, next, 7, WORLD, &request);
    FAILS(MPI_Recv(in, count, MPI_INT, previous, MPI_ANY_TAG, WORLD, &status), MPI_ERR_TRUNCATE);
    CHECK(status.MPI_SOURCE == previous && status.MPI_TAG == 7);
    for (int i = count; i < 2 * count; i++) past += in[i];
    EQUAL(past, 0);
    /* The standard leaves the count open. Backends give the buffer's, the message's, or 0 if they stored nothing. */
    int counted = count_of(&status, MPI_INT), stored = 0;
    for (int i = 0; i < count; i++) stored += in[i];
    CHECK(counted == 0 || counted == count || counted == 2 * count);
    EQUAL(stored, counted ? count : 0);
    EQUAL(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_SUCCESS);
    free(sent);
    free(in);
}

static void short_messages(void) {
    expect_truncation(2);
}

/* Unless its single-copy protocols are disabled, Open MPI writes a long message past the buffer before it reports the error. */
static void long_messages(void) {
    for (int count = 100; count <= 1000000; count *= 10) expect_truncation(count);
}

static void the_second_of_three_is_truncated(void) {
    int in[3][4] = {{0}};
    MPI_Request requests[3];
    MPI_Status statuses[3];
    for (int i = 0; i < 3; i++) MPI_Irecv(in[i], i == 1 ? 2 : 4, MPI_INT, previous, i, WORLD, &requests[i]);
    for (int i = 0; i < 3; i++) MPI_Send(out, 4, MPI_INT, next, i, WORLD);
    MPI_Barrier(WORLD);
    FAILS(MPI_Waitall(3, requests, statuses), MPI_ERR_IN_STATUS);
    FAILS(statuses[1].MPI_ERROR, MPI_ERR_TRUNCATE);
    for (int i = 0; i < 3; i += 2) {
        /* A request may be left pending, and then it must still be usable. */
        CHECK(statuses[i].MPI_ERROR == (requests[i] == MPI_REQUEST_NULL ? MPI_SUCCESS : MPI_ERR_PENDING));
        if (requests[i] != MPI_REQUEST_NULL) EQUAL(MPI_Wait(&requests[i], &statuses[i]), MPI_SUCCESS);
        EQUAL(statuses[i].MPI_TAG, i);
        INTS(in[i], 1, 2, 3, 4);
    }
}

static MPI_Comm raised_on;
static int raised;

static void record(MPI_Comm *comm, int *error, ...) {
    (void)error;
    raised_on = *comm;
    raised++;
}

static void the_requests_communicator_handles_the_error(void) {
    MPI_Comm copy;
    MPI_Errhandler handler;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_create_errhandler(record, &handler);
    MPI_Comm_set_errhandler(copy, handler);
    for (int way = 0; way < 4; way++) {
        int in[2], index, count;
        MPI_Request request;
        MPI_Status status;
        context("way %d", way);
        raised = 0;
        MPI_Irecv(in, 2, MPI_INT, previous, 0, copy, &request);
        MPI_Send(out, 4, MPI_INT, next, 0, copy);
        if (way == 0) FAILS(MPI_Wait(&request, &status), MPI_ERR_TRUNCATE);
        if (way == 1) FAILS(MPI_Waitany(1, &request, &index, &status), MPI_ERR_TRUNCATE);
        if (way == 2) FAILS(MPI_Waitsome(1, &request, &count, &index, &status), MPI_ERR_IN_STATUS);
        if (way == 3) FAILS(MPI_Waitall(1, &request, &status), MPI_ERR_IN_STATUS);
        if (way >= 2) FAILS(status.MPI_ERROR, MPI_ERR_TRUNCATE);
        CHECK(raised == 1 && raised_on == copy);
    }
    MPI_Errhandler_free(&handler);
    MPI_Comm_free(&copy);
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, getenv("WITH_THREADS") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    start(argc, argv);
    return_errors();
    RUN(short_messages);
    RUN(long_messages);
    RUN(the_second_of_three_is_truncated);
    RUN(the_requests_communicator_handles_the_error);
    return finish();
}
