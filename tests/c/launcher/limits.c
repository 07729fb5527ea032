/* What must work in a cramped place. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static long kibibytes_at_start;

/* Private pages, shared ones (in full, for every rank that has touched them) and page tables. */
static long kibibytes_touched(void) {
    FILE *status = fopen("/proc/self/status", "r");
    long total = 0;
    for (char line[256]; fgets(line, sizeof line, status);) {
        if (!strncmp(line, "RssAnon:", 8) || !strncmp(line, "RssShmem:", 9) || !strncmp(line, "VmPTE:", 6))
            total += atol(strchr(line, ':') + 1);
    }
    fclose(status);
    return total;
}

static void pass_round_ring(int count) {
    int *sent = malloc(2 * sizeof(int) * count), *received = sent + count, wrong = 0;
    for (int i = 0; i < count; i++) sent[i] = i + rank;
    MPI_Sendrecv(sent, count, MPI_INT, next, 0, received, count, MPI_INT, previous, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    for (int i = 0; i < count; i++) wrong += received[i] != i + previous;
    MPI_Allreduce(sent, received, count, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++) wrong += received[i] != i + size - 1;
    EQUAL(wrong, 0);
    free(sent);
}

static void small_messages(void) { pass_round_ring(4); }

static void large_messages(void) { pass_round_ring(1 << 20); }

static void idle_memory(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    long growth = kibibytes_touched() - kibibytes_at_start;
    context("%ld KiB", growth);
    CHECK(growth < 2048);
    if (rank == size - 1) printf("%ld KiB for an idle rank\n", growth);
}

static void program_number(void) {
    int *number, found;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &number, &found);
    CHECK(found && *number == atoi(getenv("PART")));
}

int main(int argc, char **argv) {
    kibibytes_at_start = kibibytes_touched();
    start(argc, argv);
    RUN(small_messages);
    RUN(large_messages);
    ON_REQUEST(idle_memory);
    ON_REQUEST(program_number);
    return finish();
}
