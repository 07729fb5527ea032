! Built with 8-byte default integers. It takes only constants from the module, so its calls have no interface.
program no_interface
  use mpi, only: MPI_COMM_WORLD, MPI_INTEGER
  implicit none
  integer :: rank, ranks, ierror, gathered(2)
  rank = -1
  ranks = -1
  gathered = -1
  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  call MPI_Allgatherv(rank, 1, MPI_INTEGER, gathered, [1, 1], [1, 0], MPI_INTEGER, MPI_COMM_WORLD, ierror)
  call MPI_Finalize(ierror)
  if (ranks /= 2 .or. any(gathered /= [1, 0])) error stop "FAILED the gather"
  print "(a, i0, a)", "rank ", rank, " of 2 passed"
end program no_interface
