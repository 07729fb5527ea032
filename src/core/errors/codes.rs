//! Error classes, codes and strings (MPI 5.0, "Error Classes, Error Codes, and Error Handlers").

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::{Error, Result};
use crate::abi::groups::Class;
use crate::abi::{self, Named};
use crate::backend;
use crate::core::args::{Str, Text};
use crate::core::lock;

struct Added {
    class: i32,
    string: Vec<u8>,
}

/// The application's own classes and codes, by their number.
static ADDED: Mutex<BTreeMap<i32, Added>> = Mutex::new(BTreeMap::new());
/// The value of `MPI_LASTUSEDCODE`.
pub static LAST_CLASS: AtomicI32 = AtomicI32::new(abi::ERR_LASTCODE);

thread_local! {
    /// The code of this thread's last error, and its particulars, which `MPI_Error_string` gives for that code.
    static LATEST: RefCell<Option<(i32, String)>> = const { RefCell::new(None) };
}

pub(super) fn remember(code: i32, particulars: String) {
    LATEST.set(Some((code, particulars)));
}

/// The class of a code of the backend's.
pub fn from_native(code: i32) -> i32 {
    if code == abi::SUCCESS {
        return code;
    }
    let mut native = 0;
    // SAFETY: the class is written to a local.
    unsafe { (backend::calls().error_class)(code, &mut native) };
    let class = Class::MEMBERS[1..].iter().find(|class| backend::value(class.name) == Some(native.into()));
    class.map_or(abi::ERR_OTHER, |class| class.value as i32)
}

fn unknown(code: i64) -> Error {
    Error::new(abi::ERR_ARG, format!("{code} is not an error code that this call takes"))
}

fn with_added<R>(code: i64, act: impl FnOnce(&mut Added) -> R) -> Result<R> {
    let mut added = lock(&ADDED);
    i32::try_from(code).ok().and_then(|code| added.get_mut(&code)).map(act).ok_or_else(|| unknown(code))
}

pub(super) fn added_string(code: i32) -> Result<Vec<u8>> {
    with_added(code.into(), |added| added.string.clone())
}

/// Some numbers in this range are unassigned. Programs that loop over all of it expect no error.
fn is_predefined(code: i64) -> bool {
    (0..=abi::ERR_LASTCODE.into()).contains(&code)
}

pub fn class(code: i64) -> Result<i64> {
    if is_predefined(code) { Ok(code) } else { with_added(code, |added| added.class.into()) }
}

pub fn string(code: i64, string: Text) -> Result<i64> {
    if !is_predefined(code) {
        return string.write(&with_added(code, |added| added.string.clone())?);
    }
    let latest = LATEST.with_borrow(|latest| latest.clone()).filter(|(latest, _)| i64::from(*latest) == code);
    let plain = Class::find(code).map_or("unassigned error code", |class| class.text);
    string.write(latest.as_ref().map_or(plain, |(_, particulars)| particulars).as_bytes())
}

/// Adds a code of `class`, or a class.
fn add(class: Option<i32>) -> i64 {
    let mut added = lock(&ADDED);
    let code = added.last_key_value().map_or(abi::ERR_LASTCODE, |(&last, _)| last) + 1;
    added.insert(code, Added { class: class.unwrap_or(code), string: Vec::new() });
    if class.is_none() {
        LAST_CLASS.store(code, Relaxed);
    }
    code.into()
}

pub fn add_class() -> Result<i64> {
    Ok(add(None))
}

pub fn add_code(of_class: i64) -> Result<i64> {
    if class(of_class)? != of_class {
        return Err(unknown(of_class));
    }
    Ok(add(Some(of_class as i32)))
}

pub fn add_string(code: i64, string: Str) -> Result<()> {
    let string = string.bytes()?;
    if string.len() > abi::MAX_ERROR_STRING as usize {
        return Err(Error::new(abi::ERR_ARG, "the string is longer than MPI_MAX_ERROR_STRING"));
    }
    with_added(code, |added| added.string = string.into())
}

pub fn remove_string(code: i64) -> Result<()> {
    with_added(code, |added| added.string.clear())
}

fn check_has_no_string(code: i64) -> Result<()> {
    if with_added(code, |added| added.string.is_empty())? {
        return Ok(());
    }
    Err(Error::new(abi::ERR_ARG, format!("{code} still has an error string; call MPI_Remove_error_string first")))
}

pub fn remove_code(code: i64) -> Result<()> {
    check_has_no_string(code)?;
    if with_added(code, |added| i64::from(added.class) == code)? {
        return Err(Error::new(abi::ERR_ARG, "this is a class: remove it with MPI_Remove_error_class"));
    }
    lock(&ADDED).remove(&(code as i32));
    Ok(())
}

pub fn remove_class(class: i64) -> Result<()> {
    check_has_no_string(class)?;
    let mut added = lock(&ADDED);
    if !added.iter().filter(|(_, entry)| i64::from(entry.class) == class).map(|(&code, _)| i64::from(code)).eq([class])
    {
        return Err(Error::new(abi::ERR_ARG, "this is no added class, or it still has codes"));
    }
    added.remove(&(class as i32));
    LAST_CLASS.store(added.values().map(|entry| entry.class).fold(abi::ERR_LASTCODE, i32::max), Relaxed);
    Ok(())
}
