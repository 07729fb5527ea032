#include "binding.h"
! Derived datatypes, and the datatypes of Fortran's own kinds. For two ranks.
program datatypes
  use, intrinsic :: iso_fortran_env, only: int8, int16, int64, real32, real64, real128
  use binding
  use checks
  implicit none
  type(MPI_Comm), parameter :: world = MPI_COMM_WORLD
  integer, parameter :: address = MPI_ADDRESS_KIND, bytes = storage_size(0)/8

  call start()
  call sizes_follow_the_compiler()
  call constructors()
  call contents()
  call absolute_addresses()
  call packing()
  call quadruple_precision()
  call types_by_precision()
  call types_by_size()
  call finish()

contains

  integer function size_of(datatype) result(length)
    type(MPI_Datatype), intent(in) :: datatype
    length = rubbish
    call MPI_Type_size(datatype, length, ierror)
  end function size_of

  subroutine sizes_follow_the_compiler()
    character(len=MPI_MAX_OBJECT_NAME) :: name
    integer :: length
    call equal(8*[size_of(MPI_INTEGER), size_of(MPI_LOGICAL), size_of(MPI_REAL), size_of(MPI_DOUBLE_PRECISION)], &
      [storage_size(0), storage_size(.true.), storage_size(0.0), storage_size(0d0)], "default kinds")
    call equal([size_of(MPI_INTEGER4), size_of(MPI_REAL4), size_of(MPI_COMPLEX16)], [4, 4, 16], "sized types")
    call check(kind(0) == MPI_INTEGER_KIND, "MPI_INTEGER_KIND")
    call MPI_Type_get_name(MPI_INTEGER, name, length, ierror)
    call equal(name, "MPI_INTEGER", "the name of MPI_INTEGER")
    call MPI_Type_get_name(MPI_REAL, name, length, ierror)
    call equal(name, "MPI_REAL", "the name of MPI_REAL")
  end subroutine sizes_follow_the_compiler

  ! The datatype picks these elements out of 1, 2, 3 and so on. It is freed.
  subroutine expect_selection(datatype, expected, name)
    type(MPI_Datatype), intent(inout) :: datatype
    integer, intent(in) :: expected(:)
    character(len=*), intent(in) :: name
    integer :: received(20), i
    received = 0
    call MPI_Type_commit(datatype, ierror)
    call MPI_Sendrecv([(i, i = 1, 20)], 1, datatype, next, 0, received, 20, MPI_INTEGER, previous, 0, world, &
      MPI_STATUS_IGNORE, ierror)
    call equal(received(:size(expected) + 1), [expected, 0], name)
    call MPI_Type_free(datatype, ierror)
    call check(datatype == MPI_DATATYPE_NULL, "a freed handle is null")
  end subroutine expect_selection

  subroutine constructors()
    type(MPI_Datatype) :: made
    call MPI_Type_vector(2, 2, 5, MPI_INTEGER, made, ierror)
    call expect_selection(made, [1, 2, 6, 7], "vector")
    call MPI_Type_create_hvector(2, 1, int(3*bytes, address), MPI_INTEGER, made, ierror)
    call expect_selection(made, [1, 4], "hvector")
    call MPI_Type_indexed(2, [2, 1], [4, 0], MPI_INTEGER, made, ierror)
    call expect_selection(made, [5, 6, 1], "indexed")
    call MPI_Type_create_hindexed_block(2, 2, int([4, 0]*bytes, address), MPI_INTEGER, made, ierror)
    call expect_selection(made, [5, 6, 1, 2], "hindexed block")
    call MPI_Type_create_subarray(2, [4, 5], [2, 2], [1, 3], MPI_ORDER_FORTRAN, MPI_INTEGER, made, ierror)
    call expect_selection(made, [14, 15, 18, 19], "subarray")
    call MPI_Type_create_darray(2, 1, 2, [2, 5], [MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC], &
      [MPI_DISTRIBUTE_DFLT_DARG, 1], [1, 2], MPI_ORDER_FORTRAN, MPI_INTEGER, made, ierror)
    call expect_selection(made, [3, 4, 7, 8], "darray")
  end subroutine constructors

  subroutine contents()
    type(MPI_Datatype) :: made, types(4)
    integer :: envelope(4), integers(5)
    integer(address) :: places(4), lower, extent
    call MPI_Type_create_struct(2, [1, 3], [-8_address, 2_address**33], [MPI_INTEGER, MPI_REAL], made, ierror)
    envelope = rubbish
    call MPI_Type_get_envelope(made, envelope(1), envelope(2), envelope(3), envelope(4), ierror)
    call equal(envelope, [3, 2, 2, MPI_COMBINER_STRUCT], "the envelope")
    integers = rubbish
    places = 77
    types = MPI_BYTE
    call MPI_Type_get_contents(made, 5, 4, 4, integers, places, types, ierror)
    call equal(integers, [2, 1, 3, rubbish, rubbish], "the integers, and the surplus")
    call check(all(places == [-8_address, 2_address**33, 77_address, 77_address]), "the addresses, and the surplus")
    call check(types(1) == MPI_INTEGER .and. types(2) == MPI_REAL .and. types(3) == MPI_BYTE, "the datatypes")
    call MPI_Type_get_true_extent(made, lower, extent, ierror)
    call check(lower == -8 .and. extent == 2_address**33 + 8 + 3*storage_size(0.0)/8, "an extent beyond 32 bits")
    call MPI_Type_free(made, ierror)
  end subroutine contents

  subroutine absolute_addresses()
    integer :: number
    real :: pair(2)
    integer(address) :: places(2), second, origin
    type(MPI_Datatype) :: made
    number = rank
    pair = [1.5, 2.5]*rank
    call MPI_Get_address(number, places(1), ierror)
    call MPI_Get_address(pair, places(2), ierror)
    call MPI_Get_address(pair(2), second, ierror)
    call MPI_Get_address(MPI_BOTTOM, origin, ierror)
    call check(origin == 0, "the address of MPI_BOTTOM")
    call check(8*MPI_Aint_diff(second, places(2)) == storage_size(pair), "MPI_Aint_diff")
    call check(MPI_Aint_add(places(2), second - places(2)) == second, "MPI_Aint_add")
    call MPI_Type_create_struct(2, [1, 2], places, [MPI_INTEGER, MPI_REAL], made, ierror)
    call MPI_Type_commit(made, ierror)
    call MPI_Bcast(MPI_BOTTOM, 1, made, 1, world, ierror)
    call check(number == 1 .and. all(pair == [1.5, 2.5]), "a broadcast from MPI_BOTTOM")
    call MPI_Type_free(made, ierror)
  end subroutine absolute_addresses

  subroutine packing()
    integer(int8) :: buffer(100)
    integer :: position, numbers(2)
    integer(address) :: wide_position
    character(len=3) :: word
    position = 0
    call MPI_Pack("abc", 3, MPI_CHARACTER, buffer, 100, position, world, ierror)
    call MPI_Pack([huge(0), rank], 2, MPI_INTEGER, buffer, 100, position, world, ierror)
    call MPI_Bcast(buffer, position, MPI_PACKED, 1, world, ierror)
    position = 0
    call MPI_Unpack(buffer, 100, position, word, 3, MPI_CHARACTER, world, ierror)
    call MPI_Unpack(buffer, 100, position, numbers, 2, MPI_INTEGER, world, ierror)
    call equal(word, "abc", "unpacked characters")
    call equal(numbers, [huge(0), 1], "unpacked integers")
    wide_position = 0
    call MPI_Pack_external("external32  ", cmplx(1, 2, real32), 1, MPI_COMPLEX8, buffer, 100_address, wide_position, &
      ierror)
    call equal(int(buffer(:wide_position)), [63, -128, 0, 0, 64, 0, 0, 0], "external32")
  end subroutine packing

  subroutine quadruple_precision()
    real(real128), parameter :: small = epsilon(0.0_real128)
    real(real128) :: number
    complex(real128) :: pair
    number = merge(1.0_real128, small, rank == 0)
    pair = cmplx(number, -number, real128)
    call MPI_Allreduce(MPI_IN_PLACE, number, 1, MPI_REAL16, MPI_SUM, world, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, pair, 1, MPI_COMPLEX32, MPI_SUM, world, ierror)
    call check(number == 1 + small, "MPI_REAL16")
    call check(pair == cmplx(1 + small, -1 - small, real128), "MPI_COMPLEX32")
  end subroutine quadruple_precision

  subroutine types_by_precision()
    type(MPI_Datatype) :: made, again, none(1)
    integer(selected_int_kind(15)) :: whole
    real(selected_real_kind(12)) :: number
    real(selected_real_kind(30)) :: quad
    complex(selected_real_kind(5, 30)) :: pair
    integer :: envelope(4), arguments(2)
    integer(address) :: places(1)
    whole = 2_int64**40 + rank
    number = 1.5 + rank
    quad = merge(real(1, kind(quad)), epsilon(quad), rank == 0)
    pair = cmplx(1, rank, kind(pair))
    call MPI_Type_create_f90_integer(15, made, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, whole, 1, made, MPI_SUM, world, ierror)
    call MPI_Type_create_f90_complex(5, 30, made, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, pair, 1, made, MPI_SUM, world, ierror)
    call MPI_Type_create_f90_real(30, MPI_UNDEFINED, made, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, quad, 1, made, MPI_SUM, world, ierror)
    call MPI_Type_create_f90_real(12, MPI_UNDEFINED, made, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, number, 1, made, MPI_MAX, world, ierror)
    call check(whole == 2_int64**41 + 1, "MPI_Type_create_f90_integer")
    call check(pair == (2, 1), "MPI_Type_create_f90_complex")
    call check(number == 2.5 .and. quad == 1 + epsilon(quad), "MPI_Type_create_f90_real")
    call MPI_Type_create_f90_real(12, MPI_UNDEFINED, again, ierror)
    call check(again == made, "equal arguments give the same handle")
    call MPI_Type_get_envelope(made, envelope(1), envelope(2), envelope(3), envelope(4), ierror)
    call MPI_Type_get_contents(made, 2, 0, 0, arguments, places, none, ierror)
    call equal([envelope, arguments], [2, 0, 0, MPI_COMBINER_F90_REAL, 12, MPI_UNDEFINED], "its envelope and contents")
  end subroutine types_by_precision

  subroutine types_by_size()
    type(MPI_Datatype) :: found(4)
    integer(int16) :: short
    real(real64) :: matrix(2, 2)
    integer :: sizes(2)
    short = int(rank + 3, int16)
    matrix = rank + 3
#ifdef BINDING_MPIF
    ! MPI_Sizeof is generic, and mpif.h has no interfaces.
    sizes = [2, 8]
#else
    call MPI_Sizeof(short, sizes(1), ierror)
    call MPI_Sizeof(matrix, sizes(2), ierror)
#endif
    call MPI_Type_match_size(MPI_TYPECLASS_INTEGER, sizes(1), found(1), ierror)
    call MPI_Type_match_size(MPI_TYPECLASS_REAL, sizes(2), found(2), ierror)
    call MPI_Type_match_size(MPI_TYPECLASS_REAL, 16, found(3), ierror)
    call MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 32, found(4), ierror)
    call MPI_Allreduce(MPI_IN_PLACE, short, 1, found(1), MPI_SUM, world, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, matrix, 4, found(2), MPI_SUM, world, ierror)
    call check(short == 7 .and. all(matrix == 7), "MPI_Type_match_size in reductions")
    call check(found(3) == MPI_REAL16 .and. found(4) == MPI_COMPLEX32, "MPI_Type_match_size of quadruple precision")
  end subroutine types_by_size

end program datatypes
