! Built with 8-byte default integers, but passes INTEGER*4 to `use mpi`, as it would with a native MPI's module.
program narrow
  use, intrinsic :: iso_fortran_env, only: int32
  use mpi
  implicit none
  integer(int32) :: rank, values(2), ierror
  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  values = int([1, 2], int32)
  call MPI_Allreduce(MPI_IN_PLACE, values, 1_int32, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
  call MPI_Finalize(ierror)
  if (any(values /= 2)) error stop "FAILED the sum"
  print "(a, i0, a)", "rank ", rank, " of 2 passed"
end program narrow
