! Array sections in one-sided and file calls, and the forms of a returned address. For two ranks.
#include "binding.h"
#ifndef BINDING_MPI_F08
#define MPI_File integer
#define MPI_Win integer
#endif
program remote_sections
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use binding
  use checks
  implicit none
  integer, parameter :: unit = storage_size(0)/8
  integer(MPI_ADDRESS_KIND), parameter :: origin = 0
  integer, asynchronous :: a(4, 3), b(8)
  integer :: i

  call start()
  a = reshape([(100*rank + i, i = 1, 12)], shape(a))
  call windows()
  call files()
  call finish()

contains

  subroutine windows()
    integer, pointer, asynchronous :: exposed(:)
    type(c_ptr) :: address
    type(MPI_Win) :: window
    type(MPI_Datatype) :: triple
    type(MPI_Request) :: request
    integer(MPI_ADDRESS_KIND) :: bytes
    logical :: found
    call MPI_Win_allocate(6_MPI_ADDRESS_KIND*unit, unit, MPI_INFO_NULL, MPI_COMM_WORLD, address, window, ierror)
    call c_f_pointer(address, exposed, [6])
    call MPI_Win_get_attr(window, MPI_WIN_SIZE, bytes, found, ierror)
    call check(found .and. bytes == 6*unit, "the size of a window that MPICH 4.0 needs padded")
    exposed = 0
    call MPI_Win_fence(0, window, ierror)
    call MPI_Put(a(2:3, 3:1:-1), 5, MPI_INTEGER, next, origin, 5, MPI_INTEGER, window, ierror)
    call MPI_Win_fence(0, window, ierror)
    call equal(exposed, [100*previous + [10, 11, 6, 7, 2], 0], "a put")
    call MPI_Win_fence(0, window, ierror)
    call MPI_Accumulate(a(1, :), 3, MPI_INTEGER, next, origin, 3, MPI_INTEGER, MPI_SUM, window, ierror)
    call MPI_Win_fence(0, window, ierror)
    b = 0
    call MPI_Get(b(8:4:-2), 3, MPI_INTEGER, next, origin, 3, MPI_INTEGER, window, ierror)
    call MPI_Win_fence(MPI_MODE_NOSUCCEED, window, ierror)
    call equal(b(4:), [15, 0, 16, 0, 11] + 200*rank*[1, 0, 1, 0, 1], "an accumulate and a get")

    b = 0
    call MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window, ierror)
    call MPI_Rget(b(::4), 2, MPI_INTEGER, next, origin + 3, 2, MPI_INTEGER, window, request, ierror)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
    call equal(b(::4), 100*rank + [7, 2], "a get with a request")

    call MPI_Type_contiguous(3, MPI_INTEGER, triple, ierror)
    call MPI_Type_commit(triple, ierror)
    call MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN, ierror)
    call MPI_Put(a(1, :), 1, triple, next, origin, 1, triple, window, ierror)
    call equal(ierror, MPI_ERR_UNSUPPORTED_OPERATION, "an item that spans gaps")
    call MPI_Win_unlock(next, window, ierror)
    call MPI_Win_free(window, ierror)
  end subroutine windows

  subroutine files()
    type(MPI_File) :: file
    type(MPI_Request) :: request
    type(MPI_Status) :: STATUS(status)
    integer(MPI_OFFSET_KIND) :: mine
    integer :: items
    mine = 3*unit*rank
    call MPI_File_open(MPI_COMM_WORLD, "sections", MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, &
      MPI_INFO_NULL, file, ierror)
    call MPI_File_iwrite_at(file, mine, a(2, :), 3, MPI_INTEGER, request, ierror)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
    b = 0
    call MPI_File_read_at(file, mine, b(5:1:-2), 3, MPI_INTEGER, status, ierror)
    call equal(b(1:5:2), 100*rank + [10, 6, 2], "a non-blocking write and a read")

    call MPI_File_write_at_all_begin(file, mine, a(4, :), 3, MPI_INTEGER, ierror)
    call MPI_File_write_at_all_end(file, a(4, :), status, ierror)
    b = 0
    call MPI_File_read_at_all_begin(file, mine, b(::3), 3, MPI_INTEGER, ierror)
    call MPI_File_read_at_all_end(file, b(::3), status, ierror)
    call MPI_Get_count(status, MPI_INTEGER, items, ierror)
    call equal([b(::3), items], [100*rank + [4, 8, 12], 3], "split collectives")
    call MPI_File_close(file, ierror)
  end subroutine files

end program remote_sections
