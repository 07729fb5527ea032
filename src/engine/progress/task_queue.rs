//! The pending non-blocking collectives, and which of them a round of progress resumes.
#![forbid(unsafe_code)]

use std::collections::VecDeque;
use std::mem;
use std::pin::Pin;

use rustc_hash::FxHashMap;

use crate::{Request, Result};

/// With more active tasks than this, a communicator's new tasks wait for its older ones.
const MAX_ACTIVE_TASKS: usize = 32;

/// A non-blocking collective.
pub struct Task {
    pub request: Request,
    pub context: u64,
    pub steps: Pin<Box<dyn Future<Output = Result<()>>>>,
}

/// The oldest task of each communicator is always active. All ranks start a communicator's collectives in the same
/// order, so that guarantees progress, and the cost of a round does not grow with the tasks behind it.
#[derive(Default)]
pub struct TaskQueue {
    active: Vec<Task>,
    /// By context, oldest first. A context that has an entry also has an active task.
    deferred: FxHashMap<u64, VecDeque<Task>>,
}

impl TaskQueue {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.active.is_empty()
    }

    pub fn push(&mut self, task: Task) {
        if let Some(queue) = self.deferred.get_mut(&task.context) {
            return queue.push_back(task);
        }
        if self.active.len() >= MAX_ACTIVE_TASKS {
            self.deferred.insert(task.context, VecDeque::new());
        }
        self.active.push(task);
    }

    /// Removes the active tasks, so that they can run with no lock held.
    pub fn take_active(&mut self) -> Vec<Task> {
        mem::take(&mut self.active)
    }

    /// Takes back those of `take_active` that are still pending.
    pub fn restore_active(&mut self, mut tasks: Vec<Task>) {
        tasks.append(&mut self.active);
        self.active = tasks;
    }

    /// Replaces a task of `context` that has completed.
    pub fn activate_next(&mut self, context: u64) {
        match self.deferred.get_mut(&context).map(VecDeque::pop_front) {
            Some(Some(task)) => self.active.push(task),
            Some(None) => _ = self.deferred.remove(&context),
            None => {}
        }
    }

    /// For a stalled rank, whose program may rely on a collective that completes before earlier ones. Returns the number
    /// of tasks that became active.
    pub fn activate_more(&mut self) -> usize {
        let previous_count = self.active.len();
        for queue in self.deferred.values_mut() {
            self.active.extend(queue.drain(..queue.len().min(MAX_ACTIVE_TASKS)));
        }
        self.active.len() - previous_count
    }
}
