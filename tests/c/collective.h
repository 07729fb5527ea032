/* Lets one test cover a collective's blocking, non-blocking and persistent forms. */
#ifndef COLLECTIVE_H
#define COLLECTIVE_H

#include "check.h"

static enum { BLOCKING, NONBLOCKING, PERSISTENT } form;
static MPI_Request pending;

static void complete(void) {
    if (form == PERSISTENT) MPI_Start(&pending);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
    if (form == PERSISTENT) MPI_Request_free(&pending);
}

#define EITHER(blocking, nonblocking, ...) \
    do { \
        if (form == BLOCKING) blocking(__VA_ARGS__); \
        if (form == NONBLOCKING) nonblocking(__VA_ARGS__, &pending); \
        if (form == PERSISTENT) blocking##_init(__VA_ARGS__, MPI_INFO_NULL, &pending); \
        complete(); \
    } while (0)

#define RUN_FORMS(test) \
    do { \
        pending = MPI_REQUEST_NULL; \
        form = BLOCKING, RUN(test); \
        form = NONBLOCKING, run_test(#test "_nonblocking", test, 0); \
        form = PERSISTENT, run_test(#test "_persistent", test, 0); \
    } while (0)

/* For arguments that the standard says are ignored. Reading or checking any of them fails the test. */
#define NO_POINTER ((void *)24)
#define NO_COUNT (-12345)
#define NO_TYPE ((MPI_Datatype)0x7eadbeef)

#endif
