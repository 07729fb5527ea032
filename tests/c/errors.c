/* Error handlers, classes and strings, bad arguments, and calls that are not built. */
#include "check.h"

#include <string.h>

#define WORLD MPI_COMM_WORLD
#define SELF MPI_COMM_SELF

static MPI_Comm raised_on;
static int raised, code, data[2];

static void record(MPI_Comm *comm, int *error, ...) {
    raised_on = *comm;
    code = *error;
    raised++;
}

static void record_errors_of(MPI_Comm comm) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(record, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    CHECK(handler == MPI_ERRHANDLER_NULL);
}

#define RAISES(call, comm, class) \
    do { \
        raised = 0; \
        FAILS(call, class); \
        CHECK(raised == 1 && raised_on == comm && class_of(code) == class); \
    } while (0)

/* This must run first, while MPI_COMM_SELF has its initial handler. */
static void errors_with_no_communicator(void) {
    MPI_Errhandler initial;
    MPI_Comm_get_errhandler(WORLD, &initial);
    CHECK(initial == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&initial);
    record_errors_of(WORLD);
    RAISES(MPI_Type_size(MPI_DATATYPE_NULL, data), WORLD, MPI_ERR_TYPE);
    record_errors_of(SELF);
    RAISES(MPI_Type_size(MPI_DATATYPE_NULL, data), SELF, MPI_ERR_TYPE);
    RAISES(MPI_Barrier(MPI_COMM_NULL), SELF, MPI_ERR_COMM);
}

static void handlers_are_inherited(void) {
    MPI_Comm made[3];
    MPI_Request request;
    record_errors_of(WORLD);
    MPI_Comm_idup(WORLD, &made[0], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_split(WORLD, 0, 0, &made[1]);
    MPI_Cart_create(WORLD, 1, &size, (int[]){0}, 0, &made[2]);
    return_errors();
    for (int i = 0; i < 3; i++) {
        RAISES(MPI_Send(data, 1, MPI_INT, size, 0, made[i]), made[i], MPI_ERR_RANK);
        RAISES(MPI_Send(data, 1, MPI_DATATYPE_NULL, 0, 0, made[i]), made[i], MPI_ERR_TYPE);
        EQUAL(MPI_Comm_call_errhandler(made[i], MPI_ERR_OTHER), MPI_SUCCESS);
        CHECK(raised == 2 && code == MPI_ERR_OTHER);
        MPI_Comm_free(&made[i]);
    }
}

static void every_class_has_a_text(void) {
    char text[MPI_MAX_ERROR_STRING], before[MPI_MAX_ERROR_STRING] = "";
    for (int class = MPI_SUCCESS, length; class <= MPI_ERR_ERRHANDLER; class++) {
        context("class %d", class);
        MPI_Error_string(class, text, &length);
        CHECK(length > 0 && length == (int)strlen(text) && strcmp(text, before) != 0);
        EQUAL(class_of(class), class);
        strcpy(before, text);
    }
}

static void the_programs_own_classes(void) {
    char text[MPI_MAX_ERROR_STRING];
    int class, own, length, *last, found;
    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &own);
    CHECK(class > MPI_ERR_LASTCODE && own != class && class_of(own) == class && class_of(class) == class);
    MPI_Error_string(own, text, &length);
    EQUAL(length, 0);
    MPI_Add_error_string(own, "the mesh is inside out");
    MPI_Error_string(own, text, &length);
    TEXT(text, "the mesh is inside out");
    MPI_Comm_get_attr(WORLD, MPI_LASTUSEDCODE, &last, &found);
    CHECK(found && *last >= class);

    return_errors();
    MPI_Add_error_string(class, "mesh error");
    FAILS(MPI_Remove_error_code(own), MPI_ERR_ARG);
    MPI_Remove_error_string(own);
    EQUAL(MPI_Remove_error_code(own), MPI_SUCCESS);
    FAILS(MPI_Remove_error_class(class), MPI_ERR_ARG);
    MPI_Remove_error_string(class);
    EQUAL(MPI_Remove_error_class(class), MPI_SUCCESS);
}

