//! Collectives in which each pair of ranks has a block of its own, or none.
#![forbid(unsafe_code)]

use macro_rules_attribute::apply;

use super::levels::RADIX;
use super::relay::{RELAYED, Route};
use super::{Blocks, Collective, Exchange, Name, Part, both_forms, plan};
use crate::buffer::View;
use crate::shared::Shared;
use crate::topology::Neighbours;
use crate::{Buffer, Comm, Error, Result};

/// Up to this many ranks, a piece for each costs less than the rounds of relaying.
const DIRECT: usize = 4 * RADIX;
/// An in-place all-to-all copies blocks until it has this many bytes, and exchanges those before it copies more.
const IN_PLACE_BATCH_BYTES: usize = 1 << 20;

/// The blocks that a rank sends, or receives: one for each of the peers from `start` to `end`.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub start: usize,
    pub end: usize,
    blocks: &'a Blocks,
}

impl<'a> Side<'a> {
    #[inline(always)]
    pub fn get(self, peer: usize) -> View<'a> {
        self.blocks.get(peer)
    }

    #[inline(always)]
    fn has_own(self, comm: &Comm) -> bool {
        comm.remote_group().is_none() && (self.start..self.end).contains(&comm.rank())
    }

    /// The peers other than this rank. Each rank starts with the one after it, so that no rank is everyone's first.
    #[inline(always)]
    pub fn others(self, comm: &Comm) -> impl Iterator<Item = usize> + use<> {
        let (end, count) = (self.end, self.end - self.start);
        let turn = if self.has_own(comm) { comm.rank() + 1..comm.rank() + count } else { self.start..end };
        turn.map(move |peer| if peer < end { peer } else { peer - count })
    }
}

impl Comm {
    #[inline(always)]
    pub fn gather(&self, send: Option<Buffer>, receive: Blocks, root: i32) -> impl Collective {
        let is_empty = receive.is_uniformly_empty(send.as_ref());
        let send = send.map(Blocks::repeated);
        plan!(self, Name::Gather, Some(root), 0, gather(send, receive)).skip_if(is_empty)
    }

    #[inline(always)]
    pub fn scatter(&self, send: Blocks, receive: Option<Buffer>, root: i32) -> impl Collective {
        let is_empty = send.is_uniformly_empty(receive.as_ref());
        let receive = receive.map(Blocks::repeated);
        plan!(self, Name::Scatter, Some(root), 0, scatter(send, receive)).skip_if(is_empty)
    }

    #[inline(always)]
    pub fn all_to_all(&self, send: Option<Blocks>, receive: Blocks) -> impl Collective {
        let is_empty = send.as_ref().unwrap_or(&receive).is_uniformly_empty(None);
        plan!(self, Name::AllToAll, None, 0, all_to_all(send, receive)).skip_if(is_empty)
    }

    #[inline(always)]
    pub fn neighbour_exchange(&self, neighbours: Shared<Neighbours>, send: Blocks, receive: Blocks) -> impl Collective {
        plan!(self, Name::Neighbours, None, 0, neighbour_exchange(neighbours, send, receive))
    }
}

