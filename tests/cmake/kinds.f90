!> Prints the sizes of the default INTEGER and REAL, and sums that are right only if MPI agrees with both.
program kinds
  use mpi, only: MPI_Allreduce, MPI_Comm_rank, MPI_COMM_WORLD, MPI_Finalize, MPI_Init, MPI_INTEGER, MPI_REAL, MPI_SUM
  implicit none (type, external)
  integer :: rank, ierror, integers(2)
  real :: reals(2)

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  integers = 0
  reals = 0
  call MPI_Allreduce([1, 10]*(rank + 1), integers, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
  call MPI_Allreduce([1.0, 10.0]*(rank + 1), reals, 2, MPI_REAL, MPI_SUM, MPI_COMM_WORLD, ierror)
  if (rank == 0) then
    print "(2(a, i0), a, 4(1x, i0))", "integer*", storage_size(rank)/8, " real*", storage_size(reals)/8, " sums", &
      integers, nint(reals)
  end if
  call MPI_Finalize(ierror)
end program kinds
