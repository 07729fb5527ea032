//! Ports (MPI 5.0, "Establishing Communication"). Whichever root comes first waits on the board for the other.
#![forbid(unsafe_code)]

use std::io::{Read, Write};

use super::board::{Notices, Party};
use super::{Error, Result, shown};
use crate::collective::Name;
use crate::job::bell;
use crate::{Comm, Engine};

const SCHEME: &str = "morphmpi:";

impl Engine {
    /// How the names of this job's ports begin.
    fn address(&self) -> String {
        format!("{SCHEME}{:016x}:", self.me.segment.annex.locator.inode)
    }

    /// All names have the same length.
    pub fn open_port(&self) -> Result<String> {
        let port = format!("{}{:016x}", self.address(), self.new_identity());
        self.post(|notices| Ok(notices.ports.insert(port.clone().into(), self.rank()))).map(|_| port)
    }

    pub fn close_port(&self, port: &[u8]) -> Result<()> {
        self.close_ports(|notices| notices.ports.remove(port.trim_ascii()).map(drop).ok_or_else(|| self.unknown(port)))
    }

    pub(super) fn close_own_ports(&self) {
        let close = |notices: &mut Notices| {
            notices.ports.retain(|_, owner| *owner != self.rank());
            Ok(())
        };
        self.close_ports(close).expect("the notices only shrink");
    }

    /// Sends away those who wait at the ports that `close` removes.
    fn close_ports(&self, close: impl FnOnce(&mut Notices) -> Result<()>) -> Result<()> {
        let refused: Vec<_> = self.post(|notices| {
            close(notices)?;
            Ok(notices.waiting.extract_if(.., |party| !notices.ports.contains_key(&party.port)).collect())
        })?;
        refused.iter().for_each(|party| self.wake(party));
        Ok(())
    }

    fn wake(&self, party: &Party) {
        bell::wake(&self.me.segment, self.me.segment.block(party.root));
    }

    fn unknown(&self, port: &[u8]) -> Error {
        let foreign = port.starts_with(SCHEME.as_bytes()) && !port.starts_with(self.address().as_bytes());
        if foreign { Error::OtherJob } else { Error::Port(shown(port)) }
    }

    /// Gives the identity of the intercommunicator, and the other group.
    fn meet(&self, ours: Party) -> Result<(u64, Vec<usize>)> {
        let (identity, port) = (ours.identity, ours.port.clone());
        let call = format!("MPI_Comm_{} at the port {}", if ours.accepts { "accept" } else { "connect" }, shown(&port));
        let met = self.post(|notices| {
            notices.ports.get(&port).ok_or_else(|| self.unknown(&port))?;
            let suits = |party: &Party| party.port == port && party.accepts != ours.accepts;
            let Some(index) = notices.waiting.iter().position(suits) else {
                notices.waiting.push(ours);
                return Ok(None);
            };
            let theirs = notices.waiting.remove(index);
            for (one, other) in [(&ours, &theirs), (&theirs, &ours)] {
                self.me.segment.introduce(one.processes.iter().copied(), other.processes.iter().copied());
            }
            notices.answers.insert(theirs.identity, ours.processes);
            Ok(Some(theirs))
        })?;
        if let Some(theirs) = met {
            self.wake(&theirs);
            return Ok((theirs.identity, theirs.processes));
        }
        let is_waiting = |notices: &Notices| notices.waiting.iter().any(|party| party.identity == identity);
        self.await_notice(|| call.clone(), |notices| (!is_waiting(&notices)).then_some(()));
        self.post(|notices| Ok((identity, notices.answers.remove(&identity).ok_or_else(|| self.unknown(&port))?)))
    }

    /// Meets the process at the other end of `socket`, which is left with nothing to read.
    pub fn join(&'static self, mut socket: impl Read + Write) -> Result<Comm> {
        let (ours, alone) = (self.open_port()?, self.alone());
        let mut theirs = vec![0; ours.len()];
        let exchanged = socket.write_all(ours.as_bytes()).and_then(|()| socket.read_exact(&mut theirs));
        let joined = match exchanged {
            Err(error) => Err(Error::Socket(error.to_string())),
            Ok(()) if !theirs.starts_with(self.address().as_bytes()) => Err(Error::OtherJob),
            Ok(()) if ours.as_bytes() < &theirs[..] => alone.accept(ours.as_bytes(), 0),
            Ok(()) => alone.call(&theirs, 0),
        };
        self.close_port(ours.as_bytes()).and(joined)
    }
}

impl Comm {
    /// Only the root's `port` counts.
    pub fn accept(&self, port: &[u8], root: i32) -> Result<Self> {
        self.meet_at(Name::AcceptCaller, port, root)
    }

    /// `MPI_Comm_connect`.
    pub fn call(&self, port: &[u8], root: i32) -> Result<Self> {
        self.meet_at(Name::CallPort, port, root)
    }

    fn meet_at(&self, name: Name, port: &[u8], root: i32) -> Result<Self> {
        let engine = self.engine();
        let (identity, remote) = self.at_root(name, root, || {
            engine.meet(Party {
                port: port.trim_ascii().into(),
                accepts: matches!(name, Name::AcceptCaller),
                identity: engine.new_identity(),
                root: engine.rank(),
                processes: self.group().processes().collect(),
            })
        })??;
        Ok(self.facing(identity, &remote))
    }
}
