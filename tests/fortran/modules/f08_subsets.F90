! Takes names from the two modules that MPICH and Open MPI install beside mpi_f08.
program f08_subsets
  use mpi_f08_types, only: MPI_Comm, MPI_COMM_WORLD, MPI_ADDRESS_KIND, operator(/=)
  use mpi_f08_callbacks, only: MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN
  use mpi_f08, only: MPI_Comm_create_keyval, MPI_Comm_dup
  use checks, only: check, finish, start
  implicit none
  type(MPI_Comm) :: comm
  integer :: keyval
  call start()
  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, keyval, 0_MPI_ADDRESS_KIND)
  call MPI_Comm_dup(MPI_COMM_WORLD, comm)
  call check(comm /= MPI_COMM_WORLD, "a handle of mpi_f08_types")
  call finish()
end program f08_subsets
