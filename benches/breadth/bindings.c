/* The cases of bindings.F90, which is built once for each binding. One that an MPI lacks is not linked. */
#include <stddef.h>

#include "breadth.h"

#define DECLARE(binding) \
    __attribute__((weak)) void binding##_pingpong(void), binding##_halo(void), binding##_allreduce(void), \
        binding##_alltoallv(void), binding##_section(void);

#define CASES(binding) \
    {#binding "-pingpong", BYTES, binding##_pingpong, NULL, NULL}, \
    {#binding "-halo", SPREAD, binding##_halo, NULL, NULL}, \
    {#binding "-allreduce", BYTES, binding##_allreduce, NULL, NULL}, \
    {#binding "-alltoallv", BLOCKS, binding##_alltoallv, NULL, NULL}, \
    {#binding "-section", SPREAD, binding##_section, NULL, NULL}

DECLARE(mpif)
DECLARE(mpi)
DECLARE(f08)

const struct bench bindings[] = {CASES(mpif), CASES(mpi), CASES(f08), {0}};

/* Fortran takes the harness's variables from here, because each binding's module would define them anew. */
struct setting {
    double *out, *in;
    int rank, ranks, partner, doubles;
};

void current_setting(struct setting *setting) { *setting = (struct setting){out, in, rank, ranks, partner, doubles}; }
