//! The rings, shuttles and ballot under loom, which tries the interleavings and reorderings of the memory model.

use std::sync::atomic::Ordering::{Acquire, Release};

use loom::cell::UnsafeCell;
use loom::model::Builder;
use loom::sync::Arc;
use loom::sync::atomic::AtomicU64;
use loom::thread;

use super::ring::{Place, Reader, Ring, Writer, length};
use super::shuttle::{Rhythm, Shuttles};
use crate::job::ballot;
use crate::job::layout::SHUTTLES;

const LINE: usize = 64;

/// Small enough that a few packets wrap both the slots and the data. Loom fails on any race over a cell.
#[derive(Default)]
struct Model {
    head: AtomicU64,
    tail: AtomicU64,
    stamps: [AtomicU64; 2],
    slots: [UnsafeCell<u32>; 2],
    lines: [UnsafeCell<u32>; 4],
}

impl Ring for Model {
    type Word = AtomicU64;

    fn head(&self) -> &AtomicU64 {
        &self.head
    }

    fn tail(&self) -> &AtomicU64 {
        &self.tail
    }

    fn stamp(&self, slot: usize) -> &AtomicU64 {
        &self.stamps[slot]
    }

    fn slots(&self) -> u32 {
        self.slots.len() as u32
    }

    fn bytes(&self) -> u32 {
        (self.lines.len() * LINE) as u32
    }
}

impl Model {
    fn cells(&self, place: Place) -> impl Iterator<Item = &UnsafeCell<u32>> {
        let lines = place.offset.map_or(0..0, |offset| offset / LINE..(offset + place.length).div_ceil(LINE));
        self.lines[lines].iter().chain([&self.slots[place.slot]])
    }

    /// Sends packets for as long as they fit, and gives the labels of those that did.
    fn write(&self, mut writer: Writer, packets: &[(u32, usize)]) -> Vec<u32> {
        let send = |&(label, length): &(u32, usize)| {
            let place = writer.reserve(self, length)?;
            // SAFETY: loom checks that no other thread can be using the cell.
            self.cells(place).for_each(|cell| cell.with_mut(|value| unsafe { *value = label }));
            place.publish(self.stamp(place.slot), label);
            Some(label)
        };
        packets.iter().map_while(send).collect()
    }

    fn read(&self, reader: &mut Reader, labels: &mut Vec<u32>) {
        while let Some(stamp) = reader.peek(self) {
            let (place, label) = (reader.place(self, stamp), stamp as u32);
            // SAFETY: loom checks that no other thread can be writing the cell.
            self.cells(place).for_each(|cell| assert_eq!(cell.with(|value| unsafe { *value }), label));
            reader.release(self, place);
            labels.push(label);
        }
    }
}

/// Whatever each writer managed to send arrives whole, once and in order.
fn check_ring(writer: fn() -> Writer, scripts: &'static [&'static [(u32, usize)]]) {
    static WRAPPED: std::sync::Mutex<Vec<usize>> = std::sync::Mutex::new(Vec::new());
    let mut builder = Builder::new();
    builder.preemption_bound = Some(if scripts.len() == 1 { 4 } else { 3 });
    builder.check(move || {
        let ring = Arc::new(Model::default());
        let spawn = |script: &'static [(u32, usize)]| {
            let ring = ring.clone();
            thread::spawn(move || ring.write(writer(), script))
        };
        let writers: Vec<_> = scripts.iter().copied().map(spawn).collect();
        let (mut reader, mut labels) = (Reader::default(), vec![]);
        thread::yield_now();
        ring.read(&mut reader, &mut labels);
        let sent: Vec<_> = writers.into_iter().map(|writer| writer.join().unwrap()).collect();
        ring.read(&mut reader, &mut labels);
        assert_eq!(labels.len(), sent.concat().len());
        for sent in sent {
            assert!(labels.iter().filter(|label| sent.contains(label)).eq(&sent));
        }
        if labels.len() > ring.slots.len() {
            WRAPPED.lock().unwrap().push(scripts.len());
        }
    });
    assert!(WRAPPED.lock().unwrap().contains(&scripts.len()), "no interleaving reused a slot");
}

#[test]
fn one_writer() {
    check_ring(|| Writer::SOLE, &[&[(1, 64), (2, 128), (3, 100), (4, 8)]]);
}

#[test]
fn several_writers() {
    check_ring(|| Writer::Shared, &[&[(1, 64), (2, 128)], &[(3, 128)]]);
}

/// One rank sends, then blocks. The other blocks at once, and must not be found stuck with the packet unread.
#[test]
fn no_unanimous_vote_with_a_packet_in_flight() {
    loom::model(|| {
        let shared = Arc::new((AtomicU64::new(0), AtomicU64::new(0)));
        let unanimous = |ballot: &AtomicU64, round| ballot::vote(ballot, round, 2).is_some_and(|(_, all)| all);
        let sender = thread::spawn({
            let shared = shared.clone();
            move || {
                let (ballot, packet) = &*shared;
                packet.store(1, Release);
                ballot::reopen(ballot);
                unanimous(ballot, ballot::round(ballot))
            }
        });
        let (ballot, packet) = &*shared;
        ballot::reopen(ballot);
        let round = ballot::round(ballot);
        assert!(packet.load(Acquire) == 1 || !unanimous(ballot, round));
        assert!(!sender.join().unwrap());
    });
}

/// Both ranks send whenever they hold a shuttle, and each reads the other's packets whole and in order.
#[test]
fn shuttles() {
    type Memory = [(AtomicU64, UnsafeCell<u32>); SHUTTLES];
    fn play(memory: &Memory, side: bool, rhythm: Rhythm) {
        let (shuttles, mut sent, mut received) = (Shuttles::new(side), 0, 0);
        for _ in 0..3 {
            if let Some(index) = shuttles.reserve(rhythm) {
                // SAFETY: loom checks that no other thread can be using the cell.
                memory[index].1.with_mut(|value| unsafe { *value = 2 * sent + u32::from(side) });
                shuttles.launch(&memory[index].0, 4, sent);
                sent += 1;
            }
            if let Some((index, stamp)) = shuttles.peek(|index| &memory[index].0, |_| true) {
                // SAFETY: as above.
                let value = memory[index].1.with(|value| unsafe { *value });
                assert_eq!((value, length(stamp), stamp as u32), (2 * received + u32::from(!side), 4, received));
                shuttles.release(index);
                received += 1;
            }
        }
    }
    for rhythm in [Rhythm::Turns, Rhythm::Crossing] {
        loom::model(move || {
            let memory = Arc::new(Memory::default());
            let theirs = memory.clone();
            let peer = thread::spawn(move || play(&theirs, true, rhythm));
            play(&memory, false, rhythm);
            peer.join().unwrap();
        });
    }
}
