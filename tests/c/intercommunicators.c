/* An intercommunicator between world ranks {0, 1} and {2}, so that the two groups' sizes differ. */
#include "collective.h"

static MPI_Comm inter;
static int alone, remote_size;

static void create(void) {
    MPI_Comm local;
    alone = rank == 2;
    remote_size = alone ? 2 : 1;
    MPI_Comm_split(MPI_COMM_WORLD, alone, 0, &local);
    /* Only the leaders' peer communicator is significant. */
    MPI_Intercomm_create(local, 0, rank == 1 ? (MPI_Comm)0x7eadbeef : MPI_COMM_WORLD, alone ? 0 : 2, 5, &inter);
    MPI_Comm_free(&local);
}

static void queries_and_messages(void) {
    int facts[4], in = -1;
    MPI_Group remote, world;
    MPI_Status status;
    MPI_Comm_test_inter(inter, &facts[0]);
    MPI_Comm_size(inter, &facts[1]);
    MPI_Comm_rank(inter, &facts[2]);
    MPI_Comm_remote_size(inter, &facts[3]);
    INTS(facts, 1, 3 - remote_size, rank % 2, remote_size);
    MPI_Comm_remote_group(inter, &remote);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_translate_ranks(remote, 1, (int[]){0}, world, &in);
    EQUAL(in, alone ? 0 : 2);
    MPI_Group_free(&remote);
    MPI_Group_free(&world);
    if (rank == 0) return;
    MPI_Sendrecv(&rank, 1, MPI_INT, alone, 0, &in, 1, MPI_INT, MPI_ANY_SOURCE, 0, inter, &status);
    EQUAL(in, 3 - rank);
    EQUAL(status.MPI_SOURCE, alone);
}

static void derived_communicators(void) {
    MPI_Comm made;
    MPI_Group local, first;
    int value;
    MPI_Intercomm_merge(inter, !alone, &made);
    MPI_Comm_rank(made, &value);
    EQUAL(value, (rank + 1) % 3);
    MPI_Comm_free(&made);
    MPI_Comm_dup(inter, &made);
    MPI_Comm_compare(inter, made, &value);
    EQUAL(value, MPI_CONGRUENT);
    MPI_Comm_free(&made);
    MPI_Comm_group(inter, &local);
    MPI_Group_incl(local, 1, (int[]){0}, &first);
    for (int split = 0; split < 2; split++) {
        if (split) MPI_Comm_split(inter, rank == 1, 0, &made);
        else MPI_Comm_create(inter, first, &made);
        EQUAL(made == MPI_COMM_NULL, rank == 1);
        if (made == MPI_COMM_NULL) continue;
        MPI_Allreduce(&rank, &value, 1, MPI_INT, MPI_SUM, made);
        EQUAL(value, 2 - rank);
        MPI_Comm_free(&made);
    }
    MPI_Group_free(&local);
    MPI_Group_free(&first);
}

#define AT_ROOT(value, otherwise) (root == MPI_ROOT ? (value) : (otherwise))
#define AT_LEAF(value, otherwise) (root >= 0 ? (value) : (otherwise))
#define ROOT_BUFFER(buffer, count) AT_ROOT(buffer, NO_POINTER), AT_ROOT(count, NO_COUNT), AT_ROOT(MPI_INT, NO_TYPE)
#define ROOT_BUFFERS(buffer) \
    AT_ROOT(buffer, NO_POINTER), AT_ROOT(ones, NO_POINTER), AT_ROOT(offsets, NO_POINTER), AT_ROOT(MPI_INT, NO_TYPE)
#define LEAF_BUFFER(buffer) AT_LEAF(buffer, NO_POINTER), AT_LEAF(1, NO_COUNT), AT_LEAF(MPI_INT, NO_TYPE)

