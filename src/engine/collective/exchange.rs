//! One rank's part in one collective, and its two forms.
//!
//! An algorithm is written once, as an `async` method of [`Exchange`]. A non-blocking call runs that as a task. A
//! blocking call runs a copy with no `async` or `.await`, in which a step waits where it stands, and the state can stay
//! in registers.
#![forbid(unsafe_code)]

use std::future::poll_fn;
use std::task::Poll;

use super::Part;
use super::call::{Call, Name, explain_mismatch};
use super::steps::PACKET;
use crate::wire::packet::Envelope;
use crate::wire::pool::Loan;
use crate::wire::shuttle::Rhythm;
use crate::{Comm, Engine, Error};

/// Compiles an `impl Exchange<'_>` in both forms.
macro_rules! both_forms {
    ($($item:tt)*) => {
        #[maybe_async::must_be_sync]
        $($item)*

        const _: () = {
            type Exchange<'a> = $crate::collective::Exchange<'a, false>;
            $($item)*
        };
    };
}
pub(crate) use both_forms;

/// Peers are named as processes.
pub struct Exchange<'a, const BLOCKING: bool = true> {
    pub comm: &'a Comm,
    pub engine: &'static Engine,
    /// The tag is the collective's number, and the source stands for the reduction operator.
    pub envelope: Envelope,
    /// The collective's number in full.
    pub(super) number: u64,
    /// The size that the call gave, for the report of a hang. A [short message](super::short_message) lowers it.
    pub(super) stated: usize,
    pub(super) part: Part,
    pub(super) rhythm: Rhythm,
    /// Pieces are handed to the program's own function, which must not run while the engine is locked.
    pub(super) detached: bool,
    /// The buffer that was read last. Its lines are in this rank's cache, so the next post may use it.
    pub(super) spent: Option<Loan>,
    /// The level at which the other members' pieces may be notices, and whether there has been one.
    pub(super) mustering: Option<u8>,
    pub(super) attended: bool,
}

impl<'a, const BLOCKING: bool> Exchange<'a, BLOCKING> {
    #[inline(always)]
    pub fn new(comm: &'a Comm, name: Name, context: u64, number: u64) -> Self {
        let tag = number as i32 & i32::MAX;
        let (engine, rhythm) = (comm.engine(), name.rhythm());
        let envelope = Envelope { context, tag, signature: name.signature(None), ..Envelope::default() };
        Self {
            comm,
            engine,
            envelope,
            number,
            stated: 0,
            part: Part::Idle,
            rhythm,
            detached: false,
            spent: None,
            mustering: None,
            attended: false,
        }
    }

    /// The most data in a packet or a buffer of the pool.
    #[inline(always)]
    pub(super) fn piece(&self) -> usize {
        self.engine.me.segment.geometry.piece
    }

    /// The length of the segments of data that goes one way. Several keep a writer and its readers busy together. Where
    /// each rank both writes and reads, they are busy anyway, and whole pieces do better.
    #[inline(always)]
    pub(super) fn step(&self, length: usize) -> usize {
        if length <= PACKET { PACKET } else { (length / 4).next_multiple_of(2 * PACKET).min(self.piece()) }
    }

    /// How many times a step may look for its piece before the call starts to wait in earnest. A long piece takes
    /// longer to write, and costs a copy more if the wait finds it.
    #[inline(always)]
    pub(super) fn spins(&self, length: usize) -> u32 {
        if BLOCKING { 1 + (self.engine.vigil() - 1) * (1 + length.min(8 * PACKET) / PACKET) as u32 } else { 1 }
    }

    /// Whether the call may wait, and other ranks need its core.
    pub(super) fn shares_core(&self) -> bool {
        BLOCKING && self.engine.cores.crowded()
    }

    #[cold]
    pub(super) fn wrong_length(&self, expected: usize, process: usize, length: usize) -> Error {
        let sized = |total| Envelope { total, ..self.envelope };
        self.mismatch(sized(expected), process, sized(length))
    }

    #[cold]
    pub(super) fn mismatch(&self, mine: Envelope, process: usize, theirs: Envelope) -> Error {
        let too_long = theirs.signature == mine.signature && theirs.total > mine.total;
        let [me, other] = [self.engine.rank(), process].map(|process| self.engine.me.segment.name(process));
        let explanation = explain_mismatch((&me, mine), (&other, theirs)) + &self.engine.describe_unmatched_call(&mine);
        self.engine.mismatch(if too_long { Error::Truncate } else { Error::Mismatch }, explanation)
    }
}

impl<'a> Exchange<'a> {
    /// The next collective on `comm`.
    #[inline(always)]
    pub fn next(comm: &'a Comm, name: Name) -> Self {
        let (context, sequence_number) = comm.begin_collective(name.get_blocking_channel());
        Self::new(comm, name, context, sequence_number)
    }

    #[inline(always)]
    pub(super) fn until<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Option<T>) -> T {
        let (engine, call) = (self.engine, Call(Envelope { total: self.stated, ..self.envelope }));
        engine.block(|| call.to_string(), || attempt(self))
    }
}

impl Exchange<'_, false> {
    #[inline(always)]
    pub(super) fn until<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Option<T>) -> impl Future<Output = T> {
        poll_fn(move |_| attempt(self).map_or(Poll::Pending, Poll::Ready))
    }
}
