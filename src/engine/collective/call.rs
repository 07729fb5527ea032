//! What a rank says about the collective that it is in, so that a mismatch or a hang can be explained.
#![forbid(unsafe_code)]

use std::fmt;

use crate::comm::{Channel, Named};
use crate::wire::packet::Envelope;
use crate::wire::shuttle::Rhythm;

macro_rules! names {
    ($($variant:ident $text:literal)*) => {
        /// The non-blocking, `v` and `w` forms of a call go by its plain name.
        #[derive(Clone, Copy)]
        pub enum Name { $($variant),* }
        const NAMES: &[&str] = &[$($text),*];
    };
}

names! {
    Barrier "MPI_Barrier"
    Broadcast "MPI_Bcast"
    Gather "MPI_Gather"
    Scatter "MPI_Scatter"
    AllGather "MPI_Allgather"
    AllToAll "MPI_Alltoall"
    Neighbours "a neighbourhood collective"
    Reduce "MPI_Reduce"
    AllReduce "MPI_Allreduce"
    ReduceScatter "MPI_Reduce_scatter"
    Scan "MPI_Scan"
    ExclusiveScan "MPI_Exscan"
    Duplicate "MPI_Comm_dup"
    Split "MPI_Comm_split"
    Create "MPI_Comm_create"
    CreateGroup "MPI_Comm_create_group"
    Connect "MPI_Intercomm_create"
    Merge "MPI_Intercomm_merge"
    Spawn "MPI_Comm_spawn"
    AcceptCaller "MPI_Comm_accept"
    CallPort "MPI_Comm_connect"
    Finalize "MPI_Finalize"
}

/// A signature holds the name, counted from 1, and above it the root, counted from 1 if there is one.
const ROOT_SHIFT: u32 = 5;

impl Name {
    #[inline]
    pub fn signature(self, root: Option<usize>) -> u16 {
        (self as u16 + 1) | root.map_or(0, |root| root as u16 + 1) << ROOT_SHIFT
    }

    #[inline(always)]
    pub fn get_blocking_channel(self) -> Channel {
        use Name::*;
        match self {
            Broadcast | Gather | Scatter | AllToAll | Neighbours | Reduce | Scan | ExclusiveScan => {
                Channel::FifoCollectives
            }
            _ => Channel::Collectives,
        }
    }

    pub fn has_signature(self, signature: u16) -> bool {
        signature % (1 << ROOT_SHIFT) == self.signature(None)
    }

    /// Where data flows one way, an answer is likelier than a piece that crosses it.
    #[inline(always)]
    pub fn rhythm(self) -> Rhythm {
        match self {
            Self::Broadcast | Self::Gather | Self::Scatter | Self::Reduce | Self::Scan | Self::ExclusiveScan => {
                Rhythm::Turns
            }
            _ => Rhythm::Crossing,
        }
    }
}

/// A collective, as the envelope of its packets describes it.
#[derive(Clone, Copy)]
pub struct Call(pub Envelope);

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Envelope { context, total, signature, .. } = self.0;
        write!(out, "{}", NAMES[usize::from(signature % (1 << ROOT_SHIFT)) - 1])?;
        if total > 0 {
            write!(out, " of {total} bytes")?;
        }
        if let Some(root) = (signature >> ROOT_SHIFT).checked_sub(1) {
            write!(out, " with root {root}")?;
        }
        write!(out, " on {}", Named(context))
    }
}

/// Sets two processes' calls side by side.
pub fn explain_mismatch((me, mine): (&str, Envelope), (other, theirs): (&str, Envelope)) -> String {
    let alike = mine.signature == theirs.signature && mine.total == theirs.total;
    let difference = if alike { " with another reduction operation or datatype" } else { "" };
    format!("{me} called {}, but {other} called {}{difference}", Call(mine), Call(theirs))
}
