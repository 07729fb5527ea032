//! Sends, receives and probes (MPI 5.0, "Point-to-Point Communication").

use std::sync::atomic::Ordering::Relaxed;

use super::{Address, Channel, Comm};
use crate::buffer::View;
use crate::job::layout::SHORT;
use crate::matching::Key;
use crate::messaging::{Attempt, Effort, Operation, Send, Sender};
use crate::wire::packet::Envelope;
use crate::wire::shuttle::Rhythm;
use crate::{ANY_SOURCE, ANY_TAG, Buffer, Error, Message, Mode, PROC_NULL, Receipt, Request, Result, Run, Status};

impl Comm {
    pub fn send(&self, buffer: Buffer, to: i32, tag: i32, mode: Mode) -> Result<()> {
        self.send_on(Channel::Messages, buffer, to, tag, mode)
    }

    /// Does a standard send if it needs one packet and no wait. Otherwise, or if it is in error, does nothing.
    #[inline(always)]
    pub fn try_send(&self, effort: Effort, data: Run, to: i32, tag: i32) -> bool {
        self.send_at_once(Channel::Messages, (effort, Rhythm::Turns), data.view(), to, tag).is_some()
    }

    /// The same for a send that the program starts, and may cancel.
    #[inline(always)]
    pub fn try_start_send(&self, effort: Effort, data: Run, to: i32, tag: i32) -> Option<Receipt> {
        let receipt = self.send_at_once(Channel::Messages, (effort, Rhythm::Crossing), data.view(), to, tag)?;
        self.engine().pace(receipt);
        Some(receipt)
    }

    #[inline(always)]
    pub fn receive(&self, buffer: Buffer, from: i32, tag: i32) -> Result<Status> {
        self.receive_on(Channel::Messages, buffer, from, tag)
    }

    pub fn start_send(&self, buffer: Buffer, to: i32, tag: i32, mode: Mode) -> Result<Request> {
        let (send, envelope) = self.route(Channel::Messages, buffer.len(), to, tag, mode)?;
        if mode == Mode::Standard && to != PROC_NULL {
            self.engine().make_room(send.process.into(), buffer.len());
        }
        Ok(self.begin(Operation::send(send, envelope, buffer)))
    }

    #[inline(always)]
    pub fn start_receive(&self, buffer: Buffer, from: i32, tag: i32) -> Result<Request> {
        let pattern = self.pattern(Channel::Messages, from, tag)?;
        Ok(self.engine().with(
            #[inline(always)]
            |endpoint| endpoint.begin_receive(pattern, buffer),
        ))
    }

    pub fn persistent_send(&self, buffer: Buffer, to: i32, tag: i32, mode: Mode) -> Result<Request> {
        let (send, envelope) = self.route(Channel::Messages, buffer.len(), to, tag, mode)?;
        Ok(self.engine().with(|endpoint| endpoint.register(Operation::send(send, envelope, buffer).persistent())))
    }

    pub fn persistent_receive(&self, buffer: Buffer, from: i32, tag: i32) -> Result<Request> {
        let receive = Operation::receive(self.pattern(Channel::Messages, from, tag)?, buffer);
        Ok(self.engine().with(|endpoint| endpoint.register(receive.persistent())))
    }

    pub fn send_receive(
        &self,
        out: Buffer,
        to: i32,
        send_tag: i32,
        into: Buffer,
        from: i32,
        tag: i32,
    ) -> Result<Status> {
        self.route(Channel::Messages, 0, to, send_tag, Mode::Standard)?;
        self.pattern(Channel::Messages, from, tag)?;
        let manner = (Effort::Packet, Rhythm::Crossing);
        if to == PROC_NULL || self.send_at_once(Channel::Messages, manner, out.view(), to, send_tag).is_some() {
            return self.receive(into, from, tag);
        }
        // Aliased buffers are erroneous, but work on MPIs that send a short message before they poll for the receive.
        let out = if from != PROC_NULL && out.view().overlaps(into.view()) { Buffer::copy_of(out.view()) } else { out };
        let receive = self.start_receive(into, from, tag)?;
        self.send(out, to, send_tag, Mode::Standard)?;
        Ok(self.finish(receive))
    }

    pub fn send_receive_replace(&self, buffer: Buffer, to: i32, send_tag: i32, from: i32, tag: i32) -> Result<Status> {
        self.send_receive(Buffer::copy_of(buffer.view()), to, send_tag, buffer, from, tag)
    }

    pub fn probe(&self, from: i32, tag: i32) -> Result<Status> {
        Ok(self.await_message(from, tag, false)?.1)
    }

    pub fn try_probe(&self, from: i32, tag: i32) -> Result<Option<Status>> {
        Ok(self.look_for_message(from, tag, false)?.map(|(_, status)| status))
    }

    /// A matched probe. There is no message if `from` is `PROC_NULL`.
    pub fn claim(&self, from: i32, tag: i32) -> Result<(Option<Message>, Status)> {
        self.await_message(from, tag, true)
    }

    pub fn try_claim(&self, from: i32, tag: i32) -> Result<Option<(Option<Message>, Status)>> {
        self.look_for_message(from, tag, true)
    }

