//! Pieces of collectives. They bypass matching: each waits at its connection, in order, until its collective takes it.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::SeqCst;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Endpoint;
use super::credit::EAGER_HOLD;
use crate::buffer::{Scratch, Stores, View};
use crate::comm::Channel;
use crate::job::Member;
use crate::job::bell;
use crate::job::layout::bit;
use crate::wire::packet::{Envelope, Kind, Packet};
use crate::wire::pool::{Lease, Loan};
use crate::wire::shuttle::Rhythm;

/// The bytes by which a sender's collectives may run ahead of this rank's.
const LEAD: usize = 1 << 20;
/// A queue of up to this many fragments is searched linearly.
const MAX_LINEAR_SEARCH_LENGTH: usize = 16;

/// The fragments from one sender that have the same key are received in FIFO order.
type MatchKey = (u64, i32);

#[inline(always)]
fn get_match_key(envelope: &Envelope) -> MatchKey {
    let is_fifo = Channel::FifoCollectives.has_context(envelope.context);
    (envelope.context, if is_fifo { envelope.signature.into() } else { envelope.tag })
}

struct Piece {
    envelope: Envelope,
    content: Content,
}

pub enum Content {
    Copied(Scratch),
    Pooled(Loan),
}

impl Content {
    #[inline]
    pub fn view(&self) -> View<'_> {
        match self {
            Self::Copied(data) => data.view(),
            Self::Pooled(loan) => loan.view(),
        }
    }

    #[inline]
    fn cost(&self) -> usize {
        size_of::<Piece>() + if let Self::Copied(data) = self { data.view().len() } else { 0 }
    }
}

#[derive(Default)]
pub struct Pieces {
    queue: VecDeque<Piece>,
    /// The fragments that a search of a long queue has passed over, which are older than all in `queue`. No entry is empty.
    indexed: FxHashMap<MatchKey, VecDeque<Piece>>,
    /// The keys for which a call has received a fragment with an earlier sequence number than its own.
    stale_matches: FxHashSet<MatchKey>,
    /// False if no fragment holds a buffer of the sender's pool.
    may_hold_pool_buffers: bool,
    bytes: usize,
    /// The lead that was added because the job could not move without it.
    extra: usize,
    throttled: bool,
}

impl Pieces {
    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    /// Removes the oldest fragment with `key`, in amortised constant time. The caller must call `release_credit`.
    #[inline]
    fn pop_matching(&mut self, key: MatchKey) -> Option<Piece> {
        if self.indexed.is_empty() && self.queue.len() <= MAX_LINEAR_SEARCH_LENGTH {
            let index = self.queue.iter().position(|fragment| get_match_key(&fragment.envelope) == key)?;
            return if index == 0 { self.queue.pop_front() } else { self.queue.remove(index) };
        }
        self.pop_matching_indexed(key)
    }

    #[inline(never)]
    fn pop_matching_indexed(&mut self, key: MatchKey) -> Option<Piece> {
        if let Some(fragments) = self.indexed.get_mut(&key) {
            let fragment = fragments.pop_front();
            if fragments.is_empty() {
                self.indexed.remove(&key);
            }
            return fragment;
        }
        loop {
            let fragment = self.queue.pop_front()?;
            match get_match_key(&fragment.envelope) {
                found if found == key => return Some(fragment),
                other => self.indexed.entry(other).or_insert_with(|| VecDeque::with_capacity(1)).push_back(fragment),
            }
        }
    }

    /// Copies the fragments that are in the sender's pool to the heap, so that the sender can reuse the buffers.
    fn release_pool_buffers(&mut self) {
        for Piece { content, .. } in self.indexed.values_mut().flatten().chain(&mut self.queue) {
            if let Content::Pooled(loan) = content {
                self.bytes += loan.view().len();
                *content = Content::Copied(Scratch::copy_of(loan.view()));
            }
        }
        self.may_hold_pool_buffers = false;
    }

    #[inline]
    fn release_credit(&mut self, me: &Member, process: usize, bytes: usize) {
        self.bytes -= bytes;
        if self.bytes < LEAD / 2 {
            self.extra = 0;
            if self.throttled {
                self.throttle(me, process, false);
            }
        }
    }

