! Sums default reals. The tests give it a module that was built with other kinds than its own.
! With an argument, it first broadcasts them with a derived datatype.
#include "../binding.h"
program default_reals
#ifdef BINDING_MPI_F08
  use mpi_f08
#else
  use mpi
#endif
  implicit none
  real :: x(2)
  integer :: ierror
  type(MPI_Datatype) :: one, both
  call MPI_Init(ierror)
  x = 1.5
  if (command_argument_count() > 0) then
    call MPI_Type_dup(MPI_REAL, one, ierror)
    call MPI_Type_contiguous(2, one, both, ierror)
    call MPI_Type_commit(both, ierror)
    call MPI_Bcast(x, 1, both, 0, MPI_COMM_WORLD, ierror)
  end if
  call MPI_Allreduce(MPI_IN_PLACE, x, 2, MPI_REAL, MPI_SUM, MPI_COMM_WORLD, ierror)
  print "(a, 2f4.1)", "sum", x
  call MPI_Finalize(ierror)
end program default_reals
