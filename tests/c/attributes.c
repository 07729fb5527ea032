/* Attributes, their callbacks, and when those run. */
#include "check.h"

#include <stdint.h>

#define WORLD MPI_COMM_WORLD
#define VALUE(number) ((void *)(intptr_t)(number))

enum { ABSENT = -1 };

static int state, deleted[8], deletions, verdict = MPI_SUCCESS;
static MPI_Comm last_comm;
static MPI_Datatype last_type;

static int copy_plus_one(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *keep) {
    CHECK(extra == &state && key != MPI_KEYVAL_INVALID);
    last_comm = comm;
    *(void **)copy = VALUE((intptr_t)value + 1);
    *keep = 1;
    return verdict;
}

static int note_deletion(MPI_Comm comm, int key, void *value, void *extra) {
    int length = 0;
    CHECK(extra == &state && key != MPI_KEYVAL_INVALID);
    /* Libraries use the communicator here, also during MPI_Finalize. */
    MPI_Comm_size(comm, &length);
    CHECK(length > 0);
    last_comm = comm;
    deleted[deletions++ % 8] = (intptr_t)value;
    return verdict;
}

static int new_key(void) {
    int key;
    MPI_Comm_create_keyval(copy_plus_one, note_deletion, &key, &state);
    deletions = 0;
    return key;
}

static intptr_t attribute(MPI_Comm comm, int key) {
    void *value;
    int found;
    MPI_Comm_get_attr(comm, key, &value, &found);
    return found ? (intptr_t)value : ABSENT;
}

static void predefined(void) {
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    int largest_tag = *(int *)attribute(WORLD, MPI_TAG_UB), host = *(int *)attribute(WORLD, MPI_HOST);
    int io = *(int *)attribute(WORLD, MPI_IO), global = *(int *)attribute(WORLD, MPI_WTIME_IS_GLOBAL);
    CHECK(largest_tag >= 32767);
    /* ScaLAPACK asks its own communicators for the limit. */
    EQUAL(*(int *)attribute(copy, MPI_TAG_UB), largest_tag);
    EQUAL(host, MPI_PROC_NULL);
    CHECK(io == MPI_ANY_SOURCE || io == rank);
    CHECK(global == 0 || global == 1);
    CHECK(*(int *)attribute(WORLD, MPI_LASTUSEDCODE) >= MPI_ERR_LASTCODE);
    MPI_Comm_free(&copy);
}

static void copying_and_deleting(void) {
    int key = new_key(), kept, dropped, saved = key;
    MPI_Comm first, second, split;
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &kept, NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &dropped, NULL);
    MPI_Comm_dup(WORLD, &first);
    EQUAL(attribute(first, key), ABSENT);
    MPI_Comm_set_attr(first, key, VALUE(10));
    MPI_Comm_set_attr(first, key, VALUE(20));
    MPI_Comm_set_attr(first, kept, VALUE(1));
    MPI_Comm_set_attr(first, dropped, VALUE(2));
    MPI_Comm_dup(first, &second);
    CHECK(last_comm == first);
    CHECK(attribute(second, key) == 21 && attribute(second, kept) == 1 && attribute(second, dropped) == ABSENT);
    MPI_Comm_split(first, 0, 0, &split);
    EQUAL(attribute(split, kept), ABSENT);
    MPI_Comm_delete_attr(first, key);
    EQUAL(attribute(first, key), ABSENT);
    /* A freed key lives on in the attribute that uses it, so a new key must differ. */
    MPI_Comm_free_keyval(&key);
    EQUAL(key, MPI_KEYVAL_INVALID);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    CHECK(key != saved && attribute(second, key) == ABSENT);
    MPI_Comm before = second;
    MPI_Comm_free(&second);
    CHECK(last_comm == before);
    MPI_Comm_free(&first);
    MPI_Comm_free(&split);
    EQUAL(deletions, 3);
    INTS(deleted, 10, 20, 21);
}

