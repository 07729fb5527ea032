/* The engine's files, on three ranks: pointers, atomicity, external32 and faults. */
#include "check.h"
#include "deny.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

enum { INT = sizeof(int), SCRATCH = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MANY = 1 << 18 };

static MPI_File file;
static int many[MANY];

static int open_file(const char *name, int mode) { return MPI_File_open(WORLD, name, mode, MPI_INFO_NULL, &file); }

/* Shows every `stride`th int, from the int `first` on. */
static void view_ints(int first, int stride) {
    MPI_Datatype spaced;
    MPI_Type_create_resized(MPI_INT, 0, stride * INT, &spaced);
    EQUAL(MPI_File_set_view(file, first * INT, MPI_INT, committed(spaced), "native", MPI_INFO_NULL), MPI_SUCCESS);
    MPI_Type_free(&spaced);
}

static void the_shared_pointer_loses_no_write(void) {
    enum { EACH = 300 };
    int seen[3] = {0};
    MPI_Offset position;
    MPI_Status status;
    open_file("shared", SCRATCH);
    view_ints(0, 1);
    MPI_File_write_ordered_begin(file, (int[]){rank, rank}, rank, MPI_INT);
    FAILS(MPI_File_write_ordered_begin(file, &rank, 1, MPI_INT), MPI_ERR_IO);
    MPI_File_write_ordered_end(file, many, &status);
    EQUAL(count_of(&status, MPI_INT), rank);
    for (int i = 0; i < EACH; i++) MPI_File_write_shared(file, &rank, 1, MPI_INT, IGNORE);
    MPI_File_seek_shared(file, -1, MPI_SEEK_END);
    MPI_File_get_position_shared(file, &position);
    EQUAL(position, 2 + 3 * EACH);
    MPI_File_read_at(file, 0, many, MANY, MPI_INT, &status);
    EQUAL(count_of(&status, MPI_INT), 3 + 3 * EACH);
    INTS(many, 1, 2, 2);
    for (int i = 0; i < 3 * EACH; i++) seen[many[3 + i]]++;
    INTS(seen, EACH, EACH, EACH);
    MPI_File_close(&file);
}

static void atomic_accesses_never_mix(void) {
    enum { PIECES = 200 };
    int torn = 0;
    open_file("atomic", SCRATCH);
    MPI_File_set_size(file, 2 * PIECES * INT);
    view_ints(0, 2);
    MPI_File_set_atomicity(file, 1);
    for (int turn = 0; turn < 50; turn++) {
        for (int i = 0; i < PIECES; i++) many[i] = turn * size + rank;
        MPI_File_write_at(file, 0, many, PIECES, MPI_INT, IGNORE);
        MPI_File_read_at(file, 0, many, PIECES, MPI_INT, IGNORE);
        for (int i = 0; i < PIECES; i++) torn += many[i] != many[0];
    }
    EQUAL(torn, 0);
    MPI_File_close(&file);
}

static void external32_scales_the_view(void) {
    long values[3] = {rank - 1, 256 * rank};
    unsigned char bytes[24];
    MPI_Datatype column;
    MPI_Aint extent;
    MPI_Status status;
    open_file("external", SCRATCH);
    MPI_Type_vector(2, 1, 3, MPI_LONG, &column);
    MPI_File_set_view(file, 4 * rank, MPI_LONG, committed(column), "external32", MPI_INFO_NULL);
    MPI_File_get_type_extent(file, column, &extent);
    EQUAL(extent, 16);
    MPI_File_write_all(file, values, 2, MPI_LONG, &status);
    EQUAL(count_of(&status, MPI_LONG), 2);
    FAILS(MPI_File_write_all(file, &(long){1L << 40}, rank == 1, MPI_LONG, IGNORE),
          rank == 1 ? MPI_ERR_CONVERSION : MPI_ERR_IO);
    memset(values, 0, sizeof values);
    MPI_File_read_at(file, 0, values, 3, MPI_LONG, &status);
    CHECK(values[0] == rank - 1 && values[1] == 256 * rank);
    EQUAL(count_of(&status, MPI_LONG), rank == 2 ? 2 : 3);
    view_ints(0, 1);
    MPI_File_read(file, bytes, 6, MPI_INT, IGNORE);
    CHECK(memcmp(bytes, "\xff\xff\xff\xff\0\0\0\0\0\0\0\1\0\0\0\0\0\0\1\0\0\0\2\0", sizeof bytes) == 0);
    MPI_Type_free(&column);
    MPI_File_close(&file);
}

