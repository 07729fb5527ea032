//! Persistent requests that the core supplies, from a new request of the backend's at each start.

use std::ffi::c_void;

use super::attachment::{self, Attachment};
use super::slot::{IDLE, PERSISTENT, SUPPLIED, Slot};
use super::slots;
use crate::abi::{self, Comm, Request};
use crate::backend::{self, Word, calls};
use crate::core::errors::{Result, check};
use crate::core::table::Tabled;

struct Launcher<F>(F);

// SAFETY: all that binds it to a thread is the addresses of the application's memory, which any thread may pass to MPI.
unsafe impl<F> Send for Launcher<F> {}

impl<F: FnMut() -> Result<Word>> Attachment for Launcher<F> {
    fn launch(&mut self) -> Option<Result<Word>> {
        Some(self.0())
    }
}

/// An idle request, which `launch` starts.
pub fn supply(comm: Comm, launch: impl FnMut() -> Result<Word> + 'static) -> Result<Request> {
    let request = slots::insert(backend::active().request_null, comm.into())?;
    Slot::of(request)?.mark(SUPPLIED | PERSISTENT | IDLE, true);
    attachment::attach(request, Box::new(Launcher(launch)));
    Ok(request)
}

pub(super) fn launch(slot: Slot) -> Result<()> {
    let mut launched = None;
    attachment::each(slot, |attachment| launched = launched.take().or_else(|| attachment.launch()));
    launched.expect("a supplied request has a launcher").map(|native| slot.set_native(native))
}

/// A request of the backend's that is already complete.
pub fn finished_native() -> Result<Word> {
    let (byte, nobody, comm) = (abi::BYTE.native()?, backend::rank_to_native(abi::PROC_NULL), abi::COMM_SELF.native()?);
    let mut request = 0;
    // SAFETY: no data moves, and the result goes to a local.
    check(unsafe { (calls().isend)(std::ptr::null_mut(), 0, byte, nobody, 0, comm, &mut request) }).map(|()| request)
}

/// A generalised request of the backend's, which has nothing to report, free or cancel.
pub fn pending_native() -> Result<Word> {
    unsafe extern "C" fn query(_: usize, status: *mut c_void) -> i32 {
        // SAFETY: the backend passes a status of its own.
        unsafe { (calls().status_set_cancelled)(status, 0) }
    }
    // In C's calling convention a function may ignore its arguments.
    extern "C" fn nothing() -> i32 {
        abi::SUCCESS
    }
    let ([query, nothing], mut request) = ([query as *const (), nothing as _].map(|function| function as usize), 0);
    // SAFETY: the functions serve the standard's signatures, and the result goes to a local.
    check(unsafe { (calls().grequest_start)(query, nothing, nothing, 0, &mut request) }).map(|()| request)
}
