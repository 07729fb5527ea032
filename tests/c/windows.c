/* One-sided communication, on two ranks. */
#include <string.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD

static MPI_Win window;
static int *cells;

static void fences(void) {
    MPI_Datatype alternate;
    int in = 0;
    MPI_Type_vector(2, 1, 2, MPI_INT, &alternate);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    MPI_Put((int[]){10 + rank, 20 + rank}, 2, MPI_INT, next, 0, 1, committed(alternate), window);
    MPI_Put(&rank, 1, MPI_INT, MPI_PROC_NULL, 1, 1, MPI_INT, window);
    MPI_Accumulate(&(int){5}, 1, MPI_INT, next, 3, 1, MPI_INT, MPI_SUM, window);
    MPI_Type_free(&alternate);
    MPI_Win_fence(0, window);
    MPI_Get(&in, 1, MPI_INT, next, 2, 1, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    INTS(cells, 10 + previous, 0, 20 + previous, 5);
    EQUAL(in, 20 + rank);
}

static void locks_and_requests(void) {
    int old[3];
    MPI_Request request;
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window);
    MPI_Fetch_and_op(&(int){7}, &old[0], MPI_INT, next, 3, MPI_REPLACE, window);
    MPI_Win_flush(next, window);
    MPI_Fetch_and_op(NULL, &old[1], MPI_INT, next, 3, MPI_NO_OP, window);
    MPI_Rget(&old[2], 1, MPI_INT, next, 0, 1, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_unlock(next, window);
    INTS(old, 5, 7, 10 + rank);
    MPI_Barrier(WORLD);
}

static MPI_Win seen;
static int noted;

static void note_error(MPI_Win *raised_on, int *error, ...) {
    seen = *raised_on;
    noted = class_of(*error);
}

static int note_deletion(MPI_Win owner, int key, void *value, void *state) {
    (void)key, (void)state;
    seen = owner;
    noted = *(int *)value;
    return MPI_SUCCESS;
}

static void *attribute(int key) {
    void *value = NULL;
    int found;
    MPI_Win_get_attr(window, key, &value, &found);
    return value;
}

static void attributes_and_errors(void) {
    MPI_Errhandler handler;
    MPI_Win freed = window;
    int key, model = *(int *)attribute(MPI_WIN_MODEL);
    CHECK(attribute(MPI_WIN_BASE) == cells && (model == MPI_WIN_UNIFIED || model == MPI_WIN_SEPARATE));
    EQUAL(*(MPI_Aint *)attribute(MPI_WIN_SIZE), 4 * sizeof(int));
    EQUAL(*(int *)attribute(MPI_WIN_DISP_UNIT), sizeof(int));
    EQUAL(*(int *)attribute(MPI_WIN_CREATE_FLAVOR), MPI_WIN_FLAVOR_ALLOCATE);
    MPI_Win_create_errhandler(note_error, &handler);
    MPI_Win_set_errhandler(window, handler);
    FAILS(MPI_Put(&rank, 1, MPI_DATATYPE_NULL, next, 0, 1, MPI_INT, window), MPI_ERR_TYPE);
    CHECK(seen == window && noted == MPI_ERR_TYPE);
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, note_deletion, &key, NULL);
    MPI_Win_set_attr(window, key, &size);
    seen = MPI_WIN_NULL;
    MPI_Win_free(&window);
    CHECK(window == MPI_WIN_NULL && seen == freed && noted == size);
    return_errors();
    FAILS(MPI_Win_fence(0, freed), MPI_ERR_WIN);
    FAILS(MPI_Win_fence(0, (MPI_Win)WORLD), MPI_ERR_WIN);
    FAILS(MPI_Win_fence(0, (MPI_Win)0x7eadbeef), MPI_ERR_WIN);
}

/* Some backends have no right arithmetic for quadruple precision. */
static void quadruple_sums_are_right_or_refused(void) {
    _Float128 addend = 2.25, sum;
    void *cell;
    MPI_Win own;
    MPI_Win_allocate(sizeof sum, 1, MPI_INFO_NULL, WORLD, &cell, &own);
    MPI_Win_set_errhandler(own, MPI_ERRORS_RETURN);
    MPI_Win_fence(0, own);
    EQUAL(MPI_Accumulate(&addend, 1, MPI_REAL16, next, 0, 1, MPI_REAL16, MPI_REPLACE, own), MPI_SUCCESS);
    MPI_Win_fence(0, own);
    int error = MPI_Accumulate(&addend, 1, MPI_REAL16, next, 0, 1, MPI_REAL16, MPI_SUM, own);
    MPI_Win_fence(0, own);
    if (error) FAILS(error, MPI_ERR_UNSUPPORTED_OPERATION);
    /* Open MPI aligns a window to 8 bytes only. */
    memcpy(&sum, cell, sizeof sum);
    EQUAL(sum, error ? 2.25 : 4.5);
    MPI_Win_free(&own);
}

int main(int argc, char **argv) {
    start(argc, argv);
    MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &cells, &window);
    for (int i = 0; i < 4; i++) cells[i] = 0;
    RUN(fences);
    RUN(locks_and_requests);
    RUN(quadruple_sums_are_right_or_refused);
    RUN(attributes_and_errors);
    return finish();
}
