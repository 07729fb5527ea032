/* Cartesian and graph topologies and their collectives, on three ranks. Output arrays are longer than needed. */
#include "collective.h"

#define WORLD MPI_COMM_WORLD

enum { SPARE = -77, INT = sizeof(int) };

static int topology_of(MPI_Comm comm) {
    int kind;
    MPI_Topo_test(comm, &kind);
    return kind;
}

static void balanced_dimensions(void) {
    int a[] = {0, 0}, b[] = {0, 3, 0}, c[] = {0, 0, 0}, d[] = {0, 0};
    MPI_Dims_create(72, 2, a);
    MPI_Dims_create(24, 3, b);
    MPI_Dims_create(7, 3, c);
    MPI_Dims_create(1, 2, d);
    INTS(a, 9, 8);
    INTS(b, 4, 3, 2);
    INTS(c, 7, 1, 1);
    INTS(d, 1, 1);
}

static void cartesian(void) {
    MPI_Comm grid, copy, line;
    int dims[] = {0, 0, SPARE}, periods[] = {0, 0, SPARE}, coords[] = {0, 0, SPARE}, found[4];
    MPI_Cart_create(WORLD, 2, (int[]){1, 3}, (int[]){1, 0}, 0, &grid);
    MPI_Comm_dup(grid, &copy);
    MPI_Comm_free(&grid);
    CHECK(topology_of(copy) == MPI_CART && topology_of(WORLD) == MPI_UNDEFINED);
    MPI_Cart_get(copy, 3, dims, periods, coords);
    INTS(dims, 1, 3, SPARE);
    INTS(periods, 1, 0, SPARE);
    INTS(coords, 0, rank, SPARE);
    MPI_Cart_coords(copy, 2, 3, coords);
    INTS(coords, 0, 2, SPARE);
    MPI_Cartdim_get(copy, &found[0]);
    MPI_Cart_rank(copy, (int[]){-1, 1}, &found[1]);
    MPI_Cart_shift(copy, 1, 1, &found[2], &found[3]);
    INTS(found, 2, 1, rank == 0 ? MPI_PROC_NULL : rank - 1, rank == 2 ? MPI_PROC_NULL : rank + 1);
    MPI_Cart_sub(copy, (int[]){1, 0}, &line);
    MPI_Cart_get(line, 1, &found[0], &found[1], &found[2]);
    INTS(found, 1, 1, 0);
    MPI_Comm_free(&line);
    MPI_Comm_free(&copy);

    MPI_Cart_map(WORLD, 1, (int[]){1}, (int[]){0}, found), EQUAL(found[0], rank ? MPI_UNDEFINED : 0);
    MPI_Cart_map(WORLD, 1, &size, (int[]){0}, found);
    CHECK(found[0] >= 0 && found[0] < size);
    MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
    EQUAL(line == MPI_COMM_NULL, rank == 2);
    if (rank < 2) MPI_Comm_free(&line);
}

static void graph(void) {
    int index[] = {2, 3, 4}, edges[] = {1, 2, 0, 0}, found[3], ends[] = {0, 0, 0, SPARE}, list[] = {0, 0, 0, 0, SPARE};
    MPI_Comm star;
    MPI_Graph_create(WORLD, 3, index, edges, 0, &star);
    EQUAL(topology_of(star), MPI_GRAPH);
    MPI_Graphdims_get(star, &found[0], &found[1]);
    MPI_Graph_neighbors_count(star, 0, &found[2]);
    INTS(found, 3, 4, 2);
    MPI_Graph_get(star, 4, 5, ends, list);
    INTS(ends, 2, 3, 4, SPARE);
    INTS(list, 1, 2, 0, 0, SPARE);
    found[1] = SPARE;
    MPI_Graph_neighbors(star, 2, 3, found);
    INTS(found, 0, SPARE);
    MPI_Graph_map(WORLD, 1, (int[]){1}, (int[]){0}, found), EQUAL(found[0], rank ? MPI_UNDEFINED : 0);
    MPI_Graph_map(WORLD, 3, index, edges, found);
    CHECK(found[0] >= 0 && found[0] < 3);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, found, 1, MPI_INT, star);
    INTS(found, rank == 0 ? 1 : 0, rank == 0 ? 2 : SPARE);
    MPI_Comm_free(&star);
}

static void distributed_graphs(void) {
    MPI_Comm ring;
    int found[3], sources[] = {0, SPARE}, targets[] = {0, SPARE}, in[] = {0, SPARE}, out[] = {0, SPARE};
    MPI_Dist_graph_create(WORLD, 1, &next, (int[]){1}, &previous, (int[]){5 + next}, MPI_INFO_NULL, 0, &ring);
    EQUAL(topology_of(ring), MPI_DIST_GRAPH);
    MPI_Dist_graph_neighbors_count(ring, &found[0], &found[1], &found[2]);
    INTS(found, 1, 1, 1);
    MPI_Dist_graph_neighbors(ring, 2, sources, in, 2, targets, out);
    INTS(sources, previous, SPARE);
    INTS(targets, next, SPARE);
    INTS(in, 5 + previous, SPARE);
    INTS(out, 5 + rank, SPARE);
    MPI_Comm_free(&ring);

    MPI_Dist_graph_create_adjacent(WORLD, 1, &next, MPI_UNWEIGHTED, 1, &previous, MPI_UNWEIGHTED, MPI_INFO_NULL, 0,
                                   &ring);
    MPI_Dist_graph_neighbors_count(ring, &found[0], &found[1], &found[2]);
    INTS(found, 1, 1, 0);
    MPI_Dist_graph_neighbors(ring, 1, sources, MPI_UNWEIGHTED, 1, targets, MPI_UNWEIGHTED);
    CHECK(sources[0] == next && targets[0] == previous);
    MPI_Comm_free(&ring);

    MPI_Dist_graph_create_adjacent(WORLD, 0, found, MPI_WEIGHTS_EMPTY, 0, found, MPI_WEIGHTS_EMPTY, MPI_INFO_NULL, 0,
                                   &ring);
    MPI_Dist_graph_neighbors_count(ring, &found[0], &found[1], &found[2]);
    INTS(found, 0, 0, 1);
    MPI_Comm_free(&ring);
}