    /// Lets a throttled sender send another [`LEAD`].
    fn extend_window(&mut self, me: &Member, process: usize) {
        self.extra = self.bytes;
        self.throttle(me, process, false);
    }

    #[cold]
    fn throttle(&mut self, me: &Member, process: usize, throttled: bool) {
        self.throttled = throttled;
        let (word, mask) = bit(&me.segment.block(me.rank).ahead, process);
        word.fetch_xor(mask, SeqCst);
        bell::wake(&me.segment, me.segment.block(process));
    }
}

impl Endpoint {
    /// Sends a piece, unless the reader has no room for it.
    #[inline(always)]
    pub fn send_piece(&mut self, process: usize, kind: Kind, rhythm: Rhythm, envelope: &Envelope, data: View) -> bool {
        let outlet = self.connections.get(process).outlet();
        let sent = !outlet.is_ahead() && outlet.send(kind, rhythm, envelope, data);
        self.activity += u64::from(sent);
        sent
    }

    /// Copies a piece to the pool, past the caches if that is sooner for any of its readers.
    pub fn lease(&mut self, envelope: &Envelope, readers: &[u16], data: View) -> Lease {
        self.pool.lease(self.me, envelope, readers.len(), data.len(), |room| {
            let each = readers.iter().map(|&reader| self.connections.get(reader.into()).outlet().prepare(data.len()));
            room.store(data, each.fold(Stores::Cached, Stores::max));
        })
    }

    #[inline(always)]
    fn content(&mut self, packet: Packet) -> Content {
        if packet.label.is(Kind::Piece) {
            return Content::Copied(Scratch::copy_of(packet.data.view()));
        }
        self.connections.note_bulk();
        Content::Pooled(Loan::new(&self.me.segment, packet.words()))
    }

    /// Shows `consume` the next piece from `process` where it lies, if it is `wanted` in every respect and in no pool.
    #[inline(always)]
    pub fn use_piece(
        &mut self,
        process: usize,
        wanted: &Envelope,
        spins: u32,
        lengths: RangeInclusive<usize>,
        consume: impl FnOnce(View),
    ) -> bool {
        let pieces = &mut self.connections.get(process).pieces;
        if !pieces.is_empty() {
            let Some(Piece { envelope, content: content @ Content::Copied(data) }) = pieces.queue.front() else {
                return false;
            };
            let expected = envelope == wanted && lengths.contains(&data.view().len()) && pieces.indexed.is_empty();
            if expected {
                consume(data.view());
                pieces.release_credit(self.me, process, content.cost());
                pieces.queue.pop_front();
                self.activity += 1;
            }
            return expected;
        }
        let used = self.intercept(
            Some(process),
            spins,
            #[inline(always)]
            |_, packet| {
                let expected = packet.label.is(Kind::Piece) && packet.from() == process && packet.envelope() == *wanted;
                (expected && lengths.contains(&packet.data.len())).then(
                    #[inline(always)]
                    || consume(packet.data.view()),
                )
            },
        );
        used.is_some()
    }

    #[inline]
    pub(super) fn piece_arrived(&mut self, packet: Packet) {
        let content = self.content(packet);
        let pieces = &mut self.connections.get(packet.from()).pieces;
        pieces.bytes += content.cost();
        pieces.may_hold_pool_buffers |= matches!(content, Content::Pooled(_));
        pieces.queue.push_back(Piece { envelope: packet.envelope(), content });
        if pieces.bytes > LEAD + pieces.extra && !pieces.throttled {
            pieces.throttle(self.me, packet.from(), true);
        }
    }

    /// Whether a piece from `process` has been read, and waits to be taken.
    pub fn has_pieces(&mut self, process: usize) -> bool {
        !self.connections.get(process).pieces.is_empty()
    }

