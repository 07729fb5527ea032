/* Wrong uses of the engine's windows, on two ranks. Each must be refused, and leave all memory as it was. */
#include "check.h"

#include <dirent.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define PUT(count, place) MPI_Put(ones, count, MPI_INT, next, place, count, MPI_INT, window)

static MPI_Win window;
static int memory[8], ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};

static void create(void) {
    MPI_Win_create(memory + 2, 4 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
}

static void allocate(void) {
    MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &(int *){NULL}, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
}

static void free_untouched(void) {
    int *own, found;
    MPI_Win_get_attr(window, MPI_WIN_BASE, &own, &found);
    MPI_Barrier(WORLD);
    if (own) INTS(own, 0, 0, 0, 0);
    EQUAL(MPI_Win_free(&window), MPI_SUCCESS);
    INTS(memory, 0, 0, 0, 0, 0, 0, 0, 0);
}

static void outside_the_window(void) {
    MPI_Datatype backwards, wide;
    MPI_Type_vector(2, 1, -1, MPI_INT, &backwards);
    MPI_Type_vector(2, 1, 4, MPI_INT, &wide);
    MPI_Win_fence(0, window);
    FAILS(PUT(1, 4), MPI_ERR_RMA_RANGE);
    FAILS(PUT(1, -1), MPI_ERR_RMA_RANGE);
    FAILS(PUT(5, 0), MPI_ERR_RMA_RANGE);
    FAILS(PUT(1, INTPTR_MAX / 2 + 1), MPI_ERR_RMA_RANGE);
    FAILS(MPI_Put(ones, 2, MPI_INT, next, 0, 1, committed(backwards), window), MPI_ERR_RMA_RANGE);
    FAILS(MPI_Get(memory, 2, MPI_INT, rank, 0, 1, committed(wide), window), MPI_ERR_RMA_RANGE);
    FAILS(MPI_Fetch_and_op(ones, memory, MPI_INT, next, 4, MPI_SUM, window), MPI_ERR_RMA_RANGE);
    FAILS(MPI_Accumulate(ones, 2, MPI_INT, next, 3, 2, MPI_INT, MPI_SUM, window), MPI_ERR_RMA_RANGE);
    FAILS(MPI_Compare_and_swap(ones, memory, memory, MPI_INT, next, -1, window), MPI_ERR_RMA_RANGE);
    FAILS(MPI_Get(memory, 2, MPI_INT, next, 3, 2, MPI_INT, window), MPI_ERR_RMA_RANGE);
    FAILS(MPI_Put(ones, 1, MPI_INT, size, 0, 1, MPI_INT, window), MPI_ERR_RANK);
    MPI_Win_fence(0, window);
    free_untouched();
}

static void outside_an_epoch(void) {
    FAILS(PUT(1, 0), MPI_ERR_RMA_SYNC);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    FAILS(PUT(1, 0), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Get(memory, 1, MPI_INT, rank, 0, 1, MPI_INT, window), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Fetch_and_op(ones, memory, MPI_INT, next, 0, MPI_SUM, window), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_unlock(next, window), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_unlock_all(window), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_flush(next, window), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_complete(window), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_wait(window), MPI_ERR_RMA_SYNC);
    MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window);
    FAILS(PUT(1, 0), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_lock_all(0, window), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_fence(0, window), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_free(&window), MPI_ERR_RMA_SYNC);
    MPI_Win_unlock(rank, window);
    MPI_Win_start(MPI_GROUP_EMPTY, 0, window);
    FAILS(PUT(1, 0), MPI_ERR_RMA_SYNC);
    FAILS(MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window), MPI_ERR_RMA_SYNC);
    MPI_Win_complete(window);
    free_untouched();
}

static void wrong_operands(void) {
    MPI_Op own;
    MPI_Op_create((MPI_User_function *)(void (*)(void))create, 1, &own);
    MPI_Win_lock_all(0, window);
    FAILS(MPI_Put(ones, 2, MPI_INT, next, 0, 1, MPI_INT, window), MPI_ERR_TYPE);
    FAILS(MPI_Get(memory, 1, MPI_INT, next, 0, 2, MPI_INT, window), MPI_ERR_TYPE);
    FAILS(MPI_Accumulate(ones, 1, MPI_INT, next, 0, 1, MPI_FLOAT, MPI_SUM, window), MPI_ERR_TYPE);
    FAILS(MPI_Accumulate(ones, 1, MPI_FLOAT, next, 0, 1, MPI_FLOAT, MPI_BOR, window), MPI_ERR_OP);
    FAILS(MPI_Accumulate(ones, 1, MPI_INT, next, 0, 1, MPI_INT, own, window), MPI_ERR_OP);
    FAILS(MPI_Allreduce(ones, memory, 1, MPI_INT, MPI_REPLACE, WORLD), MPI_ERR_OP);
    FAILS(MPI_Win_attach(window, ones, sizeof ones), MPI_ERR_RMA_FLAVOR);
    MPI_Win_unlock_all(window);
    free_untouched();
}

