//! Fragments that no collective of this rank has received: which are errors, and how they are reported.
#![forbid(unsafe_code)]

use std::sync::atomic::Ordering::SeqCst;

use super::Call;
use crate::comm::Channel;
use crate::wire::packet::Envelope;
use crate::{Comm, Engine, Error, Result};

impl Engine {
    /// Runs after the barrier in `MPI_Finalize`. An unmatched fragment is tolerated if its receiver skipped the call. It
    /// means lost data if all ranks made equally many calls, or if a call received a stale fragment instead of it.
    pub(crate) fn check_unmatched_collectives(&self, world: &Comm) -> Result<()> {
        let segment = &self.me.segment;
        let checksums = world.group().processes().map(|process| segment.block(process).call_checksum.load(SeqCst));
        let has_skipped_calls = checksums.fold(0, u64::wrapping_add) != 0;
        let unmatched = self.with(|endpoint| {
            endpoint.poll_until_idle();
            let has_tasks = !endpoint.tasks.is_empty();
            endpoint.find_unmatched_fragment(|envelope, follows_stale_match| match envelope.context {
                context if Channel::FifoCollectives.has_context(context) => !has_skipped_calls || follows_stale_match,
                context if Channel::NonblockingCollectives.has_context(context) => !has_skipped_calls && !has_tasks,
                _ => true,
            })
        });
        match unmatched.filter(|_| !segment.header().mismatched.load(SeqCst)) {
            Some(unmatched) => Err(self.mismatch(Error::Mismatch, self.format_unmatched_call(unmatched))),
            None => Ok(()),
        }
    }

    /// A suffix for the report of a deadlock or of a mismatch in `current`. It names a call that may be the cause.
    pub(crate) fn describe_unmatched_call(&self, current: &Envelope) -> String {
        let is_candidate = |envelope: &Envelope, _| {
            Channel::FifoCollectives.has_context(envelope.context) && envelope.context != current.context
        };
        let unmatched = self.with(|endpoint| endpoint.find_unmatched_fragment(is_candidate));
        unmatched.map_or_default(|unmatched| format!("; {}", self.format_unmatched_call(unmatched)))
    }

    fn format_unmatched_call(&self, (sender, envelope): (usize, Envelope)) -> String {
        let [receiver, sender] = [self.rank(), sender].map(|process| self.me.segment.name(process));
        format!("{sender} called {}, but {receiver} made no call that matches it", Call(envelope))
    }
}
