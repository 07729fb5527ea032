/* Every collective on three ranks, in each form, in place and not, with rubbish in each ignored argument. */
#include "collective.h"

#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define AT_ROOT(value, otherwise) (rank == ROOT ? (value) : (otherwise))

enum { ROOT = 1, INT = sizeof(int) };

/* Rank r has r + 1 elements, stored in reverse order of rank and with a gap. */
static const int counts[] = {1, 2, 3}, offsets[] = {6, 4, 0};

static void broadcast(void) {
    int data[] = {rank, rank + 1, rank + 2};
    EITHER(MPI_Barrier, MPI_Ibarrier, WORLD);
    EITHER(MPI_Bcast, MPI_Ibcast, data, 2, MPI_INT, ROOT, WORLD);
    INTS(data, ROOT, ROOT + 1, rank + 2);
}

static void gathers(void) {
    int out[] = {10 + rank, 20 + rank, 30 + rank};
    for (int in_place = 0; in_place < 2; in_place++) {
        int own = in_place && rank == ROOT, even[3] = {0, own * 11, 0}, uneven[7] = {0, 0, 0, 0, own * 11, own * 21, 0};
        EITHER(MPI_Gather, MPI_Igather, own ? MPI_IN_PLACE : out, own ? NO_COUNT : 1, own ? NO_TYPE : MPI_INT,
               AT_ROOT(even, NO_POINTER), AT_ROOT(1, NO_COUNT), AT_ROOT(MPI_INT, NO_TYPE), ROOT, WORLD);
        EITHER(MPI_Gatherv, MPI_Igatherv, own ? MPI_IN_PLACE : out, own ? NO_COUNT : rank + 1, own ? NO_TYPE : MPI_INT,
               AT_ROOT(uneven, NO_POINTER), AT_ROOT(counts, NO_POINTER), AT_ROOT(offsets, NO_POINTER),
               AT_ROOT(MPI_INT, NO_TYPE), ROOT, WORLD);
        if (rank != ROOT) continue;
        INTS(even, 10, 11, 12);
        INTS(uneven, 12, 22, 32, 0, 11, 21, 10);
    }
}

static void scatters(void) {
    int out[] = {12, 22, 32, 0, 11, 21, 10};
    for (int in_place = 0; in_place < 2; in_place++) {
        int own = in_place && rank == ROOT, even[2] = {0}, uneven[3] = {0};
        EITHER(MPI_Scatter, MPI_Iscatter, AT_ROOT(out, NO_POINTER), AT_ROOT(2, NO_COUNT), AT_ROOT(MPI_INT, NO_TYPE),
               own ? MPI_IN_PLACE : even, own ? NO_COUNT : 2, own ? NO_TYPE : MPI_INT, ROOT, WORLD);
        EITHER(MPI_Scatterv, MPI_Iscatterv, AT_ROOT(out, NO_POINTER), AT_ROOT(counts, NO_POINTER),
               AT_ROOT(offsets, NO_POINTER), AT_ROOT(MPI_INT, NO_TYPE), own ? MPI_IN_PLACE : uneven,
               own ? NO_COUNT : rank + 1, own ? NO_TYPE : MPI_INT, ROOT, WORLD);
        if (own) continue;
        INTS(even, out[2 * rank], out[2 * rank + 1]);
        INTS(uneven, 10 + rank, rank > 0 ? 20 + rank : 0, rank > 1 ? 32 : 0);
    }
}

static void gathers_to_all(void) {
    int out[] = {10 + rank, 20 + rank, 30 + rank};
    for (int own = 0; own < 2; own++) {
        int even[3] = {0}, uneven[7] = {0};
        if (own) even[rank] = out[0], memcpy(uneven + offsets[rank], out, counts[rank] * INT);
        EITHER(MPI_Allgather, MPI_Iallgather, own ? MPI_IN_PLACE : out, own ? NO_COUNT : 1, own ? NO_TYPE : MPI_INT,
               even, 1, MPI_INT, WORLD);
        EITHER(MPI_Allgatherv, MPI_Iallgatherv, own ? MPI_IN_PLACE : out, own ? NO_COUNT : rank + 1,
               own ? NO_TYPE : MPI_INT, uneven, counts, offsets, MPI_INT, WORLD);
        INTS(even, 10, 11, 12);
        INTS(uneven, 12, 22, 32, 0, 11, 21, 10);
    }
}

static void all_to_all(void) {
    int out[] = {10 * rank, 10 * rank + 1, 10 * rank + 2}, ones[] = {1, 1, 1};
    int forward[] = {0, 1, 2}, backward[] = {2, 1, 0}, bytes[] = {0, INT, 2 * INT}, bytes_back[] = {2 * INT, INT, 0};
    MPI_Datatype copy;
    MPI_Type_dup(MPI_INT, &copy);
    MPI_Datatype types[] = {MPI_INT, copy, MPI_INT};
    for (int own = 0; own < 2; own++) {
        int plain[] = {out[0], out[1], out[2]}, v[] = {out[2], out[1], out[0]}, w[] = {out[2], out[1], out[0]};
        EITHER(MPI_Alltoall, MPI_Ialltoall, own ? MPI_IN_PLACE : out, own ? NO_COUNT : 1, own ? NO_TYPE : MPI_INT,
               plain, 1, MPI_INT, WORLD);
        EITHER(MPI_Alltoallv, MPI_Ialltoallv, own ? MPI_IN_PLACE : out, own ? NO_POINTER : ones,
               own ? NO_POINTER : forward, own ? NO_TYPE : MPI_INT, v, ones, backward, MPI_INT, WORLD);
        EITHER(MPI_Alltoallw, MPI_Ialltoallw, own ? MPI_IN_PLACE : out, own ? NO_POINTER : ones,
               own ? NO_POINTER : bytes, own ? NO_POINTER : types, w, ones, bytes_back, types, WORLD);
        INTS(plain, rank, 10 + rank, 20 + rank);
        INTS(v, 20 + rank, 10 + rank, rank);
        INTS(w, 20 + rank, 10 + rank, rank);
    }
    MPI_Type_free(&copy);
}

