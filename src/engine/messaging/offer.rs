//! The receiver's side of the protocols in which the sender waits for it.

use super::Endpoint;
use super::arrival::Body;
use crate::buffer::{Scratch, View};
use crate::wire::packet::{Envelope, Kind, Packet, Words};
use crate::{Message, Request};

/// What a sender says of a message whose data waits for the receiver.
#[derive(Clone, Copy)]
pub struct Offer {
    pub send: u64,
    /// Where the receiver may get the data, or 0.
    pub address: u64,
    /// The send may complete before it is matched.
    pub bufferable: bool,
    pub advice: Advice,
}

/// The way that the sender takes to be the fastest.
#[derive(Clone, Copy, PartialEq)]
pub enum Advice {
    /// In pieces through shared memory, if the sender is there to send them.
    Stream,
    Get,
    /// A get, of which the sender has the time to do a part.
    Share,
}

impl Offer {
    pub fn pack(self) -> Words {
        [self.send, self.address, u64::from(self.bufferable) | (self.advice as u64) << 1]
    }

    fn unpack([send, address, terms]: Words) -> Self {
        let advice = [Advice::Stream, Advice::Get, Advice::Share][terms as usize >> 1];
        Self { send, address, bufferable: terms & 1 != 0, advice }
    }
}

impl Endpoint {
    /// Says whether the message ended a receive.
    pub(super) fn registered_arrived(&mut self, packet: Packet) -> bool {
        let (send, number) = (packet.envelope().total as u64, self.number(packet));
        let (envelope, data) = (Envelope { total: packet.data.len(), ..packet.envelope() }, packet.data.view());
        let Some(receive) = self.match_posted(envelope) else {
            self.store(packet.from(), envelope, number, Body::Registered(send, Box::new(Scratch::copy_of(data))));
            return false;
        };
        self.sign_for(packet.from(), send, data, receive);
        true
    }

    /// Ends both the send and the receive of a registered message.
    pub(super) fn sign_for(&mut self, process: usize, send: u64, data: View, receive: Request) {
        self.reply(process, Kind::Done, [send, 0, 0]);
        self.operation(receive).buffer.view().fill(data);
        self.complete(receive);
    }

    pub(super) fn offer_arrived(&mut self, packet: Packet) {
        let (offer, number) = (Offer::unpack(packet.words()), self.number(packet));
        match self.match_posted(packet.envelope()) {
            Some(receive) => self.accept(packet.from(), offer, receive),
            None => {
                if offer.bufferable {
                    let message = Message(self.arrivals.vacant_key() as u32);
                    self.connections.get(packet.from()).bufferable_messages.insert(number, message);
                }
                self.store(packet.from(), packet.envelope(), number, Body::Offered(offer));
            }
        }
    }

    /// Gets an offer's data, or asks for it.
    pub(super) fn accept(&mut self, process: usize, offer: Offer, receive: Request) {
        self.activity += 1;
        let operation = self.operation(receive);
        operation.mark = operation.envelope.total.min(operation.buffer.len());
        if !self.get(process, offer, receive) {
            self.conclude(process, offer.send, receive);
        }
    }

    /// Ends both sides of a message if all its data is here, and says so. Otherwise asks for all of it in pieces.
    pub(super) fn conclude(&mut self, process: usize, send: u64, receive: Request) -> bool {
        let operation = self.operation(receive);
        let (length, is_whole) = (operation.mark as u64, operation.moved == operation.mark);
        if is_whole {
            self.connections.get(process).trials.end(receive, length as usize);
            self.reply(process, Kind::Done, [send, 0, 0]);
            self.complete(receive);
        } else {
            operation.moved = 0;
            self.reply(process, Kind::Clear, [send, receive.0.into(), length]);
        }
        is_whole
    }
}
