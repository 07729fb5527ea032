/* Checks each kind of value that differs between ABIs. It is compiled with another MPI's wrapper. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static void special_ranks_and_tags(void) {
    MPI_Status status = {.MPI_ERROR = 12345};
    int value = rank;
    MPI_Sendrecv_replace(&value, 1, MPI_INT, next, 7, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    INTS(((int[]){value, status.MPI_SOURCE, status.MPI_TAG, count_of(&status, MPI_INT)}), previous, previous, 7, 1);
    MPI_Recv(&value, 1, MPI_INT, MPI_PROC_NULL, 3, MPI_COMM_WORLD, &status);
    INTS(((int[]){status.MPI_SOURCE, status.MPI_TAG, status.MPI_ERROR}), MPI_PROC_NULL, MPI_ANY_TAG, 12345);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Wait(&request, &status);
    INTS(((int[]){status.MPI_SOURCE, status.MPI_TAG, request == MPI_REQUEST_NULL}), MPI_ANY_SOURCE, MPI_ANY_TAG, 1);

    MPI_Comm line;
    int source, destination;
    MPI_Cart_create(MPI_COMM_SELF, 1, (int[]){1}, (int[]){0}, 0, &line);
    MPI_Cart_shift(line, 0, 1, &source, &destination);
    MPI_Topo_test(line, &value);
    INTS(((int[]){source, destination, value}), MPI_PROC_NULL, MPI_PROC_NULL, MPI_CART);
    MPI_Comm_free(&line);
    CHECK(line == MPI_COMM_NULL);
}

static void statuses_keep_large_counts_and_stay_in_bounds(void) {
    MPI_Status statuses[3], guard;
    MPI_Count byte_count;
    int cancelled, sent = 1, received;
    memset(statuses, 0x5a, sizeof statuses);
    guard = statuses[2];
    MPI_Status_set_elements_x(&statuses[0], MPI_BYTE, 0x123456789a);
    MPI_Status_set_cancelled(&statuses[0], 1);
    MPI_Fint fortran_status[sizeof(MPI_Status) / sizeof(MPI_Fint)];
    MPI_Status_c2f(&statuses[0], fortran_status);
    MPI_Status_f2c(fortran_status, &statuses[1]);
    MPI_Get_elements_x(&statuses[1], MPI_BYTE, &byte_count);
    MPI_Test_cancelled(&statuses[1], &cancelled);
    CHECK(byte_count == 0x123456789a && cancelled);

    MPI_Request requests[2] = {MPI_REQUEST_NULL};
    MPI_Irecv(&received, 1, MPI_INT, 0, 4, MPI_COMM_SELF, &requests[1]);
    MPI_Testall(2, requests, &cancelled, statuses);
    CHECK(!cancelled && requests[0] == MPI_REQUEST_NULL && requests[1] != MPI_REQUEST_NULL);
    MPI_Send(&sent, 1, MPI_INT, 0, 4, MPI_COMM_SELF);
    MPI_Waitall(2, requests, statuses);
    INTS(((int[]){statuses[0].MPI_TAG, statuses[1].MPI_TAG, count_of(&statuses[1], MPI_INT)}), MPI_ANY_TAG, 4, 1);
    CHECK(requests[1] == MPI_REQUEST_NULL && memcmp(&guard, &statuses[2], sizeof guard) == 0);
}

static MPI_Comm handled_comm;
static int handled_code;

static void record_error(MPI_Comm *comm, int *code, ...) { handled_comm = *comm, handled_code = *code; }

static void error_codes(void) {
    MPI_Errhandler handler;
    int new_class, new_code, *last_code, found, length;
    char text[MPI_MAX_ERROR_STRING + 1];
    MPI_Comm_create_errhandler(record_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    FAILS(MPI_Bcast(&found, 1, MPI_INT, size, MPI_COMM_WORLD), MPI_ERR_ROOT);
    CHECK(handled_comm == MPI_COMM_WORLD && class_of(handled_code) == MPI_ERR_ROOT);
    MPI_Add_error_class(&new_class);
    MPI_Add_error_code(new_class, &new_code);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last_code, &found);
    CHECK(new_class > MPI_ERR_LASTCODE && class_of(new_code) == new_class && *last_code >= new_class);
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, new_code);
    EQUAL(handled_code, new_code);

    memset(text, 'x', MPI_MAX_ERROR_STRING);
    text[MPI_MAX_ERROR_STRING - 1] = 0;
    MPI_Add_error_string(new_code, text);
    text[MPI_MAX_ERROR_STRING] = '#';
    MPI_Error_string(new_code, text, &length);
    CHECK(length == MPI_MAX_ERROR_STRING - 1 && text[MPI_MAX_ERROR_STRING] == '#');
    MPI_Errhandler_free(&handler);

    return_errors();
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(text, 1, MPI_CHAR, previous, 0, MPI_COMM_WORLD, &request);
    MPI_Send("long", 4, MPI_CHAR, next, 0, MPI_COMM_WORLD);
    FAILS(MPI_Waitsome(1, &request, &found, &length, &status), MPI_ERR_IN_STATUS);
    EQUAL(class_of(status.MPI_ERROR), MPI_ERR_TRUNCATE);
    FAILS(MPI_Type_size((MPI_Datatype)12, &length), MPI_ERR_TYPE);
    FAILS(MPI_Comm_size((MPI_Comm)0, &length), MPI_ERR_COMM);
}

static int deleted_key;

static int record_deletion(MPI_Comm comm, int key, void *value, void *state) {
    deleted_key = comm == *(MPI_Comm *)state && value == &rank ? key : 0;
    return MPI_SUCCESS;
}

static void attributes(void) {
    MPI_Comm comm;
    MPI_Win win;
    int key, found, *value, memory;
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, record_deletion, &key, &comm);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &rank);
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    MPI_Comm_free(&comm);
    EQUAL(deleted_key, key);
    MPI_Comm_delete_attr(MPI_COMM_SELF, key);
    MPI_Comm_free_keyval(&key);
    EQUAL(key, MPI_KEYVAL_INVALID);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_HOST, &value, &found);
    EQUAL(*value, MPI_PROC_NULL);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_IO, &value, &found);
    EQUAL(*value, MPI_ANY_SOURCE);

    MPI_Win_create(&memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, &value, &found);
    EQUAL(*value, MPI_WIN_FLAVOR_CREATE);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
    MPI_Put(&rank, 1, MPI_INT, next, 0, 1, MPI_INT, win);
    MPI_Win_fence(MPI_MODE_NOSTORE | MPI_MODE_NOSUCCEED, win);
    EQUAL(memory, previous);
    MPI_Win_free(&win);
}

static void add_integers(void *input, void *accumulator, int *count, MPI_Datatype *datatype) {
    for (int index = 0; index < *count; index++)
        ((int *)accumulator)[index] += *datatype == MPI_INT ? ((int *)input)[index] : 1000;
}

static void collectives_skip_insignificant_handles(void) {
    MPI_Op op;
    int total = 1, *values = calloc(4 * size, sizeof(int)), *counts = values + size, *offsets = counts + size;
    MPI_Datatype *types = malloc(size * sizeof *types), garbage = (MPI_Datatype)0x10;
    MPI_Op_create(add_integers, 1, &op);
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, op, MPI_COMM_WORLD);
    EQUAL(total, size);
    MPI_Op_free(&op);
    for (int peer = 0; peer < size; peer++)
        values[peer] = rank, counts[peer] = 1, offsets[peer] = peer * sizeof(int), types[peer] = MPI_INT;
    MPI_Alltoallw(MPI_IN_PLACE, NULL, NULL, (MPI_Datatype *)8, values, counts, offsets, types, MPI_COMM_WORLD);
    EQUAL(values[next], next);
    MPI_Gather(&rank, 1, MPI_INT, values, 1, rank == 0 ? MPI_INT : garbage, 0, MPI_COMM_WORLD);
    free(values), free(types);

    MPI_Comm ring;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &previous, MPI_UNWEIGHTED, 1, &next, MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, 0, &ring);
    MPI_Dist_graph_neighbors_count(ring, &(int){0}, &(int){0}, &total);
    EQUAL(total, 0);
    MPI_Comm_free(&ring);
}

/* 19 is MPI_DISTRIBUTE_DFLT_DARG in the standard ABI, and an ordinary block length in the others. */
static void distributed_arrays(void) {
    MPI_Datatype darray, element;
    int integers[12], byte_count, combiner;
    int distributions[] = {MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK}, lengths[] = {19, MPI_DISTRIBUTE_DFLT_DARG};
    MPI_Type_create_darray(2, 0, 2, (int[]){30, 3}, distributions, lengths, (int[]){2, 1}, MPI_ORDER_FORTRAN,
                           MPI_CHAR, &darray);
    MPI_Type_size(darray, &byte_count);
    EQUAL(byte_count, 19 * 3);
    MPI_Type_get_envelope(darray, &(int){0}, &(int){0}, &(int){0}, &combiner);
    MPI_Type_get_contents(darray, 12, 0, 1, integers, NULL, &element);
    CHECK(combiner == MPI_COMBINER_DARRAY && element == MPI_CHAR);
    INTS(integers + 5, MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK, 19, MPI_DISTRIBUTE_DFLT_DARG, 2, 1,
         MPI_ORDER_FORTRAN);
    CHECK(MPI_Type_f2c(MPI_Type_c2f(darray)) == darray && MPI_Type_f2c(MPI_Type_c2f(MPI_2INT)) == MPI_2INT);
    MPI_Type_free(&darray);
}

