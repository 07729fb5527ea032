/* Rank 0 sends 10 GB to a rank that sleeps, and then receives it all. Neither may hoard it. */
#include "check.h"

#include <unistd.h>

static void flood(int length, int messages) {
    static int buffer[1 << 18];
    int misplaced = 0;
    if (rank == 1) sleep(1);
    for (int i = 0; i < messages; i++) {
        buffer[length - 1] = rank == 0 ? i : -1;
        if (rank == 0) MPI_Send(buffer, length, MPI_INT, 1, 0, MPI_COMM_WORLD);
        else MPI_Recv(buffer, length, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        misplaced += buffer[length - 1] != i;
    }
    context("%d messages of %d ints; %ld KiB", messages, length, peak_kibibytes());
    EQUAL(misplaced, 0);
    CHECK(peak_kibibytes() < 96 << 10);
}

int main(int argc, char **argv) {
    start(argc, argv);
    flood(1, 2000000);
    flood(10000, 200000);
    flood(1 << 18, 2000);
    return finish();
}
