//! Notices: a short piece that a rank writes once, in its own block, for all the other members of a team to read.
//!
//! They serve a *muster*, a blocking step in which each member waits for all. No reader acknowledges a notice. A rank
//! has two places for each level and uses them in turn: whoever has joined the later muster is done with the earlier.
//! When the communicator changes, the rank asks its readers' blocks instead. If the place is not free, it sends
//! packets.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::fence;

use super::packet::Envelope;
use crate::buffer::View;
use crate::job::Member;
use crate::job::bell;
use crate::job::layout::{NOTICE_BYTES, NOTICE_LEVELS, Notice};
use crate::job::segment::Segment;

/// What a rank with several threads says that it attends, because it may be in any number of musters.
const ANY: u64 = u64::MAX;

impl Notice {
    #[inline(always)]
    pub fn data(&self) -> View<'_> {
        // SAFETY: the bytes are atomics, which their owner writes only when no rank is left to read them.
        unsafe { View::raw(self.data.as_ptr().cast_mut().cast(), NOTICE_BYTES) }
    }

    /// The envelope, if the notice bears `stamp`. Its owner may be rewriting one that is for other ranks.
    #[inline(always)]
    fn read(&self, stamp: u64) -> Option<Envelope> {
        if self.stamp.load(Acquire) != stamp {
            return None;
        }
        let [first, second, third] = &self.envelope;
        let words = [first.load(Relaxed), second.load(Relaxed), third.load(Relaxed)];
        fence(Acquire);
        (self.stamp.load(Relaxed) == stamp).then(|| Envelope::unpack(words))
    }
}

/// The notice of `process` at one level for the collective that `stamp` and `context` name.
#[inline(always)]
pub fn find(
    segment: &Segment,
    process: u16,
    level: usize,
    stamp: u64,
    context: u64,
) -> Option<(Envelope, &'static Notice)> {
    let found = |notice: &'static Notice| Some((notice.read(stamp).filter(|it| it.context == context)?, notice));
    let [first, second] = &segment.block(process.into()).notices[level];
    found(first).or_else(|| found(second))
}

#[derive(Clone, Copy, Default)]
struct Place {
    stamp: u64,
    context: u64,
    readers: [u16; 8],
    count: usize,
}

/// A rank's account of its own notices.
#[derive(Default)]
pub struct Notices {
    places: [[Place; 2]; NOTICE_LEVELS],
    latest: [usize; NOTICE_LEVELS],
    /// The collective that has begun and not ended well, or 0.
    attending: u64,
    /// A collective failed, so some reader may never say that it is done.
    broken: bool,
    pub musters: u32,
}

impl Notices {
    /// Says that this rank may read notices with this stamp. It must do so before it sends its own piece.
    #[inline(always)]
    pub fn attend(&mut self, me: &Member, stamp: u64, multiple: bool) {
        self.musters = self.musters.wrapping_add(1);
        self.broken |= multiple || (self.attending != 0 && self.attending != stamp);
        self.attending = stamp;
        me.segment.block(me.rank).muster.0.store(if multiple { ANY } else { stamp }, Release);
    }

    #[inline(always)]
    pub fn leave(&mut self, me: &Member, multiple: bool) {
        self.attending = 0;
        me.segment.block(me.rank).muster.0.store(if multiple { ANY } else { 0 }, Release);
    }

    /// Writes a notice for the muster that this rank attends, unless its place may still be read.
    #[inline(always)]
    pub fn pin(&mut self, me: &Member, level: usize, envelope: &Envelope, readers: &[u16], data: View) -> bool {
        let side = self.latest[level] ^ 1;
        let (older, newer) = (&self.places[level][side], &self.places[level][side ^ 1]);
        let is_done =
            |&reader: &u16| ![older.stamp, ANY].contains(&me.segment.block(reader.into()).muster.0.load(Acquire));
        if self.broken || (older.context != newer.context && !older.readers[..older.count].iter().all(is_done)) {
            return false;
        }
        let notice = &me.segment.block(me.rank).notices[level][side];
        notice.stamp.store(0, Relaxed);
        fence(Release);
        notice.data().fill(data);
        notice.envelope.iter().zip(envelope.pack()).for_each(|(word, value)| word.store(value, Relaxed));
        notice.stamp.store(self.attending, Release);
        let place = &mut self.places[level][side];
        (self.latest[level], place.stamp, place.context, place.count) =
            (side, self.attending, envelope.context, readers.len());
        for (entry, &reader) in place.readers.iter_mut().zip(readers) {
            *entry = reader;
            bell::wake(&me.segment, me.segment.block(reader.into()));
        }
        true
    }
}
