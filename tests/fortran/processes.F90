#include "binding.h"
! Spawning, with Fortran's arrays of blank-padded arguments and their sentinels. Each child sends back its arguments.
program processes
  use binding
  use checks
  implicit none
  type(MPI_Comm) :: parent

  call start()
  call MPI_Comm_get_parent(parent, ierror)
  if (parent == MPI_COMM_NULL) then
    call parents()
    call finish()
  else
    call child()
  end if

contains

  subroutine child()
    character(len=40) :: joined, word
    integer :: position
    joined = ""
    do position = 1, command_argument_count()
      call get_command_argument(position, word)
      joined = trim(joined) // trim(word) // "|"
    end do
    call MPI_Send(joined, len(joined), MPI_CHARACTER, 0, 0, parent, ierror)
    call MPI_Comm_disconnect(parent, ierror)
    call MPI_Finalize(ierror)
  end subroutine child

  subroutine hear(children, expected)
    type(MPI_Comm), intent(inout) :: children
    character(len=*), intent(in) :: expected(:)
    character(len=40) :: joined
    integer :: which
    do which = 1, size(expected)
      call MPI_Recv(joined, len(joined), MPI_CHARACTER, which - 1, 0, children, MPI_STATUS_IGNORE, ierror)
      call equal(joined, expected(which), "a child's arguments")
    end do
    call MPI_Comm_disconnect(children, ierror)
  end subroutine hear

  subroutine parents()
    character(len=1024) :: commands(2)
    character(len=8) :: arguments(2, 3)
    type(MPI_Comm) :: children
    integer :: codes(3)
    call get_command_argument(0, commands(1))
    commands(2) = commands(1)
    call MPI_Comm_spawn(commands(1), MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, children, &
                        MPI_ERRCODES_IGNORE, ierror)
    call hear(children, [" "])
    arguments(1, :) = [character(len=8) :: " a b", "c", ""]
    arguments(2, :) = [character(len=8) :: "12345678", "", "unread"]
    codes = rubbish
    call MPI_Comm_spawn_multiple(2, commands, arguments, [1, 1], [MPI_INFO_NULL, MPI_INFO_NULL], 0, MPI_COMM_WORLD, &
                                 children, codes, ierror)
    call equal(codes, [MPI_SUCCESS, MPI_SUCCESS, rubbish], "the error codes")
    call hear(children, ["a b|c|   ", "12345678|"])
  end subroutine parents

end program processes
