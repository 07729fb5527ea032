//! Memory that messages are read from and written to. Every copy of data in the engine happens here.

mod scratch;

use std::cell::UnsafeCell;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

pub use scratch::Scratch;

use crate::datatype::{Datatype, copy_run, copy_uncached};

/// The bytes of scattered data that are packed at a time.
const STAGE: usize = 16 << 10;
/// A copy must be longer than this to gain from being one block.
const BLOCK: usize = 2 << 10;

/// Whether what is written stays in the writer's caches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stores {
    Cached,
    /// It goes to main memory, if it is written to one run and the processor can do that.
    Uncached,
}

/// The items of a send or a receive.
#[derive(Clone)]
pub struct Buffer {
    base: *mut u8,
    length: usize,
    backing: Backing,
}

#[derive(Clone)]
enum Backing {
    Run,
    Scattered(Datatype),
    Heap { _owner: Arc<[MaybeUninit<UnsafeCell<u128>>]> },
}

// SAFETY: whoever makes a buffer lends its memory to the operation, whichever thread then moves the data.
unsafe impl Send for Buffer {}

impl Buffer {
    pub const EMPTY: Self = Self { base: ptr::dangling_mut(), length: 0, backing: Backing::Run };

    /// # Safety
    /// Until the operation that is given this buffer completes, the items must be readable, or writable if it
    /// receives, and nothing else may write them.
    #[inline]
    pub unsafe fn new(base: *const u8, count: usize, datatype: &Datatype) -> Self {
        let (base, length) = (base.cast_mut(), count.saturating_mul(datatype.size()));
        match datatype.run(count) {
            Some(offset) => Self { base: base.wrapping_offset(offset), length, backing: Backing::Run },
            None => Self { base, length, backing: Backing::Scattered(datatype.clone()) },
        }
    }

    /// Memory of the engine's own, aligned for any element, to be written before it is read.
    pub(crate) fn heap(length: usize) -> Self {
        let owner = Arc::<[UnsafeCell<u128>]>::new_uninit_slice(length.div_ceil(size_of::<u128>()));
        Self { base: owner.as_ptr().cast_mut().cast(), length, backing: Backing::Heap { _owner: owner } }
    }

    /// Lets go of the items, and of what was kept alive for them.
    #[inline]
    pub(crate) fn release(&mut self) {
        self.length = 0;
        if !self.is_run() {
            *self = Self::EMPTY;
        }
    }

    /// Whether it is the program's memory, in one run.
    #[inline(always)]
    pub(crate) fn is_run(&self) -> bool {
        matches!(self.backing, Backing::Run)
    }

    pub(crate) fn to_truncated(&self, length: usize) -> Self {
        Self { length: length.min(self.length), ..self.clone() }
    }

    pub(crate) fn copy_of(data: View) -> Self {
        let copy = Self::heap(data.len());
        copy.view().fill(data);
        copy
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        let layout = if let Backing::Scattered(datatype) = &self.backing { Some(datatype) } else { None };
        View { base: self.base, start: 0, length: self.length, layout }
    }
}

/// Bytes that lie together. With nothing to keep alive or to decode, they pass through a call in two registers.
#[derive(Clone, Copy)]
pub struct Run {
    base: *mut u8,
    length: usize,
}

impl Run {
    /// # Safety
    /// As for [`Buffer::new`].
    #[inline(always)]
    pub unsafe fn new(base: *mut u8, length: usize) -> Self {
        Self { base, length }
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.length
    }

    #[inline(always)]
    pub(crate) fn part(self, start: usize, length: usize) -> Self {
        assert!(start <= self.length && length <= self.length - start);
        Self { base: self.base.wrapping_add(start), length }
    }

    #[inline(always)]
    pub(crate) fn view(self) -> View<'static> {
        View { base: self.base, start: 0, length: self.length, layout: None }
    }
}

impl From<Run> for Buffer {
    #[inline(always)]
    fn from(Run { base, length }: Run) -> Self {
        Self { base, length, backing: Backing::Run }
    }
}

/// A range of the packed bytes of some memory.
#[derive(Clone, Copy)]
pub struct View<'a> {
    base: *mut u8,
    start: usize,
    length: usize,
    layout: Option<&'a Datatype>,
}

impl<'a> View<'a> {
    pub const EMPTY: Self = Self { base: ptr::dangling_mut(), start: 0, length: 0, layout: None };

    /// # Safety
    /// The bytes must be valid for `'a`, and not be written by anything else while the view is used.
    #[inline]
    pub unsafe fn raw(base: *mut u8, length: usize) -> Self {
        Self { base, start: 0, length, layout: None }
    }

