! A profiler in Fortran, under the standard's specific names. For two ranks.
#include "binding.h"
#ifdef BINDING_MPI_F08
#define THE_MODULE mpi_f08
#define ISEND MPI_Isend_f08ts
#define BARRIER MPI_Barrier_f08
#else
#define THE_MODULE mpi
#define ISEND MPI_Isend_fts
#define BARRIER MPI_Barrier
#endif
module profile
  implicit none
  public
  integer :: barriers = 0, sends = 0, elements = 0
end module profile

program profiler
  use binding
  use checks
  use profile
  implicit none
  integer, asynchronous :: sent(3, 2)
  integer :: received(4), i
  type(MPI_Request) :: request

  call start()
  sent = reshape([(10*rank + i, i = 1, 6)], shape(sent))
  call MPI_Isend(sent(3:1:-2, :), 4, MPI_INTEGER, next, 0, MPI_COMM_WORLD, request, ierror)
  call MPI_Recv(received, 4, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  call equal(received, 10*previous + [3, 1, 6, 4], "a section through the profiler")
  call MPI_Barrier(MPI_COMM_WORLD, ierror)
  call PMPI_Barrier(MPI_COMM_WORLD, ierror)
  call equal([barriers, sends, elements], [1, 1, 4], "what the profiler saw")
  call finish()
end program profiler

! allow(procedure-not-in-module)
subroutine ISEND(buf, count, datatype, dest, tag, comm, request, ierror)
  use THE_MODULE, unused => ISEND
  use profile
  implicit none
  type(*), asynchronous, target, intent(in) :: buf(..)
  integer, intent(in) :: count, dest, tag
  type(MPI_Datatype), intent(in) :: datatype
  type(MPI_Comm), intent(in) :: comm
  type(MPI_Request), intent(out) :: request
#ifdef BINDING_MPI_F08
  integer, optional, intent(out) :: ierror
#else
  integer, intent(out) :: ierror
#endif
  sends = sends + 1
  elements = size(buf)
  call PMPI_Isend(buf, count, datatype, dest, tag, comm, request, ierror)
end subroutine ISEND

! allow(procedure-not-in-module)
subroutine BARRIER(comm, ierror)
  use THE_MODULE, unused => BARRIER
  use profile
  implicit none
  type(MPI_Comm), intent(in) :: comm
#ifdef BINDING_MPI_F08
  integer, optional, intent(out) :: ierror
#else
  integer, intent(out) :: ierror
#endif
  barriers = barriers + 1
  call PMPI_Barrier(comm, ierror)
end subroutine BARRIER
