//! The areas of spawned processes. Each is mapped when it is first needed, so a job that never spawns pays nothing.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{iter, mem, process, ptr};

use super::layout::Geometry;
use super::locator::Locator;
use super::{Error, MAX_RANKS, segment};

pub struct Annex {
    /// The job's memory, in the process that created it or launched this one.
    pub locator: Locator,
    file: Mutex<Option<File>>,
    /// The address of each process's area, or 0.
    addresses: OnceLock<Box<[AtomicUsize]>>,
}

impl Annex {
    pub fn new(locator: Locator) -> Self {
        Self { locator, file: Mutex::new(None), addresses: OnceLock::new() }
    }

    fn address(&self, process: usize) -> &AtomicUsize {
        &self.addresses.get_or_init(|| iter::repeat_with(AtomicUsize::default).take(MAX_RANKS).collect())[process]
    }

    #[cold]
    #[inline(never)]
    pub fn area(&self, geometry: &Geometry, process: usize) -> usize {
        match self.address(process).load(Acquire) {
            // This may happen in the middle of another call's message, which no error could undo.
            0 => self.map(geometry, process).unwrap_or_else(|error| {
                _ = writeln!(io::stderr(), "morphmpi: {}", Error::System(error));
                process::abort()
            }),
            address => address,
        }
    }

    fn map(&self, geometry: &Geometry, process: usize) -> io::Result<usize> {
        self.with_file(|file| {
            let address = self.address(process);
            if address.load(Acquire) == 0 {
                address.store(segment::map_part(file, geometry.annex(process))?, Release);
            }
            Ok(address.load(Acquire))
        })
    }

    pub fn set_file(&self, file: File) {
        *self.file.lock().unwrap_or_else(PoisonError::into_inner) = Some(file);
    }

    /// Runs `operation` on the job's file, in one thread at a time.
    pub fn with_file<T>(&self, operation: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        // The program may have closed the descriptor, and reused its number.
        mem::forget(file.take_if(|file| !file.metadata().is_ok_and(|metadata| metadata.ino() == self.locator.inode)));
        match &mut *file {
            Some(file) => operation(file),
            empty => operation(empty.insert(self.locator.open()?)),
        }
    }

    /// # Safety
    /// Nothing in this process may refer to the area any more.
    pub unsafe fn unmap(&self, geometry: &Geometry, process: usize) {
        let address = self.address(process).swap(0, Release);
        if address != 0 {
            // SAFETY: the range is a mapping of this module's, and the caller vouches that it is unused.
            unsafe { libc::munmap(ptr::with_exposed_provenance_mut(address), geometry.annex(process).len()) };
        }
    }
}
