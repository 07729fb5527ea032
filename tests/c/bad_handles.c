/* A handle that is garbage, null, freed or of another kind raises its own kind's error class, and harms nothing. */
#include "check.h"

#include <stdint.h>

#define SELF MPI_COMM_SELF

enum kind { COMM, DATATYPE, GROUP, OP, INFO, ERRHANDLER, REQUEST, MESSAGE, KINDS };

static int data[2];

static void do_nothing(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)left, (void)right, (void)count, (void)type;
}

static void ignore(MPI_Comm *comm, int *error, ...) {
    (void)comm, (void)error;
}

union handle {
    intptr_t number;
    MPI_Comm comm;
    MPI_Datatype type;
    MPI_Group group;
    MPI_Op op;
    MPI_Info info;
    MPI_Errhandler handler;
    MPI_Request request;
    MPI_Message message;
};

static union handle create(enum kind kind) {
    union handle made;
    MPI_Group group;
    MPI_Request send;
    if (kind == COMM) MPI_Comm_dup(SELF, &made.comm);
    if (kind == DATATYPE) MPI_Type_dup(MPI_INT, &made.type);
    if (kind == GROUP) MPI_Comm_group(SELF, &group), MPI_Group_incl(group, 1, (int[]){0}, &made.group);
    if (kind == OP) MPI_Op_create(do_nothing, 1, &made.op);
    if (kind == INFO) MPI_Info_create(&made.info);
    if (kind == ERRHANDLER) MPI_Comm_create_errhandler(ignore, &made.handler);
    if (kind == REQUEST) MPI_Recv_init(data, 1, MPI_INT, 0, 1, SELF, &made.request);
    if (kind == MESSAGE) {
        MPI_Isend(&rank, 1, MPI_INT, next, 0, MPI_COMM_WORLD, &send);
        MPI_Request_free(&send);
        MPI_Mprobe(previous, 0, MPI_COMM_WORLD, &made.message, MPI_STATUS_IGNORE);
    }
    return made;
}

static int destroy(enum kind kind, union handle handle) {
    switch (kind) {
    case COMM: return MPI_Comm_free(&handle.comm);
    case DATATYPE: return MPI_Type_free(&handle.type);
    case GROUP: return MPI_Group_free(&handle.group);
    case OP: return MPI_Op_free(&handle.op);
    case INFO: return MPI_Info_free(&handle.info);
    case ERRHANDLER: return MPI_Errhandler_free(&handle.handler);
    case REQUEST: return MPI_Request_free(&handle.request);
    default: return MPI_Mrecv(data, 1, MPI_INT, &handle.message, MPI_STATUS_IGNORE);
    }
}

static void expect_refusal(enum kind kind, union handle bad) {
    /* The standard gives messages no class of their own. */
    static const int classes[] = {MPI_ERR_COMM, MPI_ERR_TYPE,       MPI_ERR_GROUP,   MPI_ERR_OP,
                                  MPI_ERR_INFO, MPI_ERR_ERRHANDLER, MPI_ERR_REQUEST, MPI_ERR_REQUEST};
    int class = classes[kind];
    union handle made;
    FAILS(destroy(kind, bad), class);
    if (kind == COMM) {
        FAILS(MPI_Comm_rank(bad.comm, data), class);
        FAILS(MPI_Send(data, 1, MPI_INT, 0, 0, bad.comm), class);
        FAILS(MPI_Ibarrier(bad.comm, &made.request), class);
        FAILS(MPI_Comm_set_name(bad.comm, "name"), class);
    } else if (kind == DATATYPE) {
        FAILS(MPI_Type_size(bad.type, data), class);
        FAILS(MPI_Irecv(data, 1, bad.type, 0, 0, SELF, &made.request), class);
        FAILS(MPI_Allreduce(data, data + 1, 1, bad.type, MPI_SUM, SELF), class);
        FAILS(MPI_Type_create_struct(1, (int[]){1}, (MPI_Aint[]){0}, &bad.type, &made.type), class);
    } else if (kind == GROUP) {
        FAILS(MPI_Group_size(bad.group, data), class);
        FAILS(MPI_Comm_create(SELF, bad.group, &made.comm), class);
    } else if (kind == OP) {
        FAILS(MPI_Allreduce(data, data + 1, 1, MPI_INT, bad.op, SELF), class);
        FAILS(MPI_Op_commutative(bad.op, data), class);
    } else if (kind == INFO) {
        FAILS(MPI_Info_set(bad.info, "key", "value"), class);
        if (bad.info != MPI_INFO_NULL) FAILS(MPI_Comm_dup_with_info(SELF, bad.info, &made.comm), class);
    } else if (kind == ERRHANDLER) {
        FAILS(MPI_Comm_set_errhandler(SELF, bad.handler), class);
    } else if (kind == REQUEST) {
        FAILS(MPI_Start(&bad.request), class);
        FAILS(MPI_Cancel(&bad.request), class);
        if (bad.request == MPI_REQUEST_NULL) return;
        FAILS(MPI_Wait(&bad.request, MPI_STATUS_IGNORE), class);
        FAILS(MPI_Waitall(2, ((MPI_Request[]){MPI_REQUEST_NULL, bad.request}), MPI_STATUSES_IGNORE), class);
        FAILS(MPI_Testany(1, &bad.request, data, data + 1, MPI_STATUS_IGNORE), class);
    }
}

