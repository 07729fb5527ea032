//! Copies output from many pipes to a few files, a whole line at a time.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll, ppoll};
use nix::unistd::Pid;

/// A longer line is passed on in pieces, which bounds the memory for output that has no lines.
const LONGEST_LINE: usize = 1 << 20;
const READ_BYTES: usize = 1 << 16;
/// How long rank 0's unfinished line waits before it may be shown as a prompt.
const PROMPT_DELAY: Duration = Duration::from_millis(50);
/// How long the launcher waits for a silent process that a rank has left behind with its output.
const STRAGGLER_SILENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    FirstRank(Pid),
    OtherRank,
    Relay,
}

pub struct Source {
    number: usize,
    pipe: PipeReader,
    sink: usize,
    origin: Origin,
    label: String,
    unfinished: Vec<u8>,
    closed: bool,
}

pub struct Sink {
    file: File,
    is_terminal: bool,
    /// The source whose line the file ends in the middle of.
    open_line: Option<usize>,
    error: Option<io::Error>,
}

pub struct Forwarder {
    sources: Vec<Source>,
    sinks: Vec<Sink>,
    /// Open until the ranks have ended.
    ranks_live: Option<PipeReader>,
    /// The sources of spawned ranks. A byte in `ranks_live` says that some have come.
    newcomers: Option<Receiver<Vec<Source>>>,
}

impl Sink {
    pub fn new(file: File) -> Self {
        Self { is_terminal: file.is_terminal(), file, open_line: None, error: None }
    }

    fn write(&mut self, source: usize, label: &str, text: &[u8]) {
        if text.is_empty() || self.error.is_some() {
            return;
        }
        let mut continues = self.open_line == Some(source);
        let mut bytes = Vec::with_capacity(text.len() + 1);
        if self.open_line.is_some() && !continues {
            bytes.push(b'\n');
        }
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            if !std::mem::take(&mut continues) {
                bytes.extend_from_slice(label.as_bytes());
            }
            bytes.extend_from_slice(line);
        }
        self.open_line = (!text.ends_with(b"\n")).then_some(source);
        self.error = self.write_all(&bytes).err();
    }

    /// Also copes with a file that whoever shares it has made non-blocking.
    fn write_all(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match self.file.write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    poll(&mut [PollFd::new(self.file.as_fd(), PollFlags::POLLOUT)], PollTimeout::NONE)?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl AsFd for Source {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.pipe.as_fd()
    }
}

impl Source {
    pub fn new(pipe: PipeReader, sink: usize, origin: Origin, label: &str) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        Self {
            number: MADE.fetch_add(1, Relaxed),
            pipe,
            sink,
            origin,
            label: label.into(),
            unfinished: Vec::new(),
            closed: false,
        }
    }

    fn read(&mut self, buffer: &mut [u8], sinks: &mut [Sink]) -> io::Result<()> {
        let count = self.pipe.read(buffer)?;
        let (held, new) = (self.unfinished.len(), &buffer[..count]);
        self.unfinished.extend_from_slice(new);
        self.closed = count == 0;
        match new.iter().rposition(|&byte| byte == b'\n') {
            Some(last) => self.pass_on(held + last + 1, sinks),
            None if self.closed || self.unfinished.len() > LONGEST_LINE => self.flush(sinks),
            None => {}
        }
        Ok(())
    }

    fn pass_on(&mut self, count: usize, sinks: &mut [Sink]) {
        sinks[self.sink].write(self.number, &self.label, self.unfinished.drain(..count).as_slice());
    }

    fn flush(&mut self, sinks: &mut [Sink]) {
        self.pass_on(self.unfinished.len(), sinks);
    }

    /// The process of rank 0, if this is its output and ends in the middle of a line.
    fn prompter(&self) -> Option<Pid> {
        match self.origin {
            Origin::FirstRank(pid) if !self.unfinished.is_empty() => Some(pid),
            _ => None,
        }
    }
}

/// Whether a process is blocked reading its standard input.
fn awaits_input(pid: Pid) -> bool {
    fs::read_to_string(format!("/proc/{pid}/syscall"))
        .is_ok_and(|call| call.starts_with(&format!("{} 0x0 ", libc::SYS_read)))
}

impl Forwarder {
    pub fn new(
        sources: Vec<Source>,
        sinks: Vec<Sink>,
        ranks_live: PipeReader,
        newcomers: Option<Receiver<Vec<Source>>>,
    ) -> Self {
        Self { sources, sinks, ranks_live: Some(ranks_live), newcomers }
    }

    /// Copies until every source has closed, or has fallen silent after the ranks have ended.
    pub fn run(mut self) -> io::Result<()> {
        let mut buffer = vec![0; READ_BYTES];
        let mut first_rank_spoke = Instant::now();
        while !self.sources.is_empty() || self.newcomers.is_some() && self.ranks_live.is_some() {
            let mut ready = self.wait()?;
            let stragglers_silent = self.ranks_live.is_none() && !ready.contains(&true);
            if let Some(pipe) = &mut self.ranks_live
                && ready.pop() == Some(true)
            {
                if pipe.read(&mut buffer)? == 0 {
                    self.ranks_live = None;
                }
                self.sources.extend(self.newcomers.iter().flat_map(Receiver::try_iter).flatten());
            }
            for (source, ready) in self.sources.iter_mut().zip(ready) {
                if ready {
                    source.read(&mut buffer, &mut self.sinks)?;
                    if source.prompter().is_some() {
                        first_rank_spoke = Instant::now();
                    }
                } else if stragglers_silent && source.origin != Origin::Relay {
                    source.flush(&mut self.sinks);
                    source.closed = true;
                } else if let Some(pid) = source.prompter()
                    && first_rank_spoke.elapsed() >= PROMPT_DELAY
                    && (self.sinks[source.sink].is_terminal || awaits_input(pid))
                {
                    source.flush(&mut self.sinks);
                }
            }
            // Closing the pipes of a sink that has failed gives the ranks SIGPIPE, as if they wrote to it themselves.
            self.sources.retain(|source| !source.closed && self.sinks[source.sink].error.is_none());
        }
        let mut errors = self.sinks.into_iter().filter_map(|sink| sink.error);
        errors.find(|error| error.kind() != ErrorKind::BrokenPipe).map_or(Ok(()), Err)
    }

    /// Says for each source, and then for the pipe that tells of the ranks' end, whether it can be read.
    fn wait(&self) -> io::Result<Vec<bool>> {
        let timeout = match self.ranks_live {
            None => Some(STRAGGLER_SILENCE),
            Some(_) => self.sources.iter().find_map(Source::prompter).map(|_| PROMPT_DELAY),
        };
        // A relay must leave the bytes alone. A pipe's end is reported unasked.
        let news = if self.newcomers.is_some() { PollFlags::POLLIN } else { PollFlags::empty() };
        let sources = self.sources.iter().map(|source| PollFd::new(source.as_fd(), PollFlags::POLLIN));
        let mut polled: Vec<_> =
            sources.chain(self.ranks_live.iter().map(|pipe| PollFd::new(pipe.as_fd(), news))).collect();
        loop {
            match ppoll(&mut polled, timeout.map(Into::into), None) {
                Ok(_) => return Ok(polled.iter().map(|pipe| pipe.any() == Some(true)).collect()),
                Err(Errno::EINTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
}
