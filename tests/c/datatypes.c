/* Every datatype constructor: its bounds, the elements that it moves, and what it decodes to. */
#include "check.h"

#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define LIST(type, ...) (type[]){__VA_ARGS__}, LENGTH(((type[]){__VA_ARGS__}))
#define NONE NULL, 0

enum { SPAN = 64, ORIGIN = 16, INT = sizeof(int), SPARE = -77 };

/* One element of `type` spans these bounds, in ints, and selects the ints at `offsets`, in that order. */
static void expect_layout(MPI_Datatype type, int lower, int extent, const int *offsets, int count) {
    int numbered[SPAN], packed[SPAN], scattered[SPAN], bytes, least = SPAN, most = -SPAN;
    MPI_Aint bound, length;
    MPI_Count wide_bound, wide_length;
    MPI_Status status;
    MPI_Type_commit(&type);
    MPI_Type_size(type, &bytes);
    MPI_Type_size_x(type, &wide_length);
    CHECK(bytes == count * INT && wide_length == bytes);
    MPI_Type_get_extent(type, &bound, &length);
    MPI_Type_get_extent_x(type, &wide_bound, &wide_length);
    EQUAL(bound, lower * INT);
    EQUAL(length, extent * INT);
    CHECK(wide_bound == bound && wide_length == length);

    for (int i = 0; i < SPAN; i++) numbered[i] = i - ORIGIN, scattered[i] = SPARE;
    MPI_Sendrecv(numbered + ORIGIN, 2, type, next, 0, packed, SPAN, MPI_INT, previous, 0, WORLD, &status);
    EQUAL(count_of(&status, MPI_INT), 2 * count);
    MPI_Sendrecv(packed, count, MPI_INT, next, 0, scattered + ORIGIN, 1, type, previous, 0, WORLD, &status);
    for (int i = 0; i < count; i++) {
        EQUAL(packed[i], offsets[i]);
        EQUAL(packed[count + i], offsets[i] + extent);
        EQUAL(scattered[ORIGIN + offsets[i]], offsets[i]);
        scattered[ORIGIN + offsets[i]] = SPARE;
        least = offsets[i] < least ? offsets[i] : least;
        most = offsets[i] > most ? offsets[i] : most;
    }
    for (int i = 0; i < SPAN; i++) EQUAL(scattered[i], SPARE);
    MPI_Type_get_true_extent(type, &bound, &length);
    MPI_Type_get_true_extent_x(type, &wide_bound, &wide_length);
    EQUAL(bound, least * INT);
    EQUAL(length, (most - least + 1) * INT);
    CHECK(wide_bound == bound && wide_length == length);
}

/* `type` is made of MPI_INT alone, by these arguments. The arrays are longer than needed, and it is freed. */
static void expect_contents(MPI_Datatype type, int combiner, int type_count, const int *integers, int integer_count,
                            const MPI_Aint *addresses, int address_count) {
    int envelope[4], found[20];
    MPI_Aint places[20];
    MPI_Datatype types[20];
    for (int i = 0; i < 20; i++) found[i] = places[i] = SPARE, types[i] = MPI_CHAR;
    MPI_Type_get_envelope(type, &envelope[0], &envelope[1], &envelope[2], &envelope[3]);
    INTS(envelope, integer_count, address_count, type_count, combiner);
    MPI_Type_get_contents(type, 20, 20, 20, found, places, types);
    for (int i = 0; i < 20; i++) {
        EQUAL(found[i], i < integer_count ? integers[i] : SPARE);
        EQUAL(places[i], i < address_count ? addresses[i] : SPARE);
        CHECK(types[i] == (i < type_count ? MPI_INT : MPI_CHAR));
    }
    MPI_Type_free(&type);
    CHECK(type == MPI_DATATYPE_NULL);
}

