//! The mapping of a job's memory, and typed access to its parts.

use std::fs::{File, Permissions};
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, ptr};

use super::annex::Annex;
use super::layout::{
    BATCHES, BatchHead, Block, FORMAT, Geometry, Header, POOL_BUFFERS, Readers, RingEnds, SHORT, ShuttleSlots, Slot,
};
use super::locator::Locator;
use super::{MAX_RANKS, checked};
use crate::buffer::{Run, View};

/// A mapping that lasts as long as the process.
#[derive(Clone, Copy)]
pub struct Segment {
    base: usize,
    pub geometry: Geometry,
    pub annex: &'static Annex,
    /// A copy of the header's.
    pub is_packed: bool,
}

/// The memory of one ring.
#[derive(Clone, Copy)]
pub struct RingMemory {
    pub ends: &'static RingEnds,
    first: usize,
    /// One less than the number of slots, which is a power of two.
    last: u32,
    pub data: Run,
}

impl RingMemory {
    #[inline(always)]
    pub fn last_slot(&self) -> u32 {
        self.last
    }

    /// The slot that comes after `count` others, going round.
    #[inline(always)]
    pub fn slot(&self, count: usize) -> &'static Slot {
        // SAFETY: the index is at most that of the last slot.
        unsafe { &*ptr::with_exposed_provenance::<Slot>(self.first).add((count as u32 & self.last) as usize) }
    }
}

impl Slot {
    #[inline]
    pub fn short(&'static self) -> Run {
        // SAFETY: the bytes are a cell, and the slot belongs to one rank at a time.
        unsafe { Run::new(self.short.get().cast(), SHORT) }
    }
}

/// Memory with no name, which only this user can open.
pub fn anonymous(length: usize) -> io::Result<File> {
    // SAFETY: the name is a C string, and nothing else owns the new descriptor.
    let file = unsafe { File::from_raw_fd(checked(libc::memfd_create(c"morphmpi".as_ptr(), libc::MFD_CLOEXEC))?) };
    file.set_permissions(Permissions::from_mode(0o600))?;
    if length > longest_file()? {
        return Err(io::Error::other(format!("it needs a file of {} MiB", length.div_ceil(1 << 20))));
    }
    file.set_len(length as u64)?;
    Ok(file)
}

/// Going past this limit would raise a signal that kills the process with no word of why.
pub fn longest_file() -> io::Result<usize> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the kernel writes one `rlimit`.
    checked(unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) })?;
    Ok(limit.rlim_cur as usize)
}

/// Makes `file` at least `length` bytes long. Unlike `ftruncate`, this cannot undo another process's extension.
pub fn extend_file(file: &File, length: usize) -> io::Result<()> {
    if length > longest_file()? {
        return Err(io::Error::from_raw_os_error(libc::EFBIG));
    }
    // SAFETY: the call takes no pointer.
    checked(unsafe { libc::fallocate(file.as_raw_fd(), 0, length as libc::off_t - 1, 1) }).map(drop)
}

/// Gives the address of a new shared mapping.
pub fn map(file: &File, length: usize) -> io::Result<usize> {
    map_part(file, 0..length)
}

pub fn map_part(file: &File, part: Range<usize>) -> io::Result<usize> {
    let (access, start, length) = (libc::PROT_READ | libc::PROT_WRITE, part.start as libc::off_t, part.len());
    // SAFETY: the kernel chooses an unused address.
    let base = unsafe { libc::mmap(ptr::null_mut(), length, access, libc::MAP_SHARED, file.as_raw_fd(), start) };
    if base == libc::MAP_FAILED {
        return Err(io::Error::last_os_error());
    }
    // A core dump would allocate every untouched page, and so delay the end of the job.
    // SAFETY: the range is the new mapping, and the advice changes none of its contents.
    unsafe { libc::madvise(base, length, libc::MADV_DONTDUMP) };
    Ok(base.expose_provenance())
}

impl Segment {
    pub fn create(ranks: usize, is_packed: bool) -> io::Result<(Self, File)> {
        // A copy never has the number of a standard stream that the program has closed, and might still write to.
        let file = anonymous(Geometry::new(ranks).length())?.try_clone()?;
        let segment = Self { is_packed, ..Self::map(&file, ranks, Locator::of(&file)?)? };
        segment.header().packed.store(is_packed, Relaxed);
        segment.header().format.store(FORMAT, Relaxed);
        segment.header().ranks.store(ranks as u64, Relaxed);
        segment.header().present.store(ranks as u32, Relaxed);
        segment.header().extent.store(ranks as u32, Relaxed);
        Ok((segment, file))
    }

    /// Maps the memory of a job, unless it has another size or another version of the engine made it.
    pub fn open(file: &File, ranks: usize, locator: Locator) -> io::Result<Option<Self>> {
        if file.metadata()?.len() < Geometry::new(ranks).length() as u64 {
            return Ok(None);
        }
        let segment = Self::map(file, ranks, locator)?;
        let header = segment.header();
        let segment = Self { is_packed: header.packed.load(Relaxed), ..segment };
        Ok((header.format.load(Relaxed) == FORMAT && header.ranks.load(Relaxed) == ranks as u64).then_some(segment))
    }

