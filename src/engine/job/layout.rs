//! What lies where in a job's memory: a header, a block for each process that the job can have, an area for each of
//! its first ranks, their shuttles and barges, the areas of spawned processes, then any windows that have no file of
//! their own. An area holds a pool, batches and rings. All of it starts as zeros, and a page costs nothing until a
//! connection touches it.

use std::cell::UnsafeCell;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicI64, AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use super::MAX_RANKS;
use crate::buffer::Stores;

/// Changes whenever this file, or the meaning of a packet, does.
pub const FORMAT: u64 = u64::from_be_bytes(*b"MorphMWB");
/// The bytes of data that travel in a slot, beside the envelope.
pub const SHORT: usize = 32;
/// The most data in a notice, and the levels of a collective that have notices.
pub const NOTICE_BYTES: usize = 96;
pub const NOTICE_LEVELS: usize = 4;
/// The shuttles of a pair of ranks: one for taking turns, and two for sending at the same time.
pub const SHUTTLES: usize = 3;
/// The buffers that a rank has for pieces of collectives.
pub const POOL_BUFFERS: usize = 32;
/// The buffers that a rank has for operations on other ranks' windows, and the most bytes in one.
pub const BATCHES: usize = 16;
pub const LONGEST_BATCH: usize = 16 << 10;

/// The seat of a rank that has slept so long that others should have its core.
pub const BENCH: usize = MAX_RANKS;

/// The least number of lanes that a spawned process has.
const SPAWNED_LANES: usize = 8;
const MOST_LANES: usize = 16;
/// A multiple of every machine's page size.
const GRAIN: usize = 256 << 10;

/// Keeps a value off its neighbours' cache lines, which are fetched in pairs or are 128 bytes long.
#[repr(C, align(128))]
pub struct Apart<T>(pub T);

/// One bit for each rank or processor.
pub type Bitmap = [AtomicU64; MAX_RANKS / 64];

/// The word that holds one bit of a bitmap, and its mask.
#[inline(always)]
pub fn bit(map: &Bitmap, index: usize) -> (&AtomicU64, u64) {
    (&map[index / 64], 1 << (index % 64))
}

#[repr(C)]
pub struct Header {
    pub format: AtomicU64,
    pub ranks: AtomicU64,
    /// Each core has so many ranks that one whose turn comes finds nothing of its own in the caches or the TLB. This is
    /// settled at the start, so that all ranks choose the same algorithms.
    pub packed: AtomicBool,
    /// The processors that any rank may run on, and their number.
    pub processors: Bitmap,
    pub cores: AtomicU32,
    /// The processes that have been started and have not left the job.
    pub present: AtomicU32,
    /// One more than the highest number that a process has had.
    pub extent: AtomicU32,
    /// A futex: the spawns that the launcher has carried out or given up.
    pub spawns: AtomicU32,
    /// One more than the status of an adopted process, once it is exiting.
    pub farewell: AtomicU32,
    /// How many ranks were last seen on each processor, and how many are on the [`BENCH`].
    pub seated: [AtomicU16; MAX_RANKS + 1],
    pub benched: Bitmap,
    /// Set once a rank has reported a mismatched collective.
    pub mismatched: AtomicBool,
    /// 0 until a rank has joined, then one more than its value of `MORPHMPI_STRICT`.
    pub strict_mode: AtomicU8,
    /// The bytes that windows have reserved at the end of the job's file. Offsets are not reused.
    pub window_bytes: AtomicU64,
    pub contexts: Apart<AtomicU64>,
    /// The ranks that sleep inside MPI.
    pub asleep: Apart<AtomicI32>,
    /// The ranks' votes that the job hangs.
    pub ballot: AtomicU64,
    /// The shared file pointer of each open file.
    pub file_pointers: [AtomicI64; 1 << 16],
    pub board: Board,
}

impl Header {
    /// Whether more ranks need a core than can have one.
    #[inline]
    pub fn outnumbers_cores(&self) -> bool {
        let (cores, present) = (self.cores.load(Relaxed), self.present.load(Relaxed));
        cores < present && cores + u32::from(self.seated[BENCH].load(Relaxed)) < present
    }
}

