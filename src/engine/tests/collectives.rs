use std::sync::atomic::Ordering::Relaxed;

use super::reductions::sum;
use super::{PACKED, job, job_with, lend, pattern, strided, word};
use crate::messaging::Protocol;
use crate::{Blocks, Buffer, Collective, Comm, Error, Mode};

/// One block, two levels with a spare member, and three levels.
pub const SIZES: [usize; 8] = [1, 2, 3, 8, 19, PACKED[0], 67, PACKED[1]];

/// Each of those, and then some whose ranks are all distant.
pub fn jobs() -> impl Iterator<Item = (Protocol, usize)> {
    SIZES.map(|size| (Protocol::Auto, size)).into_iter().chain([2, 3, 8].map(|size| (Protocol::Uncached, size)))
}

pub fn lengths(world: &Comm) -> [usize; 4] {
    [0, 3, 300, if world.size() > 8 { 5000 } else { 40_000 }]
}

pub fn blocks(words: &mut [u64], count: usize) -> Blocks {
    let length = words.len() / count;
    (0..count).map(|index| lend(&mut words[index * length..][..length])).collect()
}

/// The blocks of a call that has one count, where `blocks` gives those of a `v` call.
pub fn make_uniform_blocks(words: &mut [u64], count: usize) -> Blocks {
    // SAFETY: the test keeps the words until the operation completes.
    unsafe { Blocks::consecutive(words.as_mut_ptr().cast(), words.len() / count, &word()) }
}

#[test]
fn data_reaches_its_place() {
    for (protocol, size) in jobs() {
        job_with(protocol, size, |_, world| {
            let (rank, root) = (world.rank(), size * 2 / 3);
            for length in lengths(world) {
                let mut words = pattern(rank, 2 * length);
                world.broadcast(strided(&mut words, 2), root as i32).run().unwrap();
                assert!(
                    (0..2 * length)
                        .map(|at| if at % 2 == 0 { root } else { rank } as u64 + at as u64 * 1031 + 1)
                        .eq(words)
                );

                let length = if length > 3 { length * 2 / size } else { length };
                let everyones: Vec<_> = (0..size).flat_map(|owner| pattern(owner, length)).collect();
                let (mut mine, mut all) = (pattern(rank, length), vec![0; size * length]);
                world.gather(Some(lend(&mut mine)), make_uniform_blocks(&mut all, size), root as i32).run().unwrap();
                mine.fill(0);
                world.scatter(make_uniform_blocks(&mut all, size), Some(lend(&mut mine)), root as i32).run().unwrap();
                world.all_gather(Some(lend(&mut mine)), blocks(&mut all, size)).run().unwrap();
                assert!(all == everyones);

                let mut all: Vec<_> = (0..size).flat_map(|to| pattern(rank * size + to, length)).collect();
                world.all_to_all(None, blocks(&mut all, size)).run().unwrap();
                assert!((0..size).flat_map(|from| pattern(from * size + rank, length)).eq(all));
                world.barrier().run().unwrap();
            }
        });
    }
}

/// The blocks are long enough to be delivered past the caches.
#[test]
fn long_blocks_reach_their_places() {
    let (size, length) = (8, 270_001);
    job(size, |_, world| {
        let everyones: Vec<_> = (0..size).flat_map(|owner| pattern(owner, length)).collect();
        let (mut mine, mut all) = (vec![0; length], everyones.clone());
        world.scatter(blocks(&mut all, size), Some(lend(&mut mine)), 5).run().unwrap();
        assert!(mine == pattern(world.rank(), length));
        all.fill(0);
        world.gather(Some(lend(&mut mine)), blocks(&mut all, size), 2).run().unwrap();
        assert!(world.rank() != 2 || all == everyones);
    });
}

/// Empty, relayed, short and long blocks in one call.
#[test]
fn blocks_may_differ_in_length() {
    let length = |from: usize, to: usize| [0, 1, 32, 33, 3, 0, 2500][(3 * from + to) % 7];
    let lend_all = |lists: &mut [Vec<u64>]| lists.iter_mut().map(|list| lend(list)).collect::<Blocks>();
    for size in [5, 19, 35] {
        job(size, |_, world| {
            let (rank, root, block) = (world.rank(), size / 3, |from, to| pattern(from * size + to, length(from, to)));
            let mut out: Vec<_> = (0..size).map(|to| block(rank, to)).collect();
            let expected: Vec<_> = (0..size).map(|from| block(from, rank)).collect();
            let empty = || expected.iter().map(|list| vec![0; list.len()]).collect::<Vec<_>>();
            let mut into = [empty(), empty(), empty()];
            world.all_to_all(Some(lend_all(&mut out)), lend_all(&mut into[0])).run().unwrap();
            world.gather(Some(lend(&mut out[root])), lend_all(&mut into[1]), root as i32).run().unwrap();
            world.scatter(lend_all(&mut out), Some(lend(&mut into[2][root])), root as i32).run().unwrap();
            assert!(into[0] == expected && (rank != root || into[1] == expected) && into[2][root] == expected[root]);
        });
    }
}

