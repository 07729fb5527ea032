//! MorphMPI: compile an MPI program once; run it over any MPI, or over none.
//!
//! Calls go down the layers and never up: [`ffi`], [`core`], [`backend`]. All three share the vocabulary of [`abi`],
//! and the tools of [`hint`] and [`settings`].

// MPI fixes the parameter lists.
#![allow(clippy::too_many_arguments)]

#[cfg(not(all(target_pointer_width = "64", target_endian = "little")))]
compile_error!("MorphMPI needs a 64-bit little-endian target: it keeps a backend's 4-byte handles in 8-byte words");

/// Includes a file that `build.rs` made from the API table.
macro_rules! generated {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name));
    };
}

mod abi;
mod allocator;
mod backend;
mod core;
mod ffi;
mod hint;
mod settings;
