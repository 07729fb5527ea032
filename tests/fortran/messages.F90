#include "binding.h"
! Point-to-point calls: statuses, indices, and buffers of every type and rank. For two ranks.
program messages
  use binding
  use checks
  implicit none
  type(MPI_Comm), parameter :: world = MPI_COMM_WORLD

  call start()
  call buffers_of_any_type_and_rank()
  call send_modes()
  call status_arrays()
  call indices_start_at_one()
  call nothing_to_complete()
  call probes()
  call no_process()
  call errors_in_statuses()
  call finish()

contains

  subroutine buffers_of_any_type_and_rank()
    integer :: scalar, matrix(2, 3), i
    real :: reals(2)
    complex :: number
    character(len=5) :: word
    scalar = rank
    call MPI_Sendrecv_replace(scalar, 1, MPI_INTEGER, next, 0, previous, 0, world, MPI_STATUS_IGNORE, ierror)
    call equal(scalar, previous, "a scalar")
    matrix = reshape([(10*rank + i, i = 1, 6)], [2, 3])
    call MPI_Sendrecv_replace(matrix, 2, MPI_INTEGER, next, 0, previous, 0, world, MPI_STATUS_IGNORE, ierror)
    call MPI_Sendrecv_replace(matrix(1, 3), 2, MPI_INTEGER, next, 0, previous, 0, world, MPI_STATUS_IGNORE, ierror)
    call equal(reshape(matrix, [6]), [1, 2, 3, 4, 5, 6] + 10*[previous, previous, rank, rank, previous, previous], &
      "a matrix, and an element that starts a sequence")
    reals = [0.5, real(rank)]
    call MPI_Sendrecv_replace(reals, 2, MPI_REAL, next, 0, previous, 0, world, MPI_STATUS_IGNORE, ierror)
    call check(all(reals == [0.5, real(previous)]), "reals")
    number = cmplx(1, rank)
    call MPI_Sendrecv_replace(number, 1, MPI_COMPLEX, next, 0, previous, 0, world, MPI_STATUS_IGNORE, ierror)
    call check(number == cmplx(1, previous), "a complex")
    word = "....."
    ierror = rubbish
    call MPI_Sendrecv("abc", 3, MPI_CHARACTER, next, 0, word, 5, MPI_CHARACTER, previous, 0, world, &
      MPI_STATUS_IGNORE, ierror)
    call equal(word, "abc..", "characters")
    call equal(ierror, MPI_SUCCESS, "ierror")
  end subroutine buffers_of_any_type_and_rank

  subroutine send_modes()
#ifdef BINDING_MPI_F08
    use, intrinsic :: iso_c_binding, only: c_ptr
    type(c_ptr) :: detached
#else
    integer(MPI_ADDRESS_KIND) :: detached
