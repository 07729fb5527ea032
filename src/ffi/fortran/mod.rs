//! Fortran's entry points.

mod modules;
mod mpif;
pub mod sentinels;

use std::ffi::c_int;

use crate::core::follow_kinds;
use crate::core::kinds::{self, Width};
pub use modules::Descriptor;

/// Each call with its arguments by address, for a default integer `I`. It returns the error code.
#[allow(
    clippy::undocumented_unsafe_blocks,
    clippy::extra_unused_type_parameters,
    dead_code,
    unused_unsafe,
    unused_variables
)]
mod calls {
    use std::ffi::c_void;

    use super::sentinels;
    use crate::abi::*;
    use crate::core::args::*;

    generated!("fortran_calls.rs");
}

/// Called by the constructor in `kinds.c`, for each binary that holds a copy of it.
#[unsafe(no_mangle)]
extern "C" fn morphmpi_report_kinds(bits: u32) {
    if kinds::report(bits) {
        follow_kinds();
    }
    sentinels::set_sieves();
}

/// The bytes of an integer in the routines of `mpif.h`, and so in a profiler's versions of them; 0 if they are mixed.
#[unsafe(no_mangle)]
extern "C" fn morphmpi_implicit_width() -> c_int {
    // If the width is ambiguous, the profiler's own call stops the job and names the setting.
    [(Width::Narrow, 4), (Width::Wide, 8), (Width::Ambiguous, 8)]
        .into_iter()
        .find(|(width, _)| kinds::is_width(*width))
        .map_or(0, |found| found.1)
}
