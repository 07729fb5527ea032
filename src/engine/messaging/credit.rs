//! The bounds on data that waits for a receive.

use std::sync::atomic::Ordering::Relaxed;

use crate::job::layout::Block;

/// Past this much unexpected data, a rank's senders stop sending eagerly.
pub const EAGER_HOLD: usize = 32 << 20;
/// The most that a rank holds to let blocked standard sends go on.
pub const HOLD_LIMIT: usize = 256 << 20;

/// The unexpected data that a rank holds.
pub struct Credit {
    block: &'static Block,
    held: usize,
    allowance: usize,
    congested: bool,
}

impl Credit {
    pub fn new(block: &'static Block) -> Self {
        Self { block, held: 0, allowance: EAGER_HOLD, congested: false }
    }

    #[inline]
    pub fn hold(&mut self, bytes: usize) {
        self.held += bytes;
        if self.held > self.allowance && !self.congested {
            self.signal(true);
        }
    }

    #[inline]
    pub fn release(&mut self, bytes: usize) {
        self.held -= bytes;
        if self.held < EAGER_HOLD / 2 {
            self.allowance = EAGER_HOLD;
            if self.congested {
                self.signal(false);
            }
        }
    }

    /// Says whether a blocked send of `bytes` may be buffered. If so, the sends after it may go eagerly again.
    pub fn extend(&mut self, bytes: usize) -> bool {
        let fits = self.held.saturating_add(bytes) <= HOLD_LIMIT;
        if fits && self.congested {
            self.allowance = HOLD_LIMIT;
            self.signal(false);
        }
        fits
    }

    #[cold]
    fn signal(&mut self, congested: bool) {
        self.congested = congested;
        self.block.congested.store(congested, Relaxed);
    }
}
