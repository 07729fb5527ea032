! MPI, through the binding that the harness selects.
module binding
#if defined(BINDING_MPI_F08)
  use mpi_f08
#elif defined(BINDING_MPI)
  use mpi
#endif
  implicit none
  public
#ifdef BINDING_MPIF
  include "mpif.h"
#endif
end module binding

! What a self-checking program needs. A failed check prints its name, and the program goes on.
module checks
  use, intrinsic :: iso_fortran_env, only: error_unit, output_unit
  use binding
  implicit none
  private
  public :: start, finish, check, equal, truth

  ! A value that MPI never gives, for outputs and ignored arguments. Both halves of an 8-byte integer are set.
  integer, parameter, public :: rubbish = 12345 - huge(0)

  ! This process's place in MPI_COMM_WORLD, and its neighbours in a ring.
  integer, public :: rank, ranks, next, previous
  ! For every call's last argument.
  integer, public :: ierror
  integer :: made = 0, failed = 0

  interface equal
    module procedure equal_integer, equal_integers, equal_text
  end interface equal

contains

  ! Initialises MPI unless the program has.
  subroutine start()
    logical :: initialized
    call MPI_Initialized(initialized, ierror)
    if (.not. initialized) call MPI_Init(ierror)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
    next = modulo(rank + 1, ranks)
    previous = modulo(rank - 1, ranks)
  end subroutine start

  ! Finalises MPI unless the program has, and prints the verdict that the harness looks for.
  subroutine finish()
    logical :: finalized
    call MPI_Finalized(finalized, ierror)
    if (.not. finalized) call MPI_Finalize(ierror)
    if (failed > 0 .or. made == 0) error stop 1
    write (output_unit, "(3(a, i0), a)") "rank ", rank, " of ", ranks, " passed ", made, " checks"
    flush (output_unit)
  end subroutine finish

  subroutine check(passed, name)
    logical, intent(in) :: passed
    character(len=*), intent(in) :: name
    made = made + 1
    if (passed) return
    failed = failed + 1
    write (error_unit, "(a, i0, 2a)") "rank ", rank, " FAILED ", name
    flush (error_unit)
  end subroutine check

  ! Compares the bits, because a compiler may take a foreign true for true in one expression and not in another.
  subroutine truth(actual, expected, name)
    logical, intent(in) :: actual, expected
    character(len=*), intent(in) :: name
    call equal_integer(transfer(actual, 0), merge(transfer(.true., 0), 0, expected), name)
  end subroutine truth

  subroutine equal_integer(actual, expected, name)
    integer, intent(in) :: actual, expected
    character(len=*), intent(in) :: name
    call equal_integers([actual], [expected], name)
  end subroutine equal_integer

  subroutine equal_integers(actual, expected, name)
    integer, intent(in) :: actual(:), expected(:)
    character(len=*), intent(in) :: name
    character(len=24*(size(actual) + size(expected))) :: found, wanted
    write (found, "(*(1x, i0))") actual
    write (wanted, "(*(1x, i0))") expected
    call equal_text(found, wanted, name)
  end subroutine equal_integers

  subroutine equal_text(actual, expected, name)
    character(len=*), intent(in) :: actual, expected, name
    call check(actual == expected, name // ": '" // trim(actual) // "', not '" // trim(expected) // "'")
  end subroutine equal_text

end module checks
