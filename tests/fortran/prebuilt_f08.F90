! What depends on the compiler in the mpi_f08 of the MPICH family: array descriptors, and the function of an operation.
module user_operations
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use mpi_f08
  implicit none
  private
  public :: add_integers
contains
  subroutine add_integers(input_address, accumulator_address, length, datatype)
    type(c_ptr), value :: input_address, accumulator_address
    ! allow(missing-intent)
    integer :: length
    ! allow(missing-intent)
    type(MPI_Datatype) :: datatype
    integer, pointer :: input(:), accumulator(:)
    call c_f_pointer(input_address, input, [length])
    call c_f_pointer(accumulator_address, accumulator, [length])
    if (datatype == MPI_INTEGER) accumulator = accumulator + input
  end subroutine add_integers
end module user_operations

program prebuilt_f08
  use binding
  use checks
  use user_operations
  implicit none
  integer, asynchronous :: matrix(3, 4), received(6)
  integer :: position, totals(2)
  type(MPI_Op) :: op
  type(MPI_Request) :: requests(2)

  call start()
  matrix = reshape([(100*rank + position, position=1, 12)], [3, 4])
  received = 0
  call MPI_Irecv(received(6:1:-2), 3, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, requests(1))
  call MPI_Isend(matrix(2, 2:), 3, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(2))
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
  call equal(received, [0, 100*previous + 11, 0, 100*previous + 8, 0, 100*previous + 5], "array sections")
  call check(requests(1) == MPI_REQUEST_NULL, "a completed request")

  totals = [1, 2]
  call MPI_Op_create(add_integers, .false., op)
  call MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_INTEGER, op, MPI_COMM_WORLD)
  call equal(totals, [ranks, 2*ranks], "a user operation in place")
  call finish()
end program prebuilt_f08
