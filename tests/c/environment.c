/* The calls that work before MPI_Init and after MPI_Finalize, those that do not, and the queries in between. */
#include "check.h"

#include <stdio_ext.h>
#include <string.h>
#include <unistd.h>

static void expect_stage(int initialized, int finalized) {
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int found[4], length, present;
    MPI_Info info, environment;
    context("initialized %d, finalized %d", initialized, finalized);
    MPI_Initialized(&found[0]);
    MPI_Finalized(&found[1]);
    MPI_Get_version(&found[2], &found[3]);
    INTS(found, initialized, finalized, MPI_VERSION, MPI_SUBVERSION);
    MPI_Get_library_version(text, &length);
    CHECK(strstr(text, "MorphMPI") && length == (int)strlen(text));
    MPI_Error_string(MPI_ERR_TAG, text, &length);
    CHECK(strstr(text, "tag") && class_of(MPI_ERR_TAG) == MPI_ERR_TAG);
    MPI_Info_create(&info);
    MPI_Info_set(info, "key", "value");
    MPI_Info_get(info, "key", 10, text, &present);
    TEXT(text, "value");
    MPI_Info_free(&info);
    MPI_Info_create_env(0, NULL, &environment);
    EQUAL(MPI_Info_get_nkeys(environment, &length), MPI_SUCCESS);
    MPI_Info_free(&environment);
}

static void queries(void) {
    char name[MPI_MAX_PROCESSOR_NAME];
    int length, level, is_main, *memory;
    MPI_Comm parent;
    MPI_Get_processor_name(name, &length);
    CHECK(length > 0 && length == (int)strlen(name));
    MPI_Query_thread(&level);
    MPI_Is_thread_main(&is_main);
    CHECK(level >= MPI_THREAD_SINGLE && level <= MPI_THREAD_MULTIPLE && is_main);
    double before = MPI_Wtime();
    usleep(20000);
    CHECK(MPI_Wtime() - before >= 0.019 && MPI_Wtime() - before < 60);
    CHECK(MPI_Wtick() > 0 && MPI_Wtick() <= 0.01);
    MPI_Alloc_mem(1000 * sizeof(int), MPI_INFO_NULL, &memory);
    memory[999] = rank;
    MPI_Bcast(memory + 999, 1, MPI_INT, 1, MPI_COMM_WORLD);
    EQUAL(memory[999], 1);
    MPI_Free_mem(memory);
    EQUAL(MPI_Info_get_nkeys(MPI_INFO_ENV, &length), MPI_SUCCESS);
    EQUAL(MPI_Pcontrol(1), MPI_SUCCESS);
    EQUAL(MPI_Pcontrol(2, "solver", 0.5), MPI_SUCCESS);
    /* Libraries ask this to learn whether they were spawned. */
    MPI_Comm_get_parent(&parent);
    CHECK(parent == MPI_COMM_NULL);
}

static int asked_for(int argc, char **argv, const char *mistake) {
    return argc > 1 && strcmp(argv[1], mistake) == 0;
}

int main(int argc, char **argv) {
    MPI_Info early;
    int keys;
    if (asked_for(argc, argv, "early_rank")) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (asked_for(argc, argv, "early_send")) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    expect_stage(0, 0);
    MPI_Info_create(&early);
    MPI_Info_set(early, "made", "before MPI_Init");
    MPI_Init(NULL, NULL);
    if (asked_for(argc, argv, "second_init")) MPI_Init(NULL, NULL);
    int is_unbuffered = __fbufsize(stdout) == 1;
    start(argc, argv);
    CHECK(!is_unbuffered);
    expect_stage(1, 0);
    RUN(queries);
    MPI_Finalize();
    if (asked_for(argc, argv, "late_barrier")) MPI_Barrier(MPI_COMM_WORLD);
    expect_stage(1, 1);
    MPI_Info_get_nkeys(early, &keys);
    EQUAL(keys, 1);
    MPI_Info_free(&early);
    return finish();
}
