//! The MPI that MorphMPI was compiled against. `mpi-sys` links it and gives its types; `probe.c` gives the rest.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::offset_of;
use std::ptr::NonNull;

use morphmpi_loader::{Error, Library};
use mpi_sys::{MPI_Comm, MPI_Status};

use super::outside::Interface;
use super::{Layout, Word};

unsafe extern "C" {
    fn morphmpi_probe_value(name: *const c_char, value: &mut i64) -> bool;
    fn morphmpi_probe_function(name: *const c_char) -> Option<NonNull<c_void>>;
}

pub const INTERFACE: Interface = Interface {
    value,
    layout: Layout {
        handle_size: size_of::<MPI_Comm>(),
        status_size: size_of::<MPI_Status>(),
        source_offset: offset_of!(MPI_Status, MPI_SOURCE),
        // Before the public fields, or after them and any padding. `MPI_Init` checks that nothing is lost.
        private_offset: match (offset_of!(MPI_Status, MPI_SOURCE), size_of::<MPI_Status>(), align_of::<MPI_Status>()) {
            (1.., ..) => 0,
            (0, ..=28, _) | (0, _, 4) => 12,
            (0, size, _) => size - 16,
        },
    },
};

fn value(name: &str) -> Option<i64> {
    let (name, mut value) = (CString::new(name).ok()?, 0);
    // SAFETY: `name` is a C string.
    unsafe { morphmpi_probe_value(name.as_ptr(), &mut value) }.then_some(value)
}

fn function(name: &CStr) -> Option<NonNull<c_void>> {
    // SAFETY: `name` is a C string.
    unsafe { morphmpi_probe_function(name.as_ptr()) }
}

pub fn library() -> Result<Library, Error> {
    // Cargo does not rebuild `mpi-sys` when MPICC changes, so it and the probe may have read different headers.
    let mut world: Word = 0;
    // SAFETY: the constant is a handle, and none is wider than a word.
    unsafe { (&raw mut world).cast::<MPI_Comm>().write(mpi_sys::RSMPI_COMM_WORLD) };
    if value("COMM_WORLD") != Some(world as i64) {
        return Err(Error::StaleLink);
    }
    Library::linked(function)
}
