//! Long reductions, in which the ranks share the work of folding.
#![forbid(unsafe_code)]

use std::ops::Range;

use macro_rules_attribute::apply;

use super::levels::{Level, RADIX};
use super::{Exchange, Reduction, both_forms, segments};
use crate::Result;
use crate::buffer::{Scratch, View};

/// How many segments a chain has under way. It is less than the buffers that a collective may have in use.
const LAG: usize = 14;
/// Ranks that share cores fold this many segments in a turn, with two turns' worth under way. The next rank then finds
/// them in the cache, and the next core has work sooner.
const TURN: usize = 4;
/// The most ranks whose three segments fit in those buffers.
const OVERLAPPED: usize = 4;
/// From this length on, a chain of ranks is busy for longer than it takes to fill.
const CHAINED: usize = 128 << 10;

impl Reduction {
    /// The part of `whole` that one of the first members of a block folds.
    fn slice<'a>(&self, whole: View<'a>, level: &Level, member: usize) -> View<'a> {
        let length = (whole.len() / self.unit).div_ceil(level.width()) * self.unit;
        whole.clip(member * length, length)
    }
}

fn other_folders(level: &Level) -> impl Iterator<Item = usize> + use<> {
    let me = level.me();
    (0..level.width()).filter(move |&member| member != me)
}

impl<const BLOCKING: bool> Exchange<'_, BLOCKING> {
    #[inline(always)]
    pub(super) fn should_chain(&self, length: usize) -> bool {
        length >= CHAINED && (3..=RADIX).contains(&self.comm.size())
    }
}

#[apply(both_forms)]
impl<'a> Exchange<'a> {
    /// Up to this length every rank folds all of the data. Among few ranks, that moves little more of it.
    #[inline(always)]
    pub(super) fn unsliced(&self, reduction: &Reduction) -> usize {
        match self.comm.size() {
            ..=3 if reduction.is_cheap() => 8 << 10,
            ..=5 => 4 << 10,
            _ => 2 << 10,
        }
    }

