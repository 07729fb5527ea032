/* Erroneous programs that MPICH and Open MPI run, which the engine must run too unless MORPHMPI_STRICT is set, and
   similar ones that lose data, which it must always report. */
#include "check.h"

#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define CALL_COLLECTIVE(blocking, nonblocking, ...)   \
    do {                                              \
        MPI_Request request = MPI_REQUEST_NULL;       \
        if (is_blocking) blocking(__VA_ARGS__);       \
        else nonblocking(__VA_ARGS__, &request);      \
        MPI_Wait(&request, MPI_STATUS_IGNORE);        \
    } while (0)

enum { MAX_RANKS = 40, UNWRITTEN = -1, RANK_STRIDE = 1000000 };

static int is_blocking, *send_buffer, *receive_buffer;

static void init_buffers(int length) {
    send_buffer = realloc(send_buffer, length * sizeof(int));
    receive_buffer = realloc(receive_buffer, length * sizeof(int));
    for (int i = 0; i < length; i++) {
        send_buffer[i] = rank * RANK_STRIDE + i;
        receive_buffer[i] = UNWRITTEN;
    }
}

/* Checks that a block has `count` items from `offset` in the buffer of `source`, and resets it. */
static void check_block(int *block, int source, int offset, int count, int capacity) {
    int error_count = 0;
    for (int i = 0; i < capacity; i++) {
        error_count += block[i] != (i < count ? source * RANK_STRIDE + offset + i : UNWRITTEN);
        block[i] = UNWRITTEN;
    }
    EQUAL(error_count, 0);
}

static void check_all_blocks(int offset, int count, int capacity) {
    for (int source = 0; source < size; source++) {
        check_block(receive_buffer + source * capacity, source, offset, count, capacity);
    }
}

/* Correct collectives of each matching class, which an earlier error must not disturb. */
static void check_later_collectives(void) {
    static int call_count;
    int value = ++call_count + rank, sum = 0;
    MPI_Request request;
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD);
    EQUAL(sum, size * (size - 1) / 2);
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_MAX, WORLD, &request);
    MPI_Bcast(&value, 1, MPI_INT, size - 1, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EQUAL(value, call_count + size - 1);
    EQUAL(sum, size - 1);
    MPI_Barrier(WORLD);
}

static void exchange_short_blocks(int count, int capacity, MPI_Comm ring) {
    int counts[MAX_RANKS], displs[MAX_RANKS], capacities[MAX_RANKS], receive_displs[MAX_RANKS];
    int byte_displs[MAX_RANKS], receive_byte_displs[MAX_RANKS], root = size / 2;
    int *out, *in;
    MPI_Datatype types[MAX_RANKS];
    init_buffers(size * capacity);
    out = send_buffer, in = receive_buffer;
    for (int i = 0; i < size; i++) {
        counts[i] = count, displs[i] = i * count, byte_displs[i] = displs[i] * sizeof(int), types[i] = MPI_INT;
        capacities[i] = capacity, receive_displs[i] = i * capacity;
        receive_byte_displs[i] = receive_displs[i] * sizeof(int);
    }
    CALL_COLLECTIVE(MPI_Gather, MPI_Igather, out, count, MPI_INT, in, capacity, MPI_INT, root, WORLD);
    if (rank == root) check_all_blocks(0, count, capacity);
    CALL_COLLECTIVE(MPI_Gatherv, MPI_Igatherv, out, count, MPI_INT, in, capacities, receive_displs, MPI_INT, root, WORLD);
    if (rank == root) check_all_blocks(0, count, capacity);
    CALL_COLLECTIVE(MPI_Scatter, MPI_Iscatter, out, count, MPI_INT, in, capacity, MPI_INT, root, WORLD);
    check_block(in, root, rank * count, count, capacity);
    CALL_COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, out, counts, displs, MPI_INT, in, capacity, MPI_INT, root, WORLD);
    check_block(in, root, rank * count, count, capacity);
    CALL_COLLECTIVE(MPI_Allgather, MPI_Iallgather, out, count, MPI_INT, in, capacity, MPI_INT, WORLD);
    check_all_blocks(0, count, capacity);
    CALL_COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, out, count, MPI_INT, in, capacities, receive_displs, MPI_INT, WORLD);
    check_all_blocks(0, count, capacity);
    int local_capacity = rank % 2 ? capacity : count;
    CALL_COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, out, count, MPI_INT, in, local_capacity, MPI_INT, WORLD);
    check_all_blocks(rank * count, count, local_capacity);
    CALL_COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, out, counts, displs, MPI_INT, in, capacities, receive_displs, MPI_INT,
                    WORLD);
    check_all_blocks(rank * count, count, capacity);
    CALL_COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw, out, counts, byte_displs, types, in, capacities, receive_byte_displs,
                    types, WORLD);
    check_all_blocks(rank * count, count, capacity);
    CALL_COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, out, count, MPI_INT, in, capacity, MPI_INT, ring);
    check_block(in, previous, 0, count, capacity);
    CALL_COLLECTIVE(MPI_Bcast, MPI_Ibcast, rank == root ? out : in, rank == root ? count : capacity, MPI_INT, root, WORLD);
    if (rank != root) check_block(in, root, 0, count, capacity);
    if (capacity < 1000) {
        CALL_COLLECTIVE(MPI_Reduce, MPI_Ireduce, out, in, rank == root ? capacity : count, MPI_INT, MPI_MAX, root, WORLD);
        if (rank == root) check_block(in, size - 1, 0, count, capacity);
    }
}

