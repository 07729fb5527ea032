//! The entry points of `mpi`, `mpi_f08`, `morphmpi` and `morphmpi_f08`.
//!
//! They differ from those of `mpif.h` in three ways: each has a fixed integer width, `ierror` may be absent, and a
//! buffer may come as a descriptor, so that it can be an array section.

mod descriptor;
mod indirect_call;
mod intel;
mod plan;
mod profiler;
mod section;
mod staging;

use std::ffi::c_void;

use crate::abi::{self, Datatype};
use crate::core::args::{Integer, Place};
use crate::core::datatype::reals;
use crate::hint::expect;
use descriptor::Convention;
pub use descriptor::Descriptor;

/// Each function is sound because the module's interface makes the compiler pass what the standard asks for.
#[allow(clippy::undocumented_unsafe_blocks, clippy::unused_unit, non_upper_case_globals, non_snake_case)]
mod entries {
    use std::ffi::c_void;

    use super::super::calls;
    use super::plan::{Choice, Contents, End, Plan, Ranks, Read};
    use super::staging::serve;
    use super::{Convention, Descriptor, compare, plain, report, store_element_size};

    generated!("module_entries.rs");
}

/// # Safety
/// `ierror` must be null or valid.
#[inline(always)]
unsafe fn report<I: Integer>(ierror: *mut I, code: i32) {
    if !ierror.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { ierror.write_unaligned(code.into()) }
    }
}

/// The address of a buffer that `describe` finds contiguous, if its datatype needs no check.
///
/// # Safety
/// The arguments must be a descriptor of `convention`, and a datatype.
#[inline(always)]
unsafe fn plain<I: Integer>(
    describe: unsafe fn(Convention, *const c_void) -> Option<Descriptor>,
    convention: Convention,
    buffer: *const c_void,
    datatype: *const I,
) -> Option<*mut c_void> {
    // SAFETY: the caller vouches for both.
    unsafe {
        // Only the handle's low bits count. Read alone, they leave the whole until a register is free.
        let datatype = Datatype(datatype.cast::<u16>().read_unaligned().into());
        expect(!reals::is_suspect(datatype, Descriptor::read_element_size::<u8>(convention, buffer)))?;
        describe(convention, buffer).map(Descriptor::base)
    }
}

/// The `LOGICAL` that says whether two handles are `equal`.
///
/// # Safety
/// Both must be valid.
unsafe fn compare<I: Integer>(left: *const I, right: *const I, equal: bool) -> i64 {
    let mut result = 0_i64;
    // SAFETY: the caller vouches for the handles, and the result is a local.
    unsafe {
        let [left, right] = [left, right].map(|handle| Place::<i64>::fortran(handle).get());
        Place::fortran(&raw mut result).set((left == right) == equal);
    }
    result
}

/// # Safety
/// The arguments must be those of `MPI_Sizeof`, with a descriptor of `convention`.
unsafe fn store_element_size<I: Integer>(convention: Convention, x: *mut c_void, size: *mut I, ierror: *mut I) {
    // SAFETY: the caller vouches for all three.
    unsafe {
        Place::fortran(size).set(Descriptor::read_element_size::<i64>(convention, x));
        report(ierror, abi::SUCCESS);
    }
}

// Intel Fortran's own descriptor has the element's size where a C descriptor does.
#[unsafe(no_mangle)]
unsafe extern "C" fn morphmpi_sizeof_i4(x: *mut c_void, size: *mut i32, ierror: *mut i32) {
    // SAFETY: the module's interface has these arguments.
    unsafe { store_element_size(Convention::Cfi, x, size, ierror) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn morphmpi_sizeof_i8(x: *mut c_void, size: *mut i64, ierror: *mut i64) {
    // SAFETY: the module's interface has these arguments.
    unsafe { store_element_size(Convention::Cfi, x, size, ierror) }
}