    /// The next piece from `process` that matches the collective of `expected`.
    #[inline]
    pub fn take_piece(&mut self, process: usize, expected: &Envelope, spins: u32) -> Option<(Envelope, Content)> {
        let key = get_match_key(expected);
        loop {
            let (envelope, content) = self.pop_fragment(process, key, spins)?;
            if envelope.tag == expected.tag || self.accept_out_of_sequence(process, key, envelope.tag, expected.tag) {
                return Some((Envelope { tag: expected.tag, ..envelope }, content));
            }
        }
    }

    #[inline(always)]
    fn pop_fragment(&mut self, process: usize, key: MatchKey, spins: u32) -> Option<(Envelope, Content)> {
        let pieces = &mut self.connections.get(process).pieces;
        if pieces.is_empty() {
            return self.intercept(Some(process), spins, |endpoint, packet| {
                let is_piece = packet.label.is(Kind::Piece) || packet.label.is(Kind::Pooled);
                (is_piece && packet.from() == process && get_match_key(&packet.envelope()) == key)
                    .then(|| (packet.envelope(), endpoint.content(packet)))
            });
        }
        let Some(piece) = pieces.pop_matching(key) else {
            // The fragment lies beyond the sender's lead.
            if pieces.throttled && pieces.bytes < EAGER_HOLD {
                pieces.extend_window(self.me, process);
                self.activity += 1;
            }
            return None;
        };
        pieces.release_credit(self.me, process, piece.content.cost());
        self.activity += 1;
        Some((piece.envelope, piece.content))
    }

    /// The ranks have made different calls on the FIFO channel. Once a collective has failed, a stale fragment is taken
    /// to be left over from it, and is discarded.
    #[cold]
    fn accept_out_of_sequence(&mut self, process: usize, key: MatchKey, remote_tag: i32, local_tag: i32) -> bool {
        // Sequence numbers wrap at 31 bits.
        if remote_tag.wrapping_sub(local_tag) << 1 > 0 {
            return true;
        }
        let is_accepted = !self.me.segment.header().mismatched.load(SeqCst);
        if is_accepted {
            self.connections.get(process).pieces.stale_matches.insert(key);
        }
        is_accepted
    }

    pub fn has_stale_match(&mut self, process: usize, envelope: &Envelope) -> bool {
        self.connections.get(process).pieces.stale_matches.contains(&get_match_key(envelope))
    }

    /// Undoes `take_piece`.
    pub fn requeue_fragment(&mut self, process: usize, envelope: Envelope, content: Content) {
        let pieces = &mut self.connections.get(process).pieces;
        pieces.bytes += content.cost();
        pieces.indexed.entry(get_match_key(&envelope)).or_default().push_front(Piece { envelope, content });
    }

    /// Lets the senders that `is_stuck` selects run further ahead, unless this rank already holds `max_bytes` of fragments.
    pub fn unblock_collective_senders(&mut self, max_bytes: usize, is_stuck: impl Fn(usize) -> bool) {
        let mut held_bytes: usize = self.connections.in_use().map(|(_, connection)| connection.pieces.bytes).sum();
        for (process, connection) in self.connections.in_use() {
            let pieces = &mut connection.pieces;
            if (pieces.throttled || pieces.may_hold_pool_buffers) && held_bytes < max_bytes && is_stuck(process) {
                if pieces.may_hold_pool_buffers {
                    pieces.release_pool_buffers();
                }
                if pieces.throttled {
                    pieces.extend_window(self.me, process);
                }
                held_bytes += LEAD;
                self.activity += 1;
            }
        }
    }

    /// The sender and envelope of a queued fragment that satisfies `predicate`, which also learns whether the fragment's
    /// key has had a stale match.
    pub fn find_unmatched_fragment(
        &mut self,
        predicate: impl Fn(&Envelope, bool) -> bool,
    ) -> Option<(usize, Envelope)> {
        self.connections.in_use().find_map(|(process, connection)| {
            let Pieces { queue, indexed, stale_matches, .. } = &connection.pieces;
            let mut envelopes = indexed.values().flatten().chain(queue).map(|fragment| fragment.envelope);
            let found =
                envelopes.find(|envelope| predicate(envelope, stale_matches.contains(&get_match_key(envelope))));
            Some((process, found?))
        })
    }
}
