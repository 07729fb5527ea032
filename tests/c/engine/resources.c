/* Programs that are demanding in memory, stack, descriptors or pending operations. Each test needs a job of its own. */
#include "check.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static void alltoall_in_place_copies_one_block(void) {
    enum { BLOCK_BYTES = 16 << 20 };
    char *data = malloc((size_t)size * BLOCK_BYTES);
    for (int peer = 0; peer < size; peer++) memset(data + peer * BLOCK_BYTES, rank * size + peer, BLOCK_BYTES);
    long initial_kibibytes = peak_kibibytes();
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data, BLOCK_BYTES, MPI_BYTE, WORLD);
    CHECK(peak_kibibytes() - initial_kibibytes < 2 * (BLOCK_BYTES >> 10));
    for (int peer = 0; peer < size; peer++) {
        EQUAL(data[peer * BLOCK_BYTES], peer * size + rank);
        EQUAL(data[(peer + 1) * BLOCK_BYTES - 1], peer * size + rank);
    }
    free(data);
}

/* With no limit, these polls would let the root send all of its 80 MB. */
static void a_polling_rank_limits_a_root(void) {
    enum { BROADCAST_COUNT = 80000, POLL_COUNT = 80 << 16 };
    int block[250] = {0}, flag, error_count = 0;
    long initial_kibibytes = peak_kibibytes();
    double start_time = MPI_Wtime();
    for (int i = 0; i < POLL_COUNT && rank == 1; i++) MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &flag, MPI_STATUS_IGNORE);
    /* The limit is 32 MiB, and grows by 1 MiB in each second. */
    CHECK(peak_kibibytes() - initial_kibibytes < (44 + MPI_Wtime() - start_time) * 1024);
    for (int i = 0; i < BROADCAST_COUNT; i++) {
        if (rank == 0) block[0] = i;
        MPI_Bcast(block, LENGTH(block), MPI_INT, 0, WORLD);
        error_count += block[0] != i;
    }
    EQUAL(error_count, 0);
}

/* Quadratic progress would take hours. */
static void many_collectives_are_outstanding(void) {
    enum { REQUEST_COUNT = 80000, COMM_COUNT = 4 };
    static int values[REQUEST_COUNT];
    static MPI_Request requests[REQUEST_COUNT];
    MPI_Comm comms[COMM_COUNT];
    for (int i = 0; i < COMM_COUNT; i++) MPI_Comm_dup(WORLD, &comms[i]);
    for (int i = 0; i < REQUEST_COUNT; i++) {
        int comm_index = (i / (REQUEST_COUNT / COMM_COUNT) + rank) % COMM_COUNT;
        int index = i % (REQUEST_COUNT / COMM_COUNT) * COMM_COUNT + comm_index;
        values[index] = index + rank;
        MPI_Iallreduce(MPI_IN_PLACE, &values[index], 1, MPI_INT, MPI_MAX, comms[comm_index], &requests[index]);
    }
    MPI_Wait(&requests[REQUEST_COUNT - 1], MPI_STATUS_IGNORE);
    MPI_Waitall(REQUEST_COUNT, requests, MPI_STATUSES_IGNORE);
    int error_count = 0;
    for (int i = 0; i < REQUEST_COUNT; i++) error_count += values[i] != i + size - 1;
    EQUAL(error_count, 0);
    for (int i = 0; i < COMM_COUNT; i++) MPI_Comm_free(&comms[i]);
}

/* Rank 0 needs only rank 1 for the last broadcast, and rank 2 starts none until that is complete. */
static void a_collective_completes_before_earlier_ones(void) {
    enum { REQUEST_COUNT = 100 };
    MPI_Request requests[REQUEST_COUNT];
    int value = rank;
    if (rank == 2) MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    for (int i = 1; i < REQUEST_COUNT; i++) MPI_Ibarrier(WORLD, &requests[i]);
    MPI_Ibcast(&value, 1, MPI_INT, 1, WORLD, &requests[0]);
    if (rank == 0) MPI_Send(NULL, 0, MPI_INT, 1, 0, WORLD);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    if (rank == 0) MPI_Send(NULL, 0, MPI_INT, 2, 0, WORLD);
    MPI_Waitall(REQUEST_COUNT, requests, MPI_STATUSES_IGNORE);
    EQUAL(value, 1);
}

