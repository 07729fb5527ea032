//! Handles on their way to and from a library that was linked with the backend directly.

use std::ffi::c_void;
use std::mem::transmute;
use std::ptr::NonNull;

use morphmpi_loader::Library;

use super::args::Buffer;
use super::errors::{Error, Result};
use super::table::Tabled;
use super::{comm, datatype, lifecycle};
use crate::abi::{self, Comm, Datatype};
use crate::backend::{self, Word};

/// A kind of handle that can cross.
pub trait Crossing: Tabled {
    /// As in `MPI_Comm_c2f`.
    const KIND: &str;
    const NULL_NAME: &str;
    const ADOPT: fn(Word) -> Result<Self>;

    fn outward(self) -> Result<Word> {
        if self == Self::NULL { Ok(backend::word(Self::NULL_NAME)) } else { self.native() }
    }

    fn inward(native: Word) -> Result<Self> {
        if native == backend::word(Self::NULL_NAME) { Ok(Self::NULL) } else { Self::ADOPT(native) }
    }
}

impl Crossing for Comm {
    const KIND: &str = "Comm";
    const NULL_NAME: &str = "COMM_NULL";
    const ADOPT: fn(Word) -> Result<Self> = comm::borrow;
}

impl Crossing for Datatype {
    const KIND: &str = "Type";
    const NULL_NAME: &str = "DATATYPE_NULL";
    const ADOPT: fn(Word) -> Result<Self> = datatype::import;
}

fn library() -> Result<&'static Library> {
    lifecycle::check_running()?;
    let cause = "the built-in engine has no native handles; launch with the mpiexec of the MPI that the library uses";
    backend::current()
        .and_then(|backend| backend.library())
        .ok_or_else(|| Error::new(abi::ERR_UNSUPPORTED_OPERATION, cause))
}

/// The address of the application's variable for a handle of the backend's.
fn variable(native: Buffer) -> Result<*mut c_void> {
    library()?;
    if native.0.is_null() { Err(Error::null_pointer().at("native")) } else { Ok(native.0) }
}

pub fn to_c<H: Crossing>(handle: H, native: Buffer) -> Result<()> {
    let (variable, word) = (variable(native)?, handle.outward()?);
    // SAFETY: the variable has the backend's type. A short handle is the low half of its word, which comes first.
    unsafe { variable.copy_from((&raw const word).cast(), backend::active().layout.handle_size) };
    Ok(())
}

pub fn from_c<H: Crossing>(native: Buffer) -> Result<H> {
    // SAFETY: the variable has the backend's type.
    H::inward(unsafe { backend::read_handle(variable(native)?) })
}

/// Converts between the backend's C and Fortran handles with the first of the `calls` that it has.
fn convert<H: Crossing>(calls: [&str; 2], handle: Word) -> Result<Word> {
    let library = library()?;
    // A handle of 4 bytes is the same in both languages, and its MPI may have the calls only as macros.
    if backend::active().layout.handle_size == 4 {
        return Ok(handle);
    }
    let function = calls.iter().find_map(|call| library.symbol(&format!("PMPI_{}_{call}", H::KIND)));
    let function = function.ok_or_else(|| Error::from_backend(backend::MISSING))?;
    // SAFETY: each takes and returns one handle or integer, which C passes as it does a word.
    Ok(unsafe { transmute::<NonNull<c_void>, extern "C" fn(Word) -> Word>(function)(handle) })
}

pub fn to_fortran<H: Crossing>(handle: H) -> Result<i64> {
    Ok((convert::<H>(["c2f", "toint"], handle.outward()?)? as i32).into())
}

pub fn from_fortran<H: Crossing>(native: i64) -> Result<H> {
    H::inward(convert::<H>(["f2c", "fromint"], native as u32 as Word)?)
}
