//! `MPI_Op_create` of `mpi_f08`, for Intel's compilers.
//!
//! They pass a `VALUE` argument as the address of a copy, unless told `-assume nostd_value`, and the function of an
//! operation takes its two buffers so. The module gives `commute` that attribute too, which shows the convention.

use std::ffi::c_void;

use super::report;
use crate::core::args::{Callback, Form, Integer, Place};
use crate::core::calls;

/// # Safety
/// The arguments must be those of `MPI_Op_create`.
unsafe fn create<I: Integer>(function: usize, commute: *const c_void, op: *mut I, ierror: *mut I) {
    let indirect = !matches!(commute as i32, -1..=1);
    // SAFETY: the caller vouches for all four, and no address ends in the bits of a LOGICAL.
    unsafe {
        let commutative = if indirect { Place::fortran(commute.cast::<I>()).get() } else { commute as i32 != 0 };
        let function = Callback { indirect, ..Callback::new(function, Form::fortran::<I>()) };
        report(ierror, calls::op_create(function, commutative, Place::fortran(op)));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn morphmpi_intel_op_create_i4(
    function: usize,
    commute: *const c_void,
    op: *mut i32,
    ierror: *mut i32,
) {
    // SAFETY: the module's interface has these arguments.
    unsafe { create(function, commute, op, ierror) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn morphmpi_intel_op_create_i8(
    function: usize,
    commute: *const c_void,
    op: *mut i64,
    ierror: *mut i64,
) {
    // SAFETY: the module's interface has these arguments.
    unsafe { create(function, commute, op, ierror) }
}
