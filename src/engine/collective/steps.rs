//! The steps that collectives are written in: a rank posts a piece to some readers, or takes one from a peer.
#![forbid(unsafe_code)]

use std::mem;
use std::ops::RangeInclusive;

use macro_rules_attribute::apply;

use super::{Exchange, both_forms};
use crate::Result;
use crate::buffer::{Scratch, Stores, View};
use crate::messaging::Content;
use crate::wire::packet::{Envelope, Kind, Words};
use crate::wire::pool::Lease;

/// Up to these lengths, a copy in a packet costs less than a buffer of the pool: for one reader, and for several.
pub const PACKET: usize = 8 << 10;
const UNSHARED: usize = 1 << 10;

/// How a long piece should travel.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Way {
    #[default]
    Usual,
    /// In a pool, from which its reader can forward it with no copy.
    Onward,
    /// In a packet if the pool is full. That is for a rank with more readers than buffers, who may be slow to run.
    Hasty,
}

/// How far a post has come.
#[derive(Default)]
pub struct Posting {
    served: usize,
    sent: usize,
    pub way: Way,
    pooled: Option<Words>,
}

#[inline(always)]
fn is_short(readers: &[u16], data: View) -> bool {
    data.len() <= UNSHARED || (data.len() <= PACKET && readers.len() == 1)
}

#[apply(both_forms)]
impl Exchange<'_> {
    /// Gives a piece to each of `readers`. The data may change as soon as this returns.
    #[inline(always)]
    pub(super) async fn post(&mut self, readers: &[u16], data: View<'_>) {
        let served = if is_short(readers, data) { self.send(readers, Kind::Piece, data) } else { 0 };
        if served < readers.len() {
            self.post_slowly(&readers[served..], data.copied()).await;
        }
    }

    /// Shows `consume` the next piece that `process` posts to this rank, which has `length` bytes.
    #[inline(always)]
    pub(super) async fn take(&mut self, process: u16, length: usize, mut consume: impl FnMut(View)) -> Result<()> {
        if let Some(data) = self.notice(process) {
            #[cfg(test)]
            super::tally::count(false);
            consume(data.clip(0, length));
            return Ok(());
        }
        let in_place = !self.detached && self.mustering.is_none();
        // A reference to `consume` would be called through a function that is not inlined.
        #[allow(clippy::redundant_closure)]
        if in_place
            && self.use_piece(
                process,
                self.spins(length),
                length..=length,
                #[inline(always)]
                |piece| consume(piece),
            )
        {
            return Ok(());
        }
        let piece = self.hold(process, Some(length), !in_place && self.mustering.is_none()).await?;
        consume(piece.view());
        self.recycle(piece);
        Ok(())
    }

    #[inline(always)]
    pub(super) async fn take_into(&mut self, process: u16, place: View<'_>) -> Result<()> {
        self.take(
            process,
            place.len(),
            #[inline(always)]
            move |piece| place.fill(piece),
        )
        .await
    }

    /// Takes a piece to keep, or to change if no other rank reads it. With no `length`, the sender's total gives it.
    /// A step that has already spun for the piece is not `fresh`.
    #[inline(never)]
    pub(super) async fn hold(&mut self, process: u16, length: Option<usize>, fresh: bool) -> Result<Content> {
        let mut spins = if fresh { self.spins(length.unwrap_or(0)) } else { 1 };
        if let (Some(length @ ..=PACKET), true) = (length, fresh) {
            let copy = Scratch::new(length);
            if self.fill_at_once(process, mem::replace(&mut spins, 1), copy.view()) {
                return Ok(Content::Copied(copy));
            }
        }
        let (mut whole, mut done) = (None, 0);
        loop {
            let (theirs, content) = self.until(|this| this.next_piece(process, mem::replace(&mut spins, 1))).await;
            if length.is_none() {
                self.envelope.total = theirs.total;
            }
            let (length, most) = (length.unwrap_or(theirs.total), self.piece());
            if theirs != self.envelope || content.view().len() != most.min(length - done) {
                return Err(self.reject_fragment(process, theirs, content));
            }
            if length <= most {
                return Ok(content);
            }
            whole.get_or_insert_with(|| Scratch::new(length)).view().clip(done, most).fill(content.view());
            done += most;
            if let Some(whole) = whole.take_if(|_| done >= length) {
                return Ok(Content::Copied(whole));
            }
        }
    }

    /// Posts a piece that this rank alone holds, with no copy if it lies in a pool.
    pub(super) async fn forward(&mut self, readers: &[u16], piece: Content) {
        let Content::Pooled(loan) = piece else { return self.post_onward(readers, piece.view()).await };
        let mut posting = Posting { pooled: Some(loan.pass_on(readers.len())), ..Posting::default() };
        self.until(|this| this.try_post(&mut posting, readers, View::EMPTY).then_some(())).await;
    }

    /// Posts a piece that its reader will forward.
    pub(super) async fn post_onward(&mut self, readers: &[u16], data: View<'_>) {
        let mut posting = Posting { way: Way::Onward, ..Posting::default() };
        self.until(|this| this.try_post(&mut posting, readers, data).then_some(())).await;
    }

    #[inline(never)]
    async fn post_slowly(&mut self, readers: &[u16], data: View<'_>) {
        let mut posting = Posting::default();
        self.until(|this| this.try_post(&mut posting, readers, data).then_some(())).await;
    }
}

