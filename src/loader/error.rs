//! Everything that can stop a backend from starting, each with its remedy.

use std::path::PathBuf;

use crate::{Family, Launch};

const CHOICES: &str = "Set MORPHMPI_BACKEND to builtin, mpich, openmpi, an MPI's install prefix or its library.";

/// Why no backend can be used. The text names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("MORPHMPI_BACKEND is \"{0}\", which is neither a backend's name nor an existing path. {CHOICES}")]
    UnknownSetting(String),

    #[error("the folder {0} holds no MPI library, in itself or under lib or lib64. {CHOICES}")]
    EmptyPrefix(PathBuf),

    #[error(
        "cannot find the library of {0} beside the commands on PATH, on LD_LIBRARY_PATH or in the system's folders. \
         Install it, or set MORPHMPI_BACKEND to its install prefix."
    )]
    FamilyNotFound(Family),

    #[error("there is no MPI on PATH. Load the site's MPI, or set MORPHMPI_BACKEND to its install prefix or library.")]
    NoneOnPath,

    #[error(
        "started by {0}, but there is no MPI on PATH, and the built-in engine cannot join that job. \
         Load the site's MPI, or set MORPHMPI_BACKEND to its install prefix or library."
    )]
    NoneForLauncher(Launch),

    #[error(
        "cannot find the launcher of {description} in a bin folder near {path}. \
         Start the job with that MPI's own launcher."
    )]
    LauncherNotFound { description: String, path: PathBuf },

    #[error("cannot use {path} as the backend: {reason}. {CHOICES}")]
    Unusable { path: PathBuf, reason: String },

    #[error(
        "cannot use {path} as the backend: it is \"{text}\", which is of neither the MPICH nor the Open MPI family and \
         does not have the standard ABI. Build MorphMPI against it, with -DMORPHMPI_LINKED_MPICC=<its mpicc>."
    )]
    UnknownFamily { path: PathBuf, text: String },

    #[error(
        "MORPHMPI_BACKEND is \"linked\", but this MorphMPI was built against no MPI. Unset it, or use a MorphMPI that was \
         built with -DMORPHMPI_LINKED_MPICC=<an mpicc>."
    )]
    NotLinked,

    #[error(
        "parts of this MorphMPI were compiled against different MPIs. Run `cargo clean -p mpi-sys` and build it again."
    )]
    StaleLink,

    #[error("MORPHMPI_BACKEND names {0}, but the program or its MorphMPI is linked with another MPI. Unset it.")]
    SecondMpi(PathBuf),

    #[error(
        "started by {launch}, but the program or its MorphMPI is linked with {backend}. Each rank would run alone. \
         Launch with that MPI's own mpiexec."
    )]
    LinkedElsewhere { launch: Launch, backend: String },

    #[error(
        "started by {launch}, but MORPHMPI_BACKEND names {backend}. Each rank would run alone. \
         Unset MORPHMPI_BACKEND, or launch with {launcher}."
    )]
    WrongLauncher { launch: Launch, backend: String, launcher: String },

    #[error(
        "started by {launch}, but {backend} sees a job of {world_size}: it does not understand that launcher. \
         Launch with that MPI's own mpiexec, or set MORPHMPI_BACKEND to the launcher's MPI."
    )]
    SplitJob { launch: Launch, backend: String, world_size: usize },

    #[error(
        "{user} was linked with a native MPI ({native}), whose handles mean nothing to MorphMPI. \
         Rebuild it with MorphMPI's compiler wrappers, and link no other MPI; or use the prefixed names and \
         -morphmpi-prefixed."
    )]
    NativeLink { user: PathBuf, native: String },

    #[error(
        "this process has code for two MPI ABIs, whose handles mean nothing to each other: {users}. \
         Use builds of all of these for the same MPI."
    )]
    MixedAbis { users: String },

    #[error(
        "{user} imports {symbol} from its MPI ({soname}), and MorphMPI lacks that symbol. \
         Launch the program with that MPI's own mpiexec."
    )]
    MissingSymbol { user: PathBuf, soname: String, symbol: String },
}