/// The job's ports and published names, serialised.
#[repr(C)]
pub struct Board {
    pub locked: AtomicBool,
    pub version: AtomicU32,
    pub length: AtomicU32,
    pub bytes: [AtomicU8; 256 << 10],
}

/// What a rank tells the others. The fields before `tallies` seldom change, so reading them is cheap.
#[repr(C)]
pub struct Block {
    /// A futex: 1 while the rank wants waking.
    pub asleep: AtomicU32,
    /// How many senders have asked for a ring of their own.
    pub lanes: AtomicU32,
    /// The rank holds too much eager data.
    pub congested: AtomicBool,
    /// `waiting_for_room` has a bit set.
    pub room_wanted: AtomicBool,
    pub pid: AtomicU32,
    pub phase: AtomicU64,
    /// The address of this block in the rank's own process.
    pub address: AtomicU64,
    /// Senders whose collectives have run too far ahead of this rank's.
    pub ahead: Bitmap,
    /// Senders whose long data comes sooner if they store it past the caches.
    pub distant: Bitmap,
    /// In a packed job, the packets sent through each ring that has one writer. They wrap.
    pub tallies: Apart<[AtomicU16; MOST_LANES]>,
    pub presence: Apart<Presence>,
    /// Senders that sleep until this rank empties a ring.
    pub waiting_for_room: Bitmap,
    /// The call that the rank is stuck in, padded with zeros.
    pub call: [AtomicU8; 256],
    /// The final value of [`crate::Engine::call_checksum`], stored before the barrier in `MPI_Finalize`.
    pub call_checksum: AtomicU64,
    pub inbox: Apart<Inbox>,
    /// The stamp of the notices that the rank may be reading.
    pub muster: Apart<AtomicU64>,
    pub notices: [[Notice; 2]; NOTICE_LEVELS],
    pub membership: Membership,
}

/// Who has a process's number, and until when.
#[repr(C)]
pub struct Membership {
    /// The spawn that started the process, counted from 1, and its rank in that world.
    pub spawn: AtomicU32,
    pub rank: AtomicU32,
    /// It has finalised, or ended without joining, and will send nothing more.
    pub absent: AtomicBool,
    /// A futex: one more than the descriptor of an order that waits for the launcher.
    pub order: AtomicU32,
    /// The processes that must forget a spawned one before its number is given to another.
    pub known_by: Bitmap,
}

/// The batches that wait for a rank.
#[repr(C)]
pub struct Inbox {
    pub newest: AtomicU32,
    /// A futex, on which the rank's helper thread sleeps.
    pub bell: AtomicU32,
}

#[repr(C)]
pub struct BatchHead {
    /// A futex, on which the origin may sleep.
    pub state: AtomicU32,
    /// The next batch in the inbox.
    pub link: AtomicU32,
    pub length: AtomicU32,
    /// The target's list of attached memory, if the window is dynamic.
    pub list: AtomicU32,
}

/// Hints for those who wait for a rank.
#[repr(C)]
pub struct Presence {
    /// The rank is waiting inside MPI, so it will answer a packet soon.
    pub attending: AtomicBool,
    /// One more than the rank's processor, or 0 while it yields or sleeps.
    pub running_on: AtomicU32,
    /// The processor at which the rank is counted.
    pub seat: AtomicU32,
}

#[repr(C)]
pub struct RingEnds {
    pub head: Apart<AtomicU64>,
    pub tail: Apart<AtomicU64>,
    /// One more than the rank that has taken the ring for itself.
    pub writer: AtomicU32,
}

/// One packet, in one cache line.
#[repr(C, align(64))]
pub struct Slot {
    pub stamp: AtomicU64,
    pub envelope: [AtomicU64; 3],
    pub short: UnsafeCell<[u8; SHORT]>,
}

/// The slots that travel between a pair of ranks. The pair's barges follow them.
pub type ShuttleSlots = [Apart<Slot>; SHUTTLES];

/// A piece of a collective for several readers.
#[repr(C, align(128))]
pub struct Notice {
    pub stamp: AtomicU64,
    pub envelope: [AtomicU64; 3],
    pub data: [AtomicU8; NOTICE_BYTES],
}

