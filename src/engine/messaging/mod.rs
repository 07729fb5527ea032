//! Messages: the protocols that carry them over connections, and their flow control.
#![forbid(unsafe_code)]

mod arrival;
mod cancel;
mod connection;
mod credit;
mod direct;
mod offer;
mod operation;
mod parting;
mod pieces;
mod protocol;
mod receive;
mod send;
mod table;
mod trial;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use std::{hint, mem};

use rustc_hash::FxHashMap;
use slab::Slab;

use arrival::Arrival;
pub use cancel::Receipt;
use connection::Connections;
use credit::Credit;
pub use credit::{EAGER_HOLD, HOLD_LIMIT};
pub use direct::LONG;
pub use operation::{Operation, Role, Send, Sender};
pub use pieces::Content;
pub use protocol::Protocol;
pub use receive::Attempt;
pub use send::Effort;
use table::Operations;

use crate::Request;
use crate::job::Member;
use crate::job::bell;
use crate::job::layout::Block;
use crate::matching::{Posted, Unexpected};
use crate::progress::{Quiet, TaskQueue};
use crate::wire::notice::Notices;
use crate::wire::packet::{Kind, Packet};
use crate::wire::pool::Pool;
use crate::wire::{HugePages, Inlet};

/// The packets read from one ring before the others get their turn.
const BATCH: usize = 256;

/// All that a rank knows of its messages.
pub struct Endpoint {
    me: &'static Member,
    block: &'static Block,
    protocol: Protocol,
    one_packet_below: usize,
    inlets: Vec<Inlet>,
    watched: usize,
    intercepts: u8,
    connections: Connections,
    /// The connections that have packets queued.
    backed_up: Vec<usize>,
    operations: Operations,
    /// The operations that stand for sends which had none until they were cancelled.
    recalled: FxHashMap<Receipt, Request>,
    arrivals: Slab<Arrival>,
    posted: Posted,
    unexpected: Unexpected,
    credit: Credit,
    huge_pages: HugePages,
    pool: Pool,
    pub notices: Notices,
    /// The non-blocking collectives under way.
    pub tasks: TaskQueue,
    /// Grows whenever anything happens that a waiting thread or another rank could notice.
    pub activity: u64,
    /// The tests in a row that found nothing to do.
    pub idle_polls: u32,
    /// When a polling rank last let its senders exceed [`EAGER_HOLD`].
    pub last_overcommit: Instant,
    pub quiet: Quiet,
}

impl Endpoint {
    pub fn new(me: &'static Member, protocol: Protocol) -> Self {
        if protocol == Protocol::Uncached {
            me.segment.block(me.rank).distant.iter().for_each(|word| word.store(u64::MAX, Relaxed));
        }
        Self {
            me,
            block: me.segment.block(me.rank),
            protocol,
            one_packet_below: protocol.one_packet_below(),
            inlets: Vec::new(),
            watched: 0,
            intercepts: 0,
            connections: Connections::new(me),
            backed_up: Vec::new(),
            operations: Operations::default(),
            recalled: FxHashMap::default(),
            arrivals: Slab::new(),
            posted: Posted::default(),
            unexpected: Unexpected::default(),
            credit: Credit::new(me.segment.block(me.rank)),
            huge_pages: HugePages::default(),
            pool: Pool::default(),
            notices: Notices::default(),
            tasks: TaskQueue::default(),
            activity: 0,
            idle_polls: 0,
            last_overcommit: Instant::now(),
            quiet: Quiet::default(),
        }
    }

    /// Reads the packets that have come, and sends those that now have room.
    #[inline]
    pub fn exchange_packets(&mut self) {
        if self.inlets.len() < Inlet::count(self.me) {
            self.discover();
        }
        for index in 0..self.inlets.len() {
            if self.inlets[index].has_next() {
                self.drain(index);
            }
        }
        if !self.backed_up.is_empty() {
            self.flush();
        }
    }

    /// Exchanges packets until there are none to read.
    pub fn poll_until_idle(&mut self) {
        let mut previous_activity = None;
        while previous_activity.replace(self.activity) != Some(self.activity) {
            self.exchange_packets();
        }
    }

    /// Reads the rings that are at least half full. The others' packets are cheaper to leave until their receives come.
    pub fn read_full_rings(&mut self) {
        for index in 0..self.inlets.len() {
            if self.inlets[index].is_half_full() {
                self.drain(index);
            }
        }
    }

    /// Spins until an inlet has a packet, and reads it. Says whether that was all that a round of progress could do.
    #[inline(always)]
    pub fn read_first(&mut self, spins: u32) -> bool {
        self.watch(spins).map(|index| self.drain(index)).is_some() && self.is_at_rest()
    }