static void files(void) {
    MPI_File file;
    MPI_Offset position;
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, reported_mode;
    char name[32];
    snprintf(name, sizeof name, "conversions-%d.dat", rank);
    MPI_File_open(MPI_COMM_SELF, name, mode, MPI_INFO_NULL, &file);
    MPI_File_get_amode(file, &reported_mode);
    MPI_File_write(file, name, 8, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_seek(file, -3, MPI_SEEK_END);
    MPI_File_get_position(file, &position);
    CHECK(reported_mode == mode && position == 5 && MPI_File_f2c(MPI_File_c2f(file)) == file);
    MPI_File_close(&file);
    CHECK(file == MPI_FILE_NULL);
    FAILS(MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_RDONLY, MPI_INFO_NULL, &file), MPI_ERR_NO_SUCH_FILE);
}

static int query_request(void *state, MPI_Status *status) {
    status->MPI_SOURCE = *(int *)state, status->MPI_TAG = MPI_ANY_TAG;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_SHORT, 3);
}

static int free_request(void *state) { return *(int *)state == rank ? MPI_SUCCESS : MPI_ERR_OTHER; }

static void generalized_requests(void) {
    MPI_Request request;
    MPI_Status status;
    MPI_Grequest_start(query_request, free_request, (MPI_Grequest_cancel_function *)(void (*)(void))abort,
                       &rank, &request);
    MPI_Grequest_complete(request);
    EQUAL(MPI_Wait(&request, &status), MPI_SUCCESS);
    INTS(((int[]){status.MPI_SOURCE, status.MPI_TAG, count_of(&status, MPI_SHORT)}), rank, MPI_ANY_TAG, 3);
}

int main(int argc, char **argv) {
    int provided, length;
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    start(argc, argv);
    CHECK(provided >= MPI_THREAD_FUNNELED && provided <= MPI_THREAD_MULTIPLE);
    MPI_Get_library_version(version, &length);
    printf("%s%c", version, '\n');
    RUN(special_ranks_and_tags);
    RUN(statuses_keep_large_counts_and_stay_in_bounds);
    RUN(attributes);
    RUN(collectives_skip_insignificant_handles);
    RUN(distributed_arrays);
    RUN(files);
    RUN(generalized_requests);
    RUN(error_codes);
    return finish();
}
