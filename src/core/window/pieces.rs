//! A correction to Open MPI 4's `MPI_Get_accumulate`.
//!
//! It cuts a long or derived transfer into runs, and returns garbage for a run that is short enough for its atomic
//! instructions. A short call with predefined datatypes takes another path, so the core does the cutting. The standard
//! makes only each element atomic, which this keeps.

use std::ffi::c_void;

use morphmpi_engine::datatype::{Datatype as Model, Element};

use crate::abi::{self, Datatype, Op, Win};
use crate::backend::{self, calls};
use crate::core::datatype::{self, Row};
use crate::core::errors::{Error, Result, check};
use crate::core::table::Tabled;

/// The most bytes that Open MPI moves uncut.
const LONGEST: usize = 4096;
/// The widest element that it has atomic instructions for.
const WIDEST: usize = 8;

/// The address, count and datatype of the origin, the result or the target. A target's address is its displacement.
type Side = (i64, i64, Datatype);

pub struct Fetch {
    pub origin: Side,
    pub result: Side,
    pub target: Side,
    pub rank: i32,
    pub op: Op,
    pub window: Win,
    /// Whether the result must be there on return, since the call's request will be complete.
    pub has_request: bool,
}

/// The predefined datatype that the backend sees in `target`, and its element, if its atomic instructions could take it.
fn unit(target: Datatype) -> Result<Option<(Datatype, Element)>> {
    let Some(basic) = datatype::find_basic(target, |_| true)? else { return Ok(None) };
    let unit = if basic.row == Row::Built { datatype::built_from(basic.element()) } else { basic.handle };
    let element = datatype::basic(unit)?.map(datatype::Basic::element);
    Ok(element.filter(|it| it.size() <= WIDEST && it.size() == it.extent()).map(|element| (unit, element)))
}

fn is_predefined((.., of): &Side) -> bool {
    datatype::basic(*of).is_ok_and(|basic| basic.is_some_and(|basic| basic.row != Row::Built))
}

impl Fetch {
    /// Makes the transfer if the backend would get it wrong, and says whether it did.
    #[inline(always)]
    pub fn corrected(self) -> Result<bool> {
        if backend::active().faults.loses_short_fetches { self.in_pieces() } else { Ok(false) }
    }

    #[cold]
    #[inline(never)]
    fn in_pieces(self) -> Result<bool> {
        let sides = [if self.op == abi::NO_OP { self.target } else { self.origin }, self.result, self.target];
        let [origin, result, target] = sides.map(|(.., of)| datatype::model(of));
        let models = [origin?, result?, target?];
        let [given, room, bytes] = [0, 1, 2].map(|at| models[at].size().saturating_mul(sides[at].1.max(0) as usize));
        // The backend reports what is wrong with the others.
        let is_valid = given == bytes && room >= bytes && models.iter().all(|it| it.element() == models[2].element());
        let is_uncut = bytes == 0 || bytes <= LONGEST && sides.iter().all(is_predefined);
        let (flavor, has_targets) = self.window.peek(|it| (it.predefined.flavor, it.disp_units.get().is_some()))?;
        if is_uncut || !is_valid || models[2].element().is_none() || flavor == abi::WIN_FLAVOR_SHARED {
            return Ok(false);
        }
        match unit(self.target.2)? {
            Some((unit, element)) if has_targets || flavor == abi::WIN_FLAVOR_DYNAMIC => {
                self.transfer(sides.map(|side| side.0), &models, bytes, (unit, element.size())).map(|()| true)
            }
            // Reals take the faulty path only on Cray's Aries network.
            None | Some((_, Element::F32 | Element::F64 | Element::ComplexF32)) => Ok(false),
            Some(_) => {
                let defect = "fetches wrong values with this count and datatype, unlike MPI_Get and MPI_Put";
                Err(Error::new(abi::ERR_UNSUPPORTED_OPERATION, backend::programs::describe_missing_workaround(defect)))
            }
        }
    }

    fn transfer(&self, bases: [i64; 3], models: &[Model; 3], bytes: usize, unit: (Datatype, usize)) -> Result<()> {
        let (of, op, window) = (unit.0.native()?, self.op.native()?, self.window.native()?);
        let mut done = 0;
        while done < bytes {
            let runs = models.each_ref().map(|model| model.run_at(done));
            let length = runs.iter().fold(LONGEST.min(bytes - done), |least, run| least.min(run.1));
            let [from, into, at] = [0, 1, 2].map(|side| bases[side].wrapping_add(runs[side].0 as i64));
            let (from, into, count) = (from as *mut c_void, into as *mut c_void, (length / unit.1) as i32);
            // SAFETY: each run lies within the data that the call's own arguments describe.
            check(unsafe {
                (calls().get_accumulate)(from, count, of, into, count, of, self.rank, at, count, of, op, window)
            })?;
            done += length;
        }
        if self.has_request && self.rank >= 0 {
            // SAFETY: it takes no pointers.
            check(unsafe { (calls().win_flush_local)(self.rank, window) })?;
        }
        Ok(())
    }
}
