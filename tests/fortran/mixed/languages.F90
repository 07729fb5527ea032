! The Fortran half of tests/c/mixed/languages.c, which says what each procedure is for. It uses all three bindings.
module through_mpif
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  private
  include "mpif.h"

contains

  subroutine mpif_irecv(buffer, source, comm, request) bind(c)
    integer(c_int), intent(inout) :: buffer(3)
    integer(c_int), intent(in), value :: source, comm
    integer(c_int), intent(out) :: request
    integer :: e
    call MPI_IRECV(buffer, 3, MPI_INTEGER, source, MPI_ANY_TAG, comm, request, e)
  end subroutine mpif_irecv

  subroutine mpif_attr_put(comm, key, number) bind(c)
    integer(c_int), intent(in), value :: comm, key, number
    integer :: e
    call MPI_ATTR_PUT(comm, key, number, e)
  end subroutine mpif_attr_put

  integer(c_int) function mpif_attr_get(comm, key) bind(c)
    integer(c_int), intent(in), value :: comm, key
    integer :: e
    logical :: found
    call MPI_ATTR_GET(comm, key, mpif_attr_get, found, e)
  end function mpif_attr_get

  subroutine mpif_pass_sentinels() bind(c)
    interface
      subroutine c_expect_sentinels(status, statuses) bind(c)
        import :: c_int
        implicit none
        integer(c_int), intent(in) :: status(1), statuses(1)
      end subroutine c_expect_sentinels
    end interface
    call c_expect_sentinels(MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE)
  end subroutine mpif_pass_sentinels

end module through_mpif

module through_mpi
  use, intrinsic :: iso_c_binding, only: c_int, c_intptr_t
  use mpi
  implicit none
  private
  integer :: last_error = MPI_SUCCESS

contains

  subroutine module_wait(request, status) bind(c)
    integer(c_int), intent(inout) :: request, status(MPI_STATUS_SIZE)
    integer :: e
    call MPI_Wait(request, status, e)
  end subroutine module_wait

  subroutine module_set_attr(comm, key, number) bind(c)
    integer(c_int), intent(in), value :: comm, key
    integer(c_intptr_t), intent(in), value :: number
    integer :: e
    call MPI_Comm_set_attr(comm, key, number, e)
  end subroutine module_set_attr

  subroutine module_create_callbacks(op, key, handler) bind(c)
    integer(c_int), intent(out) :: op, key, handler
    integer :: e
    call MPI_Op_create(subtract, .false., op, e)
    call MPI_Comm_create_keyval(add_state, MPI_COMM_NULL_DELETE_FN, key, 100_MPI_ADDRESS_KIND, e)
    call MPI_Comm_create_errhandler(note_error, handler, e)
  end subroutine module_create_callbacks

  integer(c_int) function module_last_error() bind(c)
    module_last_error = last_error
  end function module_last_error

  subroutine subtract(left, right, length, datatype)
    integer, intent(in) :: length, datatype, left(length)
    integer, intent(inout) :: right(length)
    if (datatype == MPI_INTEGER) right = left - right
  end subroutine subtract

  subroutine add_state(comm, key, state, original, copy, keep, error)
    integer, intent(in) :: comm, key
    integer(MPI_ADDRESS_KIND), intent(in) :: state, original
    integer(MPI_ADDRESS_KIND), intent(out) :: copy
    logical, intent(out) :: keep
    integer, intent(out) :: error
    copy = original + state
    keep = comm == MPI_COMM_WORLD .and. key /= MPI_KEYVAL_INVALID
    error = MPI_SUCCESS
  end subroutine add_state

  subroutine note_error(comm, code)
    integer, intent(in) :: comm, code
    if (comm == MPI_COMM_WORLD) last_error = code
  end subroutine note_error

end module through_mpi

module through_mpi_f08
  use, intrinsic :: iso_c_binding, only: c_int, c_intptr_t
  use mpi_f08
  implicit none
  private

contains

  integer(c_int) function f08_dup(comm) bind(c)
    integer(c_int), intent(in), value :: comm
    type(MPI_Comm) :: copy
    call MPI_Comm_dup(MPI_Comm(comm), copy)
    f08_dup = copy%MPI_VAL
  end function f08_dup

  subroutine f08_read_status(integers, fields) bind(c)
    integer(c_int), intent(in) :: integers(MPI_STATUS_SIZE)
    integer(c_int), intent(out) :: fields(3)
    type(MPI_Status) :: status
    call MPI_Status_f2f08(integers, status)
    fields(1:2) = [status%MPI_SOURCE, status%MPI_TAG]
    call MPI_Get_count(status, MPI_INTEGER, fields(3))
  end subroutine f08_read_status

  integer(c_intptr_t) function f08_get_attr(comm, key) bind(c)
    integer(c_int), intent(in), value :: comm, key
    logical :: found
    call MPI_Comm_get_attr(MPI_Comm(comm), key, f08_get_attr, found)
  end function f08_get_attr

  integer(c_int) function f08_allreduce(number, op) bind(c)
    integer(c_int), intent(in), value :: number, op
    call MPI_Allreduce(number, f08_allreduce, 1, MPI_INTEGER, MPI_Op(op), MPI_COMM_WORLD)
  end function f08_allreduce

end module through_mpi_f08

#ifdef FORTRAN_MAIN
program languages
  use, intrinsic :: iso_c_binding, only: c_int
  use mpi_f08, only: MPI_Init
  implicit none
  interface
    integer(c_int) function c_run_tests() bind(c)
      import :: c_int
      implicit none
    end function c_run_tests
  end interface
  call MPI_Init()
  if (c_run_tests() /= 0) error stop 1
end program languages
#endif