/* Writes one number's decimal digits after another's: associative, but not commutative. */
static void append(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)type;
    for (int *a = left, *b = right, i = 0; i < *count; i++) {
        int shifted = a[i];
        for (int rest = b[i]; rest > 0; rest /= 10) shifted *= 10;
        b[i] += shifted;
    }
}

static void reductions_keep_the_order_of_ranks(void) {
    int out[6], in[6];
    MPI_Op op;
    MPI_Op_create(append, 0, &op);
    for (int i = 0; i < 6; i++) out[i] = 1 + rank + i;
    for (int own = 0; own < 2; own++) {
#define SOURCE(in_place) (memcpy(in, out, sizeof in), (in_place) ? MPI_IN_PLACE : out)
        EITHER(MPI_Reduce, MPI_Ireduce, SOURCE(own && rank == ROOT), AT_ROOT(in, NO_POINTER), 2, MPI_INT, op, ROOT,
               WORLD);
        if (rank == ROOT) INTS(in, 123, 234, out[2]);
        EITHER(MPI_Allreduce, MPI_Iallreduce, SOURCE(own), in, 2, MPI_INT, op, WORLD);
        INTS(in, 123, 234, out[2]);
        EITHER(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, SOURCE(own), in, 2, MPI_INT, op, WORLD);
        INTS(in, 123 + 222 * rank, 234 + 222 * rank);
        EITHER(MPI_Reduce_scatter, MPI_Ireduce_scatter, SOURCE(own), in, counts, MPI_INT, op, WORLD);
        for (int i = 0; i <= rank; i++) EQUAL(in[i], 123 + 111 * (rank * (rank + 1) / 2 + i));
        EITHER(MPI_Scan, MPI_Iscan, SOURCE(own), in, 1, MPI_INT, op, WORLD);
        EQUAL(in[0], ((int[]){1, 12, 123})[rank]);
        EITHER(MPI_Exscan, MPI_Iexscan, SOURCE(own), in, 1, MPI_INT, op, WORLD);
        if (rank > 0) EQUAL(in[0], rank == 1 ? 1 : 12);
    }
    MPI_Op_free(&op);
}

static void empty_collectives(void) {
    int in = 7;
    EITHER(MPI_Bcast, MPI_Ibcast, NULL, 0, MPI_INT, ROOT, WORLD);
    EITHER(MPI_Allreduce, MPI_Iallreduce, &rank, &in, 0, MPI_INT, MPI_SUM, WORLD);
    EITHER(MPI_Allgather, MPI_Iallgather, &rank, 0, MPI_INT, &in, 0, MPI_INT, WORLD);
    EQUAL(in, 7);
}

static void long_collectives_overlap(void) {
    enum { COUNT = 100003 };
    int *out = malloc(COUNT * INT), *spread = calloc(2 * COUNT, INT), *sum = malloc(COUNT * INT);
    int *all = malloc(3 * COUNT * INT), wrong = 0;
    MPI_Datatype alternate;
    MPI_Request requests[3];
    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &alternate);
    for (int i = 0; i < COUNT; i++) out[i] = spread[2 * i] = i + rank;
    MPI_Ibcast(spread, 1, committed(alternate), 2, WORLD, &requests[0]);
    MPI_Type_free(&alternate);
    MPI_Iallreduce(out, sum, COUNT, MPI_INT, MPI_SUM, WORLD, &requests[1]);
    MPI_Barrier(WORLD);
    MPI_Iallgather(out, COUNT, MPI_INT, all, COUNT, MPI_INT, WORLD, &requests[2]);
    for (int i = 0; i < 3; i++) MPI_Wait(&requests[(i + rank) % 3], MPI_STATUS_IGNORE);
    for (int i = 0; i < COUNT; i++) wrong += spread[2 * i] != i + 2 || spread[2 * i + 1] || sum[i] != 3 * i + 3;
    for (int i = 0; i < 3 * COUNT; i++) wrong += all[i] != i % COUNT + i / COUNT;
    EQUAL(wrong, 0);
    free(out);
    free(spread);
    free(sum);
    free(all);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN_FORMS(broadcast);
    RUN_FORMS(gathers);
    RUN_FORMS(scatters);
    RUN_FORMS(gathers_to_all);
    RUN_FORMS(all_to_all);
    RUN_FORMS(reductions_keep_the_order_of_ranks);
    RUN_FORMS(empty_collectives);
    RUN(long_collectives_overlap);
    return finish();
}
