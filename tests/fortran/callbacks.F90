#include "binding.h"
! Procedures that MPI calls back. They declare no intents, because mpi_f08's abstract interfaces have none.
! allow(missing-intent)
module procedures
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use binding
  use checks
  implicit none
  public
  integer, parameter :: address = MPI_ADDRESS_KIND
  integer(address), parameter :: large = 2_address**40, extra = large + 7
  type(MPI_Comm) :: last_comm
  type(MPI_Datatype) :: last_type
  integer :: last_key, last_code, releases = 0
  integer(address) :: last_value
  logical :: was_cancelled = .false.

contains

  ! Not commutative, so the order of the operands shows.
  subroutine append(left, right, length, datatype)
    integer :: length
    type(MPI_Datatype) :: datatype
#ifdef BINDING_MPI_F08
    type(c_ptr), value :: left, right
    integer, pointer :: first(:), second(:)
    call c_f_pointer(left, first, [length])
    call c_f_pointer(right, second, [length])
    second = 10*first + second
#else
    integer :: left(length), right(length)
    right = 10*left + right
#endif
    call check(datatype == MPI_INTEGER, "the datatype that an operation is given")
  end subroutine append

  subroutine note_error(comm, code)
    type(MPI_Comm) :: comm
    integer :: code
    last_comm = comm
    last_code = code
  end subroutine note_error

  subroutine copy_if_positive(comm, key, state, original, copy, keep, error)
    type(MPI_Comm) :: comm
    integer :: key, error
    integer(address) :: state, original, copy
    logical :: keep
    call check(state == extra, "a copy callback's state")
    last_comm = comm
    last_key = key
    copy = original + 1
    keep = original > 0
    error = MPI_SUCCESS
  end subroutine copy_if_positive

  subroutine note_deletion(comm, key, value, state, error)
    type(MPI_Comm) :: comm
    integer :: key, error
    integer(address) :: value, state
    call check(state == extra, "a delete callback's state")
    last_comm = comm
    last_key = key
    last_value = value
    error = MPI_SUCCESS
  end subroutine note_deletion

  subroutine note_type_deletion(datatype, key, value, state, error)
    type(MPI_Datatype) :: datatype
    integer :: key, error
    integer(address) :: value, state
    last_type = datatype
    last_key = key
    last_value = value + state
    error = MPI_SUCCESS
  end subroutine note_type_deletion

  subroutine query(state, status, error)
    integer(address) :: state
    type(MPI_Status) :: STATUS(status)
    integer :: error
    call check(state == extra, "a query callback's state")
    FIELD(status, MPI_SOURCE) = 3
    FIELD(status, MPI_TAG) = 4
    call MPI_Status_set_elements(status, MPI_INTEGER, 5, error)
    call MPI_Status_set_cancelled(status, was_cancelled, error)
  end subroutine query

  subroutine release(state, error)
    integer(address) :: state
    integer :: error
    if (state == extra) releases = releases + 1
    error = MPI_SUCCESS
  end subroutine release

  subroutine cancel(state, complete, error)
    integer(address) :: state
    logical :: complete
    integer :: error
    call truth(complete, .false., "a cancel callback's flag")
    was_cancelled = state == extra
    error = MPI_SUCCESS
  end subroutine cancel

end module procedures

! Each kind of callback is called in Fortran's convention, with the program's own handles. For two ranks.
program callbacks
  use binding
  use checks
  use procedures
  implicit none
  type(MPI_Comm), parameter :: world = MPI_COMM_WORLD

  call start()
  call operations()
  call error_handlers()
  call attributes()
  call predefined_callbacks_and_attributes()
  call generalised_requests()
  call finish()