static void strided(void) {
    MPI_Datatype type;
    context("dup");
    MPI_Type_dup(MPI_INT, &type);
    expect_layout(type, 0, 1, LIST(int, 0));
    expect_contents(type, MPI_COMBINER_DUP, 1, NONE, NONE);
    context("contiguous");
    MPI_Type_contiguous(3, MPI_INT, &type);
    expect_layout(type, 0, 3, LIST(int, 0, 1, 2));
    expect_contents(type, MPI_COMBINER_CONTIGUOUS, 1, LIST(int, 3), NONE);
    context("vector");
    MPI_Type_vector(3, 2, 4, MPI_INT, &type);
    expect_layout(type, 0, 10, LIST(int, 0, 1, 4, 5, 8, 9));
    expect_contents(type, MPI_COMBINER_VECTOR, 1, LIST(int, 3, 2, 4), NONE);
    context("hvector");
    MPI_Type_create_hvector(3, 1, -2 * INT, MPI_INT, &type);
    expect_layout(type, -4, 5, LIST(int, 0, -2, -4));
    expect_contents(type, MPI_COMBINER_HVECTOR, 1, LIST(int, 3, 1), LIST(MPI_Aint, -2 * INT));
    context("resized");
    MPI_Type_create_resized(MPI_INT, -INT, 3 * INT, &type);
    expect_layout(type, -1, 3, LIST(int, 0));
    expect_contents(type, MPI_COMBINER_RESIZED, 1, NONE, LIST(MPI_Aint, -INT, 3 * INT));
}

static void indexed(void) {
    int lengths[] = {2, 1}, offsets[] = {5, -1};
    MPI_Aint bytes[] = {5 * INT, -INT};
    MPI_Datatype type, types[] = {MPI_INT, MPI_INT};
    context("indexed");
    MPI_Type_indexed(2, lengths, offsets, MPI_INT, &type);
    expect_layout(type, -1, 8, LIST(int, 5, 6, -1));
    expect_contents(type, MPI_COMBINER_INDEXED, 1, LIST(int, 2, 2, 1, 5, -1), NONE);
    context("hindexed");
    MPI_Type_create_hindexed(2, lengths, bytes, MPI_INT, &type);
    expect_layout(type, -1, 8, LIST(int, 5, 6, -1));
    expect_contents(type, MPI_COMBINER_HINDEXED, 1, LIST(int, 2, 2, 1), bytes, 2);
    context("indexed_block");
    MPI_Type_create_indexed_block(2, 2, offsets, MPI_INT, &type);
    expect_layout(type, -1, 8, LIST(int, 5, 6, -1, 0));
    expect_contents(type, MPI_COMBINER_INDEXED_BLOCK, 1, LIST(int, 2, 2, 5, -1), NONE);
    context("hindexed_block");
    MPI_Type_create_hindexed_block(2, 2, bytes, MPI_INT, &type);
    expect_layout(type, -1, 8, LIST(int, 5, 6, -1, 0));
    expect_contents(type, MPI_COMBINER_HINDEXED_BLOCK, 1, LIST(int, 2, 2), bytes, 2);
    context("struct");
    MPI_Type_create_struct(2, lengths, bytes, types, &type);
    expect_layout(type, -1, 8, LIST(int, 5, 6, -1));
    expect_contents(type, MPI_COMBINER_STRUCT, 2, LIST(int, 2, 2, 1), bytes, 2);
}

static void arrays(void) {
    int sizes[] = {4, 5}, parts[] = {2, 2}, starts[] = {1, 3}, grid[] = {2, 2};
    int kinds[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC}, blocks[] = {MPI_DISTRIBUTE_DFLT_DARG, 2};
    MPI_Datatype type;
    context("subarray, C order");
    MPI_Type_create_subarray(2, sizes, parts, starts, MPI_ORDER_C, MPI_INT, &type);
    expect_layout(type, 0, 20, LIST(int, 8, 9, 13, 14));
    expect_contents(type, MPI_COMBINER_SUBARRAY, 1, LIST(int, 2, 4, 5, 2, 2, 1, 3, MPI_ORDER_C), NONE);
    context("subarray, Fortran order");
    MPI_Type_create_subarray(2, sizes, parts, starts, MPI_ORDER_FORTRAN, MPI_INT, &type);
    expect_layout(type, 0, 20, LIST(int, 13, 14, 17, 18));
    expect_contents(type, MPI_COMBINER_SUBARRAY, 1, LIST(int, 2, 4, 5, 2, 2, 1, 3, MPI_ORDER_FORTRAN), NONE);
    context("darray");
    MPI_Type_create_darray(4, 2, 2, sizes, kinds, blocks, grid, MPI_ORDER_C, MPI_INT, &type);
    expect_layout(type, 0, 20, LIST(int, 10, 11, 14, 15, 16, 19));
    expect_contents(type, MPI_COMBINER_DARRAY, 1,
                    LIST(int, 4, 2, 2, 4, 5, kinds[0], kinds[1], blocks[0], 2, 2, 2, MPI_ORDER_C), NONE);
}

