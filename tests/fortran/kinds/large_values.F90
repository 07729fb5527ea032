#include "binding.h"
! With 8-byte integers, a value beyond 32 bits is carried or refused. Each one here would be valid if it were cut.
program large_values
  use binding
  use checks
  implicit none
  integer, parameter :: beyond = 2**32
  type(MPI_Comm), parameter :: world = MPI_COMM_WORLD
  integer :: received(2)
  type(MPI_Request) :: request
  type(MPI_Datatype) :: made
  type(MPI_Comm) :: comm
  integer(MPI_ADDRESS_KIND) :: lower, extent
  type(MPI_Status) :: STATUS(status)
  integer :: found
  logical :: flag

  call start()
  call MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN, ierror)

  call MPI_Irecv(received, beyond + 1, MPI_INTEGER, previous, 0, world, request, ierror)
  if (carried("a count")) then
    call MPI_Send([1, 2], 2, MPI_INTEGER, next, 0, world, ierror)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
    call equal([ierror, received], [MPI_SUCCESS, 1, 2], "a count")
  end if
  call MPI_Type_contiguous(beyond + 1, MPI_BYTE, made, ierror)
  if (carried("a datatype's count")) then
    call MPI_Type_get_extent(made, lower, extent, ierror)
    call check(extent == beyond + 1, "a datatype's count")
  end if
  call MPI_Type_indexed(1, [1], [beyond], MPI_BYTE, made, ierror)
  if (carried("a displacement")) then
    call MPI_Type_get_extent(made, lower, extent, ierror)
    call check(lower == beyond, "a displacement")
  end if
  call MPI_Comm_split(world, rank*beyond + beyond, 0, comm, ierror)
  if (carried("a colour")) then
    call MPI_Comm_size(comm, found, ierror)
    call equal(found, 1, "a colour")
  end if

  call MPI_Send(rank, 1, MPI_INTEGER, beyond, 0, world, ierror)
  call check(ierror /= MPI_SUCCESS, "a rank")
  call MPI_Send(rank, 1, MPI_INTEGER, next, beyond, world, ierror)
  call check(ierror /= MPI_SUCCESS, "a tag")
  NUMBER(comm) = NUMBER(world) + beyond
  call MPI_Comm_size(comm, found, ierror)
  call check(ierror /= MPI_SUCCESS, "a handle")

  call MPI_Type_contiguous(2**30, MPI_REAL8, made, ierror)
  call MPI_Type_size(made, found, ierror)
  call equal(found, 2**33, "a size that only an 8-byte integer holds")

  ! flang passes a comparison's result in 4 bytes, with anything after them.
  found = beyond
  call MPI_Status_set_cancelled(status, transfer(found, flag), ierror)
  call MPI_Test_cancelled(status, flag, ierror)
  call truth(flag, .false., "the upper half of a LOGICAL")
  call finish()

contains

  logical function carried(name)
    character(len=*), intent(in) :: name
    carried = ierror == MPI_SUCCESS
    call check(carried .or. any(ierror == [MPI_ERR_COUNT, MPI_ERR_ARG, MPI_ERR_VALUE_TOO_LARGE]), name)
  end function carried

end program large_values
