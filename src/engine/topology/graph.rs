//! Graphs that every rank knows whole, and graphs of which each knows its own edges.

use super::Error;

#[derive(Clone, Debug)]
pub struct Graph {
    index: Vec<usize>,
    edges: Vec<usize>,
}

impl Graph {
    /// `index[node]` is where that node's neighbours end in `edges`.
    pub fn new(index: Vec<usize>, edges: Vec<usize>) -> Result<Self, Error> {
        if !index.is_sorted() || index.last().is_some_and(|&end| end > edges.len()) {
            return Err(Error::Index);
        }
        match edges.iter().find(|&&node| node >= index.len()) {
            Some(&node) => Err(Error::Edge { node, nodes: index.len() }),
            None => Ok(Self { index, edges }),
        }
    }

    pub fn index(&self) -> &[usize] {
        &self.index
    }

    pub fn edges(&self) -> &[usize] {
        &self.edges
    }

    pub fn adjacent(&self, node: usize) -> &[usize] {
        &self.edges[node.checked_sub(1).map_or(0, |before| self.index[before])..self.index[node]]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub peer: usize,
    pub weight: i32,
}

/// The edges that end and start at this rank.
#[derive(Clone, Debug)]
pub struct Distributed {
    pub sources: Vec<Edge>,
    pub destinations: Vec<Edge>,
    pub weighted: bool,
}
