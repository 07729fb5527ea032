//! How a process becomes a rank.

use std::fs::{self, File, OpenOptions};
use std::io::{ErrorKind, Read};
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::sync::atomic::Ordering::SeqCst;
use std::{env, mem, process};

use super::locator::Locator;
use super::segment::Segment;
use super::{APPNUM_VARIABLE, Birth, Error, JOB_VARIABLE, MAX_RANKS, RANK_VARIABLE, SIZE_VARIABLE, checked};
use crate::group::Group;
use crate::job::bell;

/// Linux's `F_SETSIG`, which `libc` lacks.
const SET_SIGNAL: libc::c_int = 10;

/// A process's place in its job.
#[derive(Clone, Copy)]
pub struct Member {
    pub segment: Segment,
    /// Its number in the job. Only for the first ranks is that the rank in the world.
    pub rank: usize,
    pub appnum: usize,
    pub birth: Option<&'static Birth>,
}

/// What the launcher's variables say.
struct Invitation {
    memory: Locator,
    lifeline: RawFd,
    first_ranks: usize,
    birth: Option<Birth>,
    process: usize,
    appnum: usize,
}

impl Member {
    /// Joins the launcher's job. With no launcher, or as the child of a rank, makes a job of one rank.
    pub fn join() -> Result<Self, Error> {
        if let Ok(text) = env::var(JOB_VARIABLE)
            && let Some(member) = Invitation::read(&text).ok_or(Error::Unreachable)?.accept()?
        {
            return Ok(member);
        }
        let (segment, memory) = Segment::create(1, false)?;
        // A launcher needs the descriptor, should this process spawn.
        mem::forget(memory);
        segment.block(0).pid.store(process::id(), SeqCst);
        Ok(Self { segment, rank: 0, appnum: 0, birth: None })
    }

    /// Strict mode changes how collectives are matched, so all processes of a job must agree on it.
    pub fn register_strict_mode(&self, is_strict: bool) -> Result<(), Error> {
        let mode = 1 + u8::from(is_strict);
        match self.segment.header().strict_mode.compare_exchange(0, mode, SeqCst, SeqCst) {
            Err(job_mode) if job_mode != mode => Err(Error::InconsistentStrictMode),
            _ => Ok(()),
        }
    }

    pub fn world(&self) -> Group {
        self.birth.map_or(Group::range(0..self.segment.geometry.ranks), |birth| birth.world.iter().copied().collect())
    }
}

/// The value of [`JOB_VARIABLE`]. A spawned process needs the size of the first world to find its way in the memory.
pub(super) fn invite(memory: Locator, lifeline: RawFd, spawned: Option<(usize, &Birth)>) -> String {
    let first = format!("{}:{}:{lifeline}:{}", memory.process, memory.descriptor, memory.inode);
    let Some((first_ranks, Birth { spawn, identity, root, parents, world })) = spawned else { return first };
    let list = |processes: &[usize]| processes.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    format!("{first}:{first_ranks}:{spawn}:{identity}:{root}:{}:{}", list(parents), list(world))
}

impl Invitation {
    fn read(text: &str) -> Option<Self> {
        let number = |name| env::var(name).ok()?.parse::<usize>().ok();
        let (rank, size, appnum) = (number(RANK_VARIABLE)?, number(SIZE_VARIABLE)?, number(APPNUM_VARIABLE)?);
        let fields: Vec<_> = text.split(':').collect();
        let ([launcher, descriptor, lifeline, inode], spawned) = fields.split_first_chunk()?;
        let memory = Locator {
            process: launcher.parse().ok()?,
            descriptor: descriptor.parse().ok()?,
            inode: inode.parse().ok()?,
        };
        let process = |text: &str| text.parse().ok().filter(|&process| process < MAX_RANKS);
        let list = |text: &str| text.split(',').map(process).collect::<Option<Vec<usize>>>();
        let (first_ranks, process, birth) = match *spawned {
            [] if rank < size && size <= MAX_RANKS => (size, rank, None),
            [first_ranks, spawn, identity, root, parents, world] => {
                let (spawn, identity, root) = (spawn.parse().ok()?, identity.parse().ok()?, process(root)?);
                let birth = Birth { spawn, identity, root, parents: list(parents)?, world: list(world)? };
                (process(first_ranks)?.max(1), *birth.world.get(rank)?, Some(birth))
            }
            _ => return None,
        };
        Some(Self { memory, lifeline: lifeline.parse().ok()?, first_ranks, birth, process, appnum })
    }

