//! The bindings for the ABIs of other MPIs. `api/README.md` describes their tables.
//!
//! [`shim`] emits, for each ABI, the library that has its symbols and its values. The entry points that convert the
//! arguments are part of `libmorphmpi`, and come from `rust/foreign_entries.rs`.

mod pattern;
pub mod shim;
mod table;

pub use table::{Abi, SENTINELS};

use crate::model::{Form, Kind, Mark};

/// How a program calls an entry point.
#[derive(Clone, Copy, PartialEq)]
pub enum Interface {
    C,
    /// `mpif.h`, `use mpi`, and the procedures of `mpi_f08` that have the same arguments.
    Fortran,
    /// The procedures of `mpi_f08` that return the address of a detached buffer, or that create an operation.
    F08,
    /// The procedures of MPICH's `mpi_f08` that take each buffer as the compiler's own array descriptor.
    Descriptors,
}

/// One entry point in `libmorphmpi`.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub form: Form<'a>,
    pub interface: Interface,
}

impl<'a> Entry<'a> {
    /// The entry point of a procedure of `mpi_f08` that takes no descriptor.
    fn for_f08(form: Form<'a>) -> Self {
        let differs = form.call.params.iter().any(|param| match &param.kind {
            Kind::Function(name) => name.starts_with("User_function"),
            kind => *kind == Kind::Detached,
        });
        Self { form, interface: if differs { Interface::F08 } else { Interface::Fortran } }
    }

    /// Whether each ABI has its own copy, in which the width of a handle and the layout of a status are constants.
    pub fn is_specialized(self) -> bool {
        let has_status = self.form.call.params.iter().any(|param| param.kind.is_status());
        let depends_on_abi = self.interface == Interface::C || self.interface == Interface::Fortran && has_status;
        self.form.call.is(Mark::Hot) && !self.form.large && depends_on_abi
    }

    pub fn get_symbol(self, abi: &Abi) -> String {
        let interface = match self.interface {
            Interface::C => "c",
            Interface::Fortran => "f",
            Interface::F08 => "f08",
            Interface::Descriptors => "f08ts",
        };
        let suffix = if self.is_specialized() { format!("_{}", abi.name) } else { String::new() };
        format!("morphmpi_foreign_{interface}_{}{suffix}", self.form.name().to_lowercase())
    }
}
