//! Reductions. Data moves in segments, and is combined where it lies in the sender's packet or pool.
#![forbid(unsafe_code)]

use macro_rules_attribute::apply;

use super::levels::{Level, RADIX};
use super::{Collective, Exchange, Name, Part, Reduction, both_forms, plan, segments};
use crate::buffer::{Scratch, View};
use crate::{Comm, Result};

impl Comm {
    #[inline(always)]
    pub fn reduce(&self, reduction: Reduction, root: i32) -> impl Collective {
        let length = reduction.source.len();
        plan!(self, Name::Reduce, Some(root), length, reduce(reduction)).skip_if(length == 0)
    }

    #[inline(always)]
    pub fn all_reduce(&self, reduction: Reduction) -> impl Collective {
        let length = reduction.source.len();
        plan!(self, Name::AllReduce, None, length, all_reduce(reduction)).skip_if(length == 0)
    }

    /// `counts` has the items that each rank of the local group keeps. The reduction's count is their sum.
    #[inline(always)]
    pub fn reduce_scatter(&self, reduction: Reduction, counts: Vec<usize>) -> impl Collective {
        let length = reduction.source.len();
        plan!(self, Name::ReduceScatter, None, length, reduce_scatter(reduction, counts)).skip_if(length == 0)
    }
}

