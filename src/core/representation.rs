//! Data representations of files (MPI 5.0, "File Interoperability").

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::args::{Callback, Str, Value, Variable};
use super::convert::ToNative;
use super::datatype::{self, Basic, Row};
use super::errors::{self, At, Error, Result, check};
use super::object::Caching;
use super::reduction::trial;
use super::table::Tabled;
use super::{file, lock};
use crate::abi::{self, Datatype, File, Named};
use crate::backend::{self, Word, calls};

struct Extent {
    function: Callback,
    state: i64,
}

/// The backend asks only about predefined datatypes.
extern "C" fn extent(native: Word, result: *mut i64, Extent { function, state }: &Extent) -> i32 {
    // SAFETY: a narrow handle lies in the low half of the word.
    let native = unsafe { backend::read_handle((&raw const native).cast()) };
    let mut datatypes = abi::groups::Datatypes::MEMBERS.iter().map(|constant| Datatype(constant.value as usize));
    let datatype = datatypes.find(|datatype| datatype.native().is_ok_and(|word| word == native));
    let datatype = datatype.unwrap_or(abi::DATATYPE_NULL).store(function.form);
    let [handle, shared, error] = [datatype, *state, abi::SUCCESS.into()].map(Variable::new);
    // SAFETY: these are the arguments of an MPI_Datarep_extent_function in each language.
    errors::to_backend(unsafe {
        if function.form.fortran {
            function.call([handle.address(), result as usize, shared.address(), error.address()]);
            error.get(function.form.wide) as i32
        } else {
            function.call([datatype as usize, result as usize, *state as usize])
        }
    })
}

pub fn register(name: Str, read: Callback, write: Callback, function: Callback, state: i64) -> Result<()> {
    let name = Str::to_native(name).at("datarep")?;
    if function.address == Callback::NULL {
        return Err(Error::null_pointer().at("dtype_file_extent_fn"));
    }
    if read.address != Callback::NULL || write.address != Callback::NULL {
        let backend = backend::description().unwrap_or_default();
        let cause = format!("{backend} calls no conversion functions; convert the data first, or use external32");
        return Err(Error::new(abi::ERR_UNSUPPORTED_OPERATION, cause));
    }
    // A representation cannot be unregistered.
    let state: *const Extent = Box::leak(Box::new(Extent { function, state }));
    // SAFETY: `extent` has the standard's signature, and null stands for no conversion in every MPI.
    check(unsafe { (calls().register_datarep)(name.as_ptr(), 0, 0, extent as *const () as usize, state as usize) })
}

/// Whether the backend has a conversion of its own. The engine shares the core's.
fn is_converted_outside() -> bool {
    backend::has(calls().pack_external as _)
}

/// Whether the backend's files give a predefined datatype its external32 form.
fn is_portable(basic: Basic) -> bool {
    static TRIED: Mutex<BTreeMap<usize, bool>> = Mutex::new(BTreeMap::new());
    let element = basic.element();
    // An outside backend converts in place, so the sizes must agree.
    let tried = || match basic.handle.native() {
        _ if !is_converted_outside() => basic.row == Row::Own,
        native => element.size() == element.external32_size() && native.is_ok_and(|own| trial::converts(own, element)),
    };
    *lock(&TRIED).entry(basic.handle.0).or_insert_with(tried)
}

/// Refuses a datatype that the backend would store wrongly in external32.
pub fn check_type(of: Datatype) -> Result<()> {
    let Some(basic) = datatype::find_basic(of, |basic| !is_portable(basic))? else { return Ok(()) };
    let name = basic.handle.peek(|object| lock(&Datatype::common(object).name).escape_ascii().to_string())?;
    let cause = format!(
        "{} gives {name} a wrong external32 form. Convert with MPI_Pack_external, and write the bytes",
        backend::description().unwrap_or_default()
    );
    Err(Error::new(abi::ERR_UNSUPPORTED_DATAREP, cause))
}

#[inline(always)]
pub fn check_access(file: File, of: Datatype, converts: bool) -> Result<()> {
    if file::is_external(file)? { check_external(of, converts) } else { Ok(()) }
}

/// ROMIO serves MPICH, and on some file systems Open MPI. It `converts` in neither non-blocking calls nor ordered reads.
fn check_external(of: Datatype, converts: bool) -> Result<()> {
    if !converts && is_converted_outside() {
        let backend = backend::description().unwrap_or_default();
        let cause = format!("{backend} may not convert external32 in this call; use a blocking, unordered one");
        return Err(Error::new(abi::ERR_UNSUPPORTED_DATAREP, cause));
    }
    check_type(of)
}
