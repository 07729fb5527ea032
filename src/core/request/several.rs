//! Completing several requests (MPI 5.0, "Multiple Completions").

use std::convert::identity;
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use smallvec::SmallVec;

use super::completion::{self, settle};
use super::outcomes::{Outcomes, settle_each, settle_rest};
use super::slot::Slot;
use super::slots;
use crate::abi::{self, Request};
use crate::backend::{self, Frame, FrameRoom, calls};
use crate::core::args::{Array, Index, Place, Slice, Status};
use crate::core::convert::NativeHandles;
use crate::core::errors::{At, Result, check};
use crate::hint::{expect, room};

/// Gives `natives` the backend's handles, with its null for a null or idle request.
#[inline(always)]
fn gather(requests: Slice<Request>, natives: &mut NativeHandles) -> Result<()> {
    let (find, null) = (slots::finder(), backend::active().request_null);
    let handles = requests.iter().map(
        #[inline(always)]
        |request| find(request).if_active(request).map(|slot| slot.map_or(null, Slot::native)),
    );
    natives.fill(handles).at("array_of_requests")
}

/// Runs the backend's `complete`, which returns its code and whether every request is complete.
#[inline(always)]
fn all(
    requests: Slice<Request>,
    statuses: Status,
    complete: impl FnOnce(i32, *mut c_void, *mut c_void) -> (i32, bool),
) -> Result<bool> {
    let (mut natives, mut room) = (NativeHandles::new(), FrameRoom::new());
    gather(requests, &mut natives)?;
    let frames = room.frames(requests.len());
    match complete(requests.len() as i32, natives.raw(), frames.raw()) {
        (abi::SUCCESS, false) => Ok(false),
        (code, _) => settle_each((requests, &natives, frames, code), requests.len(), identity, statuses).map(|()| true),
    }
}

/// Waits if all the requests are plain. They are freed as they are read, for the reason that `quick::wait` gives.
#[inline(always)]
fn wait_all_plain(requests: Slice<Request>, statuses: Status) -> Option<Result<()>> {
    requests.iter().next().and_then(slots::find_plain)?;
    let (mut natives, mut room, count) = (NativeHandles::new(), FrameRoom::new(), requests.len());
    let mut next = natives.room(count);
    let first = next.raw();
    // SAFETY: there is room for a handle of each request.
    expect(slots::release_all(requests, |slot| unsafe { next.push(slot.native()) }))?;
    let frames = room.frames(count);
    // SAFETY: each array has an entry for every request.
    let code = unsafe { (calls().waitall)(count as i32, first, frames.raw()) };
    if code != abi::SUCCESS {
        slots::restore(count);
        return Some(settle_rest((requests, &natives, frames, code), 0..count, identity, statuses));
    }
    statuses.fill_messages(frames);
    requests.places().for_each(|request| request.set(abi::REQUEST_NULL));
    Some(Ok(()))
}

#[inline(always)]
pub fn wait_all(count: i64, requests: Array<Request>, statuses: Status) -> Result<()> {
    let all_requests = requests.take(count)?;
    if let Some(outcome) = wait_all_plain(all_requests, statuses) {
        return outcome;
    }
    if slots::is_threaded() && backend::active().faults.threaded_waitall_hangs {
        return wait_in_turn(count, requests, statuses);
    }
    // SAFETY: `all` passes arrays of `count` requests and statuses.
    let wait = |count, natives, frames| (unsafe { (calls().waitall)(count, natives, frames) }, true);
    all(all_requests, statuses, wait).map(drop)
}

#[inline(never)]
fn wait_in_turn(count: i64, requests: Array<Request>, statuses: Status) -> Result<()> {
    let (requests, mut outcomes) = (requests.take(count)?, Outcomes::new(statuses));
    requests.iter().try_for_each(|request| Slot::active(request).map(drop)).at("array_of_requests")?;
    for (index, request) in requests.places().enumerate() {
        outcomes.record(index, index, completion::wait(request, statuses.at(index)));
    }
    outcomes.result()
}

static AVOIDS_BACKEND_TESTALL: AtomicBool = AtomicBool::new(false);

/// Records that the program has a persistent collective or partitioned request of the backend's.
pub fn avoid_backend_testall() {
    AVOIDS_BACKEND_TESTALL.store(backend::active().faults.testall_fails_early, Relaxed);
}

#[cold]
#[inline(never)]
fn test_all_by_status(count: i64, requests: Array<Request>, statuses: Status) -> Result<bool> {
    for request in requests.take(count)?.iter() {
        // A request that has failed is complete, and `wait_all` reports its error.
        if let Some(slot) = Slot::active(request).at("array_of_requests")?
            && !completion::look(slot, &mut Frame::new()).unwrap_or(true)
        {
            return Ok(false);
        }
    }
    wait_all(count, requests, statuses).map(|()| true)
}

