//! The processes that this one descends from.

use std::ffi::CStr;
use std::fs;
use std::path::PathBuf;

/// The name of a mapping by which descendants know a process that has called `MPI_Init`.
const RANK_MARK: &CStr = c"morphmpi-is-a-rank";

#[derive(Clone, Copy)]
pub(crate) struct Process(pub u32);

/// This process's parent, its parent's parent and so on, as far as they can be seen.
pub(crate) fn parents() -> impl Iterator<Item = Process> {
    let mut last: Option<Process> = None;
    // Reads nothing until it is asked to go beyond the parent, which is usually the launcher.
    std::iter::from_fn(move || {
        let pid = last.map_or_else(|| Some(std::os::unix::process::parent_id()), Process::parent)?;
        last = Some(Process(pid));
        last.filter(|_| pid != 0)
    })
}

impl Process {
    fn read(self, file: &str) -> String {
        String::from_utf8_lossy_owned(fs::read(format!("/proc/{}/{file}", self.0)).unwrap_or_default())
    }

    fn parent(self) -> Option<u32> {
        // The name in parentheses may hold anything; the state and the parent follow it.
        self.read("stat").rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()
    }

    /// Its short name, which can be read even if it is another user's.
    pub fn name(self) -> String {
        self.read("comm").trim_end().to_owned()
    }

    pub fn program(self) -> Option<PathBuf> {
        fs::read_link(format!("/proc/{}/exe", self.0)).ok()
    }

    pub fn read_arguments(self) -> Vec<String> {
        self.read("cmdline").split_terminator('\0').map(String::from).collect()
    }

    pub fn is_rank(self) -> bool {
        self.read("maps").contains(&*RANK_MARK.to_string_lossy())
    }
}

/// Lets programs that this process starts see that the launcher's variables are not meant for them.
///
/// A mapping, unlike a variable, is safe to add while other threads run, and is seen whatever environment a child gets.
pub(crate) fn mark_as_rank() {
    // SAFETY: the name is a C string, and the new inaccessible mapping overlaps nothing. If either call fails there is
    // no mark, and a child is refused by the MPI as it would be without MorphMPI.
    unsafe {
        let file = libc::memfd_create(RANK_MARK.as_ptr(), libc::MFD_CLOEXEC);
        if file >= 0 {
            libc::mmap(std::ptr::null_mut(), 1, libc::PROT_NONE, libc::MAP_PRIVATE, file, 0);
            libc::close(file);
        }
    }
}
