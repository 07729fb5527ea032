/* Calls mpi_f08's MPI_Send as a Fortran compiler would that MorphMPI does not know. */
#include <mpi.h>
#include <stddef.h>

void mpi_send_f08ts_cfi(void *buf, MPI_Fint *count, MPI_Fint *datatype, MPI_Fint *dest, MPI_Fint *tag, MPI_Fint *comm,
                        MPI_Fint *ierror);

int main(void) {
    MPI_Init(NULL, NULL);
    MPI_Fint one = 1, datatype = MPI_Type_c2f(MPI_INT), dest = MPI_PROC_NULL, comm = MPI_Comm_c2f(MPI_COMM_WORLD);
    struct {
        void *base;
        size_t element;
        int version;
    } descriptor = {&one, sizeof one, 0x77};
    mpi_send_f08ts_cfi(&descriptor, &one, &datatype, &dest, &one, &comm, NULL);
    return MPI_Finalize();
}
