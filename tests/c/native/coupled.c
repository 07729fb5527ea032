/* One job runs two builds of this program: with MorphMPI, and with the backend itself. Their collectives must match. */
#include "../check.h"

#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

/* An unmatched collective shifts all later ones, so this gives a wrong sum or hangs. */
static void check_allreduce(MPI_Comm comm) {
    int sum = 0;
    MPI_Allreduce(&(int){1}, &sum, 1, MPI_INT, MPI_SUM, comm);
    EQUAL(sum, size);
}

static void check_and_free_comm(MPI_Comm comm) {
    check_allreduce(comm);
    MPI_Comm_free(&comm);
    check_allreduce(WORLD);
}

static void create_communicators(void) {
    MPI_Comm comm, intercomm;
    MPI_Group group;
    check_allreduce(WORLD);
    MPI_Comm_dup(WORLD, &comm), check_and_free_comm(comm);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm), check_and_free_comm(comm);
    MPI_Comm_group(WORLD, &group);
    MPI_Comm_create_group(WORLD, group, 3, &comm), check_and_free_comm(comm);
    MPI_Group_free(&group);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, next, 4, &intercomm);
    MPI_Intercomm_merge(intercomm, rank, &comm), check_and_free_comm(comm);
    MPI_Comm_free(&intercomm);
    MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, &rank, 1, &next, &rank, MPI_INFO_NULL, 0, &comm);
    check_and_free_comm(comm);
}

static void create_distributed_graph(void) {
    MPI_Comm comm;
    MPI_Dist_graph_create(WORLD, 1, &rank, &(int){1}, &next, &rank, MPI_INFO_NULL, 0, &comm);
    check_and_free_comm(comm);
}

/* MPICH 4.0 gets this pair wrong only for large values, and selects its algorithm by the kind of operation. */
static void reduce_unsigned_vectors(void) {
    enum { COUNT = 1024 };
    unsigned long values[COUNT], maxima[COUNT];
    for (int form = 0; form < 3; form++) {
        int mismatch_count = 0;
        MPI_Request request;
        for (int i = 0; i < COUNT; i++) values[i] = i + (rank + i) % size, maxima[i] = 0;
        if (form == 0) MPI_Allreduce(values, maxima, COUNT, MPI_UNSIGNED_LONG, MPI_MAX, WORLD);
        if (form == 1) MPI_Reduce(values, maxima, COUNT, MPI_UNSIGNED_LONG, MPI_MAX, 0, WORLD);
        if (form == 2) MPI_Iallreduce(values, maxima, COUNT, MPI_UNSIGNED_LONG, MPI_MAX, WORLD, &request);
        if (form == 2) MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int i = 0; i < COUNT; i++) mismatch_count += maxima[i] != (unsigned long)(i + size - 1);
        if (form != 1 || rank == 0) EQUAL(mismatch_count, 0);
    }
}

static void reduce_large_unsigned_values(void) {
    unsigned values[] = {rank ? 1 : 1u << 31, 0};
    MPI_Allreduce(MPI_IN_PLACE, values, 2, MPI_UNSIGNED, MPI_MAX, WORLD);
    EQUAL(values[0], 1u << 31);
}

/* The MorphMPI rank has a base that MPICH 4 over UCX would move, and the ranks have different units. */
static void create_windows(void) {
    _Alignas(16) static int memory[8];
    for (int is_allocated = 0; is_allocated < 2; is_allocated++) {
        int *base = memory + (rank == 0);
        MPI_Win window;
        if (is_allocated) MPI_Win_allocate(16, rank ? 1 : 4, MPI_INFO_NULL, WORLD, &base, &window);
        else MPI_Win_create(base, 16, rank ? 1 : 4, MPI_INFO_NULL, WORLD, &window);
        check_allreduce(WORLD);
        base[2] = -1;
        MPI_Win_fence(0, window);
        MPI_Put(&rank, 1, MPI_INT, next, next ? 8 : 2, 1, MPI_INT, window);
        MPI_Win_fence(0, window);
        EQUAL(base[2], previous);
        MPI_Win_free(&window);
    }
}

static void write_file(void) {
    int value = -1;
    MPI_File file;
    MPI_File_open(WORLD, "shared.dat", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_write_at_all(file, rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file), check_allreduce(WORLD), MPI_File_sync(file);
    MPI_File_read_at_all(file, next, &value, 1, MPI_INT, MPI_STATUS_IGNORE);
    EQUAL(value, next);
    MPI_File_close(&file);
}

#if HAS_MPI_4_CALLS
static void start_persistent_requests(void) {
    int sum = 1, received = -1;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Allreduce_init(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
    if (rank == 0) MPI_Psend_init(&size, 1, 1, MPI_INT, next, 0, WORLD, MPI_INFO_NULL, &requests[1]);
    else MPI_Precv_init(&received, 1, 1, MPI_INT, previous, 0, WORLD, MPI_INFO_NULL, &requests[1]);
    MPI_Startall(2, requests);
    if (rank == 0) MPI_Pready(0, requests[1]);
    MPI_Waitall(2, requests, statuses);
    INTS(((int[]){sum, received}), size, rank ? size : -1);
    MPI_Request_free(&requests[0]), MPI_Request_free(&requests[1]);
}

static void create_from_session(void) {
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "coupled", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    check_and_free_comm(comm);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
}
#endif

/* The job's two builds start one native child. */
static void spawn_child(void) {
    int error_codes[] = {-1, -1};
    MPI_Comm children;
    MPI_Comm_spawn(getenv("NATIVE_PROGRAM"), MPI_ARGV_NULL, 1, MPI_INFO_NULL, 1, WORLD, &children, error_codes);
    INTS(error_codes, MPI_SUCCESS, -1);
    MPI_Comm_disconnect(&children);
    check_allreduce(WORLD);
}

int main(int argc, char **argv) {
    MPI_Comm parent;
    start(argc, argv);
    MPI_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL) return MPI_Comm_disconnect(&parent), MPI_Finalize();
    RUN(create_communicators);
    RUN(reduce_unsigned_vectors);
    RUN(create_windows);
    RUN(write_file);
#if HAS_MPI_4_CALLS
    RUN(start_persistent_requests);
    RUN(create_from_session);
#endif
    ON_REQUEST(create_distributed_graph);
    ON_REQUEST(reduce_large_unsigned_values);
    ON_REQUEST(spawn_child);
    return finish();
}
