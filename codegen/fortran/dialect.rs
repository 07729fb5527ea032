//! How the modules declare a buffer for each compiler. No one declaration is right for all of them:
//! `docs/fortran.md` lists what each compiler does with an argument that it cannot describe.

use super::procedure::Binding;

/// A group of compilers that get the same modules.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub enum Dialect {
    Gfortran8,
    /// gfortran 9 to 11.
    Gfortran9,
    /// gfortran 12 and later.
    Gfortran12,
    Flang,
    /// `with_types` makes descriptors carry the buffer's type, for the check of real kinds. Such a descriptor loses the
    /// element size of a `TYPE(*)` argument, so it is only for builds whose kind flags are unknown.
    Intel {
        with_types: bool,
    },
    Other,
}

/// How a buffer reaches the library. `src/ffi/fortran/modules/descriptor.rs` has the same variants in the same order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Convention {
    /// The address alone. The compiler copies a section to a temporary array and back.
    Address,
    /// The standard's C descriptor. gfortran and Intel Fortran build it wrongly for components of arrays.
    Cfi,
    /// gfortran's own descriptor, in which a temporary array is recognisable from version 12.
    Gnu,
    /// The same inside a `CLASS(*)` container, for which earlier versions make no temporary array of a component.
    GnuClass,
    /// Intel Fortran's own descriptor.
    Intel,
}

impl Dialect {
    pub fn is_gfortran(self) -> bool {
        matches!(self, Self::Gfortran8 | Self::Gfortran9 | Self::Gfortran12)
    }

    /// Whether `use mpi` takes scalars as `CLASS(*)`. Some releases of gfortran 9 to 11, such as 9.5, pass a function's
    /// result to such an argument without its container.
    pub fn has_scalar_specifics(self) -> bool {
        matches!(self, Self::Gfortran8 | Self::Gfortran12)
    }

    /// `retains_buffers` says that MPI uses the buffer's address after the call has returned.
    pub fn select_convention(self, binding: Binding, retains_buffers: bool) -> Convention {
        match self {
            Self::Flang => Convention::Cfi,
            // Its descriptor of an array such as `a(0:*)` has the wrong base address, and legacy code has those.
            Self::Intel { .. } if retains_buffers || binding == Binding::F08 => Convention::Intel,
            Self::Gfortran8 | Self::Gfortran9 if retains_buffers => Convention::GnuClass,
            Self::Gfortran12 if retains_buffers => Convention::Gnu,
            _ => Convention::Address,
        }
    }
}

impl Convention {
    pub const ALL: [Self; 5] = [Self::Address, Self::Cfi, Self::Gnu, Self::GnuClass, Self::Intel];

    pub fn is_gnu(self) -> bool {
        matches!(self, Self::Gnu | Self::GnuClass)
    }

    /// The word that tells its symbols from those of the other conventions.
    pub fn get_suffix(self) -> &'static str {
        match self {
            Self::Address => "_raw",
            Self::Cfi => "_cfi",
            Self::Gnu => "_gnu",
            Self::GnuClass => "_class",
            Self::Intel => "_intel",
        }
    }
}
