/* Ways for a job to end. Each rank leaves its process id in a file, and the last rank then does the damage. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "check.h"
#include "traces.h"

/* Returns on the last rank alone. The others wait inside MPI, or outside it and deaf to SIGTERM. */
static void single_out_last_rank(void) {
    signal(SIGTERM, SIG_IGN);
    leave_file("process", getpid());
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) pause();
    if (rank < size - 1) MPI_Barrier(MPI_COMM_WORLD);
    leave_file("moment", 0);
}

static pid_t supervisor(void) { return atoi(getenv("MORPHMPI_LAUNCHER")); }

static void rank_is_killed(void) {
    single_out_last_rank();
    raise(SIGKILL);
}

static void supervisor_is_killed(void) {
    single_out_last_rank();
    kill(supervisor(), SIGKILL);
    pause();
}

static void launcher_is_killed(void) {
    single_out_last_rank();
    char path[64];
    int launcher = 0;
    snprintf(path, sizeof path, "/proc/%d/stat", supervisor());
    if (fscanf(fopen(path, "r"), "%*d %*s %*c %d", &launcher) == 1) kill(launcher, SIGKILL);
    pause();
}

static void finalize_is_forgotten(void) {
    single_out_last_rank();
    exit(0);
}

static void rank_aborts(void) {
    single_out_last_rank();
    MPI_Abort(MPI_COMM_WORLD, 42);
}

static void failure_follows_finalize(void) {
    MPI_Finalize();
    if (rank == size - 1) exit(3);
    usleep(600000);
    puts("results written");
    exit(4);
}

int main(int argc, char **argv) {
    start(argc, argv);
    ON_REQUEST(rank_is_killed);
    ON_REQUEST(supervisor_is_killed);
    ON_REQUEST(launcher_is_killed);
    ON_REQUEST(finalize_is_forgotten);
    ON_REQUEST(rank_aborts);
    ON_REQUEST(failure_follows_finalize);
    return finish();
}
