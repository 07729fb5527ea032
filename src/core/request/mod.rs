//! Requests (MPI 5.0, "Nonblocking Communication" and "Persistent Communication Requests").
//!
//! Each has a slot of its own, since backends share one handle among live operations.

mod attachment;
mod completion;
mod generalized;
mod inquiry;
mod outcomes;
mod pool;
pub mod quick;
mod several;
mod slot;
mod slots;
mod supplied;

pub use attachment::{Attachment, Keep, abandon as free, attach};
pub use completion::{get_status, test, wait};
pub use generalized::{complete_generalized, start_generalized};
pub use inquiry::{get_status_all, get_status_any, get_status_some};
pub use several::{avoid_backend_testall, test_all, test_any, test_some, wait_all, wait_any, wait_some};
pub use slots::start_up;
pub use supplied::{finished_native, pending_native, supply};

use super::args::{Array, Place};
use super::convert::{FromNative, ToNative};
use super::errors::{Error, Owner, Result, check};
use crate::abi::{self, Request};
use crate::backend::{Word, calls};
use slot::{IDLE, PERSISTENT, SUPPLIED, Slot, THREADED};

impl FromNative for Request {
    type Value = Self;
    type Native = Word;

    fn from_native(native: Word, owner: Owner) -> Result<Self> {
        slots::insert(native, owner)
    }
}

impl ToNative for Request {
    type Value = Self;
    type Native = Word;

    fn to_native(request: Self) -> Result<Word> {
        Slot::of(request).map(Slot::native)
    }
}

/// The backend's request, unless this one is null or idle.
pub fn active_native(request: Request) -> Result<Option<Word>> {
    Ok(Slot::active(request)?.map(Slot::native))
}

pub fn owner(request: Request) -> Result<Owner> {
    Slot::of(request).map(Slot::owner)
}

/// Marks a new request as one that waits for `MPI_Start`.
pub fn make_persistent(request: Request) {
    if let Ok(slot) = Slot::of(request) {
        slot.mark(THREADED, false);
        slot.mark(PERSISTENT | IDLE, true);
    }
}

#[inline(always)]
pub fn start(request: Place<Request>) -> Result<()> {
    let (request, slot) = (request.get(), slots::finder()(request.get()));
    if !slot.holds(request, PERSISTENT | IDLE) {
        return start_unusual(request);
    }
    start_native(slot).map(|()| slot.set_flags(PERSISTENT))
}

#[inline(always)]
fn start_native(slot: Slot) -> Result<()> {
    // SAFETY: the slot holds a request of the backend's.
    check(unsafe { (calls().start)(slot.native_address()) }).map_err(|error| error.of(slot.owner()))
}

#[inline(never)]
fn start_unusual(request: Request) -> Result<()> {
    let slot = Slot::of(request)?;
    if !slot.is(IDLE) {
        return Err(Error::new(abi::ERR_REQUEST, "the request is active, or not persistent").of(slot.owner()));
    }
    attachment::check_each(slot, |attachment| attachment.check_start())?;
    attachment::each(slot, |attachment| attachment.start());
    match slot.is(SUPPLIED) {
        true => supplied::launch(slot).map_err(|error| error.of(slot.owner()))?,
        false => start_native(slot)?,
    }
    slot.mark(IDLE, false);
    Ok(())
}

#[inline(always)]
pub fn start_all(count: i64, requests: Array<Request>) -> Result<()> {
    for request in requests.take(count)?.places() {
        start(request)?;
    }
    Ok(())
}

pub fn cancel(request: Place<Request>) -> Result<()> {
    let slot = Slot::of(request.get())?;
    // SAFETY: a copy of the handle serves, and another thread may be waiting on the slot's own.
    check(unsafe { (calls().cancel)(&mut slot.native()) }).map_err(|error| error.of(slot.owner()))
}

/// Ends what is left of the requests, before the backend ends.
pub fn shut_down() {
    attachment::shut_down();
    slots::shut_down();
}
