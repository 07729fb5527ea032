// Uses declarations of <cstdint>, <stddef.h> and <stdio.h>, which it gets only through mpi.h.
#ifdef C_LINKAGE
extern "C" {
#endif
#include <mpi.h>
#ifdef C_LINKAGE
}
#endif

std::int64_t print_size(size_t size) { return fprintf(stderr, "%zu\n", size); }
