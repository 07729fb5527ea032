/* The part of the facade that is not in the standard: the names that other MPIs give their GPU queries. */
#include <mpi.h>

#define QUERY(name, type)                                          \
    __attribute__((weak)) int MPIX_Query_##name##_support(void) {  \
        int is_supported = 0;                                      \
        MorphMPI_GPU_query_support(MPIX_GPU_SUPPORT_##type, &is_supported); \
        return is_supported;                                       \
    }

QUERY(cuda, CUDA)
QUERY(hip, HIP)
QUERY(rocm, HIP)
QUERY(ze, ZE)

__attribute__((weak)) int MPIX_GPU_query_support(int gpu_type, int *is_supported) {
    return MorphMPI_GPU_query_support(gpu_type, is_supported);
}
