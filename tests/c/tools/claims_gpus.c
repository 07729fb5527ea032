/* Linked with a real MPI, this makes one that answers yes for CUDA and HIP on a machine that has neither. */
int MPIX_Query_cuda_support(void) { return 1; }
int MPIX_Query_hip_support(void) { return 1; }
