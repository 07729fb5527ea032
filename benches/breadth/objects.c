/* Derived datatypes in use, and the making and freeing of objects. */
#include <stdlib.h>

#include "breadth.h"

static MPI_Datatype type, *types;
static int *lengths, *starts;

static void free_type(void) { MPI_Type_free(&type); }

static void make_vector(void) {
    MPI_Type_vector(doubles, 1, 2, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
}

/* Half of each row of a matrix, with up to 32 columns. */
static void make_subarray(void) {
    int width = doubles < 32 ? doubles : 32, height = doubles / width;
    MPI_Type_create_subarray(2, (int[]){height, 2 * width}, (int[]){height, width}, (int[]){0, 0}, MPI_ORDER_C,
                             MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
}

/* Records of a double and an integer, with a gap. */
static void make_records(void) {
    MPI_Datatype record;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 12}, (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &record);
    MPI_Type_contiguous((size + 11) / 12, record, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&record);
}

/* `size` blocks of one to three doubles, at uneven distances. */
static void make_blocks(void) {
    lengths = malloc(size * sizeof *lengths);
    starts = malloc(size * sizeof *starts);
    for (int i = 0; i < size; i++) lengths[i] = 1 + i % 7 % 3, starts[i] = 4 * i + i % 5 % 2;
}

static void free_blocks(void) {
    free(lengths);
    free(starts);
}

static void commit_indexed(void) {
    MPI_Type_indexed(size, lengths, starts, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
}

static void make_indexed(void) { make_blocks(), commit_indexed(), free_blocks(); }
static void plan_indexed(void) { commit_indexed(), free_type(); }
static void typed_trip(void) { round_trip(1, type, MPI_COMM_WORLD, in); }
static void typed_bcast(void) { MPI_Bcast(rank == 0 ? out : in, 1, type, 0, MPI_COMM_WORLD); }
/* BLACS makes a type for each message. */
static void fresh_trip(void) { make_subarray(), typed_trip(), free_type(); }
static void pack(void) { MPI_Pack(out, 1, type, in, size, &(int){0}, MPI_COMM_WORLD); }
static void unpack(void) { MPI_Unpack(out, size, &(int){0}, in, 1, type, MPI_COMM_WORLD); }

const struct bench datatypes[] = {
    {"vector", SPREAD, typed_trip, make_vector, free_type},
    {"subarray", SPREAD, typed_trip, make_subarray, free_type},
    {"struct", SPREAD, typed_trip, make_records, free_type},
    {"subarray-fresh", SPREAD, fresh_trip, NULL, NULL},
    {"subarray-bcast", SPREAD, typed_bcast, make_subarray, free_type},
    {"pack", SPREAD, pack, make_vector, free_type},
    {"unpack", SPREAD, unpack, make_vector, free_type},
    {"indexed", ITEMS, typed_trip, make_indexed, free_type},
    {"indexed-plan", ITEMS, plan_indexed, make_blocks, free_blocks},
    {0},
};

static MPI_Comm comm;
static MPI_Group group;

static void comm_dup(void) { MPI_Comm_dup(MPI_COMM_WORLD, &comm), MPI_Comm_free(&comm); }
static void comm_split(void) { MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &comm), MPI_Comm_free(&comm); }
static void comm_create(void) { MPI_Comm_create(MPI_COMM_WORLD, group, &comm), MPI_Comm_free(&comm); }
static void create_group(void) { MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &comm), MPI_Comm_free(&comm); }
static void cartesian(void) { MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, (int[]){1}, 0, &comm), MPI_Comm_free(&comm); }
static void make_group(void) { MPI_Comm_group(MPI_COMM_WORLD, &group); }
static void free_group(void) { MPI_Group_free(&group); }

/* A communicator's first collective may cost more than the later ones. */
static void comm_used_once(void) {
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, comm);
    MPI_Comm_free(&comm);
}

static void connect_and_merge(void) {
    MPI_Comm half, inter;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &inter);
    MPI_Intercomm_merge(inter, rank % 2, &comm);
    MPI_Comm_free(&comm), MPI_Comm_free(&inter), MPI_Comm_free(&half);
}

static void type_vector(void) {
    MPI_Type_vector(100, 3, 7, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    free_type();
}

static void live_types(void) {
    for (int i = 0; i < size; i++) MPI_Type_contiguous(2 + i % 9, MPI_DOUBLE, &types[i]);
    for (int i = 0; i < size; i++) MPI_Type_free(&types[i]);
}

static void make_table(void) { types = malloc(size * sizeof *types); }
static void free_table(void) { free(types); }

const struct bench objects[] = {
    {"comm-dup", NONE, comm_dup, NULL, NULL},
    {"comm-used-once", NONE, comm_used_once, NULL, NULL},
    {"comm-split", NONE, comm_split, NULL, NULL},
    {"comm-create", NONE, comm_create, make_group, free_group},
    {"comm-create-group", NONE, create_group, make_group, free_group},
    {"cart-create", NONE, cartesian, NULL, NULL},
    {"intercomm-merge", NONE, connect_and_merge, NULL, NULL},
    {"type-vector", NONE, type_vector, NULL, NULL},
    {"live-types", ITEMS, live_types, make_table, free_table},
    {0},
};
