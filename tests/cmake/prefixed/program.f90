! Hands a communicator and a datatype to a native library, and takes them back. For two ranks.
program prefixed
  use morphmpi, only: MorphMPI_COMM_WORLD, MorphMPI_INTEGER, MorphMPI_Init, MorphMPI_Comm_rank, MorphMPI_Comm_split, &
    MorphMPI_Type_vector, MorphMPI_Type_commit, MorphMPI_Type_size, MorphMPI_Finalize, MorphMPI_Comm_to_native_f, &
    MorphMPI_Comm_from_native_f, MorphMPI_Type_to_native_f, MorphMPI_Type_from_native_f
  use native, only: broadcast
  implicit none (type, external)
  integer :: rank, place, bytes, ierror, values(3)
  integer :: reversed, ends, comm, datatype, native_comm, native_ends, native_copy

  call MorphMPI_Init(ierror)
  call MorphMPI_Comm_rank(MorphMPI_COMM_WORLD, rank, ierror)
  call MorphMPI_Comm_split(MorphMPI_COMM_WORLD, 0, -rank, reversed, ierror)
  call MorphMPI_Type_vector(2, 1, 2, MorphMPI_INTEGER, ends, ierror)
  call MorphMPI_Type_commit(ends, ierror)

  call MorphMPI_Comm_to_native_f(reversed, native_comm, ierror)
  call MorphMPI_Type_to_native_f(ends, native_ends, ierror)
  values = rank
  call broadcast(values, native_ends, native_comm, native_copy)
  call MorphMPI_Comm_from_native_f(native_copy, comm, ierror)
  call MorphMPI_Type_from_native_f(native_ends, datatype, ierror)

  call MorphMPI_Comm_rank(comm, place, ierror)
  call MorphMPI_Type_size(datatype, bytes, ierror)
  call MorphMPI_Finalize(ierror)
  if (any([values, place, bytes] /= [1, rank, 1, 1 - rank, 8])) error stop "FAILED"
  print "(a, i0, a)", "rank ", rank, " of 2 passed"
end program prefixed
