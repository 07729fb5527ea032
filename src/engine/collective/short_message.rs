//! Senders that have less data than their receiver's count. The standard forbids that in a collective, but MPICH and
//! Open MPI deliver the data as they would in a receive, so only strict mode reports it.
#![forbid(unsafe_code)]

use super::levels::RADIX;
use super::{Exchange, Name, Part};
use crate::Error;
use crate::messaging::Content;
use crate::wire::packet::Envelope;

impl<const BLOCKING: bool> Exchange<'_, BLOCKING> {
    /// Whether `sent_bytes` from `process` may be received with a count of `capacity_bytes`.
    #[inline(always)]
    pub(super) fn accepts_length(&self, process: u16, sent_bytes: usize, capacity_bytes: usize) -> bool {
        sent_bytes == capacity_bytes || sent_bytes < capacity_bytes && self.accepts_short_message(process)
    }

    /// After a stale match, another length most likely means that the data belongs to another call.
    #[cold]
    fn accepts_short_message(&self, process: u16) -> bool {
        !self.engine.is_strict && !self.engine.with(|endpoint| endpoint.has_stale_match(process.into(), &self.envelope))
    }

    /// Handles a fragment that is not as expected. The algorithms of a broadcast and a reduce depend on the length, so if
    /// the first fragment belongs to a short message, this requeues it and lowers `stated` for the caller to restart.
    #[cold]
    pub(super) fn reject_fragment(&mut self, process: u16, remote: Envelope, content: Content) -> Error {
        let local = self.envelope;
        let is_short = remote.total < local.total && Envelope { total: local.total, ..remote } == local;
        if !(is_short && self.can_restart(process) && self.accepts_short_message(process)) {
            return self.mismatch(local, process.into(), remote);
        }
        self.engine.with(|endpoint| endpoint.requeue_fragment(process.into(), remote, content));
        (self.stated, self.envelope.total) = (remote.total, remote.total);
        Error::Mismatch
    }

    /// Whether this rank has neither sent nor received anything when it waits for the first fragment from `process`.
    fn can_restart(&self, process: u16) -> bool {
        match self.part {
            _ if Name::Broadcast.has_signature(self.envelope.signature) => true,
            Part::Within(root) if Name::Reduce.has_signature(self.envelope.signature) && root == self.comm.rank() => {
                !self.should_chain(self.stated) && self.comm.tree(root).all()[0].others(RADIX)[0] == process
            }
            _ => false,
        }
    }
}
