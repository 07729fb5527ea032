/* Shows that the ranks form one job, and prints which MPI's library carries it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "check.h"

static const char *library = "no library";

static int note_library(struct dl_phdr_info *object, size_t bytes, void *unused) {
    (void)bytes, (void)unused;
    const char *path = object->dlpi_name;
    if (strstr(path, "/libmpi.so") || strstr(path, "/libmpich.so") || strstr(path, "/lib/libmpi_abi.so"))
        library = path;
    return 0;
}

static void one_job(void) {
    int sum = 0;
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EQUAL(sum, size * (size - 1) / 2);
}

static void child_runs_alone(void) {
    if (rank == 0) EQUAL(system("./$CHILD"), 0);
    one_job();
}

static void spawns(void) {
    MPI_Comm children;
    MPI_Comm_spawn("true", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &children, MPI_ERRCODES_IGNORE);
}

static long long bytes_received_by_tcp(void) {
    long long total = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++) {
        struct tcp_info info = {0};
        socklen_t length = sizeof info;
        if (getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &length) == 0) total += info.tcpi_bytes_received;
    }
    return total;
}

static void data_goes_by_tcp(void) {
    static int sent[1 << 18], received[1 << 18];
    for (int i = 0; i < LENGTH(sent); i++) sent[i] = i + rank;
    long long before = bytes_received_by_tcp();
    MPI_Sendrecv(sent, LENGTH(sent), MPI_INT, next, 0, received, LENGTH(received), MPI_INT, previous, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    /* The first piece may have arrived before the count was taken. */
    CHECK(bytes_received_by_tcp() - before >= (long long)sizeof received / 2);
    int wrong = 0;
    for (int i = 0; i < LENGTH(received); i++) wrong += received[i] != i + previous;
    EQUAL(wrong, 0);
    MPI_Barrier(MPI_COMM_WORLD);
}

/* ROMIO, which Open MPI opens as a plugin, is written in calls to the MPI's public names. MorphMPI would reject the
   handles in them, so the backend's own MPI_File_open succeeds only if none of them arrives there. */
static void backend_calls_itself(void) {
    void *backend = dlopen(library, RTLD_LAZY | RTLD_NOLOAD), *file = NULL;
    void *world = dlsym(backend, "ompi_mpi_comm_world"), *no_info = dlsym(backend, "ompi_mpi_info_null");
    if (!world) world = (void *)0x44000000, no_info = (void *)0x1c000000;
    int (*open_file)(void *, const char *, int, void *, void **) = dlsym(backend, "PMPI_File_open");
    int (*close_file)(void **) = dlsym(backend, "PMPI_File_close");
    const int create_read_write = 9;
    EQUAL(open_file(world, "file", create_read_write, no_info, &file), 0);
    EQUAL(close_file(&file), 0);
}

int main(int argc, char **argv) {
    start(argc, argv);
    dl_iterate_phdr(note_library, NULL);
    printf("%d ranks over %s\n", size, library);
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Get_library_version(version, &(int){0});
    printf("%s%c", version, '\n'); /* one write: puts makes two, which ranks interleave */
    RUN(one_job);
    ON_REQUEST(child_runs_alone);
    ON_REQUEST(spawns);
    ON_REQUEST(data_goes_by_tcp);
    ON_REQUEST(backend_calls_itself);
    return finish();
}
