//! Cancellation (MPI 5.0, "Probe and Cancel"). Only its receiver knows whether a message has matched, so a send asks.

use super::arrival::Body;
use super::connection::Outgoing;
use super::offer::Offer;
use super::{Endpoint, Operation, Role, Send, Sender};
use crate::matching::Key;
use crate::wire::packet::{Kind, Words};
use crate::{Buffer, Error, Message, Mode, PROC_NULL, Request, Result, State};

/// What is left of a send that went whole at once: its destination, and its number on that connection. It is below 2^63.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Receipt(pub u64);

impl Receipt {
    #[inline(always)]
    pub(super) fn new(process: usize, number: usize) -> Self {
        Self((number as u64) << u16::BITS | process as u64)
    }

    #[inline(always)]
    fn process(self) -> usize {
        (self.0 as u16).into()
    }

    #[inline(always)]
    pub(crate) fn number(self) -> usize {
        (self.0 >> u16::BITS) as usize
    }
}

impl Endpoint {
    /// Makes an operation for such a send, so that it can be cancelled.
    pub fn recall(&mut self, receipt: Receipt) -> Request {
        let send = Send { mode: Mode::Standard, rank: 0, process: receipt.process() as u16, sender: Sender::Free };
        let (mark, stage) = (receipt.number(), State::Complete);
        let request = self.register(Operation { mark, stage, ..Operation::new(Role::Send(send), Buffer::EMPTY) });
        self.recalled.insert(receipt, request);
        request
    }

    pub fn recalled(&self, receipt: Receipt) -> Option<Request> {
        self.recalled.get(&receipt).copied()
    }

    pub fn cancel(&mut self, request: Request) -> Result<()> {
        let operation = self.operation(request);
        match operation.role {
            Role::Collective(_) => return Err(Error::Request),
            _ if operation.stage == State::Inactive || operation.cancelling || operation.cancelled => {}
            Role::Receive { source, tag } if operation.posted => {
                (operation.posted, operation.cancelled) = (false, true);
                let context = operation.envelope.context;
                self.posted.remove(Key { context, source, tag }, request.0);
                self.complete(request);
            }
            Role::Send(send) if i32::from(send.rank) != PROC_NULL => {
                operation.cancelling = true;
                let words = [request.0.into(), operation.mark as u64, 0];
                self.enqueue(send.process.into(), Outgoing::Control(Kind::Cancel, words));
                // This rank is the receiver too, so the outcome can be known when `MPI_Cancel` returns.
                while usize::from(send.process) == self.me.rank && self.operation(request).cancelling {
                    self.exchange_packets();
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn cancel_arrived(&mut self, process: usize, [send, number, _]: Words) {
        let found =
            self.arrivals.iter().find(|(_, arrival)| arrival.process == process && arrival.number as u64 == number);
        let unmatched = found.map(|(message, _)| message as u32).filter(|&message| self.unexpected.remove(message));
        match unmatched.map(|message| self.take_arrival(Message(message)).body) {
            Some(Body::Held(hold)) => _ = self.disown(hold),
            Some(Body::Offered(Offer { send, .. }) | Body::Registered(send, _)) => {
                self.connections.get(process).bufferable_messages.remove(&(number as usize));
                self.reply(process, Kind::Done, [send, 0, 0])
            }
            Some(Body::Stored(_)) | None => {}
        }
        self.reply(process, Kind::Verdict, [send, unmatched.is_some().into(), 0]);
    }

    pub(super) fn verdict_arrived(&mut self, [send, dropped, _]: Words) {
        let send = Request(send as u32);
        let operation = self.operation(send);
        (operation.cancelling, operation.cancelled) = (false, dropped != 0);
        if operation.orphan {
            self.disown(send);
        }
    }
}
