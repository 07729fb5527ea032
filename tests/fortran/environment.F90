#include "binding.h"
! Constants, strings, time, and the calls that work outside MPI_Init and MPI_Finalize.
program environment
  use binding
  use checks
  implicit none
  integer :: provided

  call expect_stage(.false., .false.)
  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, ierror)
  call start()
  call check(provided >= MPI_THREAD_FUNNELED .and. provided <= MPI_THREAD_MULTIPLE, "the thread level")
  call expect_stage(.true., .false.)
  call constants_are_constant()
  call info_strings()
  call long_strings()
  call names()
  call error_strings()
  call time()
  call MPI_Finalize(ierror)
  call expect_stage(.true., .true.)
  call finish()

contains

  subroutine expect_stage(initialized, finalized)
    logical, intent(in) :: initialized, finalized
    character(len=MPI_MAX_LIBRARY_VERSION_STRING) :: text
    integer :: version(2), length
    logical :: flag
    call MPI_Initialized(flag, ierror)
    call truth(flag, initialized, "MPI_Initialized")
    call MPI_Finalized(flag, ierror)
    call truth(flag, finalized, "MPI_Finalized")
    version = rubbish
    call MPI_Get_version(version(1), version(2), ierror)
    call equal(version, [MPI_VERSION, MPI_SUBVERSION], "MPI_Get_version")
    text = repeat("x", len(text))
    call MPI_Get_library_version(text, length, ierror)
    call expect_padded(text, length, "MPI_Get_library_version")
  end subroutine expect_stage

  subroutine expect_padded(text, length, name)
    character(len=*), intent(in) :: text, name
    integer, intent(in) :: length
    call check(length > 0 .and. length == len_trim(text) .and. index(text, achar(0)) == 0, name)
  end subroutine expect_padded

  subroutine constants_are_constant()
    type(MPI_Op), parameter :: operations(2) = [MPI_SUM, MPI_MAX]
    type(MPI_Datatype), save :: datatype = MPI_INTEGER
    integer, save :: wildcards(2)
    integer :: bounded(MPI_STATUS_SIZE, MPI_SOURCE:MPI_ERROR), value
    data wildcards /MPI_ANY_SOURCE, MPI_ANY_TAG/
    call equal([wildcards, shape(bounded)], [MPI_ANY_SOURCE, MPI_ANY_TAG, 8, 3], "DATA and bounds")
    call MPI_Allreduce(1, value, 1, datatype, operations(1), MPI_COMM_WORLD, ierror)
    call equal(value, ranks, "PARAMETER and initialisers")
    call MPI_Comm_compare(MPI_COMM_WORLD, MPI_COMM_WORLD, value, ierror)
    select case (value)
    case (MPI_IDENT)
      value = 1
    case default
      value = 0
    end select
    call equal(value, 1, "CASE")
  end subroutine constants_are_constant

  subroutine info_strings()
    type(MPI_Info) :: info
    character(len=12) :: text
    integer :: length
    logical :: found
    call MPI_Info_create(info, ierror)
    call MPI_Info_set(info, "  the key  ", "  the value  ", ierror)
    text = repeat("x", 12)
    call MPI_Info_get_nthkey(info, 0, text, ierror)
    call equal(text, "the key", "a key loses its outer blanks, and counts from 0")
    call MPI_Info_get_valuelen(info, "the key", length, found, ierror)
    call equal(length, 9, "a value loses its outer blanks")
    text = repeat("x", 12)
    call MPI_Info_get(info, " the key ", 12, text, found, ierror)
    call equal(text, "the value", "a value is padded")
    call truth(found, .true., "a key that is there")
    text = repeat("x", 12)
    call MPI_Info_get(info, "the key", 5, text(2:6), found, ierror)
    call equal(text, "xthe vxxxxxx", "nothing is written past a short variable")
    call MPI_Info_get(info, "absent", 12, text, found, ierror)
    call equal(text, "xthe vxxxxxx", "an absent key leaves the value alone")
    call truth(found, .false., "a key that is not there")
    length = 3
    call MPI_Info_get_string(info, "the key", length, text, found, ierror)
    call equal(text(:3), "the", "MPI_Info_get_string")
    call equal(length, 9, "its length counts no terminator")
    call MPI_Info_delete(info, " the key ", ierror)
    call MPI_Info_get_nkeys(info, length, ierror)
    call equal(length, 0, "MPI_Info_delete")
    call MPI_Info_free(info, ierror)
  end subroutine info_strings

  ! These are longer than Open MPI's own limits, and sit in variables that are longer than ours.
  subroutine long_strings()
    character(len=2000) :: key, value, text
    type(MPI_Info) :: info
    type(MPI_Comm) :: comm
    integer :: length
    logical :: found
    key = repeat("k", MPI_MAX_INFO_KEY - 1)
    value = repeat("v", MPI_MAX_INFO_VAL - 1)
    call MPI_Info_create(info, ierror)
    call MPI_Info_set(info, key, value, ierror)
    call MPI_Comm_dup_with_info(MPI_COMM_SELF, info, comm, ierror)
    call MPI_Info_get(info, key, 2000, text, found, ierror)
    call equal(text, value, "a long key and value")
    value = repeat("n", MPI_MAX_OBJECT_NAME - 1)
    call MPI_Comm_set_name(comm, value, ierror)
    call MPI_Comm_get_name(comm, text, length, ierror)
    call equal(text(:MPI_MAX_OBJECT_NAME), value, "a long name")
    call MPI_Comm_free(comm, ierror)
    call MPI_Info_free(info, ierror)
  end subroutine long_strings

  subroutine names()
    character(len=MPI_MAX_PROCESSOR_NAME) :: processor
    character(len=MPI_MAX_OBJECT_NAME + 1) :: name
    integer :: length
    processor = repeat("x", len(processor))
    call MPI_Get_processor_name(processor, length, ierror)
    call expect_padded(processor, length, "MPI_Get_processor_name")
    call MPI_Comm_set_name(MPI_COMM_SELF, "  my self  ", ierror)
    name = repeat("x", len(name))
    call MPI_Comm_get_name(MPI_COMM_SELF, name(:MPI_MAX_OBJECT_NAME), length, ierror)
    call equal(name, "  my self" // repeat(" ", MPI_MAX_OBJECT_NAME - 9) // "x", "a name keeps its leading blanks")
    call equal(length, 9, "its length")
#ifdef BINDING_MPIF
    name = repeat("x", len(name))
    call MPI_Comm_get_name(MPI_COMM_WORLD, name(:3), length, ierror)
    call equal(name(:5), "MPIxx", "a name in a short variable")
#endif
  end subroutine names

  subroutine error_strings()
    character(len=MPI_MAX_ERROR_STRING) :: text
    integer :: class, code, length
    text = repeat("x", len(text))
    call MPI_Error_string(MPI_ERR_TRUNCATE, text, length, ierror)
    call expect_padded(text, length, "MPI_Error_string")
    call MPI_Add_error_class(class, ierror)
    call MPI_Add_error_code(class, code, ierror)
    call MPI_Add_error_string(code, "no convergence   ", ierror)
    call MPI_Error_string(code, text, length, ierror)
    call equal(text, "no convergence", "the program's own string")
    call equal(length, 14, "its length")
  end subroutine error_strings

  ! A result of the wrong kind would be rubbish, or would not advance.
  subroutine time()
    use, intrinsic :: iso_fortran_env, only: int64, real64
    integer(int64) :: first, now, rate
    real(real64) :: before, elapsed
    before = MPI_Wtime()
    call system_clock(first, rate)
    now = first
    do while (now - first < rate/50)
      call system_clock(now)
    end do
    elapsed = MPI_Wtime() - before
    call check(elapsed > 0.015 .and. elapsed < 60, "MPI_Wtime")
    elapsed = MPI_Wtick()
    call check(elapsed > 0 .and. elapsed <= 0.01, "MPI_Wtick")
  end subroutine time

end program environment