static void on_both_kinds(void) {
    void (*mistakes[])(void) = {outside_the_window, outside_an_epoch, wrong_operands};
    for (int i = 0; i < 2 * LENGTH(mistakes); i++) {
        context("mistakes %d, on %s window", i / 2, i % 2 ? "an allocated" : "a created");
        (i % 2 ? allocate : create)();
        mistakes[i / 2]();
    }
}

static void unattached_memory(void) {
    MPI_Aint place;
    int got[2] = {7, 7};
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_attach(window, memory, 4 * sizeof(int));
    FAILS(MPI_Win_attach(window, memory + 3, 2 * sizeof(int)), MPI_ERR_RMA_ATTACH);
    FAILS(MPI_Win_detach(window, memory + 1), MPI_ERR_RMA_ATTACH);
    MPI_Get_address(memory, &place);
    MPI_Sendrecv_replace(&place, 1, MPI_AINT, previous, 0, next, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Win_lock_all(0, window);
    PUT(5, place);
    MPI_Get(&got[0], 1, MPI_INT, next, 8, 1, MPI_INT, window);
    MPI_Get(&got[1], 1, MPI_INT, next, place, 1, MPI_INT, window);
    FAILS(MPI_Win_flush(next, window), MPI_ERR_RMA_RANGE);
    INTS(got, 7, 0);
    EQUAL(MPI_Win_flush(next, window), MPI_SUCCESS);
    MPI_Barrier(WORLD); /* the peer's get must be served before the memory goes */
    MPI_Win_detach(window, memory);
    MPI_Barrier(WORLD);
    PUT(1, place);
    FAILS(MPI_Win_unlock_all(window), MPI_ERR_RMA_RANGE);
    free_untouched();
}

static void one_rank_fails_all(void) {
    void *base;
    FAILS(MPI_Win_create(memory, -rank, 1, MPI_INFO_NULL, WORLD, &window), MPI_ERR_SIZE);
    FAILS(MPI_Win_create(memory, 4, rank, MPI_INFO_NULL, WORLD, &window), MPI_ERR_DISP);
    FAILS(MPI_Win_create(NULL, rank, 1, MPI_INFO_NULL, WORLD, &window), MPI_ERR_BASE);
    FAILS(MPI_Win_allocate((MPI_Aint)rank << 46, 1, MPI_INFO_NULL, WORLD, &base, &window), MPI_ERR_NO_MEM);
    FAILS(MPI_Win_allocate_shared(INTPTR_MAX, 1, MPI_INFO_NULL, WORLD, &base, &window), MPI_ERR_NO_MEM);
}

static int descriptors(void) {
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static int shared_mappings(void) {
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[512]; fgets(line, sizeof line, maps);) count += !!strstr(line, "memfd:");
    fclose(maps);
    return count;
}

/* Only the last created window's mapping stays, for the next. */
static void nothing_piles_up(void) {
    create();
    free_untouched();
    int before[] = {descriptors(), shared_mappings()};
    create();
    MPI_Win first = window;
    create();
    EQUAL(descriptors(), before[0]);
    free_untouched();
    MPI_Win_free(&first);
    allocate();
    free_untouched();
    EQUAL(shared_mappings(), before[1]);
}

/* Under MPI_THREAD_MULTIPLE, the helper thread must not pass for one that could end the wait. */
static void deadlock(void) {
    create();
    if (rank == 0) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Barrier(WORLD);
    if (rank == 1) MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Barrier(WORLD);
}

int main(int argc, char **argv) {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    start(argc, argv);
    return_errors();
    RUN(on_both_kinds);
    RUN(unattached_memory);
    RUN(one_rank_fails_all);
    RUN(nothing_piles_up);
    ON_REQUEST(deadlock);
    return finish();
}
