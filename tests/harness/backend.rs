//! The backends under test, and jobs started by their launchers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::{env, fmt};

use crate::package::{prefix, repository, scratch};
use crate::process::{Outcome, Run, command};
use crate::program::Program;
use crate::selection::list;

/// An MPI to run over. The launcher alone selects it, as it does for a user.
#[derive(Clone, Debug, PartialEq)]
pub enum Backend {
    Builtin,
    Mpich,
    OpenMpi,
    /// The MPI installed under a prefix.
    Prefix(PathBuf),
    /// A library in an MPI's `lib` folder that its launcher would not select, and `MORPHMPI_BACKEND` therefore names.
    Library(PathBuf),
}

/// The backends in `MORPHMPI_TEST_BACKENDS`; by default the engine, MPICH and Open MPI.
pub fn backends() -> Vec<Backend> {
    let known = [Backend::Builtin, Backend::Mpich, Backend::OpenMpi];
    let parse = |item: String| match known.iter().find(|backend| backend.to_string().eq_ignore_ascii_case(&item)) {
        Some(backend) => backend.clone(),
        None if item.starts_with('/') && Path::new(&item).is_file() => Backend::Library(item.into()),
        None if item.starts_with('/') => Backend::Prefix(item.into()),
        None => panic!("MORPHMPI_TEST_BACKENDS names {item:?}; give builtin, mpich, openmpi or an absolute path"),
    };
    list("MORPHMPI_TEST_BACKENDS").map_or(known.to_vec(), |items| items.into_iter().map(parse).collect())
}

/// The backends for one of many like cases. With `MORPHMPI_TEST_SPREAD`, the first gets each case and the rest take turns.
pub fn share_of_backends(turn: usize) -> Vec<Backend> {
    let all = backends();
    match all.as_slice() {
        [first, rest @ ..] if !rest.is_empty() && list("MORPHMPI_TEST_SPREAD").is_some() => {
            vec![first.clone(), rest[turn % rest.len()].clone()]
        }
        _ => all,
    }
}

impl Backend {
    pub fn launcher(&self) -> PathBuf {
        match self {
            Self::Builtin => prefix().join("bin/mpiexec"),
            Self::Mpich => "mpiexec.mpich".into(),
            Self::OpenMpi => "mpiexec.openmpi".into(),
            Self::Prefix(prefix) => prefix.join("bin/mpiexec"),
            Self::Library(library) => library.with_file_name("../bin/mpiexec"),
        }
    }

    /// Whether this is the MPI that `scripts/more-backends` installs as `name`.
    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Prefix(path) | Self::Library(path) if path.iter().any(|folder| folder == name))
    }

    /// Builds `libNAME.so`: this one of Debian's MPIs, with the functions that `source` under `tests/` replaces.
    #[track_caller]
    pub fn extended(&self, name: &str, source: &str) -> PathBuf {
        let library = scratch(name).join(format!("lib{name}.so"));
        let mut compile = command(format!("mpicc.{self}"));
        compile.args(["-shared", "-fPIC", "-Wl,--no-as-needed", "-o"]).arg(&library);
        compile.arg(repository().join("tests").join(source)).run().succeeds();
        library
    }

    /// Prepares to run `program` on `ranks` ranks, in the program's folder.
    pub fn job(&self, ranks: usize, program: &Program) -> Job {
        let job = Job::new(command(self.launcher()), ranks, program);
        if let Self::Library(library) = self { job.env("MORPHMPI_BACKEND", library) } else { job }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Builtin => out.write_str("builtin"),
            Self::Mpich => out.write_str("mpich"),
            Self::OpenMpi => out.write_str("openmpi"),
            Self::Prefix(path) | Self::Library(path) => path.display().fmt(out),
        }
    }
}

/// A launch that has not started yet.
#[must_use]
pub struct Job {
    pub command: Command,
    ranks: usize,
}

impl Job {
    /// Completes a command that ends in a launcher, or in a launcher's options.
    pub fn new(mut command: Command, ranks: usize, program: &Program) -> Self {
        command.arg("-n").arg(ranks.to_string()).args(env::var_os("MORPHMPI_TEST_WRAPPER"));
        command.arg(&program.path).current_dir(program.folder());
        command.envs(program.settings.iter().copied());
        Self { command, ranks }
    }

    /// Adds an argument for the program.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Runs the job once no other is running: ranks that busy-wait slow each other a thousandfold on shared cores.
    #[track_caller]
    pub fn run(mut self) -> Outcome {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        self.command.run()
    }

    /// Runs a self-checking program and asserts that every rank passes.
    #[track_caller]
    pub fn passes(self) -> Outcome {
        let ranks = self.ranks;
        self.run().passes(ranks)
    }
}
