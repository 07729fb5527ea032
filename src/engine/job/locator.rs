//! How one process reaches a nameless file that another has open.

use std::fs::{self, File, OpenOptions};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::time::Duration;
use std::{io, process, thread};

const TIME_TO_BE_ENDED: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Locator {
    pub process: u32,
    pub descriptor: RawFd,
    pub inode: u64,
}

impl Locator {
    pub fn of(file: &File) -> io::Result<Self> {
        Ok(Self { process: process::id(), descriptor: file.as_raw_fd(), inode: file.metadata()?.ino() })
    }

    /// Whether the process with this name under `/proc` has the file, under the same number.
    pub fn is_held_by(&self, process: &str) -> bool {
        fs::metadata(format!("/proc/{process}/fd/{}", self.descriptor)).is_ok_and(|file| file.ino() == self.inode)
    }

    /// A failure most likely means that the holder has been killed. The launcher then ends this process too and names the
    /// real cause, so it gets the time to do so.
    pub fn open(&self) -> io::Result<File> {
        self.try_open().inspect_err(|_| thread::sleep(TIME_TO_BE_ENDED))
    }

    /// Fails if the holder is not dumpable, or is in another user or PID namespace.
    pub fn try_open(&self) -> io::Result<File> {
        // In another PID namespace the number means some other process.
        if self.is_held_by(&self.process.to_string()) {
            open_in(self.process, self.descriptor)
        } else {
            Err(io::Error::from_raw_os_error(libc::ESRCH))
        }
    }
}

pub fn open_in(process: u32, descriptor: RawFd) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).open(format!("/proc/{process}/fd/{descriptor}"))
}
