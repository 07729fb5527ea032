/* Usage: differential SEED STEPS typed|flat. Prints a line for each step, with every rank's digest. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "differential.h"

MPI_Comm comm;
int rank, size, flat;
MPI_Datatype element;

static uint64_t agreed_state, own_state, result;

static uint64_t mix(uint64_t value) {
    value = (value ^ value >> 31) * 0x9e3779b97f4a7c15;
    return value ^ value >> 29;
}

int agreed(int limit) { return mix(mix(++agreed_state)) % limit; }

int own(int limit) { return mix(mix(++own_state)) % limit; }

void record(uint64_t value) { result = mix(result + value + 1); }

uint64_t digest(const void *bytes, size_t length) {
    uint64_t sum = length, word;
    for (size_t at = 0; at < length; at += sizeof word) {
        word = 0;
        memcpy(&word, (const char *)bytes + at, length - at < sizeof word ? length - at : sizeof word);
        sum = mix(sum + word);
    }
    return sum;
}

int agreed_length(int bytes) {
    int width = size_of(element), scale = bytes;
    for (int halvings = agreed(16); halvings > 0 && scale > 32; halvings--) scale /= 2;
    /* A packet's header takes its share of a power of two, so look a little further below one than above. */
    int length = agreed(2) ? scale / width + 1 - agreed(3) * agreed(2 + 40 / width) : agreed(scale / width + 1);
    return length < 0 ? 0 : length;
}

/* Its signature has two kinds of element, and its layout a gap. */
static MPI_Datatype make_record(void) {
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_INT, MPI_INT64_T}, &type);
    MPI_Type_commit(&type);
    return type;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } kinds[] = {{"ordered", ordered_messages},
                 {"wildcard", wildcard_messages},
                 {"rooted", rooted_collective},
                 {"exchange", exchange_collective},
                 {"reduction", reduction}};
    int world_rank, world_size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    if (argc != 4 || world_size > MOST_RANKS) MPI_Abort(MPI_COMM_WORLD, 2);
    int seed = atoi(argv[1]), steps = atoi(argv[2]);
    flat = strcmp(argv[3], "flat") == 0;
    MPI_Datatype elements[] = {MPI_BYTE, MPI_INT, MPI_INT64_T, make_record()};
    MPI_Comm comms[] = {MPI_COMM_WORLD, MPI_COMM_NULL, MPI_COMM_NULL};
    MPI_Comm_split(MPI_COMM_WORLD, 0, -world_rank, &comms[1]);
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 3 == 1, 0, &comms[2]);

    /* Results are gathered only at the end, so that ranks may run ahead of each other. */
    uint64_t *mine = calloc(steps, sizeof *mine), *all = calloc(steps, world_size * sizeof *all);
    const char **names = calloc(steps, sizeof *names);
    for (int step = 0; step < steps; step++) {
        agreed_state = mix((uint64_t)seed << 32 | step);
        own_state = mix(agreed_state + 1 + world_rank);
        comm = comms[agreed(3)];
        element = elements[agreed(4)];
        MPI_Comm_rank(comm, &rank);
        MPI_Comm_size(comm, &size);
        int kind = agreed(sizeof kinds / sizeof *kinds);
        result = 0;
        kinds[kind].run();
        names[step] = kinds[kind].name;
        mine[step] = result;
    }
    MPI_Gather(mine, steps, MPI_UINT64_T, all, steps, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    for (int step = 0; step < steps && world_rank == 0; step++) {
        printf("%d %s", step, names[step]);
        for (int peer = 0; peer < world_size; peer++) printf(" %016" PRIx64, all[peer * steps + step]);
        putchar('\n');
    }
    MPI_Finalize();
    return 0;
}
