/* A profiler that counts calls. It wraps those that the program makes, and those that MPI-IO is written in. */
#include <mpi.h>
#include <string.h>

static const char *seen[10000];
static int total;

/* How often `name` was called; with a null pointer, all calls. */
int calls_of(const char *name) {
    int count = 0;
    for (int i = 0; i < total; i++) count += !name || strcmp(seen[i], name) == 0;
    return count;
}

#define WRAP(name, parameters, ...)                                     \
    int MPI_##name parameters {                                         \
        if (total < (int)(sizeof seen / sizeof *seen)) seen[total++] = #name; \
        return PMPI_##name(__VA_ARGS__);                                \
    }

WRAP(Init, (int *argc, char ***argv), argc, argv)
WRAP(Comm_rank, (MPI_Comm comm, int *rank), comm, rank)
WRAP(Comm_size, (MPI_Comm comm, int *size), comm, size)
WRAP(Comm_dup, (MPI_Comm comm, MPI_Comm *copy), comm, copy)
WRAP(Comm_free, (MPI_Comm * comm), comm)
WRAP(Barrier, (MPI_Comm comm), comm)
WRAP(Bcast, (void *data, int count, MPI_Datatype type, int root, MPI_Comm comm), data, count, type, root, comm)
WRAP(Allreduce, (const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm), from, to, count,
     type, op, comm)
WRAP(Isend, (const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request), data,
     count, type, to, tag, comm, request)
WRAP(Irecv, (void *data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Request *request), data,
     count, type, from, tag, comm, request)
WRAP(Waitall, (int count, MPI_Request *requests, MPI_Status *statuses), count, requests, statuses)
WRAP(Type_commit, (MPI_Datatype * type), type)
WRAP(Type_free, (MPI_Datatype * type), type)
WRAP(Info_create, (MPI_Info * info), info)
WRAP(Info_set, (MPI_Info info, const char *key, const char *value), info, key, value)
WRAP(File_open, (MPI_Comm comm, const char *name, int mode, MPI_Info info, MPI_File *file), comm, name, mode, info, file)
WRAP(File_write_all, (MPI_File file, const void *data, int count, MPI_Datatype type, MPI_Status *status), file, data,
     count, type, status)
WRAP(File_read_at_all, (MPI_File file, MPI_Offset at, void *data, int count, MPI_Datatype type, MPI_Status *status),
     file, at, data, count, type, status)
WRAP(File_close, (MPI_File * file), file)
