/* One-sided calls that some backend gets wrong by itself, on two ranks. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD

/* MPICH 4 over UCX rounds a base down to 16 bytes, or to the start of an overlapping window. */
static void any_base_and_unit(void) {
    static _Alignas(16) int memory[32];
    MPI_Win whole;
    MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, WORLD, &whole);
    for (int turn = 0; turn < 12; turn++) {
        /* In the odd turns the ranks differ in both. */
        int skipped = turn / 2 + turn % 2 * rank, unit = turn % 2 && rank ? 8 : 4, step = turn % 2 && next ? 1 : 2;
        int *cells = memory + skipped, old[5], *found_unit, flag;
        void *found_base;
        MPI_Request requests[4];
        MPI_Win window;
        context("turn %d", turn);
        if (turn == 6) MPI_Win_free(&whole);
        for (int i = 0; i < LENGTH(memory); i++) memory[i] = i - skipped;
        MPI_Win_create(cells, 20 * sizeof(int), unit, MPI_INFO_NULL, WORLD, &window);
        MPI_Win_get_attr(window, MPI_WIN_BASE, &found_base, &flag);
        MPI_Win_get_attr(window, MPI_WIN_DISP_UNIT, &found_unit, &flag);
        CHECK(found_base == cells && *found_unit == unit);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window);
        MPI_Put((int[]){50}, 1, MPI_INT, next, 0, 1, MPI_INT, window);
        MPI_Rput((int[]){52}, 1, MPI_INT, next, step, 1, MPI_INT, window, &requests[0]);
        MPI_Accumulate((int[]){50}, 1, MPI_INT, next, 2 * step, 1, MPI_INT, MPI_SUM, window);
        MPI_Raccumulate((int[]){50}, 1, MPI_INT, next, 3 * step, 1, MPI_INT, MPI_SUM, window, &requests[1]);
        MPI_Get(&old[0], 1, MPI_INT, next, 4 * step, 1, MPI_INT, window);
        MPI_Rget(&old[1], 1, MPI_INT, next, 5 * step, 1, MPI_INT, window, &requests[2]);
        MPI_Fetch_and_op((int[]){50}, &old[2], MPI_INT, next, 6 * step, MPI_SUM, window);
        MPI_Get_accumulate((int[]){50}, 1, MPI_INT, &old[3], 1, MPI_INT, next, 7 * step, 1, MPI_INT, MPI_SUM, window);
        MPI_Rget_accumulate(NULL, 0, MPI_INT, &old[4], 1, MPI_INT, next, 8 * step, 1, MPI_INT, MPI_NO_OP, window,
                            &requests[3]);
        MPI_Compare_and_swap((int[]){68}, (int[]){18}, &flag, MPI_INT, next, 9 * step, window);
        MPI_Put(old, 1, MPI_INT, MPI_PROC_NULL, step, 1, MPI_INT, window);
        MPI_Waitall(LENGTH(requests), requests, MPI_STATUSES_IGNORE);
        MPI_Win_unlock(next, window);
        MPI_Win_free(&window);
        INTS(old, 8, 10, 12, 14, 16);
        INTS(cells, 50, 1, 52, 3, 54, 5, 56, 7, 8, 9, 10, 11, 62, 13, 64, 15, 16, 17, 68, 19);
        for (int i = 0; i < skipped; i++) EQUAL(memory[i], i - skipped);
    }
}

enum { CELLS = 2200, FIRST = 3 };
enum flavor { CREATED, ALLOCATED, DYNAMIC };

/* Returns this rank's cells. `first` becomes the displacement of the next rank's cell FIRST. */
static int *open_window(enum flavor flavor, MPI_Win *window, MPI_Aint *first) {
    static int memory[CELLS];
    int *cells = memory;
    *first = FIRST;
    if (flavor == CREATED) MPI_Win_create(cells, sizeof memory, sizeof(int), MPI_INFO_NULL, WORLD, window);
    if (flavor == ALLOCATED) MPI_Win_allocate(sizeof memory, sizeof(int), MPI_INFO_NULL, WORLD, &cells, window);
    if (flavor == DYNAMIC) {
        MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, window);
        MPI_Win_attach(*window, cells, sizeof memory);
        MPI_Get_address(cells + FIRST, first);
        MPI_Sendrecv_replace(first, 1, MPI_AINT, previous, 0, next, 0, WORLD, MPI_STATUS_IGNORE);
    }
    return cells;
}

/* `count` integers, `stride` apart. A stride of 0 stands for adjacent ones with the predefined datatype. */
struct layout {
    int count, stride;
    MPI_Datatype type;
};

static struct layout layout(int count, int stride) {
    MPI_Datatype type;
    if (stride == 0) return (struct layout){count, 1, MPI_INTEGER};
    MPI_Type_vector(count, 1, stride, MPI_INTEGER, &type);
    return (struct layout){1, stride, committed(type)};
}

