//! The engine's own interface, with threads for ranks. The C and Fortran tests cover jobs of processes.

mod collectives;
mod communicators;
mod growth;
mod messages;
mod musters;
mod reductions;

use std::sync::mpsc;
use std::time::Duration;
use std::{panic, process, thread};

use crate::datatype::{Datatype, Element};
use crate::job::Member;
use crate::messaging::Protocol;
use crate::{Buffer, Comm, Engine};

/// Jobs of these sizes are packed, whatever the machine.
const PACKED: [usize; 2] = [21, 69];

/// Runs `body` on each rank. The engines take it that other threads may call, so they never report a hang.
fn job_with(protocol: Protocol, ranks: usize, body: impl Fn(&'static Engine, &Comm) + Sync) {
    job_at_levels(protocol, ranks, |_| true, body);
}

/// The same, with `MPI_THREAD_MULTIPLE` only for the ranks that `multiple` picks.
fn job_at_levels(
    protocol: Protocol,
    ranks: usize,
    multiple: fn(usize) -> bool,
    body: impl Fn(&'static Engine, &Comm) + Sync,
) {
    let (running, finished) = mpsc::channel::<()>();
    thread::spawn(move || {
        if finished.recv_timeout(Duration::from_secs(120)) == Err(mpsc::RecvTimeoutError::Timeout) {
            eprintln!("a job of {ranks} ranks with {protocol:?} did not finish");
            process::exit(1);
        }
    });
    thread::scope(|scope| {
        for me in Member::threads(ranks, PACKED.contains(&ranks)) {
            let (body, multiple) = (&body, multiple(me.rank));
            let rank = move || {
                let engine = Engine::new(me, protocol, multiple, false);
                let world = engine.world();
                body(engine, &world);
                engine.finalize(&world).unwrap();
            };
            let outcome = panic::AssertUnwindSafe(rank);
            // The other ranks would wait for a failed one for ever.
            scope.spawn(move || panic::catch_unwind(outcome).unwrap_or_else(|_| process::exit(1)));
        }
    });
    drop(running);
}

pub(crate) fn job(ranks: usize, body: impl Fn(&'static Engine, &Comm) + Sync) {
    job_with(Protocol::Auto, ranks, body);
}

fn word() -> Datatype {
    Datatype::basic(Element::U64)
}

/// Lends every `stride`th word. The test must keep them until the operation completes.
fn strided(words: &mut [u64], stride: usize) -> Buffer {
    let datatype = word().resized(0, 8 * stride as isize).unwrap();
    // SAFETY: see above.
    unsafe { Buffer::new(words.as_mut_ptr().cast(), words.len() / stride, &datatype) }
}

fn lend(words: &mut [u64]) -> Buffer {
    strided(words, 1)
}

/// Data that differs with its owner and its position.
fn pattern(owner: usize, length: usize) -> Vec<u64> {
    (0..length as u64).map(|index| index * 1031 + owner as u64 + 1).collect()
}
