/* What the cases of the breadth benchmark share. */
#ifndef BREADTH_H
#define BREADTH_H
#include <mpi.h>

/* What a case's size means. */
enum unit {
    NONE,   /* It has none. */
    BYTES,  /* The length of each buffer. */
    BLOCKS, /* The length of the block for each rank. */
    SPREAD, /* The length of data that lies scattered over twice as much memory. */
    ITEMS,  /* How many messages, handles or blocks are live. The time is for each. */
};

/* A table of cases ends with one that has no name. Only `run` is timed. */
struct bench {
    const char *name;
    enum unit unit;
    void (*run)(void);
    void (*prepare)(void), (*finish)(void);
};

extern const struct bench messages[], threads[], collectives[], reductions[], datatypes[], objects[], windows[],
    files[], bindings[];

extern int rank, ranks;
/* The rank that this one is paired with. The last of an odd number has MPI_PROC_NULL. */
extern int partner;
/* The size of the case, and the whole doubles in it. */
extern int size, doubles;
/* `out` holds small whole numbers, so sums are exact. `in` starts as zeros, and every MPI must leave the same in it. */
extern double *out, *in;
/* A count of `size` and a place for each rank. */
extern int *counts, *places;

/* A message to the partner, and one back. */
void round_trip(int count, MPI_Datatype type, MPI_Comm comm, double *into);

#endif