    fn accept(self) -> Result<Option<Member>, Error> {
        // A wrapper, or the rank that is our parent, may have closed the descriptors. The launcher still has them.
        let (holder, memory) = if self.memory.is_held_by("self") {
            // SAFETY: the descriptor is the job's memory, which the launcher left open for this call alone.
            ("self".to_owned(), unsafe { File::from_raw_fd(self.memory.descriptor) })
        } else {
            (self.memory.process.to_string(), self.memory.open().map_err(|_| Error::Unreachable)?)
        };
        let segment = Segment::open(&memory, self.first_ranks, self.memory)?.ok_or(Error::Version)?;
        let block = segment.block(self.process);
        if let Some(birth) = &self.birth {
            await_siblings(&segment, birth);
            if block.membership.spawn.load(SeqCst) != birth.spawn {
                return Err(Error::Spent(segment.name(self.process)));
            }
        }
        if let Err(owner) = block.pid.compare_exchange(0, process::id(), SeqCst, SeqCst) {
            let lives = fs::exists(format!("/proc/{owner}"))?;
            return if lives { Ok(None) } else { Err(Error::Spent(segment.name(self.process))) };
        }
        die_with_launcher(&format!("/proc/{holder}/fd/{}", self.lifeline))?;
        // Unlike the inherited descriptor, the duplicate is closed on exec.
        segment.annex.set_file(memory.try_clone()?);
        settle_under(self.memory.process);
        let birth = self.birth.map(|birth| &*Box::leak(Box::new(birth)));
        Ok(Some(Member { segment, rank: self.process, appnum: self.appnum, birth }))
    }
}

/// A spawn that cannot start all its processes is undone, so none of them may act before the last has started.
fn await_siblings(segment: &Segment, birth: &Birth) {
    let spawns = &segment.header().spawns;
    while let settled = spawns.load(SeqCst)
        && settled < birth.spawn
    {
        bell::sleep_on(spawns, settled, None);
    }
}

/// Prepares a process for life beside the other ranks of a launcher.
pub(super) fn settle_under(launcher: u32) {
    // Yama lets only ancestors read a process, unless it names one whose descendants may. A refusal costs only the get
    // protocol.
    // SAFETY: the call takes no pointer.
    unsafe { libc::prctl(libc::PR_SET_PTRACER, libc::c_ulong::from(launcher), 0, 0, 0) };
    flush_each_line();
}

/// Has the kernel kill this process when the launcher's end of a pipe closes. The signal's owner belongs to the open
/// file, so each rank opens the pipe anew.
fn die_with_launcher(path: &str) -> Result<(), Error> {
    let mut pipe = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    let settings = [
        (libc::F_SETOWN, process::id() as libc::c_int),
        (SET_SIGNAL, libc::SIGKILL),
        (libc::F_SETFL, libc::O_NONBLOCK | libc::O_ASYNC),
    ];
    for (command, value) in settings {
        // SAFETY: the descriptor is open, and each command takes an integer.
        checked(unsafe { libc::fcntl(pipe.as_raw_fd(), command, value) })?;
    }
    if !pipe.read(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
        return Err(Error::Unreachable);
    }
    mem::forget(pipe);
    Ok(())
}

/// The launcher reads a rank's output through a pipe, where C would hold lines back and lose them if the job is ended.
fn flush_each_line() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: the stream is the C library's own, and it keeps its buffer.
    unsafe {
        libc::fflush(stdout);
        libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IOLBF, 0);
    }
}
