/* Send modes, matching, probes and persistent requests, on two ranks. */
#include "check.h"

#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

typedef int Send(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int Start(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static int *pattern(int count, int seed) {
    int *data = malloc((count + 1) * sizeof *data);
    for (int i = 0; i <= count; i++) data[i] = 7 * i + seed;
    return data;
}

/* `data` began as pattern(count, -1), and has received `count` elements of pattern(count, seed). */
static void expect_pattern(const int *data, int count, int seed) {
    int wrong = 0;
    for (int i = 0; i < count; i++) wrong += data[i] != 7 * i + seed;
    EQUAL(wrong, 0);
    EQUAL(data[count], 7 * count - 1);
}

static void every_mode_and_size(void) {
    Send *blocking[] = {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend};
    Start *immediate[] = {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend};
    Start *persistent[] = {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init};
    int counts[] = {0, 3, 3000, 300000}, room = 3 * (300000 * sizeof(int) + MPI_BSEND_OVERHEAD);
    void *attached = malloc(room), *detached;
    for (int c = 0; c < LENGTH(counts); c++) {
        for (int mode = 0; mode < 4; mode++) {
            int count = counts[c], *out = pattern(count, rank), *in[3];
            MPI_Request requests[5];
            MPI_Status statuses[5];
            context("mode %d, count %d", mode, count);
            for (int tag = 0; tag < 3; tag++) {
                in[tag] = pattern(count, -1);
                MPI_Irecv(in[tag], count + 1, MPI_INT, previous, tag, WORLD, &requests[tag]);
            }
            MPI_Buffer_attach(attached, room);
            MPI_Barrier(WORLD);
            blocking[mode](out, count, MPI_INT, next, 0, WORLD);
            immediate[mode](out, count, MPI_INT, next, 1, WORLD, &requests[3]);
            persistent[mode](out, count, MPI_INT, next, 2, WORLD, &requests[4]);
            MPI_Start(&requests[4]);
            MPI_Waitall(5, requests, statuses);
            MPI_Request_free(&requests[4]);
            for (int tag = 0; tag < 3; tag++) {
                expect_pattern(in[tag], count, previous);
                EQUAL(statuses[tag].MPI_SOURCE, previous);
                EQUAL(statuses[tag].MPI_TAG, tag);
                EQUAL(count_of(&statuses[tag], MPI_INT), count);
                free(in[tag]);
            }
            int detached_size;
            MPI_Buffer_detach(&detached, &detached_size);
            CHECK(detached == attached && detached_size == room);
            free(out);
        }
    }
    free(attached);
}

static void synchronous_send_waits_for_its_receive(void) {
    int in, done;
    MPI_Request request;
    MPI_Issend(&rank, 1, MPI_INT, next, 0, WORLD, &request);
    MPI_Probe(previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    CHECK(!done);
    MPI_Barrier(WORLD);
    MPI_Recv(&in, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EQUAL(in, previous);
}

static void messages_do_not_overtake(void) {
    int counts[] = {100000, 1, 2000, 1}, *out = pattern(100000, rank), *in = pattern(100000, -1);
    MPI_Request requests[4];
    MPI_Status status;
    for (int i = 0; i < 4; i++) MPI_Isend(out, counts[i], MPI_INT, next, 10 + i, WORLD, &requests[i]);
    MPI_Recv(in, 100000, MPI_INT, previous, 12, WORLD, &status);
    EQUAL(count_of(&status, MPI_INT), 2000);
    for (int i = 0; i < 4; i++) {
        if (i == 2) continue;
        MPI_Recv(in, 100000, MPI_INT, i == 1 ? previous : MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        EQUAL(status.MPI_SOURCE, previous);
        EQUAL(status.MPI_TAG, 10 + i);
        EQUAL(count_of(&status, MPI_INT), counts[i]);
    }
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    free(out);
    free(in);
}

static void receives_match_in_the_order_posted(void) {
    int in[4];
    MPI_Request requests[4];
    MPI_Irecv(&in[0], 1, MPI_INT, MPI_ANY_SOURCE, 5, WORLD, &requests[0]);
    MPI_Irecv(&in[1], 1, MPI_INT, previous, 5, WORLD, &requests[1]);
    MPI_Irecv(&in[2], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[2]);
    MPI_Irecv(&in[3], 1, MPI_INT, previous, MPI_ANY_TAG, WORLD, &requests[3]);
    MPI_Barrier(WORLD);
    for (int i = 0; i < 4; i++) MPI_Send(&i, 1, MPI_INT, next, 5, WORLD);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    INTS(in, 0, 1, 2, 3);
}

static void exchanges(void) {
    int *data = pattern(50000, rank), in = -1, *largest_tag, found;
    MPI_Status status;
    data[50000] = 7 * 50000 - 1;
    MPI_Sendrecv_replace(data, 50000, MPI_INT, next, 1, previous, 1, WORLD, &status);
    expect_pattern(data, 50000, previous);
    EQUAL(count_of(&status, MPI_INT), 50000);
    free(data);
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &largest_tag, &found);
    MPI_Sendrecv(&rank, 1, MPI_INT, next, *largest_tag, &in, 1, MPI_INT, previous, MPI_ANY_TAG, WORLD, &status);
    EQUAL(in, previous);
    EQUAL(status.MPI_TAG, *largest_tag);
    MPI_Sendrecv(&size, 1, MPI_INT, 0, 2, &in, 1, MPI_INT, 0, 2, MPI_COMM_SELF, &status);
    EQUAL(in, size);
    EQUAL(status.MPI_SOURCE, 0);
}

static void probes(void) {
    int out[] = {4, 5, 6}, in[3] = {0}, found;
    MPI_Message first, second;
    MPI_Request sends[2], request;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 99, WORLD, &found, &status);
    CHECK(!found);
    MPI_Improbe(MPI_ANY_SOURCE, 99, WORLD, &found, &first, &status);
    CHECK(!found);
    MPI_Isend(out, 3, MPI_INT, next, 1, WORLD, &sends[0]);
    MPI_Isend(out + 2, 1, MPI_INT, next, 1, WORLD, &sends[1]);
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    CHECK(status.MPI_SOURCE == previous && status.MPI_TAG == 1);
    EQUAL(count_of(&status, MPI_INT), 3);
    MPI_Iprobe(previous, 1, WORLD, &found, MPI_STATUS_IGNORE);
    CHECK(found);
    MPI_Mprobe(previous, 1, WORLD, &first, &status);
    EQUAL(count_of(&status, MPI_INT), 3);
    do MPI_Improbe(previous, 1, WORLD, &found, &second, &status);
    while (!found);
    EQUAL(count_of(&status, MPI_INT), 1);
    MPI_Imrecv(in, 3, MPI_INT, &second, &request);
    MPI_Wait(&request, &status);
    INTS(in, 6, 0, 0);
    MPI_Mrecv(in, 3, MPI_INT, &first, &status);
    INTS(in, 4, 5, 6);
    EQUAL(status.MPI_SOURCE, previous);
    CHECK(first == MPI_MESSAGE_NULL && second == MPI_MESSAGE_NULL);
    MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
}

static void persistent_requests_restart(void) {
    int out, in;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Recv_init(&in, 1, MPI_INT, MPI_ANY_SOURCE, 3, WORLD, &requests[0]);
    MPI_Send_init(&out, 1, MPI_INT, next, 3, WORLD, &requests[1]);
    MPI_Request before = requests[0];
    for (int turn = 0; turn < 3; turn++) {
        out = 10 * turn + rank;
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, statuses);
        EQUAL(in, 10 * turn + previous);
        EQUAL(statuses[0].MPI_SOURCE, previous);
        CHECK(requests[0] == before);
    }
    for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]);
    CHECK(requests[0] == MPI_REQUEST_NULL);
}

