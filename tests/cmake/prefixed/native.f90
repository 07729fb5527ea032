! A library that knows only its native MPI.
module native
  use mpi, only: MPI_Comm_dup
  implicit none (type, external)
  private
  public :: broadcast
  ! MPICH's module leaves out the routines that take buffers.
  ! allow(external-procedure)
  external :: MPI_Bcast
contains
  subroutine broadcast(values, datatype, comm, copy)
    integer, intent(inout) :: values(3)
    integer, intent(in) :: datatype, comm
    integer, intent(out) :: copy
    integer :: ierror
    call MPI_Bcast(values, 1, datatype, 0, comm, ierror)
    call MPI_Comm_dup(comm, copy, ierror)
  end subroutine broadcast
end module native
