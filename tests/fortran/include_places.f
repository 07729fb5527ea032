! Wherever old code includes mpif.h. This is both fixed and free form.
      module solver_mpi
      implicit none
      public
      include "mpif.h"
      end module solver_mpi

      block data defaults
      implicit none
      include "mpif.h"
      integer :: comm
      common /setup/ comm
      data comm /MPI_COMM_WORLD/
      end block data defaults

      subroutine declares_mpi_names(n)
      implicit none
      include "mpif.h"
      external MPI_BCAST
      integer, intent(inout) :: n
      integer :: MPI_STATUS(MPI_STATUS_SIZE), MPI_OP, MPI_COMM, e
      MPI_OP = MPI_SUM
      MPI_COMM = MPI_COMM_WORLD
      call MPI_BCAST(n, 1, MPI_INTEGER, 0, MPI_COMM, e)
      call MPI_RECV(n, 1, MPI_INTEGER, 0, 0, MPI_COMM, MPI_STATUS, e)
      call MPI_SCAN(MPI_IN_PLACE, n, 1, MPI_INTEGER, MPI_OP, n, e)
      end subroutine declares_mpi_names

      subroutine includes_both_spellings(time)
      implicit none
      include "mpif.h"
      include "morphmpif.h"
      real, intent(out) :: time
      time = real(MPI_WTIME() - MorphMPI_WTIME())
      end subroutine includes_both_spellings

! As in MUMPS: a module keeps the names private, and its user
! includes them again.
      module keeps_mpi_private
      implicit none
      include "mpif.h"
      private
      public :: wait_for_all
      contains
      subroutine wait_for_all
      integer :: e
      call MPI_BARRIER(MPI_COMM_WORLD, e)
      end subroutine wait_for_all
      end module keeps_mpi_private

      subroutine includes_it_again(comm)
      use keeps_mpi_private
      implicit none
      include "mpif.h"
      integer, intent(out) :: comm
      call wait_for_all
      comm = MPI_COMM_WORLD
      end subroutine includes_it_again
