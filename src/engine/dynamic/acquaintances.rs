//! The spawned processes that this one knows, and how it parts from them.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::comm::Channel;
use crate::group::Group;
use crate::messaging::{Endpoint, Operation, Role};
use crate::{Comm, Engine};

/// For each, the number of communicators that it is in.
#[derive(Default)]
pub struct Acquaintances(Mutex<BTreeMap<usize, usize>>);

impl Acquaintances {
    fn counts(&self) -> MutexGuard<'_, BTreeMap<usize, usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps the spawned processes of a communicator from being forgotten.
pub struct Hold {
    acquaintances: &'static Acquaintances,
    processes: Vec<usize>,
}

impl Hold {
    #[inline]
    pub fn new(engine: &'static Engine, group: &Group, remote: Option<&Group>) -> Option<Box<Self>> {
        engine.me.segment.has_spawned().then(|| Self::count(engine, group, remote))
    }

    #[cold]
    fn count(engine: &'static Engine, group: &Group, remote: Option<&Group>) -> Box<Self> {
        let members = group.processes().chain(remote.into_iter().flat_map(Group::processes));
        let processes: Vec<_> = members.filter(|&process| engine.me.segment.is_spawned(process)).collect();
        let mut counts = engine.acquaintances.counts();
        processes.iter().for_each(|&process| *counts.entry(process).or_default() += 1);
        Box::new(Self { acquaintances: &engine.acquaintances, processes })
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut counts = self.acquaintances.counts();
        self.processes.iter().for_each(|&process| *counts.entry(process).or_insert(1) -= 1);
    }
}

impl Engine {
    /// Lets the launcher reuse the processes that have left and are in no communicator.
    pub(crate) fn forget_the_departed(&self) {
        let segment = &self.me.segment;
        let is_departed = |&process: &usize, count: &mut usize| *count == 0 && segment.is_absent(process);
        let departed: Vec<_> = self.acquaintances.counts().extract_if(.., is_departed).collect();
        for (process, _) in departed {
            if self.with(|endpoint| endpoint.forget(process)) {
                // SAFETY: only a connection, or a collective or window on a communicator, refers to an area.
                unsafe { segment.annex.unmap(&segment.geometry, process) };
                segment.forgotten_by(process, self.rank());
            } else {
                self.acquaintances.counts().entry(process).or_default();
            }
        }
    }

    /// The barrier of `MPI_Finalize` covers one world. Other worlds need not wait, but must get what they are owed.
    pub(crate) fn part_from_other_worlds(&self, world: &Comm) {
        let segment = &self.me.segment;
        if !segment.has_spawned() {
            return;
        }
        self.close_own_ports();
        let is_owed = |process: usize| world.group().rank_of(process).is_none() && !segment.is_absent(process);
        let is_owed_send =
            |operation: &Operation| matches!(operation.role, Role::Send(send) if is_owed(send.process.into()));
        let owes = |endpoint: &mut Endpoint| endpoint.has_queued(is_owed) || endpoint.has_orphan(is_owed_send);
        self.block(|| "MPI_Finalize, with a send to another world".to_owned(), || (!self.with(owes)).then_some(()));
    }
}

impl Comm {
    /// Waits for the operations whose requests were freed. The other side need not call it.
    pub fn disconnect(&self) {
        let (engine, context) = (self.engine(), self.context(Channel::Messages));
        let is_busy = |endpoint: &mut Endpoint| endpoint.has_orphan(|operation| operation.envelope.context == context);
        let call = || format!("MPI_Comm_disconnect, with a freed request on {}", crate::comm::Named(context));
        engine.block(call, || (!engine.with(is_busy)).then_some(()));
        engine.forget_the_departed();
    }
}
