//! Virtual topologies (MPI 5.0, "Virtual Topologies for MPI Processes").

mod cartesian;
mod dims;
mod graph;
#[cfg(test)]
mod tests;

pub use cartesian::{Cartesian, Dimension};
pub use dims::dims_create;
pub use graph::{Distributed, Edge, Graph};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("no grid with the given dimensions has {0} nodes")]
    Indivisible(usize),
    #[error("coordinate {coordinate} is outside dimension {dimension}, which is not periodic")]
    Coordinate { dimension: usize, coordinate: isize },
    #[error("a graph's index array must not decrease")]
    Index,
    #[error("an edge leads to node {node} in a graph of {nodes}")]
    Edge { node: usize, nodes: usize },
}

#[derive(Clone, Debug)]
pub enum Topology {
    Cartesian(Cartesian),
    Graph(Graph),
    Distributed(Distributed),
}

/// The peers of a neighbourhood collective, in the order of its blocks. `None` is `MPI_PROC_NULL`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Neighbours {
    pub sources: Vec<Option<usize>>,
    pub destinations: Vec<Option<usize>>,
    /// Whether the block sent from slot `i` lands in the peer's slot `i ^ 1`, as on a grid. Otherwise the blocks
    /// between two ranks match in order. The two differ in a periodic dimension of one or two ranks.
    pub paired: bool,
}

impl Topology {
    pub fn neighbours(&self, rank: usize) -> Neighbours {
        let both_ways = |peers: Vec<_>, paired| Neighbours { sources: peers.clone(), destinations: peers, paired };
        match self {
            Self::Cartesian(grid) => {
                let sides = |dimension| [-1, 1].map(|step| grid.shifted(rank, dimension, step));
                both_ways((0..grid.dimensions.len()).flat_map(sides).collect(), true)
            }
            Self::Graph(graph) => both_ways(graph.adjacent(rank).iter().copied().map(Some).collect(), false),
            Self::Distributed(graph) => {
                let peers = |edges: &[Edge]| edges.iter().map(|edge| Some(edge.peer)).collect();
                Neighbours { sources: peers(&graph.sources), destinations: peers(&graph.destinations), paired: false }
            }
        }
    }
}
