/* Collective steps, each either blocking or non-blocking. */
#include <stdlib.h>
#include <string.h>

#include "differential.h"

enum { LONGEST = 1 << 20, MOST_ITEMS = 3 };

#define EITHER(blocking, starting, ...)            \
    do {                                           \
        MPI_Request request = MPI_REQUEST_NULL;    \
        if (agreed(2))                             \
            blocking(__VA_ARGS__, comm);           \
        else                                       \
            starting(__VA_ARGS__, comm, &request); \
        MPI_Wait(&request, MPI_STATUS_IGNORE);     \
    } while (0)

/* Places blocks of `counts` items in the reverse order of the ranks, with gaps. */
static void place(const int *counts, int *places) {
    for (int peer = size - 1, end = 0; peer >= 0; peer--) {
        places[peer] = end + own(2);
        end = places[peer] + counts[peer];
    }
}

void rooted_collective(void) {
    int kind = agreed(5), root = agreed(size), varied = kind >= 3, counts[MOST_RANKS], places[MOST_RANKS];
    int length = 1 + agreed_length(kind ? LONGEST / 8 : LONGEST), in_place = agreed(3) == 0 && rank == root;
    for (int peer = 0; peer < size; peer++) counts[peer] = varied ? agreed(MOST_ITEMS) : 1;
    place(counts, places);
    Buffer mine = buffer_of(counts[rank] * length), all = array_of(kind && rank == root ? size * MOST_ITEMS : 0, length);
    void *part = in_place ? MPI_IN_PLACE : mine.base;
    if (kind == 0) EITHER(MPI_Bcast, MPI_Ibcast, mine.base, mine.count, mine.type, root);
    if (kind == 1) EITHER(MPI_Gather, MPI_Igather, part, mine.count, mine.type, all.base, 1, all.type, root);
    if (kind == 2) EITHER(MPI_Scatter, MPI_Iscatter, all.base, 1, all.type, part, mine.count, mine.type, root);
    if (kind == 3)
        EITHER(MPI_Gatherv, MPI_Igatherv, part, mine.count, mine.type, all.base, counts, places, all.type, root);
    if (kind == 4)
        EITHER(MPI_Scatterv, MPI_Iscatterv, all.base, counts, places, all.type, part, mine.count, mine.type, root);
    record(release(mine));
    record(release(all));
}

void exchange_collective(void) {
    int kind = agreed(4), length = 1 + agreed_length(LONGEST / 16), in_place = agreed(3) == 0;
    int out_counts[MOST_RANKS], in_counts[MOST_RANKS], out_places[MOST_RANKS], in_places[MOST_RANKS];
    int shares[MOST_RANKS];
    for (int peer = 0; peer < size; peer++) shares[peer] = agreed(MOST_ITEMS);
    for (int peer = 0; peer < size; peer++) {
        /* An exchange in place needs as much to go each way. */
        out_counts[peer] = ((2 - in_place) * shares[rank] + shares[peer]) % MOST_ITEMS;
        in_counts[peer] = kind == 1 ? shares[peer] : ((2 - in_place) * shares[peer] + shares[rank]) % MOST_ITEMS;
    }
    place(out_counts, out_places);
    place(in_counts, in_places);
    Buffer out = array_of(size * MOST_ITEMS, length), in = array_of(size * MOST_ITEMS, length);
    void *from = in_place ? MPI_IN_PLACE : out.base;
    if (kind == 0) EITHER(MPI_Allgather, MPI_Iallgather, from, 1, out.type, in.base, 1, in.type);
    if (kind == 1)
        EITHER(MPI_Allgatherv, MPI_Iallgatherv, from, shares[rank], out.type, in.base, in_counts, in_places, in.type);
    if (kind == 2) EITHER(MPI_Alltoall, MPI_Ialltoall, from, 1, out.type, in.base, 1, in.type);
    /* Open MPI's in-place form of this one goes wrong even on flat data, so a reference run sends from a copy. */
    size_t copied = kind == 3 && in_place && flat ? (size_t)in.count * size_of(in.type) : 0;
    char *copy = memcpy(malloc(copied + 1), in.base, copied);
    if (kind == 3)
        EITHER(MPI_Alltoallv, MPI_Ialltoallv, copied ? copy : from, out_counts, copied ? in_places : out_places,
               out.type, in.base, in_counts, in_places, in.type);
    free(copy);
    record(release(out));
    record(release(in));
}

/* Composes the maps x -> ax + b, modulo 2^32: associative, but not commutative. */
static void compose(void *first, void *second, int *count, MPI_Datatype *type) {
    (void)type;
    for (uint32_t *f = first, *g = second; g < (uint32_t *)second + 2 * *count; f += 2, g += 2) {
        g[1] += g[0] * f[1];
        g[0] *= f[0];
    }
}

void reduction(void) {
    MPI_Op composition;
    MPI_Op_create(compose, 0, &composition);
    /* Every operand has 8 bytes. */
    const struct {
        MPI_Op op;
        MPI_Datatype type;
    } choices[] = {{MPI_SUM, MPI_DOUBLE},  {MPI_MAX, MPI_DOUBLE},  {MPI_SUM, MPI_INT64_T},     {MPI_BXOR, MPI_UINT64_T},
                   {MPI_MINLOC, MPI_2INT}, {MPI_MIN, MPI_INT64_T}, {composition, MPI_UINT64_T}};
    int choice = agreed(sizeof choices / sizeof *choices), kind = agreed(6), root = agreed(size);
    MPI_Op op = choices[choice].op;
    MPI_Datatype type = element = choices[choice].type;
    int count = agreed_length(LONGEST), counts[MOST_RANKS], results = count;
    for (int peer = 0, left = count; peer < size; left -= counts[peer++])
        counts[peer] = peer == size - 1 ? left : agreed(left + 1);

    union {
        double real;
        int halves[2];
    } *out = malloc(8 * count + 8), *in = malloc(8 * count + 8);
    for (int i = 0; i < count; i++) {
        /* Whole numbers add exactly in any order. */
        if (type == MPI_DOUBLE) out[i].real = own(1000);
        for (int half = 0; half < 2 && type != MPI_DOUBLE; half++) out[i].halves[half] = own(9);
        in[i] = out[i];
    }
    void *from = agreed(3) == 0 && (kind > 0 || rank == root) ? MPI_IN_PLACE : out;
    if (kind == 0) EITHER(MPI_Reduce, MPI_Ireduce, from, in, count, type, op, root);
    if (kind == 1) EITHER(MPI_Allreduce, MPI_Iallreduce, from, in, count, type, op);
    if (kind == 2) EITHER(MPI_Scan, MPI_Iscan, from, in, count, type, op);
    if (kind == 3) EITHER(MPI_Exscan, MPI_Iexscan, from, in, count, type, op);
    if (kind == 4) EITHER(MPI_Reduce_scatter, MPI_Ireduce_scatter, from, in, counts, type, op);
    if (kind == 5) EITHER(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, from, in, count / size, type, op);
    if ((kind == 0 && rank != root) || (kind == 3 && rank == 0)) results = 0;
    if (kind >= 4) results = kind == 4 ? counts[rank] : count / size;
    record(digest(in, 8 * results));
    record(digest(out, 8 * count));
    free(out);
    free(in);
    MPI_Op_free(&composition);
}
