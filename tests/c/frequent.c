/* The frequent calls make a request before the backend's call, free it before a wait, and lend the status itself. None
 * of that may show, above all when the call fails or is not yet complete. */
#include "check.h"

#include <stdint.h>
#include <string.h>

#define SELF MPI_COMM_SELF
enum { MOST = 19 };

static int in[MOST];
static MPI_Request requests[MOST + 1];

static void post(int count) {
    for (int i = 0; i < count; i++) {
        in[i] = -1;
        MPI_Irecv(&in[i], 1, MPI_INT, 0, i, SELF, &requests[i]);
    }
}

/* The sends need slots too, and would take those of receives that had been freed. */
static void deliver(int count) {
    MPI_Request sends[MOST];
    MPI_Status statuses[MOST];
    int out[MOST];
    for (int i = 0; i < count; i++) {
        out[i] = 100 + i;
        MPI_Isend(&out[i], 1, MPI_INT, 0, i, SELF, &sends[i]);
        for (int j = 0; j < count; j++) CHECK(sends[i] != requests[j]);
    }
    EQUAL(MPI_Waitall(count, requests, statuses), MPI_SUCCESS);
    EQUAL(MPI_Waitall(count, sends, MPI_STATUSES_IGNORE), MPI_SUCCESS);
    for (int i = 0; i < count; i++) {
        CHECK(requests[i] == MPI_REQUEST_NULL);
        EQUAL(in[i], 100 + i);
        EQUAL(statuses[i].MPI_TAG, i);
        EQUAL(count_of(&statuses[i], MPI_INT), 1);
    }
}

static void requests_outlive_a_test_that_fails(void) {
    for (int count = 1, done; count <= MOST; count++) {
        context("%d requests", count);
        post(count);
        MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
        CHECK(!done);
        deliver(count);
    }
}

static void requests_outlive_a_bad_neighbour(void) {
    const intptr_t changes[] = {1, 8, 16, 1 << 20, 1 << 29, (intptr_t)1 << 32};
    for (int count = 1; count <= MOST; count += 3)
        for (int i = 0, done; i < LENGTH(changes); i++) {
            context("%d requests, change %d", count, i);
            post(count);
            requests[count] = (MPI_Request)((intptr_t)requests[0] + changes[i]);
            FAILS(MPI_Waitall(count + 1, requests, MPI_STATUSES_IGNORE), MPI_ERR_REQUEST);
            FAILS(MPI_Wait(&requests[count], MPI_STATUS_IGNORE), MPI_ERR_REQUEST);
            FAILS(MPI_Test(&requests[count], &done, MPI_STATUS_IGNORE), MPI_ERR_REQUEST);
            deliver(count);
        }
}

static void a_failed_start_leaves_no_request(void) {
    MPI_Request request = MPI_REQUEST_NULL;
    post(1);
    MPI_Request last = requests[0];
    deliver(1);
    FAILS(MPI_Irecv(in, 1, MPI_INT, 1, 0, SELF, &request), MPI_ERR_RANK);
    FAILS(MPI_Isend(in, -1, MPI_INT, 0, 0, SELF, &request), MPI_ERR_COUNT);
    FAILS(MPI_Isend(in, 1, MPI_INT, 0, 0, SELF, NULL), MPI_ERR_ARG);
    CHECK(request == MPI_REQUEST_NULL);
    FAILS(MPI_Wait(&last, MPI_STATUS_IGNORE), MPI_ERR_REQUEST);
    post(MOST);
    deliver(MOST);
}

static void a_used_status_serves_again(void) {
    enum { CALLS = 5 };
    for (int turn = 0; turn < 2 * CALLS; turn++) {
        const int call = turn % CALLS, real = turn / CALLS, peer = real ? 0 : MPI_PROC_NULL, out = 7;
        MPI_Status three[3];
        MPI_Request send;
        int cancelled;
        context("call %d with rank %d", call, peer);
        memset(three, 0xff, sizeof three);
        MPI_Status before = three[0], *status = &three[1];
        MPI_Isend(&out, 1, MPI_INT, call < 3 ? peer : MPI_PROC_NULL, 5, SELF, &send);
        if (call == 0) MPI_Recv(in, 1, MPI_INT, peer, 5, SELF, status);
        if (call == 1) MPI_Probe(peer, 5, SELF, status), MPI_Recv(in, 1, MPI_INT, peer, 5, SELF, MPI_STATUS_IGNORE);
        if (call == 2) MPI_Irecv(in, 1, MPI_INT, peer, 5, SELF, requests), MPI_Wait(requests, status);
        if (call == 3) MPI_Sendrecv_replace(in, 1, MPI_INT, peer, 5, peer, 5, SELF, status);
        if (call == 4) MPI_Sendrecv(&out, 1, MPI_INT, peer, 5, in, 1, MPI_INT, peer, 5, SELF, status);
        MPI_Wait(&send, MPI_STATUS_IGNORE);
        MPI_Test_cancelled(status, &cancelled);
        CHECK(!cancelled);
        EQUAL(status->MPI_SOURCE, peer);
        EQUAL(status->MPI_TAG, real ? 5 : MPI_ANY_TAG);
        EQUAL(status->MPI_ERROR, -1);
        EQUAL(count_of(status, MPI_INT), real);
        CHECK(!memcmp(&three[0], &before, sizeof before) && !memcmp(&three[2], &before, sizeof before));
    }
}

/* Handles that are 2^16 apart share the entry that a call tries first. */
static void many_datatypes_stay_apart(void) {
    enum { APART = 1 << 16, TYPES = APART + 8 };
    static MPI_Datatype types[TYPES];
    const int out[2] = {1, 2};
    MPI_Status status;
    for (int i = 0; i < TYPES; i++) MPI_Type_contiguous(i < APART ? 1 : 2, MPI_INT, &types[i]);
    for (int i = 4; i < TYPES; i += APART) {
        MPI_Type_commit(&types[i]);
        MPI_Sendrecv(out, 1, types[i], 0, 0, in, 2, MPI_INT, 0, 0, SELF, &status);
        EQUAL(count_of(&status, MPI_INT), i < APART ? 1 : 2);
    }
    MPI_Datatype stale = types[APART + 4];
    for (int i = TYPES - 1; i >= 0; i--) {
        MPI_Type_free(&types[i]);
        if (i == APART) FAILS(MPI_Send(out, 1, stale, MPI_PROC_NULL, 0, SELF), MPI_ERR_TYPE);
    }
}

int main(int argc, char **argv) {
    start(argc, argv);
    return_errors();
    RUN(requests_outlive_a_test_that_fails);
    RUN(requests_outlive_a_bad_neighbour);
    RUN(a_failed_start_leaves_no_request);
    RUN(a_used_status_serves_again);
    RUN(many_datatypes_stay_apart);
    return finish();
}
