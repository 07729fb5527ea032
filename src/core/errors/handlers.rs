//! Error handlers (MPI 5.0, "Error Handling"). Backends return their errors, and the core calls the handler.

use std::io::Write;
use std::sync::{Arc, Mutex};

use super::{Error, Result, codes};
use crate::abi::{self, Comm, Errhandler, File, Handle, Message, Session, Win};
use crate::backend::MISSING;
use crate::core::args::{Callback, Place, Variable};
use crate::core::table::{Held, Tabled, tabled};
use crate::core::{comm, lifecycle, lock};
use crate::hint::opaque;

/// A handler that the application made.
pub struct Function {
    callback: Callback,
    /// The noun of the kind of object that it serves.
    serves: &'static str,
}

tabled!(Errhandler: Function);

#[derive(Clone, Debug)]
pub enum Handler {
    Predefined(Errhandler),
    Made(Arc<Held<Errhandler>>),
    /// A file's handler until the program sets one: `MPI_ERRORS_RETURN`, except that a refusal ends the job.
    FileDefault,
}

/// An object's handler, which is unset until the application chooses one.
#[derive(Default)]
pub struct Slot(Mutex<Option<Handler>>);

impl Slot {
    pub const fn new(handler: Option<Handler>) -> Self {
        Self(Mutex::new(handler))
    }

    pub fn get(&self) -> Option<Handler> {
        lock(&self.0).clone()
    }
}

/// A kind of object that has an error handler.
pub trait Handled: Handle {
    fn with_handler<R>(self, act: impl FnOnce(&Slot) -> R) -> Result<R>;
}

/// The handle, of any kind, whose handler serves a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Owner(pub usize);

impl<H: Handle> From<H> for Owner {
    #[inline(always)]
    fn from(handle: H) -> Self {
        Self(handle.number())
    }
}

impl Owner {
    pub const NONE: Self = Self(0);

    pub fn at<H: Handle>(place: Place<H>) -> Self {
        place.check().map_or(Self::NONE, |()| place.get().into())
    }

    /// A matched message stands for its communicator.
    pub fn of_message(self) -> Self {
        Message(self.0).peek(|comm| **comm).unwrap_or(self)
    }

    /// The object's handler, or nothing if there is no such object.
    pub fn handler(self) -> Option<Option<Handler>> {
        let comm = Comm(self.0).with_handler(Slot::get);
        let others = |_| File(self.0).with_handler(Slot::get).or_else(|_| Session(self.0).with_handler(Slot::get));
        comm.or_else(|_| Win(self.0).with_handler(Slot::get)).or_else(others).ok()
    }
}

const FATAL: Handler = Handler::Predefined(abi::ERRORS_ARE_FATAL);

/// The object and the handler for an error that belongs to no object.
///
/// MPI 4 moved such errors from `MPI_COMM_WORLD` to `MPI_COMM_SELF`. Older programs set only the former.
fn default() -> (Owner, Handler) {
    let chosen = |comm: Comm| Some((comm.into(), Owner::from(comm).handler()??));
    chosen(abi::COMM_SELF).or_else(|| chosen(abi::COMM_WORLD)).unwrap_or((abi::COMM_SELF.into(), FATAL))
}

/// Hands `error` to its handler, and returns the code for the application.
#[cold]
#[inline(never)]
pub fn raise(error: Error, owner: Owner, call: &'static str) -> i32 {
    // A request can outlive its communicator.
    let departed = error.0.owner.and_then(comm::departed_handler);
    let owner = error.0.owner.unwrap_or(owner);
    let no_file = error.code() == abi::ERR_FILE && File(owner.0).with_handler(|_| ()).is_err();
    let owner = if no_file { abi::FILE_NULL.into() } else { owner };
    let given = error.0.handler.clone().map(Some);
    let found = given.or_else(|| owner.handler()).or(departed);
    let (owner, handler) = found.map_or_else(default, |handler| (owner, handler.unwrap_or(FATAL)));
    let particulars = format!("MPI_{call}: {}", error.describe());
    codes::remember(error.code(), particulars.clone());
    match handler {
        Handler::Predefined(abi::ERRORS_RETURN) => {}
        Handler::FileDefault if !error.0.is_refusal => {}
        Handler::Predefined(_) | Handler::FileDefault => fatal(&particulars, error.code()),
        Handler::Made(handler) => {
            if let Ok(callback) = handler.get().peek(|function| function.callback) {
                let (object, code) = (Variable::new(owner.0 as i64), Variable::new(error.code().into()));
                // SAFETY: in both languages a handler takes the addresses of the handle and the code.
                unsafe { callback.call([object.address(), code.address()]) };
            }
        }
    }
    error.code()
}

