/* Point-to-point cases, with one thread and with several. */
#include <pthread.h>
#include <stdlib.h>

#include "breadth.h"

enum { THREADS = 2, TRIPS = 16 };

static MPI_Request *pending;

void round_trip(int count, MPI_Datatype type, MPI_Comm comm, double *into) {
    if (rank % 2 == 0) MPI_Send(out, count, type, partner, 0, comm);
    MPI_Recv(into, count, type, partner, 0, comm, MPI_STATUS_IGNORE);
    if (rank % 2 == 1) MPI_Send(out, count, type, partner, 0, comm);
}

static int next(void) { return (rank + 1) % ranks; }
static int previous(void) { return (rank + ranks - 1) % ranks; }

static void pingpong(void) { round_trip(size, MPI_BYTE, MPI_COMM_WORLD, in); }

static void synchronous(void) {
    if (rank % 2 == 0) MPI_Ssend(out, size, MPI_BYTE, partner, 0, MPI_COMM_WORLD);
    else MPI_Recv(in, size, MPI_BYTE, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void stream(void) {
    if (rank % 2 == 0) MPI_Send(out, size, MPI_BYTE, partner, 0, MPI_COMM_WORLD);
    else MPI_Recv(in, size, MPI_BYTE, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void shift(void) {
    MPI_Sendrecv(out, size, MPI_BYTE, next(), 0, in, size, MPI_BYTE, previous(), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void probe(void) {
    MPI_Request request;
    MPI_Status status;
    MPI_Isend(out, size, MPI_BYTE, next(), 0, MPI_COMM_WORLD, &request);
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    MPI_Recv(in, size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* A solver's step: both faces, then a norm. */
static void halo(void) {
    MPI_Request faces[4];
    double norm;
    MPI_Irecv(in, doubles, MPI_DOUBLE, previous(), 0, MPI_COMM_WORLD, &faces[0]);
    MPI_Irecv(in + doubles, doubles, MPI_DOUBLE, next(), 1, MPI_COMM_WORLD, &faces[1]);
    MPI_Isend(out, doubles, MPI_DOUBLE, next(), 0, MPI_COMM_WORLD, &faces[2]);
    MPI_Isend(out + doubles, doubles, MPI_DOUBLE, previous(), 1, MPI_COMM_WORLD, &faces[3]);
    MPI_Waitall(4, faces, MPI_STATUSES_IGNORE);
    MPI_Allreduce(in, &norm, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static MPI_Request standing[2];

static void make_standing(void) {
    MPI_Recv_init(in, size, MPI_BYTE, previous(), 0, MPI_COMM_WORLD, &standing[0]);
    MPI_Send_init(out, size, MPI_BYTE, next(), 0, MPI_COMM_WORLD, &standing[1]);
}

static void persistent(void) {
    MPI_Startall(2, standing);
    MPI_Waitall(2, standing, MPI_STATUSES_IGNORE);
}

static void free_standing(void) {
    for (int i = 0; i < 2; i++) MPI_Request_free(&standing[i]);
}

static void make_pending(void) { pending = malloc(2 * size * sizeof *pending); }
static void free_pending(void) { free(pending); }

/* Receives for `count` numbers wait while they are sent, in order or in reverse. */
static void cross(int count, int source, int reversed) {
    for (int i = 0; i < count; i++) MPI_Irecv(in + i, 1, MPI_DOUBLE, source, i, MPI_COMM_WORLD, &pending[i]);
    for (int i = 0; i < count; i++) {
        int tag = reversed ? count - 1 - i : i;
        MPI_Isend(out + tag, 1, MPI_DOUBLE, next(), tag, MPI_COMM_WORLD, &pending[count + i]);
    }
    MPI_Waitall(2 * count, pending, MPI_STATUSES_IGNORE);
}

static void in_flight(void) { cross(size, previous(), 0); }
static void posted(void) { cross(size, previous(), 1); }
static void wildcards(void) { cross(size, MPI_ANY_SOURCE, 1); }

static void unexpected(void) {
    for (int i = 0; i < size; i++) MPI_Isend(out + i, 1, MPI_DOUBLE, next(), i, MPI_COMM_WORLD, &pending[i]);
    for (int i = size - 1; i >= 0; i--)
        MPI_Recv(in + i, 1, MPI_DOUBLE, previous(), i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Waitall(size, pending, MPI_STATUSES_IGNORE);
}

const struct bench messages[] = {
    {"pingpong", BYTES, pingpong, NULL, NULL},
    {"ssend", BYTES, synchronous, NULL, NULL},
    {"stream", BYTES, stream, NULL, NULL},
    {"sendrecv", BYTES, shift, NULL, NULL},
    {"probe", BYTES, probe, NULL, NULL},
    {"persistent", BYTES, persistent, make_standing, free_standing},
    {"halo", SPREAD, halo, NULL, NULL},
    {"match-in-order", ITEMS, in_flight, make_pending, free_pending},
    {"match-posted", ITEMS, posted, make_pending, free_pending},
    {"match-wildcards", ITEMS, wildcards, make_pending, free_pending},
    {"match-unexpected", ITEMS, unexpected, make_pending, free_pending},
    {0},
};

static MPI_Comm lanes[THREADS];

static void make_lanes(void) {
    for (int i = 0; i < THREADS; i++) MPI_Comm_dup(MPI_COMM_WORLD, &lanes[i]);
}

static void free_lanes(void) {
    for (int i = 0; i < THREADS; i++) MPI_Comm_free(&lanes[i]);
}

static void *converse(void *lane) {
    MPI_Comm *comm = lane;
    for (int i = 0; i < TRIPS; i++) round_trip(doubles, MPI_DOUBLE, *comm, in + (comm - lanes) * doubles);
    return NULL;
}

/* Each thread makes a few round trips on a communicator of its own. */
static void concurrent(void) {
    pthread_t others[THREADS];
    for (int i = 1; i < THREADS; i++) pthread_create(&others[i], NULL, converse, &lanes[i]);
    converse(&lanes[0]);
    for (int i = 1; i < THREADS; i++) pthread_join(others[i], NULL);
}

const struct bench threads[] = {
    {"multiple-pingpong", BYTES, pingpong, NULL, NULL},
    {"multiple-halo", SPREAD, halo, NULL, NULL},
    {"two-threads", SPREAD, concurrent, make_lanes, free_lanes},
    {0},
};
