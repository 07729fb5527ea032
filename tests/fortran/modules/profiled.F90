! Passes a scalar, an array and a section to a blocking and a non-blocking call, for tests/c/tools/fortran_profiler.c.
program profiled
  use mpi
  use checks
  implicit none
  integer, asynchronous :: values(5)
  integer :: received(3), requests(3)

  call start()
  values = [1, 10, 100, 1000, 10000]
  call MPI_Allreduce(values(1), received(1), 1, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, ierror)
  call MPI_Allreduce(values, received, 2, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, ierror)
  call MPI_Allreduce(values(::2), received, 3, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, ierror)
  call equal(received, values(::2), "a section in a blocking call")

  call MPI_Isend(values(1), 1, MPI_INTEGER, next, 1, MPI_COMM_WORLD, requests(1), ierror)
  call MPI_Isend(values, 2, MPI_INTEGER, next, 2, MPI_COMM_WORLD, requests(2), ierror)
  call MPI_Isend(values(5:1:-2), 3, MPI_INTEGER, next, 3, MPI_COMM_WORLD, requests(3), ierror)
  call MPI_Recv(received, 1, MPI_INTEGER, previous, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
  call MPI_Recv(received, 2, MPI_INTEGER, previous, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
  call MPI_Recv(received, 3, MPI_INTEGER, previous, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
  call MPI_Waitall(3, requests, MPI_STATUSES_IGNORE, ierror)
  call equal(received, values(5:1:-2), "a section in a non-blocking call")
  call finish()
end program profiled
