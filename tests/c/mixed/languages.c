/* Handles, statuses, attributes, callbacks and sentinels cross between C and the three Fortran bindings. */
#include "check.h"

#include <stdint.h>

#define WORLD MPI_COMM_WORLD

/* In tests/fortran/mixed/languages.F90. Each makes the call that it is named after, through the named binding. */
void mpif_irecv(int *buffer, int source, MPI_Fint comm, MPI_Fint *request);
void mpif_attr_put(MPI_Fint comm, int key, int number);
int mpif_attr_get(MPI_Fint comm, int key);
void mpif_pass_sentinels(void);
void module_wait(MPI_Fint *request, MPI_Fint *status);
void module_set_attr(MPI_Fint comm, int key, intptr_t number);
void module_create_callbacks(MPI_Fint *subtract, int *key_that_adds_100, MPI_Fint *handler);
int module_last_error(void);
MPI_Fint f08_dup(MPI_Fint comm);
void f08_read_status(const MPI_Fint *status, int *source_tag_and_count);
intptr_t f08_get_attr(MPI_Fint comm, int key);
int f08_allreduce(int number, MPI_Fint op);

static MPI_Fint world;

static void requests_and_statuses(void) {
    int in[3] = {0}, fields[3];
    MPI_Fint comm = f08_dup(world), request, integers[MPI_F_STATUS_SIZE];
    MPI_Comm copy = MPI_Comm_f2c(comm);
    MPI_Status status;
    mpif_irecv(in, previous, comm, &request);
    MPI_Send((int[]){7, rank}, 2, MPI_INTEGER, next, 4, copy);
    MPI_Wait(&(MPI_Request){MPI_Request_f2c(request)}, &status);
    INTS(in, 7, previous, 0);
    MPI_Status_c2f(&status, integers);
    f08_read_status(integers, fields);
    INTS(fields, previous, 4, 2);

    MPI_Request started;
    MPI_Irecv(in, 3, MPI_INTEGER, previous, 5, copy, &started);
    MPI_Send((int[]){1, 2, 3}, 3, MPI_INTEGER, next, 5, copy);
    request = MPI_Request_c2f(started);
    module_wait(&request, integers);
    CHECK(MPI_Request_f2c(request) == MPI_REQUEST_NULL);
    MPI_Status_f2c(integers, &status);
    CHECK(status.MPI_SOURCE == previous && status.MPI_TAG == 5 && count_of(&status, MPI_INTEGER) == 3);
    MPI_Comm_free(&copy);
}

static void *attribute(MPI_Comm comm, int key) {
    void *value = NULL;
    int found;
    MPI_Comm_get_attr(comm, key, &value, &found);
    return value;
}

static void attributes(void) {
    intptr_t large = ((intptr_t)1 << 40) + 5;
    int key;
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(WORLD, key, &key);
    EQUAL(f08_get_attr(world, key), (intptr_t)&key);
    EQUAL(mpif_attr_get(world, key), (int)(intptr_t)&key);

    mpif_attr_put(world, key, -7);
    EQUAL(*(int *)attribute(WORLD, key), -7);
    EQUAL(f08_get_attr(world, key), -7);

    module_set_attr(world, key, large);
    EQUAL(*(MPI_Aint *)attribute(WORLD, key), large);
    EQUAL(mpif_attr_get(world, key), 5);
    MPI_Comm_delete_attr(WORLD, key);

    EQUAL(f08_get_attr(world, MPI_TAG_UB), *(int *)attribute(WORLD, MPI_TAG_UB));
    EQUAL(mpif_attr_get(world, MPI_TAG_UB), *(int *)attribute(WORLD, MPI_TAG_UB));
}

static void multiply(void *left, void *right, int *count, MPI_Datatype *type) {
    CHECK(*count == 1 && *type == MPI_INTEGER);
    *(int *)right *= *(int *)left;
}

static void callbacks(void) {
    MPI_Fint subtract, handler;
    MPI_Comm copy;
    MPI_Op op;
    int key, value = 10 - 7 * rank;
    MPI_Op_create(multiply, 1, &op);
    EQUAL(f08_allreduce(value, MPI_Op_c2f(op)), 30);
    module_create_callbacks(&subtract, &key, &handler);
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INTEGER, MPI_Op_f2c(subtract), WORLD);
    EQUAL(value, 7);
    module_set_attr(world, key, 1);
    MPI_Comm_dup(WORLD, &copy);
    EQUAL(*(MPI_Aint *)attribute(copy, key), 101);
    MPI_Comm_free(&copy);
    MPI_Comm_set_errhandler(WORLD, MPI_Errhandler_f2c(handler));
    MPI_Send(&value, 1, MPI_INT, size, 0, WORLD);
    EQUAL(module_last_error(), MPI_ERR_RANK);
}

void c_expect_sentinels(const MPI_Fint *status, const MPI_Fint *statuses) {
    CHECK(status == MPI_F_STATUS_IGNORE && statuses == MPI_F_STATUSES_IGNORE);
}

int c_run_tests(void) {
    start(0, NULL);
    world = MPI_Comm_c2f(WORLD);
    RUN(requests_and_statuses);
    RUN(attributes);
    RUN(callbacks);
    RUN(mpif_pass_sentinels);
    return finish();
}

#ifndef FORTRAN_MAIN
int main(void) {
    return c_run_tests();
}
#endif