    /// Whether nothing moves until a packet comes.
    #[inline(always)]
    pub fn is_at_rest(&self) -> bool {
        self.backed_up.is_empty() && self.tasks.is_empty()
    }

    #[cold]
    fn discover(&mut self) {
        for lane in self.inlets.len()..Inlet::count(self.me) {
            let meet = |writer| {
                let connection = self.connections.get(writer);
                connection.lane = connection.lane.and(Some(lane));
                connection.ferry.clone()
            };
            let Some(inlet) = Inlet::bind(self.me, lane, meet) else { break };
            self.inlets.push(inlet);
        }
    }

    /// Looks at each inlet up to `spins` times. They take turns, or one busy sender would starve the rest.
    #[inline(never)]
    fn watch(&mut self, mut spins: u32) -> Option<usize> {
        let mut left = self.inlets.len();
        loop {
            self.watched = if self.watched + 1 < self.inlets.len() { self.watched + 1 } else { 0 };
            if self.inlets.get(self.watched)?.has_next() {
                return Some(self.watched);
            }
            left -= 1;
            if left == 0 {
                (left, spins) = (self.inlets.len(), spins.checked_sub(1).filter(|&spins| spins > 0)?);
                hint::spin_loop();
            }
        }
    }

    /// Gives `claim` the first packet to come within `spins`, from the `awaited` process if that is known. This spares the
    /// commonest waits a request and a round of progress. A packet that it declines stays where it is.
    #[inline(always)]
    fn intercept<T>(
        &mut self,
        awaited: Option<usize>,
        spins: u32,
        claim: impl FnOnce(&mut Self, Packet) -> Option<T>,
    ) -> Option<T> {
        if !self.is_at_rest() {
            return None;
        }
        // Now and then the other senders get a turn, or a run of intercepts would starve them.
        self.intercepts = self.intercepts.wrapping_add(1);
        let lane = awaited
            .and_then(
                #[inline(always)]
                |process| self.connections.get(process).lane,
            )
            .filter(|_| self.intercepts != 0);
        let (index, spins) = match lane {
            Some(lane) => (lane, spins),
            None => (self.watch(spins)?, 1),
        };
        let ticket = self.inlets.get(index)?.watch(spins)?;
        let claimed = claim(self, self.inlets[index].open(ticket))?;
        self.inlets[index].release(ticket);
        self.activity += 1;
        bell::announce_room(self.me, self.block);
        Some(claimed)
    }

    #[inline(never)]
    fn drain(&mut self, index: usize) {
        self.activity += 1;
        let mut inlets = mem::take(&mut self.inlets);
        let inlet = &mut inlets[index];
        for read in 0..BATCH {
            let Some(ticket) = inlet.next() else { break };
            let awaited = if ticket.is_short() && ticket.label().is(Kind::Eager) {
                inlet.read_ahead(read);
                let awaited = self.eager_arrived(inlet.open(ticket));
                inlet.release(ticket);
                awaited
            } else {
                self.handle(inlet)
            };
            // The next packet is cheaper to leave in the ring until its receive is posted.
            if awaited && self.posted.is_empty() {
                break;
            }
        }
        self.inlets = inlets;
        bell::announce_room(self.me, self.block);
    }

    /// Acts on an inlet's next packet, and says whether it ended something that the caller may be waiting for.
    #[inline(never)]
    fn handle(&mut self, inlet: &mut Inlet) -> bool {
        let Some(ticket) = inlet.next() else { return false };
        let (packet, mut awaited) = (inlet.open(ticket), false);
        match packet.label.kind() {
            Kind::Eager => awaited = self.eager_arrived(packet),
            Kind::Start => awaited = self.start_arrived(packet),
            Kind::More => {
                let receive = self.connections.get(packet.from()).arriving;
                awaited = self.absorb(receive, packet);
            }
            Kind::Data => awaited = self.absorb(Request(packet.envelope().tag as u32), packet),
            Kind::Piece | Kind::Pooled => {
                self.piece_arrived(packet);
                awaited = true;
            }
            Kind::Offer => self.offer_arrived(packet),
            Kind::Registered => awaited = self.registered_arrived(packet),
            Kind::Clear => self.stream(packet.from(), packet.words()),
            Kind::Share => self.write_share(packet.from(), packet.words()),
            Kind::Shared => awaited = self.share_written(packet.from(), packet.words()),
            Kind::Done => {
                self.complete(Request(packet.words()[0] as u32));
                awaited = true;
            }
            Kind::Sample if self.protocol == Protocol::Uncached => {}
            Kind::Sample => {
                self.connections.get(packet.from()).distance.read(packet.data.view(), self.block, packet.from())
            }
            Kind::Cancel => self.cancel_arrived(packet.from(), packet.words()),
            Kind::Verdict => self.verdict_arrived(packet.words()),
        }
        inlet.release(ticket);
        awaited
    }
}
