//! All that a frequent call looks up by index. It is one static, so that one register reaches every part of it.
//!
//! It starts as zeros, so it never moves and costs memory only where it is touched.

use std::cell::UnsafeCell;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU64};

use crate::backend::{self, Ranks, Word};

/// The predefined handles are below this, and are their own indices.
pub const PREDEFINED: usize = 0x400;

/// The kinds of handle that have a table. Each one's number is the tag of its handles.
#[derive(Clone, Copy)]
pub enum Kind {
    Errhandler = 1,
    Comm,
    Group,
    Message,
    Win,
    File,
    Info,
    Keyval,
    Op,
    Datatype,
    Session,
}

impl Kind {
    /// The power of two of each table's largest size, by tag.
    const BITS: [usize; 12] = [0, 18, 16, 20, 18, 16, 16, 18, 18, 20, 21, 16];

    pub const fn size(self) -> usize {
        1 << Self::BITS[self as usize]
    }

    /// The part of the columns of [`Lookup`] that holds its first block.
    pub const fn rows(self) -> Range<usize> {
        (self as usize - 1) * BLOCK_ROWS..self as usize * BLOCK_ROWS
    }
}

/// A table grows by blocks of this many rows. The first is static, and a handle's low 16 bits index it.
pub const BLOCK_ROWS: usize = 1 << u16::BITS;
const ROWS: usize = (Kind::BITS.len() - 1) * BLOCK_ROWS;

#[repr(transparent)]
pub struct Cell<T>(UnsafeCell<T>);

// SAFETY: a cell is written only as its handle is made or freed, under its table's lock, or as MPI starts. The standard
// forbids the calls that would read it at those moments.
unsafe impl<T: Send + Sync> Sync for Cell<T> {}

impl<T> Cell<T> {
    pub(super) const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub(super) fn get(&self) -> &T {
        // SAFETY: see `Sync` above.
        unsafe { &*self.0.get() }
    }

    pub(super) fn replace(&self, value: T) -> T {
        // SAFETY: see `Sync` above.
        unsafe { self.0.get().replace(value) }
    }

    pub(super) fn address(&self) -> *mut T {
        self.0.get()
    }
}

pub struct Lookup {
    ranks: Cell<Ranks>,
    /// For each predefined datatype, a bit for each predefined operation that the backend is known to get right.
    pub trusted: [AtomicU64; PREDEFINED],
    /// For a datatype's low bits, a bit for each size of Fortran element that may be of the wrong kind for it.
    pub suspects: [AtomicU8; 1 << u16::BITS],
    pub(super) handles: [Cell<usize>; ROWS],
    pub(super) natives: [Cell<Word>; ROWS],
}

pub static LOOKUP: Lookup = Lookup {
    ranks: Cell::new(Ranks::ZEROS),
    trusted: [const { AtomicU64::new(0) }; _],
    suspects: [const { AtomicU8::new(0) }; _],
    handles: [const { Cell::new(0) }; _],
    natives: [const { Cell::new(0) }; _],
};

/// Copies the special ranks of the backend that has just been activated.
pub fn learn_ranks() {
    LOOKUP.ranks.replace(backend::active().ranks_to_native);
}

#[inline(always)]
pub fn native_rank(rank: i32) -> i32 {
    LOOKUP.ranks.get().translate(rank)
}
