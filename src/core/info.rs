//! Info objects (MPI 5.0, chapter 10). They need no backend, until a call passes their hints to it.

use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStringExt;
use std::sync::{Mutex, Once};

use super::args::{Place, Str, Text};
use super::convert::{self, FromNative, Raw, ToNative};
use super::errors::{At, Error, Owner, Result, check};
use super::lock;
use super::table::{Tabled, tabled};
use crate::abi::{self, Info};
use crate::backend::{self, Word, calls};

/// Keys and values, in the order in which they were first set.
type Entries = Vec<(Vec<u8>, Vec<u8>)>;

tabled!(Info: Mutex<Entries>);

fn with<R>(info: Info, act: impl FnOnce(&mut Entries) -> R) -> Result<R> {
    static ENVIRONMENT: Once = Once::new();
    ENVIRONMENT.call_once(|| abi::INFO_ENV.define(0, environment().into()));
    info.peek(|entries| act(&mut lock(entries))).at("info")
}

/// How the process was started, under the keys of `MPI_INFO_ENV`.
fn environment() -> Entries {
    let mut arguments = std::env::args_os().map(OsStringExt::into_vec);
    let (command, rest) = (arguments.next(), arguments.collect::<Vec<_>>().join(&b' '));
    let folder = std::env::current_dir().ok().map(|path| path.into_os_string().into_vec());
    let entries = [("command", command), ("argv", Some(rest)), ("wdir", folder)].into_iter();
    let fits = |value: &Vec<u8>| (1..abi::MAX_INFO_VAL as usize).contains(&value.len());
    entries.filter_map(|(key, value)| Some((key.into(), value.filter(fits)?))).collect()
}

pub fn create() -> Result<Info> {
    Info::insert(0, Mutex::default())
}

/// A new object with these keys and values.
pub fn of(entries: impl IntoIterator<Item = (impl Into<Vec<u8>>, impl ToString)>) -> Result<Info> {
    let entries: Entries = entries.into_iter().map(|(key, value)| (key.into(), value.to_string().into())).collect();
    Info::insert(0, entries.into())
}

/// The value of a hint, for the core's own use.
pub fn hint(info: Info, key: &[u8]) -> Result<Option<Vec<u8>>> {
    if info == abi::INFO_NULL { Ok(None) } else { lookup(info, key) }
}

/// Refuses a handle that is neither an info object nor `MPI_INFO_NULL`.
pub fn validate(info: Info) -> Result<()> {
    if info == abi::INFO_NULL { Ok(()) } else { with(info, |_| ()) }
}

pub fn create_env() -> Result<Info> {
    dup(abi::INFO_ENV)
}

pub fn dup(info: Info) -> Result<Info> {
    Info::insert(0, with(info, |entries| entries.clone())?.into())
}

pub fn free(info: Place<Info>) -> Result<()> {
    with(info.get(), |_| ())?;
    info.get().check_freeable().map(|()| convert::consume(info))
}

fn checked_key(key: &Str) -> Result<&[u8]> {
    let (bytes, limit) = (key.trimmed().at("key")?, abi::MAX_INFO_KEY as usize - usize::from(!key.is_fortran()));
    if !(1..=limit).contains(&bytes.len()) {
        return Err(Error::new(abi::ERR_INFO_KEY, format!("a key has 1 to {limit} characters, not {}", bytes.len())));
    }
    Ok(bytes)
}

pub fn set(info: Info, key: Str, value: Str) -> Result<()> {
    let (key, value) = (checked_key(&key)?, value.trimmed().at("value")?);
    if value.len() > abi::MAX_INFO_VAL as usize {
        return Err(Error::new(abi::ERR_INFO_VALUE, "the value is longer than MPI_MAX_INFO_VAL"));
    }
    with(info, |entries| match entries.iter_mut().find(|entry| entry.0 == key) {
        Some(entry) => entry.1 = value.into(),
        None => entries.push((key.into(), value.into())),
    })
}

pub fn delete(info: Info, key: Str) -> Result<()> {
    let key = checked_key(&key)?;
    let removed = with(info, |entries| entries.iter().position(|entry| entry.0 == key).map(|at| entries.remove(at)))?;
    removed.map(drop).ok_or_else(|| Error::new(abi::ERR_INFO_NOKEY, format!("`{}` is not set", key.escape_ascii())))
}

fn find(info: Info, key: Str) -> Result<Option<Vec<u8>>> {
    lookup(info, checked_key(&key)?)
}

