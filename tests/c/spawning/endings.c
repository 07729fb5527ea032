/* Ways for a job with two children to end. Each process leaves its id in a file. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "family.h"
#include "launcher/traces.h"

static MPI_Comm other_side;

static int is_child(void) { return parent != MPI_COMM_NULL; }

/* Returns on the last rank of one side. The rest wait for it, deaf to SIGTERM. */
static void single_out(int a_child) {
    if (is_child() != a_child || rank < size - 1) MPI_Barrier(other_side);
    leave_file("moment", 0);
}

static void child_is_killed(void) { single_out(1), raise(SIGKILL); }
static void child_aborts(void) { single_out(1), MPI_Abort(WORLD, 42); }
static void child_forgets_finalize(void) { single_out(1), exit(0); }
static void parent_is_killed(void) { single_out(0), raise(SIGKILL); }
static void parent_aborts(void) { single_out(0), MPI_Abort(WORLD, 43); }
static void supervisor_is_killed(void) { single_out(1), kill(getppid(), SIGKILL), pause(); }

static void both_sides_receive(void) {
    leave_file("moment", 0);
    MPI_Recv(NULL, 0, MPI_INT, 0, 70 + is_child(), other_side, MPI_STATUS_IGNORE);
}

static void children_have_left(void) {
    leave_file("moment", 0);
    if (!is_child()) MPI_Recv(NULL, 0, MPI_INT, 0, 72, other_side, MPI_STATUS_IGNORE);
}

static void nobody_connects(void) {
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm never;
    leave_file("moment", 0);
    if (!is_child()) return;
    MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, WORLD, &never);
}

static void a_slow_child(void) {
    if (is_child()) usleep(300000);
    MPI_Barrier(other_side);
}

static void finalize(void) { MPI_Finalize(); }

static void children_outlive_their_parents(void) {
    if (!is_child()) atexit(finalize), exit(0);
    MPI_Comm_disconnect(&parent);
    printf("results ");
    fflush(stdout);
    usleep(300000);
    MPI_Barrier(WORLD);
    printf("of %d\n", rank);
    MPI_Finalize();
    exit(3);
}

int main(int argc, char **argv) {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    start_family(argc, argv);
    other_side = is_child() ? parent : spawn(argv[1], 2, WORLD);
    signal(SIGTERM, SIG_IGN);
    leave_file("process", getpid());
    EQUAL(MPI_Barrier(other_side), MPI_SUCCESS);
    ON_REQUEST(child_is_killed);
    ON_REQUEST(child_aborts);
    ON_REQUEST(child_forgets_finalize);
    ON_REQUEST(parent_is_killed);
    ON_REQUEST(parent_aborts);
    ON_REQUEST(supervisor_is_killed);
    ON_REQUEST(both_sides_receive);
    ON_REQUEST(children_have_left);
    ON_REQUEST(nobody_connects);
    ON_REQUEST(a_slow_child);
    ON_REQUEST(children_outlive_their_parents);
    return finish();
}
