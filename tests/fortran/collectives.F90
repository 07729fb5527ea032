#include "binding.h"
! Collectives: array arguments, MPI_IN_PLACE, ignored arguments and default kinds. For two ranks.
program collectives
  use binding
  use checks
  implicit none
  type(MPI_Comm), parameter :: world = MPI_COMM_WORLD
  ! Legacy code leaves ignored arguments undefined.
  type(MPI_Datatype) :: no_type, no_types(2)
  integer :: no_counts(2) = rubbish, no_buffer(1)

  NUMBER(no_type) = rubbish
  no_types = no_type
  call start()
  call rooted()
  call unrooted()
  call across_an_intercommunicator()
  call converted_arrays_outlive_the_call()
  call default_kinds()
  call logicals()
  call finish()

contains

  subroutine rooted()
    integer :: values(4), mine(2), total
    values = [1, 2, 3, 4]*rank
    call MPI_Bcast(values, 3, MPI_INTEGER, 1, world, ierror)
    call equal(values, [1, 2, 3, 4*rank], "MPI_Bcast")
    if (rank == 1) then
      call MPI_Gather(MPI_IN_PLACE, rubbish, no_type, values, 1, MPI_INTEGER, 1, world, ierror)
      call equal(values, [9, 2, 3, 4], "MPI_Gather")
      call MPI_Gatherv(MPI_IN_PLACE, rubbish, no_type, values, [2, 1], [2, 0], MPI_INTEGER, 1, world, ierror)
      call equal(values, [9, 2, 7, 8], "MPI_Gatherv")
      call MPI_Scatterv(values, [2, 1], [1, 0], MPI_INTEGER, MPI_IN_PLACE, rubbish, no_type, 1, world, ierror)
      total = 5
      call MPI_Reduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, 1, world, ierror)
      call equal(total, 11, "MPI_Reduce")
    else
      call MPI_Gather(9, 1, MPI_INTEGER, no_buffer, rubbish, no_type, 1, world, ierror)
      call MPI_Gatherv([7, 8], 2, MPI_INTEGER, no_buffer, no_counts, no_counts, no_type, 1, world, ierror)
      call MPI_Scatterv(no_buffer, no_counts, no_counts, no_type, mine, 2, MPI_INTEGER, 1, world, ierror)
      call equal(mine, [2, 7], "MPI_Scatterv")
      call MPI_Reduce(6, no_buffer, 1, MPI_INTEGER, MPI_SUM, 1, world, ierror)
    end if
  end subroutine rooted

  subroutine unrooted()
    integer, parameter :: bytes = storage_size(0)/8
    integer :: values(3)
    values = 10 + rank
    call MPI_Allgatherv(MPI_IN_PLACE, rubbish, no_type, values, [2, 1], [1, 0], MPI_INTEGER, world, ierror)
    call equal(values, [11, 10, 10], "MPI_Allgatherv")
    values = [1, 2, 3] + 10*rank
    call MPI_Alltoallv(MPI_IN_PLACE, no_counts, no_counts, no_type, values, [1, 1], [0, 2], MPI_INTEGER, world, ierror)
    call equal(values, merge([1, 2, 11], [3, 12, 13], rank == 0), "MPI_Alltoallv")
    call MPI_Alltoallw(MPI_IN_PLACE, no_counts, no_counts, no_types, values, [1, 1], [0, 2*bytes], &
      [MPI_INTEGER, MPI_INTEGER], world, ierror)
    call equal(values, [1, 2, 3] + 10*rank, "MPI_Alltoallw")
    call MPI_Reduce_scatter(MPI_IN_PLACE, values, [2, 1], MPI_INTEGER, MPI_SUM, world, ierror)
    call equal(values(1), 12 + 4*rank, "MPI_Reduce_scatter")
    values = rank + 2
    call MPI_Scan(MPI_IN_PLACE, values, 2, MPI_INTEGER, MPI_PROD, world, ierror)
    call equal(values, [2 + 4*rank, 2 + 4*rank, rank + 2], "MPI_Scan")
  end subroutine unrooted

  subroutine across_an_intercommunicator()
    type(MPI_Comm) :: inter, merged
    integer :: values(2), place
    logical :: is_inter, high
    call MPI_Intercomm_create(MPI_COMM_SELF, 0, world, next, 0, inter, ierror)
    call MPI_Comm_test_inter(inter, is_inter, ierror)
    call truth(is_inter, .true., "MPI_Comm_test_inter")
    if (rank == 0) then
      values = 0
      call MPI_Gatherv(no_buffer, rubbish, no_type, values, [1, rubbish], [1, rubbish], MPI_INTEGER, MPI_ROOT, inter, &
        ierror)
      call equal(values, [0, 5], "MPI_Gatherv across an intercommunicator")
    else
      call MPI_Gatherv(5, 1, MPI_INTEGER, no_buffer, no_counts, no_counts, no_type, 0, inter, ierror)
    end if
    high = rank == 0
    call MPI_Intercomm_merge(inter, high, merged, ierror)
    call MPI_Comm_rank(merged, place, ierror)
    call equal(place, 1 - rank, "MPI_Intercomm_merge")
    call MPI_Comm_free(merged, ierror)
    call MPI_Comm_free(inter, ierror)
  end subroutine across_an_intercommunicator

  ! Rank 0 starts every call before rank 1 starts any, so an array that was freed early has been reused by then.
  subroutine converted_arrays_outlive_the_call()
    integer, parameter :: n = 8, bytes = storage_size(0)/8
    integer :: sent(n), w(n, n), v(n, n), ones(2), places(2, n), offsets(2, n)
    type(MPI_Datatype) :: types(2)
    type(MPI_Request) :: requests(2*n)
    integer :: i
    sent = [(10*rank + i, i = 1, n)]
    ones = 1
    types = MPI_INTEGER
    w = 0
    v = 0
    if (rank == 1) call MPI_Recv(no_buffer, 0, MPI_INTEGER, 0, 0, world, MPI_STATUS_IGNORE, ierror)
    do i = 1, n
      places(:, i) = [i - 1, modulo(i, n)]
      offsets(:, i) = bytes*places(:, i)
      call MPI_Ialltoallw(sent, ones, offsets(:, i), types, w(1, i), ones, offsets(:, i), types, world, requests(i), &
        ierror)
      call MPI_Iallgatherv(sent(i), 1, MPI_INTEGER, v(1, i), ones, places(:, i), MPI_INTEGER, world, &
        requests(n + i), ierror)
    end do
    if (rank == 0) call MPI_Send(no_buffer, 0, MPI_INTEGER, 1, 0, world, ierror)
    call MPI_Waitall(2*n, requests, MPI_STATUSES_IGNORE, ierror)
    do i = 1, n
      call equal(w(places(:, i) + 1, i), [1, 11] + places(rank + 1, i), "MPI_Ialltoallw")
      call equal(v(places(:, i) + 1, i), [0, 10] + i, "MPI_Iallgatherv")
    end do
    call equal([count(w /= 0), count(v /= 0)], [2*n, 2*n], "nothing else is written")
  end subroutine converted_arrays_outlive_the_call

  ! Each value needs the whole of its type, whatever size the flags gave that.
  subroutine default_kinds()
    integer, parameter :: double = kind(0d0)
    integer :: integers(2)
    real :: reals(2)
    real(double) :: doubles(2)
    complex :: number
    complex(double) :: double_number
    integers = [merge(huge(0) - 5, 5, rank == 0), -1]
    call MPI_Allreduce(MPI_IN_PLACE, integers, 2, MPI_INTEGER, MPI_SUM, world, ierror)
    call equal(integers, [huge(0), -2], "MPI_INTEGER")
    integers = [huge(0) - rank, rank + 7]
    call MPI_Allreduce(MPI_IN_PLACE, integers, 1, MPI_2INTEGER, MPI_MINLOC, world, ierror)
    call equal(integers, [huge(0) - 1, 8], "MPI_2INTEGER")

    reals = merge(1.0, epsilon(reals), rank == 0)
    call MPI_Allreduce(MPI_IN_PLACE, reals, 2, MPI_REAL, MPI_SUM, world, ierror)
    call check(all(reals == 1 + epsilon(reals)), "MPI_REAL")
    reals = [1 + rank*epsilon(reals), real(rank + 7)]
    call MPI_Allreduce(MPI_IN_PLACE, reals, 1, MPI_2REAL, MPI_MAXLOC, world, ierror)
    call check(all(reals == [1 + epsilon(reals), 8.0]), "MPI_2REAL")

    doubles = merge(1.0_double, epsilon(doubles), rank == 0)
    call MPI_Allreduce(MPI_IN_PLACE, doubles, 2, MPI_DOUBLE_PRECISION, MPI_SUM, world, ierror)
    call check(all(doubles == 1 + epsilon(doubles)), "MPI_DOUBLE_PRECISION")
    doubles = [1 + rank*epsilon(doubles), real(rank + 7, double)]
    call MPI_Allreduce(MPI_IN_PLACE, doubles, 1, MPI_2DOUBLE_PRECISION, MPI_MAXLOC, world, ierror)
    call check(all(doubles == [1 + epsilon(doubles), 8.0_double]), "MPI_2DOUBLE_PRECISION")

    number = cmplx(1 + 2*rank, 2 + 2*rank)
    double_number = number
    call MPI_Allreduce(MPI_IN_PLACE, number, 1, MPI_COMPLEX, MPI_PROD, world, ierror)
    call check(number == (-5, 10), "MPI_COMPLEX")
    call MPI_Allreduce(MPI_IN_PLACE, double_number, 1, MPI_DOUBLE_COMPLEX, MPI_PROD, world, ierror)
    call check(double_number == (-5, 10), "MPI_DOUBLE_COMPLEX")
  end subroutine default_kinds

  subroutine logicals()
    use, intrinsic :: iso_fortran_env, only: int8
    logical, parameter :: given(4, 0:1) = &
      reshape([.false., .false., .true., .true., .false., .true., .false., .true.], [4, 2])
    logical :: mine(4), both(4), either(4), one(4)
    logical(int8) :: small(4)
    type(MPI_Request) :: request
    integer :: i
    mine = given(:, rank)
    one = given(:, next)
    small = mine
    call MPI_Allreduce(mine, both, 4, MPI_LOGICAL, MPI_LAND, world, ierror)
    call MPI_Iallreduce(mine, either, 4, MPI_LOGICAL, MPI_LOR, world, request, ierror)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
    call MPI_Reduce_local(mine, one, 4, MPI_LOGICAL, MPI_LXOR, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, small, 4, MPI_LOGICAL1, MPI_LOR, world, ierror)
    do i = 1, 4
      call truth(both(i), i == 4, "MPI_LAND")
      call truth(either(i), i > 1, "MPI_LOR")
      call truth(one(i), i == 2 .or. i == 3, "MPI_LXOR")
      call check(transfer(small(i), 0_int8) == transfer(logical(i > 1, int8), 0_int8), "MPI_LOR on MPI_LOGICAL1")
    end do
  end subroutine logicals

end program collectives
