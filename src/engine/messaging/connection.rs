//! Virtual connections. One comes into being, and binds to its method, when it is first used.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::rc::Rc;

use super::Endpoint;
use super::pieces::Pieces;
use super::trial::Trials;
use crate::buffer::{Stores, View};
use crate::job::{MAX_RANKS, Member};
use crate::wire::gauge::Distance;
use crate::wire::packet::{Envelope, Kind, Words};
use crate::wire::shuttle::Rhythm;
use crate::wire::{Ferry, Outlet, Remote};
use crate::{Message, Request};

/// The waits in a row that make a dialogue.
const DIALOGUE: u32 = 8;

/// Something that waits for room in the receiver's ring.
#[derive(Clone, Copy)]
pub enum Outgoing {
    Envelope(Request),
    Parts(Parts),
    Control(Kind, Words),
}

/// The data of a send that is still to go.
#[derive(Clone, Copy)]
pub struct Parts {
    pub send: Request,
    /// The receive that asked for it, unless the message is eager.
    pub receive: Option<Request>,
    pub length: usize,
    pub fragment: usize,
}

pub struct Connection {
    me: &'static Member,
    process: usize,
    pub ferry: Option<Rc<Ferry>>,
    /// The inlet that this process writes: the shared one, until it is known to have its own. There is none for a spawned
    /// process, whose number may pass to another.
    pub lane: Option<usize>,
    pub outlet: Option<Outlet>,
    remote: Option<Remote>,
    pub queue: VecDeque<Outgoing>,
    /// Both ends number the messages, so that a cancellation can name one.
    pub sent: usize,
    pub received: usize,
    sent_at_wait: usize,
    /// If `received` is still this, no message has come since the last offer went.
    pub received_at_offer: usize,
    /// The receive of the eager message that is arriving.
    pub arriving: Request,
    /// The unexpected rendezvous messages that may be buffered, by their number on this connection.
    pub bufferable_messages: BTreeMap<usize, Message>,
    pub pieces: Pieces,
    pub distance: Distance,
    pub trials: Trials,
}

impl Connection {
    #[cold]
    #[inline(never)]
    fn new(me: &'static Member, process: usize) -> Box<Self> {
        let geometry = &me.segment.geometry;
        Box::new(Self {
            me,
            process,
            ferry: Ferry::bind(me, process),
            lane: (process < geometry.ranks).then(|| geometry.lanes(me.rank)),
            outlet: None,
            remote: None,
            queue: VecDeque::new(),
            sent: 0,
            received: 0,
            sent_at_wait: 0,
            received_at_offer: 0,
            arriving: Request(0),
            bufferable_messages: BTreeMap::new(),
            pieces: Pieces::default(),
            distance: Distance::default(),
            trials: Trials::default(),
        })
    }

    #[inline(always)]
    pub fn outlet(&mut self) -> &mut Outlet {
        match self.outlet {
            Some(ref mut outlet) => outlet,
            None => self.bind(),
        }
    }

    #[cold]
    #[inline(never)]
    fn bind(&mut self) -> &mut Outlet {
        self.outlet.insert(Outlet::bind(self.me, self.process, self.ferry.clone()))
    }

    pub fn remote(&mut self) -> Remote {
        *self.remote.get_or_insert_with(|| Remote::bind(self.me, self.process))
    }
}

pub struct Connections {
    me: &'static Member,
    table: [Option<Box<Connection>>; MAX_RANKS],
    latest: usize,
    /// The waits since this rank last dealt with any but the latest, or moved data in bulk.
    waits: u32,
}

impl Connections {
    pub fn new(me: &'static Member) -> Self {
        Self { me, latest: me.rank, waits: 0, table: [const { None }; MAX_RANKS] }
    }

    #[inline(always)]
    pub fn get(&mut self, process: usize) -> &mut Connection {
        let me = self.me;
        self.place(process).get_or_insert_with(|| Connection::new(me, process))
    }

