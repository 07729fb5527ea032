//! Why a file operation failed.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused this rank or, in a collective call, another one.
    #[error(transparent)]
    System(#[from] io::Error),
    #[error("the call failed on another rank")]
    Elsewhere,
    #[error("{0}")]
    Mode(&'static str),
    #[error("the ranks gave different values for {0}")]
    NotSame(&'static str),
    #[error("the file was opened with MPI_MODE_RDONLY")]
    ReadOnly,
    #[error("the file was opened with MPI_MODE_WRONLY")]
    WriteOnly,
    #[error("a file opened with MPI_MODE_SEQUENTIAL has only the shared file pointer")]
    Sequential,
    #[error("the position is negative, or beyond the largest file")]
    Position,
    #[error("{0}")]
    View(&'static str),
    /// An invalid view that MPICH and Open MPI reject too.
    #[error("{0}")]
    Displacements(&'static str),
    #[error(transparent)]
    Conversion(#[from] crate::datatype::Error),
    #[error("the job has {0} files open, which is the limit; close those that are finished")]
    TooMany(usize),
    #[error(transparent)]
    Engine(#[from] crate::Error),
}

pub type Result<T> = std::result::Result<T, Error>;
