!> Integrates 4 / (1 + x**2) from 0 to 1 by the midpoint rule, for a caller in C.
module quadrature
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  use mpi_f08, only: MPI_Comm, MPI_Comm_rank, MPI_Comm_size, MPI_DOUBLE, MPI_Iallreduce, MPI_IN_PLACE, MPI_Request, &
                     MPI_SUM
  implicit none (type, external)
  private
  public :: start_quadrature

contains

  !> `total` holds the integral once the request `started` is complete.
  subroutine start_quadrature(handle, intervals, total, started) bind(c)
    integer(c_int), value :: handle, intervals
    real(c_double), intent(out), asynchronous :: total
    integer(c_int), intent(out) :: started
    type(MPI_Comm) :: comm
    type(MPI_Request) :: request
    integer :: rank, ranks, i
    real(c_double) :: x

    comm%MPI_VAL = handle
    call MPI_Comm_rank(comm, rank)
    call MPI_Comm_size(comm, ranks)
    total = 0
    do i = rank, intervals - 1, ranks
      x = (i + 0.5_c_double)/intervals
      total = total + 4/(1 + x**2)/intervals
    end do
    call MPI_Iallreduce(MPI_IN_PLACE, total, 1, MPI_DOUBLE, MPI_SUM, comm, request)
    started = int(request%MPI_VAL, c_int)
  end subroutine start_quadrature

end module quadrature
