/* A seeded random MPI program. Each step leaves a digest of what it received, which every correct MPI agrees on. */
#ifndef DIFFERENTIAL_H
#define DIFFERENTIAL_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_RANKS = 16 };

/* The communicator of this step, and this process's place in it. */
extern MPI_Comm comm;
extern int rank, size;

/* Random numbers below `limit`. Every rank draws the same ones from `agreed`, and different ones from `own`. */
int agreed(int limit);
int own(int limit);

/* The basic unit of this step's messages. */
extern MPI_Datatype element;

/* An agreed number of elements, of at most about `bytes`: often just either side of a power of two. */
int agreed_length(int bytes);

/* `count` items of `type`, in memory whose gaps and margins hold noise too. */
typedef struct {
    char *base;
    int count;
    MPI_Datatype type;
    size_t span;
} Items;

/* What a call is given, and the items that this stands for. They differ only in a flat run. */
typedef struct {
    char *base;
    int count;
    MPI_Datatype type;
    Items items;
} Buffer;

/* Whether data is packed before each call and unpacked after it. A reference run does that, because both Open MPI and
 * MPICH give wrong bytes for a few of these collectives when the ranks' datatypes have different layouts. */
extern int flat;

/* `count` items of a random layout of this rank's own, each of `length` elements. The length is
 * positive, because the collectives of the reference MPIs go wrong when ranks spell "nothing" in different ways. */
Buffer array_of(int count, int length);
/* `length` elements in a random layout of this rank's own. */
Buffer buffer_of(int length);
/* Frees a buffer, and gives the digest of all its memory. */
uint64_t release(Buffer buffer);

int size_of(MPI_Datatype type);
uint64_t digest(const void *bytes, size_t length);
/* Adds to this step's result. */
void record(uint64_t value);

void ordered_messages(void);
void wildcard_messages(void);
void rooted_collective(void);
void exchange_collective(void);
void reduction(void);

#endif