#[apply(both_forms)]
impl Exchange<'_> {
    async fn gather(&mut self, send: &Option<Blocks>, receive: &Blocks) -> Result<()> {
        let (root, mut own, all) = self.star(send, receive)?;
        if self.is_root_excluded(receive, |root| all.get(root)) {
            own.end = own.start;
        }
        self.transpose(Route::To(root), own, all).await
    }

    async fn scatter(&mut self, send: &Blocks, receive: &Option<Blocks>) -> Result<()> {
        let (root, mut own, all) = self.star(receive, send)?;
        if self.is_root_excluded(send, |root| own.get(root)) {
            own.end = own.start;
        }
        self.transpose(Route::From(root), all, own).await
    }

    #[inline(never)]
    pub(super) async fn all_to_all(&mut self, send: &Option<Blocks>, receive: &Blocks) -> Result<()> {
        let end = self.comm.peers();
        let Some(send) = send else { return self.all_to_all_in_place(Side { start: 0, end, blocks: receive }).await };
        let [send, receive] = [Side { start: 0, end, blocks: send }, Side { start: 0, end, blocks: receive }];
        self.transpose(Route::Everywhere, send, receive).await
    }

    /// Pairwise exchange: two ranks meet in the round whose number is the sum of their ranks, modulo the size. So the
    /// ranks need not agree on where a batch of rounds ends.
    #[inline(never)]
    async fn all_to_all_in_place(&mut self, blocks: Side<'_>) -> Result<()> {
        let (comm, rank, size) = (self.comm, self.comm.rank(), blocks.end);
        let mut bruck_lengths = None;
        if self.should_use_bruck(Route::Everywhere, blocks, blocks) {
            // It reads every block that it sends before it writes any.
            bruck_lengths = Some(self.relay(Route::Everywhere, blocks, blocks).await?);
        }
        let is_pending = |length: usize| bruck_lengths.is_none() || length > RELAYED;
        let (mut batch, mut batch_bytes, mut result) = (Vec::new(), 0, Ok(()));
        for round in 0..size {
            let peer = (round + size - rank) % size;
            if peer != rank {
                let block = blocks.get(peer);
                let copy = Buffer::copy_of(if is_pending(block.len()) { block } else { View::EMPTY });
                batch_bytes += copy.len();
                batch.push((peer, copy));
            }
            if batch_bytes >= IN_PLACE_BATCH_BYTES || round + 1 == size {
                let outgoing = batch.iter().map(|(peer, copy)| (comm.peer(*peer), copy.view()));
                let sources = batch.iter().map(|&(peer, _)| peer);
                let sources = sources.filter(|&peer| bruck_lengths.as_ref().is_none_or(|all| all[peer] > RELAYED));
                let incoming = sources.map(|peer| (comm.peer(peer), blocks.get(peer)));
                match self.deal(outgoing, incoming, (View::EMPTY, View::EMPTY)).await {
                    // The peers of later rounds still need this rank.
                    Err(Error::Truncate) => result = Err(Error::Truncate),
                    other => other?,
                }
                batch.clear();
                batch_bytes = 0;
            }
        }
        bruck_lengths.map_or(Ok(()), |lengths| self.check_bruck_lengths(blocks, &lengths)).and(result)
    }

    async fn neighbour_exchange(&mut self, neighbours: &Neighbours, send: &Blocks, receive: &Blocks) -> Result<()> {
        let comm = self.comm;
        let flow = |rank: Option<usize>, block| Some((comm.peer(rank?), block));
        let outgoing = neighbours.destinations.iter().enumerate().filter_map(|(at, &to)| flow(to, send.get(at)));
        // Where both neighbours along an axis are one rank, what it sends downwards first comes from above.
        let slots = (0..neighbours.sources.len()).map(|at| at ^ usize::from(neighbours.paired));
        let incoming = slots.filter_map(|at| flow(neighbours.sources[at], receive.get(at)));
        self.deal(outgoing, incoming, (View::EMPTY, View::EMPTY)).await
    }

    /// Whether this rank is the root of a `v` call with a receive count of 0 for its own block. MPICH and Open MPI then
    /// ignore its send count, and the data stays in its send buffer.
    #[inline(always)]
    fn is_root_excluded<'b>(&self, root_blocks: &Blocks, get_receive_block: impl Fn(usize) -> View<'b>) -> bool {
        root_blocks.common_length().is_none()
            && matches!(self.part, Part::Within(root) if root == self.comm.rank() && get_receive_block(root).len() == 0)
            && !self.engine.is_strict
    }

    /// The root of a gather or a scatter, the side of the rank's `own` block, and the side of the root's `blocks`.
    #[inline(always)]
    fn star<'b>(&self, own: &'b Option<Blocks>, blocks: &'b Blocks) -> Result<(usize, Side<'b>, Side<'b>)> {
        let (none, all) = (Side { start: 0, end: 0, blocks }, Side { start: 0, end: self.comm.peers(), blocks });
        let towards = |root: usize| own.as_ref().map(|blocks| Side { start: root, end: root + 1, blocks });
        Ok(match self.part {
            Part::Within(root) if root == self.comm.rank() => (root, towards(root).unwrap_or(none), all),
            Part::Within(root) | Part::Facing(root) => (root, towards(root).ok_or(Error::Root)?, none),
            Part::Root => (0, none, all),
            Part::Idle => (0, none, none),
        })
    }

    /// All ranks must decide alike, so this ignores the value of the receive count, which may exceed the data on some.
    #[inline(always)]
    fn should_use_bruck(&self, route: Route, send: Side<'_>, receive: Side<'_>) -> bool {
        if self.comm.size() <= DIRECT / 2 || self.comm.remote_group().is_some() {
            return false;
        }
        let blocks = if matches!(route, Route::To(_)) { receive.blocks } else { send.blocks };
        match (route, blocks.common_length()) {
            // The call shows whether every pair has a short block.
            (Route::Everywhere, Some(length)) => length <= RELAYED,
            // Programs let a rank with no data skip `MPI_Gatherv` and `MPI_Scatterv`, so it must not have to forward any.
            (Route::To(_) | Route::From(_), None) => false,
            _ => self.comm.size() > DIRECT,
        }
    }

    #[inline(always)]
    async fn transpose(&mut self, route: Route, send: Side<'_>, receive: Side<'_>) -> Result<()> {
        let (comm, rank) = (self.comm, self.comm.rank());
        let has_own = send.has_own(comm) && receive.has_own(comm);
        let own = if has_own { (send.get(rank), receive.get(rank)) } else { (View::EMPTY, View::EMPTY) };
        if self.should_use_bruck(route, send, receive) {
            return self.transpose_by_relay(route, [send, receive], own).await;
        }
        let outgoing = send.others(comm).map(|peer| (comm.peer(peer), send.get(peer)));
        self.deal(outgoing, receive.others(comm).map(|peer| (comm.peer(peer), receive.get(peer))), own).await
    }

    #[inline(never)]
    async fn transpose_by_relay(
        &mut self,
        route: Route,
        [send, receive]: [Side<'_>; 2],
        own: (View<'_>, View<'_>),
    ) -> Result<()> {
        let (comm, lengths) = (self.comm, self.relay(route, send, receive).await?);
        let length = |peer: usize| lengths[peer - receive.start];
        // A long block has to be taken even where the receiver expects none.
        let mut spare = [0];
        let spare = View::words(&mut spare);
        let place = |peer: usize| Some(receive.get(peer)).filter(|block| block.len() > 0).unwrap_or(spare);
        let outgoing = send.others(comm).map(|peer| (comm.peer(peer), send.get(peer)));
        let incoming = receive.others(comm).filter(|&peer| length(peer) > RELAYED);
        let incoming = incoming.map(|peer| (comm.peer(peer), place(peer)));
        let dealt = self.deal(outgoing.filter(|(_, block)| block.len() > RELAYED), incoming, own).await;
        self.check_bruck_lengths(receive, &lengths).and(dealt)
    }

    /// `lengths` has the bytes that each peer of `receive` sent.
    fn check_bruck_lengths(&self, receive: Side<'_>, lengths: &[usize]) -> Result<()> {
        receive.others(self.comm).try_for_each(|peer| {
            let (process, sent_bytes) = (self.comm.peer(peer), lengths[peer - receive.start]);
            let capacity_bytes = receive.get(peer).len();
            let is_accepted = self.accepts_length(process, sent_bytes, capacity_bytes);
            if is_accepted { Ok(()) } else { Err(self.wrong_length(capacity_bytes, process.into(), sent_bytes)) }
        })
    }
}
