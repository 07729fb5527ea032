//! A collective write in two phases: the ranks trade their short runs, so that each has a window of the file to write.
#![forbid(unsafe_code)]

use std::io;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::agreement::combined;
use super::system::Descriptor;
use super::view::{Run, View};
use super::{Result, independent};
use crate::Comm;
use crate::datatype::Items;
use crate::reduce::Operation;

/// The bytes of the file that a rank assembles in one round.
const WINDOW: usize = 512 << 10;
/// The ranks that write. A rank's memory grows with their number, and one file takes no more writers at a time.
const WRITERS: usize = 16;
/// Runs shorter than this cost more to write one by one than to trade.
const SHORT: usize = 16 << 10;
/// So many runs for each rank cost less to write than the trade's messages.
const FEW: usize = 4;
/// The runs that stand for all in that judgement.
const SAMPLE: usize = 32;

/// The most memory for parcels that is kept for the next write. New pages cost more than writing a small file does.
const KEPT: usize = 7 * WINDOW;

/// A run's place in its window, and its length.
type Entry = [[u8; 4]; 2];

/// An error is returned only by the rank that met it, after the last round.
pub fn write(comm: &Comm, file: &Descriptor, view: &View, stream: Range<usize>, items: &Items) -> Result<()> {
    if comm.size() == 1 || !pays(comm, view, &stream)? {
        return independent::write(file, view, stream, items);
    }

    let mut runs = view.runs(stream);
    let (mut next, mut sent, mut outcome) = (runs.next(), 0, Ok(()));
    let mut room = spare().take().unwrap_or_default();
    let Room { parcels, arrived, window } = &mut room;
    parcels.resize(comm.size(), Vec::new());
    arrived.resize(comm.size(), Vec::new());
    // Each round starts at the lowest byte that is still to be written, which skips the file's holes.
    while let [lowest] = combined(comm, Operation::Min, [next.map_or(i64::MAX, |run| run.at as i64)])?
        && lowest < i64::MAX
    {
        let start_of = |rank: usize| (lowest as u64 / WINDOW as u64 + rank as u64) * WINDOW as u64;
        for (writer, parcel) in parcels.iter_mut().enumerate().take(WRITERS) {
            // A parcel is its entries, their data, and their number.
            parcel.clear();
            let (bounds, first) = (start_of(writer)..start_of(writer + 1), sent);
            while let Some(run) = next.filter(|run| bounds.contains(&run.at)) {
                let length = run.length.min((bounds.end - run.at) as usize);
                let entry: Entry = [(run.at - bounds.start) as u32, length as u32].map(u32::to_ne_bytes);
                parcel.extend_from_slice(entry.as_flattened());
                sent += length;
                next = if length < run.length {
                    Some(Run { at: bounds.end, length: run.length - length })
                } else {
                    runs.next()
                };
            }
            if sent > first {
                let entries = parcel.len() / size_of::<Entry>();
                items.append_to(first..sent, parcel);
                parcel.extend_from_slice(&entries.to_ne_bytes());
            }
        }
        // A rank's own parcel need not travel.
        window.place(&parcels[comm.rank()]);
        parcels[comm.rank()].clear();
        comm.trade(parcels, arrived)?;
        arrived.iter().for_each(|parcel| window.place(parcel));
        if outcome.is_ok() {
            outcome = window.flush(file, start_of(comm.rank()));
        }
    }
    outcome?;
    if parcels.iter().chain(&*arrived).map(Vec::capacity).sum::<usize>() <= KEPT {
        *spare() = Some(room);
    }
    Ok(())
}

/// Whether the ranks' runs are many and short, on the whole.
fn pays(comm: &Comm, view: &View, stream: &Range<usize>) -> Result<bool> {
    let sample = view.runs(stream.start..stream.end.min(stream.start + SAMPLE * SHORT)).take(SAMPLE);
    let (runs, bytes) = sample.fold((0_usize, 0_usize), |(runs, bytes), run| (runs + 1, bytes + run.length));
    let own = [stream.len().div_ceil(bytes.div_ceil(runs.max(1)).max(1)), stream.len()];
    let [runs, bytes] = combined(comm, Operation::Sum, own.map(|total| total as i64))?.map(|total| total as usize);
    Ok(runs > FEW * comm.size() && bytes / runs < SHORT)
}

fn spare() -> MutexGuard<'static, Option<Room>> {
    static SPARE: Mutex<Option<Room>> = Mutex::new(None);
    SPARE.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Room {
    parcels: Vec<Vec<u8>>,
    arrived: Vec<Vec<u8>>,
    window: Window,
}

#[derive(Default)]
struct Window {
    bytes: Vec<u8>,
    /// A bit for each byte that some rank has given. No other byte may be written.
    given: Vec<u64>,
}

impl Window {
    fn place(&mut self, parcel: &[u8]) {
        let Some((parcel, &count)) = parcel.split_last_chunk() else { return };
        let (entries, mut data) = parcel.split_at(usize::from_ne_bytes(count) * size_of::<Entry>());
        let (entries, _): (&[Entry], _) = entries.as_chunks().0.as_chunks();
        let ends = entries.iter().map(|entry| entry.map(u32::from_ne_bytes).iter().sum::<u32>() as usize);
        let end = ends.max().unwrap_or(0);
        if end > self.bytes.len() {
            self.bytes.resize(end.next_multiple_of(64), 0);
            self.given.resize(end.div_ceil(64), 0);
        }
        for entry in entries {
            let [start, length] = entry.map(|field| u32::from_ne_bytes(field) as usize);
            let (now, later) = data.split_at(length);
            self.bytes[start..start + length].copy_from_slice(now);
            self.mark(start, start + length - 1);
            data = later;
        }
    }

    fn mark(&mut self, first: usize, last: usize) {
        let (from_first, to_last) = (u64::MAX << (first % 64), u64::MAX >> (63 - last % 64));
        match &mut self.given[first / 64..=last / 64] {
            [head, middle @ .., tail] => {
                *head |= from_first;
                middle.fill(u64::MAX);
                *tail |= to_last;
            }
            only => only[0] |= from_first & to_last,
        }
    }

    /// The first byte from `start` on that is given, or that is not; else the end of the window.
    fn find(&self, start: usize, given: bool) -> usize {
        let mut wanted = u64::MAX << (start % 64);
        for (index, &word) in self.given.iter().enumerate().skip(start / 64) {
            let found = wanted & if given { word } else { !word };
            if found != 0 {
                return index * 64 + found.trailing_zeros() as usize;
            }
            wanted = u64::MAX;
        }
        self.bytes.len()
    }

    fn flush(&mut self, file: &Descriptor, at: u64) -> io::Result<()> {
        let mut start = self.find(0, true);
        while start < self.bytes.len() {
            let end = self.find(start, false);
            file.store(&self.bytes[start..end], at + start as u64)?;
            start = self.find(end, true);
        }
        self.given.fill(0);
        Ok(())
    }
}
