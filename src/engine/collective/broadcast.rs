//! Barriers and broadcasts.
#![forbid(unsafe_code)]

use macro_rules_attribute::apply;

use super::levels::{Level, RADIX};
use super::{Collective, Exchange, Name, Part, both_forms, plan, segments};
use crate::buffer::View;
use crate::messaging::LONG;
use crate::{Buffer, Comm, Result};

impl Comm {
    #[inline(always)]
    pub fn barrier(&self) -> impl Collective {
        plan!(self, Name::Barrier, None, 0, barrier())
    }

    pub(crate) fn last_barrier(&self) -> Result<()> {
        Exchange::next(self, Name::Finalize).barrier()
    }

    #[inline(always)]
    pub fn broadcast(&self, buffer: Buffer, root: i32) -> impl Collective {
        let length = buffer.len();
        plan!(self, Name::Broadcast, Some(root), length, broadcast(buffer)).skip_if(length == 0)
    }
}

#[apply(both_forms)]
impl Exchange<'_> {
    pub async fn barrier(&mut self) -> Result<()> {
        let levels = self.comm.teams().all();
        for (depth, level) in levels.iter().enumerate() {
            self.announce(depth, level, View::EMPTY).await;
            for &other in level.others(if level.me() < level.width() { RADIX } else { 0 }) {
                self.take(other, 0, |_| {}).await?;
            }
        }
        self.adjourn();
        if self.comm.size() > RADIX {
            self.tell_spares(levels, View::EMPTY).await?;
        }
        if self.comm.remote_group().is_some() {
            self.swap_with_remote(View::EMPTY, View::EMPTY).await?;
        }
        Ok(())
    }

    async fn broadcast(&mut self, buffer: &Buffer) -> Result<()> {
        let (root, origin) = match self.part {
            Part::Within(root) => (Some(root), None),
            Part::Root => (None, None),
            Part::Facing(root) => (Some(0), Some(self.comm.peer(root))),
            Part::Idle => return Ok(()),
        };
        if let (LONG.., 2, Part::Within(root)) = (buffer.len(), self.comm.size(), self.part) {
            return self.hand_over(buffer.view(), root).await;
        }
        match self.descend(buffer.view(), root, origin, self.step(buffer.len())).await {
            Err(_) if self.stated < buffer.len() => self.restart_broadcast(buffer, root, origin).await,
            result => result,
        }
    }

    /// Receives a [short message](super::short_message).
    #[cold]
    #[inline(never)]
    async fn restart_broadcast(&mut self, buffer: &Buffer, root: Option<usize>, origin: Option<u16>) -> Result<()> {
        self.descend(buffer.view().clip(0, self.stated), root, origin, self.step(self.stated)).await
    }

    /// With one reader, the data may be [consigned](super::consign).
    #[inline(never)]
    async fn hand_over(&mut self, data: View<'_>, root: usize) -> Result<()> {
        let flow = (self.comm.peer(1 - self.comm.rank()), data);
        let [outgoing, incoming] = [true, false].map(|sends| (sends == (self.comm.rank() == root)).then_some(flow));
        self.deal(outgoing.into_iter(), incoming.into_iter(), (View::EMPTY, View::EMPTY)).await
    }

    /// Passes a result down to the members that did not go up to the top level.
    #[inline(never)]
    pub(super) async fn tell_spares(&mut self, levels: &[Level], result: View<'_>) -> Result<()> {
        for level in levels.iter().rev() {
            match level.spare() {
                Some(spare) if level.me() == 0 => self.post(&[spare], result).await,
                Some(_) if level.me() == level.width() => self.take_into(level.members()[0], result).await?,
                _ => {}
            }
        }
        Ok(())
    }

    /// A broadcast within the local group.
    pub async fn spread(&mut self, data: View<'_>, root: usize) -> Result<()> {
        self.envelope.total = data.len();
        self.descend(data, Some(root), None, self.step(data.len())).await
    }

    /// Gives every rank what rank 0 of the other group has in `ours`.
    #[inline(never)]
    pub async fn swap_with_remote(&mut self, ours: View<'_>, theirs: View<'_>) -> Result<()> {
        if self.comm.rank() == 0 {
            self.envelope.total = ours.len();
            self.post(&[self.comm.peer(0)], ours).await;
            self.envelope.total = theirs.len();
            self.take_into(self.comm.peer(0), theirs).await?;
        }
        self.spread(theirs, 0).await
    }

    /// Sends data down the tree of `root`, which has it or takes it from `origin`. With no root, it goes to the other
    /// group. Each rank passes a segment on, to all its children at once, as it arrives.
    #[inline(always)]
    pub(super) async fn descend(
        &mut self,
        data: View<'_>,
        root: Option<usize>,
        origin: Option<u16>,
        step: usize,
    ) -> Result<()> {
        let mut room = None;
        let (parent, children) = match root {
            Some(root) => self.comm.family(root, &mut room),
            None => (None, &room.insert(vec![self.comm.peer(0)])[..]),
        };
        for segment in segments(data.len(), step).map(|start| data.clip(start, step)) {
            if let Some(parent) = parent.or(origin) {
                self.take_into(parent, segment).await?;
            }
            self.post(children, segment).await;
        }
        Ok(())
    }
}
