//! What a request carries: things to keep alive for it, and things to do as it starts and completes.

use std::ptr::{NonNull, null_mut};
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Release};

use smallvec::SmallVec;

use super::slot::{ATTACHED, IDLE, Slot};
use super::slots;
use crate::abi::{self, Request};
use crate::backend::{self, Frame, Word, calls};
use crate::core::args::Place;
use crate::core::errors::{Result, check};
use crate::core::lock;

pub trait Attachment: Send {
    /// Refuses to start a persistent request.
    fn check_start(&self) -> Result<()> {
        Ok(())
    }

    /// Before a persistent request starts.
    fn start(&mut self) {}

    /// Starts a supplied request, and gives the backend's request for this round.
    fn launch(&mut self) -> Option<Result<Word>> {
        None
    }

    /// When the operation is found complete. `MPI_Request_get_status` can find that more than once.
    fn complete(&mut self, _status: &mut Frame) {}

    /// Whether the operation is complete, if the backend must not be asked.
    fn is_complete(&self) -> Option<bool> {
        None
    }

    /// Refuses `MPI_Request_free` of an operation that is still under way.
    fn check_abandonable(&self) -> Result<()> {
        Ok(())
    }

    /// When the request ends.
    fn end(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Keeps its content alive.
pub struct Keep<T>(pub T);

impl<T: Send> Attachment for Keep<T> {}

pub(super) type Attachments = SmallVec<Box<dyn Attachment>, 2>;

/// Active requests that the application has freed, which wait for their operations for their attachments' sake.
struct Orphans {
    requests: Vec<Request>,
    /// They are looked at when they have doubled, so that each costs a constant time.
    next_sweep: usize,
}

static ORPHANS: Mutex<Orphans> = Mutex::new(Orphans { requests: Vec::new(), next_sweep: 0 });

pub fn attach(request: Request, attachment: Box<dyn Attachment>) {
    if let Ok(slot) = Slot::of(request) {
        let mut attachments = take(slot).unwrap_or_default();
        attachments.push(attachment);
        slot.mark(ATTACHED, true);
        put(slot, attachments);
    }
}

#[inline(always)]
fn take(slot: Slot) -> Option<Box<Attachments>> {
    let taken = slot.is(ATTACHED).then(|| NonNull::new(slot.attachments().swap(null_mut(), Acquire)))??;
    // SAFETY: `put` made it of a box, and the swap gives it to one thread alone.
    Some(unsafe { Box::from_raw(taken.as_ptr()) })
}

fn put(slot: Slot, attachments: Box<Attachments>) {
    slot.attachments().store(Box::into_raw(attachments), Release);
}

/// Visits the attachments. They are out of the slot meanwhile, since they may call MPI.
#[inline(always)]
pub(super) fn each(slot: Slot, visit: impl FnMut(&mut Box<dyn Attachment>)) {
    if let Some(mut attachments) = take(slot) {
        attachments.iter_mut().for_each(visit);
        put(slot, attachments);
    }
}

/// The first error that `check` gives for an attachment.
pub(super) fn check_each(slot: Slot, check: impl Fn(&dyn Attachment) -> Result<()>) -> Result<()> {
    let mut error = None;
    each(slot, |attachment| error = error.take().or_else(|| check(attachment.as_ref()).err()));
    error.map_or(Ok(()), |error| Err(error.of(slot.owner())))
}

/// Ends a request that the backend no longer has.
#[inline(always)]
pub(super) fn end(slot: Slot) -> Result<()> {
    let (attachments, owner) = (take(slot), slot.owner());
    slots::release(slot);
    let Some(attachments) = attachments else { return Ok(()) };
    attachments.into_iter().try_for_each(|mut attachment| attachment.end()).map_err(|error| error.of(owner))
}

fn free(slot: Slot) -> Result<()> {
    if slot.native() == backend::active().request_null {
        return end(slot);
    }
    // SAFETY: the slot holds a request of the backend's.
    let freed = check(unsafe { (calls().request_free)(slot.native_address()) });
    freed.and(end(slot))
}

/// Whether nothing needs the attachments any more.
fn is_finished(slot: Slot) -> bool {
    let mut known = (!slot.is(ATTACHED) || slot.is(IDLE)).then_some(true);
    each(slot, |attachment| known = known.or(attachment.is_complete()));
    // A request that fails has finished too.
    known.unwrap_or_else(|| super::completion::look(slot, &mut Frame::new()).unwrap_or(true))
}

/// Frees the request now if it can be, and otherwise once its operation is complete.
#[inline(always)]
pub fn abandon(request: Place<Request>) -> Result<()> {
    let Some(slot) = slots::find_plain(request.get()) else { return abandon_flagged(request) };
    request.set(abi::REQUEST_NULL);
    slots::release_plain(slot);
    // SAFETY: the slot still holds a request of the backend's.
    check(unsafe { (calls().request_free)(slot.native_address()) })
}

#[inline(never)]
fn abandon_flagged(request: Place<Request>) -> Result<()> {
    let slot = Slot::of(request.get())?;
    if is_finished(slot) {
        request.set(abi::REQUEST_NULL);
        return free(slot);
    }
    check_each(slot, |attachment| attachment.check_abandonable())?;
    request.set(abi::REQUEST_NULL);
    let mut orphans = lock(&ORPHANS);
    orphans.requests.push(slot.handle());
    let due = orphans.requests.len() > orphans.next_sweep;
    drop(orphans);
    if due { sweep() } else { Ok(()) }
}

/// Frees the orphans that have finished.
pub(super) fn sweep() -> Result<()> {
    let requests = std::mem::take(&mut lock(&ORPHANS).requests);
    let slots = requests.into_iter().filter_map(|request| Slot::of(request).ok());
    let (finished, waiting): (Vec<_>, Vec<_>) = slots.partition(|&slot| is_finished(slot));
    let mut orphans = lock(&ORPHANS);
    orphans.requests.extend(waiting.into_iter().map(Slot::handle));
    orphans.next_sweep = 2 * orphans.requests.len();
    drop(orphans);
    finished.into_iter().map(free).fold(Ok(()), Result::and)
}

pub(super) fn shut_down() {
    // Nobody is left to hear of an error in a freed request.
    let _ = sweep();
    for slot in std::mem::take(&mut lock(&ORPHANS).requests).into_iter().filter_map(|request| Slot::of(request).ok()) {
        // The backend finishes the operation as it ends, and may read the attachments until then.
        std::mem::forget(take(slot));
        let _ = free(slot);
    }
    slots::all().filter_map(take).for_each(drop);
}
