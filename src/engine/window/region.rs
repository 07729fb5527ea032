//! A window's shared memory: a header, a desk for each rank, then any data.

use std::fs::File;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::{io, mem, ptr};

use crate::job::layout::{Apart, Bitmap};
use crate::job::{checked, segment};

/// What the others need to synchronise with one rank. It starts as zeros.
#[repr(C)]
pub struct Desk {
    pub lock: Apart<LockWords>,
    /// Held for the length of an atomic operation on shared memory.
    pub updating: Apart<AtomicBool>,
    /// How many origins have ended their access since this rank posted.
    pub completed: Apart<AtomicU32>,
    /// The targets that have posted to this rank.
    pub posted: Bitmap,
}

#[repr(C)]
pub struct LockWords {
    pub holders: AtomicU32,
    pub waiting: AtomicU32,
}

#[repr(C, align(128))]
struct Header {
    /// The count of arrivals at fences.
    arrivals: AtomicU64,
    /// The ranks that have the region mapped, if it is a range of the job's file.
    mapping_count: AtomicU32,
}

/// Marks the name of a region that is a range of the job's file. The other bits are its offset.
const FILE_RANGE_FLAG: u64 = 1 << 63;

#[derive(Default)]
pub struct Region {
    base: usize,
    length: usize,
    /// Its inode or its offset, which no other region has while this one is mapped.
    name: u64,
}

pub fn page() -> usize {
    // SAFETY: the call takes no pointer.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// The bytes before the data.
pub fn control_length(ranks: usize) -> usize {
    (size_of::<Header>() + ranks * size_of::<Desk>()).next_multiple_of(page())
}

/// The kernel would map shared memory of any size, and kill the job only when it was used.
pub fn check_affordable(length: usize) -> io::Result<()> {
    // SAFETY: the structure is all integers, and the kernel writes one.
    let machine = unsafe {
        let mut machine: libc::sysinfo = mem::zeroed();
        checked(libc::sysinfo(&mut machine))?;
        machine
    };
    let memory = (machine.totalram as usize + machine.totalswap as usize) * machine.mem_unit as usize;
    if length <= memory { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::ENOMEM)) }
}

impl Region {
    pub fn map(file: &File, length: usize, name: u64) -> io::Result<Self> {
        Ok(Self { base: segment::map(file, length)?, length, name })
    }

    /// Maps a range of the job's file. Every rank must have done so before any drops its region.
    pub fn map_range(file: &File, offset: usize, length: usize) -> io::Result<Self> {
        let base = segment::map_part(file, offset..offset + length)?;
        let region = Self { base, length, name: FILE_RANGE_FLAG | offset as u64 };
        region.get_header().mapping_count.fetch_add(1, SeqCst);
        Ok(region)
    }

    pub fn name(&self) -> u64 {
        self.name
    }

    pub fn base(&self) -> usize {
        self.base
    }

    #[inline]
    pub fn arrivals(&self) -> &AtomicU64 {
        &self.get_header().arrivals
    }

    #[inline]
    fn get_header(&self) -> &Header {
        // SAFETY: the mapping starts with the header, which holds only atomics.
        unsafe { &*ptr::with_exposed_provenance(self.base) }
    }

    #[inline]
    pub fn desk(&self, rank: usize) -> &Desk {
        let offset = size_of::<Header>() + rank * size_of::<Desk>();
        assert!(offset + size_of::<Desk>() <= self.length);
        // SAFETY: the desk lies in the mapping, is aligned, and holds only atomics.
        unsafe { &*ptr::with_exposed_provenance(self.base + offset) }
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        if self.length == 0 {
            return;
        }
        let address = ptr::with_exposed_provenance_mut(self.base);
        if self.name & FILE_RANGE_FLAG != 0 && self.get_header().mapping_count.fetch_sub(1, SeqCst) == 1 {
            // SAFETY: the range is this mapping, and no other rank uses its pages, which the file would otherwise keep.
            unsafe { libc::madvise(address, self.length, libc::MADV_REMOVE) };
        }
        // SAFETY: the range is this mapping, and nothing borrows it.
        unsafe { libc::munmap(address, self.length) };
    }
}