static void garbage(void) {
    intptr_t numbers[] = {0, 1, -1, 0x44000000, 0x7eadbeef, INT32_MIN, INTPTR_MAX, (intptr_t)data};
    for (int kind = 0; kind < KINDS; kind++) {
        for (int i = 0; i < LENGTH(numbers); i++) {
            context("kind %d, handle %#jx", kind, (intmax_t)numbers[i]);
            expect_refusal(kind, (union handle){numbers[i]});
        }
    }
}

static void freed(void) {
    for (int kind = 0; kind < KINDS; kind++) {
        union handle handle = create(kind);
        context("kind %d", kind);
        EQUAL(destroy(kind, handle), MPI_SUCCESS);
        expect_refusal(kind, handle);
    }
}

static void a_completed_request(void) {
    MPI_Request request;
    MPI_Isend(data, 1, MPI_INT, MPI_PROC_NULL, 0, SELF, &request);
    union handle copy = {.request = request};
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_refusal(REQUEST, copy);
}

static void null_or_of_another_kind(void) {
    union handle live[KINDS], nulls[] = {
        {.comm = MPI_COMM_NULL},       {.type = MPI_DATATYPE_NULL},   {.group = MPI_GROUP_NULL},
        {.op = MPI_OP_NULL},           {.info = MPI_INFO_NULL},       {.handler = MPI_ERRHANDLER_NULL},
        {.request = MPI_REQUEST_NULL}, {.message = MPI_MESSAGE_NULL},
    };
    for (int kind = 0; kind < KINDS; kind++) live[kind] = create(kind);
    for (int kind = 0; kind < KINDS; kind++) {
        for (int other = 0; other < KINDS; other++) {
            context("kind %d given kind %d", kind, other);
            expect_refusal(kind, nulls[other]);
            if (other != kind) expect_refusal(kind, live[other]);
        }
    }
    for (int kind = 0; kind < KINDS; kind++) EQUAL(destroy(kind, live[kind]), MPI_SUCCESS);
}

static void predefined_objects_cannot_be_freed(void) {
    FAILS(MPI_Comm_free(&(MPI_Comm){MPI_COMM_WORLD}), MPI_ERR_COMM);
    FAILS(MPI_Type_free(&(MPI_Datatype){MPI_INT}), MPI_ERR_TYPE);
    FAILS(MPI_Type_free(&(MPI_Datatype){MPI_COMPLEX32}), MPI_ERR_TYPE);
    FAILS(MPI_Op_free(&(MPI_Op){MPI_SUM}), MPI_ERR_OP);
    MPI_Allreduce(&(int){1}, data, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EQUAL(data[0], size);
}

static void keys(void) {
    int key, freed_key, type_key;
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &type_key, NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    freed_key = key;
    MPI_Comm_free_keyval(&key);
    int bad[] = {freed_key, type_key, -1, 0x7eadbeef};
    for (int i = 0; i < LENGTH(bad); i++) {
        void *value;
        FAILS(MPI_Comm_set_attr(SELF, bad[i], data), MPI_ERR_KEYVAL);
        FAILS(MPI_Comm_get_attr(SELF, bad[i], &value, data), MPI_ERR_KEYVAL);
        FAILS(MPI_Comm_free_keyval(&bad[i]), MPI_ERR_KEYVAL);
    }
}

int main(int argc, char **argv) {
    start(argc, argv);
    return_errors();
    RUN(garbage);
    RUN(freed);
    RUN(a_completed_request);
    RUN(null_or_of_another_kind);
    RUN(predefined_objects_cannot_be_freed);
    RUN(keys);
    return finish();
}
