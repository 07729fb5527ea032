/* Many ranks share one core. Were they to busy-wait, these collectives would take far longer than a test may. */
#define _GNU_SOURCE
#include "check.h"

#include <sched.h>

static void move_to_the_first_core(void) {
    cpu_set_t cores;
    int first = 0;
    sched_getaffinity(0, sizeof cores, &cores);
    while (!CPU_ISSET(first, &cores)) first++;
    CPU_ZERO(&cores);
    CPU_SET(first, &cores);
    EQUAL(sched_setaffinity(0, sizeof cores, &cores), 0);
}

int main(int argc, char **argv) {
    move_to_the_first_core();
    start(argc, argv);
    for (int turn = 0; turn < 5000; turn++) {
        int sum = turn + rank;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        EQUAL(sum, size * turn + size * (size - 1) / 2);
    }
    return finish();
}
