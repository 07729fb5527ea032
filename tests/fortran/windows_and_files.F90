#include "binding.h"
! One-sided communication and MPI-IO, on two ranks of a backend that has them.
program windows_and_files
  use binding
  use checks
  implicit none
  integer, parameter :: address = MPI_ADDRESS_KIND, offset = MPI_OFFSET_KIND, bytes = storage_size(0)/8

  call start()
  call windows()
  call files()
  call finish()

contains

  subroutine windows()
    ! Allocated, and so aligned: tests/c/windows.c covers what MPICH does otherwise.
    integer, allocatable :: cells(:)
    integer :: addend
    type(MPI_Win) :: window
    integer(address) :: length, unit_size, base, expected_base
    logical :: found
    allocate (cells(3), source=1)
    addend = huge(0) - 1 - rank
    call MPI_Win_create(cells, int(3*bytes, address), bytes, MPI_INFO_NULL, MPI_COMM_WORLD, window, ierror)
    call MPI_Win_fence(0, window, ierror)
    call MPI_Accumulate(addend, 1, MPI_INTEGER, next, 1_address, 1, MPI_INTEGER, MPI_SUM, window, ierror)
    call MPI_Win_fence(0, window, ierror)
    call equal([cells], [1, huge(0) - previous, 1], "MPI_Accumulate")
    call MPI_Win_get_attr(window, MPI_WIN_SIZE, length, found, ierror)
    call MPI_Win_get_attr(window, MPI_WIN_DISP_UNIT, unit_size, found, ierror)
    call MPI_Win_get_attr(window, MPI_WIN_BASE, base, found, ierror)
    call MPI_Get_address(cells, expected_base, ierror)
    call check(length == 3*bytes .and. unit_size == bytes .and. base == expected_base, "attributes are values")
    call MPI_Win_free(window, ierror)
  end subroutine windows

  subroutine files()
    character(len=40), parameter :: path = "a file"
    type(MPI_File) :: file
    type(MPI_Status) :: STATUS(status)
    type(MPI_Datatype) :: element, layout
    character(len=MPI_MAX_DATAREP_STRING) :: representation
    integer(offset) :: displacement
    integer :: values(2), length
    logical :: flag
    call MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, &
      MPI_INFO_NULL, file, ierror)
    inquire (file=path, exist=flag)
    call check(flag, "a file's name loses its trailing blanks")
    call MPI_File_set_view(file, 8_offset, MPI_INTEGER, MPI_INTEGER, "native  ", MPI_INFO_NULL, ierror)
    call MPI_File_get_view(file, displacement, element, layout, representation, ierror)
    call check(displacement == 8 .and. element == MPI_INTEGER .and. representation == "native", "MPI_File_get_view")
    call MPI_File_write_at_all(file, int(rank, offset), huge(0) - rank, 1, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
    call MPI_File_sync(file, ierror)
    call MPI_Barrier(MPI_COMM_WORLD, ierror)
    call MPI_File_read(file, values, 2, MPI_INTEGER, status, ierror)
    call MPI_Get_count(status, MPI_INTEGER, length, ierror)
    call equal([values, length], [huge(0), huge(0) - 1, 2], "what was written")
    call MPI_File_set_atomicity(file, .true., ierror)
    call MPI_File_get_atomicity(file, flag, ierror)
    call truth(flag, .true., "MPI_File_get_atomicity")
    call MPI_File_close(file, ierror)
  end subroutine files

end program windows_and_files