#[inline(always)]
pub fn test_all(count: i64, requests: Array<Request>, statuses: Status) -> Result<bool> {
    if AVOIDS_BACKEND_TESTALL.load(Relaxed) {
        return test_all_by_status(count, requests, statuses);
    }
    all(requests.take(count)?, statuses, |count, natives, frames| {
        let mut done = 0;
        // SAFETY: as in `wait_all`, and the flag is a local.
        (unsafe { (calls().testall)(count, natives, &mut done, frames) }, done != 0)
    })
}

/// Completes a request that is active although the backend has found none that is. MPICH never counts a persistent
/// request with `MPI_PROC_NULL` as started.
#[cold]
fn overlooked(count: i64, requests: Array<Request>, status: Status) -> Result<Option<usize>> {
    let requests = requests.take(count)?;
    let index = requests.iter().position(|request| matches!(Slot::active(request), Ok(Some(_))));
    index.map(|index| completion::wait(requests.at(index), status).map(|()| index)).transpose()
}

/// Runs the backend's `complete`, which stores an index and returns its code and whether it is done.
#[inline(always)]
fn any(
    count: i64,
    array: Array<Request>,
    (found, status): (Place<Index>, Status),
    complete: impl FnOnce(i32, *mut c_void, &mut i32, *mut c_void) -> (i32, bool),
) -> Result<bool> {
    let (mut natives, mut frame, mut index) = (NativeHandles::new(), Frame::new(), abi::UNDEFINED);
    let requests = array.take(count)?;
    gather(requests, &mut natives)?;
    let (code, done) = complete(requests.len() as i32, natives.raw(), &mut index, frame.raw());
    let index = usize::try_from(index).ok();
    found.set(Index(index));
    match index {
        // SAFETY: there is a request at that index.
        Some(index) => settle(requests.at(index), || unsafe { natives.get(index) }, &mut frame, code, status)?,
        None if check(code).map(|()| done)? => match overlooked(count, array, status)? {
            None => status.set_empty(),
            index => found.set(Index(index)),
        },
        None => {}
    }
    Ok(done)
}

#[inline(always)]
pub fn wait_any(count: i64, requests: Array<Request>, index: Place<Index>, status: Status) -> Result<()> {
    // SAFETY: `any` passes an array of `count` requests, and a status.
    let wait =
        |count, natives, index: &mut i32, frame| (unsafe { (calls().waitany)(count, natives, index, frame) }, true);
    any(count, requests, (index, status), wait).map(drop)
}

#[inline(always)]
pub fn test_any(count: i64, requests: Array<Request>, index: Place<Index>, status: Status) -> Result<bool> {
    any(count, requests, (index, status), |count, natives, index, frame| {
        let mut done = 0;
        // SAFETY: as in `wait_any`, and the flag is a local.
        (unsafe { (calls().testany)(count, natives, index, &mut done, frame) }, done != 0)
    })
}

type Completer = unsafe extern "C" fn(i32, *mut c_void, *mut i32, *mut i32, *mut c_void) -> i32;

#[inline(always)]
fn some(
    count: i64,
    array: Array<Request>,
    (outcount, indices, statuses): (Place<i64>, Array<Index>, Status),
    complete: Completer,
) -> Result<()> {
    let (mut natives, mut frames, mut found) = (NativeHandles::new(), FrameRoom::new(), SmallVec::<i32, 128>::new());
    let requests = array.take(count)?;
    gather(requests, &mut natives)?;
    let (frames, found, mut done) = (frames.frames(requests.len()), room(&mut found, requests.len()), abi::UNDEFINED);
    // SAFETY: each array has an entry for every request.
    let code = unsafe { complete(count as i32, natives.raw(), &mut done, found, frames.raw()) };
    if (code, done) == (abi::SUCCESS, abi::UNDEFINED)
        && let index @ Some(_) = overlooked(count, array, statuses.at(0))?
    {
        outcount.set(1);
        return indices.take(1).map(|indices| indices.fill([Index(index)]));
    }
    outcount.set(done.into());
    let done = requests.len().min(done.max(0) as usize);
    // SAFETY: the backend has stored that many indices.
    let found = unsafe { std::slice::from_raw_parts(found, done) };
    indices.take(done as i64)?.fill(found.iter().map(|&index| Index(Some(index as usize))));
    settle_each((requests, &natives, frames, code), done, move |position| found[position] as usize, statuses)
}

#[inline(always)]
pub fn wait_some(
    count: i64,
    requests: Array<Request>,
    done: Place<i64>,
    indices: Array<Index>,
    statuses: Status,
) -> Result<()> {
    some(count, requests, (done, indices, statuses), calls().waitsome)
}

#[inline(always)]
pub fn test_some(
    count: i64,
    requests: Array<Request>,
    done: Place<i64>,
    indices: Array<Index>,
    statuses: Status,
) -> Result<()> {
    some(count, requests, (done, indices, statuses), calls().testsome)
}
