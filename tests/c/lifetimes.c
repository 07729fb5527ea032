/* Backends share one handle among live objects and reuse freed ones at once. A program must see neither. */
#include "check.h"

#define WORLD MPI_COMM_WORLD

static void requests_that_complete_at_once_stay_distinct(void) {
    MPI_Request requests[7];
    MPI_Status status;
    int in[2];
    for (int i = 0; i < 2; i++) {
        MPI_Isend(&rank, 1, MPI_INT, next, i, WORLD, &requests[i]);
        MPI_Isend(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[2 + i]);
        MPI_Irecv(&in[i], 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[4 + i]);
    }
    MPI_Ibarrier(MPI_COMM_SELF, &requests[6]);
    for (int i = 0; i < 7; i++)
        for (int j = 0; j < i; j++) CHECK(requests[i] != requests[j]);
    for (int i = 0; i < 2; i++) MPI_Recv(&in[i], 1, MPI_INT, previous, i, WORLD, MPI_STATUS_IGNORE);
    INTS(in, previous, previous);
    MPI_Request_free(&requests[0]);
    for (int i = 6; i > 0; i--) {
        MPI_Wait(&requests[i], &status);
        CHECK(requests[i] == MPI_REQUEST_NULL);
        if (i == 4 || i == 5) EQUAL(status.MPI_SOURCE, MPI_PROC_NULL);
    }
}

static void each_group_handle_is_freed_on_its_own(void) {
    MPI_Group groups[3];
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    for (int i = 0; i < 3; i++) MPI_Comm_group(i ? copy : WORLD, &groups[i]);
    MPI_Comm_free(&copy);
    for (int i = 0; i < 3; i++) {
        int found;
        MPI_Group_rank(groups[i], &found);
        EQUAL(found, rank);
        MPI_Group_free(&groups[i]);
    }
}

static int handled;

static void count_error(MPI_Comm *comm, int *error, ...) {
    (void)comm, (void)error;
    handled++;
}

static void an_error_handler_outlives_its_handles(void) {
    MPI_Errhandler handler, again[2];
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_create_errhandler(count_error, &handler);
    MPI_Comm_set_errhandler(copy, handler);
    for (int i = 0; i < 2; i++) MPI_Comm_get_errhandler(copy, &again[i]);
    CHECK(again[0] == handler && again[1] == handler);
    MPI_Errhandler_free(&handler);
    MPI_Errhandler_free(&again[0]);
    MPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(copy, again[1]);
    MPI_Errhandler_free(&again[1]);
    MPI_Comm_call_errhandler(copy, MPI_ERR_OTHER);
    EQUAL(handled, 1);
    MPI_Comm_free(&copy);
}

static void a_new_object_inherits_nothing_from_a_freed_one(void) {
    int key, found, length;
    char name[MPI_MAX_OBJECT_NAME];
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    for (int turn = 1; turn <= 3; turn++) {
        MPI_Comm comm;
        MPI_Datatype type;
        MPI_Errhandler handler;
        void *value;
        MPI_Comm_dup(WORLD, &comm);
        MPI_Comm_get_attr(comm, key, &value, &found);
        MPI_Comm_get_name(comm, name, &length);
        MPI_Comm_get_errhandler(comm, &handler);
        CHECK(!found && length == 0 && handler == MPI_ERRORS_ARE_FATAL);
        MPI_Comm_set_attr(comm, key, &key);
        MPI_Comm_set_name(comm, "used");
        MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
        MPI_Comm_free(&comm);
        MPI_Type_contiguous(turn, MPI_CHAR, &type);
        MPI_Type_get_name(type, name, &length);
        MPI_Type_size(type, &found);
        CHECK(length == 0 && found == turn);
        MPI_Type_set_name(type, "used");
        MPI_Type_free(&type);
    }
    MPI_Comm_free_keyval(&key);
}

static void a_persistent_request_keeps_its_type_and_communicator(void) {
    int out[] = {1, 2, 3 + rank}, in[3] = {0};
    MPI_Comm comm;
    MPI_Datatype type, other;
    MPI_Request requests[2];
    MPI_Comm_dup(WORLD, &comm);
    MPI_Type_vector(2, 1, 2, MPI_INT, &type);
    MPI_Recv_init(in, 1, committed(type), previous, 0, comm, &requests[0]);
    MPI_Send_init(out, 1, type, next, 0, comm, &requests[1]);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    MPI_Type_contiguous(3, MPI_INT, &other);
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    INTS(in, 1, 0, 3 + previous);
    for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]);
    MPI_Type_free(&other);
}

static void add(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) ((int *)right)[i] += ((int *)left)[i];
}

static void multiply(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) ((int *)right)[i] *= ((int *)left)[i];
}

