//! Inquiries about the ABI (MPI 5.0, chapter 20). The library has its own Fortran bindings, so their settings are fixed.

use super::args::Buffer;
use super::errors::{Error, Result};
use super::{info, kinds};
use crate::abi::{self, Info, Named};

pub fn version() -> Result<(i64, i64)> {
    Ok((abi::ABI_VERSION.into(), abi::ABI_SUBVERSION.into()))
}

pub fn info() -> Result<Info> {
    let sizes = [("aint", size_of::<isize>()), ("count", size_of::<i64>()), ("offset", size_of::<i64>())];
    info::of(sizes.map(|(name, size)| (format!("mpi_{name}_size"), size)))
}

/// The sizes of the datatypes under their handles in the ABI. Promoted kinds have other handles.
pub fn fortran_info() -> Result<Info> {
    let sizes = [("logical", 4), ("integer", 4), ("real", 4), ("double_precision", 8)];
    let sizes = sizes.map(|(name, size)| (format!("mpi_{name}_size"), size.to_string()));
    // The fallback table serves every optional datatype. The sized ones come last.
    let is_optional = |value| value >= abi::LOGICAL1.0 as i64 || value == abi::DOUBLE_COMPLEX.0 as i64;
    let optional = abi::groups::Datatypes::MEMBERS.iter().filter(|datatype| is_optional(datatype.value));
    let optional = optional.map(|datatype| (format!("mpi_{}_supported", datatype.name.to_lowercase()), "true".into()));
    info::of(sizes.into_iter().chain(optional))
}

fn fixed() -> Result<()> {
    Err(Error::new(abi::ERR_ABI, "MorphMPI learns them from the program's Fortran units"))
}

pub fn set_fortran_info(settings: Info) -> Result<()> {
    info::key_count(settings).and_then(|_| fixed())
}

fn logical_size(size: i64) -> Result<usize> {
    match size {
        1 | 2 | 4 | 8 | 16 => Ok(size as usize),
        _ => Err(Error::new(abi::ERR_ARG, format!("a LOGICAL has 1, 2, 4, 8 or 16 bytes, not {size}"))),
    }
}

pub fn booleans(size: i64, truth: Buffer, falsehood: Buffer) -> Result<bool> {
    let size = logical_size(size)?;
    if truth == Buffer::BOTTOM || falsehood == Buffer::BOTTOM {
        return Err(Error::null_pointer());
    }
    for (place, value) in [(truth, kinds::truth().value().into()), (falsehood, 0_i128)] {
        // SAFETY: the application's variable has `size` bytes, which are the low ones of the value.
        unsafe { place.0.copy_from(value.to_le_bytes().as_ptr().cast(), size) };
    }
    Ok(true)
}

pub fn set_booleans(size: i64, _truth: Buffer, _falsehood: Buffer) -> Result<()> {
    logical_size(size).and_then(|_| fixed())
}
