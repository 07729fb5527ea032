//! Catches a module that was built with other real kinds than the unit that uses it.
//!
//! No compiler notices that, and the module's `MPI_REAL` would move half of each number. The buffer's descriptor shows it.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::find_basic;
use crate::abi::{self, Datatype, PROMOTION_OFFSETS};
use crate::core::errors::{Error, Result};
use crate::core::kinds::{self, Meaning};
use crate::core::table::lookup::LOOKUP;

/// The datatypes that follow a default real kind, with the usual size of that kind.
const FOLLOWERS: [(Datatype, &str, usize); 6] = [
    (abi::REAL, "REAL", 4),
    (abi::COMPLEX, "COMPLEX", 4),
    (abi::TWO_REAL, "2REAL", 4),
    (abi::DOUBLE_PRECISION, "DOUBLE_PRECISION", 8),
    (abi::DOUBLE_COMPLEX, "DOUBLE_COMPLEX", 8),
    (abi::TWO_DOUBLE_PRECISION, "2DOUBLE_PRECISION", 8),
];

pub fn start() {
    for (datatype, _, usual) in FOLLOWERS {
        let size = if datatype == abi::COMPLEX || datatype == abi::DOUBLE_COMPLEX { 2 * usual } else { usual } as u8;
        let suspect = |offset, sizes| suspicion(Datatype(datatype.0 + offset)).store(sizes, Relaxed);
        suspect(0, (2 * size) | (4 * size));
        suspect(PROMOTION_OFFSETS[0], size);
        suspect(PROMOTION_OFFSETS[1], size | if usual == 4 { 2 * size } else { 0 });
    }
}

#[inline(always)]
fn suspicion(datatype: Datatype) -> &'static AtomicU8 {
    &LOOKUP.suspects[usize::from(datatype.0 as u16)]
}

/// Makes a new datatype as suspect as its first member. A bit that outlives its type costs only a needless [`check`].
#[inline(always)]
pub(super) fn inherit(derived: Datatype, member: Datatype) {
    let missing = suspicion(member).load(Relaxed) & !suspicion(derived).load(Relaxed);
    if missing != 0 {
        suspicion(derived).fetch_or(missing, Relaxed);
    }
}

/// False if [`check`] would certainly pass.
#[inline(always)]
pub fn is_suspect(datatype: Datatype, element: u8) -> bool {
    suspicion(datatype).load(Relaxed) & element != 0
}

/// The predefined datatype that all of `datatype` consists of. The buffer of a mixed one is only its first member.
fn sole_member(datatype: Datatype) -> Option<Datatype> {
    let first = find_basic(datatype, |_| true).ok()??.handle;
    find_basic(datatype, |basic| basic.handle != first).ok()?.is_none().then_some(first)
}

/// Refuses `datatype` for a buffer of reals, or of complex numbers, whose parts have `size` bytes.
pub fn check(datatype: Datatype, size: usize) -> Result<()> {
    let datatype = sole_member(datatype).unwrap_or(datatype);
    for (follower, name, usual) in FOLLOWERS {
        let (meant, is_mismatch) = match datatype.0.wrapping_sub(follower.0) {
            0 => (usual, size > usual),
            offset if offset == PROMOTION_OFFSETS[0] => (8, size < 8),
            offset if offset == PROMOTION_OFFSETS[1] => (16, size < 16),
            _ => continue,
        };
        if is_mismatch && kinds::reals() != Ok(Some(Meaning::Native)) {
            let cause = format!(
                "it holds {size}-byte reals, but MPI_{name} comes from a module that was built for {meant}-byte ones. \
                 Set MORPHMPI_REAL_KINDS=native if it means the usual {usual} bytes, which is what a solver from a native \
                 MPI needs. Otherwise build the module with the file's own kind flags (with CMake's FindMPI, repeat them \
                 in MPI_Fortran_COMPILER_FLAGS)"
            );
            return Err(Error::new(abi::ERR_TYPE, cause));
        }
    }
    Ok(())
}
