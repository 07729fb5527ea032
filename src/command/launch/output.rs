//! Connects each rank's output to the launcher's, within any limit on open descriptors.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::mem;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use nix::sys::resource::{Resource, getrlimit};
use nix::unistd::{ForkResult, Pid, fork, getpid};

use super::lines::{Forwarder, Origin, Sink, Source};
use super::signals;

/// More descriptors than it takes to start one rank and then one relay.
const SPARE_DESCRIPTORS: u64 = 24;

pub struct Output {
    /// Standard output, then standard error unless it goes to the same place: one pipe keeps a rank's lines in order.
    sinks: Vec<Sink>,
    streams: usize,
    /// The pipes that nothing reads yet.
    sources: Vec<Source>,
    labelled: bool,
    /// The job starts with one rank, which can keep the launcher's own terminal.
    lone: bool,
    relays: Vec<Pid>,
    /// A pipe that is closed when the ranks have ended.
    ranks_live: (PipeReader, PipeWriter),
    descriptor_limit: u64,
    forwarding: Option<Forwarding>,
}

struct Forwarding {
    newcomers: Sender<Vec<Source>>,
    thread: JoinHandle<io::Result<()>>,
}

impl Output {
    pub fn new(ranks: usize, labelled: bool) -> io::Result<Self> {
        let own = |stream: BorrowedFd| stream.try_clone_to_owned().map(File::from);
        let identity = |file: &File| file.metadata().map(|metadata| (metadata.dev(), metadata.ino()));
        let mut files = vec![own(io::stdout().as_fd())?, own(io::stderr().as_fd())?];
        if identity(&files[0])? == identity(&files[1])? {
            files.pop();
        }
        Ok(Self {
            streams: files.len(),
            sinks: files.into_iter().map(Sink::new).collect(),
            sources: Vec::new(),
            labelled,
            lone: ranks == 1 && !labelled,
            relays: Vec::new(),
            ranks_live: io::pipe()?,
            descriptor_limit: getrlimit(Resource::RLIMIT_NOFILE)?.0,
            forwarding: None,
        })
    }

    /// Starts a rank, of the first world or of a spawn, whose output comes here.
    pub fn start(&mut self, spawn: Option<u32>, rank: usize, mut command: Command) -> io::Result<Pid> {
        let is_first = spawn.is_none() && rank == 0;
        // The kernel hands out the lowest free number, so the newest shows how many are left.
        let newest = self.sources.last().map(|source| source.as_fd().as_raw_fd() as u64);
        if spawn.is_none()
            && rank > 2
            && newest.is_some_and(|newest| newest + SPARE_DESCRIPTORS >= self.descriptor_limit)
        {
            self.start_relay()?;
        }
        let (readers, writers) = if is_first && self.lone { Default::default() } else { self.pipes()? };
        if let (Some(output), Some(errors)) = (writers.first(), writers.last()) {
            command.stdout(output.try_clone()?).stderr(errors.try_clone()?);
        }
        let pid = Pid::from_raw(command.spawn()?.id() as i32);
        let label = match spawn {
            _ if !self.labelled => String::new(),
            None => format!("[{rank}] "),
            Some(spawn) => format!("[{spawn}:{rank}] "),
        };
        self.add(readers, if is_first { Origin::FirstRank(pid) } else { Origin::OtherRank }, &label);
        Ok(pid)
    }

    fn pipes(&self) -> io::Result<(Vec<PipeReader>, Vec<PipeWriter>)> {
        (0..self.streams).map(|_| io::pipe()).collect()
    }

    fn add(&mut self, readers: Vec<PipeReader>, origin: Origin, label: &str) {
        self.sources.extend(readers.into_iter().enumerate().map(|(sink, pipe)| Source::new(pipe, sink, origin, label)));
    }

    /// Moves every pipe but rank 0's to a new process, which has a limit of its own, and reads that process instead.
    fn start_relay(&mut self) -> io::Result<()> {
        let moved = self.sources.split_off(self.streams);
        let (readers, writers) = self.pipes()?;
        let ranks_live = self.ranks_live.0.try_clone()?;
        let supervisor = getpid();
        // SAFETY: the process has one thread until the first ranks have started.
        match unsafe { fork() }? {
            ForkResult::Parent { child } => {
                self.relays.push(child);
                self.add(readers, Origin::Relay, "");
                Ok(())
            }
            ForkResult::Child => {
                let kept =
                    moved.iter().map(AsFd::as_fd).chain(writers.iter().map(AsFd::as_fd)).chain([ranks_live.as_fd()]);
                let kept: Vec<_> = kept.map(|descriptor| descriptor.as_raw_fd()).collect();
                for descriptor in (0..self.descriptor_limit as i32).filter(|descriptor| !kept.contains(descriptor)) {
                    // SAFETY: this process exits below without using or dropping the descriptors' owners.
                    unsafe { libc::close(descriptor) };
                }
                let sinks = writers.into_iter().map(|pipe| Sink::new(OwnedFd::from(pipe).into())).collect();
                let result =
                    signals::die_with(supervisor).and_then(|()| Forwarder::new(moved, sinks, ranks_live, None).run());
                std::process::exit(result.is_err().into())
            }
        }
    }

    pub fn relays(&self) -> Vec<Pid> {
        self.relays.clone()
    }

    /// Copies the output of the ranks that have been started. That takes a thread, so that a reader who does not read
    /// cannot keep a failed job alive.
    pub fn forward(&mut self) -> io::Result<()> {
        let sources = mem::take(&mut self.sources);
        if sources.is_empty() {
            return Ok(());
        }
        if let Some(Forwarding { newcomers, .. }) = &self.forwarding {
            // A forwarder that has failed takes nothing more, and says why at the end.
            return newcomers.send(sources).map_or(Ok(()), |()| self.ranks_live.1.write_all(&[0]));
        }
        let (newcomers, receiver) = mpsc::channel();
        let forwarder =
            Forwarder::new(sources, mem::take(&mut self.sinks), self.ranks_live.0.try_clone()?, Some(receiver));
        self.forwarding = Some(Forwarding { newcomers, thread: thread::Builder::new().spawn(|| forwarder.run())? });
        Ok(())
    }

    /// Waits for the last output, once the ranks have ended.
    pub fn finish(self) -> io::Result<()> {
        drop(self.ranks_live);
        let Some(forwarding) = self.forwarding else { return Ok(()) };
        forwarding.thread.join().unwrap_or_else(|_| Err(io::Error::other("it was lost")))
    }
}
