/* Windows and files. */
#include <string.h>

#include "breadth.h"

static MPI_Win window;
static MPI_File file;
static char *base;

static int target(void) { return (rank + 1) % ranks; }

static void allocate(void) {
    MPI_Win_allocate(size + sizeof(double), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    memset(base, 0, size + sizeof(double));
    MPI_Win_fence(0, window);
}

static void create(void) {
    base = (char *)in;
    MPI_Win_create(base, size + sizeof(double), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
}

static void expose(void) { MPI_Win_create(out, size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window); }
static void free_window(void) { MPI_Win_free(&window); }

static void read_and_free(void) {
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    memmove(in, base, size);
    free_window();
}

static void put(void) {
    MPI_Put(out, size, MPI_BYTE, target(), 0, size, MPI_BYTE, window);
    MPI_Win_fence(0, window);
}

static void accumulate(void) {
    MPI_Accumulate(out, doubles, MPI_DOUBLE, target(), 0, doubles, MPI_DOUBLE, MPI_MAX, window);
    MPI_Win_fence(0, window);
}

static void locked_get(void) {
    MPI_Win_lock(MPI_LOCK_SHARED, target(), 0, window);
    MPI_Get(in, size, MPI_BYTE, target(), 0, size, MPI_BYTE, window);
    MPI_Win_unlock(target(), window);
}

static void make_counter(void) {
    MPI_Win_allocate(sizeof(long), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    MPI_Win_lock_all(0, window);
}

static void fetch_and_op(void) {
    long one = 1, before;
    MPI_Fetch_and_op(&one, &before, MPI_LONG, 0, 0, MPI_SUM, window);
    MPI_Win_flush(0, window);
}

static void free_counter(void) { MPI_Win_unlock_all(window), free_window(); }
static void win_allocate(void) { allocate(), free_window(); }
static void win_create(void) { create(), free_window(); }

const struct bench windows[] = {
    {"put-allocated", BYTES, put, allocate, read_and_free},
    {"put-created", BYTES, put, create, read_and_free},
    {"accumulate-allocated", BYTES, accumulate, allocate, read_and_free},
    {"accumulate-created", BYTES, accumulate, create, read_and_free},
    {"get-locked", BYTES, locked_get, expose, free_window},
    {"fetch-and-op", NONE, fetch_and_op, make_counter, free_counter},
    {"win-allocate", NONE, win_allocate, NULL, NULL},
    {"win-create", NONE, win_create, NULL, NULL},
    {0},
};

static MPI_Offset place(void) { return (MPI_Offset)rank * size; }

static void open_file(void) {
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    MPI_File_open(MPI_COMM_WORLD, "breadth.data", mode, MPI_INFO_NULL, &file);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
}

/* Some MPIs return before the file is deleted. */
static void close_file(void) { MPI_File_close(&file), MPI_Barrier(MPI_COMM_WORLD); }
static void write_at(void) { MPI_File_write_at(file, place(), out, size, MPI_BYTE, MPI_STATUS_IGNORE); }
static void write_all(void) { MPI_File_write_at_all(file, place(), out, size, MPI_BYTE, MPI_STATUS_IGNORE); }
static void read_all(void) { MPI_File_read_at_all(file, place(), in, size, MPI_BYTE, MPI_STATUS_IGNORE); }
static void open_and_write(void) { open_file(), write_all(); }
static void read_and_close(void) { read_all(), close_file(); }
static void open_and_close(void) { open_file(), close_file(); }

/* The ranks take turns in the file, with up to 64 doubles each. */
static void open_striped(void) {
    MPI_Datatype stripe, tile;
    int width = doubles < 64 ? doubles : 64;
    MPI_Type_contiguous(width, MPI_DOUBLE, &stripe);
    MPI_Type_create_resized(stripe, 0, ranks * width * sizeof(double), &tile);
    MPI_Type_commit(&tile);
    open_file();
    MPI_File_set_view(file, rank * width * sizeof(double), MPI_DOUBLE, tile, "native", MPI_INFO_NULL);
    MPI_Type_free(&stripe), MPI_Type_free(&tile);
}

static void write_striped(void) { MPI_File_write_at_all(file, 0, out, doubles, MPI_DOUBLE, MPI_STATUS_IGNORE); }

static void close_striped(void) {
    MPI_File_read_at_all(file, 0, in, doubles, MPI_DOUBLE, MPI_STATUS_IGNORE);
    close_file();
}

const struct bench files[] = {
    {"write-at", BYTES, write_at, open_file, read_and_close},
    {"write-all", BYTES, write_all, open_file, read_and_close},
    {"read-all", BYTES, read_all, open_and_write, close_file},
    {"write-striped", BYTES, write_striped, open_striped, close_striped},
    {"file-open", NONE, open_and_close, NULL, NULL},
    {0},
};