fn lookup(info: Info, key: &[u8]) -> Result<Option<Vec<u8>>> {
    with(info, |entries| entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone()))
}

fn room(length: i64) -> Result<usize> {
    usize::try_from(length).map_err(|_| Error::negative(abi::ERR_ARG, length))
}

pub fn get(info: Info, key: Str, length: i64, value: Text) -> Result<bool> {
    let room = room(length).at("valuelen")?;
    let Some(found) = find(info, key)? else { return Ok(false) };
    value.write(&found[..found.len().min(room)]).map(|_| true)
}

/// Stores as much of `bytes` as `length` allows, and sets that to what all of them need.
pub fn write_within(bytes: &[u8], length: Place<i64>, text: Text) -> Result<()> {
    let room = room(length.get())?;
    if room > 0 {
        text.write(&bytes[..bytes.len().min(room - text.terminator())])?;
    }
    length.set((bytes.len() + text.terminator()) as i64);
    Ok(())
}

pub fn get_string(info: Info, key: Str, length: Place<i64>, value: Text) -> Result<bool> {
    room(length.get()).at("buflen")?;
    find(info, key)?.map_or(Ok(false), |found| write_within(&found, length, value).map(|()| true))
}

pub fn value_length(info: Info, key: Str) -> Result<(Option<i64>, bool)> {
    let length = find(info, key)?.map(|value| value.len() as i64);
    Ok((length, length.is_some()))
}

pub fn key_count(info: Info) -> Result<i64> {
    with(info, |entries| entries.len() as i64)
}

pub fn nth_key(info: Info, index: i64, key: Text) -> Result<()> {
    let found = with(info, |entries| Some(entries.get(usize::try_from(index).ok()?)?.0.clone()))?;
    key.write(&found.ok_or_else(|| Error::new(abi::ERR_ARG, format!("there is no key number {index}")))?).map(drop)
}

/// An info object of the backend's, which lasts for one call.
#[derive(Default)]
pub struct Hints(Option<Word>);

impl Drop for Hints {
    fn drop(&mut self) {
        if let Some(native) = &mut self.0 {
            // SAFETY: this is the only holder of the object.
            unsafe { (calls().info_free)(native) };
        }
    }
}

impl Raw for Hints {
    type Raw = Word;

    fn raw(&mut self) -> Word {
        self.0.unwrap_or_else(|| backend::word("INFO_NULL"))
    }
}

impl ToNative for Info {
    type Value = Self;
    type Native = Hints;

    fn to_native(info: Self) -> Result<Hints> {
        if info == abi::INFO_NULL {
            return Ok(Hints(None));
        }
        let (entries, mut native) = (with(info, |entries| entries.clone())?, 0);
        // SAFETY: the result goes to a local.
        check(unsafe { (calls().info_create)(&mut native) })?;
        for (key, value) in entries {
            let [key, value] = [key, value].map(|text| CString::new(text).unwrap_or_default());
            // A backend refuses a hint that is too long for it, whole. It is free to ignore any hint.
            // SAFETY: both are C strings.
            unsafe { (calls().info_set)(native, key.as_ptr(), value.as_ptr()) };
        }
        Ok(Hints(Some(native)))
    }
}

impl FromNative for Info {
    type Value = Self;
    type Native = Word;

    fn from_native(native: Word, _: Owner) -> Result<Self> {
        let (_owned, mut count) = (Hints(Some(native)), 0);
        // SAFETY: the result goes to a local.
        check(unsafe { (calls().info_get_nkeys)(native, &mut count) })?;
        let entry = |index| {
            let (mut key, mut value) = ([0_u8; abi::MAX_INFO_KEY as usize + 1], [0_u8; abi::MAX_INFO_VAL as usize + 1]);
            // SAFETY: no backend's limits are above ours, and the buffers hold those and a terminator.
            unsafe {
                check((calls().info_get_nthkey)(native, index, key.as_mut_ptr().cast()))?;
                check((calls().info_get)(
                    native,
                    key.as_ptr().cast(),
                    abi::MAX_INFO_VAL,
                    value.as_mut_ptr().cast(),
                    &mut 0,
                ))?;
            }
            let text = |bytes: &[u8]| CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_bytes().to_vec();
            Ok((text(&key), text(&value)))
        };
        Self::insert(0, (0..count).map(entry).collect::<Result<Entries>>()?.into())
    }
}
