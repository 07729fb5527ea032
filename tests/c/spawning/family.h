/* Programs that spawn themselves. A child's argument names the function that it runs. */
#ifndef FAMILY_H
#define FAMILY_H

#include <stdlib.h>
#include <string.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD

static char *self;
static MPI_Comm parent;

/* Runs a function if this process was spawned to, and exits with its verdict. */
#define ROLE(function) \
    if (parent != MPI_COMM_NULL && strcmp(argv[1], #function) == 0) function(), exit(finish())

static inline void start_family(int argc, char **argv) {
    self = realpath(argv[0], NULL);
    start(argc, argv);
    MPI_Comm_get_parent(&parent);
}

static inline MPI_Comm spawn(char *role, int count, MPI_Comm parents) {
    MPI_Comm children = MPI_COMM_NULL;
    EQUAL(MPI_Comm_spawn(self, (char *[]){role, NULL}, count, MPI_INFO_NULL, 0, parents, &children, MPI_ERRCODES_IGNORE),
          MPI_SUCCESS);
    return children;
}

#endif
