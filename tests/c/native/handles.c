/* A program in which the standard's names, and so the checks, are a native MPI's. For two ranks. */
#include <morphmpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check.h"

#ifdef MORPHMPI_MPI_H
#error "the native MPI's header must not be hidden"
#endif

static void communicators_go_out(void) {
    MorphMPI_Comm reversed;
    MPI_Comm native;
    MorphMPI_Comm_to_native(MorphMPI_COMM_WORLD, &native);
    CHECK(native == MPI_COMM_WORLD);
    MorphMPI_Comm_to_native(MorphMPI_COMM_NULL, &native);
    CHECK(native == MPI_COMM_NULL);

    int place, value = rank;
    MorphMPI_Comm_split(MorphMPI_COMM_WORLD, 0, -rank, &reversed);
    MorphMPI_Comm_to_native(reversed, &native);
    MPI_Comm_rank(native, &place);
    EQUAL(place, 1 - rank);
    if (place == 0) MPI_Send(&value, 1, MPI_INT, 1, 5, native);
    if (place == 1) MorphMPI_Recv(&value, 1, MorphMPI_INT, 0, 5, reversed, MorphMPI_STATUS_IGNORE);
    EQUAL(value, 1);
    MorphMPI_Comm_free(&reversed);
}

static void communicators_come_in(void) {
    MorphMPI_Comm ours;
    MPI_Comm native = MPI_COMM_NULL, again;
    MorphMPI_Comm_from_native(&native, &ours);
    CHECK(ours == MorphMPI_COMM_NULL);

    int value = rank;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &native);
    MorphMPI_Comm_from_native(&native, &ours);
    MorphMPI_Bcast(&value, 1, MorphMPI_INT, 0, ours);
    EQUAL(value, 1);
    MorphMPI_Comm_to_native(ours, &again);
    CHECK(again == native);
    MorphMPI_Comm_free(&ours);
    EQUAL(MPI_Barrier(native), MPI_SUCCESS);
    EQUAL(MPI_Comm_free(&native), MPI_SUCCESS);
}

static void datatypes_go_out(void) {
    int values[4] = {rank, rank, rank, rank};
    MorphMPI_Datatype alternate;
    MPI_Datatype native;
    MorphMPI_Type_to_native(MorphMPI_DOUBLE, &native);
    CHECK(native == MPI_DOUBLE);
    MorphMPI_Type_vector(2, 1, 2, MorphMPI_INT, &alternate);
    MorphMPI_Type_commit(&alternate);
    MorphMPI_Type_to_native(alternate, &native);
    MPI_Bcast(values, 1, native, 1, MPI_COMM_WORLD);
    INTS(values, 1, rank, 1, rank);
    MorphMPI_Type_free(&alternate);
}

/* The copy must pick the same data as `native`, which this frees first. */
static void check_copy(MPI_Datatype native, int combiner) {
    int values[256], theirs[256] = {0}, ours[256] = {0}, their_bytes = 0, our_bytes = 0, counts[3], found;
    MorphMPI_Datatype copy;
    context("combiner %d", combiner);
    for (int i = 0; i < LENGTH(values); i++) values[i] = i + 1;
    MorphMPI_Type_from_native(&native, &copy);
    MPI_Type_commit(&native);
    MPI_Pack(values, 2, native, theirs, sizeof theirs, &their_bytes, MPI_COMM_SELF);
    MPI_Type_free(&native);
    MorphMPI_Pack(values, 2, copy, ours, sizeof ours, &our_bytes, MorphMPI_COMM_SELF);
    CHECK(their_bytes > 0 && our_bytes == their_bytes && memcmp(ours, theirs, sizeof ours) == 0);
    MorphMPI_Type_get_envelope(copy, &counts[0], &counts[1], &counts[2], &found);
    EQUAL(found, combiner);
    MorphMPI_Type_free(&copy);
}

