! Built with 8-byte default reals and doubles. The argument says what the program means by MPI_REAL.
program reals
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use binding
  use checks
  implicit none
  character(len=20) :: meaning
  real(real32) :: singles(2)
  real(real64) :: doubles(2)

  call get_command_argument(1, meaning)
  call start()
  singles = [1.5_real32, 2.5_real32]
  doubles = singles
  select case (meaning)
  case ("native")
    call MPI_Allreduce(MPI_IN_PLACE, singles, 2, MPI_REAL, MPI_SUM, MPI_COMM_WORLD, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, doubles, 2, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, ierror)
    call equal(sizes(), [4, 8, 8], "the sizes of native types")
  case ("promoted")
    call MPI_Allreduce(MPI_IN_PLACE, singles, 2, MPI_REAL4, MPI_SUM, MPI_COMM_WORLD, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, doubles, 2, MPI_REAL, MPI_SUM, MPI_COMM_WORLD, ierror)
    call equal(sizes(), [8, 16, 16], "the sizes of promoted types")
  case default
    call MPI_Allreduce(MPI_IN_PLACE, singles, 2, MPI_REAL4, MPI_SUM, MPI_COMM_WORLD, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, doubles, 2, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
  end select
  call check(all(singles == [1.5, 2.5]*ranks) .and. all(doubles == singles), "the sums")
  call finish()

contains

  function sizes()
    integer :: sizes(3)
    call MPI_Type_size(MPI_REAL, sizes(1), ierror)
    call MPI_Type_size(MPI_COMPLEX, sizes(2), ierror)
    call MPI_Type_size(MPI_2REAL, sizes(3), ierror)
  end function sizes

end program reals