    fn map(file: &File, ranks: usize, locator: Locator) -> io::Result<Self> {
        let geometry = Geometry::new(ranks);
        let annex = Box::leak(Box::new(Annex::new(locator)));
        Ok(Self { base: map(file, geometry.length())?, geometry, annex, is_packed: false })
    }

    #[inline]
    fn at<T>(&self, offset: usize) -> *mut T {
        ptr::with_exposed_provenance_mut(self.base + offset)
    }

    #[inline]
    fn in_area<T>(&self, process: usize, offset: usize) -> *mut T {
        if process < self.geometry.ranks {
            return self.at(self.geometry.area(process) + offset);
        }
        ptr::with_exposed_provenance_mut(self.annex.area(&self.geometry, process) + offset)
    }

    #[inline]
    pub fn header(&self) -> &'static Header {
        // SAFETY: the mapping starts with the header, which holds only atomics.
        unsafe { &*self.at(0) }
    }

    #[inline]
    pub fn block(&self, rank: usize) -> &'static Block {
        assert!(rank < MAX_RANKS);
        // SAFETY: the block lies in the mapping, is aligned, and holds only atomics.
        unsafe { &*self.at(self.geometry.block(rank)) }
    }

    /// Returns the offset of `length` new bytes in the job's file. `length` must be a multiple of the page size.
    pub fn reserve_window_range(&self, length: usize) -> io::Result<usize> {
        let reserved_bytes = self.header().window_bytes.fetch_add(length as u64, Relaxed) as usize;
        let offset = self.geometry.annex(MAX_RANKS).start + reserved_bytes;
        self.annex.with_file(|file| extend_file(file, offset + length)).map(|()| offset)
    }

    /// Makes the block of a process that has ended, and been forgotten, as good as new.
    pub fn clear_block(&self, process: usize) {
        assert!(process < MAX_RANKS);
        // SAFETY: the block lies in the mapping, is aligned, and holds only atomics and padding.
        let bytes: &[AtomicU8; size_of::<Block>()] = unsafe { &*self.at(self.geometry.block(process)) };
        bytes.iter().for_each(|byte| byte.store(0, Relaxed));
    }

    /// One of the rings through which `rank` receives.
    pub fn ring(&self, rank: usize, index: usize) -> RingMemory {
        let Geometry { slots, ring_bytes, .. } = self.geometry;
        assert!(index <= self.geometry.lanes(rank));
        let ends = self.geometry.ring(index);
        let first_slot = ends + size_of::<RingEnds>();
        // SAFETY: the three parts lie in the mapping, aligned, and are all atomics or cells.
        unsafe {
            RingMemory {
                ends: &*self.in_area(rank, ends),
                first: self.in_area::<Slot>(rank, first_slot).expose_provenance(),
                last: slots as u32 - 1,
                data: Run::new(self.in_area(rank, first_slot + slots * size_of::<Slot>()), ring_bytes),
            }
        }
    }

    /// The shuttles of a pair of ranks, and their barges end to end.
    pub fn shuttles(&self, one: usize, other: usize) -> Option<(&'static ShuttleSlots, Run)> {
        let Geometry { barges, barge_bytes, .. } = self.geometry;
        let start = self.geometry.shuttles(one, other)?;
        // SAFETY: both lie in the mapping, aligned, and each shuttle or barge belongs to one rank at a time.
        unsafe { Some((&*self.at(start), Run::new(self.at(start + size_of::<ShuttleSlots>()), barges * barge_bytes))) }
    }

    /// One of the buffers that `rank` writes for others to read.
    pub fn pool_buffer(&self, rank: usize, index: usize) -> (&'static Readers, View<'static>) {
        assert!(index < POOL_BUFFERS);
        let start = self.geometry.pool_buffer(index);
        // SAFETY: both lie in the mapping, aligned. The count keeps the writer and the readers of the bytes apart.
        unsafe {
            (
                &*self.in_area(rank, start),
                View::raw(self.in_area(rank, start + size_of::<Readers>()), self.geometry.piece),
            )
        }
    }

    /// One of the buffers in which `rank` sends operations on windows.
    #[inline]
    pub fn batch(&self, rank: usize, index: usize) -> (&'static BatchHead, View<'static>) {
        assert!(index < BATCHES);
        let (start, head) = (self.geometry.batch(index), size_of::<BatchHead>());
        // SAFETY: both lie in the mapping, aligned. The head's state keeps the origin and the target apart.
        unsafe {
            (
                &*self.in_area(rank, start),
                View::raw(self.in_area(rank, start + head), self.geometry.batch_bytes() - head),
            )
        }
    }
}
