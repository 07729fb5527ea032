//! Collectives (MPI 5.0, "Collective Communication" and "Neighborhood Collective Communication").

mod blocks;
mod broadcast;
mod call;
mod consign;
mod exchange;
mod flow;
mod fold;
mod gather;
mod levels;
mod muster;
mod operator;
mod plan;
mod relay;
mod scan;
mod short_message;
mod slices;
mod steps;
#[cfg(test)]
pub mod tally;
mod trade;
mod transpose;
mod unmatched;

pub use blocks::Blocks;
pub use call::{Call, Name};
pub use exchange::Exchange;
use exchange::both_forms;
pub use levels::Levels;
pub use operator::{Operator, Reduction, UserFunction};
pub(crate) use plan::plan;
pub use plan::{Collective, Plan};

use crate::{Comm, Error, PROC_NULL, ROOT, Result};

/// A rank's part in a collective that has a root.
#[derive(Clone, Copy)]
enum Part {
    /// The root is this rank of the same group.
    Within(usize),
    /// This rank is the root, and the other group takes part.
    Root,
    /// The root is this rank of the other group.
    Facing(usize),
    /// The root is another rank of this group, and the other group takes part. Or there is no root.
    Idle,
}

impl Comm {
    /// The process of a peer, as the steps name it.
    #[inline(always)]
    fn peer(&self, rank: usize) -> u16 {
        self.peer_group().process(rank) as u16
    }

    #[inline(always)]
    fn part(&self, root: i32) -> Result<Part> {
        match (usize::try_from(root).ok().filter(|&root| root < self.peers()), self.remote_group()) {
            (Some(root), None) => Ok(Part::Within(root)),
            (Some(root), Some(_)) => Ok(Part::Facing(root)),
            (None, Some(_)) if root == ROOT => Ok(Part::Root),
            (None, Some(_)) if root == PROC_NULL => Ok(Part::Idle),
            _ => Err(Error::Root),
        }
    }
}

/// The starts of the segments of `length` bytes. Even an empty collective has one, so that a mismatch shows.
#[inline(always)]
fn segments(length: usize, step: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), move |start| Some(start + step).filter(|&next| next < length))
}
