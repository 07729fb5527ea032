/* Buffers that the processor cannot read, as a GPU's, and the queries for GPU support. */
#include <stdio.h>
#include <sys/mman.h>

#include "check.h"

/* No data moves in these calls, so only a layer that copied or inspected the buffer would fault. */
static void buffers_are_not_touched(void) {
    const int count = 1 << 12;
    void *device = mmap(NULL, 2 * count * sizeof(double), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MPI_Datatype strided, types[2] = {MPI_DOUBLE_PRECISION};
    MPI_Type_vector(1, 1, 2, MPI_DOUBLE, &strided);
    types[1] = committed(strided);
    for (int i = 0; i < LENGTH(types); i++) {
        int cancelled;
        MPI_Request request;
        MPI_Status status;
        MPI_Send(device, count, types[i], MPI_PROC_NULL, 0, MPI_COMM_WORLD);
        MPI_Recv(device, count, types[i], MPI_PROC_NULL, 0, MPI_COMM_WORLD, &status);
        MPI_Irecv(device, count, types[i], previous, 0, MPI_COMM_WORLD, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled);
        CHECK(cancelled);
    }
    MPI_Type_free(&types[1]);
}

static void report(const char *moment) {
    printf("%s: cuda %d, ze %d, hip %d, rocm %d\n", moment, MPIX_Query_cuda_support(), MPIX_Query_ze_support(),
           MPIX_Query_hip_support(), MPIX_Query_rocm_support());
}

static void the_queries_agree(void) {
    int answers[3] = {-1, -1, -1};
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &answers[0]);
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_ZE, &answers[1]);
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &answers[2]);
    INTS(answers, MPIX_Query_cuda_support(), MPIX_Query_ze_support(), MPIX_Query_hip_support());
    return_errors();
    FAILS(MPIX_GPU_query_support(3, answers), MPI_ERR_ARG);
    FAILS(MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, NULL), MPI_ERR_ARG);
}

int main(int argc, char **argv) {
    report("before");
    start(argc, argv);
    report("after");
    RUN(buffers_are_not_touched);
    RUN(the_queries_agree);
    return finish();
}