#endif
    integer :: received(4), sent, space(1000)
    type(MPI_Request) :: requests(5)
    integer :: tag, bytes
    do tag = 1, 4
      call MPI_Recv_init(received(tag), 1, MPI_INTEGER, previous, tag, world, requests(tag), ierror)
    end do
    call MPI_Startall(4, requests, ierror)
    call MPI_Buffer_attach(space, 4000, ierror)
    call MPI_Barrier(world, ierror)
    call MPI_Bsend(10 + rank, 1, MPI_INTEGER, next, 1, world, ierror)
    call MPI_Ssend(20 + rank, 1, MPI_INTEGER, next, 2, world, ierror)
    call MPI_Rsend(30 + rank, 1, MPI_INTEGER, next, 3, world, ierror)
    sent = 40 + rank
    call MPI_Issend(sent, 1, MPI_INTEGER, next, 4, world, requests(5), ierror)
    call MPI_Waitall(5, requests, MPI_STATUSES_IGNORE, ierror)
    call equal(received, [10, 20, 30, 40] + previous, "send modes")
    call check(requests(4) /= MPI_REQUEST_NULL .and. requests(5) == MPI_REQUEST_NULL, "persistent requests stay")
    do tag = 1, 4
      call MPI_Request_free(requests(tag), ierror)
    end do
    bytes = rubbish
    call MPI_Buffer_detach(detached, bytes, ierror)
    call equal(bytes, 4000, "the detached size")
  end subroutine send_modes

  ! There are more requests than a small array on the stack would hold. The last is cancelled.
  subroutine status_arrays()
    integer, parameter :: n = 70
    integer :: received(n, n)
    type(MPI_Request) :: requests(n)
    type(MPI_Status) :: STATUSES(statuses, n + 1)
    integer :: i, j, found, elements
    logical :: cancelled
    FIELD_AT(statuses, n + 1, MPI_SOURCE) = rubbish
    do i = 1, n
      call MPI_Irecv(received(1, i), n, MPI_INTEGER, MPI_ANY_SOURCE, i, world, requests(i), ierror)
    end do
    call MPI_Cancel(requests(n), ierror)
    do i = 1, n - 1
      call MPI_Send([(j + rank, j = 1, i)], i, MPI_INTEGER, next, i, world, ierror)
    end do
    call MPI_Waitall(n, requests, statuses, ierror)
    do i = 1, n
      call MPI_Test_cancelled(STATUS_AT(statuses, i), cancelled, ierror)
      call truth(cancelled, i == n, "MPI_Test_cancelled")
      if (i == n) exit
      found = rubbish
      elements = rubbish
      call MPI_Get_count(STATUS_AT(statuses, i), MPI_INTEGER, found, ierror)
      call MPI_Get_elements(STATUS_AT(statuses, i), MPI_INTEGER, elements, ierror)
      call equal([FIELD_AT(statuses, i, MPI_SOURCE), FIELD_AT(statuses, i, MPI_TAG)], [previous, i], "the envelope")
      call equal([found, elements, received(i, i)], [i, i, i + previous], "the count, elements and data")
    end do
    call equal(FIELD_AT(statuses, n + 1, MPI_SOURCE), rubbish, "the status after the last")
  end subroutine status_arrays

  subroutine indices_start_at_one()
    integer :: received(5)
    type(MPI_Request) :: requests(5)
    type(MPI_Status) :: STATUS(status), STATUSES(statuses, 5)
    integer :: tag, which, completed, indices(5)
    logical :: done
    do tag = 1, 5
      call MPI_Irecv(received(tag), 1, MPI_INTEGER, 0, tag, MPI_COMM_SELF, requests(tag), ierror)
    end do
    call MPI_Testany(5, requests, which, done, status, ierror)
    call truth(done, .false., "MPI_Testany with nothing complete")
    call equal(which, MPI_UNDEFINED, "its index")

    call arrive(1, requests(1))
    call MPI_Waitany(5, requests, which, status, ierror)
    call equal([which, FIELD(status, MPI_TAG)], [1, 1], "MPI_Waitany")
    call arrive(5, requests(5))
    call MPI_Testany(5, requests, which, done, status, ierror)
    call truth(done, .true., "MPI_Testany's flag")
    call equal([which, FIELD(status, MPI_TAG)], [5, 5], "MPI_Testany")

    indices = rubbish
    call arrive(3, requests(3))
    call MPI_Waitsome(5, requests, completed, indices, statuses, ierror)
    call equal([completed, indices(1:2), FIELD_AT(statuses, 1, MPI_TAG)], [1, 3, rubbish, 3], "MPI_Waitsome")
    call arrive(2, requests(2))
    call arrive(4, requests(4))
    call MPI_Testsome(5, requests, completed, indices, statuses, ierror)
    call equal([completed, minval(indices(1:2)), maxval(indices(1:2)), indices(3)], [2, 2, 4, rubbish], "MPI_Testsome")
    call equal(FIELD_AT(statuses, 2, MPI_TAG), indices(2), "its second status")
    call equal(received, [1, 2, 3, 4, 5], "the data")
  end subroutine indices_start_at_one

  subroutine arrive(tag, request)
    integer, intent(in) :: tag
    type(MPI_Request), intent(in) :: request
    logical :: done
    call MPI_Send(tag, 1, MPI_INTEGER, 0, tag, MPI_COMM_SELF, ierror)
    done = .false.
    do while (.not. done)
      call MPI_Request_get_status(request, done, MPI_STATUS_IGNORE, ierror)
    end do
  end subroutine arrive

  subroutine nothing_to_complete()
    type(MPI_Request) :: requests(2)
    type(MPI_Status) :: STATUS(status)
    integer :: found(4), indices(2)
    logical :: done
    requests = MPI_REQUEST_NULL
    call MPI_Waitany(2, requests, found(1), status, ierror)
    call MPI_Testany(2, requests, found(2), done, MPI_STATUS_IGNORE, ierror)
    call MPI_Waitsome(2, requests, found(3), indices, MPI_STATUSES_IGNORE, ierror)
    call MPI_Testsome(2, requests, found(4), indices, MPI_STATUSES_IGNORE, ierror)
    call check(all(found == MPI_UNDEFINED), "MPI_UNDEFINED is not shifted")
    call equal([FIELD(status, MPI_SOURCE), FIELD(status, MPI_TAG)], [MPI_ANY_SOURCE, MPI_ANY_TAG], "an empty status")
    call MPI_Testall(2, requests, done, MPI_STATUSES_IGNORE, ierror)
    call truth(done, .true., "MPI_Testall")
  end subroutine nothing_to_complete

  subroutine probes()
    type(MPI_Message) :: message
    type(MPI_Status) :: STATUS(status)
    integer :: received(3), length
    logical :: found
    call MPI_Iprobe(MPI_ANY_SOURCE, 999, world, found, status, ierror)
    call truth(found, .false., "MPI_Iprobe with no message")
    call MPI_Send([7, 8, rank], 3, MPI_INTEGER, next, 6, world, ierror)
    call MPI_Probe(previous, 6, world, status, ierror)
    call MPI_Get_count(status, MPI_INTEGER, length, ierror)
    call MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, world, found, message, MPI_STATUS_IGNORE, ierror)
    call truth(found, .true., "MPI_Improbe")
    call MPI_Mrecv(received, length, MPI_INTEGER, message, status, ierror)
    call equal([received, FIELD(status, MPI_TAG)], [7, 8, previous, 6], "MPI_Mrecv")
    call check(message == MPI_MESSAGE_NULL, "the message is consumed")
  end subroutine probes

  subroutine no_process()
    integer :: received
    type(MPI_Request) :: request
    type(MPI_Status) :: STATUS(status)
    integer :: length
    FIELD(status, MPI_ERROR) = rubbish
    call MPI_Irecv(received, 1, MPI_INTEGER, MPI_PROC_NULL, 0, world, request, ierror)
    call MPI_Wait(request, status, ierror)
    call MPI_Get_count(status, MPI_INTEGER, length, ierror)
    call equal([FIELD(status, MPI_SOURCE), FIELD(status, MPI_TAG), length], [MPI_PROC_NULL, MPI_ANY_TAG, 0], &
      "a receive from no process")
    call equal(FIELD(status, MPI_ERROR), rubbish, "the error field after a success")
  end subroutine no_process

  subroutine errors_in_statuses()
    integer :: received(2)
    type(MPI_Request) :: requests(2)
    type(MPI_Status) :: STATUSES(statuses, 2)
    integer :: i
    call MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN, ierror)
    do i = 1, 2
      call MPI_Irecv(received(i), 1, MPI_INTEGER, previous, 0, world, requests(i), ierror)
      call MPI_Send([1, 2], i, MPI_INTEGER, next, 0, world, ierror)
    end do
    call MPI_Waitall(2, requests, statuses, ierror)
    call equal([ierror, FIELD_AT(statuses, 1, MPI_ERROR), FIELD_AT(statuses, 2, MPI_ERROR)], &
      [MPI_ERR_IN_STATUS, MPI_SUCCESS, MPI_ERR_TRUNCATE], "a truncated message in MPI_Waitall")
  end subroutine errors_in_statuses

end program messages
