//! Blocks that go straight from one rank to another, many at once and in no fixed order.
#![forbid(unsafe_code)]

use std::mem;

use macro_rules_attribute::apply;

use super::levels::RADIX;
use super::steps::{PACKET, Posting, Way};
use super::{Exchange, both_forms};
use crate::buffer::{Stores, View};
use crate::job::MAX_RANKS;
use crate::job::layout::Geometry;
use crate::messaging::LONG;
use crate::wire::packet::{Envelope, Kind};
use crate::{Error, Request, Result};

/// The pieces that fill a rank's barges.
const HEAD_START: usize = 4;

/// A block on its way to or from a process.
struct Flow<'a> {
    process: u16,
    block: View<'a>,
    /// The length at the sender. A receiver that expects another length still takes all, so that no rank is left
    /// waiting.
    length: usize,
    done: usize,
    /// The length of the sender's segments, once it has begun.
    step: usize,
    posting: Posting,
    /// The message that carries the block, if it is [consigned](super::consign).
    request: Option<Request>,
}

impl<'a> Flow<'a> {
    #[inline(always)]
    fn new(process: u16, block: View<'a>) -> Self {
        Self { process, block, length: block.len(), done: 0, step: 0, posting: Posting::default(), request: None }
    }

    fn absorb(&mut self, piece: View, geometry: &Geometry) {
        self.block.clip(self.done, piece.len()).store(piece, geometry.delivery(self.length));
        self.done += piece.len();
    }
}

/// The processes that have had a turn. Two blocks for one process must not be interleaved.
#[derive(Default)]
struct Turns([u64; MAX_RANKS / 64]);

impl Turns {
    fn is_first(&mut self, process: u16) -> bool {
        let (word, bit) = (&mut self.0[usize::from(process) / 64], 1 << (process % 64));
        mem::replace(word, *word | bit) & bit == 0
    }
}

/// The blocks that could not be dealt with at once.
#[derive(Default)]
struct Traffic<'a> {
    outgoing: Vec<Flow<'a>>,
    incoming: Vec<Flow<'a>>,
}

#[apply(both_forms)]
impl Exchange<'_> {
    /// Moves each block to or from its process, and copies this rank's `own` from the first view to the second.
    /// Sparse patterns are common, so an empty block costs no piece.
    #[inline(always)]
    pub(super) async fn deal<'v>(
        &mut self,
        outgoing: impl Iterator<Item = (u16, View<'v>)>,
        incoming: impl Iterator<Item = (u16, View<'v>)>,
        own: (View<'v>, View<'v>),
    ) -> Result<()> {
        let mut traffic: Option<Box<Traffic>> = None;
        for (process, block) in outgoing {
            self.envelope.total = block.len();
            let at_once = traffic.is_none() && block.len() <= PACKET;
            if block.len() > 0 && !(at_once && self.send(&[process], Kind::Piece, block) == 1) {
                traffic.get_or_insert_default().outgoing.push(Flow::new(process, block));
            }
        }
        let copied = own.0.len() <= PACKET;
        if copied {
            own.1.fill(own.0);
        }
        for (process, block) in incoming {
            self.envelope.total = block.len();
            let at_once = traffic.is_none() && block.len() <= PACKET;
            if block.len() > 0 && !(at_once && self.fill_at_once(process, self.spins(0), block)) {
                traffic.get_or_insert_default().incoming.push(Flow::new(process, block));
            }
        }
        if traffic.is_some() || !copied {
            self.finish(traffic, if copied { (View::EMPTY, View::EMPTY) } else { own }).await?;
        }
        self.check_own(own.0, own.1)
    }

    #[inline(never)]
    async fn finish(&mut self, traffic: Option<Box<Traffic<'_>>>, mut own: (View<'_>, View<'_>)) -> Result<()> {
        let (mut traffic, mut error) = (traffic.map_or_else(Traffic::default, |traffic| *traffic), None);
        let stores = self.engine.me.segment.geometry.delivery(own.0.len());
        if let Err(error) = self.until(|this| this.drive(&mut traffic, &mut own, stores, &mut error).transpose()).await
        {
            // The kernel must be done with the program's memory.
            for request in traffic.outgoing.iter().chain(&traffic.incoming).filter_map(|flow| flow.request) {
                self.engine.cancel(request)?;
                self.until(|this| this.is_delivered(request).then_some(())).await;
            }
            return Err(error);
        }
        own.1.store(own.0, stores);
        error.map_or(Ok(()), Err)
    }
}

