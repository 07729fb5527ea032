//! Windows (MPI 5.0, "Initialization" in "One-Sided Communications").

mod pieces;
mod targets;

use std::sync::OnceLock;

pub use pieces::Fetch;
use targets::DispUnits;
pub use targets::{displacement, glance_at_displacement};

use super::args::{Attribute, Buffer, Place};
use super::attributes::{self, predefined::WindowAttributes};
use super::convert::{FromNative, kind::narrow};
use super::errors::handlers::{Handled, Slot};
use super::errors::{At, Error, Owner, Result, check};
use super::object::{Caching, Common};
use super::table::{Tabled, tabled};
use super::{datatype, forward, op, reduction};
use crate::abi::{self, Comm, Datatype, Info, Op, Win};
use crate::backend::{self, Word, calls, programs};

pub struct Window {
    handler: Slot,
    common: Common,
    predefined: WindowAttributes,
    disp_units: OnceLock<DispUnits>,
}

tabled!(Win: Window);

impl Caching for Win {
    fn common(object: &Window) -> &Common {
        &object.common
    }

    fn predefined_attribute(self, keyval: i32) -> Option<Result<Option<Attribute>>> {
        self.peek(|window| window.predefined.get(keyval)).transpose().map(|found| found.map(Some))
    }
}

impl Handled for Win {
    fn with_handler<R>(self, act: impl FnOnce(&Slot) -> R) -> Result<R> {
        self.peek(|window| act(&window.handler))
    }
}

impl FromNative for Win {
    type Value = Self;
    type Native = Word;

    fn from_native(native: Word, _: Owner) -> Result<Self> {
        // SAFETY: it takes no pointers.
        check(unsafe { (calls().win_set_errhandler)(native, backend::active().errors_return) })?;
        let predefined = WindowAttributes::of(native)?;
        Self::insert(
            native,
            Window { handler: Slot::default(), common: Common::default(), predefined, disp_units: OnceLock::new() },
        )
    }
}

/// Has `make` make the window with the `disp_unit` that the backend needs, and gives the program its own size and unit.
fn create_with(size: i64, unit: i64, comm: Comm, make: impl FnOnce(i64) -> Result<(i64, Win)>) -> Result<(i64, Win)> {
    let faults = &backend::active().faults;
    let counts_bytes = faults.loses_short_fetches && programs::has_only_morphmpi_members(comm.native().at("comm")?);
    let unit = narrow(unit, abi::ERR_DISP).at("disp_unit")?;
    // The backend refuses a unit that is not positive.
    let (base, window) = make(if counts_bytes { unit.min(1) } else { unit }.into())?;
    let object = window.object()?;
    if counts_bytes || faults.moves_window_base {
        let backend_base = object.predefined.restate(base, size, unit);
        if size > 0 && backend_base != base {
            let backend = backend::description().unwrap_or_default();
            let cause = format!("{backend} moved the base from {base:#x} to {backend_base:#x}; use MPI_Win_allocate");
            return Err(Error::new(abi::ERR_UNSUPPORTED_OPERATION, cause));
        }
    }
    if counts_bytes {
        let units = DispUnits::exchange(unit.into(), comm)?;
        object.disp_units.get_or_init(|| units);
    }
    Ok((base, window))
}

pub fn create(base: Buffer, size: i64, unit: i64, info: Info, comm: Comm) -> Result<Win> {
    let make = |unit| Ok((base.0 as i64, forward::win_create(base, size, unit, info, comm)?));
    create_with(size, unit, comm, make).map(|(_, window)| window)
}

/// MPICH packs the ranks' memory together, and moves a base for only some of its transports. Padding leaves none to move.
pub fn allocate(size: i64, unit: i64, info: Info, comm: Comm) -> Result<(i64, Win)> {
    let padding = if size > 0 && backend::active().faults.moves_window_base { -size & 15 } else { 0 };
    create_with(size, unit, comm, |unit| forward::win_allocate(size.saturating_add(padding), unit, info, comm))
}

/// Since MPI 4.1 this accepts a created or allocated window, and gives a size of 0 for memory that is not accessible.
pub fn shared_query(window: Win, rank: i64) -> Result<(i64, i64, i64)> {
    let object = window.object()?;
    let is_optional = [abi::WIN_FLAVOR_CREATE, abi::WIN_FLAVOR_ALLOCATE].contains(&object.predefined.flavor);
    let (size, unit, base) = match forward::win_shared_query(window, rank) {
        Err(error) if is_optional && [abi::ERR_RMA_FLAVOR, abi::ERR_WIN].contains(&error.code()) => {
            query_local_memory(window, rank)?
        }
        result => result?,
    };
    Ok((size, object.get_disp_unit(rank).unwrap_or(unit), base))
}

/// The size, unit and base for a backend that gives access to no memory of other ranks.
fn query_local_memory(window: Win, rank: i64) -> Result<(i64, i64, i64)> {
    let group = forward::win_get_group(window)?;
    let (group_size, local_rank) = (forward::group_size(group), forward::group_rank(group));
    group.release();
    if rank != abi::PROC_NULL.into() && !(0..group_size?).contains(&rank) {
        return Err(Error::new(abi::ERR_RANK, format!("the window has no rank {rank}")).at("rank"));
    }
    let object = window.object()?;
    let [size, unit, base] = [abi::WIN_SIZE, abi::WIN_DISP_UNIT, abi::WIN_BASE]
        .map(|keyval| object.predefined.get(keyval).map_or(0, |attribute| attribute.value));
    Ok(if rank == local_rank? { (size, unit, base) } else { (0, unit, 0) })
}

fn cannot(cause: &str) -> Error {
    let backend = backend::description().unwrap_or_default();
    Error::new(abi::ERR_UNSUPPORTED_OPERATION, format!("{backend} {cause}; use MPI_Get and MPI_Put under a lock"))
}

/// Whether an accumulate is known to pass the two checks below. Only a call on `one` element has the second.
#[inline(always)]
pub fn is_trusted(op: Op, target: Datatype, one: bool) -> bool {
    reduction::is_trusted((op, target)) || !one && (op == abi::REPLACE || op == abi::NO_OP)
}

/// A window cannot call the core's reductions, as a collective does where the backend's are wrong or absent.
#[inline(never)]
pub fn check_accumulate(op: Op, target: Datatype) -> Result<()> {
    match op::operation(op).and(datatype::find_basic(target, |_| true)?) {
        Some(basic) if !reduction::is_native(op, basic.handle)? => {
            Err(cannot("has no right form of this operation for this datatype"))
        }
        _ => Ok(()),
    }
}

/// The calls on one element need a predefined datatype of the backend's.
#[inline(never)]
pub fn check_atomic(of: Datatype) -> Result<()> {
    match datatype::basic(of)? {
        Some(basic) if basic.row == datatype::Row::Built => Err(cannot("has no atomic form of this datatype")),
        _ => Ok(()),
    }
}

pub fn free(window: Place<Win>) -> Result<()> {
    attributes::delete_all(window.get())?;
    forward::win_free(window)
}
