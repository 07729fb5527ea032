! Compiles as it is. Each macro adds a mistake that the compiler must refuse.
! allow(procedure-not-in-module)
subroutine modern(fixed)
  use mpi_f08
  implicit none
  integer, intent(in) :: fixed
  integer :: rank
  type(MPI_Request) :: requests(1)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  requests = MPI_REQUEST_NULL
#if defined(WRONG_HANDLE)
  call MPI_Send(rank, 1, MPI_COMM_WORLD, 0, 0, MPI_INTEGER)
#elif defined(INTEGER_HANDLE)
  call MPI_Barrier(fixed)
#elif defined(WRONG_TYPE)
  call MPI_Send(rank, 1.0, MPI_INTEGER, 0, 0, MPI_COMM_WORLD)
#elif defined(WRONG_STATUS)
  call MPI_Waitall(1, requests, MPI_STATUS_IGNORE)
#elif defined(WRONG_INTENT)
  call MPI_Comm_rank(MPI_COMM_WORLD, fixed)
#elif defined(WRONG_COMPARISON)
  if (MPI_COMM_WORLD == MPI_INTEGER) rank = 0
#endif
end subroutine modern

! allow(procedure-not-in-module)
subroutine classic()
  use mpi
  implicit none
  integer :: rank, ierror
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
#if defined(NO_IERROR)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
#elif defined(NO_IERROR_AFTER_BUFFER)
  call MPI_Bcast(rank, 1, MPI_INTEGER, 0, MPI_COMM_WORLD)
#endif
end subroutine classic
