//! The Fortran compilers with further versions of gfortran, for what differs from version to version.

use std::ffi::OsString;
use std::fmt;

use crate::process::{Run, command};
use crate::program::Build;
use crate::selection::list;
use crate::variant::{Binding, Compiler, Kinds, Variant, compilers};

pub struct Toolchain {
    pub compiler: Compiler,
    pub command: OsString,
    pub gfortran_major: Option<u32>,
}

/// The selected compilers, and with gfortran those in `MORPHMPI_TEST_MORE_GFORTRANS`.
pub fn list_toolchains() -> Vec<Toolchain> {
    let create = |compiler, program: OsString| {
        let get_major = || {
            let version = command(&program).arg("-dumpversion").run().succeeds().stdout;
            version.split(['.', '\n']).next().unwrap().parse().expect("gfortran prints a version number")
        };
        Toolchain { compiler, gfortran_major: (compiler == Compiler::Gfortran).then(get_major), command: program }
    };
    let more = list("MORPHMPI_TEST_MORE_GFORTRANS").filter(|_| compilers().contains(&Compiler::Gfortran));
    let more = more.into_iter().flatten().map(|program| create(Compiler::Gfortran, program.into()));
    compilers().into_iter().map(|compiler| create(compiler, compiler.command())).chain(more).collect()
}

impl Toolchain {
    /// As [`Build::fortran`], with this compiler.
    pub fn start_build(&self, name: &str, binding: Binding, kinds: Kinds) -> Build {
        let variant = Variant::new(self.compiler, binding, kinds);
        Build::fortran(&format!("{name}-{self}"), variant).env("MORPHMPI_FC", &self.command)
    }
}

impl fmt::Display for Toolchain {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.compiler, self.gfortran_major.map_or_default(|major| format!("-{major}")))
    }
}
