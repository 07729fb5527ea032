//! What must be over before a process parts from another.

use super::{Endpoint, Operation};
use crate::State;
use crate::wire::Inlet;

/// The rounds of progress after which a rank takes it that its rings are too busy to be seen empty.
const ROUNDS: usize = 64;

impl Endpoint {
    /// Whether one of the `chosen` operations goes on although the program has freed its request.
    pub fn has_orphan(&self, chosen: impl Fn(&Operation) -> bool) -> bool {
        self.operations
            .iter()
            .any(|operation| operation.orphan && operation.state() == State::Pending && chosen(operation))
    }

    /// Whether a packet waits for room at one of the `chosen` processes.
    pub fn has_queued(&self, chosen: impl Fn(usize) -> bool) -> bool {
        self.backed_up.iter().copied().any(chosen)
    }

    /// Drops the connection to a process that has left, unless something from it may still be wanted.
    pub fn forget(&mut self, process: usize) -> bool {
        let drained = (0..ROUNDS).any(|_| {
            self.exchange_packets();
            self.inlets.iter().all(Inlet::is_drained)
        });
        let connection = self.connections.get(process);
        let idle = connection.queue.is_empty() && connection.pieces.is_empty();
        let forgotten = drained && idle && self.arrivals.iter().all(|(_, arrival)| arrival.process != process);
        if forgotten {
            self.connections.close(process);
        }
        forgotten
    }
}