    #[inline]
    pub fn words(words: &'a mut [u64]) -> Self {
        Self { base: words.as_mut_ptr().cast(), start: 0, length: size_of_val(words), layout: None }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.length
    }

    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.length);
        Self { start: self.start + range.start, length: range.end - range.start, ..self }
    }

    /// What there is of the `length` bytes from `start` on.
    #[inline]
    pub fn clip(self, start: usize, length: usize) -> Self {
        let start = start.min(self.length);
        Self { start: self.start + start, length: length.min(self.length - start), ..self }
    }

    /// A copy to pass to a function that is not inlined. That takes its address, which would keep this one in memory.
    #[inline(always)]
    pub fn copied(self) -> Self {
        Self { base: self.base, start: self.start, length: self.length, layout: self.layout }
    }

    /// Where the bytes are, if they are one run.
    #[inline]
    pub fn address(self) -> Option<*mut u8> {
        self.layout.is_none().then(|| self.base.wrapping_add(self.start))
    }

    #[inline]
    pub fn is(self, other: View) -> bool {
        self.base.wrapping_add(self.start) == other.base.wrapping_add(other.start)
    }

    /// Whether the views are known to share memory: as contiguous ranges, or as the same items of one datatype.
    #[inline]
    pub fn overlaps(self, other: View) -> bool {
        match (self.layout, other.layout, self.address().zip(other.address())) {
            (.., Some((first, second))) => {
                first < second.wrapping_add(other.length) && second < first.wrapping_add(self.length)
            }
            (Some(first), Some(second), _) => self.is(other) && first.is_same_object(second),
            _ => false,
        }
    }

    /// # Safety
    /// The same items must be valid `offset` bytes further on.
    #[inline(always)]
    pub unsafe fn shifted(self, offset: isize) -> Self {
        Self { base: self.base.wrapping_offset(offset), ..self }
    }

    /// # Safety
    /// As for [`Buffer::new`]. If the items are scattered, the view must start with the first.
    pub unsafe fn keep(self) -> Buffer {
        let backing = self.layout.map_or(Backing::Run, |datatype| Backing::Scattered(datatype.clone()));
        Buffer { base: self.base.wrapping_add(self.start), length: self.length, backing }
    }

    /// Fills this view, unless the data is in place.
    #[inline(always)]
    pub fn set_to(self, from: View) {
        if !self.is(from) {
            self.fill(from);
        }
    }

    /// Copies as much of `from` as fits.
    #[inline(always)]
    pub fn fill(self, from: View) {
        let length = self.length.min(from.length);
        match (from.address(), self.address()) {
            // SAFETY: both views are valid for `length` bytes. A user may pass one array as both.
            (Some(from), Some(to)) => unsafe { copy_run(from, to, length) },
            // Copies, so that the views stay in registers on the other path.
            _ => Self { length, ..self }.fill_scattered(View { length, ..from }),
        }
    }

    /// The same for memory that this core may not have in its cache, with a choice of `stores`.
    #[inline(always)]
    pub fn store(self, from: View, stores: Stores) {
        if stores == Stores::Cached && from.layout.is_none() {
            self.fill(from);
        } else {
            self.clip(0, from.length).store_with_care(from.copied(), stores);
        }
    }

    #[inline(never)]
    fn store_with_care(self, from: View, stores: Stores) {
        match (from.address(), self.address()) {
            // SAFETY: both are valid for that many bytes.
            (Some(from), Some(to)) => unsafe { copy_uncached(from, to, self.length) },
            (None, Some(_)) if stores == Stores::Uncached || from.gains_from_stage(self.length, BLOCK) => {
                self.fill_staged(from, stores);
            }
            _ => self.fill(from),
        }
    }

    /// A block copy fetches many lines from another core at once, and writes whole ones without fetching them, where a
    /// loop over scattered items would wait for each few in turn. Evenly spaced runs of the `least` length do as well.
    #[inline(always)]
    fn gains_from_stage(self, length: usize, least: usize) -> bool {
        length > BLOCK && self.layout.and_then(Datatype::even_run).is_none_or(|run| run < least)
    }

    #[inline(never)]
    fn fill_scattered(self, from: View) {
        let length = self.length;
        // SAFETY: each view is valid for `length` packed bytes from its start, in its layout.
        unsafe {
            match (from.layout, self.layout) {
                (Some(layout), None) => layout.pack(from.base, from.start, self.base.add(self.start), length),
                (None, Some(layout)) if !self.gains_from_stage(length, 0) => {
                    layout.unpack(self.base, self.start, from.base.add(from.start), length);
                }
                _ => self.fill_staged(from, Stores::Cached),
            }
        }
    }

    /// Goes by way of the stack.
    #[inline(never)]
    fn fill_staged(self, from: View, stores: Stores) {
        let length = self.length;
        let mut stage = MaybeUninit::<[u128; STAGE / size_of::<u128>()]>::uninit();
        let stage = stage.as_mut_ptr().cast::<u8>();
        for done in (0..length).step_by(STAGE) {
            let (from, to, length) = (from.clip(done, STAGE), self.clip(done, STAGE), STAGE.min(length - done));
            // SAFETY: each view is valid for `length` packed bytes from its start, in its layout, and so is the stage.
            unsafe {
                match from.layout {
                    Some(layout) => layout.pack(from.base, from.start, stage, length),
                    None => ptr::copy_nonoverlapping(from.base.add(from.start), stage, length),
                }
                match to.layout {
                    Some(layout) => layout.unpack(to.base, to.start, stage, length),
                    None => to.store(View::raw(stage, length), stores),
                }
            }
        }
    }
}