static void opening_fails_on_every_rank(void) {
    char text[MPI_MAX_ERROR_STRING];
    int length, error = open_file("absent", MPI_MODE_RDONLY);
    FAILS(error, MPI_ERR_NO_SUCH_FILE);
    MPI_Error_string(error, text, &length);
    CHECK(strstr(text, "absent: No such file"));
    FAILS(open_file(rank == 2 ? "absent" : "/dev/null", MPI_MODE_RDONLY), MPI_ERR_NO_SUCH_FILE);
    FAILS(open_file("/dev/null", MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_EXCL), MPI_ERR_FILE_EXISTS);
    FAILS(open_file(".", MPI_MODE_RDONLY), MPI_ERR_BAD_FILE);
    FAILS(open_file("new", MPI_MODE_RDONLY | MPI_MODE_CREATE), MPI_ERR_AMODE);
    FAILS(open_file("new", rank ? MPI_MODE_RDWR : SCRATCH), MPI_ERR_NOT_SAME);
    FAILS(MPI_File_delete("new", MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE);
}

static void a_denied_file(void) {
    enum { NOBODY = 65534 };
    int was_root = geteuid() == 0;
    if (rank == 0) CHECK(fclose(fopen("denied", "w")) == 0 && chmod("denied", 0) == 0);
    MPI_Barrier(WORLD);
    /* Root is denied nothing. */
    if (was_root) EQUAL(seteuid(NOBODY), 0);
    FAILS(open_file("denied", MPI_MODE_RDONLY), MPI_ERR_ACCESS);
    FAILS(open_file(rank == 1 ? "denied" : "/dev/null", MPI_MODE_WRONLY), MPI_ERR_ACCESS);
    if (was_root) EQUAL(seteuid(0), 0);
    if (rank == 0) EQUAL(MPI_File_delete("denied", MPI_INFO_NULL), MPI_SUCCESS);
}

static void misuse(void) {
    open_file("/dev/null", MPI_MODE_RDONLY);
    FAILS(MPI_File_write_all(file, &rank, 1, MPI_INT, IGNORE), MPI_ERR_READ_ONLY);
    FAILS(MPI_File_read_at(file, -1, many, 1, MPI_INT, IGNORE), MPI_ERR_ARG);
    FAILS(MPI_File_read_all_end(file, many, IGNORE), MPI_ERR_IO);
    FAILS(MPI_File_seek(file, -1, MPI_SEEK_CUR), MPI_ERR_ARG);
    FAILS(MPI_File_set_view(file, 0, MPI_DOUBLE, MPI_INT, "native", MPI_INFO_NULL), MPI_ERR_IO);
    MPI_Datatype backwards;
    MPI_Type_create_indexed_block(2, 1, (int[]){1, 0}, MPI_INT, &backwards);
    FAILS(MPI_File_set_view(file, 0, MPI_INT, committed(backwards), "native", MPI_INFO_NULL), MPI_ERR_IO);
    FAILS(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "cuneiform", MPI_INFO_NULL), MPI_ERR_UNSUPPORTED_DATAREP);
    view_ints(0, 4);
    FAILS(MPI_File_read_at(file, 1LL << 60, many, 1, MPI_INT, IGNORE), MPI_ERR_ARG);
    MPI_File_close(&file);
    open_file("/dev/null", MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL);
    FAILS(MPI_File_read_shared(file, many, 1, MPI_INT, IGNORE), MPI_ERR_ACCESS);
    FAILS(MPI_File_write(file, &rank, 1, MPI_INT, IGNORE), MPI_ERR_UNSUPPORTED_OPERATION);
    MPI_File_close(&file);
}

static void a_full_disk(void) {
    MPI_Request request;
    open_file("/dev/full", MPI_MODE_WRONLY);
    FAILS(MPI_File_write(file, many, 1, MPI_INT, IGNORE), MPI_ERR_NO_SPACE);
    FAILS(MPI_File_iwrite_shared(file, many, 1, MPI_INT, &request), MPI_ERR_NO_SPACE);
    FAILS(MPI_File_write_ordered(file, many, rank == 1, MPI_INT, IGNORE), MPI_ERR_NO_SPACE);
    FAILS(MPI_File_write_at_all_begin(file, 0, many, rank == 2, MPI_INT), MPI_ERR_NO_SPACE);
    view_ints(rank, size);
    FAILS(MPI_File_write_all(file, many, MANY, MPI_INT, IGNORE), MPI_ERR_NO_SPACE);
    EQUAL(MPI_File_close(&file), MPI_SUCCESS);
}