static void thousands_of_live_operations(void) {
    static MPI_Op ops[10000];
    for (int i = 0; i < LENGTH(ops); i++) MPI_Op_create(i % 3 ? add : multiply, 1, &ops[i]);
    for (int i = 0; i < LENGTH(ops); i++) {
        int value = 3 + rank;
        if (i % 1000 == 0) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, ops[i], WORLD);
        else MPI_Reduce_local(&(int){4 - rank}, &value, 1, MPI_INT, ops[i]);
        EQUAL(value, i % 3 ? 7 : 12);
        MPI_Op_free(&ops[i]);
    }
}

static void an_operation_freed_while_in_use(void) {
    int values[] = {3 + rank, 3 + rank};
    MPI_Request requests[2];
    /* Rank 1 holds back, so that rank 0's reductions cannot end before it has freed their operations. */
    if (rank == 1) MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; i++) {
        MPI_Op op;
        MPI_Op_create(i ? multiply : add, 1, &op);
        MPI_Iallreduce(MPI_IN_PLACE, &values[i], 1, MPI_INT, op, WORLD, &requests[i]);
        MPI_Op_free(&op);
        CHECK(op == MPI_OP_NULL);
    }
    if (rank == 0) MPI_Send(NULL, 0, MPI_INT, 1, 0, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    INTS(values, 7, 12);
}

/* BLACS makes and frees a type for each message and an operation for each reduction, and mixes packed and typed. */
static void objects_made_for_each_message(void) {
    for (int rows = 1; rows <= 20; rows++) {
        int out[40], in[64] = {0}, packed[40], position = 0, value = rank + rows;
        MPI_Datatype type;
        MPI_Request request;
        MPI_Op op;
        for (int i = 0; i < 2 * rows; i++) out[i] = i + rank + 1;
        MPI_Pack(out, 2 * rows, MPI_INT, packed, sizeof packed, &position, WORLD);
        MPI_Type_vector(2, rows, 32, MPI_INT, &type);
        MPI_Irecv(in, 1, committed(type), previous, 0, WORLD, &request);
        MPI_Type_free(&type);
        MPI_Send(packed, position, MPI_PACKED, next, 0, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int i = 0; i < 64; i++) EQUAL(in[i], i % 32 < rows ? i / 32 * rows + i % 32 + previous + 1 : 0);
        MPI_Op_create(rows % 2 ? add : multiply, 1, &op);
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, op, WORLD);
        MPI_Op_free(&op);
        EQUAL(value, rows % 2 ? 2 * rows + 1 : rows * (rows + 1));
    }
}

/* More handles than a table's static block holds, and more requests than the first writable part of theirs. */
static void tables_grow(void) {
    enum { TYPE_COUNT = 70000, REQUEST_COUNT = 20000 };
    static MPI_Datatype types[TYPE_COUNT];
    static MPI_Request requests[REQUEST_COUNT];
    int byte_count, mismatch_count = 0, pair[2] = {-1, -1};
    for (int i = 0; i < TYPE_COUNT; i++) MPI_Type_contiguous(1 + i % 2, MPI_INT, &types[i]);
    for (int i = 0; i < TYPE_COUNT; i++) {
        MPI_Type_size(types[i], &byte_count);
        mismatch_count += byte_count != (1 + i % 2) * (int)sizeof(int);
    }
    EQUAL(mismatch_count, 0);
    MPI_Datatype last = committed(types[TYPE_COUNT - 1]);
    MPI_Sendrecv((int[]){rank, 7}, 1, last, next, 0, pair, 1, last, previous, 0, WORLD, MPI_STATUS_IGNORE);
    INTS(pair, previous, 7);
    for (int i = 0; i < REQUEST_COUNT; i++) MPI_Isend(pair, 1, last, MPI_PROC_NULL, 0, WORLD, &requests[i]);
    EQUAL(MPI_Waitall(REQUEST_COUNT, requests, MPI_STATUSES_IGNORE), MPI_SUCCESS);
    for (int i = 0; i < TYPE_COUNT; i++) MPI_Type_free(&types[i]);
    return_errors();
    FAILS(MPI_Type_size(last, &byte_count), MPI_ERR_TYPE);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(requests_that_complete_at_once_stay_distinct);
    RUN(each_group_handle_is_freed_on_its_own);
    RUN(an_error_handler_outlives_its_handles);
    RUN(a_new_object_inherits_nothing_from_a_freed_one);
    RUN(a_persistent_request_keeps_its_type_and_communicator);
    RUN(thousands_of_live_operations);
    RUN(an_operation_freed_while_in_use);
    RUN(objects_made_for_each_message);
    RUN(tables_grow);
    return finish();
}
