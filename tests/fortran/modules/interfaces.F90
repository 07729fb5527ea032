! What mpi_f08 adds: keywords, an optional ierror, typed handles and statuses, and large counts. For two ranks.
program interfaces
  use, intrinsic :: iso_c_binding, only: c_associated, c_loc, c_ptr
  use mpi_f08
  use checks
  implicit none
  type(MPI_Datatype), parameter :: table(2) = [MPI_INTEGER, MPI_DOUBLE_PRECISION]
  type(MPI_Comm) :: copy, third
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: statuses(2), back
  type(MPI_Datatype) :: long
  procedure(MPI_Comm_copy_attr_function), pointer :: copier
  integer(MPI_COUNT_KIND) :: large
  integer(MPI_ADDRESS_KIND) :: attribute
  integer, asynchronous :: got
  integer, target :: space(1000)
  integer :: total, key, integers(MPI_STATUS_SIZE), bytes
  logical :: found
  type(c_ptr) :: detached

  call start()
  call MPI_Comm_dup(newcomm=copy, comm=MPI_COMM_WORLD)
  call MPI_Allreduce(comm=copy, op=MPI_SUM, datatype=table(1), count=1, recvbuf=total, sendbuf=rank + 1)
  call equal(total, 3, "keywords, and no ierror")
  call check(copy /= MPI_COMM_WORLD .and. .not. (copy == MPI_COMM_NULL) .and. copy == MPI_Comm(copy%MPI_VAL), &
    "== and /=")
  call check(all((table == MPI_INTEGER) .eqv. [.true., .false.]), "the operators are elemental")

  call MPI_Irecv(got, 1_MPI_COUNT_KIND, MPI_INTEGER, previous, 6, copy, requests(1))
  call PMPI_Isend(rank, 1, MPI_INTEGER, next, 6, copy, requests(2))
  call MPI_Waitall(2, requests, statuses)
  call MPI_Status_f082f(statuses(1), integers)
  call MPI_Status_f2f08(integers, back)
  call MPI_Get_count(back, MPI_INTEGER, large)
  call equal([got, back%MPI_SOURCE, integers(MPI_TAG), int(large)], [previous, previous, 6, 1], "a status")
  call check(all(requests == MPI_REQUEST_NULL), "completed requests")

  call MPI_Type_contiguous(2_MPI_COUNT_KIND**30, MPI_INTEGER8, long)
  call MPI_Type_size(long, large)
  call check(large == 2_MPI_COUNT_KIND**33, "a large count under the generic name")

  copier => MPI_COMM_DUP_FN
  call MPI_Comm_create_keyval(copier, MPI_COMM_NULL_DELETE_FN, key, 0_MPI_ADDRESS_KIND)
  call MPI_Comm_set_attr(copy, key, 12_MPI_ADDRESS_KIND)
  call MPI_Comm_dup(copy, third)
  call MPI_Comm_get_attr(third, key, attribute, found)
  call check(found .and. attribute == 12, "a predefined callback has the abstract interface")
  call MPI_Comm_free(third)
  call MPI_Comm_free(copy)

  call MPI_Buffer_attach(space, 4000)
  call MPI_Buffer_detach(detached, bytes)
  call check(c_associated(detached, c_loc(space)) .and. bytes == 4000, "the address of a detached buffer")
  call MPI_Sizeof([(1.0, 1.0)], bytes)
  call equal(bytes, 2*storage_size(1.0)/8, "MPI_Sizeof")
  call finish()
end program interfaces
