/* The calls and types that MPI 3.0 removed or deprecated, which old C code still uses. */
#include "check.h"

enum { INT = sizeof(int) };

static void expect_bounds(MPI_Datatype type, MPI_Aint lower, MPI_Aint upper) {
    MPI_Aint found[3];
    MPI_Type_lb(type, &found[0]);
    MPI_Type_ub(type, &found[1]);
    MPI_Type_extent(type, &found[2]);
    EQUAL(found[0], lower);
    EQUAL(found[1], upper);
    EQUAL(found[2], upper - lower);
}

static void constructors(void) {
    int data[2] = {0};
    MPI_Aint places[2];
    MPI_Datatype type;
    MPI_Address(&data[0], &places[0]);
    MPI_Address(&data[1], &places[1]);
    EQUAL(places[1] - places[0], INT);
    MPI_Type_hvector(2, 1, 3 * INT, MPI_INT, &type);
    expect_bounds(type, 0, 4 * INT);
    MPI_Type_free(&type);
    MPI_Type_hindexed(2, (int[]){1, 2}, (MPI_Aint[]){INT, 4 * INT}, MPI_INT, &type);
    expect_bounds(type, INT, 6 * INT);
    MPI_Type_free(&type);
}

static void bound_markers(void) {
    int out[] = {0, 1 + rank, 2, 3, 4, 5}, in[2];
    MPI_Datatype marked, outer;
    MPI_Type_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){-INT, 0, 2 * INT}, (MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB},
                    &marked);
    expect_bounds(marked, -INT, 2 * INT);
    MPI_Sendrecv(out + 1, 2, committed(marked), next, 0, in, 2, MPI_INT, previous, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    INTS(in, 1 + previous, 4);
    /* Markers stick: data beyond them does not move the bounds. */
    MPI_Type_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 10 * INT}, (MPI_Datatype[]){marked, MPI_INT}, &outer);
    expect_bounds(outer, -INT, 2 * INT);
    MPI_Type_free(&outer);
    MPI_Type_free(&marked);
    MPI_Type_create_struct(2, (int[]){2, 1}, (MPI_Aint[]){INT, 2 * INT}, (MPI_Datatype[]){MPI_INT, MPI_UB}, &marked);
    expect_bounds(marked, INT, 2 * INT);
    MPI_Type_free(&marked);
}

static void attributes(void) {
    int key, found, *value;
    MPI_Comm copy;
    MPI_Keyval_create(MPI_DUP_FN, MPI_NULL_DELETE_FN, &key, NULL);
    MPI_Attr_put(MPI_COMM_WORLD, key, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Attr_delete(MPI_COMM_WORLD, key);
    MPI_Attr_get(MPI_COMM_WORLD, key, &value, &found);
    CHECK(!found);
    MPI_Attr_get(copy, key, &value, &found);
    CHECK(found && value == &rank);
    MPI_Comm_free(&copy);
    MPI_Keyval_free(&key);
    EQUAL(key, MPI_KEYVAL_INVALID);
}

static int handled;

static void note(MPI_Comm *comm, int *error, ...) {
    CHECK(*comm == MPI_COMM_WORLD);
    handled = class_of(*error);
}

static void error_handlers(void) {
    MPI_Errhandler handler, found;
    MPI_Handler_function *function = note;
    MPI_Errhandler_create(function, &handler);
    MPI_Errhandler_set(MPI_COMM_WORLD, handler);
    MPI_Errhandler_get(MPI_COMM_WORLD, &found);
    CHECK(found == handler);
    MPI_Send(&rank, 1, MPI_INT, size, 0, MPI_COMM_WORLD);
    EQUAL(handled, MPI_ERR_RANK);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(constructors);
    RUN(bound_markers);
    RUN(attributes);
    RUN(error_handlers);
    return finish();
}
