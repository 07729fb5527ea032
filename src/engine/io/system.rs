//! The calls on files that the standard library lacks.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::mem::MaybeUninit;
use std::ops::{Deref, Range};
use std::os::fd::{AsRawFd, IntoRawFd};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::transfer;
use crate::job::checked;

/// ext4 accounts for a write block by block, which takes a third of its time, unless the blocks were allocated first.
/// Elsewhere that can cost a round trip, or a file its compression.
const RESERVED: usize = 256 << 10;

/// Runs `work` while no other rank writes `bytes`, nor reads them if the lock is `exclusive`.
pub fn locked<T>(file: &File, bytes: Range<i64>, exclusive: bool, work: impl FnOnce() -> T) -> io::Result<T> {
    set_lock(file, &bytes, if exclusive { libc::F_WRLCK } else { libc::F_RDLCK })?;
    let result = work();
    set_lock(file, &bytes, libc::F_UNLCK).map(|()| result)
}

fn set_lock(file: &File, bytes: &Range<i64>, kind: libc::c_int) -> io::Result<()> {
    let (l_type, l_whence) = (kind as libc::c_short, libc::SEEK_SET as libc::c_short);
    let lock = libc::flock { l_type, l_whence, l_start: bytes.start, l_len: bytes.end - bytes.start, l_pid: 0 };
    loop {
        // SAFETY: the kernel reads one `flock`.
        match checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLKW, &lock) }) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            outcome => return outcome.map(drop),
        }
    }
}

pub fn allocate(file: &File, size: i64) -> io::Result<()> {
    // SAFETY: it takes no pointers.
    match if size == 0 { 0 } else { unsafe { libc::posix_fallocate(file.as_raw_fd(), 0, size) } } {
        0 => Ok(()),
        number => Err(io::Error::from_raw_os_error(number)),
    }
}

/// A rank's descriptor of a file.
pub struct Descriptor {
    file: File,
    /// The bytes before this probably have their blocks. Asking the kernel would slow down a rewrite.
    allocated: AtomicU64,
}

impl Deref for Descriptor {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

impl Descriptor {
    pub fn new(file: File, size: u64) -> Self {
        Self { file, allocated: size.into() }
    }

    /// Writes all of `bytes`.
    pub fn store(&self, bytes: &[u8], at: u64) -> io::Result<()> {
        let end = at + bytes.len() as u64;
        if bytes.len() >= RESERVED && self.allocated.fetch_max(end, Relaxed) < end && is_ext4(self) {
            // If this fails, the write finds out whether that matters.
            // SAFETY: it takes no pointers.
            unsafe { libc::fallocate(self.as_raw_fd(), libc::FALLOC_FL_KEEP_SIZE, at as i64, bytes.len() as i64) };
        }
        transfer::write(self, bytes, at)
    }

    pub fn note_size(&self, size: u64) {
        self.allocated.fetch_min(size, Relaxed);
    }
}

fn is_ext4(file: &File) -> bool {
    let mut system = MaybeUninit::<libc::statfs>::uninit();
    // SAFETY: the kernel writes one `statfs` when it succeeds.
    unsafe {
        libc::fstatfs(file.as_raw_fd(), system.as_mut_ptr()) == 0
            && system.assume_init().f_type == libc::EXT4_SUPER_MAGIC
    }
}

/// Reports the writes that have failed since they were accepted, without sending the others to a local device.
pub fn collect_errors(file: &File) -> io::Result<()> {
    // A network file system sends its data, and reports failures, whenever a descriptor is closed.
    match file.try_clone() {
        // SAFETY: the descriptor is owned, and is not used again.
        Ok(duplicate) => _ = checked(unsafe { libc::close(duplicate.into_raw_fd()) })?,
        // At the limit of open files, `fdatasync` reports the same failures. It rejects a device such as `/dev/null`.
        Err(_) if file.metadata()?.is_file() => return file.sync_data(),
        Err(_) => {}
    }
    // A local one keeps the failures of its background writes for a call that waits for them.
    // SAFETY: it takes no pointers.
    match checked(unsafe { libc::sync_file_range(file.as_raw_fd(), 0, 0, libc::SYNC_FILE_RANGE_WAIT_AFTER) }) {
        Err(error) if matches!(error.kind(), ErrorKind::NotSeekable | ErrorKind::Unsupported) => Ok(()),
        outcome => outcome.map(drop),
    }
}