/// Passes on the backend's `code` if it is a success, and otherwise what `recover` makes of it.
#[inline(always)]
pub fn unless_success(code: i32, recover: impl FnOnce(i32) -> i32) -> i32 {
    match code {
        abi::SUCCESS => code,
        // With a third case the compiler returns the register as it is, where it would otherwise clear it again.
        MISSING => {
            std::hint::cold_path();
            recover(opaque(MISSING as usize) as i32)
        }
        _ => {
            std::hint::cold_path();
            recover(code)
        }
    }
}

/// The application's code for the backend's `code`. An error goes to its handler first.
#[inline(always)]
pub fn answer(code: i32, owner: impl FnOnce() -> Owner, call: &'static str) -> i32 {
    #[cold]
    #[inline(never)]
    fn failed(code: i32, owner: Owner, call: &'static str) -> i32 {
        raise(Error::from_backend(code), owner, call)
    }
    unless_success(code, |code| failed(code, owner(), call))
}

/// Gives the launcher a moment to empty the pipe of standard error: MPICH's drops what is left when a job aborts.
fn await_reader() {
    for _ in 0..500 {
        let mut unread: libc::c_int = 0;
        // SAFETY: it only fills `unread`.
        if unsafe { libc::ioctl(libc::STDERR_FILENO, libc::FIONREAD, &mut unread) } != 0 || unread == 0 {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

/// Prints `message` and ends the job.
pub fn fatal(message: &str, code: i32) -> ! {
    let rank = comm::rank(abi::COMM_WORLD).map_or_default(|rank| format!("rank {rank}: "));
    // One write keeps the line whole. If it fails, there is nowhere left to say so.
    let _ = std::io::stderr().write_all(format!("morphmpi: {rank}{message}\n").as_bytes());
    await_reader();
    lifecycle::end_job(abi::COMM_WORLD, if code & 0xff == 0 { 1 } else { code })
}

pub fn create<H: Handled>(callback: Callback) -> Result<Errhandler> {
    if callback.address == Callback::NULL {
        return Err(Error::null_pointer());
    }
    Errhandler::insert(0, Function { callback, serves: H::NOUN })
}

fn is_predefined(handler: Errhandler) -> bool {
    [abi::ERRORS_ARE_FATAL, abi::ERRORS_ABORT, abi::ERRORS_RETURN].contains(&handler)
}

fn hold(handler: Errhandler) -> Result<Handler> {
    Ok(if is_predefined(handler) { Handler::Predefined(handler) } else { Handler::Made(Arc::new(Held::new(handler)?)) })
}

/// Refuses a handler that cannot serve an `H`.
fn hold_for<H: Handled>(handler: Errhandler) -> Result<Handler> {
    match handler.peek(|function| function.serves) {
        Ok(serves) if serves != H::NOUN => {
            Err(Error::ordinary(abi::ERR_ERRHANDLER, format!("it was made for a {serves}")))
        }
        _ => hold(handler),
    }
}

pub fn set<H: Handled>(object: H, handler: Errhandler) -> Result<()> {
    let handler = hold_for::<H>(handler)?;
    object.with_handler(|slot| drop(lock(&slot.0).replace(handler)))
}

/// Runs a constructor whose `handler` serves both its own errors and the new object.
pub fn construct<H: Handled>(handler: Errhandler, make: impl FnOnce() -> Result<H>) -> Result<H> {
    let held = hold_for::<H>(handler).map_err(|error| error.at("errhandler"))?;
    let object = make().map_err(|error| error.handled_by(Some(held)).of(H::NULL.into()))?;
    if object == H::NULL { Ok(object) } else { set(object, handler).map(|()| object) }
}

pub fn get<H: Handled>(object: H) -> Result<Errhandler> {
    match object.with_handler(Slot::get)?.unwrap_or(FATAL) {
        Handler::Predefined(handler) => Ok(handler),
        Handler::Made(handler) => handler.get().retain(),
        Handler::FileDefault => Ok(abi::ERRORS_RETURN),
    }
}

pub fn call<H: Handled>(object: H, code: i64) -> Result<()> {
    object.with_handler(|_| ())?;
    let code = i32::try_from(code).map_err(|_| Error::too_large(abi::ERR_ARG, code))?;
    raise(Error::ordinary(code, "the program raised this error"), object.into(), "*_call_errhandler");
    Ok(())
}

pub fn free(handler: Place<Errhandler>) -> Result<()> {
    if !is_predefined(handler.get()) {
        handler.get().check_freeable()?;
        handler.get().release();
    }
    handler.set(abi::ERRHANDLER_NULL);
    Ok(())
}
