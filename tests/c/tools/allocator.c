/* Memory that the backend allocates comes from the preloaded jemalloc, and so can be freed by anyone. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

#include "check.h"

static uint64_t allocated(void) {
    int (*control)(const char *, void *, size_t *, void *, size_t) = dlsym(RTLD_DEFAULT, "mallctl");
    uint64_t bytes = 0;
    size_t length = sizeof bytes;
    CHECK(control && control("thread.allocated", &bytes, &length, NULL, 0) == 0);
    return bytes;
}

static void the_backend_uses_it(void) {
    const int bytes = 1 << 24;
    char *memory;
    uint64_t before = allocated();
    MPI_Alloc_mem(bytes, MPI_INFO_NULL, &memory);
    CHECK(allocated() - before >= (uint64_t)bytes);
    memory[bytes - 1] = (char)rank;
    MPI_Bcast(memory, bytes, MPI_CHAR, 1, MPI_COMM_WORLD);
    EQUAL(memory[bytes - 1], 1);
    MPI_Free_mem(memory);
}

/* For a build with AddressSanitizer, which must stop it. */
static void overflows(void) {
    int *volatile one = malloc(sizeof *one);
    one[1] = rank;
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(the_backend_uses_it);
    ON_REQUEST(overflows);
    return finish();
}
