//! Scans.
#![forbid(unsafe_code)]

use macro_rules_attribute::apply;

use super::levels::{RADIX, hops, units};
use super::{Collective, Exchange, Name, Reduction, both_forms, plan, segments};
use crate::buffer::{Scratch, View};
use crate::{Comm, Result};

impl Comm {
    #[inline(always)]
    pub fn scan(&self, reduction: Reduction, inclusive: bool) -> impl Collective {
        let name = if inclusive { Name::Scan } else { Name::ExclusiveScan };
        let length = reduction.source.len();
        plan!(self, name, None, length, scan(reduction, inclusive)).skip_if(length == 0)
    }
}

/// What a rank has folded of a segment so far.
struct Prefix<'a> {
    /// With its own operand, and where that goes next.
    through: View<'a>,
    room: View<'a>,
    /// Without its own operand, if that is the result, and whether anything is there yet.
    before: Option<(View<'a>, bool)>,
}

impl Prefix<'_> {
    /// Puts `earlier` in front. An exclusive scan that is `done` with its own operand leaves that out.
    #[inline(always)]
    fn extend(&mut self, reduction: &Reduction, earlier: View, done: bool) {
        if !done {
            reduction.combine(earlier, self.through, self.room);
            self.through = self.room;
        }
        match &mut self.before {
            Some((before, true)) => reduction.combine(earlier, *before, *before),
            Some((before, begun)) => {
                before.fill(earlier);
                *begun = true;
            }
            None => {}
        }
    }
}

#[apply(both_forms)]
impl Exchange<'_> {
    /// Brent and Kung's algorithm, eight wide. A block of ranks is folded from member to member, and its last stands
    /// for it in the level above. Coming down, a rank that ends a block gives its result to the members of the next.
    async fn scan(&mut self, reduction: &Reduction, &inclusive: &bool) -> Result<()> {
        self.comm.check_intra()?;
        self.apply(reduction);
        let (group, rank, size) = (self.comm.group(), self.comm.rank(), self.comm.size());
        let process = |rank: usize| group.process(rank) as u16;
        let (source, step) = (reduction.source.view(), self.step_of(reduction));
        let spare = (!inclusive).then(|| Scratch::new(step.min(source.len())));
        // The distance between the members of the highest block that this rank is in, and where that block starts.
        let top = 1 << ((rank + 1).trailing_zeros() / RADIX.ilog2() * RADIX.ilog2());
        let (first, last) = (rank & !(top * RADIX - 1), !inclusive && rank + 1 == size);
        let below = || units(top).flat_map(|unit| hops(size - rank, unit));
        let heirs: Vec<_> = if top > 1 { below().map(|hop| process(rank + hop)).collect() } else { Vec::new() };
        for start in segments(source.len(), step) {
            let (mine, out) = (source.clip(start, step), reduction.target.view().clip(start, step));
            let room = spare.as_ref().map_or(out, |spare| spare.view().clip(0, mine.len()));
            let mut prefix = Prefix { through: mine, room, before: (!inclusive).then_some((out, false)) };
            for unit in units(top + 1) {
                if rank & (unit * RADIX - 1) >= unit {
                    self.take(process(rank - unit), mine.len(), |piece| prefix.extend(reduction, piece, last)).await?;
                }
            }
            if rank + top < size {
                self.post(&[process(rank + top)], prefix.through).await;
            }
            if first > 0 {
                let done = !inclusive && heirs.is_empty();
                self.take(process(first - 1), mine.len(), |piece| prefix.extend(reduction, piece, done)).await?;
            }
            if !heirs.is_empty() {
                self.post(&heirs, prefix.through).await;
            }
            if inclusive {
                out.set_to(prefix.through);
            }
        }
        Ok(())
    }
}
