//! The arrays of strings that the spawning calls take.

use std::ffi::c_char;

use super::Str;
use crate::core::errors::{Error, Result};

/// In C, an array of pointers to strings or to lists of them. In Fortran, strings of one length, side by side.
#[derive(Clone, Copy)]
pub struct Strings {
    address: *const c_char,
    length: Option<usize>,
}

impl Strings {
    /// # Safety
    /// `address` must be null, or what the standard asks of the argument.
    pub unsafe fn c(address: *const c_char) -> Self {
        Self { address, length: None }
    }

    /// # Safety
    /// As for [`Self::c`], each string having `length` characters.
    pub unsafe fn fortran(address: *const c_char, length: usize) -> Self {
        Self { address, length: Some(length) }
    }

    /// Entry `index` of a C array, or the start of that string in Fortran.
    fn entry(self, index: usize) -> *const c_char {
        match self.length {
            // SAFETY: the view's maker vouches for the entries that the call's other arguments imply.
            None => unsafe { self.address.cast::<*const c_char>().add(index).read() },
            Some(length) => self.address.wrapping_add(index * length),
        }
    }

    pub fn at(self, index: usize) -> Result<Vec<u8>> {
        if self.address.is_null() {
            return Err(Error::null_pointer());
        }
        let entry = self.entry(index);
        // SAFETY: as in `entry`.
        let string = unsafe { self.length.map_or_else(|| Str::c(entry), |length| Str::fortran(entry, length)) };
        string.trimmed().map(Vec::from)
    }

    /// Every `step`th string, up to a null pointer in C or a blank string in Fortran.
    pub fn list(self, step: usize) -> Result<Vec<Vec<u8>>> {
        let indices = (0..).step_by(step).take_while(|&index| !self.address.is_null() && !self.entry(index).is_null());
        let ends = |string: &Vec<u8>| self.length.is_some() && string.is_empty();
        indices.map(|index| self.at(index)).take_while(|string| !string.as_ref().is_ok_and(ends)).collect()
    }

    /// List `index` of `count`. Fortran's are the rows of a matrix.
    pub fn list_at(self, index: usize, count: usize) -> Result<Vec<Vec<u8>>> {
        if self.address.is_null() {
            return Ok(Vec::new());
        }
        Self { address: self.entry(index), ..self }.list(if self.length.is_some() { count } else { 1 })
    }
}
