! Built to halt on floating-point exceptions, which some backends raise as they start.
program floating_traps
  use, intrinsic :: ieee_exceptions, only: ieee_get_halting_mode, ieee_usual
  use binding
  use checks
  implicit none
  logical :: before(3), after(3)
  complex :: number

  call ieee_get_halting_mode(ieee_usual, before)
  call MPI_Init(ierror)
  call start()
  number = (1, 1)
  call MPI_Allreduce(MPI_IN_PLACE, number, 1, MPI_COMPLEX, MPI_SUM, MPI_COMM_WORLD, ierror)
  call ieee_get_halting_mode(ieee_usual, after)
  call check(all(before), "the flags enable the traps")
  call check(all(after), "the traps are still enabled")
  call check(number == cmplx(ranks, ranks), "a reduction")
  call finish()
end program floating_traps
