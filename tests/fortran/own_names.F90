! A unit may use the name of any intrinsic for its own variable, and take MPI's constants in a pure procedure.
#if defined(BINDING_MPI_F08)
#define MPI_MODULE mpi_f08
#elif defined(BINDING_MPI)
#define MPI_MODULE mpi
#endif
module own_names
  implicit none
  private
  public :: sum_own_variables
contains
  pure integer function sum_own_variables()
#ifdef MPI_MODULE
    use MPI_MODULE
    implicit none
#else
    implicit none
#include "mpif.h"
#endif
    integer :: achar, bit_size, c_ptr, char, iand, int, kind, len, merge, mod, selected_real_kind, storage_size
    integer :: transfer
    achar = 1
    bit_size = achar
    c_ptr = bit_size
    char = c_ptr
    iand = char
    int = iand
    kind = int
    len = kind
    merge = len
    mod = merge
    selected_real_kind = mod
    storage_size = selected_real_kind
    transfer = storage_size
    sum_own_variables = transfer + MPI_INTEGER_KIND
  end function sum_own_variables
end module own_names

program names
  use own_names, only: sum_own_variables
  implicit none
  if (sum_own_variables() /= 1 + kind(0)) error stop "FAILED the sum"
end program names