static void idup_copies_at_the_call(void) {
    int key = new_key();
    MPI_Comm copy;
    MPI_Request request;
    MPI_Comm_set_attr(WORLD, key, VALUE(10));
    MPI_Comm_idup(WORLD, &copy, &request);
    MPI_Comm_delete_attr(WORLD, key);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EQUAL(attribute(copy, key), 11);
    MPI_Comm_free(&copy);
}

static void a_communicator_with_a_pending_receive(void) {
    int key = new_key(), in;
    MPI_Comm copy;
    MPI_Request requests[2];
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_set_attr(copy, key, VALUE(5));
    MPI_Irecv(&in, 1, MPI_INT, previous, 0, copy, &requests[0]);
    MPI_Isend(&rank, 1, MPI_INT, next, 0, copy, &requests[1]);
    MPI_Comm_free(&copy);
    EQUAL(deletions, 1);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK(in == previous && deletions == 1);
}

static int note_type_deletion(MPI_Datatype type, int key, void *value, void *extra) {
    (void)key, (void)extra;
    last_type = type;
    deleted[deletions++] = (intptr_t)value;
    return MPI_SUCCESS;
}

static void on_datatypes(void) {
    int key, found;
    void *value;
    MPI_Datatype inner, copy, outer;
    deletions = 0;
    MPI_Type_create_keyval(MPI_TYPE_DUP_FN, note_type_deletion, &key, NULL);
    MPI_Type_set_attr(MPI_REAL, key, VALUE(1));
    /* The backend may serve both with one type. */
    MPI_Type_get_attr(MPI_FLOAT, key, &value, &found);
    CHECK(!found);
    MPI_Type_delete_attr(MPI_REAL, key);
    CHECK(last_type == MPI_REAL);
    MPI_Type_contiguous(2, MPI_INT, &inner);
    MPI_Type_set_attr(inner, key, VALUE(2));
    MPI_Type_dup(inner, &copy);
    MPI_Type_get_attr(copy, key, &value, &found);
    CHECK(found && value == VALUE(2));
    MPI_Type_free(&copy);
    MPI_Type_contiguous(2, inner, &outer);
    MPI_Type_free(&inner);
    MPI_Type_free(&outer);
    EQUAL(deletions, 3);
    INTS(deleted, 1, 2, 2);
    MPI_Type_free_keyval(&key);
}

static void a_callbacks_error_is_passed_on(void) {
    int key = new_key();
    MPI_Comm comm, copy;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MPI_Comm_set_attr(comm, key, VALUE(1));
    verdict = MPI_ERR_DIMS;
    FAILS(MPI_Comm_dup(comm, &copy), MPI_ERR_DIMS);
    FAILS(MPI_Comm_delete_attr(comm, key), MPI_ERR_DIMS);
    verdict = MPI_SUCCESS;
    FAILS(MPI_Comm_set_attr(comm, MPI_TAG_UB, VALUE(1)), MPI_ERR_KEYVAL);
    FAILS(MPI_Comm_set_attr(comm, MPI_KEYVAL_INVALID, VALUE(1)), MPI_ERR_KEYVAL);
    MPI_Comm_free(&comm);
}

static void finalize_deletes_in_reverse_order_of_setting(void) {
    int keys[] = {new_key(), new_key(), new_key()};
    MPI_Comm_set_attr(WORLD, keys[0], VALUE(4));
    MPI_Comm_set_attr(MPI_COMM_SELF, keys[1], VALUE(3));
    MPI_Comm_set_attr(MPI_COMM_SELF, keys[2], VALUE(2));
    MPI_Comm_set_attr(MPI_COMM_SELF, keys[0], VALUE(1));
    MPI_Finalize();
    EQUAL(deletions, 4);
    INTS(deleted, 1, 2, 3, 4);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(predefined);
    RUN(copying_and_deleting);
    RUN(idup_copies_at_the_call);
    RUN(a_communicator_with_a_pending_receive);
    RUN(on_datatypes);
    RUN(a_callbacks_error_is_passed_on);
    RUN(finalize_deletes_in_reverse_order_of_setting);
    return finish();
}