/// How many ranks have yet to read a buffer of the pool.
pub type Readers = Apart<AtomicU32>;

/// The sizes of a job's parts. They shrink as the job grows, so that the largest reserves about 500 MiB.
#[derive(Clone, Copy)]
pub struct Geometry {
    /// The job's first ranks. Spawned processes have the numbers after theirs.
    pub ranks: usize,
    lanes: usize,
    pub slots: usize,
    pub ring_bytes: usize,
    /// The most data in one packet or one buffer of the pool.
    pub piece: usize,
    /// The barges of each pair of ranks, and the bytes in one. A job without barges has no shuttles either.
    pub barges: usize,
    pub barge_bytes: usize,
}

impl Geometry {
    pub fn new(ranks: usize) -> Self {
        let (lanes, slots, ring_bytes, piece) = match ranks {
            ..=MOST_LANES => (ranks, 512, 512 << 10, 64 << 10),
            17..=32 => (MOST_LANES, 256, 512 << 10, 32 << 10),
            33..=64 => (15, 256, 256 << 10, 32 << 10),
            65..=256 => (8, 128, 64 << 10, 16 << 10),
            _ => (4, 128, 32 << 10, 8 << 10),
        };
        let (barges, barge_bytes) = match ranks {
            ..=16 => (8, piece),
            17..=64 => (4, 16 << 10),
            _ => (0, 0),
        };
        Self { ranks, lanes, slots, ring_bytes, piece, barges, barge_bytes }
    }

    /// How to deliver the parts of `length` bytes. Where ranks each get so much, it only pushes other data out of the last
    /// cache. Up to eight of them are taken to share that.
    #[inline]
    pub fn delivery(&self, length: usize) -> Stores {
        if length.saturating_mul(self.ranks.clamp(2, 8)) > 16 << 20 { Stores::Uncached } else { Stores::Cached }
    }

    /// The rings of a process that serve one sender each. One more serves all later senders.
    #[inline]
    pub fn lanes(&self, process: usize) -> usize {
        if process < self.ranks { self.lanes } else { self.lanes.max(SPAWNED_LANES) }
    }

    pub fn block(&self, process: usize) -> usize {
        size_of::<Header>() + process * size_of::<Block>()
    }

    /// Where the area of one of the first ranks starts. The next three offsets count from the start of an area.
    pub fn area(&self, rank: usize) -> usize {
        self.block(MAX_RANKS) + rank * self.ring(self.lanes + 1)
    }

    pub fn pool_buffer(&self, index: usize) -> usize {
        index * (size_of::<Readers>() + self.piece)
    }

    pub fn batch(&self, index: usize) -> usize {
        self.pool_buffer(POOL_BUFFERS) + index * self.batch_bytes()
    }

    pub fn ring(&self, index: usize) -> usize {
        self.batch(BATCHES) + index * (size_of::<RingEnds>() + self.slots * size_of::<Slot>() + self.ring_bytes)
    }

    pub fn batch_bytes(&self) -> usize {
        LONGEST_BATCH.min(self.piece / 4)
    }

    /// Only the first ranks have shuttles.
    pub fn shuttles(&self, one: usize, other: usize) -> Option<usize> {
        let (low, high) = (one.min(other), one.max(other));
        (self.barges > 0 && low != high && high < self.ranks).then(|| self.pairs(high, low))
    }

    fn pairs(&self, high: usize, low: usize) -> usize {
        self.area(self.ranks)
            + (high * (high - 1) / 2 + low) * (size_of::<ShuttleSlots>() + self.barges * self.barge_bytes)
    }

    /// The part that every process maps. The file grows past it when the job spawns.
    pub fn length(&self) -> usize {
        if self.barges > 0 { self.pairs(self.ranks, 0) } else { self.area(self.ranks) }
    }

    /// The area of a spawned process.
    pub fn annex(&self, process: usize) -> Range<usize> {
        let length = self.ring(self.lanes(process) + 1).next_multiple_of(GRAIN);
        let start = self.length().next_multiple_of(GRAIN) + (process - self.ranks) * length;
        start..start + length
    }
}
