! The Fortran cases. BINDING is "mpif", "mpi" or "f08", CASES names the module, and BINDING_<name> is defined.
module CASES
  use, intrinsic :: iso_c_binding, only: c_double, c_f_pointer, c_int, c_ptr
#if defined(BINDING_f08)
  use mpi_f08
#elif defined(BINDING_mpi)
  use mpi
#endif
  implicit none
  private
#if defined(BINDING_mpif)
  include "mpif.h"
#endif
#if !defined(BINDING_f08)
#define MPI_Request integer
#endif
  public :: pingpong, section, halo, allreduce, alltoallv

  type, bind(c) :: setting
    type(c_ptr) :: out, in
    integer(c_int) :: rank, ranks, partner, doubles
  end type setting

  interface
    subroutine current_setting(now) bind(c)
      import :: setting
      implicit none
      type(setting), intent(out) :: now
    end subroutine current_setting
  end interface

  real(c_double), pointer, contiguous :: out(:), in(:)
  integer :: rank, ranks, partner, n, ierror

contains

  subroutine enter()
    type(setting) :: now
    call current_setting(now)
    rank = now%rank
    ranks = now%ranks
    partner = now%partner
    n = now%doubles
    call c_f_pointer(now%out, out, [n * max(2, ranks)])
    call c_f_pointer(now%in, in, [n * max(2, ranks)])
  end subroutine enter

  subroutine pingpong() bind(c, name=BINDING // "_pingpong")
    call enter()
    if (mod(rank, 2) == 0) call MPI_Send(out, n, MPI_DOUBLE_PRECISION, partner, 0, MPI_COMM_WORLD, ierror)
    call MPI_Recv(in, n, MPI_DOUBLE_PRECISION, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    if (mod(rank, 2) == 1) call MPI_Send(out, n, MPI_DOUBLE_PRECISION, partner, 0, MPI_COMM_WORLD, ierror)
  end subroutine pingpong

  subroutine section() bind(c, name=BINDING // "_section")
    call enter()
    if (mod(rank, 2) == 0) call MPI_Send(out(1:2 * n:2), n, MPI_DOUBLE_PRECISION, partner, 0, MPI_COMM_WORLD, ierror)
    call MPI_Recv(in(1:2 * n:2), n, MPI_DOUBLE_PRECISION, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    if (mod(rank, 2) == 1) call MPI_Send(out(1:2 * n:2), n, MPI_DOUBLE_PRECISION, partner, 0, MPI_COMM_WORLD, ierror)
  end subroutine section

  subroutine halo() bind(c, name=BINDING // "_halo")
    type(MPI_Request) :: faces(4)
    integer :: next, previous
    call enter()
    next = mod(rank + 1, ranks)
    previous = mod(rank + ranks - 1, ranks)
    call MPI_Irecv(in(1), n, MPI_DOUBLE_PRECISION, previous, 0, MPI_COMM_WORLD, faces(1), ierror)
    call MPI_Irecv(in(n + 1), n, MPI_DOUBLE_PRECISION, next, 1, MPI_COMM_WORLD, faces(2), ierror)
    call MPI_Isend(out(1), n, MPI_DOUBLE_PRECISION, next, 0, MPI_COMM_WORLD, faces(3), ierror)
    call MPI_Isend(out(n + 1), n, MPI_DOUBLE_PRECISION, previous, 1, MPI_COMM_WORLD, faces(4), ierror)
    call MPI_Waitall(4, faces, MPI_STATUSES_IGNORE, ierror)
  end subroutine halo

  subroutine allreduce() bind(c, name=BINDING // "_allreduce")
    call enter()
    call MPI_Allreduce(out, in, n, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
  end subroutine allreduce

  subroutine alltoallv() bind(c, name=BINDING // "_alltoallv")
    call enter()
    block
      integer :: counts(ranks), places(ranks), i
      counts = n
      places = [(i * n, i = 0, ranks - 1)]
      call MPI_Alltoallv(out, counts, places, MPI_DOUBLE_PRECISION, in, counts, places, MPI_DOUBLE_PRECISION, &
                         MPI_COMM_WORLD, ierror)
    end block
  end subroutine alltoallv

end module CASES
