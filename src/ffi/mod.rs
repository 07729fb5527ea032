//! The entry points. Each turns its raw arguments into the core's views and calls the core's function.
//!
//! The generated ones share one argument for their unsafe blocks: the caller keeps the standard's rules for the
//! call, which are what the views' constructors ask. A panic aborts the process, and never unwinds into the caller.

mod foreign;
mod fortran;

#[allow(
    clippy::undocumented_unsafe_blocks,
    clippy::unnecessary_cast,
    non_camel_case_types,
    unused_unsafe,
    unused_variables
)]
mod c {
    use std::ffi::{c_char, c_int, c_void};

    use super::fortran::sentinels;
    use crate::abi::{self, *};
    use crate::core::args::*;

    generated!("c_types.rs");
    generated!("c_entries.rs");
}
