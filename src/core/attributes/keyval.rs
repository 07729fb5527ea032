//! Attribute keys, and their callbacks in each language's convention.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::abi::{self, Comm, Handle, Keyval};
use crate::core::args::{Attribute, Callback, Form, Place, Value, Variable};
use crate::core::errors::{At, Error, Result, of_callback};
use crate::core::table::{Tabled, tabled};

pub struct Key {
    copy: Callback,
    delete: Callback,
    state: i64,
    /// Whether Fortran's callbacks take values as 8 bytes: MPI-1's take default integers.
    wide_values: bool,
    /// The noun of the kind of object that it serves.
    serves: &'static str,
    freed: AtomicBool,
}

tabled!(Keyval: Key);

impl Key {
    /// The value for a duplicate, if it gets one. `seen` is what a program reads, and `stored` what it set.
    pub fn copy(&self, object: usize, keyval: Keyval, seen: Attribute, stored: Attribute) -> Result<Option<Attribute>> {
        let (form, value) = (self.copy.form, seen.store(self.copy.form));
        let [out, flag, error] = [0; 3].map(Variable::new);
        match self.copy.address {
            Callback::NULL => return Ok(None),
            Callback::DUP => return Ok(Some(stored)),
            _ if form.fortran => {
                let inputs = [object as i64, keyval.0 as i64, self.state, value].map(Variable::new);
                let arguments = [&inputs[0], &inputs[1], &inputs[2], &inputs[3], &out, &flag, &error];
                // SAFETY: these are the arguments of Fortran's copy callbacks.
                unsafe { self.copy.call(arguments.map(Variable::address)) };
                of_callback(error.get(form.wide) as i32)?;
            }
            _ => {
                let arguments = [object, keyval.0, self.state as usize, value as usize, out.address(), flag.address()];
                // SAFETY: these are the arguments of C's copy callbacks.
                of_callback(unsafe { self.copy.call(arguments) })?;
            }
        }
        Ok((flag.get(form.wide) != 0).then(|| Attribute::load(out.get(self.wide_values), form)))
    }

    pub fn delete(&self, object: usize, keyval: Keyval, value: Attribute) -> Result<()> {
        let form = self.delete.form;
        let arguments = [object as i64, keyval.0 as i64, value.store(form), self.state, 0];
        match self.delete.address {
            Callback::NULL | Callback::DUP => Ok(()),
            _ if form.fortran => {
                let arguments = arguments.map(Variable::new);
                // SAFETY: these are the arguments of Fortran's delete callbacks, the error code last.
                unsafe { self.delete.call(arguments.each_ref().map(Variable::address)) };
                of_callback(arguments[4].get(form.wide) as i32)
            }
            // SAFETY: these are the arguments of C's delete callbacks.
            _ => of_callback(unsafe { self.delete.call(arguments.map(|argument| argument as usize)) }),
        }
    }
}

fn create<H: Handle>(copy: Callback, delete: Callback, state: i64, wide_values: bool) -> Result<i64> {
    let key = Key { copy, delete, state, wide_values, serves: H::NOUN, freed: false.into() };
    Ok(Keyval::insert(0, key)?.store(Form::C))
}

pub fn create_keyval<H: Handle>(copy: Callback, delete: Callback, state: i64) -> Result<i64> {
    create::<H>(copy, delete, state, true)
}

pub fn create_short_keyval(copy: Callback, delete: Callback, state: i64) -> Result<i64> {
    create::<Comm>(copy, delete, state, !copy.form.fortran || copy.form.wide)
}

/// Checks that `keyval` is a key for objects of the kind `H`.
pub fn check<H: Handle>(keyval: i64) -> Result<Keyval> {
    let keyval = Keyval(keyval as usize);
    match keyval.peek(|key| key.serves).at("keyval")? {
        serves if serves == H::NOUN => Ok(keyval),
        serves => Err(Error::new(abi::ERR_KEYVAL, format!("the key was made for a {serves}"))),
    }
}

/// The key lives on while an attribute uses it.
pub fn free_keyval<H: Handle>(place: Place<i64>) -> Result<()> {
    let keyval = check::<H>(place.get())?;
    if !keyval.peek(|key| key.freed.swap(true, Relaxed))? {
        keyval.release();
    }
    place.set(abi::KEYVAL_INVALID.into());
    Ok(())
}

pub fn dup_fn<H>(_: H, _keyval: i64, _state: i64, value: Attribute) -> Result<(Option<Attribute>, bool)> {
    Ok((Some(value), true))
}

pub fn null_copy_fn<H>(_: H, _keyval: i64, _state: i64, _: Attribute) -> Result<(Option<Attribute>, bool)> {
    Ok((None, false))
}

pub fn null_delete_fn<H>(_: H, _keyval: i64, _: Attribute, _state: i64) -> Result<()> {
    Ok(())
}
