/* The calls of MPI 4 that the core builds from others: buffers, exchanges, persistent collectives and partitions. */
#include <stdlib.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

/* Too many for any backend to send before they are asked for. */
enum { LONG = 300000 };
static int out[LONG], in[LONG];

static void exchanges(void) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    int both[] = {rank, 7, 8};
    out[LONG - 2] = 40 + rank;
    MPI_Isendrecv(out, LONG - 1, MPI_INT, next, 3 + rank, in, LONG, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD,
                  requests);
    MPI_Isendrecv_replace(both, 3, MPI_INT, next, 9, previous, 9, WORLD, requests + 1);
    MPI_Waitall(2, requests, statuses);
    INTS(((int[]){statuses[0].MPI_SOURCE, statuses[0].MPI_TAG, in[LONG - 2]}), previous, 3 + previous, 40 + previous);
    EQUAL(count_of(statuses, MPI_INT), LONG - 1);
    INTS(both, previous, 7, 8);
    MPI_Isendrecv(out, 1, MPI_INT, MPI_PROC_NULL, 0, in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, requests);
    MPI_Wait(requests, statuses);
    CHECK(statuses->MPI_SOURCE == MPI_PROC_NULL && count_of(statuses, MPI_INT) == 0);
}

static void buffers(void) {
    int room = sizeof out + MPI_BSEND_OVERHEAD, found;
    void *space = malloc(room), *detached;
    MPI_Request request;
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    FAILS(MPI_Bsend(out, 1, MPI_INT, next, 0, comm), MPI_ERR_BUFFER);
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    MPI_Comm_attach_buffer(comm, space, room);
    FAILS(MPI_Comm_attach_buffer(comm, space, room), MPI_ERR_BUFFER);
    for (out[0] = 0; out[0] < 3; out[0]++) MPI_Bsend(out, LONG, MPI_INT, next, 0, WORLD);
    EQUAL(MPI_Bsend(out, LONG, MPI_INT, next, 0, comm), MPI_SUCCESS);
    FAILS(MPI_Bsend(out, LONG, MPI_INT, next, 0, comm), MPI_ERR_BUFFER);
    MPI_Comm_iflush_buffer(comm, &request);
    MPI_Barrier(WORLD);
    for (int i = 0; i < 4; i++) MPI_Recv(in, LONG, MPI_INT, previous, 0, i < 3 ? WORLD : comm, IGNORE), EQUAL(in[0], i);
    MPI_Wait(&request, IGNORE);
    MPI_Buffer_flush();
    MPI_Comm_detach_buffer(comm, &detached, &found);
    CHECK(detached == space && found == room);
    /* The request outlives its communicator. */
    MPI_Request receive;
    MPI_Bsend_init(out, 1, MPI_INT, next, 0, comm, &request);
    MPI_Irecv(in, 1, MPI_INT, previous, 0, comm, &receive);
    MPI_Comm_free(&comm);
    out[0] = 77;
    MPI_Start(&request), MPI_Wait(&request, IGNORE), MPI_Request_free(&request), MPI_Wait(&receive, IGNORE);
    EQUAL(in[0], 77);
    MPI_Buffer_detach(&detached, &found);
    CHECK(detached == MPI_BUFFER_AUTOMATIC);
    free(space);
}

static int length_at(int turn) {
    return (LONG >> turn / 6) - turn % 3;
}

/* Copies take over the memory of earlier ones, which must have been delivered. The buffer holds four of the longest. */
static void buffered_messages_of_changing_lengths(void) {
    int room = 4 * (sizeof out + MPI_BSEND_OVERHEAD), wrong = 0;
    void *space = malloc(room);
    MPI_Status status;
    MPI_Buffer_attach(space, room);
    for (int turn = 0; turn < 60; turn++) {
        for (int i = 0; i < length_at(turn); i++) out[i] = turn + i;
        MPI_Bsend(out, length_at(turn), MPI_INT, next, 0, WORLD);
        if (turn % 2 == 0) continue;
        for (int sent = turn - 1; sent <= turn; sent++) {
            MPI_Recv(in, LONG, MPI_INT, previous, 0, WORLD, &status);
            EQUAL(count_of(&status, MPI_INT), length_at(sent));
            for (int i = 0; i < length_at(sent); i++) wrong += in[i] != sent + i;
        }
        MPI_Barrier(WORLD);
    }
    EQUAL(wrong, 0);
    MPI_Buffer_detach(&space, &room);
    free(space);
}