static void receive_counts_exceed_the_data(void) {
    static const int counts_and_capacities[][2] = {{1, 3}, {2, 900}, {3000, 5000}, {1, 70000}, {66000, 70000}};
    MPI_Comm ring;
    MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, (int[]){1}, 1, &next, (int[]){1}, MPI_INFO_NULL, 0, &ring);
    for (int i = 0; i < (size > 4 ? 2 : LENGTH(counts_and_capacities)); i++) {
        for (is_blocking = 0; is_blocking < 2; is_blocking++) {
            context("count %d, is_blocking %d", counts_and_capacities[i][0], is_blocking);
            exchange_short_blocks(counts_and_capacities[i][0], counts_and_capacities[i][1], ring);
        }
    }
    MPI_Comm_free(&ring);
}

static void a_rank_skips_empty_collectives(void) {
    int zeros[MAX_RANKS] = {0}, out[1], in[1];
    for (is_blocking = 0; is_blocking < 2; is_blocking++) {
        if (rank != is_blocking) {
            CALL_COLLECTIVE(MPI_Bcast, MPI_Ibcast, in, 0, MPI_INT, 0, WORLD);
            CALL_COLLECTIVE(MPI_Reduce, MPI_Ireduce, out, in, 0, MPI_INT, MPI_SUM, 0, WORLD);
            CALL_COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, out, in, 0, MPI_INT, MPI_SUM, WORLD);
            CALL_COLLECTIVE(MPI_Scan, MPI_Iscan, out, in, 0, MPI_INT, MPI_SUM, WORLD);
            CALL_COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter, out, in, zeros, MPI_INT, MPI_SUM, WORLD);
            CALL_COLLECTIVE(MPI_Gather, MPI_Igather, out, 0, MPI_INT, in, 0, MPI_INT, 0, WORLD);
            CALL_COLLECTIVE(MPI_Scatter, MPI_Iscatter, out, 0, MPI_INT, in, 0, MPI_INT, 0, WORLD);
            CALL_COLLECTIVE(MPI_Allgather, MPI_Iallgather, out, 0, MPI_INT, in, 0, MPI_INT, WORLD);
            CALL_COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, out, 0, MPI_INT, in, zeros, zeros, MPI_INT, WORLD);
            CALL_COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, out, 0, MPI_INT, in, 0, MPI_INT, WORLD);
        }
        check_later_collectives();
    }
}