impl<const BLOCKING: bool> Exchange<'_, BLOCKING> {
    /// No flow waits for another, so a full pool or ring cannot stop the job, whatever the pattern.
    fn drive(
        &mut self,
        traffic: &mut Traffic,
        own: &mut (View, View),
        stores: Stores,
        error: &mut Option<Error>,
    ) -> Result<Option<()>> {
        let Traffic { outgoing, incoming } = traffic;
        while !(outgoing.is_empty() && incoming.is_empty()) {
            let (mut moved, mut heard, mut told) = (false, Turns::default(), Turns::default());
            let readers = outgoing.len();
            let way = if readers > 2 * RADIX && incoming.is_empty() { Way::Hasty } else { Way::Usual };
            let busy = readers + incoming.len() > 1 || own.0.len() > 0;
            // Readers that have nothing to send can all copy at once. In a packed job, the pool falls out of the cache.
            let hindered = readers > 1 && (incoming.is_empty() || self.engine.me.segment.is_packed);
            // Two ranks that began with a take would end up taking turns.
            if let [flow, ..] = &mut outgoing[..]
                && flow.done == 0
                && self.is_intimate()
                && told.is_first(flow.process)
            {
                while flow.done < flow.length.min(HEAD_START * self.piece()) && self.push(flow, way, busy, hindered) {
                    moved = true;
                }
            }
            // Each post follows a take, whose buffer it can use.
            for index in 0..outgoing.len().max(incoming.len()) {
                if let Some(flow) = incoming.get_mut(index).filter(|flow| heard.is_first(flow.process)) {
                    moved |= self.pull(flow, 1, error)?;
                }
                if let Some(flow) = outgoing.get_mut(index).filter(|flow| told.is_first(flow.process)) {
                    moved |= self.push(flow, way, busy, hindered);
                }
            }
            if let ([flow], false, 0) = (&mut incoming[..], moved, own.0.len()) {
                moved = self.pull(flow, self.spins(flow.length), error)?;
            }
            if moved {
                outgoing.retain(|flow| flow.done < flow.length);
                incoming.retain(|flow| flow.done < flow.length);
            } else if own.0.len() > 0 {
                // The copy of the rank's own block fills the time in which it would wait.
                let part = own.0.clip(0, self.piece());
                own.1.store(part, stores);
                *own = (own.0.clip(part.len(), usize::MAX), own.1.clip(part.len(), usize::MAX));
            } else {
                return Ok(None);
            }
        }
        Ok(Some(()))
    }

    fn push(&mut self, flow: &mut Flow, way: Way, busy: bool, hindered: bool) -> bool {
        (self.envelope.total, flow.posting.way) = (flow.length, way);
        if flow.step == 0 && flow.length >= LONG {
            flow.request = self.consign(flow.process, flow.block, busy, hindered);
        }
        if flow.step == 0 {
            flow.step = if busy { self.piece() } else { self.step(flow.length) };
        }
        if flow.request.is_some() {
            return self.follow(flow);
        }
        let segment = flow.block.clip(flow.done, flow.step);
        let posted = self.try_post(&mut flow.posting, &[flow.process], segment);
        if posted {
            (flow.done, flow.posting) = (flow.done + segment.len(), Posting::default());
        }
        posted
    }

    /// Says whether a consigned block has been delivered.
    fn follow(&self, flow: &mut Flow) -> bool {
        flow.request.take_if(|request| self.is_delivered(*request)).inspect(|_| flow.done = flow.length).is_some()
    }

    /// A block of an unacceptable length only sets `error`. Any other mismatch ends the collective.
    fn pull(&mut self, flow: &mut Flow, spins: u32, error: &mut Option<Error>) -> Result<bool> {
        self.envelope.total = flow.block.len();
        if flow.request.is_some() {
            return Ok(self.follow(flow));
        }
        let geometry = &self.engine.me.segment.geometry;
        if self.use_piece(flow.process, spins, 1..=usize::MAX, |piece| flow.absorb(piece, geometry)) {
            return Ok(true);
        }
        let Some((theirs, piece)) = self.next_piece(flow.process, 1) else { return Ok(false) };
        if (Envelope { total: self.envelope.total, ..theirs }) != self.envelope {
            return Err(self.mismatch(self.envelope, flow.process.into(), theirs));
        }
        if error.is_none() && !self.accepts_length(flow.process, theirs.total, self.envelope.total) {
            *error = Some(self.mismatch(self.envelope, flow.process.into(), theirs));
        }
        flow.length = theirs.total;
        if piece.view().len() == 0 && flow.length > 0 {
            flow.request = Some(self.collect(flow.process, flow.block));
        }
        flow.absorb(piece.view(), geometry);
        self.recycle(piece);
        Ok(true)
    }
}