static void a_sessions_buffer(void) {
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm, copy;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "buffers", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Comm_dup(comm, &copy);
    MPI_Session_attach_buffer(session, MPI_BUFFER_AUTOMATIC, 0);
    MPI_Bsend(&rank, 1, MPI_INT, next, 0, copy);
    MPI_Recv(in, 1, MPI_INT, previous, 0, copy, IGNORE), EQUAL(in[0], previous);
    MPI_Session_flush_buffer(session);
    MPI_Comm_free(&copy), MPI_Comm_free(&comm), MPI_Group_free(&group), MPI_Session_finalize(&session);
}

static void collectives_start_in_any_order(void) {
    int pair[2], sum, index;
    MPI_Request requests[2];
    MPI_Datatype two;
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Type_contiguous(2, MPI_INT, &two);
    MPI_Bcast_init(pair, 1, committed(two), 0, comm, MPI_INFO_NULL, &requests[rank % 2]);
    MPI_Allreduce_init(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm, MPI_INFO_NULL, &requests[1 - rank % 2]);
    MPI_Type_free(&two), MPI_Comm_free(&comm);
    for (int round = 1; round < 4; round++) {
        pair[0] = pair[1] = rank ? -1 : round, sum = round;
        MPI_Startall(2, requests);
        MPI_Waitany(2, requests, &index, IGNORE), MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        INTS(((int[]){pair[0], pair[1], sum}), round, round, round * size);
    }
    MPI_Waitany(2, requests, &index, IGNORE), EQUAL(index, MPI_UNDEFINED);
    MPI_Request_free(requests), MPI_Request_free(requests + 1);
}

static void partitions(void) {
    MPI_Request requests[4], plain;
    MPI_Status statuses[4];
    MPI_Comm other;
    int flag, got = -1;
    MPI_Comm_split(WORLD, 0, -rank, &other);
    /* The same tag on two communicators, prepared in opposite orders, beside a wildcard that must not match. */
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &plain);
    MPI_Psend_init(out, 4, 2, MPI_INT, next, 5, WORLD, MPI_INFO_NULL, requests);
    MPI_Psend_init(out + 8, 1, 1, MPI_INT, size - 1 - next, 5, other, MPI_INFO_NULL, requests + 1);
    MPI_Precv_init(in + 8, 1, 1, MPI_INT, size - 1 - previous, 5, other, MPI_INFO_NULL, requests + 2);
    MPI_Precv_init(in, 2, 4, MPI_INT, previous, 5, WORLD, MPI_INFO_NULL, requests + 3);
    for (int round = 0; round < 2; round++) {
        MPI_Startall(4, requests);
        for (int i = 0; i < 9; i++) out[i] = 100 * round + 10 * rank + i;
        MPI_Pready(0, requests[1]), MPI_Pready_range(1, 2, requests[0]);
        MPI_Test(requests, &flag, IGNORE), CHECK(!flag);
        MPI_Pready_list(2, (int[]){3, 0}, requests[0]);
        for (flag = 0; !flag;) MPI_Parrived(requests[3], 1, &flag);
        EQUAL(in[7], 100 * round + 10 * previous + 7);
        MPI_Waitall(4, requests, statuses);
        for (int i = 0; i < 9; i++) EQUAL(in[i], 100 * round + 10 * previous + i);
        INTS(((int[]){statuses[3].MPI_SOURCE, statuses[3].MPI_TAG, count_of(statuses + 3, MPI_INT)}), previous, 5, 8);
    }
    MPI_Parrived(requests[3], 0, &flag), CHECK(flag);
    for (int i = 0; i < 4; i++) MPI_Request_free(requests + i);
    MPI_Send(&rank, 1, MPI_INT, next, 0, WORLD), MPI_Wait(&plain, IGNORE), EQUAL(got, previous);
    MPI_Comm_free(&other);
}

