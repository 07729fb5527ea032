/* Sessions, alone and beside MPI_Init. SESSIONS in the environment says which. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static MPI_Session opened(MPI_Errhandler handler) {
    MPI_Session session = MPI_SESSION_NULL;
    EQUAL(MPI_Session_init(MPI_INFO_NULL, handler, &session), MPI_SUCCESS);
    return session;
}

static void has_value(MPI_Info info, const char *key, const char *expected) {
    char value[64] = "";
    int length = sizeof value, found;
    MPI_Info_get_string(info, key, &length, value, &found);
    TEXT(value, expected);
    MPI_Info_free(&info);
}

/* What a library does, knowing nothing of the program around it. It gives the number of processes. */
static int use_a_session(void) {
    MPI_Session session = opened(MPI_ERRORS_ARE_FATAL);
    MPI_Group group;
    MPI_Comm comm;
    int one = 1, total = 0;
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "org.example.library", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
    MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, comm);
    FAILS(MPI_Send(&one, 1, MPI_INT, total, 0, comm), MPI_ERR_RANK);
    MPI_Group_free(&group);
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
    CHECK(session == MPI_SESSION_NULL);
    return total;
}

static void process_sets(void) {
    MPI_Session session = opened(MPI_ERRORS_RETURN);
    MPI_Info info;
    MPI_Group group;
    char name[MPI_MAX_PSET_NAME_LEN], number[16];
    int count, length = 0;
    MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count);
    EQUAL(count, 2);
    MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &length, NULL);
    EQUAL(length, sizeof "mpi://WORLD");
    MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &length, name);
    TEXT(name, "mpi://WORLD");
    length = 8;
    MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 1, &length, name);
    TEXT(name, "mpi://S");
    FAILS(MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 2, &length, name), MPI_ERR_ARG);
    FAILS(MPI_Group_from_session_pset(session, "mpi://OTHER", &group), MPI_ERR_ARG);
    snprintf(number, sizeof number, "%d", size);
    MPI_Session_get_pset_info(session, "mpi://WORLD", &info), has_value(info, "mpi_size", number);
    MPI_Session_get_pset_info(session, "mpi://self", &info), has_value(info, "mpi_size", "1");
    MPI_Session_get_info(session, &info);
    has_value(info, "thread_level", getenv("SESSIONS") ? "MPI_THREAD_MULTIPLE" : "MPI_THREAD_SINGLE");
    MPI_Session_finalize(&session);
}

static MPI_Session blamed;
static int raised;

static void record(MPI_Session *session, int *code, ...) {
    blamed = *session, raised = *code;
}

static void error_handlers(void) {
    MPI_Errhandler handler, found;
    MPI_Session session, stale;
    MPI_Comm comm;
    MPI_Group group;
    MPI_Session_create_errhandler(record, &handler);
    FAILS(MPI_Session_init((MPI_Info)0x7eadbeef, handler, &session), MPI_ERR_INFO);
    CHECK(blamed == MPI_SESSION_NULL && raised == MPI_ERR_INFO);
    stale = session = opened(handler);
    MPI_Group_from_session_pset(session, "none", &group);
    CHECK(blamed == session && raised == MPI_ERR_ARG);
    MPI_Session_get_errhandler(session, &found);
    CHECK(found == handler);
    MPI_Session_call_errhandler(session, MPI_ERR_OTHER);
    EQUAL(raised, MPI_ERR_OTHER);
    FAILS(MPI_Comm_create_from_group(MPI_GROUP_NULL, "", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm), MPI_ERR_GROUP);
    MPI_Session_finalize(&session);
    return_errors();
    FAILS(MPI_Session_finalize(&stale), MPI_ERR_SESSION);
    FAILS(MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler), MPI_ERR_ERRHANDLER);
    MPI_Errhandler_free(&found);
    MPI_Errhandler_free(&handler);
}

static void beside_a_wildcard_receive(void) {
    MPI_Request request;
    int got = -1;
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    EQUAL(use_a_session(), size);
    MPI_Send(&rank, 1, MPI_INT, next, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EQUAL(got, previous);
}

int main(int argc, char **argv) {
    const char *when = getenv("SESSIONS");
    int early = when ? use_a_session() + use_a_session() : 0, flag;
    MPI_Initialized(&flag);
    CHECK(!flag);
    if (when && !strcmp(when, "alone")) return printf("%d processes\n", early / 2), 0;
    start(argc, argv);
    EQUAL(early, when ? 2 * size : 0);
    RUN(process_sets);
    RUN(beside_a_wildcard_receive);
    RUN(error_handlers);
    MPI_Finalize();
    EQUAL(use_a_session(), size);
    return finish();
}