#define COPIES(combiner, construct, ...) \
    (MPI_Type_##construct(__VA_ARGS__, &made), check_copy(made, MorphMPI_COMBINER_##combiner))

static void datatypes_come_in(void) {
    MorphMPI_Datatype ours;
    MPI_Datatype made = MPI_DOUBLE_COMPLEX, pair, real;
    MorphMPI_Type_from_native(&made, &ours);
    CHECK(ours == MorphMPI_DOUBLE_COMPLEX);

    int lengths[] = {2, 1}, places[] = {1, 4}, sizes[] = {4, 6}, grid[] = {2, 2};
    int distributions[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC}, blocks[] = {MPI_DISTRIBUTE_DFLT_DARG, 2};
    MPI_Aint bytes[] = {8, 48};
    MPI_Type_vector(2, 1, 2, MPI_INT, &pair);
    MPI_Type_create_f90_real(6, MPI_UNDEFINED, &real);
    COPIES(DUP, dup, pair);
    COPIES(CONTIGUOUS, contiguous, 3, real);
    COPIES(VECTOR, vector, 2, 3, 5, pair);
    COPIES(HVECTOR, create_hvector, 2, 3, 20, MPI_INT);
    COPIES(INDEXED, indexed, 2, lengths, places, pair);
    COPIES(HINDEXED, create_hindexed, 2, lengths, bytes, MPI_INT);
    COPIES(INDEXED_BLOCK, create_indexed_block, 2, 2, places, MPI_INT);
    COPIES(HINDEXED_BLOCK, create_hindexed_block, 2, 3, bytes, MPI_INT);
    COPIES(STRUCT, create_struct, 2, lengths, bytes, ((MPI_Datatype[]){pair, MPI_FLOAT}));
    COPIES(SUBARRAY, create_subarray, 2, sizes, lengths, places, MPI_ORDER_FORTRAN, MPI_INT);
    COPIES(DARRAY, create_darray, 4, 1, 2, sizes, distributions, blocks, grid, MPI_ORDER_C, MPI_INT);
    COPIES(RESIZED, create_resized, pair, 4, 40);
    MPI_Type_free(&pair);
}

static void mistakes(void) {
    MPI_Comm native = MPI_COMM_WORLD;
    MorphMPI_Comm_set_errhandler(MorphMPI_COMM_WORLD, MorphMPI_ERRORS_RETURN);
    EQUAL(MorphMPI_Comm_to_native(MorphMPI_COMM_WORLD, NULL), MorphMPI_ERR_ARG);
    EQUAL(MorphMPI_Comm_from_native(&native, NULL), MorphMPI_ERR_ARG);
    EQUAL(MorphMPI_Comm_to_native((MorphMPI_Comm)MorphMPI_INT, &native), MorphMPI_ERR_COMM);
}

/* The handlers of the two sides are separate, although they share the backend's communicator. */
static void native_error_is_fatal(void) {
    int value = 0;
    MorphMPI_Comm_set_errhandler(MorphMPI_COMM_WORLD, MorphMPI_ERRORS_RETURN);
    if (MorphMPI_Bcast(&value, 1, MorphMPI_INT, 99, MorphMPI_COMM_WORLD) != MorphMPI_ERR_ROOT) return;
    puts("calling the native MPI_Bcast"), fflush(stdout);
    /* MPICH's launcher drops unread output when a job aborts. */
    usleep(200000);
    MPI_Bcast(&value, 1, MPI_INT, 99, MPI_COMM_WORLD);
    puts("continued");
}

/* What MorphMPI sends as it starts must not reach a receive that the native MPI has pending. */
static void join_past_a_wildcard(void) {
    int value = -1;
    MPI_Request pending;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
    MorphMPI_Init(NULL, NULL);
    MPI_Send(&(int){77}, 1, MPI_INT, next, 0, MPI_COMM_WORLD);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
    EQUAL(value, 77);
}

int main(int argc, char **argv) {
    int native_first = getenv("NATIVE_FIRST") != NULL, finalized;
    if (native_first) MPI_Init(NULL, NULL);
    else MorphMPI_Init(NULL, NULL);
    start(argc, argv);
    if (native_first) join_past_a_wildcard();
    RUN(communicators_go_out);
    RUN(communicators_come_in);
    RUN(datatypes_go_out);
    RUN(datatypes_come_in);
    RUN(mistakes);
    ON_REQUEST(native_error_is_fatal);
    MorphMPI_Finalize();
    MPI_Finalized(&finalized);
    EQUAL(finalized, !native_first);
    return finish();
}
