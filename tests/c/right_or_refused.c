/* Windows and external32 files cannot use the core's arithmetic or conversions: each datatype is right, or refused. */
#include <string.h>

#include "check.h"

#define ROW(type, op) {type, op, #type}

enum { COUNT = 4, MOST = 32 * COUNT };

static const struct {
    MPI_Datatype type;
    MPI_Op op;
    const char *name;
} rows[] = {
    ROW(MPI_INT, MPI_SUM), ROW(MPI_DOUBLE, MPI_SUM), ROW(MPI_LONG, MPI_MAX), ROW(MPI_UNSIGNED_LONG, MPI_MAX),
    ROW(MPI_UINT8_T, MPI_SUM), ROW(MPI_WCHAR, MPI_REPLACE), ROW(MPI_C_BOOL, MPI_REPLACE), ROW(MPI_INTEGER, MPI_SUM),
    ROW(MPI_INTEGER16, MPI_SUM), ROW(MPI_REAL, MPI_PROD), ROW(MPI_REAL2, MPI_SUM), ROW(MPI_REAL16, MPI_SUM),
    ROW(MPI_COMPLEX, MPI_PROD), ROW(MPI_DOUBLE_COMPLEX, MPI_SUM), ROW(MPI_COMPLEX32, MPI_SUM),
    ROW(MPI_2DOUBLE_PRECISION, MPI_MAXLOC),
};

/* As reals of any width, these bytes are ordinary numbers. */
static void fill(unsigned char *bytes, int seed) {
    for (int i = 0; i < MOST; i++) bytes[i] = i % 2 ? 0x3f + (i / 2 + seed) % 2 : 37 * i + 101 * seed;
}

/* The first two rows are never refused. */
static int served(int error, int row, int refusal) {
    if (error != MPI_SUCCESS) FAILS(error, refusal), CHECK(row > 1);
    return error == MPI_SUCCESS;
}

static void accumulates(void) {
    _Alignas(16) unsigned char operand[MOST], expected[MOST], old[MOST], *cells;
    MPI_Win window;
    MPI_Win_allocate(MOST, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    for (int turn = 0; turn < 3 * LENGTH(rows); turn++) {
        int row = turn / 3, count = turn % 3 == 2 ? 1 : COUNT, bytes, error;
        MPI_Datatype type = rows[row].type, whole;
        MPI_Op op = rows[row].op;
        context("%s, form %d", rows[row].name, turn % 3);
        fill(operand, 1), fill(cells, 2), fill(expected, 2);
        MPI_Type_size(type, &bytes), MPI_Type_contiguous(COUNT, type, &whole), MPI_Type_commit(&whole);
        if (op == MPI_REPLACE) memcpy(expected, operand, count * bytes);
        else MPI_Reduce_local(operand, expected, count, type, op);
        MPI_Win_fence(0, window);
        if (turn % 3 == 0) error = MPI_Accumulate(operand, COUNT, type, next, 0, COUNT, type, op, window);
        else if (turn % 3 == 1) error = MPI_Accumulate(operand, 1, whole, next, 0, 1, whole, op, window);
        else error = MPI_Fetch_and_op(operand, old, type, next, 0, op, window);
        MPI_Win_fence(0, window);
        if (served(error, row, MPI_ERR_UNSUPPORTED_OPERATION)) CHECK(!memcmp(cells, expected, MOST));
        MPI_Type_free(&whole);
    }
    MPI_Win_free(&window);
}

static int transfer(MPI_File file, int form, int writes, void *data, MPI_Datatype type) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;
    int error;
    if (form == 0 && writes) error = MPI_File_write_at(file, 0, data, COUNT, type, &status);
    else if (form == 0) error = MPI_File_read_at(file, 0, data, COUNT, type, &status);
    else if (form == 1 && writes) error = MPI_File_write_at_all(file, 0, data, COUNT, type, &status);
    else if (form == 1) error = MPI_File_read_at_all(file, 0, data, COUNT, type, &status);
    else if (form == 2 && writes) error = MPI_File_iwrite_at(file, 0, data, COUNT, type, &request);
    else if (form == 2) error = MPI_File_iread_at(file, 0, data, COUNT, type, &request);
    else if (form == 3 && writes) error = MPI_File_iwrite_at_all(file, 0, data, COUNT, type, &request);
    else if (form == 3) error = MPI_File_iread_at_all(file, 0, data, COUNT, type, &request);
    else if (form == 4 && writes) error = MPI_File_write_shared(file, data, COUNT, type, &status);
    else if (form == 4) error = MPI_File_read_shared(file, data, COUNT, type, &status);
    else if (form == 5 && writes) error = MPI_File_write_ordered(file, data, COUNT, type, &status);
    else if (form == 5) error = MPI_File_read_ordered(file, data, COUNT, type, &status);
    else if (form == 6 && writes) error = MPI_File_iwrite_shared(file, data, COUNT, type, &request);
    else if (form == 6) error = MPI_File_iread_shared(file, data, COUNT, type, &request);
    else if (writes) error = MPI_File_write_all_begin(file, data, COUNT, type);
    else error = MPI_File_read_all_begin(file, data, COUNT, type);
    if (form == 7 && !error && writes) MPI_File_write_all_end(file, data, &status);
    if (form == 7 && !error && !writes) MPI_File_read_all_end(file, data, &status);
    MPI_Wait(&request, &status);
    return error;
}

static void external32(void) {
    _Alignas(16) unsigned char data[MOST], expected[MOST], found[MOST];
    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    MPI_File_open(MPI_COMM_SELF, rank ? "second" : "first", mode, MPI_INFO_NULL, &file);
    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    for (int turn = 0; turn < 8 * LENGTH(rows); turn++) {
        int row = turn / 8, form = turn % 8, bytes;
        MPI_Datatype type = rows[row].type;
        MPI_Aint length = 0;
        context("%s, form %d", rows[row].name, form);
        MPI_Type_size(type, &bytes);
        fill(expected, turn);
        if (type == MPI_C_BOOL) memset(expected, 1, MOST);
        MPI_Unpack_external("external32", expected, MOST, &length, data, COUNT, type);
        /* A view of bytes leaves the check to each access. */
        MPI_Datatype elementary = turn % 2 ? MPI_BYTE : type;
        int error = MPI_File_set_view(file, 0, elementary, elementary, "external32", MPI_INFO_NULL);
        if (error == MPI_SUCCESS) error = transfer(file, form, 1, data, type);
        if (!served(error, form < 2 ? row : LENGTH(rows), MPI_ERR_UNSUPPORTED_DATAREP)) continue;
        MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
        MPI_File_read_at(file, 0, found, length, MPI_BYTE, MPI_STATUS_IGNORE);
        CHECK(!memcmp(found, expected, length));
        MPI_File_set_view(file, 0, elementary, elementary, "external32", MPI_INFO_NULL);
        memset(found, 0, MOST);
        error = transfer(file, form, 0, found, type);
        if (served(error, form < 2 ? 0 : LENGTH(rows), MPI_ERR_UNSUPPORTED_DATAREP))
            CHECK(!memcmp(found, data, COUNT * bytes));
    }
    MPI_File_close(&file);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(accumulates);
    RUN(external32);
    return finish();
}
