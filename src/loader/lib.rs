//! Chooses, opens and identifies a backend.
//!
//! `MPI_Init` calls, in this order: [`refuse_native_links`], [`choose`], [`Library::open`] and
//! [`Choice::check_library`] for an outside MPI, the backend's own start-up, and [`Choice::check_world`].

mod choice;
mod error;
mod file;
mod identity;
mod imports;
mod installs;
mod launch;
mod library;
mod linkage;
mod native;
mod objects;
mod parents;
mod privilege;
mod programs;
mod rebind;
mod setting;
mod shim;

pub use choice::{Choice, Target, choose};
pub use error::Error;
pub use identity::{Family, Product};
pub use imports::program_imports;
pub use installs::{installed, launcher_of, on_path};
pub use launch::{LAUNCHER_VARIABLE, Launch, Launcher};
pub use library::{Library, Lookup};
pub use linkage::{Linkage, inspect_linkage};
pub use native::refuse_native_links;
pub use programs::is_single_program_launch;
pub use setting::{BACKEND_VARIABLE, named_target};
pub use shim::check_single_abi;
