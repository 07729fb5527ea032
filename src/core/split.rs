//! Splitting a communicator by a kind of resource (MPI 5.0, "Communicator Constructors").

use super::errors::Result;
use super::{comm, forward, group, info, session};
use crate::abi::{self, Comm, Info};
use crate::backend;

/// A backend that does not know the hardware's levels has only shared memory to split by.
pub fn by_type(comm: Comm, kind: i64, key: i64, hints: Info) -> Result<Comm> {
    if kind == abi::COMM_TYPE_RESOURCE_GUIDED.into()
        && let Some(set) = info::hint(hints, b"mpi_pset_name")?
    {
        let colour = match session::members(&set) {
            Some(abi::COMM_SELF) => comm::rank(comm)?,
            Some(_) => group::with(comm, group::check_within_world).map(|()| 0)?,
            None => abi::UNDEFINED.into(),
        };
        return forward::comm_split(comm, colour, key);
    }
    let is_native = backend::value("COMM_TYPE_HW_GUIDED").is_some();
    let kind = match i32::try_from(kind) {
        Ok(abi::COMM_TYPE_HW_GUIDED | abi::COMM_TYPE_RESOURCE_GUIDED) if is_native => abi::COMM_TYPE_HW_GUIDED.into(),
        Ok(abi::COMM_TYPE_HW_GUIDED | abi::COMM_TYPE_RESOURCE_GUIDED) => {
            let shares = info::hint(hints, b"mpi_hw_resource_type")?.is_some_and(|kind| kind == b"mpi_shared_memory");
            if shares { abi::COMM_TYPE_SHARED } else { abi::UNDEFINED }.into()
        }
        Ok(abi::COMM_TYPE_HW_UNGUIDED) if !is_native => abi::UNDEFINED.into(),
        _ => kind,
    };
    forward::comm_split_type(comm, kind, key, hints)
}