    pub(super) fn send_on(&self, channel: Channel, buffer: Buffer, to: i32, tag: i32, mode: Mode) -> Result<()> {
        let (send, envelope) = self.route(channel, buffer.len(), to, tag, mode)?;
        let (plain, manner) = (mode == Mode::Standard, (Effort::Packet, Rhythm::Turns));
        if to != PROC_NULL && !(plain && self.send_at_once(channel, manner, buffer.view(), to, tag).is_some()) {
            self.finish(self.begin(Operation::send(Send { sender: Sender::Waiting, ..send }, envelope, buffer)));
        }
        Ok(())
    }

    #[inline(always)]
    fn send_at_once(
        &self,
        channel: Channel,
        manner: (Effort, Rhythm),
        data: View,
        to: i32,
        tag: i32,
    ) -> Option<Receipt> {
        let (send, envelope) = self.route(channel, data.len(), to, tag, Mode::Standard).ok().filter(|_| to >= 0)?;
        if manner.0 == Effort::Slot && (data.len() > SHORT || self.engine().multiple) {
            return None;
        }
        self.engine().with(
            #[inline(always)]
            |endpoint| endpoint.send_at_once(manner, send.process.into(), &envelope, data),
        )
    }

    #[inline(always)]
    pub(super) fn receive_on(&self, channel: Channel, buffer: Buffer, from: i32, tag: i32) -> Result<Status> {
        let (engine, pattern) = (self.engine(), self.pattern(channel, from, tag)?);
        let process = usize::try_from(from).ok().map(|rank| self.peer_group().process(rank));
        let spins = engine.vigil();
        let claimed = match engine.with(
            #[inline(always)]
            |endpoint| endpoint.receive_at_once(pattern, process, buffer.view(), spins),
        ) {
            Attempt::Received(envelope) => return Ok(envelope.status(buffer.len())),
            Attempt::Claimed(message) => Some(message),
            Attempt::Missed => None,
        };
        Ok(self.await_receive(buffer, claimed, pattern))
    }

    #[inline(never)]
    fn await_receive(&self, buffer: Buffer, claimed: Option<Message>, pattern: Key) -> Status {
        // The sender may be receiving a long message from this rank just now, and deciding who is to copy it.
        let attending = &self.engine().block.presence.0.attending;
        attending.store(true, Relaxed);
        let status = self.finish(self.engine().with(|endpoint| match claimed {
            Some(_) => endpoint.receive_claimed(claimed, buffer),
            None => endpoint.begin_receive(pattern, buffer),
        }));
        attending.store(false, Relaxed);
        status
    }

    fn begin(&self, operation: Operation) -> Request {
        self.engine().with(|endpoint| endpoint.begin(operation))
    }

    fn finish(&self, request: Request) -> Status {
        self.engine().await_end(request, "");
        self.engine().wait(request).status
    }

    #[inline(always)]
    fn route(&self, channel: Channel, total: usize, to: i32, tag: i32, mode: Mode) -> Result<(Send, Envelope)> {
        let process = match usize::try_from(to) {
            Ok(rank) if rank < self.peers() => self.peer_group().process(rank),
            _ if to == PROC_NULL => 0,
            _ => return Err(Error::Rank),
        };
        if tag < 0 {
            return Err(Error::Tag);
        }
        let send = Send { mode, rank: to as i16, process: process as u16, sender: Sender::Free };
        Ok((send, Envelope { context: self.context(channel), total, tag, source: self.rank() as i16, signature: 0 }))
    }

    #[inline(always)]
    fn pattern(&self, channel: Channel, source: i32, tag: i32) -> Result<Key> {
        if source as usize >= self.peers() {
            std::hint::cold_path();
            if source != ANY_SOURCE && source != PROC_NULL {
                return Err(Error::Rank);
            }
        }
        if tag < 0 && tag != ANY_TAG {
            return Err(Error::Tag);
        }
        Ok(Key { context: self.context(channel), source, tag })
    }

    fn find(&self, pattern: Key, claim: bool) -> Option<(Option<Message>, Status)> {
        if pattern.source == PROC_NULL {
            return Some((None, Envelope::null(pattern.context).status(0)));
        }
        self.engine().with(|endpoint| endpoint.probe(pattern, claim)).map(|(message, status)| (Some(message), status))
    }

    fn await_message(&self, from: i32, tag: i32, claim: bool) -> Result<(Option<Message>, Status)> {
        let pattern = self.pattern(Channel::Messages, from, tag)?;
        let name = if claim { "MPI_Mprobe" } else { "MPI_Probe" };
        Ok(self.engine().block(|| format!("{name} from {}", Address(pattern)), || self.find(pattern, claim)))
    }

    fn look_for_message(&self, from: i32, tag: i32, claim: bool) -> Result<Option<(Option<Message>, Status)>> {
        let pattern = self.pattern(Channel::Messages, from, tag)?;
        Ok(self.find(pattern, claim).or_else(|| {
            self.engine().poll();
            self.find(pattern, claim)
        }))
    }
}
