//! Where the files of this install are. Everything is found from the running program, so a prefix can be moved.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use morphmpi_codegen::Api;

use crate::compiler::expand_response_files;

const SELF_CHECK: &str = "lib/morphmpi/self-check";

pub struct Install {
    prefix: PathBuf,
}

impl Install {
    /// An install that can build programs.
    pub fn locate() -> Result<Self> {
        Self::with("include/morphmpi.h")
    }

    /// The MPI program that `morphmpi doctor` runs. A vendor's folder has it, though it has no headers.
    pub fn self_check() -> Result<PathBuf> {
        Ok(Self::with(SELF_CHECK)?.prefix.join(SELF_CHECK))
    }

    fn with(file: &str) -> Result<Self> {
        let program = this_program()?;
        let prefix = program.ancestors().nth(2).unwrap_or(&program).to_owned();
        ensure!(
            prefix.join(file).is_file(),
            "{} is not part of a whole install: there is no {}.\n\
             Install MorphMPI, and link to the programs in its bin folder rather than copying them.",
            program.display(),
            prefix.join(file).display()
        );
        Ok(Self { prefix })
    }

    pub fn include(&self) -> PathBuf {
        self.prefix.join("include")
    }

    /// The headers with the prefixed names alone, which hide none of a native MPI's.
    pub fn prefixed_include(&self) -> PathBuf {
        self.include().join("morphmpi-prefixed")
    }

    pub fn lib(&self) -> PathBuf {
        self.prefix.join("lib")
    }

    /// MorphMPI's libraries without `libmpi.so` and the other aliases, which would hide those of a native MPI.
    pub fn get_prefixed_library_directory(&self) -> PathBuf {
        self.lib().join("morphmpi-prefixed")
    }

    /// Holds an empty archive under the name of each library of other MPIs, and nothing else.
    pub fn get_stub_library_directory(&self) -> PathBuf {
        self.lib().join("morphmpi/stubs")
    }

    /// What the MPI inside `libmorphmpi_static.a` must be linked with.
    pub fn static_flags(&self) -> Result<Vec<OsString>> {
        let file = self.prefix.join("share/morphmpi/static-flags");
        ensure!(
            file.is_file(),
            "a static program cannot load an MPI at run time. Link without -static, or build MorphMPI with \
             MORPHMPI_LINKED_MPICC and MORPHMPI_STATIC_MPI."
        );
        Ok(expand_response_files(&[joined("@", file)]))
    }

    /// The table of calls, from which the Fortran modules are generated.
    pub fn load_api(&self) -> Result<Api> {
        let directory = self.prefix.join("share/morphmpi/api");
        Api::load(&directory).map_err(|error| anyhow!("cannot read {}: {error}", directory.display()))
    }
}

pub fn this_program() -> Result<PathBuf> {
    env::current_exe().context("cannot find the path of this program")
}

/// An option and its value as one argument, such as `-I` and a path.
pub fn joined(option: impl Into<OsString>, value: impl AsRef<OsStr>) -> OsString {
    let mut argument = option.into();
    argument.push(value);
    argument
}
