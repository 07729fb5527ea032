/* Dynamic processes. A child reports its backend and its arguments, and the parents check them. */
#include <stdio.h>
#include <string.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD

static char *self;

typedef struct {
    char library[MPI_MAX_LIBRARY_VERSION_STRING], arguments[64], name[MPI_MAX_OBJECT_NAME];
    int application, same_handle;
} Report;

static int child(MPI_Comm parent, char **argv) {
    static Report report;
    MPI_Comm again;
    int length, *application, me;
    MPI_Get_library_version(report.library, &length);
    MPI_Comm_get_name(parent, report.name, &length);
    while (*++argv) strcat(strcat(report.arguments, *argv), "|");
    MPI_Comm_get_attr(WORLD, MPI_APPNUM, &application, &length);
    MPI_Comm_get_parent(&again);
    MPI_Comm_rank(parent, &me);
    report.application = *application, report.same_handle = again == parent;
    MPI_Send(&report, sizeof report, MPI_BYTE, 0, me, parent);
    MPI_Comm_disconnect(&parent);
    MPI_Comm_get_parent(&again);
    MPI_Finalize();
    return again != MPI_COMM_NULL;
}

static void hear(MPI_Comm children, int which, int application, const char *arguments) {
    static Report report;
    static char library[MPI_MAX_LIBRARY_VERSION_STRING];
    if (rank != 0) return;
    MPI_Recv(&report, sizeof report, MPI_BYTE, which, which, children, MPI_STATUS_IGNORE);
    MPI_Get_library_version(library, &(int){0});
    TEXT(report.library, library);
    TEXT(report.arguments, arguments);
    TEXT(report.name, "MPI_COMM_PARENT");
    CHECK(report.application == application && report.same_handle);
}

static void one_command(void) {
    char *arguments[] = {"two words", "$HOME", NULL};
    int codes[] = {-1, -1, -1}, count, is_root = rank == size - 1;
    MPI_Comm children;
    MPI_Comm_spawn(is_root ? self : (char *)24, is_root ? arguments : (char **)24, is_root ? 2 : -5, MPI_INFO_NULL,
                   size - 1, WORLD, &children, codes);
    INTS(codes, MPI_SUCCESS, MPI_SUCCESS, -1);
    MPI_Comm_remote_size(children, &count);
    EQUAL(count, 2);
    hear(children, 0, 0, "two words|$HOME|");
    hear(children, 1, 0, "two words|$HOME|");
    MPI_Comm_disconnect(&children);
    CHECK(children == MPI_COMM_NULL);
}

static void several_commands(void) {
    char *commands[] = {self, self}, *first[] = {NULL}, *second[] = {"b", NULL}, **arguments[] = {first, second};
    MPI_Info hints[] = {MPI_INFO_NULL, MPI_INFO_NULL};
    MPI_Comm children;
    MPI_Comm_spawn_multiple(2, commands, arguments, (int[]){1, 1}, hints, 0, WORLD, &children, MPI_ERRCODES_IGNORE);
    hear(children, 0, 0, "");
    hear(children, 1, 1, "b|");
    MPI_Comm_disconnect(&children);
}

static void ports_and_names(void) {
    char port[MPI_MAX_PORT_NAME] = "";
    MPI_Comm other;
    int heard = -1;
    if (rank == 0) MPI_Open_port(MPI_INFO_NULL, port), MPI_Publish_name("morphmpi-test", MPI_INFO_NULL, port);
    MPI_Barrier(WORLD);
    if (rank == 1) MPI_Lookup_name("morphmpi-test", MPI_INFO_NULL, port);
    if (rank == 0) MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other);
    else MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other);
    MPI_Sendrecv(&rank, 1, MPI_INT, 0, 0, &heard, 1, MPI_INT, 0, 0, other, MPI_STATUS_IGNORE);
    EQUAL(heard, 1 - rank);
    MPI_Comm_disconnect(&other);
    if (rank == 0) MPI_Unpublish_name("morphmpi-test", MPI_INFO_NULL, port), MPI_Close_port(port);
}

static void the_roots_mistake_reaches_every_rank(void) {
    MPI_Comm children;
    return_errors();
    FAILS(MPI_Comm_spawn(self, MPI_ARGV_NULL, -1, MPI_INFO_NULL, 0, WORLD, &children, MPI_ERRCODES_IGNORE),
          rank == 0 ? MPI_ERR_ARG : MPI_ERR_SPAWN);
}

int main(int argc, char **argv) {
    MPI_Comm parent;
    self = argv[0];
    MPI_Init(&argc, &argv);
    MPI_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL) return child(parent, argv);
    start(argc, argv);
    RUN(one_command);
    RUN(several_commands);
    RUN(ports_and_names);
    RUN(the_roots_mistake_reaches_every_rank);
    return finish();
}
