//! Slots that travel back and forth between two ranks.
//!
//! Reading a packet brings its cache lines to the reader. An answer written into the same lines need not fetch them
//! first, which saves one of the two trips between cores that a packet through a ring costs. Whoever has read a shuttle
//! holds it, and may send one packet in it. A rank that holds none uses its ring.
#![forbid(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::ring::LABEL_BITS;
use crate::job::word::Word;

/// How a packet relates to the peer's packets.
#[derive(Clone, Copy)]
pub enum Rhythm {
    /// The peer is likely to answer it.
    Turns,
    /// It is likely to cross one from the peer.
    Crossing,
}

/// One side's account of the shuttles. Each rhythm's are used in rotation, so both sides know which comes next.
pub struct Shuttles {
    /// 0 or 1. Side 1 starts with the shuttle for turns, and each side with one of the others.
    side: usize,
    held: [Cell<usize>; 2],
    /// The next of the crossing shuttles to leave and to come.
    leaving: Cell<usize>,
    coming: Cell<usize>,
}

impl Shuttles {
    pub fn new(side: bool) -> Self {
        let side = usize::from(side);
        Self { side, held: [Cell::new(side), Cell::new(1)], leaving: Cell::new(0), coming: Cell::new(1) }
    }

    /// Gives up a shuttle, if this side holds one. Fill it, then `launch` it.
    #[inline(always)]
    pub fn reserve(&self, rhythm: Rhythm) -> Option<usize> {
        let held = &self.held[rhythm as usize];
        held.set(held.get().checked_sub(1)?);
        Some(match rhythm {
            Rhythm::Turns => 0,
            Rhythm::Crossing => 1 + (self.side ^ self.leaving.replace(self.leaving.get() ^ 1)),
        })
    }

    #[inline(always)]
    pub fn launch(&self, stamp: &impl Word, length: usize, label: u32) {
        stamp.set(u64::from(label) | (length as u64) << LABEL_BITS | (self.side as u64 + 1) << 62, Release);
    }

    /// A shuttle that has come with a stamp that is `due`, and that stamp. Its label and length are as in a ring's.
    #[inline(always)]
    pub fn peek<'a, W: Word + 'a>(
        &self,
        stamp: impl Fn(usize) -> &'a W,
        due: impl Fn(u64) -> bool,
    ) -> Option<(usize, u64)> {
        for (rhythm, all, shuttle) in
            [(Rhythm::Turns, 1, 0), (Rhythm::Crossing, 2, 1 + (self.side ^ self.coming.get()))]
        {
            if self.held[rhythm as usize].get() < all {
                let stamp = stamp(shuttle).get(Acquire);
                // Until the peer writes it, a shuttle that is away bears this side's mark, or none.
                if stamp >> 62 == 2 - self.side as u64 && due(stamp) {
                    return Some((shuttle, stamp));
                }
            }
        }
        None
    }

    /// Takes hold of a shuttle that has been read.
    #[inline(always)]
    pub fn release(&self, shuttle: usize) {
        let held = &self.held[shuttle.min(1)];
        held.set(held.get() + 1);
        self.coming.set(self.coming.get() ^ shuttle.min(1));
    }
}