static void a_rank_with_no_data_skips_gatherv_and_scatterv(void) {
    enum { COUNT = 2 };
    int counts[MAX_RANKS], displs[MAX_RANKS];
    for (int i = 0; i < size; i++) counts[i] = i == 1 ? 0 : COUNT, displs[i] = i * COUNT;
    init_buffers(size * COUNT);
    for (int repetition = 0; repetition < 3; repetition++) {
        if (rank != 1) {
            MPI_Gatherv(send_buffer, COUNT, MPI_INT, receive_buffer, counts, displs, MPI_INT, 0, WORLD);
            for (int i = 0; i < size && rank == 0; i++) check_block(receive_buffer + displs[i], i, 0, counts[i], COUNT);
            MPI_Scatterv(send_buffer, counts, displs, MPI_INT, receive_buffer, COUNT, MPI_INT, 0, WORLD);
            check_block(receive_buffer, 0, displs[rank], COUNT, COUNT);
        }
        MPI_Gather(send_buffer, COUNT, MPI_INT, receive_buffer, COUNT, MPI_INT, 0, WORLD);
        if (rank == 0) check_all_blocks(0, COUNT, COUNT);
        check_later_collectives();
    }
}

static void the_root_has_a_receive_count_of_zero(void) {
    int counts[MAX_RANKS], displs[MAX_RANKS];
    for (int i = 0; i < size; i++) counts[i] = 1, displs[i] = i;
    init_buffers(size);
    MPI_Scatterv(send_buffer, counts, displs, MPI_INT, receive_buffer, rank > 0, MPI_INT, 0, WORLD);
    check_block(receive_buffer, 0, rank, rank > 0, 1);
    counts[0] = 0;
    MPI_Gatherv(send_buffer, 1, MPI_INT, receive_buffer, counts, displs, MPI_INT, 0, WORLD);
    for (int i = 0; i < size && rank == 0; i++) check_block(receive_buffer + i, i, 0, counts[i], 1);
}

/* There are more broadcasts than the root has shared buffers. */
static void only_the_root_broadcasts(void) {
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    init_buffers(1000);
    for (int i = 0; i < 40 && rank == 0; i++) MPI_Bcast(send_buffer, 1000, MPI_INT, 0, comm);
    if (rank == 0) MPI_Bcast(send_buffer, 1, MPI_INT, 0, WORLD);
    check_later_collectives();
    MPI_Comm_free(&comm);
}

