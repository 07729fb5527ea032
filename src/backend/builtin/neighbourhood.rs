//! Collectives among neighbours (MPI 5.0, "Neighborhood Collective Communication").

use morphmpi_engine::Blocks;

use super::comm::Communicator;
use super::datatype::Type;
use super::entry::{Count, entries};
use super::error::Result;
use super::memory::{Array, Handles, Memory};
use super::request::{Start, perform};

entries! {
    neighbor_allgather / ineighbor_allgather,
    neighbor_allgatherv / ineighbor_allgatherv = neighbor_allgatherv::<i32>, neighbor_allgatherv_c / ineighbor_allgatherv_c = neighbor_allgatherv::<i64>,
    neighbor_alltoall / ineighbor_alltoall,
    neighbor_alltoallv / ineighbor_alltoallv = neighbor_alltoallv::<i32>, neighbor_alltoallv_c / ineighbor_alltoallv_c = neighbor_alltoallv::<i64>,
    neighbor_alltoallw / ineighbor_alltoallw,
}

/// `out` and `into` make the blocks for a given number of neighbours.
fn exchange(
    comm: &Communicator,
    start: Start,
    out: impl FnOnce(usize) -> Result<Blocks>,
    into: impl FnOnce(usize) -> Result<Blocks>,
) -> Result<()> {
    let neighbours = &comm.arrangement()?.neighbours;
    let (out, into) = (out(neighbours.destinations.len())?, into(neighbours.sources.len())?);
    perform(comm.neighbour_exchange(neighbours.clone(), out, into), start)
}

fn to_each(data: Memory, count: usize, of: &Type) -> impl FnOnce(usize) -> Result<Blocks> {
    move |peers| if peers == 0 { Ok(Blocks::NONE) } else { data.items(count, of).map(Blocks::repeated) }
}

fn neighbor_allgather(
    out: Memory,
    out_count: usize,
    out_type: &Type,
    into: Memory,
    count: usize,
    of: &Type,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    exchange(comm, start, to_each(out, out_count, out_type), |peers| into.blocks(peers, count, of))
}

fn neighbor_allgatherv<N: Count>(
    out: Memory,
    out_count: N,
    out_type: &Type,
    into: Memory,
    counts: Array<N>,
    places: Array<N>,
    of: &Type,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    exchange(comm, start, to_each(out, out_count.natural()?, out_type), |peers| into.varied(peers, counts, places, of))
}

fn neighbor_alltoall(
    out: Memory,
    out_count: usize,
    out_type: &Type,
    into: Memory,
    count: usize,
    of: &Type,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    exchange(comm, start, |peers| out.blocks(peers, out_count, out_type), |peers| into.blocks(peers, count, of))
}

fn neighbor_alltoallv<N: Count>(
    out: Memory,
    out_counts: Array<N>,
    out_places: Array<N>,
    out_type: &Type,
    into: Memory,
    counts: Array<N>,
    places: Array<N>,
    of: &Type,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    let out = |peers| out.varied(peers, out_counts, out_places, out_type);
    exchange(comm, start, out, |peers| into.varied(peers, counts, places, of))
}

fn neighbor_alltoallw(
    out: Memory,
    out_counts: Array<i32>,
    out_places: Array<i64>,
    out_types: Handles,
    into: Memory,
    counts: Array<i32>,
    places: Array<i64>,
    types: Handles,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    let out = |peers| out.mixed(peers, out_counts, out_places, out_types);
    exchange(comm, start, out, |peers| into.mixed(peers, counts, places, types))
}
