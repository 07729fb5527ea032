//! A job: the memory that its ranks share, as the launcher creates it and as a rank joins it.

mod adoption;
mod annex;
pub(crate) mod ballot;
pub(crate) mod bell;
mod join;
mod launcher;
pub(crate) mod layout;
pub(crate) mod locator;
mod order;
mod roster;
pub(crate) mod segment;
pub(crate) mod signals;
pub(crate) mod word;

use std::io;
use std::sync::atomic::Ordering::SeqCst;

pub use adoption::ADOPT_OPTION;
pub(crate) use adoption::watcher_threads;
pub(crate) use join::Member;
pub use launcher::Job;
use layout::Block;
pub use order::{Answer, Birth, Caller, DOORBELL, Order, Part};

/// The most processes that one job may have at a time.
pub const MAX_RANKS: usize = 1024;

/// Says where a rank finds its job.
pub const JOB_VARIABLE: &str = "MORPHMPI_JOB";
/// A process's rank in the world.
pub const RANK_VARIABLE: &str = "MORPHMPI_RANK";
/// The number of ranks in the world.
pub const SIZE_VARIABLE: &str = "MORPHMPI_SIZE";
/// Which of the launcher's programs a rank runs, counted from 0.
pub const APPNUM_VARIABLE: &str = "MORPHMPI_APPNUM";
/// Sets `MPI_UNIVERSE_SIZE`. The name is MPICH's.
pub const UNIVERSE_VARIABLE: &str = "MPIEXEC_UNIVERSE_SIZE";

/// Why a job could not be created or joined.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the built-in engine runs 1 to {MAX_RANKS} ranks, not {0}. Use another MPI's launcher for a larger job")]
    Size(usize),
    #[error("cannot set up the job's shared memory: {0}. Check `ulimit -v`, `ulimit -f` and `ulimit -n`")]
    System(io::Error),
    #[error(
        "cannot reach the job that {JOB_VARIABLE} names. Start the program with mpiexec, through no wrapper that closes descriptors, or unset {JOB_VARIABLE} to run alone"
    )]
    Unreachable,
    #[error(
        "mpiexec and the program use different versions of MorphMPI. Launch with the mpiexec that was installed with the library"
    )]
    Version,
    #[error("{0} of this job has already run an MPI program. Give each program an mpiexec of its own")]
    Spent(String),
    #[error("MORPHMPI_PROTOCOL is `{0}`. Set it to auto, short, eager, rendezvous, get, shared or uncached")]
    Protocol(String),
    #[error("MORPHMPI_STRICT is set for some ranks of this job and not for others. Give all ranks the same value")]
    InconsistentStrictMode,
}

/// The message includes the cause, so that is not given as a source too.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

/// How far a rank has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It has not called `MPI_Init`.
    Outside,
    /// It is between `MPI_Init` and the end of `MPI_Finalize`.
    Running,
    Finalized,
    /// It ended the job with this code, and has already said why.
    Aborted(i32),
}

impl Phase {
    const ABORTED: u64 = 1 << 32;

    pub(crate) fn of(block: &Block) -> Self {
        match block.phase.load(SeqCst) {
            0 => Self::Outside,
            1 => Self::Running,
            2 => Self::Finalized,
            word => Self::Aborted(word as i32),
        }
    }

    pub(crate) fn publish(self, block: &Block) {
        let word = match self {
            Self::Outside => 0,
            Self::Running => 1,
            Self::Finalized => 2,
            Self::Aborted(code) => Self::ABORTED | u64::from(code as u32),
        };
        block.phase.store(word, SeqCst);
    }
}

#[cfg(test)]
impl Member {
    /// The members of a job whose ranks are threads of this process.
    pub(crate) fn threads(ranks: usize, is_packed: bool) -> impl Iterator<Item = Self> {
        let (segment, _) = segment::Segment::create(ranks, is_packed).unwrap();
        (0..ranks).map(move |rank| Self { segment, rank, appnum: 0, birth: None })
    }
}

pub(crate) fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
