//! How a thread passes the time: it spins, then yields, then sleeps.
#![forbid(unsafe_code)]

use std::hint;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::hang::Moment;
use crate::Engine;
use crate::job::ballot;
use crate::job::bell;
use crate::messaging::HOLD_LIMIT;
use crate::wire::packet::Envelope;

/// Spins before the first yield, when the rank has a core to itself: some microseconds.
const SPINS: u32 = 256;
/// The spins between two rounds of progress.
const WATCH: u32 = 16;
const WINDOW_WATCH: u32 = 2;
/// The most spins for which a thread keeps away from the lock: about ten microseconds.
const LONGEST_DEFERENCE: u32 = 512;
/// The yields before a rank first reads the clock.
const UNTIMED_YIELDS: u32 = 8;
/// How long a rank yields before it sleeps.
const PATIENCE: Duration = Duration::from_millis(2);
const RATIONED_PATIENCE: Duration = Duration::from_micros(20);
const FIRST_NAP: Duration = Duration::from_micros(100);
/// Ranks that are merely slow to get their turn seldom sleep this long.
const LONG_NAP: Duration = Duration::from_millis(1);
const LONGEST_NAP: Duration = Duration::from_millis(250);
/// After this long asleep, a rank helps its sleeping senders even though other ranks are running.
pub const LONG_WAIT: Duration = Duration::from_secs(1);

pub struct Waiter<'a> {
    engine: &'a Engine,
    /// The rank's activity before the last search.
    activity: u64,
    dialogue: Option<usize>,
    spins: u32,
    yields: u32,
    clashes: u32,
    deference: u32,
    idle_since: Option<Instant>,
    nap: Option<Nap>,
}

struct Nap {
    limit: Duration,
    /// The ballot's round before the last search, once the thread has slept.
    round: Option<u32>,
    noted: Option<Moment>,
}

impl<'a> Waiter<'a> {
    #[inline]
    pub fn new(engine: &'a Engine) -> Self {
        engine.block.presence.0.attending.store(true, Relaxed);
        let (activity, dialogue) = engine.with(|endpoint| {
            endpoint.count_wait();
            (endpoint.activity, endpoint.dialogue())
        });
        if engine.cores.crowded() {
            engine.cores.note_wait(dialogue);
        }
        Self {
            engine,
            activity,
            dialogue,
            spins: 0,
            yields: 0,
            clashes: engine.lock.clashes(),
            deference: 0,
            idle_since: None,
            nap: None,
        }
    }

    /// Reads a packet that is there already. Says whether that makes a round of progress needless.
    #[inline]
    pub fn glance(&mut self) -> bool {
        self.engine.with(|endpoint| endpoint.read_first(1))
    }

    /// Passes some time after a search that did not find what `call` waits for. The result is as for `glance`.
    #[inline]
    pub fn rest(&mut self, call: &dyn Fn() -> String) -> bool {
        let engine = self.engine;
        if engine.lock.clashes() != self.clashes {
            self.stand_back();
        }
        let activity = engine.with(|endpoint| endpoint.activity);
        if activity != self.activity || engine.serve_windows() {
            (self.activity, self.spins, self.yields, self.idle_since) = (activity, 0, 0, None);
            if self.nap.take().is_some() {
                bell::wake(&engine.me.segment, engine.block);
            }
        } else if self.should_spin() {
            // A batch for a window is no packet, so a rank that may get one looks up more often.
            let spins = if engine.windows.get().is_some() { WINDOW_WATCH } else { WATCH };
            self.spins += spins;
            return engine.with(|endpoint| endpoint.read_first(spins));
        } else if self.yields < UNTIMED_YIELDS && !engine.cores.rationed {
            self.yields += 1;
            engine.cores.give_way();
        } else {
            self.yield_or_sleep(call);
        }
        false
    }

    /// Leaves the lock to the rank's other threads for a while. The longer this wait has been in their way, the less
    /// likely it is to end soon.
    #[cold]
    fn stand_back(&mut self) {
        self.deference = LONGEST_DEFERENCE.min(2 * self.deference + 1);
        (0..self.deference).for_each(|_| hint::spin_loop());
        self.clashes = self.engine.lock.clashes();
    }

    #[inline]
    fn should_spin(&self) -> bool {
        let cores = &self.engine.cores;
        if !cores.crowded() {
            return self.spins < SPINS;
        }
        // Two ranks in a dialogue do best to run at once, so one of them keeps its core until the other's turn comes.
        self.dialogue.is_some_and(|partner| {
            let partner = self.engine.me.segment.block(partner);
            self.spins < SPINS && (cores.runs_beside(partner) || cores.should_await(partner))
        })
    }

    #[inline(never)]
    fn yield_or_sleep(&mut self, call: &dyn Fn() -> String) {
        let (engine, now) = (self.engine, Instant::now());
        let idle = now - *self.idle_since.get_or_insert(now);
        if idle < if engine.cores.rationed { RATIONED_PATIENCE } else { PATIENCE } {
            return engine.cores.give_way();
        }
        let segment = &engine.me.segment;
        let ballot = &segment.header().ballot;
        let newly_armed = bell::arm(engine.me);
        let Some(nap) = self.nap.as_mut().filter(|_| !newly_armed) else {
            ballot::reopen(ballot);
            self.nap = Some(Nap { limit: FIRST_NAP, round: None, noted: None });
            return;
        };
        if let Some(round) = nap.round {
            let stalled = bell::all_asleep(segment);
            let stuck = |process| {
                stalled
                    || process == engine.rank()
                    || idle > LONG_WAIT && segment.block(process).asleep.load(Relaxed) != 0
            };
            let activity = engine.with(|endpoint| {
                endpoint.buffer_blocked_sends(stuck);
                endpoint.unblock_collective_senders(if stalled { usize::MAX } else { HOLD_LIMIT }, stuck);
                if (stalled || idle > LONG_WAIT) && endpoint.activity == self.activity {
                    endpoint.activity += endpoint.tasks.activate_more() as u64;
                }
                endpoint.activity
            });
            if activity != self.activity {
                return;
            }
            if stalled {
                let moment = (activity, round);
                if nap.noted.replace(moment) != Some(moment) {
                    engine.note_stuck(moment, &(call() + &engine.describe_unmatched_call(&Envelope::default())));
                }
                engine.vote(moment);
            }
        }
        engine.cores.sleep(nap.limit >= LONG_NAP, || bell::sleep(engine.me, nap.limit));
        nap.limit = LONGEST_NAP.min(nap.limit * 2);
        nap.round = Some(ballot::round(ballot));
    }
}

impl Drop for Waiter<'_> {
    #[inline]
    fn drop(&mut self) {
        self.engine.block.presence.0.attending.store(false, Relaxed);
        if self.nap.is_some() {
            // The thread no longer counts as stuck.
            self.engine.with(|endpoint| endpoint.activity += 1);
            bell::wake(&self.engine.me.segment, self.engine.block);
        }
    }
}
