/* Memory stays flat while objects are made and freed. One rank is enough, and never waits for a core. */
#include "check.h"

#include <malloc.h>

#define SELF MPI_COMM_SELF

static int in[2];

/* The peak sees the handle tables, and the heap's own count sees a leak that fills memory which was freed before. */
static long used_kibibytes(void) {
    return peak_kibibytes() + mallinfo2().uordblks / 1024;
}

static void expect_flat(void (*turn)(void), int turns) {
    for (int i = 0; i < turns / 10; i++) turn();
    long before = used_kibibytes();
    for (int i = 0; i < turns; i++) turn();
    long growth = used_kibibytes() - before;
    context("%ld KiB more after %d turns", growth, turns);
    CHECK(growth < 1024);
}

static void make_requests(void) {
    MPI_Request requests[2];
    MPI_Irecv(in, 1, MPI_INT, 0, 0, SELF, &requests[0]);
    MPI_Isend(&rank, 1, MPI_INT, 0, 0, SELF, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void make_requests_that_are_never_waited_for(void) {
    MPI_Request request;
    MPI_Isend(&rank, 1, MPI_INT, 0, 0, SELF, &request);
    MPI_Request_free(&request);
    MPI_Recv(in, 1, MPI_INT, 0, 0, SELF, MPI_STATUS_IGNORE);
    MPI_Recv_init(in, 1, MPI_INT, 0, 0, SELF, &request);
    MPI_Request_free(&request);
}

static int committing;

static void make_types(void) {
    MPI_Datatype inner, outer;
    MPI_Type_vector(2, 1, 3, MPI_INT, &inner);
    MPI_Type_contiguous(2, inner, &outer);
    MPI_Type_free(&inner);
    if (committing) MPI_Type_commit(&outer);
    MPI_Type_free(&outer);
}

static void keep_right(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)left, (void)right, (void)count, (void)type;
}

static void make_collectives(void) {
    int one = 1, zero = 0;
    MPI_Datatype type = MPI_INT;
    MPI_Request requests[2];
    MPI_Op op;
    MPI_Op_create(keep_right, 1, &op);
    MPI_Iallreduce(&rank, &in[0], 1, MPI_INT, op, SELF, &requests[0]);
    MPI_Op_free(&op);
    MPI_Ialltoallw(&rank, &one, &zero, &type, &in[1], &one, &zero, &type, SELF, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void make_communicators(void) {
    MPI_Comm comm;
    MPI_Group group;
    MPI_Info info;
    int key;
    MPI_Comm_dup(SELF, &comm);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(comm, key, in);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_set_name(comm, "short-lived");
    MPI_Comm_group(comm, &group);
    MPI_Group_free(&group);
    MPI_Comm_free(&comm);
    MPI_Info_create(&info);
    MPI_Info_set(info, "key", "value");
    MPI_Info_free(&info);
}

static void requests(void) {
    expect_flat(make_requests, 1000000);
    expect_flat(make_requests_that_are_never_waited_for, 200000);
    expect_flat(make_collectives, 100000);
}

static void datatypes(void) {
    expect_flat(make_types, 500000);
}

/* MPICH 4.0 over UCX and MVAPICH 4.1 themselves lose memory with each commit. */
static void committed_datatypes(void) {
    committing = 1;
    expect_flat(make_types, 200000);
}

static void communicators(void) {
    expect_flat(make_communicators, 100000);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(requests);
    RUN(datatypes);
    ON_REQUEST(committed_datatypes);
    RUN(communicators);
    return finish();
}
