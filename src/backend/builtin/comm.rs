//! Communicators (MPI 5.0, "Communicator Management" and "Inter-Communication").

use std::ffi::CStr;
use std::ops::Deref;
use std::ptr;
use std::sync::Arc;

use morphmpi_engine::group::{Group, Similarity};
use morphmpi_engine::{Comm, Error};

use super::entry::{Unused, entries, natural};
use super::environment::Hints;
use super::error::Result;
use super::object::{self, Object};
use super::topology::Arrangement;
use super::{group, request};
use crate::abi;
use crate::backend::Word;

entries! {
    comm_size, comm_rank, comm_group, comm_test_inter, comm_remote_size, comm_remote_group, comm_compare, comm_dup,
    comm_dup_with_info, comm_idup, comm_create, comm_create_group, comm_split, comm_split_type, intercomm_create,
    intercomm_merge, comm_set_name,
    comm_free = object::free::<Communicator>,
}

pub struct Communicator {
    pub comm: Comm,
    pub arrangement: Option<Arc<Arrangement>>,
}

impl Object for Communicator {}

impl Deref for Communicator {
    type Target = Comm;

    #[inline(always)]
    fn deref(&self) -> &Comm {
        &self.comm
    }
}

impl From<Comm> for Communicator {
    fn from(comm: Comm) -> Self {
        Self { comm, arrangement: None }
    }
}

impl Communicator {
    #[inline(always)]
    pub fn is_intra(&self) -> bool {
        self.remote_group().is_none()
    }

    fn remote(&self) -> Result<&Group> {
        Ok(self.remote_group().ok_or(Error::Communicator)?)
    }

    /// Gives a duplicate this communicator's topology.
    fn twin(&self, comm: Comm) -> Option<Self> {
        Some(Self { comm, arrangement: self.arrangement.clone() })
    }
}

pub fn make(comm: Option<impl Into<Communicator>>, new: &mut Word) -> Result<()> {
    *new = comm.map_or(object::NULL, |comm| comm.into().into_handle());
    Ok(())
}

fn comm_size(comm: &Communicator, size: &mut i32) -> Result<()> {
    *size = comm.size() as i32;
    Ok(())
}

fn comm_rank(comm: &Communicator, rank: &mut i32) -> Result<()> {
    *rank = comm.rank() as i32;
    Ok(())
}

fn comm_group(comm: &Communicator, new: &mut Word) -> Result<()> {
    group::make(comm.group().clone(), new)
}

fn comm_test_inter(comm: &Communicator, flag: &mut i32) -> Result<()> {
    *flag = (!comm.is_intra()).into();
    Ok(())
}

fn comm_remote_size(comm: &Communicator, size: &mut i32) -> Result<()> {
    comm.remote().map(|remote| *size = remote.size() as i32)
}

fn comm_remote_group(comm: &Communicator, new: &mut Word) -> Result<()> {
    group::make(comm.remote()?.clone(), new)
}

fn comm_compare(first: &Communicator, second: &Communicator, result: &mut i32) -> Result<()> {
    let remote = match (first.remote_group(), second.remote_group()) {
        (None, None) => Similarity::Identical,
        (Some(first), Some(second)) => first.compare(second),
        _ => Similarity::Unequal,
    };
    let identical = if ptr::eq(first, second) { abi::IDENT } else { abi::CONGRUENT };
    *result = group::comparison(first.group().compare(second.group()).min(remote), identical);
    Ok(())
}

/// The engine uses the name when it explains a hang.
fn comm_set_name(comm: &Communicator, name: &CStr) -> Result<()> {
    comm.set_name(&name.to_string_lossy());
    Ok(())
}

fn comm_dup(comm: &Communicator, new: &mut Word) -> Result<()> {
    make(comm.twin(comm.duplicate()?), new)
}

fn comm_dup_with_info(comm: &Communicator, _: Unused<Word>, new: &mut Word) -> Result<()> {
    comm_dup(comm, new)
}

fn comm_idup(comm: &Communicator, new: &mut Word, request: &mut Word) -> Result<()> {
    let (copy, naming) = comm.start_duplicate();
    *request = request::handle(naming);
    make(comm.twin(copy), new)
}

fn comm_create(comm: &Communicator, group: &Group, new: &mut Word) -> Result<()> {
    make(comm.create(group)?, new)
}

fn comm_create_group(comm: &Communicator, group: &Group, tag: i32, new: &mut Word) -> Result<()> {
    make(comm.create_group(group, tag)?, new)
}

fn comm_split(comm: &Communicator, colour: i32, key: i32, new: &mut Word) -> Result<()> {
    let colour = (colour != abi::UNDEFINED).then(|| natural(colour, abi::ERR_ARG).map(|_| colour)).transpose()?;
    make(comm.split(colour, key)?, new)
}

/// Every rank shares memory with every other, and none is bound to a smaller part of the machine.
fn comm_split_type(comm: &Communicator, kind: i32, key: i32, hints: Option<&Hints>, new: &mut Word) -> Result<()> {
    let shares = match kind {
        abi::COMM_TYPE_HW_GUIDED | abi::COMM_TYPE_RESOURCE_GUIDED => {
            hints.and_then(|hints| hints.get("mpi_hw_resource_type")).is_some_and(|kind| kind == "mpi_shared_memory")
        }
        _ => kind == abi::COMM_TYPE_SHARED,
    };
    make(comm.split(shares.then_some(0), key)?, new)
}

fn intercomm_create(
    comm: &Communicator,
    leader: i32,
    bridge: Option<&Communicator>,
    other: i32,
    tag: i32,
    new: &mut Word,
) -> Result<()> {
    make(Some(comm.connect(leader, bridge.map(|bridge| (&bridge.comm, other, tag)))?), new)
}

fn intercomm_merge(comm: &Communicator, high: bool, new: &mut Word) -> Result<()> {
    make(Some(comm.merge(high)?), new)
}