static void bad_arguments(void) {
    MPI_Datatype type;
    MPI_Group group, made;
    MPI_Request request;
    return_errors();
    FAILS(MPI_Send(data, 1, MPI_INT, size, 0, WORLD), MPI_ERR_RANK);
    FAILS(MPI_Send(data, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD), MPI_ERR_RANK);
    FAILS(MPI_Irecv(data, 1, MPI_INT, -99, 0, WORLD, &request), MPI_ERR_RANK);
    FAILS(MPI_Probe(size, 0, WORLD, MPI_STATUS_IGNORE), MPI_ERR_RANK);
    FAILS(MPI_Send(data, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD), MPI_ERR_TAG);
    FAILS(MPI_Recv(data, 1, MPI_INT, 0, -99, WORLD, MPI_STATUS_IGNORE), MPI_ERR_TAG);
    FAILS(MPI_Isend(data, -1, MPI_INT, 0, 0, WORLD, &request), MPI_ERR_COUNT);
    FAILS(MPI_Recv(data, -1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE), MPI_ERR_COUNT);
    FAILS(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD), MPI_ERR_BUFFER);
    FAILS(MPI_Bcast(data, 1, MPI_INT, size, WORLD), MPI_ERR_ROOT);
    FAILS(MPI_Bcast(data, -1, MPI_INT, 0, WORLD), MPI_ERR_COUNT);
    FAILS(MPI_Allreduce(data, data + 1, 1, MPI_FLOAT, MPI_BAND, WORLD), MPI_ERR_OP);
    FAILS(MPI_Cartdim_get(WORLD, data), MPI_ERR_TOPOLOGY);
    FAILS(MPI_Comm_remote_size(WORLD, data), MPI_ERR_COMM);
    FAILS(MPI_Dims_create(7, 2, (int[]){2, 0}), MPI_ERR_DIMS);
    FAILS(MPI_Type_contiguous(-1, MPI_INT, &type), MPI_ERR_COUNT);
    MPI_Type_vector(2, 1, 2, MPI_SHORT, &type);
    FAILS(MPI_Send(data, 1, type, 0, 0, WORLD), MPI_ERR_TYPE);
    MPI_Type_free(&type);
    MPI_Comm_group(WORLD, &group);
    FAILS(MPI_Group_incl(group, 1, &size, &made), MPI_ERR_RANK);
    MPI_Group_free(&group);
    EQUAL(MPI_Barrier(WORLD), MPI_SUCCESS);
}

static int no_extent(MPI_Datatype type, MPI_Aint *extent, void *state) {
    return (void)type, (void)extent, (void)state, MPI_ERR_OTHER;
}

static int no_conversion(void *data, MPI_Datatype type, int count, void *file, MPI_Offset position, void *state) {
    return (void)data, (void)type, (void)count, (void)file, (void)position, (void)state, MPI_ERR_OTHER;
}

/* The standard allows none of these calls, but both MPICH and Open MPI carry them out. */
static void nonstandard_arguments_are_accepted(void) {
    char text[MPI_MAX_ERROR_STRING];
    int received = -1, length, group_size = -1;
    MPI_Aint byte_count = -1;
    MPI_Group group, stale_group;
    MPI_Status status;
    MPI_Sendrecv(&rank, 1, MPI_INT, next, 8, &received, 1, MPI_INT, previous, -1, WORLD, &status);
    INTS(((int[]){received, status.MPI_TAG}), previous, 8);
    MPI_Pack_external_size("native", 3, MPI_INT, &byte_count);
    EQUAL(byte_count, 12);
    for (int code = 0; code < 100; code++) EQUAL(MPI_Error_string(code, text, &length), MPI_SUCCESS);
    MPI_Comm_group(WORLD, &group);
    stale_group = group;
    MPI_Group_free(&group);
    MPI_Group_size(stale_group, &group_size);
    EQUAL(group_size, size);
}

