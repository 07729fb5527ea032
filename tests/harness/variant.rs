//! The ways to build a Fortran program: compiler, binding and default kinds.

use std::ffi::OsString;
use std::{env, fmt};

use crate::backend::{Backend, share_of_backends};
use crate::selection::chosen;

/// Declares an enum whose values have the names that the `MORPHMPI_TEST_*` variables use.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($value:ident = $text:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $name { $($value),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$value),+];
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(match self { $(Self::$value => $text),+ })
            }
        }
    };
}

choices!(Compiler { Gfortran = "gfortran", Flang = "flang", Ifx = "ifx" });
choices!(Binding { Mpif = "mpif", Mpi = "mpi", MpiF08 = "mpi_f08" });
choices!(
    /// `Real8` leaves `DOUBLE PRECISION` at 8 bytes, and `Real8Double16` doubles it too.
    Kinds { Default = "default", Integer8 = "integer8", Real8 = "real8", Real8Double16 = "real8-double16" }
);

impl Compiler {
    /// The command that runs it: `MORPHMPI_TEST_GFORTRAN`, `_FLANG` or `_IFX`, or else its usual name.
    pub fn command(self) -> OsString {
        let (variable, usual) = match self {
            Self::Gfortran => ("MORPHMPI_TEST_GFORTRAN", "gfortran"),
            Self::Flang => ("MORPHMPI_TEST_FLANG", "flang-new-19"),
            Self::Ifx => ("MORPHMPI_TEST_IFX", "ifx"),
        };
        env::var_os(variable).unwrap_or(usual.into())
    }

    /// The flags that give these default kinds.
    pub fn flags(self, kinds: Kinds) -> &'static [&'static str] {
        match (self, kinds) {
            (_, Kinds::Default) => &[],
            (Self::Ifx, Kinds::Integer8) => &["-i8"],
            (Self::Ifx, Kinds::Real8) => &["-r8"],
            (Self::Ifx, Kinds::Real8Double16) => &["-r8", "-double-size", "128"],
            (_, Kinds::Integer8) => &["-fdefault-integer-8"],
            (_, Kinds::Real8) => &["-fdefault-real-8", "-fdefault-double-8"],
            (_, Kinds::Real8Double16) => &["-fdefault-real-8"],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant {
    pub compiler: Compiler,
    pub binding: Binding,
    pub kinds: Kinds,
}

impl Variant {
    pub const fn new(compiler: Compiler, binding: Binding, kinds: Kinds) -> Self {
        Self { compiler, binding, kinds }
    }

    /// With the default kinds.
    pub const fn plain(compiler: Compiler, binding: Binding) -> Self {
        Self::new(compiler, binding, Kinds::Default)
    }

    /// The backends that run it. Spread over seven, each gets every compiler, every binding and every set of kinds.
    pub fn backends(self) -> Vec<Backend> {
        let row = self.compiler as usize * Binding::ALL.len() + self.binding as usize;
        share_of_backends(row * Kinds::ALL.len() + self.kinds as usize)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}-{}", self.compiler, self.binding, self.kinds)
    }
}

/// What CI runs: every compiler, every binding at both integer widths, and every set of kinds.
const CUT: &[Variant] = &[
    Variant::new(Compiler::Gfortran, Binding::Mpif, Kinds::Default),
    Variant::new(Compiler::Gfortran, Binding::Mpif, Kinds::Real8Double16),
    Variant::new(Compiler::Gfortran, Binding::Mpi, Kinds::Integer8),
    Variant::new(Compiler::Gfortran, Binding::MpiF08, Kinds::Integer8),
    Variant::new(Compiler::Flang, Binding::MpiF08, Kinds::Default),
    Variant::new(Compiler::Ifx, Binding::Mpif, Kinds::Integer8),
    Variant::new(Compiler::Ifx, Binding::Mpi, Kinds::Real8),
];

/// The compilers in `MORPHMPI_TEST_COMPILERS`; by default all.
pub fn compilers() -> Vec<Compiler> {
    chosen("MORPHMPI_TEST_COMPILERS", Compiler::ALL).unwrap_or(Compiler::ALL.to_vec())
}

/// Every combination of the selected compilers, bindings and kinds. With neither bindings nor kinds selected, it is
/// the selected compilers' share of the cut; with one of them selected, the other stands for all its values.
pub fn variants() -> Vec<Variant> {
    let compilers = compilers();
    let (bindings, kinds) = (chosen("MORPHMPI_TEST_BINDINGS", Binding::ALL), chosen("MORPHMPI_TEST_KINDS", Kinds::ALL));
    if bindings.is_none() && kinds.is_none() {
        return CUT.iter().copied().filter(|variant| compilers.contains(&variant.compiler)).collect();
    }
    let mut variants = Vec::new();
    for compiler in compilers {
        for &binding in bindings.as_deref().unwrap_or(Binding::ALL) {
            let kinds = kinds.as_deref().unwrap_or(Kinds::ALL);
            variants.extend(kinds.iter().map(|&kinds| Variant::new(compiler, binding, kinds)));
        }
    }
    variants
}
