/* The collectives that move data, and those that reduce it. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "breadth.h"

#define WORLD MPI_COMM_WORLD

static MPI_Comm other;
static MPI_Datatype *bytes;
static MPI_Op user;
static uint64_t *quads;

static void barrier(void) { MPI_Barrier(WORLD); }
static void bcast(void) { MPI_Bcast(rank == 0 ? out : in, size, MPI_BYTE, 0, WORLD); }
static void gather(void) { MPI_Gather(out, size, MPI_BYTE, in, size, MPI_BYTE, 0, WORLD); }
static void gatherv(void) { MPI_Gatherv(out, size, MPI_BYTE, in, counts, places, MPI_BYTE, 0, WORLD); }
static void scatter(void) { MPI_Scatter(out, size, MPI_BYTE, in, size, MPI_BYTE, 0, WORLD); }
static void scatterv(void) { MPI_Scatterv(out, counts, places, MPI_BYTE, in, size, MPI_BYTE, 0, WORLD); }
static void allgather(void) { MPI_Allgather(out, size, MPI_BYTE, in, size, MPI_BYTE, WORLD); }
static void allgatherv(void) { MPI_Allgatherv(out, size, MPI_BYTE, in, counts, places, MPI_BYTE, WORLD); }
static void alltoall(void) { MPI_Alltoall(out, size, MPI_BYTE, in, size, MPI_BYTE, WORLD); }
static void alltoallv(void) { MPI_Alltoallv(out, counts, places, MPI_BYTE, in, counts, places, MPI_BYTE, WORLD); }
static void alltoallw(void) { MPI_Alltoallw(out, counts, places, bytes, in, counts, places, bytes, WORLD); }
static void neighbours(void) { MPI_Neighbor_alltoall(out, size, MPI_BYTE, in, size, MPI_BYTE, other); }

/* Each root waits for the one before, so broadcasts cannot overlap. */
static void bcast_in_turn(void) {
    for (int root = 0; root < 2; root++) MPI_Bcast(rank == root ? out : in, size, MPI_BYTE, root, WORLD);
}

