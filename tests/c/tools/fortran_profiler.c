/* A profiler for the routines of mpif.h, as existing tools define them. It counts the integers that a rank sends. */
#include <mpi.h>
#include <stdio.h>

void pmpi_allreduce_(void *, void *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *);
void pmpi_isend_(void *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *);
void pmpi_finalize_(MPI_Fint *);

static int call_count, value_sum;

static void record_call(const MPI_Fint *values, MPI_Fint count) {
    call_count++;
    for (int i = 0; i < count; i++) value_sum += values[i];
}

void mpi_allreduce_(void *sendbuf, void *recvbuf, MPI_Fint *count, MPI_Fint *datatype, MPI_Fint *op, MPI_Fint *comm,
                    MPI_Fint *ierror) {
    record_call(sendbuf, *count);
    pmpi_allreduce_(sendbuf, recvbuf, count, datatype, op, comm, ierror);
}

void mpi_isend_(void *buf, MPI_Fint *count, MPI_Fint *datatype, MPI_Fint *dest, MPI_Fint *tag, MPI_Fint *comm,
                MPI_Fint *request, MPI_Fint *ierror) {
    record_call(buf, *count);
    pmpi_isend_(buf, count, datatype, dest, tag, comm, request, ierror);
}

void mpi_finalize_(MPI_Fint *ierror) {
    printf("profiled %d calls with a sum of %d\n", call_count, value_sum);
    fflush(stdout);
    pmpi_finalize_(ierror);
}