impl<const BLOCKING: bool> Exchange<'_, BLOCKING> {
    /// Whether two ranks that run at once are alone in the call. Their barges then serve better than a pool.
    pub(super) fn is_intimate(&self) -> bool {
        self.comm.peers() <= 2 && self.comm.size() <= 2 && !self.detached && self.spins(0) > 1
    }

    /// Whether `length` bytes for a process should go by way of main memory.
    pub(super) fn is_distant(&self, process: u16, length: usize) -> bool {
        self.engine.with(|endpoint| endpoint.prepare(process.into(), length)) == Stores::Uncached
    }

    /// Sends a packet to each reader in turn, for as long as they have room, and says how many had.
    #[inline(always)]
    pub(super) fn send(&self, readers: &[u16], kind: Kind, data: View) -> usize {
        self.engine.with(
            #[inline(always)]
            |endpoint| {
                for (served, &reader) in readers.iter().enumerate() {
                    if !endpoint.send_piece(reader.into(), kind, self.rhythm, &self.envelope, data) {
                        return served;
                    }
                    #[cfg(test)]
                    super::tally::count(true);
                }
                readers.len()
            },
        )
    }

    /// Goes on with a post, and says whether it is done. A piece that no buffer can hold goes as a run of packets.
    #[inline(never)]
    pub(super) fn try_post(&mut self, posting: &mut Posting, readers: &[u16], data: View) -> bool {
        let unserved = &readers[posting.served..];
        let in_packets =
            is_short(readers, data) || data.len() > self.piece() || (posting.way != Way::Onward && self.is_intimate());
        if posting.pooled.is_none() && !in_packets {
            posting.pooled = self.spent.take().and_then(|loan| Some(loan.refilled(data)?.pass_on(unserved.len())));
            if posting.pooled.is_none() {
                match self.engine.with(|endpoint| endpoint.lease(&self.envelope, unserved, data)) {
                    Lease::Granted(words) => posting.pooled = Some(words),
                    Lease::Later if posting.way != Way::Hasty => return false,
                    Lease::Later | Lease::Refused => {}
                }
            }
        }
        loop {
            let (kind, part) = match &mut posting.pooled {
                Some(words) => (Kind::Pooled, View::words(words)),
                None => (Kind::Piece, data.clip(posting.sent, self.piece())),
            };
            posting.served += self.send(&readers[posting.served..], kind, part);
            if posting.served < readers.len() {
                return false;
            }
            (posting.served, posting.sent) = (0, posting.sent + self.piece());
            if posting.sent >= data.len() {
                return true;
            }
        }
    }

    /// Shows `consume` a piece where it lies, if that is here or comes within `spins` and is as expected.
    #[inline(always)]
    pub(super) fn use_piece(
        &self,
        process: u16,
        spins: u32,
        lengths: RangeInclusive<usize>,
        consume: impl FnOnce(View),
    ) -> bool {
        let used = self.engine.with(
            #[inline(always)]
            |endpoint| endpoint.use_piece(process.into(), &self.envelope, spins, lengths, consume),
        );
        #[cfg(test)]
        used.then(|| super::tally::count(false));
        used
    }

    #[inline(always)]
    pub(super) fn fill_at_once(&self, process: u16, spins: u32, place: View) -> bool {
        self.use_piece(
            process,
            spins,
            place.len()..=place.len(),
            #[inline(always)]
            |piece| place.fill(piece),
        )
    }

    /// The next piece of this collective from `process`, however it differs from what this rank expects.
    pub(super) fn next_piece(&mut self, process: u16, spins: u32) -> Option<(Envelope, Content)> {
        self.spent = None;
        let piece = self.engine.with(|endpoint| {
            // A sender that wrote a notice may have sent a later step's piece too. So at a muster a piece counts only if
            // there is no notice once the piece has come.
            let counts =
                self.mustering.is_none() || endpoint.has_pieces(process.into()) && self.notice(process).is_none();
            counts.then(|| endpoint.take_piece(process.into(), &self.envelope, spins))?
        });
        let piece = piece.or_else(|| self.late_notice(process));
        #[cfg(test)]
        piece.is_some().then(|| super::tally::count(false));
        piece
    }

    /// Is done with a piece.
    #[inline(never)]
    pub(super) fn recycle(&mut self, piece: Content) {
        if let Content::Pooled(loan) = piece {
            self.spent = Some(loan);
        }
    }

    /// Checks a rank's own block as another rank's would be.
    #[inline(always)]
    pub(super) fn check_own(&self, from: View, to: View) -> Result<()> {
        let fits = from.len() == to.len() || from.len() < to.len() && !self.engine.is_strict;
        if fits { Ok(()) } else { Err(self.wrong_length(to.len(), self.engine.rank(), from.len())) }
    }
}
