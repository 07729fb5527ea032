//! The error handler of the backend's communicators.
//!
//! The core needs errors to return. A library that is linked with the backend shares those communicators, and relies on
//! their original handlers. In such a program, the handler finds the caller in the stack and serves both.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::mem::{MaybeUninit, transmute};
use std::ptr::{NonNull, null_mut};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::{Word, active, calls, current, read_handle, word};
use crate::abi;

type Dispatch = unsafe extern "C" fn(*const c_void, *const c_int);

struct SharedHandler {
    handle: Word,
    get_errhandler: unsafe extern "C" fn(Word, *mut Word) -> c_int,
    call_errhandler: unsafe extern "C" fn(Word, c_int) -> c_int,
}

static SHARED_HANDLER: OnceLock<Option<SharedHandler>> = OnceLock::new();
/// The handler that each communicator had before. One that inherited the shared handler has no entry.
static ORIGINAL_HANDLERS: Mutex<BTreeMap<Word, Word>> = Mutex::new(BTreeMap::new());

#[allow(clippy::missing_transmute_annotations)]
fn create_shared_handler() -> Option<SharedHandler> {
    let library = current()?.library().filter(|library| library.is_linked_by_program())?;
    let find = |verb| library.symbol(&format!("PMPI_Comm_{verb}_errhandler"));
    let (create, get, call, mut handle) = (find("create")?, find("get")?, find("call")?, 0);
    // SAFETY: the standard gives these names these signatures, and a handler may ignore its variadic arguments.
    unsafe {
        let create = transmute::<NonNull<c_void>, unsafe extern "C" fn(Dispatch, *mut Word) -> c_int>(create);
        (create(dispatch_error, &mut handle) == abi::SUCCESS).then(|| SharedHandler {
            handle,
            get_errhandler: transmute(get),
            call_errhandler: transmute(call),
        })
    }
}

/// Makes the core's calls on the backend's `comm` return their errors. The result is the backend's error code.
pub fn enable_error_return(comm: Word) -> c_int {
    let mut handler = active().errors_return;
    if let Some(shared) = SHARED_HANDLER.get_or_init(create_shared_handler) {
        let mut original = 0;
        // SAFETY: the result goes to a local.
        unsafe { (shared.get_errhandler)(comm, &mut original) };
        if original != shared.handle {
            ORIGINAL_HANDLERS.lock().unwrap_or_else(PoisonError::into_inner).insert(comm, original);
        }
        handler = shared.handle;
    }
    // SAFETY: it takes no pointers.
    unsafe { (calls().comm_set_errhandler)(comm, handler) }
}

fn get_object_base(address: *const c_void) -> Option<*mut c_void> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` accepts any address, and fills `info` if it succeeds.
    unsafe { (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| info.assume_init().dli_fbase) }
}

/// Whether this library has a frame in the stack, other than those of the handler itself.
fn is_core_in_call_stack() -> bool {
    let mut frames = [null_mut(); 64];
    // SAFETY: the array has that many entries.
    let frame_count = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as c_int) };
    let core = get_object_base(dispatch_error as *const c_void);
    let in_core = frames[..frame_count as usize].iter().map(|&frame| get_object_base(frame) == core);
    // A sanitizer's interceptor can come first. Then follow the handler's frames, and the backend's.
    in_core.skip_while(|&in_core| !in_core).skip_while(|&in_core| in_core).any(|in_core| in_core)
}

unsafe extern "C" fn dispatch_error(comm: *const c_void, code: *const c_int) {
    let Some(Some(shared)) = SHARED_HANDLER.get().filter(|_| !is_core_in_call_stack()) else { return };
    // SAFETY: the backend passes the addresses of its handle and of the code.
    let (comm, code) = unsafe { (read_handle(comm), *code) };
    let originals = ORIGINAL_HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(&original) = originals.get(&comm).or_else(|| originals.get(&word("COMM_WORLD"))) else { return };
    drop(originals);
    // SAFETY: none of these takes a pointer.
    unsafe {
        (calls().comm_set_errhandler)(comm, original);
        (shared.call_errhandler)(comm, code);
        (calls().comm_set_errhandler)(comm, shared.handle);
    }
}