    /// The same, unless it has never been used.
    #[inline(always)]
    pub fn existing(&mut self, process: usize) -> Option<&mut Connection> {
        self.place(process).as_deref_mut()
    }

    #[inline(always)]
    fn place(&mut self, process: usize) -> &mut Option<Box<Connection>> {
        if self.latest != process {
            (self.latest, self.waits) = (process, 0);
        }
        &mut self.table[process % MAX_RANKS]
    }

    #[inline(always)]
    pub fn note_bulk(&mut self) {
        self.waits = 0;
    }

    pub fn close(&mut self, process: usize) {
        self.latest = self.me.rank;
        self.table[process] = None;
    }

    pub fn in_use(&mut self) -> impl Iterator<Item = (usize, &mut Connection)> {
        self.table.iter_mut().flatten().map(|connection| (connection.process, &mut **connection))
    }
}

impl Endpoint {
    /// The process that this rank has for some time done nothing but exchange small messages with.
    #[inline]
    pub fn dialogue(&self) -> Option<usize> {
        (self.connections.waits >= DIALOGUE).then_some(self.connections.latest)
    }

    /// Counts a wait that may be for the answer to a message.
    #[inline]
    pub fn count_wait(&mut self) {
        let partner = self.connections.get(self.connections.latest);
        let has_asked = mem::replace(&mut partner.sent_at_wait, partner.sent) != partner.sent;
        self.connections.waits = self.connections.waits.saturating_add(has_asked.into());
    }

    /// See [`Outlet::prepare`].
    pub fn prepare(&mut self, process: usize, length: usize) -> Stores {
        self.connections.get(process).outlet().prepare(length)
    }

    /// Sends something after all that is queued for `process`.
    pub(super) fn enqueue(&mut self, process: usize, mut item: Outgoing) {
        if self.connections.get(process).queue.is_empty() {
            if self.transmit(process, &mut item) {
                return;
            }
            self.backed_up.push(process);
        }
        self.connections.get(process).queue.push_back(item);
    }

    /// Sends an answer, which need not wait behind messages.
    pub(super) fn reply(&mut self, process: usize, kind: Kind, words: Words) {
        let (queue, item) = (&mut self.connections.get(process).queue, Outgoing::Control(kind, words));
        if queue.is_empty() { self.enqueue(process, item) } else { queue.push_front(item) }
    }

    pub(super) fn flush(&mut self) {
        for index in (0..self.backed_up.len()).rev() {
            let process = self.backed_up[index];
            while let Some(mut item) = self.connections.get(process).queue.pop_front() {
                if !self.transmit(process, &mut item) {
                    self.connections.get(process).queue.push_front(item);
                    break;
                }
            }
            if self.connections.get(process).queue.is_empty() {
                self.backed_up.swap_remove(index);
            }
        }
    }

    /// Sends as much of an item as there is room for, and says whether that was all.
    fn transmit(&mut self, process: usize, item: &mut Outgoing) -> bool {
        match item {
            Outgoing::Envelope(send) if !self.goes_eagerly(process, *send) => self.offer(process, *send),
            Outgoing::Envelope(send) => {
                let (send, length) = (*send, self.operation(*send).buffer.len());
                let parts = self.divide(process, send, None, length);
                let done = self.transmit_parts(process, parts);
                // Until its first packet has gone, a message may still have to wait for its receive.
                if !done && self.operation(send).moved > 0 {
                    *item = Outgoing::Parts(parts);
                }
                done
            }
            Outgoing::Parts(parts) => self.transmit_parts(process, *parts),
            Outgoing::Control(kind, words) => {
                let outlet = self.connections.get(process).outlet();
                let sent = outlet.send(*kind, Rhythm::Turns, &Envelope::default(), View::words(words));
                self.activity += u64::from(sent);
                sent
            }
        }
    }
}
