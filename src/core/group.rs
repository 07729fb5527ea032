//! Groups (MPI 5.0, "Group Management").

use super::args::{Array, Place};
use super::convert::{self, FromNative};
use super::errors::{Error, Owner, Result};
use super::table::{Tabled, tabled};
use super::{comm, forward};
use crate::abi::{self, Comm, Group};
use crate::backend::{self, Word, calls};

/// A reference to a group of the backend's.
pub struct Owned(Option<Word>);

impl Drop for Owned {
    fn drop(&mut self) {
        if let Some(native) = &mut self.0 {
            // SAFETY: this is the only holder of the reference.
            unsafe { (calls().group_free)(native) };
        }
    }
}

tabled!(Group: Owned);

impl FromNative for Group {
    type Value = Self;
    type Native = Word;

    fn from_native(native: Word, _: Owner) -> Result<Self> {
        if native == abi::GROUP_EMPTY.native()? {
            Ok(abi::GROUP_EMPTY)
        } else {
            Self::insert(native, Owned(Some(native)))
        }
    }
}

pub fn start() {
    abi::GROUP_EMPTY.define(backend::word("GROUP_EMPTY"), Owned(None));
}

/// A constructor may return `MPI_GROUP_EMPTY`, so freeing that succeeds too.
pub fn free(group: Place<Group>) -> Result<()> {
    group.get().peek(|_| ()).map(|()| convert::consume(group))
}

/// Lends the group of `comm` to `act`.
pub fn with<R>(comm: Comm, act: impl FnOnce(Group) -> Result<R>) -> Result<R> {
    let group = comm::group(comm)?;
    let result = act(group);
    group.release();
    result
}

pub fn check_within_world(group: Group) -> Result<()> {
    let strangers = with(abi::COMM_WORLD, |world| forward::group_difference(group, world))?;
    strangers.release();
    if strangers == abi::GROUP_EMPTY { Ok(()) } else { Err(beyond_world()) }
}

fn beyond_world() -> Error {
    let cause = "this call serves only the processes of one MPI_COMM_WORLD, not spawned or connected ones";
    Error::new(abi::ERR_UNSUPPORTED_OPERATION, cause)
}

/// The rank in `MPI_COMM_WORLD`, or `MPI_UNDEFINED`, of each of the `ranks` in `group`.
fn translate_to_world(group: Group, ranks: &[i64]) -> Result<Vec<i64>> {
    let mut world_ranks = vec![0_i64; ranks.len()];
    // SAFETY: each array has an entry for every rank.
    let (input, output) = unsafe { (Array::c(ranks.as_ptr()), Array::c(world_ranks.as_mut_ptr())) };
    with(abi::COMM_WORLD, |world| forward::group_translate_ranks(group, ranks.len() as i64, input, world, output))?;
    Ok(world_ranks)
}

pub fn get_world_ranks(group: Group) -> Result<Vec<i64>> {
    translate_to_world(group, &Vec::from_iter(0..forward::group_size(group)?))
}

/// The rank in `MPI_COMM_WORLD` of a member of `group`.
pub fn world_rank(group: Group, rank: i64) -> Result<i64> {
    if !(0..forward::group_size(group)?).contains(&rank) {
        return Err(Error::new(abi::ERR_RANK, format!("there is no rank {rank}")));
    }
    let found = translate_to_world(group, &[rank])?[0];
    if found == abi::UNDEFINED.into() { Err(beyond_world()) } else { Ok(found) }
}