static void rooted(void) {
    /* World rank 1 is the root, with rank 0 idle beside it; then rank 2 is. */
    int roots[2][3] = {{MPI_PROC_NULL, MPI_ROOT, 1}, {0, 0, MPI_ROOT}};
    for (int turn = 0; turn < 2; turn++) {
        int root = roots[turn][rank], mine = 10 + rank, value = mine, list[2] = {0}, out[] = {7, 8};
        int ones[] = {1, 1}, offsets[] = {1, 0};
        context("turn %d", turn);
        EITHER(MPI_Bcast, MPI_Ibcast, &value, 1, MPI_INT, root, inter);
        EQUAL(value, AT_LEAF(11 + turn, mine));
        EITHER(MPI_Reduce, MPI_Ireduce, AT_LEAF(&mine, NO_POINTER), AT_ROOT(&value, NO_POINTER), 1, MPI_INT, MPI_SUM,
               root, inter);
        if (root == MPI_ROOT) EQUAL(value, alone ? 21 : 12);
        EITHER(MPI_Gather, MPI_Igather, LEAF_BUFFER(&mine), ROOT_BUFFER(list, 1), root, inter);
        if (root == MPI_ROOT) INTS(list, alone ? 10 : 12, alone ? 11 : 0);
        EITHER(MPI_Gatherv, MPI_Igatherv, LEAF_BUFFER(&mine), ROOT_BUFFERS(list), root, inter);
        if (root == MPI_ROOT) INTS(list, alone ? 11 : 12, alone ? 10 : 12);
        EITHER(MPI_Scatter, MPI_Iscatter, ROOT_BUFFER(out, 1), LEAF_BUFFER(&value), root, inter);
        if (root >= 0) EQUAL(value, 7 + rank % 2);
        EITHER(MPI_Scatterv, MPI_Iscatterv, ROOT_BUFFERS(out), LEAF_BUFFER(&value), root, inter);
        if (root >= 0) EQUAL(value, 8 - rank % 2);
    }
}

static void unrooted(void) {
    int out[] = {10 + rank, 20 + rank}, in[6][2] = {{0}};
    int ones[] = {1, 1}, offsets[] = {0, 1}, bytes[] = {0, sizeof(int)};
    /* The arrays have an entry for each remote rank, so the larger group's second entry must not be read. */
    MPI_Datatype types[] = {MPI_INT, alone ? MPI_INT : NO_TYPE};
    EITHER(MPI_Barrier, MPI_Ibarrier, inter);
    EITHER(MPI_Allgather, MPI_Iallgather, out, 1, MPI_INT, in[0], 1, MPI_INT, inter);
    EITHER(MPI_Allgatherv, MPI_Iallgatherv, out, 1, MPI_INT, in[1], ones, offsets, MPI_INT, inter);
    EITHER(MPI_Alltoall, MPI_Ialltoall, out, 1, MPI_INT, in[2], 1, MPI_INT, inter);
    EITHER(MPI_Alltoallv, MPI_Ialltoallv, out, ones, offsets, MPI_INT, in[3], ones, offsets, MPI_INT, inter);
    EITHER(MPI_Alltoallw, MPI_Ialltoallw, out, ones, bytes, types, in[4], ones, bytes, types, inter);
    for (int call = 0; call < 5; call++) {
        context("call %d", call);
        if (alone) INTS(in[call], 10, 11);
        else INTS(in[call], call < 2 ? 12 : 12 + 10 * rank, 0);
    }
    EITHER(MPI_Allreduce, MPI_Iallreduce, out, in[5], 2, MPI_INT, MPI_SUM, inter);
    INTS(in[5], alone ? 21 : 12, alone ? 41 : 22);
    for (int block = 0; block < 2; block++) {
        int share[2] = {0}, shares[] = {1 + alone, 1};
        if (block)
            EITHER(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, out, share, *shares, MPI_INT, MPI_SUM, inter);
        else
            EITHER(MPI_Reduce_scatter, MPI_Ireduce_scatter, out, share, shares, MPI_INT, MPI_SUM, inter);
        INTS(share, alone ? 21 : 12 + 10 * rank, alone ? 41 : 0);
    }
}

/* Open MPI 4 has neither call. */
static void from_groups(void) {
    MPI_Group local, remote;
    MPI_Comm side, joined;
    MPI_Errhandler handler;
    int result;
    MPI_Comm_group(inter, &local);
    MPI_Comm_remote_group(inter, &remote);
    MPI_Comm_create_from_group(local, "side", MPI_INFO_NULL, MPI_ERRORS_RETURN, &side);
    MPI_Comm_get_errhandler(side, &handler);
    CHECK(handler == MPI_ERRORS_RETURN);
    MPI_Allreduce(&(int){1}, &result, 1, MPI_INT, MPI_SUM, side);
    EQUAL(result, alone ? 1 : size - 1);
    MPI_Intercomm_create_from_groups(local, 0, remote, 0, "both", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &joined);
    MPI_Comm_compare(joined, inter, &result);
    EQUAL(result, MPI_CONGRUENT);
    MPI_Comm_free(&side);
    MPI_Comm_free(&joined);
}

int main(int argc, char **argv) {
    start(argc, argv);
    create();
    RUN(queries_and_messages);
    RUN(derived_communicators);
    RUN(from_groups);
    RUN_FORMS(rooted);
    RUN_FORMS(unrooted);
    MPI_Comm_free(&inter);
    return finish();
}
