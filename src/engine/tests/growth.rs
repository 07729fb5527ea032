//! How a short collective's cost on its busiest rank grows with the ranks. docs/engine.md shows these counts.

use std::fmt::Write;
use std::sync::Mutex;

use super::collectives::{blocks, make_uniform_blocks};
use super::reductions::sum;
use super::{job_at_levels, lend};
use crate::collective::tally::{self, Tally};
use crate::messaging::Protocol;
use crate::{Collective, Comm};

const RANKS: [usize; 3] = [8, 64, 512];

/// Runs a collective with one word of each rank, or one for each pair. Allgather and alltoall use their `v` forms.
type Case = fn(&Comm, &mut [u64], &mut [u64]) -> crate::Result<()>;

const CASES: [(&str, Case); 12] = [
    ("Barrier", |world, _, _| world.barrier().run()),
    ("Broadcast", |world, one, _| world.broadcast(lend(one), 5).run()),
    ("Reduce", |world, one, _| world.reduce(sum(one), 5).run()),
    ("Allreduce", |world, one, _| world.all_reduce(sum(one)).run()),
    ("Reduce-scatter", |world, _, all| world.reduce_scatter(sum(all), vec![1; world.size()]).run()),
    ("Scan", |world, one, _| world.scan(sum(one), true).run()),
    ("Gather", |world, one, all| world.gather(Some(lend(one)), make_uniform_blocks(all, world.size()), 5).run()),
    ("Scatter", |world, one, all| world.scatter(make_uniform_blocks(all, world.size()), Some(lend(one)), 5).run()),
    ("Allgather", |world, one, all| world.all_gather(Some(lend(one)), blocks(all, world.size())).run()),
    ("Alltoall", |world, _, all| world.all_to_all(None, blocks(all, world.size())).run()),
    ("Duplicate", |world, _, _| world.duplicate().map(drop)),
    ("Split", |world, _, _| world.split(Some(0), 0).map(drop)),
];

fn busiest(ranks: usize) -> [Tally; CASES.len()] {
    let most = Mutex::new([Tally::default(); CASES.len()]);
    job_at_levels(
        Protocol::Auto,
        ranks,
        |_| false,
        |_, world| {
            for (index, (_, case)) in CASES.iter().enumerate() {
                tally::take();
                case(world, &mut [1], &mut vec![1; ranks]).unwrap();
                let (own, most) = (tally::take(), &mut most.lock().unwrap()[index]);
                (most.steps, most.lines) = (most.steps.max(own.steps), most.lines.max(own.lines));
            }
        },
    );
    most.into_inner().unwrap()
}

#[test]
fn steps_and_lines_grow_as_the_logarithm_of_the_ranks() {
    let (counts, mut table) = (RANKS.map(busiest), String::new());
    for (index, (name, _)) in CASES.iter().enumerate() {
        write!(table, "| {name} |").unwrap();
        for (ranks, Tally { steps, lines, .. }) in RANKS.into_iter().zip(counts.map(|all| all[index])) {
            let levels = ranks.ilog(8) as usize;
            assert!((1..=4 * levels).contains(&steps), "{name} takes {steps} steps on {ranks} ranks");
            assert!((1..=28 * levels).contains(&lines), "{name} touches {lines} lines on {ranks} ranks");
            write!(table, " {steps}, {lines} |").unwrap();
        }
        table.push('\n');
    }
    assert!(include_str!("../../../docs/engine.md").contains(&table), "docs/engine.md should have:\n{table}");
}
