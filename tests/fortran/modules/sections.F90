! Array sections in every kind of call that the engine has. For two ranks.
#include "binding.h"
program sections
  use binding
  use checks
  implicit none
  type :: particle
    character(len=3) :: name
    integer :: id
  end type particle
  integer, asynchronous, target :: a(12), b(12), grid(4, 3, 2)
  type(MPI_Request) :: requests(2)
  integer :: i

  call start()
  call check(MPI_SUBARRAYS_SUPPORTED .and. MPI_ASYNC_PROTECTS_NONBLOCKING, "the constants")
  call blocking()
  call non_blocking()
  call components()
  call partly_filled()
  call persistent()
  call reducing()
  call scattered()
  call contiguous(a, a, a(3))
  call ignored()
  call refused()
  call finish()

contains

  ! Gives each element of `a` a value that shows its rank and place.
  subroutine reset()
    a = [(100*rank + i, i = 1, 12)]
    b = 0
    grid = 0
  end subroutine reset

  subroutine wait_both()
    ! A temporary that the compiler had made and freed would be reused here.
    integer, allocatable :: litter(:)
    allocate (litter(6), source=-1)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierror)
  end subroutine wait_both

  subroutine blocking()
    type(MPI_Datatype) :: couple
    integer :: position, packed(8)
    call reset()
    call MPI_Sendrecv(a(1:5:2), 3, MPI_INTEGER, next, 0, b(12:4:-4), 3, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, &
      MPI_STATUS_IGNORE, ierror)
    call equal(b - merge(100*previous, 0, b > 0), [0, 0, 0, 5, 0, 0, 0, 3, 0, 0, 0, 1], "strided into reversed")

    call reset()
    call MPI_Type_vector(2, 1, 2, MPI_INTEGER, couple, ierror)
    call MPI_Type_commit(couple, ierror)
    call MPI_Bcast(a(2::3), 1, couple, 0, MPI_COMM_WORLD, ierror)
    call equal(a(2::3), [2, 100*rank + 5, 8, 100*rank + 11], "a datatype applies to the section's elements")
    call MPI_Type_free(couple, ierror)

    call reset()
    position = 0
    call MPI_Pack(a(::4), 3, MPI_INTEGER, packed(::2), storage_size(0)/2, position, MPI_COMM_WORLD, ierror)
    position = 0
    call MPI_Unpack(packed(::2), storage_size(0)/2, position, b(3:1:-1), 3, MPI_INTEGER, MPI_COMM_WORLD, ierror)
    call equal(b(:3), 100*rank + [9, 5, 1], "packing")
  end subroutine blocking

  subroutine non_blocking()
    call reset()
    call MPI_Irecv(grid(2:3, ::2, 2:1:-1), 8, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, requests(1), ierror)
    call MPI_Isend(a(12:5:-1), 8, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(2), ierror)
    call wait_both()
    call equal([grid(2:3, ::2, 2:1:-1)], 100*previous + [(i, i = 12, 5, -1)], "three dimensions")
    call equal(count(grid /= 0), 8, "the rest of the array")

    call MPI_Irecv(b(5:1:2), 0, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, requests(1), ierror)
    call MPI_Isend(grid(::2, 3:2, :), 0, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(2), ierror)
    call wait_both()
    call equal([ierror, count(b /= 0)], [MPI_SUCCESS, 0], "empty sections")
  end subroutine non_blocking

  subroutine components()
    type(particle), asynchronous, target :: sent(3)
    integer(MPI_ADDRESS_KIND) :: first, whole
    call reset()
    sent = [(particle("abc", 10*rank + i), i = 1, 3)]
    call MPI_Irecv(b(::2), 3, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, requests(1), ierror)
    call MPI_Isend(sent%id, 3, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(2), ierror)
    call wait_both()
    call equal(b(1:5:2), 10*previous + [1, 2, 3], "components")

    call MPI_Get_address(a(2), first, ierror)
    call MPI_Get_address(a(2::3), whole, ierror)
    call check(first == whole, "the address of a section")
  end subroutine components

  subroutine partly_filled()
    call reset()
    call MPI_Irecv(b(::2), 6, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, requests(1), ierror)
    ! The message never reaches this element, so a contiguous buffer would keep it too.
    b(11) = 7
    call MPI_Isend(a, 2, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(2), ierror)
    call wait_both()
    call equal(b(::2), [100*previous + 1, 100*previous + 2, 0, 0, 0, 7], "a short message")

    call reset()
    call MPI_Sendrecv(a, 2, MPI_INTEGER, next, 0, b(1:5:2), 1000, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, &
      MPI_STATUS_IGNORE, ierror)
    call equal(b(:5), [100*previous + 1, 0, 100*previous + 2, 0, 0], "a receive count beyond the section")
  end subroutine partly_filled

  subroutine persistent()
    integer :: round
    call reset()
    call MPI_Recv_init(b(2::4), 3, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, requests(1), ierror)
    call MPI_Send_init(a(1::4), 3, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(2), ierror)
    do round = 1, 3
      a(1::4) = [round, 5, 100*rank]
      b = -1
      call MPI_Startall(2, requests, ierror)
      call wait_both()
      call equal(b(2::4), [round, 5, 100*previous], "each start reads the section again")
    end do
    b = 0
    call wait_both()
    call equal(count(b /= 0), 0, "an inactive request writes nothing")
    call MPI_Request_free(requests(1), ierror)
    call MPI_Request_free(requests(2), ierror)
  end subroutine persistent

  subroutine reducing()
    call reset()
    call MPI_Iallreduce(a(1:5:2), b(6:2:-2), 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, requests(1), ierror)
    call MPI_Iallreduce(MPI_IN_PLACE, a(8::2), 3, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, requests(2), ierror)
    call wait_both()
    call equal(b(:6), [0, 110, 0, 106, 0, 102], "a sum")
    call equal(a(7:10), [100*rank + 7, 108, 100*rank + 9, 110], "a maximum in place")

    call reset()
    call MPI_Reduce_scatter(a(::3), b(1:1 + 4*rank:2), [1, 3], MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
    call equal(b(1:5:2), merge([102, 0, 0], [108, 114, 120], rank == 0), "shares of a sum")
    call MPI_Reduce_scatter_block(MPI_IN_PLACE, a(::3), 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
    call equal(a(1:4:3), [102, 108] + 12*rank, "equal shares in place")
  end subroutine reducing

  subroutine scattered()
    integer, asynchronous :: counts(2), places(2), offsets(2)
    type(MPI_Datatype), asynchronous :: types(2)
    counts = 2
    places = [3, 0]
    offsets = places*storage_size(0)/8
    types = MPI_INTEGER
    call reset()
    call MPI_Iallgatherv(a(::6), 2, MPI_INTEGER, b(::2), counts, places, MPI_INTEGER, MPI_COMM_WORLD, &
      requests(1), ierror)
    call MPI_Ialltoallw(a(::2), counts, offsets, types, grid(1, :, :), counts, offsets, types, MPI_COMM_WORLD, &
      requests(2), ierror)
    call wait_both()
    call equal(b(::2), [101, 107, 0, 1, 7, 0], "a v call")
    call equal([grid(1, :, :)], [107, 109, 0, 7, 9, 0] - 6*rank*[1, 1, 0, 1, 1, 0], "a w call")

    call reset()
    call MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, a(::3), 2, MPI_INTEGER, MPI_COMM_WORLD, ierror)
    call equal(a(::3), [1, 4, 101, 104] + 6*rank, "a block for each rank")
  end subroutine scattered

  ! Legacy declarations say nothing of the length, and the library works on the program's own memory.
  subroutine contiguous(assumed, one, element)
    ! allow(assumed-size)
    integer, intent(inout) :: assumed(2, *), one(1), element
    call reset()
    call MPI_Bcast(assumed, 12, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)
    call equal(a(12), 12, "an assumed-size array")
    call reset()
    call MPI_Bcast(one, 12, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)
    call equal(a(12), 12, "an array declared with one element")
    call reset()
    call MPI_Bcast(element, 10, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)
    call equal([a(2), a(12)], [100*rank + 2, 12], "an element")
    call reset()
    call MPI_Sendrecv(a, 12, MPI_INTEGER, next, 0, grid(:, 1:2, 1), 12, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, &
      MPI_STATUS_IGNORE, ierror)
    call equal(grid(4, 3, 1), 100*previous + 12, "a contiguous section")
  end subroutine contiguous

  subroutine ignored()
    integer, allocatable :: whole(:, :)
    call reset()
    if (rank == 0) allocate (whole(1, 2))
    call MPI_Gather(a, 1, MPI_INTEGER, whole, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)
    if (rank == 0) call equal([whole], [1, 101], "an array that only the root allocates")
    call MPI_Gather(a, 2, MPI_INTEGER, b(1:7 - 4*rank:2), 2, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)
    call equal(b(1:7:2), [1, 2, 101, 102]*(1 - rank), "a short section off the root")
  end subroutine ignored

  subroutine refused()
    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN, ierror)
    call MPI_Isend(a(::2), 7, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(1), ierror)
    call equal(ierror, MPI_ERR_COUNT, "a count beyond the section")
    call MPI_Iallgather(a, 4, MPI_INTEGER, b(::2), 4, MPI_INTEGER, MPI_COMM_WORLD, requests(1), ierror)
    call equal(ierror, MPI_ERR_COUNT, "too little for all ranks")
    call MPI_Buffer_attach(a(::2), 8, ierror)
    call equal(ierror, MPI_ERR_BUFFER, "a section as memory to keep")
    call MPI_Irecv(b(::2), 2, MPI_INTEGER, rank, 0, MPI_COMM_WORLD, requests(1), ierror)
    call MPI_Request_free(requests(1), ierror)
    call equal(ierror, MPI_ERR_REQUEST, "freeing a receive that nothing would complete")
    call MPI_Isend(a(::2), 2, MPI_INTEGER, rank, 0, MPI_COMM_WORLD, requests(2), ierror)
    call MPI_Request_free(requests(2), ierror)
    call wait_both()
    call equal(b(1:3:2), a(1:3:2), "the same receive, from a send that was freed")
  end subroutine refused

end program sections
