//! Why a call failed.

/// Each variant stands for one of MPI's error classes. [`crate::Engine::explanation`] may know more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the rank is not in the communicator")]
    Rank,
    #[error("the tag is negative")]
    Tag,
    #[error("the root is not in the communicator")]
    Root,
    #[error("the message is longer than the receive buffer")]
    Truncate,
    #[error("the request is of the wrong kind, or in the wrong state, for this call")]
    Request,
    #[error("the communicator is of the wrong kind for this call")]
    Communicator,
    #[error("the group is not a subset of the communicator's")]
    Group,
    #[error("the operation is not defined for the datatype")]
    Operation,
    #[error("the count is too large")]
    Count,
    #[error("the ranks did not make the same collective call")]
    Mismatch,
    #[error("a generalised request's callback returned error {0}")]
    Callback(i32),
}

pub type Result<T> = std::result::Result<T, Error>;
