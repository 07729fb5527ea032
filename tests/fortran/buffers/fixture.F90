! The types, the partner buffers and the checks of the generated test of buffers. For two ranks.
#include "binding.h"
module fixture
  use, intrinsic :: iso_fortran_env, only: int64, output_unit, real64
  use binding
  use checks
  implicit none
  public

  type :: particle
    real(real64) :: mass, x, y
  end type particle
  type :: cell
    real(real64) :: values(4)
  end type cell
  type :: mesh
    real(real64), allocatable :: values(:)
    character(:), allocatable :: name
  end type mesh
  type :: atom
    real(real64) :: x
  end type atom
  type, extends(atom) :: ion
    real(real64) :: charge
  end type ion
  type :: options
    real(real64) :: tolerance
  contains
    procedure, nopass :: has_buffer
  end type options

  integer(int64), parameter :: words(1) = 0
  ! What the calls put into a buffer, and where they deliver its content. The window holds both.
  integer(int64), target :: partners(4, 2)
  integer(MPI_ADDRESS_KIND), parameter :: incoming_offset = 0, outgoing_offset = 32
  type(MPI_Win) :: window
  type(MPI_Request) :: request
  character(40) :: call_name
  ! Whether the call ignores the buffer on rank 1.
  logical :: is_rooted
  integer :: code

contains

  function ramp(length)
    integer, intent(in) :: length
    real(real64) :: ramp(length)
    integer :: i
    ramp = [(i, i = 1, length)]
  end function ramp

  function make_particles() result(particles)
    type(particle) :: particles(4)
    integer :: i
    particles = [(particle(i, 10 + i, 20 + i), i = 1, 4)]
  end function make_particles

  function make_text(length) result(text)
    integer, intent(in) :: length
    character(length) :: text
    integer :: i
    do i = 1, length
      text(i:i) = achar(40 + i)
    end do
  end function make_text

  logical function has_buffer()
    has_buffer = rank == 0 .or. .not. is_rooted
  end function has_buffer

  subroutine start_fixture()
    call start()
    call MPI_Win_create(partners, 64_MPI_ADDRESS_KIND, 1, MPI_INFO_NULL, MPI_COMM_WORLD, window, ierror)
    call MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN, ierror)
    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN, ierror)
  end subroutine start_fixture

  subroutine finish_fixture()
    call MPI_Win_free(window, ierror)
    call finish()
  end subroutine finish_fixture

  subroutine select_call(name, rooted)
    character(*), intent(in) :: name
    logical, intent(in) :: rooted
    call_name = name
    is_rooted = rooted
    partners(:, 1) = transfer(100 + ramp(4), words)
    partners(:, 2) = -1
  end subroutine select_call

  ! Overwrites a temporary array that the compiler has freed, on the heap or on the stack.
  recursive subroutine overwrite_temporaries()
    integer(int64), allocatable, volatile :: heap_block(:)
    integer(int64), volatile :: stack_block(256)
    allocate (heap_block(4))
    heap_block = -2
    stack_block = -2
  end subroutine overwrite_temporaries

  ! Completes the transfer of `byte_count` bytes that `request` began, with the matching call on the same rank.
  subroutine complete_transfer(byte_count, is_send, is_persistent)
    integer, intent(in) :: byte_count
    logical, intent(in) :: is_send, is_persistent
    if (code /= MPI_SUCCESS) return
    call overwrite_temporaries()
    if (is_persistent) call MPI_Start(request, ierror)
    if (is_send) then
      call MPI_Recv(partners(1, 2), byte_count, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    else
      call MPI_Send(partners, byte_count, MPI_BYTE, rank, 0, MPI_COMM_WORLD, ierror)
    end if
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
    if (is_persistent) call MPI_Request_free(request, ierror)
  end subroutine complete_transfer

  ! A root whose MPI_Ireduce was refused still has to match the other rank's.
  subroutine complete_reduction(byte_count)
    integer, intent(in) :: byte_count
    if (code /= MPI_SUCCESS) then
      call MPI_Ireduce(partners, partners(1, 2), byte_count, MPI_BYTE, MPI_BOR, 0, MPI_COMM_WORLD, request, ierror)
    end if
    call overwrite_temporaries()
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  end subroutine complete_reduction

  subroutine complete_access()
    call overwrite_temporaries()
    call MPI_Win_unlock(rank, window, ierror)
  end subroutine complete_access

  ! The arrays are the covered elements and the whole storage, before and after the call. `effect` is 0 if the call
  ! reads the buffer, 1 if it fills it, and 2 if it zeroes it.
  subroutine verify(form, effect, may_refuse, old_view, new_view, old_storage, new_storage, has_bounds)
    character(*), intent(in) :: form
    integer, intent(in) :: effect
    logical, intent(in) :: may_refuse, has_bounds
    integer(int64), intent(in) :: old_view(:), new_view(:), old_storage(:), new_storage(:)
    character(:), allocatable :: label
    integer :: changed_count

    label = form//" in "//trim(call_name)//": "
    changed_count = 0
    if (code /= MPI_SUCCESS) then
      call check(may_refuse .and. code == MPI_ERR_BUFFER, label//"the error code")
      if (rank == 0) write (output_unit, "(a)") label//"refused"
    else if (effect == 0) then
      call check(all(partners(:size(old_view), 2) == old_view), label//"the data that was sent")
    else
      call check(all(new_view == merge(partners(:size(new_view), 1), 0_int64, effect == 1)), label//"the data")
      changed_count = size(new_view)
    end if
    call check(count(new_storage /= old_storage) == changed_count, label//"the neighbouring data")
    call check(has_bounds, label//"the bounds")
  end subroutine verify

end module fixture