static void a_freed_send_still_arrives(void) {
    int *out = pattern(100000, rank), *in = pattern(100000, -1);
    MPI_Request request;
    MPI_Isend(out, 100000, MPI_INT, next, 4, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Recv(in, 100000, MPI_INT, previous, 4, WORLD, MPI_STATUS_IGNORE);
    expect_pattern(in, 100000, previous);
    MPI_Barrier(WORLD);
    free(out);
    free(in);
}

static void cancelling(void) {
    int in = -1, cancelled;
    MPI_Request request;
    MPI_Status status;
    MPI_Recv_init(&in, 1, MPI_INT, previous, 6, WORLD, &request);
    MPI_Start(&request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    CHECK(cancelled && in == -1);
    MPI_Barrier(WORLD);
    MPI_Start(&request);
    MPI_Send(&rank, 1, MPI_INT, next, 6, WORLD);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    CHECK(!cancelled && in == previous);
    MPI_Request_free(&request);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(every_mode_and_size);
    RUN(synchronous_send_waits_for_its_receive);
    RUN(messages_do_not_overtake);
    RUN(receives_match_in_the_order_posted);
    RUN(exchanges);
    RUN(probes);
    RUN(persistent_requests_restart);
    RUN(a_freed_send_still_arrives);
    RUN(cancelling);
    return finish();
}
