/* What the shims share: the macros of their generated symbols, and the helper procedures of Fortran's modules. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Any integer or address. */
typedef intptr_t word;

void morphmpi_foreign_attach(const void *abi_table);
int morphmpi_foreign_raise_unsupported(const char *symbol, bool is_fatal);
int MorphMPI_GPU_query_support(int gpu_type, int *is_supported);

#define ABSENT INTPTR_MIN
/* The program may hold a copy of the variable, so the table's address for it must be relocated by symbol. */
#define VARIABLE(symbol, size) __attribute__((aligned(16))) char symbol[size]
#define ALIAS(symbol, target) extern __typeof__(target) symbol __attribute__((alias(#target)))
#define UNSUPPORTED(symbol, is_fatal) \
    int symbol(void) { return morphmpi_foreign_raise_unsupported(#symbol, is_fatal); }
#define ATTACH(abi_table) \
    __attribute__((constructor)) static void attach_abi(void) { morphmpi_foreign_attach(&abi_table); }

/* Intel Fortran tests the low bit of a LOGICAL, so 1 is true for every compiler. */
static int are_handles_equal(const int *left, const int *right) { return *left == *right; }
static int are_handles_unequal(const int *left, const int *right) { return *left != *right; }

/* The specific procedures of MPI_Sizeof. */
#define DEFINE_GET_SIZE(byte_count)                                          \
    static void get_size_##byte_count(const void *x, int *size, int *ierror) { \
        (void)x;                                                             \
        *size = byte_count;                                                  \
        if (ierror) *ierror = 0;                                             \
    }
DEFINE_GET_SIZE(1)
DEFINE_GET_SIZE(2)
DEFINE_GET_SIZE(4)
DEFINE_GET_SIZE(8)
DEFINE_GET_SIZE(16)
DEFINE_GET_SIZE(32)

/* MPI_COMM_DUP_FN and its like, which a C program may call itself. */
static int copy_attribute(word object, int keyval, void *state, void *value, void **copy, int *flag) {
    (void)object, (void)keyval, (void)state;
    *copy = value;
    *flag = 1;
    return 0;
}

/* MPICH's values for the kinds of GPU are MorphMPI's. */
int MPIX_GPU_query_support(int gpu_type, int *is_supported) {
    return MorphMPI_GPU_query_support(gpu_type, is_supported);
}

static int is_gpu_supported(int gpu_type) {
    int is_supported = 0;
    MorphMPI_GPU_query_support(gpu_type, &is_supported);
    return is_supported;
}

int MPIX_Query_cuda_support(void) { return is_gpu_supported(0); }
int MPIX_Query_ze_support(void) { return is_gpu_supported(1); }
int MPIX_Query_hip_support(void) { return is_gpu_supported(2); }
int MPIX_Query_rocm_support(void) { return is_gpu_supported(2); }
