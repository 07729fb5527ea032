//! Messages that came before their receives.

use super::offer::Offer;
use super::{Endpoint, Operation, Role};
use crate::buffer::Scratch;
use crate::wire::packet::Envelope;
use crate::{Buffer, Message, Request, State};

pub struct Arrival {
    pub envelope: Envelope,
    pub process: usize,
    /// Its number on its connection.
    pub number: usize,
    pub body: Body,
}

pub enum Body {
    Stored(Scratch),
    /// An operation holds the data, or will.
    Held(Request),
    Offered(Offer),
    /// The send that waits, and its data.
    Registered(u64, Box<Scratch>),
}

impl Arrival {
    fn cost(&self) -> usize {
        size_of::<Self>() + if let Body::Stored(_) | Body::Registered(..) = self.body { self.envelope.total } else { 0 }
    }
}

impl Endpoint {
    /// Fetches the blocked standard sends of the processes that `stuck` picks, so that they can go on.
    pub fn buffer_blocked_sends(&mut self, stuck: impl Fn(usize) -> bool) {
        let blocked = self.connections.in_use().filter(|(process, _)| stuck(*process));
        let messages: Vec<_> = blocked.flat_map(|(_, peer)| peer.bufferable_messages.values().copied()).collect();
        for index in messages.into_iter().map(|message| message.0 as usize) {
            if let Arrival { envelope, process, number, body: Body::Offered(offer) } = self.arrivals[index]
                && self.credit.extend(envelope.total)
            {
                let hold = self.hold(envelope);
                self.arrivals[index].body = Body::Held(hold);
                self.connections.get(process).bufferable_messages.remove(&number);
                self.accept(process, offer, hold);
            }
        }
    }

    /// Gives a receive what a hold has of its message. The rest will go straight to it.
    fn bequeath(&mut self, hold: Request, heir: Request) {
        let Operation { ref buffer, moved, .. } = self.operations[hold];
        self.operations[heir].buffer.view().fill(buffer.view().slice(0..moved));
        self.operation(hold).role = Role::Hold { heir: Some(heir) };
        if self.operation(hold).state() == State::Complete {
            self.complete(hold);
        }
    }

    #[inline(always)]
    pub(super) fn take_arrival(&mut self, message: Message) -> Arrival {
        let arrival = self.arrivals.remove(message.0 as usize);
        self.credit.release(arrival.cost());
        arrival
    }

    #[inline(always)]
    pub(super) fn store(&mut self, process: usize, envelope: Envelope, number: usize, body: Body) -> &Arrival {
        let arrival = Arrival { envelope, process, number, body };
        self.credit.hold(arrival.cost());
        let message = self.arrivals.insert(arrival);
        self.unexpected.push(envelope.key(), message as u32);
        &self.arrivals[message]
    }

    pub(super) fn hold(&mut self, envelope: Envelope) -> Request {
        self.credit.hold(envelope.total);
        let hold = Operation::new(Role::Hold { heir: None }, Buffer::heap(envelope.total));
        self.register(Operation { envelope, mark: envelope.total, ..hold })
    }

    pub(super) fn deliver(&mut self, message: Message, receive: Request) {
        let arrival = self.take_arrival(message);
        let operation = self.operation(receive);
        operation.matched(arrival.envelope);
        match arrival.body {
            Body::Stored(data) => {
                operation.buffer.view().fill(data.view());
                self.complete(receive);
            }
            Body::Held(hold) => self.bequeath(hold, receive),
            Body::Registered(send, data) => self.sign_for(arrival.process, send, data.view(), receive),
            Body::Offered(offer) => {
                self.connections.get(arrival.process).bufferable_messages.remove(&arrival.number);
                self.accept(arrival.process, offer, receive);
            }
        }
    }
}
