//! Long blocks that go as messages, so that the kernel can copy them once. An empty piece announces each.

use super::Exchange;
use crate::buffer::View;
use crate::comm::Channel;
use crate::matching::Key;
use crate::messaging::{Operation, Send, Sender};
use crate::wire::packet::{Envelope, Kind};
use crate::{Mode, Request, State};

impl<const BLOCKING: bool> Exchange<'_, BLOCKING> {
    /// Starts to send a block, if that is the faster way and there is room to say so. A rank that is `busy` has other
    /// data to move meanwhile, and one that is `hindered` would be slow to copy the block itself.
    pub(super) fn consign(&self, process: u16, block: View, busy: bool, hindered: bool) -> Option<Request> {
        let favoured = self.engine.with(|endpoint| endpoint.favours_get(process.into(), block, hindered));
        (favoured && self.send(&[process], Kind::Piece, View::EMPTY) == 1).then(|| {
            let send = Send { mode: Mode::Synchronous, rank: 0, process, sender: Sender::Consigning { busy } };
            let envelope = Envelope { source: self.engine.rank() as i16, tag: self.get_message_tag(), ..self.envelope };
            // SAFETY: a collective does not end while a request of its own is pending.
            self.engine.with(|endpoint| endpoint.begin(Operation::send(send, envelope, unsafe { block.keep() })))
        })
    }

    /// Starts to receive a block that `process` has announced.
    pub(super) fn collect(&self, process: u16, place: View) -> Request {
        let pattern = Key { context: self.envelope.context, source: process.into(), tag: self.get_message_tag() };
        // SAFETY: as in `consign`.
        self.engine.with(|endpoint| endpoint.begin_receive(pattern, unsafe { place.keep() }))
    }

    /// The ranks' sequence numbers may differ on the FIFO channel.
    fn get_message_tag(&self) -> i32 {
        if Channel::FifoCollectives.has_context(self.envelope.context) { 0 } else { self.envelope.tag }
    }

    /// Ends either request, unless it is pending.
    pub(super) fn is_delivered(&self, request: Request) -> bool {
        self.engine
            .with(|endpoint| endpoint.operation(request).state() != State::Pending && endpoint.deactivate(request))
    }
}
