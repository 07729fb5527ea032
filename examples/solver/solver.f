!     Solves a damped Helmholtz equation on an N by N grid by conjugate
!     orthogonal gradients. Each rank holds a band of columns. The
!     right-hand side is made from a known wave, so the program can
!     check its answer; it exits with status 1 if that is wrong.
      PROGRAM SOLVER
      IMPLICIT NONE
      INCLUDE 'mpif.h'
      INCLUDE 'grid.inc'
      COMPLEX U(0:N+1,0:N+1), B(0:N+1,0:N+1), WAVE
      REAL MINE(2), WORST(2)
      CHARACTER(LEN=MPI_MAX_LIBRARY_VERSION_STRING) NAME
      INTEGER I, J, ME, NP, ITERS, LENGTH, W, IERR
      PARAMETER (W = MPI_COMM_WORLD)
      EXTERNAL WAVE

      CALL MPI_INIT(IERR)
      CALL MPI_COMM_RANK(W, ME, IERR)
      CALL MPI_COMM_SIZE(W, NP, IERR)
      IF (NP .GT. N) THEN
         IF (ME .EQ. 0) PRINT '(A,I0,A)', 'Use at most ', N, ' ranks'
         CALL MPI_FINALIZE(IERR)
         STOP 1
      END IF
      JLO = ME*N/NP + 1
      JHI = (ME + 1)*N/NP
      LEFT = MERGE(ME - 1, MPI_PROC_NULL, ME .GT. 0)
      RIGHT = MERGE(ME + 1, MPI_PROC_NULL, ME .LT. NP - 1)

!     No message goes into the right-hand side, so that a wrong message
!     cannot cancel out.
      DO J = 0, N + 1
         DO I = 0, N + 1
            U(I,J) = WAVE(I, J)
         END DO
      END DO
      CALL APPLY(U, B)
      CALL COCG(B, U, ITERS)

      MINE(1) = 0.0
      MINE(2) = REAL(ME)
      DO J = JLO, JHI
         DO I = 1, N
            MINE(1) = MINE(1) + ABS(U(I,J) - WAVE(I, J))/N**2
         END DO
      END DO
      CALL MPI_ALLREDUCE(MINE, WORST, 1, MPI_2REAL, MPI_MAXLOC, W, IERR)

      IF (ME .EQ. 0) THEN
         CALL MPI_GET_LIBRARY_VERSION(NAME, LENGTH, IERR)
         I = INDEX(NAME(1:LENGTH)//CHAR(10), CHAR(10))
         PRINT '(A)', NAME(1:I-1)
         PRINT 100, NP, ITERS, WORST(1), NINT(WORST(2))
      END IF
      CALL MPI_FINALIZE(IERR)
      IF (.NOT. (WORST(1) .LT. 1.0E-4)) STOP 1
      IF (ME .EQ. 0) PRINT '(A)', 'The solution is right.'
  100 FORMAT (I0,' ranks, ',I0,' steps, error',ES8.1,' on rank ',I0)
      END PROGRAM SOLVER

!     The known solution, which is zero on the boundary.
      COMPLEX FUNCTION WAVE(I, J)
      IMPLICIT NONE
      INCLUDE 'grid.inc'
      INTEGER I, J
      WAVE = (0.0, 0.0)
      IF (MIN(I, J) .LT. 1 .OR. MAX(I, J) .GT. N) RETURN
      WAVE = EXP(CMPLX(0.0, 0.3*I + 0.2*J))
      END FUNCTION WAVE

!     Y = A X on this rank's columns.
      SUBROUTINE APPLY(X, Y)
      IMPLICIT NONE
      INCLUDE 'grid.inc'
      COMPLEX X(0:N+1,0:N+1), Y(0:N+1,0:N+1), CENTRE
      PARAMETER (CENTRE = (3.9, 0.5))
      INTEGER I, J
      Y = (0.0, 0.0)
      DO J = JLO, JHI
         DO I = 1, N
            Y(I,J) = CENTRE*X(I,J) - X(I-1,J) - X(I+1,J)
            Y(I,J) = Y(I,J) - X(I,J-1) - X(I,J+1)
         END DO
      END DO
      END SUBROUTINE APPLY

!     Solves A U = B, and counts the steps in ITERS.
      SUBROUTINE COCG(B, U, ITERS)
      IMPLICIT NONE
      INCLUDE 'grid.inc'
      COMPLEX, DIMENSION(0:N+1,0:N+1) :: B, U, R, P, Q
      COMPLEX RHO, OLD, ALPHA, DOT
      REAL GOAL
      INTEGER ITERS
      EXTERNAL DOT
      U = (0.0, 0.0)
      R = B
      P = R
      RHO = DOT(R, R)
      GOAL = 1.0E-12*ABS(DOT(CONJG(B), B))
      DO ITERS = 1, 500
         CALL HALO(P)
         CALL APPLY(P, Q)
         ALPHA = RHO/DOT(P, Q)
         U = U + ALPHA*P
         R = R - ALPHA*Q
         IF (ABS(DOT(CONJG(R), R)) .LT. GOAL) RETURN
         OLD = RHO
         RHO = DOT(R, R)
         P = R + (RHO/OLD)*P
      END DO
      END SUBROUTINE COCG
