/* Whether the backend takes buffers in a GPU's memory. That is known only at run time, so MPIX_CUDA_AWARE_SUPPORT and
 * its kin stay undefined. mpi.h includes this file; Open MPI's users include it themselves. */

#ifndef MORPHMPI_MPI_EXT_H
#define MORPHMPI_MPI_EXT_H

#define MPIX_GPU_SUPPORT_CUDA 0
#define MPIX_GPU_SUPPORT_ZE 1
#define MPIX_GPU_SUPPORT_HIP 2

#ifdef __cplusplus
extern "C" {
#endif

int MPIX_GPU_query_support(int gpu_type, int *is_supported);
int MPIX_Query_cuda_support(void);
int MPIX_Query_hip_support(void);
int MPIX_Query_rocm_support(void);
int MPIX_Query_ze_support(void);

#ifdef __cplusplus
}
#endif

#endif
