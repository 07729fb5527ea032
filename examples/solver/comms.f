!     Fetches the columns on either side of this rank's band.
      SUBROUTINE HALO(X)
      IMPLICIT NONE
      INCLUDE 'mpif.h'
      INCLUDE 'grid.inc'
      COMPLEX X(0:N+1,0:N+1)
      INTEGER REQ(4), W, IERR
      PARAMETER (W = MPI_COMM_WORLD)
      CALL MPI_IRECV(X(1,JLO-1),N,MPI_COMPLEX,LEFT,1,W,REQ(1),IERR)
      CALL MPI_IRECV(X(1,JHI+1),N,MPI_COMPLEX,RIGHT,2,W,REQ(2),IERR)
      CALL MPI_ISEND(X(1,JHI),N,MPI_COMPLEX,RIGHT,1,W,REQ(3),IERR)
      CALL MPI_ISEND(X(1,JLO),N,MPI_COMPLEX,LEFT,2,W,REQ(4),IERR)
      CALL MPI_WAITALL(4, REQ, MPI_STATUSES_IGNORE, IERR)
      END SUBROUTINE HALO

!     The product of X and Y over the whole grid, with no conjugate.
      COMPLEX FUNCTION DOT(X, Y)
      IMPLICIT NONE
      INCLUDE 'mpif.h'
      INCLUDE 'grid.inc'
      COMPLEX X(0:N+1,0:N+1), Y(0:N+1,0:N+1), S
      INTEGER W, IERR
      PARAMETER (W = MPI_COMM_WORLD)
      S = SUM(X(1:N,JLO:JHI)*Y(1:N,JLO:JHI))
      CALL MPI_ALLREDUCE(MPI_IN_PLACE,S,1,MPI_COMPLEX,MPI_SUM,W,IERR)
      DOT = S
      END FUNCTION DOT
