//! The tool information interface (MPI 5.0, section 15.3). It exposes no variables, categories or events.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::args::Place;
use super::errors::{Error, Result};
use super::lock;
use crate::abi::{self, Named};

/// C's values of `MPI_T_PVAR_SESSION_NULL` and `MPI_T_PVAR_ALL_HANDLES`.
const NO_SESSION: i64 = 0;
const ALL_HANDLES: i64 = 1;

struct State {
    /// The calls of `MPI_T_init_thread` that no `MPI_T_finalize` has matched.
    users: usize,
    sessions: BTreeSet<i64>,
    last_session: i64,
}

static STATE: Mutex<State> = Mutex::new(State { users: 0, sessions: BTreeSet::new(), last_session: NO_SESSION });

/// These calls return their errors, and never reach a handler.
pub fn code(attempt: impl FnOnce() -> Result<()>) -> i32 {
    match attempt().map_err(|error| error.code()) {
        Ok(()) => abi::SUCCESS,
        Err(abi::ERR_ARG) => abi::T_ERR_INVALID,
        Err(code) => code,
    }
}

fn refuse<T>(code: i32) -> Result<T> {
    Err(Error::new(code, ""))
}

fn with<R>(session: Option<i64>, act: impl FnOnce(&mut State) -> R) -> Result<R> {
    let mut state = lock(&STATE);
    match session {
        _ if state.users == 0 => refuse(abi::T_ERR_NOT_INITIALIZED),
        Some(session) if !state.sessions.contains(&session) => refuse(abi::T_ERR_INVALID_SESSION),
        _ => Ok(act(&mut state)),
    }
}

/// A call that needs a variable, a category or an event.
pub fn fail(session: Option<i64>, code: i32) -> Result<()> {
    with(session, |_| refuse(code))?
}

pub fn init(required: i64) -> Result<i64> {
    if abi::groups::Thread::find(required).is_none() {
        return refuse(abi::T_ERR_INVALID);
    }
    lock(&STATE).users += 1;
    Ok(required)
}

pub fn finalize() -> Result<()> {
    with(None, |state| {
        state.users -= 1;
        if state.users == 0 {
            state.sessions.clear();
        }
    })
}

/// How many there are of anything, and how often that has changed.
pub fn none() -> Result<i64> {
    with(None, |_| 0)
}

pub fn create_session() -> Result<i64> {
    with(None, |state| {
        state.last_session += 1;
        state.sessions.insert(state.last_session);
        state.last_session
    })
}

pub fn free_session(session: Place<i64>) -> Result<()> {
    with(Some(session.get()), |state| state.sessions.remove(&session.get())).map(|_| session.set(NO_SESSION))
}

/// Starts, stops or resets one variable, or all that the session has.
pub fn each_variable(session: i64, handle: i64) -> Result<()> {
    with(Some(session), |_| if handle == ALL_HANDLES { Ok(()) } else { refuse(abi::T_ERR_INVALID_HANDLE) })?
}
