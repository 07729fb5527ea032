//! The entry points for programs that were compiled for the ABI of Open MPI or of the MPICH family.
//!
//! A *shim* library has the symbols of one ABI, and jumps here. It registers its [`table`] of values as it is loaded.
//! A process has one foreign ABI, so the table is a static.

mod arguments;
mod callbacks;
mod convert;
mod descriptor;
mod embedded;
mod handles;
mod status;
mod table;

use std::ffi::{CStr, c_char};

use crate::abi;
use crate::core::args::CALLBACK_ADAPTER;
use crate::core::errors::{Error, Owner, handlers};
use table::{AbiTable, Binding};

#[allow(
    clippy::if_same_then_else,
    clippy::ptr_eq,
    clippy::undocumented_unsafe_blocks,
    clippy::unnecessary_cast,
    clippy::unused_unit,
    unused_mut,
    unused_unsafe,
    unused_variables
)]
mod entries {
    use std::ffi::{c_char, c_int, c_void};

    use super::callbacks::Adapter;
    use super::convert::Converter;
    use super::descriptor::CDescriptor;
    use super::status::Contents;
    use super::table::{Binding, Family, Sentinel};
    use super::{arguments, callbacks, convert, embedded, status, table};
    use crate::abi::*;
    use crate::core::args::*;
    use crate::core::{length, role};
    use crate::ffi::c::*;
    use crate::ffi::fortran::sentinels;

    generated!("foreign_entries.rs");
}

/// Called by the constructor of a shim, before any of its functions.
#[unsafe(no_mangle)]
unsafe extern "C" fn morphmpi_foreign_attach(abi_table: &AbiTable) {
    if let Err(error) = morphmpi_loader::check_single_abi() {
        handlers::fatal(&error.to_string(), 1);
    }
    CALLBACK_ADAPTER.get_or_init(|| callbacks::call_adapted);
    // SAFETY: this is the only shim, and the dynamic linker runs its constructor before the program can call it.
    unsafe { table::attach(abi_table) };
}

/// Serves a function of the foreign ABI that MorphMPI lacks. `symbol` is its name. One that cannot return an error
/// code `is_fatal`.
#[unsafe(no_mangle)]
unsafe extern "C" fn morphmpi_foreign_raise_unsupported(symbol: *const c_char, is_fatal: bool) -> i32 {
    // SAFETY: the shim passes a string literal.
    let symbol = unsafe { CStr::from_ptr(symbol) }.to_string_lossy();
    let cause = format!(
        "the program called {symbol}, an extension of its own MPI that MorphMPI lacks. Launch it with that MPI's mpiexec"
    );
    if is_fatal {
        handlers::fatal(&cause, abi::ERR_UNSUPPORTED_OPERATION);
    }
    let code = handlers::raise(Error::new(abi::ERR_UNSUPPORTED_OPERATION, cause), Owner::NONE, "extension");
    convert::convert_result(Binding { family: table::get_family(), is_fortran: false }, code)
}
