/* Makes, packs and unpacks derived datatypes on one rank, in plain MPI.
 *
 *   datatypes [SHAPE [BLOCKS]]
 *
 * Prints the best of several rounds, in microseconds for each call. Making includes committing and freeing. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS = 100000, WIDEST_BLOCK = 1024, ROUNDS = 4 };
static const double ROUND_SECONDS = 0.0005;

static char *memory, *packed;
static int lengths[MOST_BLOCKS], places[MOST_BLOCKS];
static MPI_Aint offsets[MOST_BLOCKS];
static MPI_Datatype members[MOST_BLOCKS];

/* Each makes a type, and gives the number of its items that have about `blocks` blocks. */
static int vector(int blocks, int bytes, MPI_Datatype *type) {
    if (bytes % 8) MPI_Type_vector(blocks, bytes, 2 * bytes + 1, MPI_BYTE, type);
    else MPI_Type_vector(blocks, bytes / 8, bytes / 4, MPI_DOUBLE, type);
    return 1;
}

static int indexed(int blocks, int bytes, MPI_Datatype *type) {
    MPI_Type_indexed(blocks, lengths, places, bytes == 1 ? MPI_BYTE : MPI_DOUBLE, type);
    return 1;
}

static int indexed_block(int blocks, int bytes, MPI_Datatype *type) {
    MPI_Type_create_indexed_block(blocks, bytes / 8, places, MPI_DOUBLE, type);
    return 1;
}

static int long_struct(int blocks, int bytes, MPI_Datatype *type) {
    (void)bytes;
    MPI_Type_create_struct(blocks, lengths, offsets, members, type);
    return 1;
}

static int particles(int blocks, int bytes, MPI_Datatype *type) {
    MPI_Datatype fields, kinds[] = {MPI_DOUBLE, MPI_INT, MPI_CHAR};
    MPI_Type_create_struct(3, (int[]){3, 1, 1}, (MPI_Aint[]){0, 32, 40}, kinds, &fields);
    MPI_Type_create_resized(fields, 0, bytes, type);
    MPI_Type_free(&fields);
    return blocks / 3;
}

static int side_for(int blocks) {
    int side = 1;
    while (side * side < blocks) side++;
    return side;
}

/* A face of a block of cells, without its ghosts. */
static int subarray(int blocks, int bytes, MPI_Datatype *type) {
    int side = side_for(blocks), sizes[] = {side + 2, side + 2, 9}, face[] = {side, side, bytes / 8};
    MPI_Type_create_subarray(3, sizes, face, (int[]){1, 1, 1}, MPI_ORDER_C, MPI_DOUBLE, type);
    return 1;
}

/* The same with rows of three blocks. */
static int thin_subarray(int blocks, int bytes, MPI_Datatype *type) {
    int sizes[] = {blocks / 3, 5, 4}, face[] = {blocks / 3, 3, bytes / 8};
    MPI_Type_create_subarray(3, sizes, face, (int[]){0, 1, 1}, MPI_ORDER_C, MPI_DOUBLE, type);
    return 1;
}

static int transpose(int blocks, int bytes, MPI_Datatype *type) {
    int side = side_for(blocks);
    MPI_Datatype column;
    MPI_Type_vector(side, 1, side, MPI_DOUBLE, &column);
    MPI_Type_create_resized(column, 0, bytes, type);
    MPI_Type_free(&column);
    return side;
}

static const struct shape {
    const char *name;
    int (*make)(int, int, MPI_Datatype *);
    int bytes;
} shapes[] = {
    {"vector", vector, 1},           {"vector", vector, 3},           {"vector", vector, 8},
    {"vector", vector, 24},          {"vector", vector, 100},         {"vector", vector, 400},
    {"indexed", indexed, 1},         {"indexed", indexed, 8},         {"indexed-block", indexed_block, 8},
    {"struct", long_struct, 8},      {"particles", particles, 48},    {"subarray", subarray, 8},
    {"subarray", subarray, 24},      {"thin-subarray", thin_subarray, 8}, {"transpose", transpose, 8},
};

enum action { MAKE, PACK, UNPACK };

static double seconds_for(enum action action, const struct shape *shape, int blocks, int turns) {
    MPI_Datatype type, other;
    int count = shape->make(blocks, shape->bytes, &type), room = MOST_BLOCKS * WIDEST_BLOCK;
    MPI_Type_commit(&type);
    double seconds = -MPI_Wtime();
    for (int turn = 0; turn < turns; turn++) {
        int position = 0;
        if (action == PACK) MPI_Pack(memory, count, type, packed, room, &position, MPI_COMM_SELF);
        if (action == UNPACK) MPI_Unpack(packed, room, &position, memory, count, type, MPI_COMM_SELF);
        if (action != MAKE) continue;
        shape->make(blocks, shape->bytes, &other);
        MPI_Type_commit(&other);
        MPI_Type_free(&other);
    }
    seconds += MPI_Wtime();
    MPI_Type_free(&type);
    return seconds;
}

static double microseconds(enum action action, const struct shape *shape, int blocks) {
    int turns = 1;
    double best;
    while ((best = seconds_for(action, shape, blocks, turns)) < ROUND_SECONDS / 2) turns *= 4;
    for (int round = 0; round < ROUNDS; round++) {
        double seconds = seconds_for(action, shape, blocks, turns);
        if (seconds < best) best = seconds;
    }
    return best / turns * 1e6;
}

static void measure(const struct shape *shape, int blocks) {
    static const char *const names[] = {"make", "pack", "unpack"};
    for (enum action action = MAKE; action <= UNPACK; action++)
        printf("%-6s %-13s %3d %6d %10.3f\n", names[action], shape->name, shape->bytes, blocks,
               microseconds(action, shape, blocks));
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int blocks = argc > 2 ? atoi(argv[2]) : 0;
    size_t bytes = (size_t)MOST_BLOCKS * WIDEST_BLOCK, used = (size_t)(blocks ? blocks : 10000) * WIDEST_BLOCK;
    if (blocks < 0 || blocks > MOST_BLOCKS || !(memory = malloc(bytes)) || !(packed = malloc(bytes))) {
        fprintf(stderr, "this benchmark takes up to %d blocks, and needs 200 MiB\n", MOST_BLOCKS);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    /* Pages that were never written would all be one page of zeros, and always in the cache. */
    memset(memory, 1, used);
    for (int i = 0, place = 0; i < MOST_BLOCKS; place += lengths[i++] + 1 + rand() % 4) {
        lengths[i] = 1 + rand() % 12;
        offsets[i] = 8 * (places[i] = place);
        members[i] = (MPI_Datatype[]){MPI_DOUBLE, MPI_INT, MPI_CHAR}[i % 3];
    }
    for (const struct shape *shape = shapes; shape < shapes + sizeof shapes / sizeof *shapes; shape++) {
        if (argc > 1 && strcmp(argv[1], shape->name)) continue;
        if (blocks) measure(shape, blocks);
        else for (int i = 0; i < 3; i++) measure(shape, (int[]){9, 1000, 10000}[i]);
    }
    return MPI_Finalize();
}
