/* Linked with a real MPI, this makes one that MorphMPI does not recognise. */
#include <stdio.h>

int PMPI_Get_library_version(char *text, int *length) {
    *length = sprintf(text, "Nameless MPI 1.0");
    return 0;
}
