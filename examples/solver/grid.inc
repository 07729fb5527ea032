!     The grid's size, this rank's columns, and the ranks beside it.
      INTEGER N, JLO, JHI, LEFT, RIGHT
      PARAMETER (N = 48)
      COMMON /GRID/ JLO, JHI, LEFT, RIGHT
