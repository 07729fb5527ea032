//! Strings of the application's: ended by a NUL in C, padded with blanks in Fortran.

use std::ffi::{CStr, c_char};

use crate::core::errors::{Error, Result};

/// A string that the application passes in.
#[derive(Clone, Copy)]
pub struct Str {
    address: *const u8,
    /// The declared length, in Fortran.
    length: Option<usize>,
}

impl Str {
    /// # Safety
    /// `address` must be null or a C string that lasts as long as the view.
    pub unsafe fn c(address: *const c_char) -> Self {
        Self { address: address.cast(), length: None }
    }

    /// # Safety
    /// `address` must hold `length` characters that last as long as the view.
    pub unsafe fn fortran(address: *const c_char, length: usize) -> Self {
        Self { address: address.cast(), length: Some(length) }
    }

    pub fn is_fortran(self) -> bool {
        self.length.is_some()
    }

    /// The characters, without Fortran's trailing blanks.
    pub fn bytes(&self) -> Result<&[u8]> {
        match self.length {
            Some(0) => Ok(&[]),
            _ if self.address.is_null() => Err(Error::null_pointer()),
            // SAFETY: the view's maker vouches for the string.
            None => Ok(unsafe { CStr::from_ptr(self.address.cast()) }.to_bytes()),
            Some(length) => {
                // SAFETY: the view's maker vouches for the length.
                let all = unsafe { std::slice::from_raw_parts(self.address, length) };
                // Codes that also call C end their strings with CHAR(0).
                Ok(without_trailing_blanks(all.split(|&byte| byte == 0).next().unwrap_or(all)))
            }
        }
    }

    /// The characters, without Fortran's blanks at either end.
    pub fn trimmed(&self) -> Result<&[u8]> {
        let bytes = self.bytes()?;
        let blanks = if self.is_fortran() { bytes.iter().take_while(|&&byte| byte == b' ').count() } else { 0 };
        Ok(&bytes[blanks..])
    }

    /// The characters, without trailing blanks in any language.
    pub fn name(&self) -> Result<&[u8]> {
        self.bytes().map(without_trailing_blanks)
    }
}

fn without_trailing_blanks(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1)]
}

/// A variable that receives a string.
#[derive(Clone, Copy)]
pub struct Text {
    address: *mut u8,
    /// Its bytes, with the terminator in C.
    capacity: usize,
    fortran: bool,
}

impl Text {
    /// # Safety
    /// `address` must be null, or hold `capacity` bytes or the fewer that the call's other arguments state.
    pub unsafe fn c(address: *mut c_char, capacity: usize) -> Self {
        Self { address: address.cast(), capacity, fortran: false }
    }

    /// # Safety
    /// `address` must hold `length` characters.
    pub unsafe fn fortran(address: *mut c_char, length: usize) -> Self {
        Self { address: address.cast(), capacity: length, fortran: true }
    }

    /// The bytes that end a string: 1 in C.
    pub fn terminator(self) -> usize {
        usize::from(!self.fortran)
    }

    /// Stores as much of `bytes` as fits, and returns how much that was.
    pub fn write(self, bytes: &[u8]) -> Result<i64> {
        if self.address.is_null() {
            return Err(Error::null_pointer());
        }
        let length = bytes.len().min(self.capacity - self.terminator());
        let (filler, count) = if self.fortran { (b' ', self.capacity - length) } else { (0, 1) };
        // SAFETY: `length + count` is within the capacity, for which the view's maker vouches.
        unsafe {
            self.address.copy_from(bytes.as_ptr(), length);
            self.address.add(length).write_bytes(filler, count);
        }
        Ok(length as i64)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::core::seeded())]

        #[test]
        fn a_string_survives_either_language(text in "[a-z]?([ a-z]{0,20}[a-z])?", capacity in 1..30_usize, fortran: bool) {
            let mut memory = vec![b'#'; capacity + 1];
            let address = memory.as_mut_ptr().cast();
            // SAFETY: `memory` holds `capacity` bytes, and the string is read only after it is written.
            let (output, input) = unsafe {
                match fortran {
                    true => (Text::fortran(address, capacity), Str::fortran(address, capacity)),
                    false => (Text::c(address, capacity), Str::c(address)),
                }
            };
            let kept = &text[..text.len().min(capacity - usize::from(!fortran))];
            prop_assert_eq!(output.write(text.as_bytes()).unwrap(), kept.len() as i64);
            prop_assert_eq!(input.bytes().unwrap(), if fortran { kept.trim_end() } else { kept }.as_bytes());
            prop_assert_eq!(input.trimmed().unwrap(), if fortran { kept.trim() } else { kept }.as_bytes());
            prop_assert_eq!(memory[capacity], b'#');
            prop_assert_eq!(memory.contains(&0), !fortran);
        }
    }
}