#[apply(both_forms)]
impl Exchange<'_> {
    /// Makes this exchange that of a reduction.
    #[inline(always)]
    pub(super) fn apply(&mut self, reduction: &Reduction) {
        (self.envelope.source, self.detached) = (reduction.code, reduction.calls_program());
    }

    #[inline(always)]
    pub(super) fn step_of(&self, reduction: &Reduction) -> usize {
        reduction.within(self.step(reduction.source.len()))
    }

    async fn all_reduce(&mut self, reduction: &Reduction) -> Result<()> {
        self.apply(reduction);
        let (source, target) = (reduction.source.view(), reduction.target.view());
        if self.comm.remote_group().is_some() {
            self.reduce_across(reduction, None).await
        } else if self.is_packed() {
            self.fold_up_and_down(reduction, source, target).await
        } else if source.len() <= self.unsliced(reduction) {
            self.fold_whole(reduction, source, target).await
        } else {
            self.all_reduce_long(reduction).await
        }
    }

    /// Combines, from left to right, `mine` and the pieces of the other members of a block.
    #[inline(always)]
    pub(super) async fn fold(
        &mut self,
        reduction: &Reduction,
        level: &Level,
        mine: View<'_>,
        out: View<'_>,
    ) -> Result<()> {
        // The first step overwrites `out`, which a later operand may be.
        let me = level.me();
        let saved = (me > 1 && mine.is(out)).then(|| Scratch::copy_of(mine));
        let mine = saved.as_ref().map_or(mine, Scratch::view);
        // The program's function overwrites its right operand, so the results take turns in two places.
        let last = level.members().len() - 1;
        let spare = (reduction.calls_program() && last > 1).then(|| Scratch::new(out.len()));
        let after = |index: usize| spare.as_ref().filter(|_| (last - index) % 2 == 1).map_or(out, Scratch::view);
        for (index, &member) in level.members().iter().enumerate() {
            if index != me {
                self.take(
                    member,
                    out.len(),
                    #[inline(always)]
                    |piece| {
                        let (left, right) = match (index, me) {
                            (0, 2..) => return after(0).fill(piece),
                            (0, _) => (piece, mine),
                            (1, 0) => (mine, piece),
                            _ => (after(index - 1), piece),
                        };
                        reduction.combine(left, right, after(index.max(1)));
                    },
                )
                .await?;
            } else if me > 1 {
                reduction.combine(after(index - 1), mine, after(index));
            }
        }
        Ok(())
    }

    /// Every rank folds all of the data, which takes half as many steps as folding a slice each.
    #[inline(always)]
    pub(super) async fn fold_whole<'v>(
        &mut self,
        reduction: &Reduction,
        mut mine: View<'v>,
        out: View<'v>,
    ) -> Result<()> {
        let levels = self.comm.teams().all();
        if levels.is_empty() {
            out.set_to(mine);
        }
        for (depth, level) in levels.iter().enumerate() {
            self.announce(depth, level, mine).await;
            if level.me() < level.width() {
                self.fold(reduction, level, mine, out).await?;
            }
            mine = out;
        }
        self.adjourn();
        if self.comm.size() > RADIX {
            self.tell_spares(levels, out).await?;
        }
        Ok(())
    }

    /// Folds a segment up a tree, and says where the root has the result. Ranks that lead a block write `out`.
    #[inline(always)]
    async fn fold_up<'v>(
        &mut self,
        reduction: &Reduction,
        tree: &[Level],
        mut mine: View<'v>,
        out: View<'v>,
    ) -> Result<View<'v>> {
        for level in tree {
            match level.parent() {
                Some(parent) => self.post(&[parent], mine).await,
                None => self.fold(reduction, level, mine, out).await?,
            }
            mine = out;
        }
        Ok(mine)
    }

    #[inline(always)]
    pub(super) fn is_packed(&self) -> bool {
        self.comm.size() > RADIX && self.engine.me.segment.is_packed
    }

    /// Takes the most steps and the least work, which is all that counts in a packed job.
    #[inline(never)]
    pub(super) async fn fold_up_and_down(
        &mut self,
        reduction: &Reduction,
        source: View<'_>,
        result: View<'_>,
    ) -> Result<()> {
        let (tree, step) = (self.comm.tree(0), reduction.within(self.piece()));
        for start in segments(source.len(), step) {
            self.fold_up(reduction, tree.all(), source.clip(start, step), result.clip(start, step)).await?;
        }
        self.descend(result, Some(0), None, self.piece()).await
    }

    async fn reduce(&mut self, reduction: &Reduction) -> Result<()> {
        self.apply(reduction);
        let Part::Within(root) = self.part else { return self.reduce_across(reduction, Some(self.part)).await };
        if let Some(level) = self.chain(reduction.source.len()) {
            return self.fold_along(reduction, level, Some(root)).await;
        }
        match self.reduce_tree(reduction, root).await {
            Err(_) if self.stated < reduction.source.len() => self.restart_reduce(reduction, root).await,
            result => result,
        }
    }

    /// Reduces the items of a [short message](super::short_message), which all the other ranks must have.
    #[cold]
    #[inline(never)]
    async fn restart_reduce(&mut self, reduction: &Reduction, root: usize) -> Result<()> {
        let sender = self.comm.tree(root).all()[0].others(RADIX)[0];
        if !self.stated.is_multiple_of(reduction.item) {
            return Err(self.wrong_length(reduction.source.len(), sender.into(), self.stated));
        }
        self.reduce_tree(&reduction.to_truncated(self.stated), root).await
    }

    #[inline(always)]
    async fn reduce_tree(&mut self, reduction: &Reduction, root: usize) -> Result<()> {
        let (source, result, step) = (reduction.source.view(), reduction.target.view(), self.step_of(reduction));
        let (tree, is_root) = (self.comm.tree(root), self.comm.rank() == root);
        let relays = !is_root && tree.all()[0].parent().is_none();
        let partial = relays.then(|| Scratch::new(step.min(source.len())));
        for start in segments(source.len(), step) {
            let mine = source.clip(start, step);
            let out = partial.as_ref().map_or(result.clip(start, step), |partial| partial.view().clip(0, mine.len()));
            out.set_to(self.fold_up(reduction, tree.all(), mine, out).await?);
        }
        Ok(())
    }

    /// A reduction on an intercommunicator: to a root, or of each group to all of the other.
    #[inline(never)]
    async fn reduce_across(&mut self, reduction: &Reduction, part: Option<Part>) -> Result<()> {
        let (source, step) = (reduction.source.view(), self.step_of(reduction));
        let partial = Scratch::new(step.min(source.len()));
        for start in segments(source.len(), step) {
            let (mine, out) = (source.clip(start, step), reduction.target.view().clip(start, step));
            self.fold_across(reduction, part, [mine, partial.view().clip(0, mine.len()), out]).await?;
        }
        if part.is_none() {
            self.descend(reduction.target.view(), Some(0), None, self.piece()).await?;
        }
        Ok(())
    }

    /// One segment of it. The rank's operands go by way of `partial`, and the other group's result into `out` at
    /// the root, or at rank 0 if there is none.
    pub(super) async fn fold_across(
        &mut self,
        reduction: &Reduction,
        part: Option<Part>,
        [mine, partial, out]: [View<'_>; 3],
    ) -> Result<()> {
        let (comm, leader) = (self.comm, self.comm.peer(0));
        let reader = match part {
            None => leader,
            Some(Part::Facing(root)) => comm.peer(root),
            Some(Part::Root) => return self.take_into(leader, out).await,
            Some(_) => return Ok(()),
        };
        let ours = self.fold_up(reduction, comm.tree(0).all(), mine, partial).await?;
        if comm.rank() == 0 {
            self.post(&[reader], ours).await;
            if part.is_none() {
                self.take_into(leader, out).await?;
            }
        }
        Ok(())
    }
}
