//! The progress engine. Messages have no helper thread: whichever thread waits or tests moves all of its rank's.

mod cores;
mod hang;
mod home;
mod task_queue;
mod waiter;

use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

pub use cores::Cores;
pub use hang::Quiet;
pub use task_queue::{Task, TaskQueue};
use waiter::{LONG_WAIT, Waiter};

use crate::messaging::{EAGER_HOLD, Endpoint, HOLD_LIMIT, Role};
use crate::{Engine, Receipt, Status};

/// About a microsecond.
const VIGIL: u32 = 48;
/// About as long as a receiver takes to read a full ring.
const ROOM_PATIENCE: Duration = Duration::from_micros(20);
const SENDS_PER_LOOK: usize = 128;
/// Once sends queue, one in this many makes a round of progress.
const QUEUED_PER_ROUND: usize = 32;
/// A rank with a core to itself yields once in this many idle tests, in case the machine is busy.
const POLLS_PER_YIELD: u32 = 1 << 10;
/// A rank that only ever tests never sleeps, so after this many idle tests it takes its senders to be stuck.
const POLLS_PER_STALL: u32 = 1 << 16;

/// Runs a collective until it has to wait. Nothing wakes it: it is simply run again.
#[inline(always)]
pub fn resume<T>(steps: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match steps.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

impl Endpoint {
    /// Nothing proves that a polling rank waits for its blocked senders. So beyond [`EAGER_HOLD`] it accepts more of their
    /// data only slowly, and beyond [`HOLD_LIMIT`] only while a collective of its own may depend on that.
    #[cold]
    fn handle_polling_stall(&mut self) {
        let mut max_bytes = EAGER_HOLD;
        if self.last_overcommit.elapsed() > LONG_WAIT {
            self.last_overcommit = Instant::now();
            self.tasks.activate_more();
            max_bytes = if self.tasks.is_empty() { HOLD_LIMIT } else { usize::MAX };
        }
        self.unblock_collective_senders(max_bytes, |_| true);
    }
}

impl Engine {
    /// One round of progress, for a call that does not block.
    pub fn poll(&self) {
        let before = self.with(|endpoint| endpoint.activity);
        self.advance();
        let idle = self.with(|endpoint| {
            endpoint.idle_polls = if endpoint.activity == before { endpoint.idle_polls.wrapping_add(1) } else { 0 };
            if endpoint.idle_polls % POLLS_PER_STALL == POLLS_PER_STALL - 1 {
                endpoint.handle_polling_stall();
            }
            endpoint.idle_polls
        });
        if idle > 0 && (self.cores.crowded() || idle.is_multiple_of(POLLS_PER_YIELD)) {
            self.cores.give_way();
        }
    }

    /// Now and then in a flood of sends, relieves this rank's own rings, or a peer that floods it back would stand still.
    #[inline(always)]
    pub(crate) fn pace(&self, sent: Receipt) {
        if sent.number().is_multiple_of(SENDS_PER_LOOK) {
            self.relieve();
        }
    }

    #[cold]
    #[inline(never)]
    fn relieve(&self) {
        self.with(|endpoint| endpoint.read_full_rings());
    }

    /// Gives a receiver a moment to empty a full ring, since a send that has to queue costs several times as much. This
    /// rank reads its own rings meanwhile, in case the receiver is doing the same.
    pub(crate) fn make_room(&self, process: usize, length: usize) {
        let mut start = None;
        while let Some(queued) = self.with(|endpoint| endpoint.jam(process, length)) {
            if queued > 0 {
                if queued.is_multiple_of(QUEUED_PER_ROUND) {
                    self.advance();
                }
                break;
            }
            let now = Instant::now();
            if now - *start.get_or_insert(now) > ROOM_PATIENCE {
                break;
            }
            self.advance();
            if self.cores.crowded() {
                self.cores.give_way();
            }
        }
    }

    /// How many times a blocking call may look for its own packet before it starts to wait in earnest.
    #[inline(always)]
    pub(crate) fn vigil(&self) -> u32 {
        if self.cores.crowded() { self.crowded_vigil() } else { VIGIL }
    }

    #[inline(never)]
    fn crowded_vigil(&self) -> u32 {
        let partner = self.with(|endpoint| endpoint.dialogue());
        let beside = partner.is_some_and(|partner| self.cores.runs_beside(self.me.segment.block(partner)));
        if beside { VIGIL } else { 1 }
    }

    /// Makes progress until `ready` gives a value. `call` says what is awaited, should the job hang.
    #[inline(always)]
    pub(crate) fn block<T>(&self, call: impl Fn() -> String, mut ready: impl FnMut() -> Option<T>) -> T {
        if let Some(value) = ready() {
            return value;
        }
        // It must not be moved: the copy would wait until the packets just written had left the core.
        let waiter = &mut Waiter::new(self);
        let mut advanced = waiter.glance();
        loop {
            if !advanced {
                self.advance();
            }
            if let Some(value) = ready() {
                return value;
            }
            advanced = waiter.rest(&call);
        }
    }

    #[inline]
    pub(crate) fn advance(&self) {
        let has_tasks = self.with(|endpoint| {
            endpoint.exchange_packets();
            !endpoint.tasks.is_empty()
        });
        if has_tasks {
            self.run_tasks(self.with(|endpoint| endpoint.tasks.take_active()));
        }
    }

    /// Runs tasks with no lock held, because they call users' operations, and keeps those that are not done.
    #[inline(never)]
    pub(crate) fn run_tasks(&self, mut tasks: Vec<Task>) {
        tasks.retain_mut(|task| {
            let Some(result) = resume(task.steps.as_mut()) else { return true };
            self.with(|endpoint| {
                endpoint.operation(task.request).role =
                    Role::Ended(Box::new(Status { error: result.err(), ..Status::EMPTY }));
                endpoint.complete(task.request);
                endpoint.tasks.activate_next(task.context);
            });
            false
        });
        self.with(|endpoint| endpoint.tasks.restore_active(tasks));
    }
}
