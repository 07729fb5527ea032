//! Persistent collectives over a backend that has only the non-blocking ones.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use morphmpi_engine::shared::Shared;

use super::args::Array;
use super::comm::Lease;
use super::datatype::{self, Shape};
use super::errors::{Error, Result, check};
use super::lock;
use super::request::{self, Attachment, Keep};
use super::table::Tabled;
use crate::abi::{self, Comm, Datatype, Request};
use crate::backend::{self, Frame, Word, calls};

/// The backend's communicator for one request. Ranks may start their requests in different orders, which non-blocking
/// collectives on one communicator may not do.
struct Channel(Word);

impl Drop for Channel {
    fn drop(&mut self) {
        // SAFETY: this is the only holder of the handle.
        unsafe { (calls().comm_free)(&mut self.0) };
    }
}

/// The datatypes of a request, which the program may free before it starts.
#[derive(Default)]
pub struct Types(Vec<Shared<Shape>>);

impl Types {
    /// An argument that is not significant may be no datatype.
    pub fn one(mut self, datatype: Datatype) -> Self {
        self.0.extend(datatype::shape(datatype));
        self
    }

    pub fn each(self, datatypes: Array<Datatype>, length: i64, significant: bool) -> Result<Self> {
        Ok(datatypes.take(if significant { length } else { 0 })?.iter().fold(self, Self::one))
    }
}

/// Whether the core builds the collective, given the backend's `entry` for it. That duplicates `comm`, which a natively
/// linked member would not match. But no such member can make a call that the backend lacks.
pub fn is_emulated(entry: *const (), comm: Comm) -> Result<bool> {
    let is_broken = backend::active().faults.broken_persistent_collectives;
    Ok(!backend::has(entry) || is_broken && backend::programs::has_only_morphmpi_members(comm.native()?))
}

/// Applies the local workarounds to a persistent collective that the backend has made.
pub fn protect_native_request(request: Request, comm: Comm) -> Result<()> {
    request::avoid_backend_testall();
    if backend::active().faults.broken_persistent_collectives {
        request::attach(request, Box::new(Keep(Lease::new(comm)?)));
    }
    if backend::active().faults.matches_by_start_order {
        static REQUEST_COUNT: AtomicU64 = AtomicU64::new(0);
        request::attach(request, Box::new(StartOrderCheck(comm.0, REQUEST_COUNT.fetch_add(1, Relaxed))));
    }
    Ok(())
}

/// Requires the requests that are active together on a communicator to start in their order of creation, which is equal
/// on all ranks. The fields are the communicator and the request's sequence number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct StartOrderCheck(usize, u64);

static ACTIVE_REQUESTS: Mutex<BTreeSet<StartOrderCheck>> = Mutex::new(BTreeSet::new());

impl Attachment for StartOrderCheck {
    fn check_start(&self) -> Result<()> {
        if lock(&ACTIVE_REQUESTS).range(Self(self.0, self.1 + 1)..Self(self.0, u64::MAX)).next().is_none() {
            return Ok(());
        }
        let defect = "can mismatch persistent collectives that do not start in their order of creation";
        Err(Error::new(abi::ERR_UNSUPPORTED_OPERATION, backend::programs::describe_missing_workaround(defect)))
    }

    fn start(&mut self) {
        lock(&ACTIVE_REQUESTS).insert(*self);
    }

    fn complete(&mut self, _: &mut Frame) {
        lock(&ACTIVE_REQUESTS).remove(self);
    }
}

/// `start` calls the non-blocking form, with the communicator and the place for the request that it is given.
pub fn collective(
    comm: Comm,
    types: Types,
    mut start: impl FnMut(Word, *mut Word) -> i32 + 'static,
) -> Result<Request> {
    let mut native = 0;
    // SAFETY: the result goes to a local.
    check(unsafe { (calls().comm_dup)(comm.native()?, &mut native) })?;
    let channel = Channel(native);
    request::supply(comm, move || {
        // Naming the wholes makes the closure own them.
        let (channel, _types, mut request) = (&channel, &types, 0);
        check(start(channel.0, &mut request)).map(|()| request)
    })
}
