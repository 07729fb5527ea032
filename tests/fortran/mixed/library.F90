#include "binding.h"
! Code that is built apart from the program: an object, a shared library or a plugin. It has no module, so that the
! program may be built with other flags. It gives the number of the first check that fails, or 0.
! allow(procedure-not-in-module)
function library_fault() result(fault) bind(c)
  use, intrinsic :: iso_c_binding, only: c_int, c_int8_t
#if defined(BINDING_MPI_F08)
  use mpi_f08
#elif defined(BINDING_MPI)
  use mpi
#endif
  implicit none
#ifdef BINDING_MPIF
  include "mpif.h"
#endif
  integer(c_int) :: fault
  type(MPI_Comm), parameter :: self = MPI_COMM_SELF
  integer(c_int8_t), allocatable :: before(:), after(:)
  integer :: integers(2), received
  real :: reals(2)
  integer(MPI_ADDRESS_KIND) :: places(1)
  type(MPI_Datatype) :: absolute
  type(MPI_Request) :: requests(1)
  type(MPI_Comm) :: graph
  integer :: ranks, degrees(2), e
  logical :: weighted

  before = [transfer(MPI_STATUS_IGNORE, [0_c_int8_t]), transfer(MPI_STATUSES_IGNORE, [0_c_int8_t])]
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, e)
  integers = [-1, 7]
  reals = [0.5, 3.0]
  call MPI_Allreduce(MPI_IN_PLACE, integers, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, e)
  call MPI_Allreduce(MPI_IN_PLACE, reals, 2, MPI_REAL, MPI_SUM, MPI_COMM_WORLD, e)

  call MPI_Get_address(received, places(1), e)
  call MPI_Type_create_hindexed(1, [1], places, MPI_INTEGER, absolute, e)
  call MPI_Type_commit(absolute, e)
  call MPI_Sendrecv(8, 1, MPI_INTEGER, 0, 5, MPI_BOTTOM, 1, absolute, 0, 5, self, MPI_STATUS_IGNORE, e)
  call MPI_Type_free(absolute, e)
  call MPI_Irecv(received, 1, MPI_INTEGER, MPI_PROC_NULL, 0, self, requests(1), e)
  call MPI_Waitall(1, requests, MPI_STATUSES_IGNORE, e)
  after = [transfer(MPI_STATUS_IGNORE, [0_c_int8_t]), transfer(MPI_STATUSES_IGNORE, [0_c_int8_t])]

  call MPI_Dist_graph_create_adjacent(self, 1, [0], MPI_UNWEIGHTED, 1, [0], MPI_UNWEIGHTED, MPI_INFO_NULL, .false., &
    graph, e)
  call MPI_Dist_graph_neighbors_count(graph, degrees(1), degrees(2), weighted, e)
  call MPI_Comm_free(graph, e)

  fault = 0
  if (weighted) fault = 5
  if (any(after /= before)) fault = 4
  if (received /= 8) fault = 3
  if (any(reals /= [0.5, 3.0]*ranks)) fault = 2
  if (any(integers /= [-1, 7]*ranks)) fault = 1
end function library_fault
