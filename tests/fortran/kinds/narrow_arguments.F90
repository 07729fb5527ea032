! Built with 8-byte default integers, but passes INTEGER*4 to MPI, as codes do that run on a native MPI.
program narrow_arguments
  use, intrinsic :: iso_fortran_env, only: int32
  implicit none
  include "mpif.h"
  ! Each scalar is followed by a guard, which an 8-byte read would take in and an 8-byte write would spoil.
  integer(int32), parameter :: guard = 12345
  integer(int32) :: rank(2) = guard, ranks(2) = guard, error(2) = guard, two(2) = [2_int32, guard]
  integer(int32) :: values(3), status(MPI_STATUS_SIZE)

  call MPI_INIT(error)
  values = int([1, 2, 3], int32)
  call MPI_ALLREDUCE(MPI_IN_PLACE, values, two, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_COMM_RANK(MPI_COMM_WORLD, rank, error)
  call MPI_COMM_SIZE(MPI_COMM_WORLD, ranks, error)
  call MPI_SENDRECV_REPLACE(values, two, MPI_INTEGER, rank, two, rank, two, MPI_COMM_WORLD, status, error)
  call MPI_FINALIZE(error)
  if (any(values /= [1*ranks(1), 2*ranks(1), 3])) error stop "FAILED the sums"
  if (status(MPI_SOURCE) /= rank(1) .or. status(MPI_TAG) /= 2) error stop "FAILED the status"
  if (any([rank(2), ranks(2), error(2)] /= guard)) error stop "FAILED the guards"
  print "(2(a, i0), a)", "rank ", rank(1), " of ", ranks(1), " passed"
end program narrow_arguments