static void a_send_to_self_is_cancelled_at_once(void) {
    int is_complete, is_cancelled;
    MPI_Request request;
    MPI_Status status;
    MPI_Issend(&rank, 1, MPI_INT, rank, 0, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Request_get_status(request, &is_complete, &status);
    CHECK(is_complete);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &is_cancelled);
    CHECK(is_cancelled);
}

static void a_file_closes_at_the_descriptor_limit(void) {
    MPI_File file;
    MPI_File_open(WORLD, "UFS:descriptor_limit.dat", MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    EQUAL(access("descriptor_limit.dat", F_OK), 0);
    MPI_File_write_at(file, rank * sizeof rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 64});
    while (dup(STDIN_FILENO) >= 0) {}
    FAILS(MPI_File_close(&file), MPI_SUCCESS);
}

enum { NESTING_DEPTH = 20000 };

static void *use_nested_datatype(void *unused) {
    static int sent[2 * NESTING_DEPTH], received[2 * NESTING_DEPTH];
    MPI_Datatype type = MPI_INT, outer_type;
    MPI_Status status;
    MPI_Aint external_bytes;
    int element_count;
    for (int i = 1; i < NESTING_DEPTH; i++) {
        MPI_Datatype members[] = {type, i % 2 ? MPI_FLOAT : MPI_INT};
        MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 2 * i * sizeof(int)}, members, &outer_type);
        if (i > 1) MPI_Type_free(&type);
        type = outer_type;
        sent[2 * i] = i;
    }
    MPI_Type_commit(&type);
    MPI_Sendrecv(sent, 1, type, rank, 0, received, 1, type, rank, 0, WORLD, &status);
    CHECK(memcmp(sent, received, sizeof sent) == 0);
    MPI_Get_elements(&status, type, &element_count);
    EQUAL(element_count, NESTING_DEPTH);
    MPI_Pack_external_size("external32", 1, type, &external_bytes);
    EQUAL(external_bytes, 4 * NESTING_DEPTH);
    MPI_Type_free(&type);
    return unused;
}

static void a_nested_datatype_needs_little_stack(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    EQUAL(pthread_create(&thread, &attributes, use_nested_datatype, NULL), 0);
    pthread_join(thread, NULL);
}

/* The bytes of memory behind the job's file, which is the only regular file of the process that has no link. */
static long get_job_file_bytes(void) {
    struct stat status;
    for (int descriptor = 3; descriptor < 64; descriptor++) {
        if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0) {
            return status.st_blocks * 512;
        }
    }
    return -1;
}

/* For ranks that cannot open each other's descriptors. */
static void windows_use_the_job_file(void) {
    enum { WINDOW_BYTES = 8 << 20 };
    for (int i = 0; i < 4; i++) {
        int local_memory[1] = {0}, *memory = local_memory;
        MPI_Win window;
        if (i % 2) MPI_Win_create(memory, sizeof local_memory, sizeof(int), MPI_INFO_NULL, WORLD, &window);
        else MPI_Win_allocate(WINDOW_BYTES, sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
        if (i % 2 == 0) memset(memory, 1, WINDOW_BYTES);
        MPI_Win_fence(0, window);
        MPI_Put(&rank, 1, MPI_INT, next, 0, 1, MPI_INT, window);
        MPI_Win_fence(0, window);
        EQUAL(memory[0], previous);
        EQUAL(get_job_file_bytes() > WINDOW_BYTES, i % 2 == 0);
        MPI_Win_free(&window);
        MPI_Barrier(WORLD);
    }
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    start(argc, argv);
    ON_REQUEST(alltoall_in_place_copies_one_block);
    ON_REQUEST(a_polling_rank_limits_a_root);
    ON_REQUEST(many_collectives_are_outstanding);
    ON_REQUEST(a_collective_completes_before_earlier_ones);
    ON_REQUEST(a_send_to_self_is_cancelled_at_once);
    ON_REQUEST(a_file_closes_at_the_descriptor_limit);
    ON_REQUEST(a_nested_datatype_needs_little_stack);
    ON_REQUEST(windows_use_the_job_file);
    return finish();
}
