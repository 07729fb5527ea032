#include "binding.h"
! Groups, communicators and topologies, whose arguments are arrays of INTEGER and LOGICAL. For two ranks.
program communicators
  use binding
  use checks
  implicit none
  type(MPI_Comm), parameter :: world = MPI_COMM_WORLD

  call start()
  call groups()
  call cartesian()
  call graph()
  call distributed_graphs()
  call finish()

contains

  subroutine groups()
    type(MPI_Group) :: everyone, reversed, nobody
    type(MPI_Comm) :: made
    type(MPI_Request) :: request
    integer :: found(4), ranges(3, 2)
    ranges = reshape([1, 1, 1, 0, 0, 1], [3, 2])
    found = rubbish
    call MPI_Comm_group(world, everyone, ierror)
    call MPI_Group_range_incl(everyone, 2, ranges, reversed, ierror)
    call MPI_Group_translate_ranks(reversed, 3, [0, MPI_PROC_NULL, 1], everyone, found, ierror)
    call equal(found, [1, MPI_PROC_NULL, 0, rubbish], "MPI_Group_translate_ranks")
    call MPI_Group_excl(everyone, 2, [1, 0], nobody, ierror)
    call check(nobody == MPI_GROUP_EMPTY, "an empty group")
    call MPI_Comm_create(world, reversed, made, ierror)
    call MPI_Comm_compare(world, made, found(1), ierror)
    call MPI_Comm_rank(made, found(2), ierror)
    call MPI_Comm_free(made, ierror)
    call MPI_Comm_idup(world, made, request, ierror)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
    call MPI_Comm_compare(world, made, found(3), ierror)
    call MPI_Comm_free(made, ierror)
    call equal(found(1:3), [MPI_SIMILAR, 1 - rank, MPI_CONGRUENT], "new communicators")
    call MPI_Comm_split(world, MPI_UNDEFINED, 0, made, ierror)
    call check(made == MPI_COMM_NULL, "a split with no colour")
    call MPI_Group_free(reversed, ierror)
    call MPI_Group_free(everyone, ierror)
  end subroutine groups

  subroutine cartesian()
    type(MPI_Comm) :: grid, plane
    integer :: dims(4), coords(4), shifted(4)
    logical :: periods(4)
    dims = [1, 0, 0, rubbish]
    call MPI_Dims_create(2, 3, dims, ierror)
    call equal(dims, [1, 2, 1, rubbish], "MPI_Dims_create")
    call MPI_Cart_create(world, 3, dims, [.false., .true., .false.], .false., grid, ierror)
    dims = rubbish
    coords = rubbish
    periods = [.true., .false., .true., .true.]
    call MPI_Cart_get(grid, 4, dims, periods, coords, ierror)
    call equal([dims, coords], [1, 2, 1, rubbish, 0, rank, 0, rubbish], "MPI_Cart_get")
    call truth(periods(1), .false., "the first period")
    call truth(periods(2), .true., "the second period")
    call truth(periods(3), .false., "the third period")
    call truth(periods(4), .true., "the surplus period")
    call MPI_Cart_coords(grid, 1, 4, coords, ierror)
    call equal(coords, [0, 1, 0, rubbish], "MPI_Cart_coords")
    call MPI_Cart_rank(grid, [0, -1, 0], coords(1), ierror)
    call equal(coords(1), 1, "MPI_Cart_rank")
    call MPI_Cart_sub(grid, [.false., .true., .true.], plane, ierror)
    call MPI_Cart_shift(plane, 0, 1, shifted(1), shifted(2), ierror)
    call MPI_Cart_shift(plane, 1, 1, shifted(3), shifted(4), ierror)
    call equal(shifted, [previous, next, MPI_PROC_NULL, MPI_PROC_NULL], "MPI_Cart_shift, whose direction counts from 0")
    call MPI_Comm_free(plane, ierror)
    call MPI_Comm_free(grid, ierror)
  end subroutine cartesian

  subroutine graph()
    type(MPI_Comm) :: pair
    integer :: ends(3), edges(3), neighbours(2), kind_of
    ends = rubbish
    edges = rubbish
    neighbours = rubbish
    call MPI_Graph_create(world, 2, [1, 2], [1, 0], .false., pair, ierror)
    call MPI_Topo_test(pair, kind_of, ierror)
    call MPI_Graph_get(pair, 3, 3, ends, edges, ierror)
    call MPI_Graph_neighbors(pair, rank, 2, neighbours, ierror)
    call equal([kind_of, ends, edges, neighbours], [MPI_GRAPH, 1, 2, rubbish, 1, 0, rubbish, next, rubbish], "a graph")
    call MPI_Comm_free(pair, ierror)
  end subroutine graph

  subroutine distributed_graphs()
    type(MPI_Comm) :: ring
    integer :: sources(2), targets(2), source_weights(2), target_weights(2), degrees(2), received(2)
    logical :: weighted
    sources = rubbish
    targets = rubbish
    source_weights = rubbish
    target_weights = rubbish
    call MPI_Dist_graph_create(world, 1, [rank], [1], [next], [5 + rank], MPI_INFO_NULL, .false., ring, ierror)
    call MPI_Dist_graph_neighbors_count(ring, degrees(1), degrees(2), weighted, ierror)
    call truth(weighted, .true., "a weighted graph")
    call MPI_Dist_graph_neighbors(ring, 2, sources, source_weights, 2, targets, target_weights, ierror)
    call equal([degrees, sources, targets], [1, 1, previous, rubbish, next, rubbish], "its neighbours")
    call equal([source_weights, target_weights], [5 + previous, rubbish, 5 + rank, rubbish], "its weights")
    received = 0
    call MPI_Neighbor_alltoallw([10 + rank], [1], [0_MPI_ADDRESS_KIND], [MPI_INTEGER], received, [1], &
      [int(storage_size(0)/8, MPI_ADDRESS_KIND)], [MPI_INTEGER], ring, ierror)
    call MPI_Neighbor_allgatherv(20 + rank, 1, MPI_INTEGER, received, [1], [0], MPI_INTEGER, ring, ierror)
    call equal(received, [20, 10] + previous, "neighbourhood collectives")
    call MPI_Comm_free(ring, ierror)

    call MPI_Dist_graph_create_adjacent(world, 1, [previous], MPI_UNWEIGHTED, 1, [next], MPI_UNWEIGHTED, &
      MPI_INFO_NULL, .false., ring, ierror)
    call MPI_Dist_graph_neighbors_count(ring, degrees(1), degrees(2), weighted, ierror)
    call truth(weighted, .false., "MPI_UNWEIGHTED")
    call MPI_Comm_free(ring, ierror)
    call MPI_Dist_graph_create_adjacent(world, 0, sources, MPI_WEIGHTS_EMPTY, 0, targets, MPI_WEIGHTS_EMPTY, &
      MPI_INFO_NULL, .false., ring, ierror)
    call MPI_Dist_graph_neighbors_count(ring, degrees(1), degrees(2), weighted, ierror)
    call truth(weighted, .true., "MPI_WEIGHTS_EMPTY")
    call MPI_Comm_free(ring, ierror)
  end subroutine distributed_graphs

end program communicators
