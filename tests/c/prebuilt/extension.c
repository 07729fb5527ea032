/* Calls the function EXTENSION of the MPI that it is linked with. */
#include <mpi.h>

int EXTENSION(MPI_Comm comm);

int main(void) {
    MPI_Init(0, 0);
    EXTENSION(MPI_COMM_WORLD);
    return MPI_Finalize();
}
