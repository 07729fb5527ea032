//! How a process asks the launcher to spawn.
//!
//! It writes its order to a nameless file, leaves the descriptor in its block and signals the launcher, which puts the
//! answer in the same file. So a job that never spawns keeps no channel open for it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::parent_id;
use std::process;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::layout::Block;
use super::{Member, adoption, checked, locator, segment};
use crate::job::bell;

/// Tells the launcher to look at the job's memory. A process that does not expect it ignores it.
pub const DOORBELL: libc::c_int = libc::SIGURG;

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub parts: Vec<Part>,
    /// The working folder and the environment of the process that asks.
    pub folder: OsString,
    pub variables: Vec<(OsString, OsString)>,
    pub(crate) parents: Vec<usize>,
    pub(crate) identity: u64,
}

/// One command of a spawn.
#[derive(Serialize, Deserialize)]
pub struct Part {
    /// The program, then its arguments.
    pub words: Vec<OsString>,
    pub most: usize,
    pub hints: Vec<(String, String)>,
}

/// What a spawned world shares.
#[derive(Serialize, Deserialize)]
pub struct Birth {
    /// Counts the job's spawns, from 1.
    pub spawn: u32,
    /// That of the intercommunicator.
    pub(crate) identity: u64,
    pub(crate) root: usize,
    pub(crate) parents: Vec<usize>,
    pub world: Vec<usize>,
}

/// The new processes and how many of them run each part, or why there are none.
pub type Answer = Result<(Vec<usize>, Vec<usize>), String>;

/// A process that waits for its answer.
pub struct Caller {
    pub(super) process: usize,
    block: &'static Block,
    file: io::Result<File>,
}

fn write(mut file: &File, message: &impl Serialize) -> io::Result<()> {
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(&postcard::to_vec(message).map_err(io::Error::other)?)
}

fn read<T: DeserializeOwned>(mut file: &File) -> io::Result<T> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}

pub(super) fn ring(launcher: u32) -> io::Result<()> {
    // SAFETY: the call takes no pointer.
    checked(unsafe { libc::kill(launcher as libc::pid_t, DOORBELL) }).map(drop)
}

impl Member {
    /// Has the launcher read this process's state now. Without that, it does so when the process has exited.
    pub(crate) fn notify_launcher(&self) {
        let locator = self.segment.annex.locator;
        // In another PID namespace the launcher's number means another process.
        let is_launcher = locator.process == parent_id() || locator.is_held_by(&locator.process.to_string());
        if is_launcher && locator.process != process::id() {
            // It fails only if the launcher has exited or belongs to another user.
            _ = ring(locator.process);
        }
    }

    pub(crate) fn place(&self, order: &Order) -> io::Result<Answer> {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        // Where the launcher's number means another process, that must get no signal.
        self.segment.annex.locator.open()?;
        let (file, word) = (segment::anonymous(0)?, &self.segment.block(self.rank).membership.order);
        write(&file, order)?;
        let waiting = file.as_raw_fd() as u32 + 1;
        word.store(waiting, SeqCst);
        adoption::launcher(self.segment).and_then(ring).inspect_err(|_| word.store(0, SeqCst))?;
        while word.load(SeqCst) == waiting {
            bell::sleep_on(word, waiting, None);
        }
        match word.swap(0, SeqCst) {
            0 => read(&file),
            _ => Err(io::Error::other("mpiexec cannot open this process's files under /proc")),
        }
    }
}

impl Caller {
    pub(super) fn at(process: usize, block: &'static Block) -> Option<Self> {
        let descriptor = RawFd::try_from(block.membership.order.load(SeqCst).checked_sub(1)?).ok()?;
        Some(Self { process, block, file: locator::open_in(block.pid.load(SeqCst), descriptor) })
    }

    pub fn order(&self) -> io::Result<Order> {
        read(self.file.as_ref().map_err(|error| error.kind())?)
    }

    pub fn answer(self, answer: &Answer) {
        const UNANSWERED: u32 = u32::MAX;
        let written = self.file.and_then(|file| write(&file, answer));
        self.block.membership.order.store(if written.is_ok() { 0 } else { UNANSWERED }, SeqCst);
        bell::wake_on(&self.block.membership.order);
    }
}