    /// The block of all ranks, if there is one and the data is long enough to keep a chain of them busy.
    #[inline(always)]
    pub(super) fn chain(&self, length: usize) -> Option<&'a Level> {
        self.comm.sole_block().filter(|_| self.should_chain(length))
    }

    #[inline(never)]
    pub(super) async fn all_reduce_long(&mut self, reduction: &Reduction) -> Result<()> {
        let (source, result, step) = (reduction.source.view(), reduction.target.view(), self.sliced_step(reduction));
        if let Some(level) = self.chain(source.len()).filter(|_| reduction.is_cheap()) {
            return self.fold_along(reduction, level, None).await;
        }
        if let Some(level) = self.comm.sole_block().filter(|level| level.width() <= OVERLAPPED) {
            return self.fold_slices_overlapped(reduction, level, step).await;
        }
        for start in segments(source.len(), step) {
            self.fold_slices(reduction, source.clip(start, step), result.clip(start, step)).await?;
        }
        Ok(())
    }

    fn sliced_step(&self, reduction: &Reduction) -> usize {
        reduction.within(self.piece()) * self.comm.teams().all().first().map_or(1, Level::width)
    }

    /// Going up, each member of a block folds one slice of what the block has. Coming down, it shares the result.
    async fn fold_slices(&mut self, reduction: &Reduction, source: View<'_>, result: View<'_>) -> Result<()> {
        let levels = self.comm.teams().all();
        if levels.is_empty() {
            result.set_to(source);
        }
        let whole_at = |depth: usize| {
            levels[..depth].iter().fold(result, |whole, level| reduction.slice(whole, level, level.me()))
        };
        for (depth, level) in levels.iter().enumerate() {
            let whole = if depth == 0 { source } else { whole_at(depth) };
            self.post_slices(reduction, level, whole).await;
            if level.me() < level.width() {
                self.fold(reduction, level, reduction.slice(whole, level, level.me()), whole_at(depth + 1)).await?;
            }
        }
        for (depth, level) in levels.iter().enumerate().rev() {
            if level.me() < level.width() {
                self.post(level.others(RADIX), whole_at(depth + 1)).await;
            }
            self.take_slices(reduction, level, whole_at(depth)).await?;
        }
        Ok(())
    }

    /// The same in a single block, with three segments under way. What a rank takes was then posted a round before.
    async fn fold_slices_overlapped(&mut self, reduction: &Reduction, level: &Level, step: usize) -> Result<()> {
        let (source, result) = (reduction.source.view(), reduction.target.view());
        for round in 0..source.len().div_ceil(step) + 2 {
            let start = |lag: usize| round.checked_sub(lag).map(|index| index * step).filter(|&at| at < source.len());
            if let Some(start) = start(0) {
                self.post_slices(reduction, level, source.clip(start, step)).await;
            }
            if let Some(start) = start(1) {
                let [mine, out] = [source, result].map(|all| reduction.slice(all.clip(start, step), level, level.me()));
                self.fold(reduction, level, mine, out).await?;
                self.post(level.others(RADIX), out).await;
            }
            if let Some(start) = start(2) {
                self.take_slices(reduction, level, result.clip(start, step)).await?;
            }
        }
        Ok(())
    }

    async fn post_slices(&mut self, reduction: &Reduction, level: &Level, whole: View<'_>) {
        for member in other_folders(level) {
            self.post(&[level.members()[member]], reduction.slice(whole, level, member)).await;
        }
    }

    async fn take_slices(&mut self, reduction: &Reduction, level: &Level, whole: View<'_>) -> Result<()> {
        for member in other_folders(level) {
            self.take_into(level.members()[member], reduction.slice(whole, level, member)).await?;
        }
        Ok(())
    }

    /// Each segment passes from rank to rank in one buffer, into which each folds its operands. That copies the least.
    /// The last rank gives the result to the `root`, or to all. A distant reader is better served by a new buffer.
    #[inline(never)]
    pub(super) async fn fold_along(&mut self, reduction: &Reduction, level: &Level, root: Option<usize>) -> Result<()> {
        let (source, result) = (reduction.source.view(), reduction.target.view());
        let (members, me, last) = (level.members(), level.me(), level.members().len() - 1);
        let step = self.step_of(reduction);
        let readers = match root {
            _ if me < last => &members[me + 1..][..1],
            Some(root) => &members[root..last.min(root + 1)],
            None => &members[..last],
        };
        let (count, wants) = (source.len().div_ceil(step), root.is_none_or(|root| root == me));
        let takes_turns = self.shares_core();
        let lag = if takes_turns { 2 * TURN } else { LAG };
        for index in 0..count + lag {
            if takes_turns && (1..count).contains(&index) && index.is_multiple_of(TURN) {
                self.engine.cores.give_way();
            }
            let mine = source.clip(index * step, step);
            if index < count && me == 0 {
                self.post_onward(readers, mine).await;
            } else if index < count {
                let piece = self.hold(members[me - 1], Some(mine.len()), true).await?;
                if wants && (me == last || self.is_distant(readers[0], mine.len())) {
                    let out = result.clip(index * step, step);
                    reduction.combine(piece.view(), mine, out);
                    drop(piece);
                    if !readers.is_empty() {
                        self.post_onward(readers, out).await;
                    }
                } else {
                    reduction.combine(piece.view(), mine, piece.view());
                    if !readers.is_empty() {
                        self.forward(readers, piece).await;
                    }
                }
            }
            if wants && me < last && index >= lag {
                self.take_into(members[last], result.clip((index - lag) * step, step)).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn reduce_scatter(&mut self, reduction: &Reduction, counts: &[usize]) -> Result<()> {
        self.apply(reduction);
        let (source, target, rank) = (reduction.source.view(), reduction.target.view(), self.comm.rank());
        let bounds = |rank: usize| {
            let start = counts[..rank].iter().sum::<usize>() * reduction.item;
            start..start + counts[rank] * reduction.item
        };
        let (Some(level), None) = (self.comm.sole_block(), self.comm.remote_group()) else {
            return self.keep_part(reduction, bounds(rank)).await;
        };
        // In a single block, each rank folds just the part that it keeps. In place, that must not overwrite the rest.
        let kept = source.is(target).then(|| Scratch::new(bounds(rank).len()));
        let (out, step) = (kept.as_ref().map_or(target, Scratch::view), reduction.within(self.piece()));
        for start in segments(counts.iter().max().map_or(0, |count| count * reduction.item), step) {
            let part = |rank: usize| source.slice(bounds(rank)).clip(start, step);
            for other in (0..counts.len()).filter(|&other| other != rank) {
                self.post(&[level.members()[other]], part(other)).await;
            }
            self.fold(reduction, level, part(rank), out.clip(start, part(rank).len())).await?;
        }
        target.set_to(out.clip(0, bounds(rank).len()));
        Ok(())
    }

    /// Reduces each segment on every rank, and keeps what lies in `kept`.
    #[inline(never)]
    async fn keep_part(&mut self, reduction: &Reduction, kept: Range<usize>) -> Result<()> {
        let (source, across) = (reduction.source.view(), self.comm.remote_group().is_some());
        let step = if across { self.step_of(reduction) } else { self.sliced_step(reduction) };
        let room = Scratch::new(2 * step.min(source.len()));
        for start in segments(source.len(), step) {
            let mine = source.clip(start, step);
            let [out, partial] = [0, mine.len()].map(|at| room.view().clip(at, mine.len()));
            if across {
                self.fold_across(reduction, None, [mine, partial, out]).await?;
                self.descend(out, Some(0), None, self.piece()).await?;
            } else if self.is_packed() {
                self.fold_up_and_down(reduction, mine, out).await?;
            } else if source.len() <= self.unsliced(reduction) {
                self.fold_whole(reduction, mine, out).await?;
            } else {
                self.fold_slices(reduction, mine, out).await?;
            }
            let from = start.max(kept.start);
            let part = out.clip(from - start, kept.end.saturating_sub(from));
            reduction.target.view().clip(from - kept.start, part.len()).fill(part);
        }
        Ok(())
    }
}
