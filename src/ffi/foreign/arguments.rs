//! Converts the variables and arrays that a call takes by address.
//!
//! The core gets a copy, since a callback or another thread may read the program's variable during the call. A null
//! address is passed on, for the core to refuse.

use std::marker::PhantomData;

use smallvec::SmallVec;

use super::convert::Converter;
use super::table::Binding;
use crate::abi::{self, Named, Request, groups};
use crate::core::args::{Array, Place};

/// Fills an output that the core has not written. It is not the value of any handle or constant.
pub const UNSET: i32 = i32::MIN;

/// Returns `address` as a pointer of the same type as the first argument.
#[inline(always)]
pub fn cast_like<T>(_: *const T, address: *mut u8) -> *mut T {
    address.cast()
}

/// Returns a view of the `index`th integer at `address`.
///
/// # Safety
/// That integer must be valid while the view is used, unless `address` is null.
#[inline(always)]
unsafe fn create_view<T: crate::core::args::Value>(address: usize, index: usize, is_wide: bool) -> Place<T> {
    // SAFETY: the caller vouches for the memory.
    unsafe {
        match is_wide {
            true => Place::c((address as *const i64).wrapping_add(index)),
            false => Place::c((address as *const i32).wrapping_add(index)),
        }
    }
}

/// The core's copy of one variable. The core may use either width for it, so the low half counts.
pub struct VariableCopy<C> {
    variable: Place<i64>,
    value: i64,
    initial_value: i32,
    converter: PhantomData<C>,
}

impl<C: Converter> VariableCopy<C> {
    /// # Safety
    /// `address` must be null or valid for the call.
    #[inline(always)]
    pub unsafe fn new(binding: Binding, address: usize, is_input: bool) -> Self {
        // SAFETY: the caller vouches for it.
        let variable = unsafe { create_view(address, 0, C::is_wide(binding)) };
        let value = if is_input && address != 0 { C::to_core(binding, variable.get()) } else { UNSET.into() };
        Self { variable, value, initial_value: value as i32, converter: PhantomData }
    }

    #[inline(always)]
    pub fn get_address(&mut self) -> *mut u8 {
        if self.variable.address().is_null() { std::ptr::null_mut() } else { (&raw mut self.value).cast() }
    }

    /// Copies the value back if the call has changed it.
    #[inline(always)]
    pub fn store(&self, binding: Binding) {
        if self.value as i32 != self.initial_value {
            self.variable.set(C::to_foreign(binding, (self.value as i32).into()));
        }
    }
}

/// The core's copy of an array, with entries of the width that MorphMPI's own binding has.
pub struct ArrayCopy<C> {
    address: usize,
    length: usize,
    is_wide: bool,
    words: SmallVec<i64, 16>,
    converter: PhantomData<C>,
}

impl<C: Converter> ArrayCopy<C> {
    /// # Safety
    /// `address` must be null or hold `length` entries for the call.
    #[inline(never)]
    pub unsafe fn new(binding: Binding, address: usize, length: i64, is_input: bool) -> Self {
        // The core refuses a length that is negative or no `int`.
        let length = i32::try_from(length).ok().filter(|_| address != 0).map_or(0, |length| length.max(0) as usize);
        let (is_wide, words) = (C::IS_HANDLE && !binding.is_fortran, std::iter::repeat_n(0, length).collect());
        let mut copy = Self { address, length, is_wide, words, converter: PhantomData };
        for index in 0..length {
            let (entry, core_entry) = copy.get_entries(binding, index);
            core_entry.set(if is_input { C::to_core(binding, entry.get()) } else { UNSET.into() });
        }
        copy
    }

    /// Returns the program's entry and its copy.
    fn get_entries(&mut self, binding: Binding, index: usize) -> (Place<i64>, Place<i64>) {
        assert!(index < self.length);
        let copy_address = self.words.as_mut_ptr() as usize;
        // SAFETY: both arrays have `length` entries, and the callers use the views at once.
        unsafe {
            (create_view(self.address, index, C::is_wide(binding)), create_view(copy_address, index, self.is_wide))
        }
    }

    pub fn get_address(&mut self) -> *mut u8 {
        if self.address == 0 { std::ptr::null_mut() } else { self.words.as_mut_ptr().cast() }
    }

    /// Copies back the entries that the call has written.
    #[inline(never)]
    pub fn store(&mut self, binding: Binding) {
        for index in 0..self.length {
            let (entry, core_entry) = self.get_entries(binding, index);
            if core_entry.get() != UNSET.into() {
                entry.set(C::to_foreign(binding, core_entry.get()));
            }
        }
    }
}

/// The program's own request variables. Only `MPI_REQUEST_NULL` differs from the core's handles.
#[derive(Clone, Copy)]
pub struct Requests {
    binding: Binding,
    address: usize,
    count: usize,
}

impl Requests {
    /// # Safety
    /// `address` must be null in C, or hold `count` requests for the call.
    #[inline(always)]
    pub unsafe fn new(binding: Binding, address: usize, count: i64) -> Self {
        let count = if binding.is_fortran || address != 0 { count.max(0) as usize } else { 0 };
        Self { binding, address, count }
    }

    #[inline(always)]
    pub fn get_variable(self) -> Place<Request> {
        // SAFETY: the maker vouches for the memory.
        unsafe {
            match self.binding.is_fortran {
                true => Place::fortran(self.address as *const i32),
                false => create_view(self.address, 0, Request::is_wide(self.binding)),
            }
        }
    }

    #[inline(always)]
    pub fn get_array(self) -> Array<Request> {
        // SAFETY: the maker vouches for the memory.
        unsafe {
            match Request::is_wide(self.binding) {
                true => Array::c(self.address as *const i64),
                false => Array::c(self.address as *const i32),
            }
        }
    }

    /// Replaces `old` with `new`. A single variable is written only if it changes, since other threads may read it.
    #[inline(always)]
    fn replace(self, old: i64, new: i64) {
        #[inline(always)]
        unsafe fn replace_each<I: Copy + PartialEq>(first: *mut I, count: usize, old: I, new: I) {
            // SAFETY: the caller vouches for the entries.
            unsafe {
                if count == 1 {
                    if first.read_unaligned() == old {
                        first.write_unaligned(new);
                    }
                    return;
                }
                // An unconditional store lets the compiler vectorize.
                for entry in (0..count).map(|index| first.add(index)) {
                    let value = entry.read_unaligned();
                    entry.write_unaligned(if value == old { new } else { value });
                }
            }
        }
        // SAFETY: the maker vouches for the memory.
        unsafe {
            match Request::is_wide(self.binding) {
                true => replace_each(self.address as *mut i64, self.count, old, new),
                false => replace_each(self.address as *mut i32, self.count, old as i32, new as i32),
            }
        }
    }

    #[inline(always)]
    fn get_foreign_null(self) -> i64 {
        *self.binding.get_value(&groups::Requests::MEMBERS[0])
    }

    #[inline(always)]
    pub fn convert_to_core(self) {
        self.replace(self.get_foreign_null(), abi::REQUEST_NULL.0 as i64);
    }

    #[inline(always)]
    pub fn convert_to_foreign(self) {
        self.replace(abi::REQUEST_NULL.0 as i64, self.get_foreign_null());
    }
}