static void ibarrier(void) {
    MPI_Request request;
    MPI_Ibarrier(WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void ibcast(void) {
    MPI_Request request;
    MPI_Ibcast(rank == 0 ? out : in, size, MPI_BYTE, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void ialltoall(void) {
    MPI_Request request;
    MPI_Ialltoall(out, size, MPI_BYTE, in, size, MPI_BYTE, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void make_types(void) {
    bytes = malloc(ranks * sizeof *bytes);
    for (int i = 0; i < ranks; i++) bytes[i] = MPI_BYTE;
}

static void free_types(void) { free(bytes); }
static void make_line(void) { MPI_Cart_create(WORLD, 1, &ranks, (int[]){0}, 0, &other); }
static void free_other(void) { MPI_Comm_free(&other); }

const struct bench collectives[] = {
    {"barrier", NONE, barrier, NULL, NULL},
    {"bcast", BYTES, bcast, NULL, NULL},
    {"bcast-two-roots", BYTES, bcast_in_turn, NULL, NULL},
    {"gather", BLOCKS, gather, NULL, NULL},
    {"gatherv", BLOCKS, gatherv, NULL, NULL},
    {"scatter", BLOCKS, scatter, NULL, NULL},
    {"scatterv", BLOCKS, scatterv, NULL, NULL},
    {"allgather", BLOCKS, allgather, NULL, NULL},
    {"allgatherv", BLOCKS, allgatherv, NULL, NULL},
    {"alltoall", BLOCKS, alltoall, NULL, NULL},
    {"alltoallv", BLOCKS, alltoallv, NULL, NULL},
    {"alltoallw", BLOCKS, alltoallw, make_types, free_types},
    {"neighbor-alltoall", SPREAD, neighbours, make_line, free_other},
    {"ibarrier", NONE, ibarrier, NULL, NULL},
    {"ibcast", BYTES, ibcast, NULL, NULL},
    {"ialltoall", BLOCKS, ialltoall, NULL, NULL},
    {0},
};

static void reduce(void) { MPI_Reduce(out, in, doubles, MPI_DOUBLE, MPI_SUM, 0, WORLD); }
static void allreduce(void) { MPI_Allreduce(out, in, doubles, MPI_DOUBLE, MPI_SUM, WORLD); }
static void in_place(void) { MPI_Allreduce(MPI_IN_PLACE, in, doubles, MPI_DOUBLE, MPI_MAX, WORLD); }
static void across(void) { MPI_Allreduce(out, in, doubles, MPI_DOUBLE, MPI_SUM, other); }
static void reduce_scatter(void) { MPI_Reduce_scatter_block(out, in, doubles, MPI_DOUBLE, MPI_SUM, WORLD); }
static void scan(void) { MPI_Scan(out, in, doubles, MPI_DOUBLE, MPI_SUM, WORLD); }
static void exscan(void) { MPI_Exscan(out, in, doubles, MPI_DOUBLE, MPI_SUM, WORLD); }
static void by_user(void) { MPI_Allreduce(out, in, doubles, MPI_DOUBLE, user, WORLD); }
static void located(void) { MPI_Allreduce(out, in, (doubles + 1) / 2, MPI_2DOUBLE_PRECISION, MPI_MAXLOC, WORLD); }
static void quadruple(void) { MPI_Allreduce(quads, in, (doubles + 1) / 2, MPI_REAL16, MPI_SUM, WORLD); }
static void as_unsigned(void) { MPI_Allreduce(out, in, doubles, MPI_UINT64_T, MPI_MAX, WORLD); }

static void iallreduce(void) {
    MPI_Request request;
    MPI_Iallreduce(out, in, doubles, MPI_DOUBLE, MPI_SUM, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void add(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) ((double *)right)[i] += ((double *)left)[i];
}

static void make_user(void) { MPI_Op_create(add, 1, &user); }
static void free_user(void) { MPI_Op_free(&user); }

/* BLACS makes an operation for each reduction. */
static void by_fresh_user(void) {
    make_user();
    by_user();
    free_user();
}

static void make_halves(void) {
    MPI_Comm half;
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    MPI_Intercomm_create(half, 0, WORLD, 1 - rank % 2, 0, &other);
    MPI_Comm_free(&half);
}

/* Short numbers between 1 and 2, so sums are exact. C has no portable name for the type. */
static void make_quads(void) {
    quads = calloc(doubles + 1, sizeof *quads);
    for (int i = 1; i <= doubles; i += 2) quads[i] = (0x3fff000 + (uint64_t)out[i]) << 36;
}

static void free_quads(void) { free(quads); }
static void seed(void) { memcpy(in, out, doubles * sizeof *in); }

/* The standard leaves rank 0's result undefined. */
static void clear_first(void) {
    if (rank == 0) memset(in, 0, doubles * sizeof *in);
}

const struct bench reductions[] = {
    {"reduce", BYTES, reduce, NULL, NULL},
    {"allreduce", BYTES, allreduce, NULL, NULL},
    {"allreduce-in-place", BYTES, in_place, seed, NULL},
    {"allreduce-inter", BYTES, across, make_halves, free_other},
    {"iallreduce", BYTES, iallreduce, NULL, NULL},
    {"reduce-scatter", BLOCKS, reduce_scatter, NULL, NULL},
    {"scan", BYTES, scan, NULL, NULL},
    {"exscan", BYTES, exscan, NULL, clear_first},
    {"user-op", BYTES, by_user, make_user, free_user},
    {"user-op-fresh", BYTES, by_fresh_user, NULL, NULL},
    {"fallback-maxloc", BYTES, located, NULL, NULL},
    {"fallback-real16", BYTES, quadruple, make_quads, free_quads},
    {"fallback-unsigned", BYTES, as_unsigned, NULL, NULL},
    {0},
};