/* Communicators that were made in the same way have separate partitioned requests, prepared here in opposite orders. */
static void partitions_on_similar_communicators(void) {
    MPI_Group group;
    MPI_Comm_group(WORLD, &group);
    for (int is_inter = 0; is_inter < 2 && rank < 2; is_inter++) {
        int values[2], peer = is_inter ? 0 : 1 - rank;
        MPI_Group pair;
        MPI_Comm comms[2];
        MPI_Request requests[2];
        MPI_Group_incl(group, 2, (int[]){0, 1}, &pair);
        for (int i = 0; i < 2; i++) {
            values[i] = rank == 0 ? 100 + i : -1;
            if (is_inter) MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, 1 - rank, 9, &comms[i]);
            else MPI_Comm_create_group(WORLD, pair, 0, &comms[i]);
        }
        for (int i = 0; i < 2; i++) {
            if (rank == 0) MPI_Psend_init(&values[i], 1, 1, MPI_INT, peer, 0, comms[i], MPI_INFO_NULL, &requests[i]);
            else MPI_Precv_init(&values[1 - i], 1, 1, MPI_INT, peer, 0, comms[1 - i], MPI_INFO_NULL, &requests[i]);
        }
        MPI_Startall(2, requests);
        for (int i = 0; i < 2 && rank == 0; i++) MPI_Pready(0, requests[i]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        INTS(values, 100, 101);
        for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]), MPI_Comm_free(&comms[i]);
        MPI_Group_free(&pair);
    }
    MPI_Group_free(&group);
    MPI_Barrier(WORLD);
}

static void testall_with_a_complete_persistent_collective(void) {
    int flag = 0, sum = 1;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Allreduce_init(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Start(&requests[0]);
    MPI_Irecv(NULL, 0, MPI_INT, 0, 6, MPI_COMM_SELF, &requests[1]);
    while (!flag) MPI_Request_get_status(requests[0], &flag, IGNORE);
    MPI_Testall(2, requests, &flag, statuses);
    CHECK(!flag && requests[1] != MPI_REQUEST_NULL);
    MPI_Send(NULL, 0, MPI_INT, 0, 6, MPI_COMM_SELF);
    while (!flag) MPI_Testall(2, requests, &flag, statuses);
    INTS(((int[]){sum, statuses[1].MPI_TAG}), size, 6);
    MPI_Request_free(&requests[0]);
}

static int split_size(int kind, const char *key, const char *value) {
    MPI_Info info;
    MPI_Comm comm;
    int members = 0;
    MPI_Info_create(&info), MPI_Info_set(info, key, value);
    MPI_Comm_split_type(WORLD, kind, 0, info, &comm);
    if (comm != MPI_COMM_NULL) MPI_Comm_size(comm, &members), MPI_Comm_free(&comm);
    MPI_Info_free(&info);
    return members;
}

static void guided_splits(void) {
    EQUAL(split_size(MPI_COMM_TYPE_HW_GUIDED, "mpi_hw_resource_type", "mpi_shared_memory"), size);
    EQUAL(split_size(MPI_COMM_TYPE_RESOURCE_GUIDED, "mpi_hw_resource_type", "mpi_shared_memory"), size);
    EQUAL(split_size(MPI_COMM_TYPE_HW_GUIDED, "other", "hint"), 0);
    EQUAL(split_size(MPI_COMM_TYPE_RESOURCE_GUIDED, "mpi_pset_name", "mpi://SELF"), 1);
    EQUAL(split_size(MPI_COMM_TYPE_RESOURCE_GUIDED, "mpi_pset_name", "mpi://WORLD"), size);
    CHECK(split_size(MPI_COMM_TYPE_HW_UNGUIDED, "other", "hint") < size);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(exchanges);
    RUN(buffers);
    RUN(buffered_messages_of_changing_lengths);
    RUN(collectives_start_in_any_order);
    RUN(partitions);
    RUN(partitions_on_similar_communicators);
    RUN(testall_with_a_complete_persistent_collective);
    RUN(guided_splits);
    RUN(a_sessions_buffer);
    return finish();
}
