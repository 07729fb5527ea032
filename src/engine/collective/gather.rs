//! Giving every rank the blocks of all.
#![forbid(unsafe_code)]

use std::iter;

use macro_rules_attribute::apply;

use super::levels::{RADIX, hops, units};
use super::relay::RELAYED;
use super::{Blocks, Collective, Exchange, Name, both_forms, plan, segments};
use crate::buffer::{Scratch, View};
use crate::{Buffer, Comm, Error, Result};

/// The segments by which a rank's posts run ahead of its takes, so that it seldom waits.
const LEAD: usize = 3;

impl Comm {
    #[inline(always)]
    pub fn all_gather(&self, send: Option<Buffer>, receive: Blocks) -> impl Collective {
        let is_empty = match (&send, receive.common_length()) {
            (Some(send), Some(_)) => send.len() == 0,
            _ => {
                send.as_ref().is_none_or(|send| send.len() == 0)
                    && (0..self.peers()).all(|peer| receive.get(peer).len() == 0)
            }
        };
        plan!(self, Name::AllGather, None, 0, all_gather(send, receive)).skip_if(is_empty)
    }
}

#[apply(both_forms)]
impl Exchange<'_> {
    async fn all_gather(&mut self, send: &Option<Buffer>, receive: &Blocks) -> Result<()> {
        if self.comm.remote_group().is_some() {
            return self.all_to_all(&Some(Blocks::repeated(send.clone().ok_or(Error::Communicator)?)), receive).await;
        }
        let (own, place) = (send.as_ref().map(Buffer::view), receive.get(self.comm.rank()));
        let (own, checked) = match own {
            // Every rank expects the length of the receive block, so that is sent, as if it were in place.
            Some(own) if own.len() != place.len() => {
                place.fill(own);
                (None, self.check_own(own, place))
            }
            own => (own, Ok(())),
        };
        checked.and(self.share(own, |rank| receive.get(rank)).await)
    }

    /// Fills each rank's `block` with what that rank of the local group has in `own`, or in place.
    #[inline(always)]
    pub async fn share<'v>(&mut self, own: Option<View<'v>>, block: impl Fn(usize) -> View<'v>) -> Result<()> {
        let (group, rank, size) = (self.comm.group(), self.comm.rank(), self.comm.size());
        let lengths = (0..size).map(|owner| block(owner).len());
        let (total, longest) = lengths.fold((0, 0), |(total, longest), length| (total + length, length.max(longest)));
        self.envelope.total = total;
        let many: Vec<u16>;
        let readers = match self.comm.sole_block() {
            None if total <= self.piece().max(size * RELAYED) => {
                return self.share_in_rounds(own.unwrap_or(block(rank)), &block).await;
            }
            Some(level) => level.others(RADIX),
            None => {
                many = (1..size).map(|distance| group.process((rank + distance) % size) as u16).collect();
                &many
            }
        };
        let (place, step) = (block(rank), self.piece());
        let lead = if longest > step { LEAD * step } else { 0 };
        for start in segments(longest + lead, step) {
            if start == 0 || start < place.len() {
                self.post(readers, own.unwrap_or(place).clip(start, step)).await;
                own.inspect(|own| place.clip(start, step).fill(own.clip(start, step)));
            }
            let Some(start) = start.checked_sub(lead) else { continue };
            for owner in (rank + 1..rank + size).map(|owner| if owner < size { owner } else { owner - size }) {
                let block = block(owner);
                if start == 0 || start < block.len() {
                    self.take_into(group.process(owner) as u16, block.clip(start, step)).await?;
                }
            }
        }
        Ok(())
    }

    /// Bruck's algorithm: in each round a rank comes to have eight times as many of the blocks from its own on.
    #[inline(never)]
    async fn share_in_rounds<'v>(&mut self, own: View<'v>, block: &dyn Fn(usize) -> View<'v>) -> Result<()> {
        let (group, rank, size) = (self.comm.group(), self.comm.rank(), self.comm.size());
        let rotated = || (rank..size).chain(0..rank).map(block);
        let ends = rotated().scan(0, |end, block| {
            *end += block.len();
            Some(*end)
        });
        let (starts, all): (Vec<_>, _) = (iter::once(0).chain(ends).collect(), Scratch::new(self.envelope.total));
        let run = |first: usize, count: usize| all.view().slice(starts[first]..starts[size.min(first + count)]);
        run(0, 1).fill(own);
        for have in units(size) {
            for hop in hops(size, have) {
                self.post(&[group.process((rank + size - hop) % size) as u16], run(0, have.min(size - hop))).await;
            }
            for hop in hops(size, have) {
                self.take_into(group.process((rank + hop) % size) as u16, run(hop, have)).await?;
            }
        }
        rotated().enumerate().for_each(|(index, block)| block.fill(run(index, 1)));
        Ok(())
    }
}
