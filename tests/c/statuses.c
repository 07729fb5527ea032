/* What a status holds, in the cases where MPI libraries differ from each other or from the standard. */
#include "check.h"

#include <string.h>

#define WORLD MPI_COMM_WORLD

enum { UNTOUCHED = 12345 };

static MPI_Status stale(void) {
    MPI_Status status;
    memset(&status, 0x55, sizeof status);
    status.MPI_ERROR = UNTOUCHED;
    return status;
}

static void expect_no_process(MPI_Status *status, const char *call) {
    context("%s", call);
    EQUAL(status->MPI_SOURCE, MPI_PROC_NULL);
    EQUAL(status->MPI_TAG, MPI_ANY_TAG);
    EQUAL(count_of(status, MPI_INT), 0);
    *status = stale();
}

/* This must run first: an MPI_Sendrecv from MPI_PROC_NULL hides a fault of MPICH 4.0 from then on. */
static void receives_from_no_process(void) {
    int in = 9, done, index;
    MPI_Request request;
    MPI_Message message;
    MPI_Status status = stale();
    for (int persistent = 0; persistent < 2; persistent++) {
        for (int way = 0; way < 8; way++) {
            (persistent ? MPI_Recv_init : MPI_Irecv)(&in, 1, MPI_INT, MPI_PROC_NULL, 3, WORLD, &request);
            if (persistent) MPI_Start(&request);
            MPI_Request_get_status(request, &done, &status);
            expect_no_process(&status, "MPI_Request_get_status");
            if (way == 0) MPI_Wait(&request, &status);
            if (way == 1) MPI_Test(&request, &done, &status);
            if (way == 2) MPI_Waitall(1, &request, &status);
            if (way == 3) MPI_Testall(1, &request, &done, &status);
            if (way == 4) MPI_Waitany(1, &request, &index, &status);
            if (way == 5) MPI_Testany(1, &request, &index, &done, &status);
            if (way == 6) MPI_Waitsome(1, &request, &done, &index, &status);
            if (way == 7) MPI_Testsome(1, &request, &done, &index, &status);
            expect_no_process(&status, persistent ? "MPI_Recv_init" : "MPI_Irecv");
            if (persistent) MPI_Request_free(&request);
        }
    }
    MPI_Recv(&in, 1, MPI_INT, MPI_PROC_NULL, 3, WORLD, &status);
    expect_no_process(&status, "MPI_Recv");
    MPI_Probe(MPI_PROC_NULL, 3, WORLD, &status);
    expect_no_process(&status, "MPI_Probe");
    MPI_Mprobe(MPI_PROC_NULL, 3, WORLD, &message, &status);
    expect_no_process(&status, "MPI_Mprobe");
    CHECK(message == MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(&in, 1, MPI_INT, &message, &status);
    expect_no_process(&status, "MPI_Mrecv");
    CHECK(message == MPI_MESSAGE_NULL);
    message = MPI_MESSAGE_NO_PROC;
    MPI_Imrecv(&in, 1, MPI_INT, &message, &request);
    MPI_Wait(&request, &status);
    expect_no_process(&status, "MPI_Imrecv");
    MPI_Sendrecv(&rank, 1, MPI_INT, MPI_PROC_NULL, 3, &in, 1, MPI_INT, MPI_PROC_NULL, 3, WORLD, &status);
    expect_no_process(&status, "MPI_Sendrecv");
    EQUAL(in, 9);
}

static MPI_Status status_of_ints(int count) {
    int out[8] = {0}, in[8];
    MPI_Status status;
    MPI_Sendrecv(out, count, MPI_INT, next, 0, in, 8, MPI_INT, previous, 0, WORLD, &status);
    return status;
}

static int elements_of(const MPI_Status *status, MPI_Datatype type) {
    int elements;
    MPI_Count wide;
    MPI_Get_elements(status, type, &elements);
    MPI_Get_elements_x(status, type, &wide);
    EQUAL(wide, elements);
    return elements;
}

static void counts_and_elements(void) {
    MPI_Datatype two, empty;
    MPI_Status none = status_of_ints(0), three = status_of_ints(3), four = status_of_ints(4);
    MPI_Type_contiguous(2, MPI_INT, &two);
    MPI_Type_contiguous(0, MPI_INT, &empty);
    EQUAL(count_of(&three, committed(two)), MPI_UNDEFINED);
    EQUAL(elements_of(&three, two), 3);
    EQUAL(count_of(&four, two), 2);
    EQUAL(count_of(&none, committed(empty)), 0);
    EQUAL(count_of(&three, empty), MPI_UNDEFINED);
    /* The standard defines the pair types as if they were built from two basic elements. */
    EQUAL(elements_of(&four, MPI_2INT), 4);
    EQUAL(elements_of(&four, MPI_2INTEGER), 4);
    EQUAL(count_of(&four, MPI_2INT), 2);
    MPI_Status_set_elements(&none, two, 4);
    EQUAL(count_of(&none, two), 2);
    EQUAL(elements_of(&none, two), 4);
    MPI_Type_free(&two);
    MPI_Type_free(&empty);
}

static void counts_beyond_an_int(void) {
    MPI_Status status = stale();
    MPI_Count elements;
    int cancelled;
    MPI_Status_set_cancelled(&status, 1);
    MPI_Status_set_elements_x(&status, MPI_DOUBLE, 5000000000);
    MPI_Get_elements_x(&status, MPI_DOUBLE, &elements);
    EQUAL(elements, 5000000000);
    EQUAL(count_of(&status, MPI_DOUBLE), MPI_UNDEFINED);
    MPI_Test_cancelled(&status, &cancelled);
    CHECK(cancelled);
}

/* Only a call that returns MPI_ERR_IN_STATUS may write the error field. */
static void success_leaves_the_error_field_alone(void) {
    int in[3], cancelled;
    MPI_Request requests[3] = {MPI_REQUEST_NULL}, sends[3];
    MPI_Status statuses[3] = {stale(), stale(), stale()};
    for (int i = 0; i < 3; i++) MPI_Isend(&rank, 1, MPI_INT, next, 0, WORLD, &sends[i]);
    MPI_Recv(&in[0], 1, MPI_INT, previous, 0, WORLD, &statuses[0]);
    MPI_Irecv(&in[1], 1, MPI_INT, previous, 0, WORLD, &requests[1]);
    MPI_Wait(&requests[1], &statuses[1]);
    MPI_Wait(&sends[0], &statuses[2]);
    for (int i = 0; i < 3; i++) EQUAL(statuses[i].MPI_ERROR, UNTOUCHED);
    MPI_Test_cancelled(&statuses[2], &cancelled);
    CHECK(!cancelled);
    MPI_Irecv(&in[2], 1, MPI_INT, previous, 0, WORLD, &requests[1]);
    requests[2] = sends[1];
    MPI_Waitall(3, requests, statuses);
    for (int i = 1; i < 3; i++) EQUAL(statuses[i].MPI_ERROR, UNTOUCHED);
    /* An empty status is defined to hold MPI_SUCCESS, so the standard supports both answers for a null request. */
    CHECK(statuses[0].MPI_ERROR == UNTOUCHED || statuses[0].MPI_ERROR == MPI_SUCCESS);
    MPI_Wait(&requests[0], &statuses[1]);
    CHECK(statuses[1].MPI_ERROR == UNTOUCHED || statuses[1].MPI_ERROR == MPI_SUCCESS);
    MPI_Wait(&sends[2], MPI_STATUS_IGNORE);
}

static void statuses_convert_to_fortran_and_back(void) {
    MPI_Status status = status_of_ints(3), back = stale();
    MPI_Fint fortran[MPI_F_STATUS_SIZE];
    MPI_Status_c2f(&status, fortran);
    EQUAL(fortran[MPI_F_SOURCE], previous);
    MPI_Status_f2c(fortran, &back);
    CHECK(back.MPI_SOURCE == previous && back.MPI_TAG == 0);
    EQUAL(count_of(&back, MPI_INT), 3);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(receives_from_no_process);
    RUN(counts_and_elements);
    RUN(counts_beyond_an_int);
    RUN(success_leaves_the_error_field_alone);
    RUN(statuses_convert_to_fortran_and_back);
    return finish();
}