static MPI_File open_temporary_file(void) {
    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    MPI_File_open(MPI_COMM_SELF, rank ? "temporary1" : "temporary0", mode, MPI_INFO_NULL, &file);
    return file;
}

/* MorphMPI refuses this count over every backend: no datatype can hold it. */
static int write_refused_count(MPI_File file) {
    return MPI_File_write_c(file, data, (MPI_Count)1 << 62, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

static void ordinary_file_errors_return_by_default(void) {
    MPI_Errhandler handler;
    MPI_File file = MPI_FILE_NULL;
    FAILS(MPI_File_open(MPI_COMM_SELF, "no/such/file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file), MPI_ERR_NO_SUCH_FILE);
    FAILS(MPI_File_write(file, data, 1, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_FILE);
    file = open_temporary_file();
    FAILS(MPI_File_write(file, data, -1, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_COUNT);
    FAILS(MPI_File_write(file, data, 1, MPI_DATATYPE_NULL, MPI_STATUS_IGNORE), MPI_ERR_TYPE);
    FAILS(MPI_File_seek(file, 0, 12345), MPI_ERR_ARG);
    MPI_File_get_errhandler(file, &handler);
    CHECK(handler == MPI_ERRORS_RETURN);
    MPI_File_close(&file);
}

static void refusals_return_with_a_file_handler(void) {
    for (int is_inherited = 0; is_inherited < 2; is_inherited++) {
        if (is_inherited) MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
        MPI_File file = open_temporary_file();
        if (!is_inherited) MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
        CHECK(write_refused_count(file) != MPI_SUCCESS);
        MPI_File_close(&file);
    }
}

static void unsupported_calls(void) {
    FAILS(MPI_Register_datarep("mine", no_conversion, no_conversion, no_extent, NULL), MPI_ERR_UNSUPPORTED_OPERATION);
}

/* The other ranks wait for a message that never comes, so only the failure can end the job. */
static void on_last_rank_only(void) {
    if (rank < size - 1) MPI_Recv(data, 1, MPI_INT, size - 1, 99, WORLD, MPI_STATUS_IGNORE);
}

static void fatal_handle(void) {
    on_last_rank_only();
    MPI_Sendrecv(data, 1, MPI_INT, 0, 0, data + 1, 1, (MPI_Datatype)0x7eadbeef, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void fatal_in_the_backend(void) {
    on_last_rank_only();
    MPI_Send(data, 1, MPI_INT, 77, 0, WORLD);
}

static void fatal_unsupported(void) {
    on_last_rank_only();
    unsupported_calls();
}

/* Neither a communicator's handler nor a later one on MPI_FILE_NULL applies to the file. */
static void fatal_file_refusal(void) {
    on_last_rank_only();
    return_errors();
    MPI_File file = open_temporary_file();
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
    write_refused_count(file);
}

/* The engine requires a filetype that consists of whole etypes. */
static void fatal_engine_view(void) {
    on_last_rank_only();
    MPI_File_set_view(open_temporary_file(), 0, MPI_DOUBLE, MPI_INT, "native", MPI_INFO_NULL);
}

static void aborts(void) {
    on_last_rank_only();
    MPI_Abort(WORLD, 42);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(errors_with_no_communicator);
    RUN(handlers_are_inherited);
    RUN(every_class_has_a_text);
    RUN(the_programs_own_classes);
    RUN(bad_arguments);
    RUN(nonstandard_arguments_are_accepted);
    RUN(ordinary_file_errors_return_by_default);
    RUN(refusals_return_with_a_file_handler);
    RUN(unsupported_calls);
    ON_REQUEST(fatal_file_refusal);
    ON_REQUEST(fatal_engine_view);
    ON_REQUEST(fatal_handle);
    ON_REQUEST(fatal_in_the_backend);
    ON_REQUEST(fatal_unsupported);
    ON_REQUEST(aborts);
    return finish();
}
