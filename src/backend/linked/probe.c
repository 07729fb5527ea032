/* Gives the constants and functions of the MPI that it is compiled against. build.rs lists those that this MPI has. */
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define NEEDS(condition, what) _Static_assert(condition, "MorphMPI needs an MPI " what)
#define FIELD(name) offsetof(MPI_Status, MPI_##name)
#define LIKE_COMM(type) (sizeof(MPI_##type) == sizeof(MPI_Comm))
#define SPECIAL(rank) (MPI_##rank < 0 && MPI_##rank >= -8)

NEEDS(MPI_VERSION >= 3, "of version 3.0 or later");
NEEDS(sizeof(MPI_Aint) == 8 && sizeof(MPI_Offset) == 8 && sizeof(MPI_Count) == 8, "with 8-byte addresses and counts");
NEEDS(sizeof(MPI_Comm) == 4 || sizeof(MPI_Comm) == 8, "whose handles have 4 or 8 bytes");
NEEDS(LIKE_COMM(Datatype) && LIKE_COMM(Request) && LIKE_COMM(Info), "whose handles all have one size");
NEEDS(FIELD(TAG) == FIELD(SOURCE) + 4 && FIELD(ERROR) == FIELD(TAG) + 4, "whose status has source, tag and error in a row");
NEEDS(sizeof(MPI_Status) >= 16 && sizeof(MPI_Status) <= 32, "whose status has 16 to 32 bytes");
NEEDS(SPECIAL(ANY_SOURCE) && SPECIAL(PROC_NULL) && SPECIAL(ROOT), "whose special ranks lie from -8 to -1");
NEEDS(MPI_UNDEFINED == -32766, "whose MPI_UNDEFINED is -32766");

bool morphmpi_probe_value(const char *name, int64_t *value) {
#define CONSTANT(id, expression) \
    if (strcmp(name, id) == 0) return *value = (int64_t)(expression), true;
#define NUMBER(id) CONSTANT(#id, (intptr_t)MPI_##id)
/* A handle of 4 bytes lies in the low half of a word. */
#define HANDLE(id) CONSTANT(#id, (uintptr_t)MPI_##id & (sizeof(MPI_##id) == 4 ? UINT32_MAX : UINTPTR_MAX))
#include "constants.h"
    return false;
}

void *morphmpi_probe_function(const char *name) {
    static const struct {
        const char *name;
        void *address;
    } functions[] = {
#define FUNCTION(id) {#id, (void *)id},
#include "functions.h"
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(name, functions[i].name) == 0) return functions[i].address;
    return NULL;
}
