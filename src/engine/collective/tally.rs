//! Counts what a thread's collectives do, for the test of their growth.

use std::cell::Cell;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// The runs of posts and of takes. The pieces of one run are under way together.
    pub steps: usize,
    /// The packets written or read. Each is one cache line, apart from data that does not fit there.
    pub lines: usize,
    posting: Option<bool>,
}

thread_local!(static TALLY: Cell<Tally> = Cell::default());

pub fn count(posting: bool) {
    let Tally { steps, lines, posting: before } = TALLY.get();
    TALLY.set(Tally { steps: steps + usize::from(before != Some(posting)), lines: lines + 1, posting: Some(posting) });
}

/// What was counted since the last call.
pub fn take() -> Tally {
    TALLY.take()
}
