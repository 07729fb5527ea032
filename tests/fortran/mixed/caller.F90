! Calls library.F90, which is linked in, between its own uses of MPI.
program caller
  use, intrinsic :: iso_c_binding, only: c_int
  use binding
  use checks
  implicit none
  interface
    integer(c_int) function library_fault() bind(c)
      import :: c_int
      implicit none
    end function library_fault
  end interface
  integer :: integers(2)
  real :: reals(2)

  call start()
  call equal(int(library_fault()), 0, "the library's first fault")
  integers = [-1, 7]
  reals = [0.5, 3.0]
  call MPI_Allreduce(MPI_IN_PLACE, integers, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
  call MPI_Allreduce(MPI_IN_PLACE, reals, 2, MPI_REAL, MPI_SUM, MPI_COMM_WORLD, ierror)
  call equal(integers, [-1, 7]*ranks, "the program's integers")
  call check(all(reals == [0.5, 3.0]*ranks), "the program's reals")
  call finish()
end program caller