static void ranks_call_in_different_orders(void) {
    int values[2] = {rank + 10, rank + 20}, max_rank = -1;
    MPI_Comm comm;
    MPI_Request request;
    MPI_Comm_dup(WORLD, &comm);
    if (rank != 0) MPI_Reduce(&rank, NULL, 1, MPI_INT, MPI_MAX, 0, comm);
    if (rank != 0) MPI_Ibarrier(comm, &request);
    for (int i = 0; i < 2; i++) MPI_Bcast(&values[i], 1, MPI_INT, 0, comm);
    if (rank == 0) MPI_Ibarrier(comm, &request);
    if (rank == 0) MPI_Reduce(&rank, &max_rank, 1, MPI_INT, MPI_MAX, 0, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    INTS(values, 10, 20);
    EQUAL(max_rank, rank == 0 ? size - 1 : -1);
    MPI_Comm_free(&comm);
}

static void type_signatures_differ(void) {
    int value = rank + 7;
    MPI_Bcast(&value, rank ? sizeof value : 1, rank ? MPI_BYTE : MPI_INT, 0, WORLD);
    EQUAL(value, 7);
}

/* Each rank but the first has received the message before it calls MPI_Sendrecv. */
static void sendrecv_buffers_are_aliased(void) {
    for (int count = 1; count <= 10000; count *= 100) {
        init_buffers(count);
        if (rank > 0) MPI_Probe(previous, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(send_buffer, count, MPI_INT, next, 0, send_buffer, count, MPI_INT, previous, 0, WORLD,
                     MPI_STATUS_IGNORE);
        check_block(send_buffer, previous, 0, count, count);
    }
}

static void a_duplicate_is_used_before_its_request_completes(void) {
    MPI_Comm copies[2];
    MPI_Request requests[2];
    for (int i = 0; i < 2 && rank == 1; i++) {
        MPI_Comm_idup(WORLD, &copies[i], &requests[i]);
        MPI_Send(NULL, 0, MPI_INT, 0, i, copies[i]);
    }
    MPI_Status status;
    MPI_Sendrecv(NULL, 0, MPI_INT, previous, 2, NULL, 0, MPI_INT, next, MPI_ANY_TAG, WORLD, &status);
    EQUAL(status.MPI_TAG, 2);
    for (int i = 0; i < 2 && rank != 1; i++) MPI_Comm_idup(WORLD, &copies[i], &requests[i]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 1; i >= 0; i--) {
        if (rank == 0) MPI_Recv(NULL, 0, MPI_INT, 1, MPI_ANY_TAG, copies[i], &status);
        if (rank == 0) EQUAL(status.MPI_TAG, i);
        MPI_Comm_free(&copies[i]);
    }
}

/* Other MPIs reject these views too, so they are errors that return under the default handler, and not refusals. */
static void invalid_views_return_an_error(void) {
    MPI_File file;
    MPI_Datatype filetype;
    MPI_File_open(WORLD, "views.dat", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    for (int second_displacement = 0; second_displacement < 2; second_displacement++) {
        MPI_Type_create_indexed_block(2, 1, (int[]){1, second_displacement}, MPI_INT, &filetype);
        FAILS(MPI_File_set_view(file, 0, MPI_INT, committed(filetype), "native", MPI_INFO_NULL), MPI_ERR_IO);
        MPI_Type_free(&filetype);
    }
    MPI_File_close(&file);
}

/* The remaining segments of the failed broadcast must not reach the next one. */
static void a_broadcast_follows_a_truncated_one(void) {
    enum { COUNT = 10000 };
    return_errors();
    init_buffers(COUNT);
    FAILS(MPI_Bcast(send_buffer, rank ? 1 : COUNT, MPI_INT, 0, WORLD), rank ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
    FAILS(MPI_Bcast(send_buffer, COUNT, MPI_INT, 0, WORLD), MPI_SUCCESS);
    check_block(send_buffer, 0, 0, COUNT, COUNT);
}

static void a_receive_count_of_zero_loses_data(void) {
    int in[1];
    MPI_Gatherv(&rank, 1, MPI_INT, in, (int[]){1, 0}, (int[]){0, 0}, MPI_INT, 0, WORLD);
}

static void a_broadcast_receives_stale_data(void) {
    int value = 1;
    for (int i = 0; i < 3 && rank == 0; i++) MPI_Bcast(&value, 0, MPI_INT, 0, WORLD);
    if (rank == 0) MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
    MPI_Barrier(WORLD);
    MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
}

static void the_root_skips_a_broadcast(void) {
    int value;
    MPI_Bcast(&value, rank, MPI_INT, 0, WORLD);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(sendrecv_buffers_are_aliased);
    RUN(receive_counts_exceed_the_data);
    RUN(a_rank_skips_empty_collectives);
    RUN(a_rank_with_no_data_skips_gatherv_and_scatterv);
    RUN(the_root_has_a_receive_count_of_zero);
    RUN(type_signatures_differ);
    RUN(only_the_root_broadcasts);
    RUN(ranks_call_in_different_orders);
    RUN(a_duplicate_is_used_before_its_request_completes);
    RUN(invalid_views_return_an_error);
    ON_REQUEST(a_broadcast_follows_a_truncated_one);
    ON_REQUEST(a_receive_count_of_zero_loses_data);
    ON_REQUEST(a_broadcast_receives_stale_data);
    ON_REQUEST(the_root_skips_a_broadcast);
    return finish();
}
