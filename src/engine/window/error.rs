//! Why a call on a window failed.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("rank {0} gave a negative size")]
    Size(usize),
    #[error("rank {0} gave a displacement unit that is not positive")]
    Unit(usize),
    #[error("rank {0} gave a null or unallocated base, and a size that is not zero")]
    Base(usize),
    #[error("cannot set up the window: {0}. Check its size, `ulimit -v`, `ulimit -f`, `ulimit -n` and `ulimit -u`")]
    System(#[from] io::Error),
    #[error("the items at displacement {displacement} do not lie within the {size} bytes of rank {rank}'s window")]
    Range { rank: usize, displacement: i64, size: usize },
    #[error("an operation of this epoch named memory that its target has not attached")]
    Unattached,
    #[error("{0}")]
    Attach(&'static str),
    #[error("{0}")]
    Epoch(&'static str),
    #[error("{0}")]
    Flavor(&'static str),
    #[error("{0}")]
    Type(&'static str),
    #[error(transparent)]
    Engine(#[from] crate::Error),
}

pub type Result<T> = std::result::Result<T, Error>;