/// The ranks' batches end in different rounds, and among 35 ranks the short blocks use Bruck's algorithm.
#[test]
fn blocks_exchanged_in_place_may_differ_in_length() {
    for (size, max_words) in [(6, 100_000), (35, 2500)] {
        job(size, |_, world| {
            let make_block = |from, to| pattern(from * size + to, [0, 1, max_words, 33, max_words][(from + to) % 5]);
            let mut lists: Vec<_> = (0..size).map(|to| make_block(world.rank(), to)).collect();
            world.all_to_all(None, lists.iter_mut().map(|list| lend(list)).collect()).run().unwrap();
            assert!((0..size).map(|from| make_block(from, world.rank())).eq(lists));
        });
    }
}

/// The sender's length decides how a block travels, so no rank is left waiting and nothing is left over.
#[test]
fn a_block_that_exceeds_the_receive_count_is_an_error_at_its_receiver() {
    for size in [3, 35] {
        job(size, |_, world| {
            for (sent, expected) in [(2, 1), (1, 2), (300_000, 1), (1, 5000), (5000, 20_000)] {
                let mut mine = pattern(world.rank(), if world.rank() == 1 { sent } else { expected });
                let mut all = vec![0; size * expected];
                let result = world.gather(Some(lend(&mut mine)), make_uniform_blocks(&mut all, size), 0).run();
                if world.rank() == 0 {
                    assert_eq!(result, if sent > expected { Err(Error::Truncate) } else { Ok(()) });
                    assert!(all[2 * expected..3 * expected] == pattern(2, expected));
                } else {
                    result.unwrap();
                }
            }
        });
    }
}

/// Together they need more buffers than a pool has, and the ranks start them in opposite orders.
#[test]
fn collectives_overlap_in_any_order() {
    job(4, |engine, world| {
        let mut comms: Vec<_> = (0..4)
            .map(|_| (world.duplicate().unwrap(), vec![1; 200_000], vec![world.rank() as u64; 200_000]))
            .collect();
        if world.rank() % 2 == 1 {
            comms.reverse();
        }
        let mut requests = vec![];
        for (comm, summed, spread) in &mut comms {
            requests.push(comm.broadcast(lend(spread), 1).start().unwrap());
            requests.push(comm.all_reduce(sum(summed)).start().unwrap());
            world.barrier().run().unwrap();
        }
        requests.into_iter().rev().for_each(|request| assert_eq!(engine.wait(request).status.error, None));
        assert!(
            comms
                .iter()
                .all(|(_, summed, spread)| summed.iter().all(|&it| it == 4) && spread.iter().all(|&it| it == 1))
        );
    });
}

#[test]
fn a_mismatch_names_both_ranks() {
    job(2, |engine, world| {
        let result = if world.rank() == 0 { world.barrier().run() } else { world.all_reduce(sum(&mut [1])).run() };
        assert_eq!(result, Err(Error::Mismatch));
        let text = engine.explanation().unwrap();
        assert!(
            text.contains("rank 0 called MPI_Barrier") && text.contains("rank 1 called MPI_Allreduce of 8 bytes"),
            "{text}"
        );
        let result = world.broadcast(lend(&mut vec![0; 2 - world.rank()]), 0).run();
        assert_eq!(result, if world.rank() == 0 { Ok(()) } else { Err(Error::Truncate) });
    });
}

#[test]
fn a_mismatch_recalls_the_blocks_that_went_as_messages() {
    job_with(Protocol::Get, 2, |engine, world| {
        let (mut out, mut into) = (pattern(0, 100_000), vec![0; 100_000]);
        let request = match world.rank() {
            0 => world.all_to_all(Some(blocks(&mut out, 2)), blocks(&mut into, 2)).start(),
            _ => world.barrier().start(),
        };
        assert_eq!(engine.wait(request.unwrap()).status.error, Some(Error::Mismatch));
        assert!(into[50_000..].iter().all(|&word| word == 0));
    });
}

/// The root is held back, first by a slow rank and then by one that waits for a message sent after the broadcasts.
#[test]
fn a_root_that_runs_far_ahead_is_slowed_but_not_stopped() {
    job(2, |engine, world| {
        let broadcasts = || {
            for round in 0..4000 {
                let mut words = [if world.rank() == 0 { round } else { 0 }; 100];
                world.broadcast(lend(&mut words), 0).run().unwrap();
                assert_eq!(words, [round; 100]);
            }
        };
        if world.rank() == 0 {
            broadcasts();
            world.send(Buffer::EMPTY, 1, 0, Mode::Standard).unwrap();
            return;
        }
        while engine.block.ahead[0].load(Relaxed) == 0 {
            engine.poll();
        }
        world.receive(Buffer::EMPTY, 0, 0).unwrap();
        broadcasts();
    });
}
