/* The profiler sees each of this program's calls once, and none of MorphMPI's or the backend's. For two ranks. */
#include "check.h"

int calls_of(const char *name);

/* The call must be the only one that the profiler sees meanwhile. */
#define ONCE(name, ...)                                     \
    do {                                                    \
        int all = calls_of(NULL), own = calls_of(#name);    \
        EQUAL(MPI_##name(__VA_ARGS__), MPI_SUCCESS);        \
        EQUAL(calls_of(#name) - own, 1);                    \
        EQUAL(calls_of(NULL) - all, 1);                     \
    } while (0)

static void start_up(void) {
    INTS(((int[]){calls_of("Init"), calls_of("Comm_rank"), calls_of("Comm_size"), calls_of(NULL)}), 1, 1, 1, 3);
}

static void messages(void) {
    int values[2] = {rank, -1};
    MPI_Comm comm;
    MPI_Request requests[2];
    ONCE(Comm_dup, MPI_COMM_WORLD, &comm);
    ONCE(Irecv, &values[1], 1, MPI_INT, previous, 0, comm, &requests[0]);
    ONCE(Isend, &values[0], 1, MPI_INT, next, 0, comm, &requests[1]);
    ONCE(Waitall, 2, requests, MPI_STATUSES_IGNORE);
    INTS(values, rank, previous);
    ONCE(Allreduce, MPI_IN_PLACE, values, 2, MPI_INT, MPI_SUM, comm);
    INTS(values, 1, 1);
    ONCE(Comm_free, &comm);
}

static void files(void) {
    int values[2] = {10 + rank, 20 + rank};
    MPI_File file;
    MPI_Datatype alternate;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &alternate);
    ONCE(Type_commit, &alternate);
    ONCE(File_open, MPI_COMM_WORLD, "file", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, rank * sizeof(int), MPI_INT, alternate, "native", MPI_INFO_NULL);
    ONCE(File_write_all, file, values, 2, MPI_INT, MPI_STATUS_IGNORE);
    ONCE(File_close, &file);
    ONCE(Type_free, &alternate);

    int file_data[4] = {0};
    ONCE(Barrier, MPI_COMM_WORLD);
    ONCE(File_open, MPI_COMM_WORLD, "file", MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    ONCE(File_read_at_all, file, 0, file_data, 4, MPI_INT, MPI_STATUS_IGNORE);
    ONCE(File_close, &file);
    INTS(file_data, 10, 11, 20, 21);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(start_up);
    RUN(messages);
    RUN(files);
    int before = calls_of(NULL);
    MPI_Finalize();
    EQUAL(calls_of(NULL), before);
    return finish();
}
