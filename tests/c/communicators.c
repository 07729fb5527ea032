/* Groups and intracommunicators, on three ranks. */
#include "check.h"

#define WORLD MPI_COMM_WORLD

static MPI_Group everyone;

/* The group has these world ranks, in this order. It is freed. */
static void expect_members(MPI_Group group, int count, const int *members) {
    int found[3], length, mine, expected = MPI_UNDEFINED;
    MPI_Group_size(group, &length);
    EQUAL(length, count);
    MPI_Group_translate_ranks(group, count, (int[]){0, 1, 2}, everyone, found);
    for (int i = 0; i < count; i++) {
        EQUAL(found[i], members[i]);
        if (members[i] == rank) expected = i;
    }
    MPI_Group_rank(group, &mine);
    EQUAL(mine, expected);
    MPI_Group_free(&group);
    CHECK(group == MPI_GROUP_NULL);
}

#define MEMBERS(group, ...) (context("line %d", __LINE__), \
    expect_members(group, LENGTH(((int[]){__VA_ARGS__})), (int[]){__VA_ARGS__}))

static void group_algebra(void) {
    MPI_Group ends, made;
    int found[3];
    MPI_Group_incl(everyone, 2, (int[]){2, 0}, &ends);
    MPI_Group_excl(everyone, 1, (int[]){0}, &made);
    MEMBERS(made, 1, 2);
    MPI_Group_range_incl(everyone, 2, (int[][3]){{2, 0, -2}, {1, 1, 1}}, &made);
    MEMBERS(made, 2, 0, 1);
    MPI_Group_range_excl(everyone, 1, (int[][3]){{0, 2, 2}}, &made);
    MEMBERS(made, 1);
    MPI_Group_intersection(everyone, ends, &made);
    MEMBERS(made, 0, 2);
    MPI_Group_difference(everyone, ends, &made);
    MEMBERS(made, 1);
    MPI_Group_union(ends, everyone, &made);
    MPI_Group_compare(everyone, everyone, &found[0]);
    MPI_Group_compare(everyone, made, &found[1]);
    MPI_Group_compare(everyone, ends, &found[2]);
    INTS(found, MPI_IDENT, MPI_SIMILAR, MPI_UNEQUAL);
    MEMBERS(made, 2, 0, 1);
    MPI_Group_translate_ranks(everyone, 3, (int[]){MPI_PROC_NULL, 1, 2}, ends, found);
    INTS(found, MPI_PROC_NULL, MPI_UNDEFINED, 0);
    MEMBERS(ends, 2, 0);
}

static void empty_groups(void) {
    MPI_Group made[3];
    int length;
    MPI_Group_incl(everyone, 0, NULL, &made[0]);
    MPI_Group_difference(everyone, everyone, &made[1]);
    MPI_Group_excl(everyone, 3, (int[]){0, 1, 2}, &made[2]);
    for (int i = 0; i < 3; i++) {
        CHECK(made[i] == MPI_GROUP_EMPTY);
        MPI_Group_free(&made[i]);
        CHECK(made[i] == MPI_GROUP_NULL);
    }
    MPI_Group_size(MPI_GROUP_EMPTY, &length);
    EQUAL(length, 0);
}

/* Gives the group of a communicator that is seen to work, and frees the communicator. */
static MPI_Group group_of(MPI_Comm comm) {
    MPI_Group group;
    int length, sum = 1, inter;
    MPI_Comm_size(comm, &length);
    MPI_Comm_test_inter(comm, &inter);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
    CHECK(sum == length && !inter);
    MPI_Comm_group(comm, &group);
    MPI_Comm_free(&comm);
    CHECK(comm == MPI_COMM_NULL);
    return group;
}

static void constructors(void) {
    MPI_Comm made;
    MPI_Group ends;
    MPI_Request request;
    int found[4];
    MPI_Comm_dup_with_info(WORLD, MPI_INFO_NULL, &made);
    MPI_Comm_compare(WORLD, WORLD, &found[0]);
    MPI_Comm_compare(WORLD, made, &found[1]);
    MEMBERS(group_of(made), 0, 1, 2);
    MPI_Comm_split(WORLD, 4, -rank, &made);
    MPI_Comm_compare(WORLD, made, &found[2]);
    MPI_Comm_compare(WORLD, MPI_COMM_SELF, &found[3]);
    INTS(found, MPI_IDENT, MPI_CONGRUENT, MPI_SIMILAR, MPI_UNEQUAL);
    MEMBERS(group_of(made), 2, 1, 0);
    MPI_Comm_idup(WORLD, &made, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MEMBERS(group_of(made), 0, 1, 2);

    MPI_Group_incl(everyone, 2, (int[]){2, 0}, &ends);
    for (int way = 0; way < 4; way++) {
        made = MPI_COMM_NULL;
        if (way == 0) MPI_Comm_create(WORLD, ends, &made);
        if (way == 1 && rank != 1) MPI_Comm_create_group(WORLD, ends, 9, &made);
        if (way == 2) MPI_Comm_split(WORLD, rank == 1 ? MPI_UNDEFINED : 0, -rank, &made);
        if (way == 3)
            MPI_Comm_split_type(WORLD, rank == 1 ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &made);
        if (rank == 1) CHECK(made == MPI_COMM_NULL);
        else MEMBERS(group_of(made), 2, 0);
    }
    MPI_Group_free(&ends);
}

static void messages_stay_in_their_communicator(void) {
    MPI_Comm comms[] = {WORLD, MPI_COMM_NULL};
    MPI_Request requests[2];
    int out[] = {0, 1}, in;
    MPI_Comm_dup(WORLD, &comms[1]);
    for (int i = 0; i < 2; i++) MPI_Isend(&out[i], 1, MPI_INT, next, 0, comms[i], &requests[i]);
    MPI_Barrier(WORLD);
    for (int i = 1; i >= 0; i--) {
        MPI_Recv(&in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comms[i], MPI_STATUS_IGNORE);
        EQUAL(in, i);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&comms[1]);
}

/* The group comes from another communicator, so the backend has never been asked for the parent's. */
static void a_group_within_a_duplicate(void) {
    MPI_Comm copy, made;
    MPI_Group all;
    int relation;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Comm_create_group(copy, all, 3, &made);
    MPI_Comm_compare(made, copy, &relation);
    EQUAL(relation, MPI_CONGRUENT);
    MPI_Comm_free(&made), MPI_Comm_free(&copy), MPI_Group_free(&all);
}

int main(int argc, char **argv) {
    start(argc, argv);
    MPI_Comm_group(WORLD, &everyone);
    RUN(a_group_within_a_duplicate);
    RUN(group_algebra);
    RUN(empty_groups);
    RUN(constructors);
    RUN(messages_stay_in_their_communicator);
    MPI_Group_free(&everyone);
    return finish();
}
