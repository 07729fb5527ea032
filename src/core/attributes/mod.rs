//! Caching (MPI 5.0, section 7.7). No lock is held during a callback, which may call MPI itself.

mod keyval;
pub mod predefined;

use std::sync::{Arc, Mutex};

pub use keyval::{create_keyval, create_short_keyval, dup_fn, free_keyval, null_copy_fn, null_delete_fn};

use super::args::Attribute;
use super::errors::{Error, Result};
use super::lock;
use super::object::Caching;
use super::table::{Held, Tabled};
use crate::abi::{self, Keyval};

struct Entry {
    keyval: Held<Keyval>,
    value: Attribute,
}

impl Entry {
    /// C sees a value that Fortran set through its address, which the entry keeps still.
    fn attribute(self: &Arc<Self>) -> Attribute {
        Attribute { pointer: self.value.pointer.or(Some(&raw const self.value.value as usize)), ..self.value }
    }
}

/// An object's attributes, in the order in which they were set.
#[derive(Default)]
pub struct Attributes(Mutex<Vec<Arc<Entry>>>);

fn with<H: Caching, R>(handle: H, act: impl FnOnce(&mut Vec<Arc<Entry>>) -> R) -> Result<R> {
    handle.peek(|object| act(&mut lock(&H::common(object).attributes.0)))
}

fn find<H: Caching>(handle: H, keyval: i64) -> Result<Option<Arc<Entry>>> {
    let found = with(handle, |entries| entries.iter().find(|entry| entry.keyval.get().0 == keyval as usize).cloned())?;
    if i32::try_from(keyval).is_ok_and(|keyval| handle.predefined_attribute(keyval).is_some()) {
        return Err(Error::new(abi::ERR_KEYVAL, "a predefined attribute cannot be changed"));
    }
    keyval::check::<H>(keyval).map(|_| found)
}

fn add<H: Caching>(handle: H, keyval: Keyval, value: Attribute) -> Result<()> {
    let entry = Arc::new(Entry { keyval: Held::new(keyval)?, value });
    with(handle, |entries| entries.push(entry))
}

/// Calls the delete callback, and removes the attribute if that succeeds.
fn remove<H: Caching>(handle: H, entry: &Arc<Entry>) -> Result<()> {
    entry.keyval.get().object()?.delete(handle.number(), entry.keyval.get(), entry.attribute())?;
    with(handle, |entries| entries.retain(|other| !Arc::ptr_eq(other, entry)))
}

pub fn set<H: Caching>(handle: H, keyval: i64, value: Attribute) -> Result<()> {
    let old = find(handle, keyval)?;
    old.iter().try_for_each(|old| remove(handle, old))?;
    add(handle, Keyval(keyval as usize), value)
}

pub fn get<H: Caching>(handle: H, keyval: i64) -> Result<(Option<Attribute>, bool)> {
    handle.peek(|_| ())?;
    let value = match i32::try_from(keyval).ok().and_then(|keyval| handle.predefined_attribute(keyval)) {
        Some(predefined) => predefined?,
        None => find(handle, keyval)?.as_ref().map(Entry::attribute),
    };
    Ok((value, value.is_some()))
}

pub fn delete<H: Caching>(handle: H, keyval: i64) -> Result<()> {
    find(handle, keyval)?.map_or(Ok(()), |entry| remove(handle, &entry))
}

/// Deletes the attributes of an object that is being freed, the latest first.
pub fn delete_all<H: Caching>(handle: H) -> Result<()> {
    while let Some(entry) = with(handle, |entries| entries.last().cloned())? {
        remove(handle, &entry)?;
    }
    Ok(())
}

/// Gives `copy` the attributes of `original` that their callbacks want copied.
pub fn copy<H: Caching>(original: H, copy: H) -> Result<()> {
    for entry in with(original, |entries| entries.clone())? {
        let keyval = entry.keyval.get();
        if let Some(value) = keyval.object()?.copy(original.number(), keyval, entry.attribute(), entry.value)? {
            add(copy, keyval, value)?;
        }
    }
    Ok(())
}
