! The prefixed spelling, beside the standard one that the checks use. For two ranks.
program prefixed
#if defined(BINDING_MPI_F08)
  use morphmpi_f08
#elif defined(BINDING_MPI)
  use morphmpi
#endif
  use checks
  implicit none
#ifdef BINDING_MPIF
  include "morphmpif.h"
#endif
  integer :: total

  call MorphMPI_Init(ierror)
  call start()
  total = 10 + rank
  call MorphMPI_Allreduce(MorphMPI_IN_PLACE, total, 1, MorphMPI_INTEGER, MorphMPI_SUM, MorphMPI_COMM_WORLD, ierror)
  call MorphMPI_Sendrecv_replace(total, 1, MorphMPI_INTEGER, next, 0, MorphMPI_ANY_SOURCE, 0, MorphMPI_COMM_WORLD, &
    MorphMPI_STATUS_IGNORE, ierror)
  call equal([total, ierror], [21, MorphMPI_SUCCESS], "a sum")
  call check(MorphMPI_Wtick() > 0, "a function")
  call finish()
end program prefixed