/* Each rank offers 10 * rank + i to its i-th target, of `targets`, and has at most two sources. */
static void exchange(MPI_Comm comm, int sources, int targets, const int *gathered, const int *exchanged) {
    int out[] = {10 * rank, 10 * rank + 1}, in[5][2], ones[] = {1, 1}, offsets[] = {0, 1};
    MPI_Aint bytes[] = {0, INT};
    MPI_Datatype sent[2], received[2];
    for (int i = 0; i < 2; i++)
        sent[i] = i < targets ? MPI_INT : NO_TYPE, received[i] = i < sources ? MPI_INT : NO_TYPE;
    for (int call = 0; call < 5; call++) in[call][0] = in[call][1] = SPARE;
    EITHER(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, out, 1, MPI_INT, in[0], 1, MPI_INT, comm);
    EITHER(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, out, 1, MPI_INT, in[1], ones, offsets, MPI_INT, comm);
    EITHER(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, out, 1, MPI_INT, in[2], 1, MPI_INT, comm);
    EITHER(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, out, ones, offsets, MPI_INT, in[3], ones, offsets, MPI_INT,
           comm);
    EITHER(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, out, ones, bytes, sent, in[4], ones, bytes, received, comm);
    for (int call = 0; call < 5; call++) {
        const int *expected = call < 2 ? gathered : exchanged;
        context("call %d", call);
        INTS(in[call], expected[0], expected[1]);
    }
    MPI_Comm_free(&comm);
}

static void neighbours_on_a_line(void) {
    MPI_Comm line;
    int left = rank == 0 ? SPARE : 10 * previous, right = rank == 2 ? SPARE : 10 * next;
    MPI_Cart_create(WORLD, 1, &size, (int[]){0}, 0, &line);
    exchange(line, 2, 2, (int[]){left, right}, (int[]){left + (rank > 0), right});
}

static void neighbours_in_a_fan(void) {
    MPI_Comm fan;
    int sources = rank == 0 ? 0 : 1, targets = rank == 0 ? 2 : 0;
    MPI_Dist_graph_create_adjacent(WORLD, sources, (int[]){0}, MPI_UNWEIGHTED, targets, (int[]){2, 1}, MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, 0, &fan);
    exchange(fan, sources, targets, (int[]){rank ? 0 : SPARE, SPARE}, (int[]){rank ? 2 - rank : SPARE, SPARE});
}

/* Rank 0 sends r ints to rank r. MPICH 4.0 mixes up the counts where a rank's two degrees differ. */
static void uneven_counts_in_a_fan(void) {
    MPI_Comm fan;
    int out[] = {5, 6, 7}, sent[] = {1, 2}, received[] = {rank}, in[] = {SPARE, SPARE};
    MPI_Aint from[] = {0, INT}, to[] = {0};
    MPI_Datatype types[] = {MPI_INT, MPI_INT};
    MPI_Dist_graph_create_adjacent(WORLD, rank > 0, (int[]){0}, MPI_UNWEIGHTED, rank ? 0 : 2, (int[]){1, 2},
                                   MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &fan);
    EITHER(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, out, sent, from, types, in, received, to, types, fan);
    INTS(in, rank ? 4 + rank : SPARE, rank == 2 ? 7 : SPARE);
    MPI_Comm_free(&fan);
}

/* Open MPI hangs on about the sixth graph, and Open MPI 5 takes each for a grid, as its parent is. */
static void graphs_of_a_grid(void) {
    MPI_Comm grid, ring;
    MPI_Cart_create(WORLD, 1, &size, (int[]){1}, 0, &grid);
    for (int turn = 0; turn < 8; turn++) {
        int heard = -1;
        MPI_Dist_graph_create(grid, 1, &rank, (int[]){1}, &next, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &ring);
        EQUAL(topology_of(ring), MPI_DIST_GRAPH);
        MPI_Neighbor_allgather(&rank, 1, MPI_INT, &heard, 1, MPI_INT, ring);
        EQUAL(heard, previous);
        MPI_Comm_free(&ring);
    }
    MPI_Comm_free(&grid);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(balanced_dimensions);
    RUN(cartesian);
    RUN(graph);
    RUN(distributed_graphs);
    RUN(graphs_of_a_grid);
    RUN_FORMS(neighbours_on_a_line);
    RUN_FORMS(neighbours_in_a_fan);
    RUN_FORMS(uneven_counts_in_a_fan);
    return finish();
}
