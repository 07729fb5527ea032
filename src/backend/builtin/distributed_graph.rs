//! Graphs of which each rank knows its own edges (MPI 5.0, "Distributed Graph Constructor").

use morphmpi_engine::topology::{Distributed, Edge, Topology};

use super::comm::Communicator;
use super::entry::{Unused, entries, natural};
use super::error::{Failure, Result};
use super::group::within;
use super::memory::Array;
use super::topology::lacks;
use crate::abi;
use crate::backend::Word;

entries!(dist_graph_create_adjacent, dist_graph_create, dist_graph_neighbors_count, dist_graph_neighbors);

pub const UNWEIGHTED: usize = 10;
pub const WEIGHTS_EMPTY: usize = 11;

impl Communicator {
    fn distributed(&self) -> Result<&Distributed> {
        let topology = &self.arrangement()?.topology;
        if let Topology::Distributed(graph) = topology { Ok(graph) } else { Err(lacks("distributed graph")) }
    }

    fn read_edges(&self, count: usize, peers: Array<i32>, weights: &Array<i32>) -> Result<Vec<Edge>> {
        let weights = match weights.address() {
            UNWEIGHTED => vec![1; count],
            WEIGHTS_EMPTY if count > 0 => {
                return Err(Failure::new(abi::ERR_ARG, "MPI_WEIGHTS_EMPTY is for a rank with no edges"));
            }
            _ => weights.naturals(count, abi::ERR_ARG)?,
        };
        let edge = |(&peer, weight)| Ok(Edge { peer: within(peer, self.size())?, weight: weight as i32 });
        peers.read(count).iter().zip(weights).map(edge).collect()
    }

    /// Sends each rank its list of edges, and returns those that arrive, in the order of their senders.
    fn deliver(&self, mut out: Vec<Vec<[i32; 2]>>) -> Result<Vec<Edge>> {
        let mut arrived = vec![Vec::new(); self.size()];
        self.trade(&mut out, &mut arrived)?;
        Ok(arrived.into_iter().flatten().map(|[peer, weight]| Edge { peer: peer as usize, weight }).collect())
    }
}

fn dist_graph_create_adjacent(
    comm: &Communicator,
    inward: i32,
    sources: Array<i32>,
    source_weights: Array<i32>,
    outward: i32,
    destinations: Array<i32>,
    weights: Array<i32>,
    _: Unused<Word>,
    _: Unused<i32>,
    new: &mut Word,
) -> Result<()> {
    let graph = Distributed {
        sources: comm.read_edges(natural(inward, abi::ERR_ARG)?, sources, &source_weights)?,
        destinations: comm.read_edges(natural(outward, abi::ERR_ARG)?, destinations, &weights)?,
        weighted: weights.address() != UNWEIGHTED || source_weights.address() != UNWEIGHTED,
    };
    comm.arrange(comm.size(), Topology::Distributed(graph), new)
}

fn dist_graph_create(
    comm: &Communicator,
    count: i32,
    sources: Array<i32>,
    degrees: Array<i32>,
    destinations: Array<i32>,
    weights: Array<i32>,
    _: Unused<Word>,
    _: Unused<i32>,
    new: &mut Word,
) -> Result<()> {
    comm.place_among(comm.size())?;
    let count = natural(count, abi::ERR_ARG)?;
    let degrees = degrees.naturals(count, abi::ERR_ARG)?;
    let mut edges = comm.read_edges(degrees.iter().sum(), destinations, &weights)?.into_iter();
    let (mut inward, mut outward) = (vec![Vec::new(); comm.size()], vec![Vec::new(); comm.size()]);
    for (&source, degree) in sources.read(count).iter().zip(degrees) {
        let from = within(source, comm.size())?;
        for Edge { peer, weight } in edges.by_ref().take(degree) {
            inward[peer].push([source, weight]);
            outward[from].push([peer as i32, weight]);
        }
    }
    let weighted = weights.address() != UNWEIGHTED;
    let graph = Distributed { sources: comm.deliver(inward)?, destinations: comm.deliver(outward)?, weighted };
    comm.arrange(comm.size(), Topology::Distributed(graph), new)
}

fn dist_graph_neighbors_count(
    comm: &Communicator,
    inward: &mut i32,
    outward: &mut i32,
    weighted: &mut i32,
) -> Result<()> {
    let graph = comm.distributed()?;
    (*inward, *outward, *weighted) =
        (graph.sources.len() as i32, graph.destinations.len() as i32, graph.weighted.into());
    Ok(())
}

fn write_edges(edges: &[Edge], room: i32, peers: Array<i32>, weights: Array<i32>) -> Result<()> {
    if ![UNWEIGHTED, WEIGHTS_EMPTY].contains(&weights.address()) {
        weights.fill(room, edges.iter().map(|edge| edge.weight))?;
    }
    peers.fill(room, edges.iter().map(|edge| edge.peer as i32))
}

fn dist_graph_neighbors(
    comm: &Communicator,
    source_room: i32,
    sources: Array<i32>,
    source_weights: Array<i32>,
    room: i32,
    destinations: Array<i32>,
    weights: Array<i32>,
) -> Result<()> {
    let graph = comm.distributed()?;
    write_edges(&graph.sources, source_room, sources, source_weights)?;
    write_edges(&graph.destinations, room, destinations, weights)
}
