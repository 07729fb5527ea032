//! A rank's part in a rooted collective, which decides the arguments that it must read.

use super::errors::{Error, Result};
use super::table::Tabled;
use crate::abi::{self, Comm};

pub fn is_root(comm: Comm, root: i64) -> Result<bool> {
    glance_at_root(comm, root).ok_or_else(|| Error::bad_handle(comm))
}

/// Nothing, if the communicator is not live.
#[inline(always)]
pub fn glance_at_root(comm: Comm, root: i64) -> Option<bool> {
    comm.glimpse(|comm| root == if comm.remote_size.is_some() { abi::ROOT.into() } else { comm.rank })
}

/// Whether the rank exchanges data with the root. The root of an intracommunicator does, with itself.
#[inline(always)]
pub fn is_leaf(root: i64) -> bool {
    root >= 0
}

#[inline(always)]
pub fn is_member(root: i64) -> bool {
    root != abi::PROC_NULL.into()
}

pub fn is_leader(comm: Comm, leader: i64) -> Result<bool> {
    comm.peek(|comm| comm.rank == leader)
}