static void a_member_outlives_its_handle(void) {
    MPI_Datatype inner, outer, members[4] = {0};
    int count;
    MPI_Type_vector(2, 1, 2, MPI_INT, &inner);
    MPI_Type_contiguous(2, inner, &outer);
    MPI_Type_free(&inner);
    for (int turn = 0; turn < 2; turn++) {
        MPI_Type_get_contents(outer, 1, 0, 4, &count, NULL, members);
        expect_layout(members[0], 0, 3, LIST(int, 0, 2));
        expect_contents(members[0], MPI_COMBINER_VECTOR, 1, LIST(int, 2, 1, 2), NONE);
    }
    expect_layout(outer, 0, 6, LIST(int, 0, 2, 3, 5));
    MPI_Type_free(&outer);
}

static void a_padded_struct_from_the_bottom(void) {
    struct particle {
        double mass;
        char kind;
    } out[2] = {{1.5 + rank, 'a'}, {2.5, 'b'}}, in[2] = {{0, 0}, {0, 0}};
    MPI_Aint places[2], lower, extent;
    MPI_Datatype absolute, relative, types[] = {MPI_DOUBLE, MPI_CHAR};
    MPI_Get_address(&out[0].mass, &places[0]);
    MPI_Get_address(&out[0].kind, &places[1]);
    MPI_Type_create_struct(2, (int[]){1, 1}, places, types, &absolute);
    EQUAL(MPI_Aint_add(places[0], sizeof(double)), places[1]);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, MPI_Aint_diff(places[1], places[0])}, types, &relative);
    MPI_Type_get_extent(relative, &lower, &extent);
    EQUAL(extent, sizeof(struct particle));
    MPI_Sendrecv(MPI_BOTTOM, 2, committed(absolute), next, 0, in, 2, committed(relative), previous, 0, WORLD,
                 MPI_STATUS_IGNORE);
    CHECK(in[0].mass == 1.5 + previous && in[0].kind == 'a' && in[1].mass == 2.5 && in[1].kind == 'b');
    MPI_Type_free(&absolute);
    MPI_Type_free(&relative);
}

/* The blocks of the two sides differ, and neither divides the pieces in which a long message travels. */
static void long_strided_messages(void) {
    enum { COUNT = 3 * 7 * 10000 };
    int *out = malloc(COUNT / 3 * 5 * INT), *in = calloc(COUNT / 7 * 8, INT), wrong = 0;
    MPI_Datatype threes, sevens;
    MPI_Type_vector(COUNT / 3, 3, 5, MPI_INT, &threes);
    MPI_Type_vector(COUNT / 7, 7, 8, MPI_INT, &sevens);
    for (int i = 0; i < COUNT; i++) out[i / 3 * 5 + i % 3] = i + rank;
    MPI_Sendrecv(out, 1, committed(threes), next, 0, in, 1, committed(sevens), previous, 0, WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < COUNT; i++) wrong += in[i / 7 * 8 + i % 7] != i + previous || in[i / 7 * 8 + 7] != 0;
    EQUAL(wrong, 0);
    MPI_Type_free(&threes);
    MPI_Type_free(&sevens);
    free(out);
    free(in);
}

static void a_size_beyond_an_int(void) {
    MPI_Datatype huge;
    MPI_Count wide;
    int narrow;
    MPI_Type_contiguous(1 << 30, MPI_DOUBLE, &huge);
    MPI_Type_size(huge, &narrow);
    MPI_Type_size_x(huge, &wide);
    EQUAL(narrow, MPI_UNDEFINED);
    EQUAL(wide, 8LL << 30);
    MPI_Type_free(&huge);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(strided);
    RUN(indexed);
    RUN(arrays);
    RUN(a_member_outlives_its_handle);
    RUN(a_padded_struct_from_the_bottom);
    RUN(long_strided_messages);
    RUN(a_size_beyond_an_int);
    return finish();
}