static void fetch(int *cells, MPI_Win window, MPI_Aint first, const int shape[4], MPI_Op op, int has_request) {
    static int given[CELLS], found[CELLS];
    int count = shape[0], wrong_results = 0, wrong_cells = 0;
    struct layout from = layout(count, shape[1]), into = layout(count, shape[2]), at = layout(count, shape[3]);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
    for (int i = 0; i < CELLS; i++) cells[i] = i, given[i] = 10000 + i, found[i] = -1;
    MPI_Win_unlock(rank, window);
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window);
    if (has_request)
        MPI_Rget_accumulate(given, from.count, from.type, found, into.count, into.type, next, first, at.count, at.type,
                            op, window, &request);
    else MPI_Get_accumulate(given, from.count, from.type, found, into.count, into.type, next, first, at.count, at.type,
                            op, window);
    if (has_request) MPI_Wait(&request, MPI_STATUS_IGNORE);
    else MPI_Win_flush(next, window);
    for (int i = 0; i < CELLS; i++)
        wrong_results += found[i] != (i % into.stride || i / into.stride >= count ? -1 : FIRST + i / into.stride * at.stride);
    MPI_Win_unlock(next, window);
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
    for (int i = 0; i < CELLS; i++) {
        int item = (i - FIRST) / at.stride, operand = 10000 + item * from.stride;
        int changed = op != MPI_NO_OP && i >= FIRST && (i - FIRST) % at.stride == 0 && item < count;
        wrong_cells += cells[i] != (!changed ? i : op == MPI_SUM ? i + operand : operand);
    }
    MPI_Win_unlock(rank, window);
    EQUAL(wrong_results, 0);
    EQUAL(wrong_cells, 0);
    for (MPI_Datatype **type = (MPI_Datatype *[]){&from.type, &into.type, &at.type, NULL}; *type; type++)
        if (**type != MPI_INTEGER) MPI_Type_free(*type);
}

/* Open MPI 4 returns garbage for a run of up to 32 integers, such as the last of 1,030. */
static void fetches_of_any_shape(void) {
    /* The count, and the strides of the origin, the result and the target. */
    static const int shapes[][4] = {{5, 1, 1, 1}, {7, 2, 0, 0}, {7, 0, 3, 0}, {7, 0, 0, 2}, {9, 3, 2, 4}, {1030, 0, 0, 0},
                                    {2050, 1, 1, 1}};
    for (enum flavor flavor = CREATED; flavor <= DYNAMIC; flavor++) {
        MPI_Win window;
        MPI_Aint first;
        int *cells = open_window(flavor, &window, &first);
        for (int turn = 0; turn < 3 * LENGTH(shapes); turn++) {
            MPI_Op op = (MPI_Op[]){MPI_REPLACE, MPI_NO_OP, MPI_SUM}[turn % 3];
            /* A datatype that the core builds has no sum in a window. */
            if (op == MPI_SUM && getenv("MORPHMPI_FALLBACK")) continue;
            context("flavor %d, shape %d, operation %d", flavor, turn / 3, turn % 3);
            fetch(cells, window, first, shapes[turn / 3], op, (turn + flavor) % 2);
        }
        MPI_Barrier(WORLD);
        if (flavor == DYNAMIC) MPI_Win_detach(window, cells);
        MPI_Win_free(&window);
    }
}

/* Open MPI's vector instructions saturate these. */
static void short_sums_wrap(void) {
    const MPI_Datatype types[] = {MPI_INT8_T, MPI_UINT8_T, MPI_INTEGER1, MPI_SHORT, MPI_UINT16_T, MPI_INTEGER2};
    static _Alignas(16) uint8_t cells[202], operands[sizeof cells], reduced[sizeof cells];
    MPI_Win window;
    MPI_Win_create(cells, sizeof cells, 1, MPI_INFO_NULL, WORLD, &window);
    for (int turn = 0; turn < LENGTH(types); turn++) {
        /* Twice this byte passes the type's limit; the carry of the lower byte reaches the upper. */
        int width = 1 + turn / 3, byte = turn % 3 == 1 ? 0xa0 : 0x60, count = sizeof cells / width, wrong = 0;
        context("type %d", turn);
        memset(cells, byte, sizeof cells), memset(operands, byte, sizeof cells);
        MPI_Allreduce(operands, reduced, count, types[turn], MPI_SUM, WORLD);
        MPI_Win_fence(0, window);
        MPI_Accumulate(operands, count, types[turn], next, 0, count, types[turn], MPI_SUM, window);
        MPI_Win_fence(0, window);
        for (int i = 0; i < LENGTH(cells); i++) wrong += cells[i] != (uint8_t)(2 * byte + (i % width && byte > 0x7f));
        EQUAL(wrong, 0);
        CHECK(!memcmp(reduced, cells, sizeof cells));
    }
    MPI_Win_free(&window);
}

/* A backend may give access to the other ranks' memory, or report a size of 0. */
static void query_an_allocated_window(void) {
    int *cells, *base, disp_unit;
    MPI_Aint byte_count;
    MPI_Win window;
    MPI_Win_allocate(64, sizeof(int), MPI_INFO_NULL, WORLD, &cells, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    cells[0] = rank;
    MPI_Win_fence(0, window);
    for (int target = 0; target < size; target++) {
        EQUAL(MPI_Win_shared_query(window, target, &byte_count, &disp_unit, &base), MPI_SUCCESS);
        CHECK(byte_count == 0 || (byte_count >= 64 && disp_unit == sizeof(int) && base[0] == target));
    }
    CHECK(MPI_Win_shared_query(window, size, &byte_count, &disp_unit, &base) != MPI_SUCCESS);
    MPI_Win_free(&window);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(any_base_and_unit);
    RUN(fetches_of_any_shape);
    RUN(short_sums_wrap);
    RUN(query_an_allocated_window);
    return finish();
}
