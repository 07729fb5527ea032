//! The vote that a job hangs.
//!
//! A rank that has done anything opens a new round before it votes, which voids all votes. It votes in a round only if
//! it looked for work after the round opened, and found none. So a unanimous round proves that nothing can move: the
//! first rank to act after its vote would need a packet sent by a rank that had acted after its own.
#![forbid(unsafe_code)]

use std::sync::atomic::Ordering::{AcqRel, Acquire};

use super::word::Word;

/// The word holds the votes, then the processes that have left less those that were spawned, which wraps, then the
/// round.
const VOTES: u64 = 0xffff;
const EXCUSED: u32 = 16;
const ROUND: u32 = 32;

/// Applies `change` unless it declines, and gives the new value.
fn update(ballot: &impl Word, change: impl Fn(u64) -> Option<u64>) -> Option<u64> {
    loop {
        let old = ballot.get(Acquire);
        let new = change(old)?;
        if ballot.replace(old, new, AcqRel) {
            return Some(new);
        }
    }
}

fn next_round(word: u64) -> u64 {
    (word & !VOTES).wrapping_add(1 << ROUND)
}

pub fn round(ballot: &impl Word) -> u32 {
    (ballot.get(Acquire) >> ROUND) as u32
}

pub fn reopen(ballot: &impl Word) {
    update(ballot, |word| Some(next_round(word)));
}

/// Changes the number of processes whose votes are needed.
pub fn enrol(ballot: &impl Word, change: i16) {
    update(ballot, |word| {
        let excused = ((word >> EXCUSED) as i16).wrapping_sub(change) as u16;
        Some(next_round(word) & !(VOTES << EXCUSED) | u64::from(excused) << EXCUSED)
    });
}

/// Casts a rank's one vote in `round`, unless that round is over. Gives the votes so far, and whether they are all.
/// `ranks` is the number that the job started with.
pub fn vote(ballot: &impl Word, round: u32, ranks: usize) -> Option<(u64, bool)> {
    let word = update(ballot, |word| ((word >> ROUND) as u32 == round).then_some(word + 1))?;
    Some((word & VOTES, (word as u16).wrapping_add((word >> EXCUSED) as u16) == ranks as u16))
}