/* One rank's limit on file sizes cuts a write short, which may hold the other ranks' data. */
static void a_short_write(void) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    open_file("short", SCRATCH);
    if (rank == 1) setrlimit(RLIMIT_FSIZE, &(struct rlimit){MANY * INT - 100, usual.rlim_max});
    int alone = MPI_File_write(file, many, MANY, MPI_INT, IGNORE);
    view_ints(rank, size);
    int together = MPI_File_write_all(file, many, MANY, MPI_INT, IGNORE);
    setrlimit(RLIMIT_FSIZE, &usual);
    FAILS(alone, rank == 1 ? MPI_ERR_QUOTA : MPI_SUCCESS);
    FAILS(together, MPI_ERR_QUOTA);
    MPI_File_close(&file);
}

/* The device fails after it has accepted the data, and one rank learns of it. The fault lasts as long as the thread. */
static void *fail_to_close(void *unused) {
    open_file("delayed", MPI_MODE_CREATE | MPI_MODE_WRONLY);
    EQUAL(MPI_File_write_ordered(file, &rank, 1, MPI_INT, IGNORE), MPI_SUCCESS);
    if (rank == 2) EQUAL(deny(SYS_fdatasync, EIO) || deny(SYS_sync_file_range, EIO), 0);
    FAILS(MPI_File_sync(file), MPI_ERR_IO);
    FAILS(MPI_File_close(&file), MPI_ERR_IO);
    return unused;
}

static void a_delayed_error(void) {
    pthread_t thread;
    EQUAL(pthread_create(&thread, NULL, fail_to_close, NULL) || pthread_join(thread, NULL), 0);
    CHECK(file == MPI_FILE_NULL);
    if (rank == 0) EQUAL(unlink("delayed"), 0);
}

/* Long writes have their blocks allocated first, which must show neither in the size nor in the bytes around them. */
static void long_writes_leave_the_rest_alone(void) {
    MPI_Offset bytes, start = (rank * (MANY + 1LL) + 1) * INT;
    int before = 0;
    open_file("long", SCRATCH);
    MPI_File_write_at_all(file, start - INT, &(int){-1}, 1, MPI_INT, IGNORE);
    for (int i = 0; i < MANY; i++) many[i] = rank;
    EQUAL(MPI_File_write_at_all(file, start, many, MANY, MPI_INT, IGNORE), MPI_SUCCESS);
    MPI_File_get_size(file, &bytes);
    EQUAL(bytes, size * (MANY + 1) * INT);
    MPI_File_read_at(file, start - INT, &before, 1, MPI_INT, IGNORE);
    EQUAL(before, -1);
    MPI_File_close(&file);
}

static long writes_so_far(void) {
    long count = -1;
    FILE *counters = fopen("/proc/self/io", "r");
    CHECK(fscanf(counters, "rchar: %*d wchar: %*d syscr: %*d syscw: %ld", &count) == 1);
    fclose(counters);
    return count;
}

static void interleaved_pieces_become_few_writes(void) {
    open_file("interleaved", SCRATCH);
    view_ints(rank, size);
    long before = writes_so_far();
    EQUAL(MPI_File_write_all(file, many, MANY, MPI_INT, IGNORE), MPI_SUCCESS);
    EQUAL(writes_so_far() - before, 2);
    MPI_File_close(&file);
}

int main(int argc, char **argv) {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &(int){0});
    start(argc, argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
    RUN(the_shared_pointer_loses_no_write);
    RUN(atomic_accesses_never_mix);
    RUN(external32_scales_the_view);
    RUN(opening_fails_on_every_rank);
    RUN(misuse);
    RUN(a_full_disk);
    RUN(a_short_write);
    RUN(interleaved_pieces_become_few_writes);
    RUN(long_writes_leave_the_rest_alone);
    RUN(a_denied_file);
    RUN(a_delayed_error);
    return finish();
}
