! What code from the days of mpif.h passes through `use mpi`. For two ranks.
program legacy_arguments
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use mpi
  use checks
  implicit none
  integer :: request, requests(1, 2), statuses(MPI_STATUS_SIZE, 2), cart, coordinate, counts(2, 1), places(2)
  integer :: got, bytes, gathered(2), key
  integer(MPI_ADDRESS_KIND) :: attribute
  double precision :: plane(2, 2)
  character(len=5) :: word
  logical :: found
  type(c_ptr) :: address
  integer, pointer :: allocated(:)
  integer :: pointee(2)
  pointer (cray, pointee)

  call start()
  plane = rank
  word = merge("hello", "     ", rank == 0)
  call MPI_Bcast(plane, 4, MPI_DOUBLE_PRECISION, 1, MPI_COMM_WORLD, ierror)
  call MPI_Bcast(word, 5, MPI_CHARACTER, 0, MPI_COMM_WORLD, ierror)
  call check(all(plane > 0.5d0) .and. word == "hello", "buffers of several types and ranks")

  call MPI_Irecv(got, 1, MPI_INTEGER, previous, 4, MPI_COMM_WORLD, request, ierror)
  call MPI_Send(rank, 1, MPI_INTEGER, next, 4, MPI_COMM_WORLD, ierror)
  call MPI_Waitall(1, request, statuses(1, 2), ierror)
  call equal([got, request, statuses(MPI_TAG, 2)], [previous, MPI_REQUEST_NULL, 4], "a scalar for an array")

  call MPI_Irecv(got, 1, MPI_INTEGER, previous, 5, MPI_COMM_WORLD, requests, ierror)
  call MPI_Isend(7, 1, MPI_INTEGER, next, 5, MPI_COMM_WORLD, requests(1, 2), ierror)
  call MPI_Wait(requests(1, 1), statuses, ierror)
  call MPI_Waitall(2, requests, MPI_STATUS_IGNORE, ierror)
  call equal([got, statuses(MPI_TAG, 1)], [7, 5], "an array of another rank")

  counts = 1
  places = [1, 0]
  call MPI_Allgatherv(rank, 1, MPI_INTEGER, gathered, counts, places(1), MPI_INTEGER, MPI_COMM_WORLD, ierror)
  call equal(gathered, [1, 0], "the same beside a buffer")
  call MPI_Cart_create(MPI_COMM_WORLD, 1, ranks, .true., .false., cart, ierror)
  call MPI_Cart_coords(cart, 1, 1, coordinate, ierror)
  call equal(coordinate, 1, "one dimension in scalars")

  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, 0_MPI_ADDRESS_KIND, ierror)
  attribute = 0
  call MPI_COMM_DUP_FN(cart, key, 0_MPI_ADDRESS_KIND, 9_MPI_ADDRESS_KIND, attribute, found, ierror)
  call check(found .and. attribute == 9, "a predefined callback is a procedure")
  call MPI_Comm_free(cart, ierror)

  call MPI_Alloc_mem(16_MPI_ADDRESS_KIND, MPI_INFO_NULL, cray, ierror)
  call MPI_Alloc_mem(size=16_MPI_ADDRESS_KIND, info=MPI_INFO_NULL, baseptr=address, ierror=ierror)
  call c_f_pointer(address, allocated, [2])
  pointee = [3, 4]
  call MPI_Allreduce(pointee, allocated, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
  call equal(allocated, [6, 8], "memory through a Cray pointer and a C_PTR")
  call MPI_Free_mem(pointee, ierror)
  call MPI_Free_mem(allocated, ierror)

  call MPI_Sizeof(plane, bytes, ierror)
  call equal(bytes, storage_size(plane)/8, "MPI_Sizeof")
  call finish()
end program legacy_arguments
