! Fortran 77 with the calls and types of MPI-1. For two ranks.
      program legacy
      use checks
      implicit none
      call start()
      call sentinels()
      call bounds()
      call structs()
      call attributes()
      call handlers()
      call finish()
      end program legacy

      subroutine sentinels()
      use checks
      implicit none
      include "mpif.h"
      integer :: n
      real :: x(2)
      n = 1
      x = 0.5
      call MPI_ALLREDUCE(MPI_IN_PLACE, n, 1, MPI_INTEGER, MPI_SUM,
     &    MPI_COMM_WORLD, ierror)
      call PMPI_ALLREDUCE(MPI_IN_PLACE, x, 2, MPI_REAL, MPI_SUM,
     &    MPI_COMM_WORLD, ierror)
      call check(n == 2 .and. all(x == 1), "MPI_IN_PLACE")
      call check(MPI_WTICK() > 0, "MPI_WTICK")
      end subroutine sentinels

      subroutine bounds()
      use checks
      implicit none
      include "mpif.h"
      integer :: w, t, found(3), got(4)
      call MPI_TYPE_EXTENT(MPI_INTEGER, w, ierror)
      call equal(8*w, storage_size(w), "MPI_TYPE_EXTENT")
      call MPI_TYPE_HVECTOR(2, 1, -3*w, MPI_INTEGER, t, ierror)
      call MPI_TYPE_LB(t, found(1), ierror)
      call MPI_TYPE_UB(t, found(2), ierror)
      call MPI_TYPE_EXTENT(t, found(3), ierror)
      call equal(found, [-3, 1, 4]*w, "MPI_TYPE_HVECTOR")
      call MPI_TYPE_HINDEXED(2, [1, 2], [w, 4*w], MPI_INTEGER, t,
     &    ierror)
      call MPI_TYPE_EXTENT(t, found(1), ierror)
      call equal(found(1), 5*w, "MPI_TYPE_HINDEXED")
      call MPI_TYPE_STRUCT(3, [1, 2, 1], [0, w, 4*w],
     &    [MPI_LB, MPI_INTEGER, MPI_UB], t, ierror)
      call MPI_TYPE_COMMIT(t, ierror)
      call MPI_SENDRECV([1, 2, 3, 4, 5, 6, 7, 8], 2, t, next, 0,
     &    got, 4, MPI_INTEGER, previous, 0, MPI_COMM_WORLD,
     &    MPI_STATUS_IGNORE, ierror)
      call equal(got, [2, 3, 6, 7], "MPI_LB and MPI_UB")
      end subroutine bounds

! The stack, COMMON and the heap lie further apart than an INTEGER holds.
      recursive subroutine structs()
      use checks
      implicit none
      include "mpif.h"
      integer :: local(3), shared(3)
      integer, allocatable :: heap(:)
      common /state/ shared
      allocate (heap(3))
      call struct(local(1), local(2), "the stack")
      call struct(shared(3), shared(1), "COMMON")
      call struct(heap(1), heap(2), "the heap")
      call struct(local(1), shared(1), "the stack and COMMON")
      call struct(heap(1), local(1), "the heap and the stack")
      end subroutine structs

! The blocks differ in length. Otherwise MPICH's ch3 device makes them
! a vector, and stops because its stride is beyond an int.
      subroutine struct(a, b, name)
      use checks
      implicit none
      include "mpif.h"
      integer, intent(inout) :: a, b(2)
      character(len=*), intent(in) :: name
      integer :: places(2), types(2), t
      types = MPI_INTEGER
      call MPI_ADDRESS(a, places(1), ierror)
      call MPI_ADDRESS(b, places(2), ierror)
      call MPI_TYPE_STRUCT(2, [1, 2], places, types, t, ierror)
      call MPI_TYPE_COMMIT(t, ierror)
      a = 10*rank
      b = 20*rank
      call MPI_BCAST(MPI_BOTTOM, 1, t, 1, MPI_COMM_WORLD, ierror)
      call equal([a, b], [10, 20, 20], "MPI_BOTTOM in " // name)
      places = places - places(1)
      call MPI_TYPE_STRUCT(2, [1, 2], places, types, t, ierror)
      call MPI_TYPE_COMMIT(t, ierror)
      a = 30*rank
      b = 40*rank
      call MPI_BCAST(a, 1, t, 1, MPI_COMM_WORLD, ierror)
      call equal([a, b], [30, 40, 40], "differences in " // name)
      end subroutine struct

      subroutine attributes()
      use checks
      implicit none
      include "mpif.h"
      external addstate
      integer :: keys(2), comm, got(3)
      logical :: found
      call MPI_KEYVAL_CREATE(addstate, MPI_NULL_DELETE_FN, keys(1),
     &    100, ierror)
      call MPI_KEYVAL_CREATE(MPI_DUP_FN, MPI_NULL_DELETE_FN, keys(2),
     &    0, ierror)
      call MPI_ATTR_PUT(MPI_COMM_WORLD, keys(1), -107, ierror)
      call MPI_ATTR_PUT(MPI_COMM_WORLD, keys(2), huge(0), ierror)
      call MPI_COMM_DUP(MPI_COMM_WORLD, comm, ierror)
      got = rubbish
      call MPI_ATTR_GET(comm, keys(2), got(2), found, ierror)
      call MPI_ATTR_GET(comm, keys(1), got(1), found, ierror)
      call equal(got, [-7, huge(0), rubbish], "MPI_ATTR_GET")
      call MPI_ATTR_DELETE(comm, keys(1), ierror)
      call MPI_ATTR_GET(comm, keys(1), got(1), found, ierror)
      call truth(found, .false., "MPI_ATTR_DELETE")
      call MPI_KEYVAL_FREE(keys(1), ierror)
      call equal(keys(1), MPI_KEYVAL_INVALID, "MPI_KEYVAL_FREE")
      call MPI_ATTR_GET(MPI_COMM_WORLD, MPI_TAG_UB, got, found, ierror)
      call MPI_SEND(rank, 1, MPI_INTEGER, MPI_PROC_NULL, got(1),
     &    MPI_COMM_WORLD, ierror)
      call check(found .and. got(1) >= 32767, "MPI_TAG_UB")
      call MPI_COMM_FREE(comm, ierror)
      end subroutine attributes

      subroutine addstate(comm, key, state, old, new, keep, error)
      implicit none
      include "mpif.h"
      integer, intent(in) :: comm, key, state, old
      integer, intent(out) :: new, error
      logical, intent(out) :: keep
      new = old + state
      keep = comm == MPI_COMM_WORLD .and. key /= MPI_KEYVAL_INVALID
      error = MPI_SUCCESS
      end subroutine addstate

      subroutine handlers()
      use checks
      implicit none
      include "mpif.h"
      external note
      integer :: handler, found, noted(2)
      common /errors/ noted
      call MPI_ERRHANDLER_CREATE(note, handler, ierror)
      call MPI_ERRHANDLER_SET(MPI_COMM_WORLD, handler, ierror)
      call MPI_ERRHANDLER_GET(MPI_COMM_WORLD, found, ierror)
      call equal(found, handler, "MPI_ERRHANDLER_GET")
      call MPI_BCAST(found, 1, MPI_INTEGER, 2, MPI_COMM_WORLD, ierror)
      call equal(noted, [MPI_COMM_WORLD, MPI_ERR_ROOT], "a handler")
      end subroutine handlers

      subroutine note(comm, code)
      implicit none
      integer, intent(in) :: comm, code
      integer :: noted(2)
      common /errors/ noted
      noted = [comm, code]
      end subroutine note