contains

  subroutine operations()
    type(MPI_Op), save :: ops(3000)
    type(MPI_Request) :: request
    integer :: values(2)
    integer :: i
    logical :: commutes
    do i = 1, size(ops)
      call MPI_Op_create(append, .false., ops(i), ierror)
    end do
    call MPI_Op_commutative(ops(1), commutes, ierror)
    call truth(commutes, .false., "MPI_Op_commutative")
    call MPI_Allreduce([1, 3] + rank, values, 2, MPI_INTEGER, ops(1), world, ierror)
    call equal(values, [12, 34], "a user operation")
    values = [5, 7] + rank
    call MPI_Iallreduce(MPI_IN_PLACE, values, 2, MPI_INTEGER, ops(size(ops)), world, request, ierror)
    do i = 1, size(ops)
      call MPI_Op_free(ops(i), ierror)
    end do
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
    call equal(values, [56, 78], "the last of thousands of operations, freed while in use")
  end subroutine operations

  subroutine error_handlers()
    type(MPI_Errhandler) :: handler
    type(MPI_Comm) :: comm
    call MPI_Comm_dup(world, comm, ierror)
    call MPI_Comm_create_errhandler(note_error, handler, ierror)
    call MPI_Comm_set_errhandler(comm, handler, ierror)
    call MPI_Errhandler_free(handler, ierror)
    call MPI_Send(rank, 1, MPI_INTEGER, ranks, 0, comm, ierror)
    call equal([ierror, last_code], [MPI_ERR_RANK, MPI_ERR_RANK], "an error from the backend")
    call MPI_Send(rank, 1, MPI_DATATYPE_NULL, 0, 0, comm, ierror)
    call equal([ierror, last_code], [MPI_ERR_TYPE, MPI_ERR_TYPE], "an error from MorphMPI")
    call check(last_comm == comm, "an error handler's communicator")
    call MPI_Comm_free(comm, ierror)
  end subroutine error_handlers

  subroutine attributes()
    type(MPI_Comm) :: first, second, freed
    integer(address) :: value
    integer :: key
    logical :: found
    call MPI_Comm_create_keyval(copy_if_positive, note_deletion, key, extra, ierror)
    call MPI_Comm_dup(world, first, ierror)
    call MPI_Comm_set_attr(first, key, large, ierror)
    call MPI_Comm_dup(first, second, ierror)
    call check(last_comm == first .and. last_key == key, "a copy callback's arguments")
    call MPI_Comm_get_attr(second, key, value, found, ierror)
    call truth(found, .true., "a copied attribute")
    call check(value == large + 1, "its value")
    freed = second
    call MPI_Comm_free(second, ierror)
    call check(last_comm == freed .and. last_key == key .and. last_value == large + 1, "a delete callback's arguments")
    call MPI_Comm_set_attr(first, key, -large, ierror)
    call MPI_Comm_dup(first, second, ierror)
    call MPI_Comm_get_attr(second, key, value, found, ierror)
    call truth(found, .false., "an attribute that its callback did not keep")
    call MPI_Comm_free(second, ierror)
    call MPI_Comm_free(first, ierror)
    call MPI_Comm_free_keyval(key, ierror)
    call equal(key, MPI_KEYVAL_INVALID, "a freed key")
  end subroutine attributes

  subroutine predefined_callbacks_and_attributes()
    type(MPI_Comm) :: comm
    type(MPI_Datatype) :: copy, freed
    integer(address) :: value
    integer :: kept, dropped, key
    logical :: found
    call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, kept, extra, ierror)
    call MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, dropped, extra, ierror)
    call MPI_Comm_set_attr(world, kept, large, ierror)
    call MPI_Comm_set_attr(world, dropped, large, ierror)
    call MPI_Comm_dup(world, comm, ierror)
    call MPI_Comm_get_attr(comm, kept, value, found, ierror)
    call check(found .and. value == large, "MPI_COMM_DUP_FN")
    call MPI_Comm_get_attr(comm, dropped, value, found, ierror)
    call check(.not. found, "MPI_COMM_NULL_COPY_FN")
    call MPI_Comm_free(comm, ierror)

    call MPI_Type_create_keyval(MPI_TYPE_DUP_FN, note_type_deletion, key, extra, ierror)
    call MPI_Type_set_attr(MPI_INTEGER, key, 1_address, ierror)
    call MPI_Type_dup(MPI_INTEGER, copy, ierror)
    freed = copy
    call MPI_Type_free(copy, ierror)
    call check(last_type == freed .and. last_key == key .and. last_value == extra + 1, "MPI_TYPE_DUP_FN")

    call MPI_Comm_get_attr(world, MPI_TAG_UB, value, found, ierror)
    call check(found .and. value >= 32767 .and. value < 2_address**31, "MPI_TAG_UB is a value")
    call MPI_Comm_get_attr(world, MPI_HOST, value, found, ierror)
    call check(found .and. value == MPI_PROC_NULL, "MPI_HOST is a value")
  end subroutine predefined_callbacks_and_attributes

  subroutine generalised_requests()
    type(MPI_Request) :: request
    type(MPI_Status) :: STATUS(status)
    integer :: length
    logical :: cancelled
    call MPI_Grequest_start(query, release, cancel, extra, request, ierror)
    call MPI_Cancel(request, ierror)
    call MPI_Grequest_complete(request, ierror)
    call MPI_Wait(request, status, ierror)
    call MPI_Get_count(status, MPI_INTEGER, length, ierror)
    call MPI_Test_cancelled(status, cancelled, ierror)
    call equal([FIELD(status, MPI_SOURCE), FIELD(status, MPI_TAG), length, releases], [3, 4, 5, 1], "its status")
    call truth(cancelled, .true., "a cancelled generalised request")
  end subroutine generalised_requests

end program callbacks
