//! Signals, and the split into two processes that lets a job be cleared away even after `kill -9`.
//!
//! The process that the user started only passes signals on to a child, the supervisor, which is the parent of the
//! ranks. If the first is killed, the second is still there to end the ranks and whatever they have started.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Instant;

use anyhow::{Context, Result};
use morphmpi_engine::job::DOORBELL;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, ppoll};
use nix::sys::prctl;
use nix::sys::signal::{self, SigHandler, SigSet, SigmaskHow, Signal};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::unistd::{ForkResult, Pid, fork, getpid, getppid};

const PASSED_ON: [Signal; 7] = [
    Signal::SIGHUP,
    Signal::SIGINT,
    Signal::SIGQUIT,
    Signal::SIGTERM,
    Signal::SIGUSR1,
    Signal::SIGUSR2,
    Signal::SIGALRM,
];

pub enum Event {
    /// A child has ended: the first, if several have. In the supervisor it may also be the parent.
    Ended(Pid),
    /// A key was pressed, and the terminal has sent its signal to the ranks too.
    Key,
    Signal(Signal),
    /// A rank has left word in the job's memory.
    Doorbell,
}

pub struct Signals {
    queue: SignalFd,
    /// The mask that the launcher was started with, which is the one for the ranks.
    pub first_mask: SigSet,
}

pub enum Role {
    /// The first process, after the supervisor has ended with this status.
    Front(u8),
    Supervisor {
        signals: Signals,
        front: Pid,
    },
}

/// Returns twice: at once in the supervisor, and in the first process when the supervisor has ended.
pub fn split() -> Result<Role> {
    let signals = Signals::catch()?;
    let front = getpid();
    // SAFETY: the process has one thread.
    match unsafe { fork() }.context("cannot start the job's supervisor. Check `ulimit -u`")? {
        ForkResult::Child => Ok(Role::Supervisor { signals: signals.supervise()?, front }),
        ForkResult::Parent { child } => loop {
            if let Some(Event::Signal(signal)) = signals.next(None)? {
                signal::kill(child, signal)?;
            }
            if let Some((_, status)) = reap(Some(child), libc::WNOHANG) {
                return Ok(Role::Front(exit_code(status)));
            }
        },
    }
}

impl Signals {
    pub fn catch() -> Result<Self> {
        // SAFETY: no handler is installed. If the signal stayed ignored, the kernel would discard the ranks' statuses.
        unsafe { signal::signal(Signal::SIGCHLD, SigHandler::SigDfl) }?;
        let caught: SigSet = PASSED_ON.into_iter().chain([Signal::SIGCHLD, DOORBELL.try_into()?]).collect();
        let first_mask = caught.thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
        Ok(Self { queue: SignalFd::with_flags(&caught, SfdFlags::SFD_CLOEXEC | SfdFlags::SFD_NONBLOCK)?, first_mask })
    }

    /// Asks to hear of the parent's end too, and to inherit orphaned descendants.
    pub fn supervise(self) -> Result<Self> {
        prctl::set_child_subreaper(true)?;
        prctl::set_pdeathsig(Signal::SIGCHLD)?;
        Ok(self)
    }

    /// Waits for a signal, until `deadline` if there is one.
    pub fn next(&self, deadline: Option<Instant>) -> Result<Option<Event>> {
        let wait = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).into());
        match ppoll(&mut [PollFd::new(self.queue.as_fd(), PollFlags::POLLIN)], wait, None) {
            Ok(_) | Err(Errno::EINTR) => {}
            Err(error) => return Err(error.into()),
        }
        let Some(info) = self.queue.read_signal()? else { return Ok(None) };
        Ok(Some(match Signal::try_from(info.ssi_signo as i32)? {
            Signal::SIGCHLD => Event::Ended(Pid::from_raw(info.ssi_pid as i32)),
            Signal::SIGINT | Signal::SIGQUIT if info.ssi_code == libc::SI_KERNEL => Event::Key,
            signal if signal as i32 == DOORBELL => Event::Doorbell,
            signal => Event::Signal(signal),
        }))
    }
}

/// Has the kernel kill this process when `parent` dies. It is safe between `fork` and `exec`.
pub fn die_with(parent: Pid) -> io::Result<()> {
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    if getppid() != parent {
        signal::raise(Signal::SIGKILL)?;
    }
    Ok(())
}

/// Collects a child that has ended: `child`, or any. nix's `waitpid` would lose one that a real-time signal killed.
pub fn reap(child: Option<Pid>, flags: libc::c_int) -> Option<(Pid, ExitStatus)> {
    let mut status = 0;
    // SAFETY: `status` is a valid place for the result.
    let pid = unsafe { libc::waitpid(child.map_or(-1, Pid::as_raw), &mut status, flags) };
    (pid > 0).then(|| (Pid::from_raw(pid), ExitStatus::from_raw(status)))
}

/// The number that a shell would report.
pub fn exit_code(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}
