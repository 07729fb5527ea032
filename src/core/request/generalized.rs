//! Generalised requests (MPI 5.0, section 13.2).
//!
//! The backend queries and cancels them. The core calls the free function itself, since backends call it too early or
//! drop its error.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::attachment::{self, Attachment};
use super::slot::Slot;
use crate::abi::{self, Request};
use crate::backend::{self, calls};
use crate::core::args::{Callback, Status, Value, Variable};
use crate::core::convert::FromNative;
use crate::core::errors::{self, Error, Owner, Result, check};
use crate::core::{lock, status};

struct Functions {
    query: Callback,
    free: Callback,
    cancel: Callback,
    /// In Fortran, the address of the application's variable: callbacks count in it.
    state: usize,
    complete: AtomicBool,
}

/// The requests that await `MPI_Grequest_complete`.
static PENDING: Mutex<BTreeMap<usize, Arc<Functions>>> = Mutex::new(BTreeMap::new());

impl Functions {
    /// Calls `function` with the state and `argument`, and returns its error code.
    fn call(&self, function: Callback, argument: Option<usize>) -> i32 {
        let error = Variable::new(abi::SUCCESS.into());
        let arguments = [self.state, argument.unwrap_or(error.address()), error.address()];
        // SAFETY: each of the three takes the state, perhaps one argument, and in Fortran the error code.
        let returned = unsafe { function.call(arguments) };
        if function.form.fortran { error.get(function.form.wide) as i32 } else { returned }
    }
}

unsafe extern "C" fn query(functions: &Functions, native: *mut c_void) -> i32 {
    let mut fields = [0_i64; abi::F_STATUS_SIZE as usize];
    let address = fields.as_mut_ptr();
    // SAFETY: the array holds a status of either width.
    let status =
        unsafe { if functions.query.form.wide { Status::c(address) } else { Status::c(address.cast::<i32>()) } };
    status.set_empty();
    let code = functions.call(functions.query, Some(address as usize));
    if let (Ok(frame), Ok(source), Ok(tag)) =
        (status.frame(), status::get::<{ status::SOURCE }>(status), status::get::<{ status::TAG }>(status))
    {
        let tag = if tag == abi::ANY_TAG.into() { backend::active().any_tag } else { tag as i32 };
        // SAFETY: the backend passes a status of its own.
        unsafe { frame.copy_to(native, backend::rank_to_native(source as i32), tag) };
    }
    errors::to_backend(code)
}

extern "C" fn cancel(functions: &Functions, complete: i32) -> i32 {
    let form = functions.cancel.form;
    let flag = Variable::new((complete != 0).store(form));
    errors::to_backend(
        functions.call(functions.cancel, Some(if form.fortran { flag.address() } else { complete as usize })),
    )
}

extern "C" fn free(_: *const Functions) -> i32 {
    abi::SUCCESS
}

impl Attachment for Arc<Functions> {
    fn is_complete(&self) -> Option<bool> {
        Some(self.complete.load(Ordering::Acquire))
    }

    fn end(&mut self) -> Result<()> {
        errors::of_callback(self.call(self.free, None))
    }
}

pub fn start_generalized(query_fn: Callback, free_fn: Callback, cancel_fn: Callback, state: i64) -> Result<Request> {
    if [query_fn, free_fn, cancel_fn].iter().any(|function| function.address == Callback::NULL) {
        return Err(Error::null_pointer());
    }
    let functions =
        Functions { query: query_fn, free: free_fn, cancel: cancel_fn, state: state as usize, complete: false.into() };
    let (functions, mut native) = (Arc::new(functions), 0);
    let [query, free, cancel] = [query as *const (), free as _, cancel as _].map(|function| function as usize);
    // SAFETY: the three have the standard's signatures, and the request keeps their state alive.
    check(unsafe { (calls().grequest_start)(query, free, cancel, Arc::as_ptr(&functions) as usize, &mut native) })?;
    let request = Request::from_native(native, Owner::NONE)?;
    lock(&PENDING).insert(request.0, functions.clone());
    attachment::attach(request, Box::new(functions));
    Ok(request)
}

pub fn complete_generalized(request: Request) -> Result<()> {
    let native = Slot::of(request)?.native();
    let functions = lock(&PENDING).remove(&request.0);
    let functions = functions.ok_or_else(|| Error::new(abi::ERR_REQUEST, "it is not a pending generalised request"))?;
    // SAFETY: it takes no pointers.
    check(unsafe { (calls().grequest_complete)(native) })?;
    functions.complete.store(true, Ordering::Release);
    // The application may have freed it already.
    attachment::sweep()
}
