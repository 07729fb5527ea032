//! Windows that the backend addresses in bytes, so that the core can subdivide a displacement.

use super::Window;
use crate::abi::{self, Comm, Win};
use crate::backend;
use crate::core::args::Buffer;
use crate::core::errors::{Error, Result};
use crate::core::table::Tabled;
use crate::core::{comm, forward};

/// The program's `disp_unit` for each rank, or one entry if all are equal.
pub struct DispUnits(Vec<i64>);

impl DispUnits {
    pub fn exchange(local_unit: i64, comm: Comm) -> Result<Self> {
        let mut all = vec![local_unit; comm::size(comm)? as usize];
        forward::allgather(Buffer::IN_PLACE, 0, abi::INT64_T, Buffer(all.as_mut_ptr().cast()), 1, abi::INT64_T, comm)?;
        Ok(Self(if all.iter().all(|&unit| unit == local_unit) { vec![local_unit] } else { all }))
    }
}

impl Window {
    /// Nothing if the backend has the program's own units, or must judge `rank`.
    #[inline]
    pub fn get_disp_unit(&self, rank: i64) -> Option<i64> {
        match self.disp_units.get()?.0.as_slice() {
            [alike] => Some(*alike),
            each => each.get(usize::try_from(rank).ok()?).copied(),
        }
    }
}

/// What the backend gets for a call's `target_disp`.
#[inline(always)]
pub fn displacement(window: Win, rank: i64, units: i64) -> Result<i64> {
    let past_the_end = || Error::new(abi::ERR_DISP, format!("{units} is past any window's end")).at("target_disp");
    glance_at_displacement(window, rank, units).ok_or_else(|| window.native().err().unwrap_or_else(past_the_end))
}

/// The same, with nothing in place of the error.
#[inline(always)]
pub fn glance_at_displacement(window: Win, rank: i64, units: i64) -> Option<i64> {
    if !backend::active().faults.loses_short_fetches {
        return Some(units);
    }
    match window.glimpse(|window| window.get_disp_unit(rank))?.filter(|_| units >= 0 && rank >= 0) {
        Some(unit) => units.checked_mul(unit),
        None => Some(units),
    }
}
