//! Integer variables and arrays of the application's.

use std::marker::PhantomData;

use super::{Form, Integer, Value};
use crate::abi;
use crate::core::errors::{Error, Result};
use crate::hint::Aside;

/// A variable that holds a `T`.
#[derive(Clone, Copy)]
pub struct Place<T> {
    address: *mut u8,
    /// The form in one byte, so that a place is passed in two registers.
    form: u8,
    value: PhantomData<T>,
}

impl<T: Value> Place<T> {
    pub(super) const NULL: Self = Self { address: std::ptr::null_mut(), form: 0, value: PhantomData };

    /// # Safety
    /// `address` must be null or valid for the call.
    #[inline(always)]
    pub unsafe fn c<I: Integer>(address: *const I) -> Self {
        Self { address: address as *mut u8, form: Form::c::<I>().packed(), value: PhantomData }
    }

    /// # Safety
    /// `address` must be valid for the call.
    #[inline(always)]
    pub unsafe fn fortran<I: Integer>(address: *const I) -> Self {
        Self { address: address as *mut u8, form: Form::fortran::<I>().packed(), value: PhantomData }
    }

    #[inline(always)]
    pub fn form(self) -> Form {
        Form { wide: self.form & 1 != 0, fortran: self.form & 2 != 0 }
    }

    /// Refuses C's null pointer. The core does this before it uses a place.
    #[inline(always)]
    pub fn check(self) -> Result<()> {
        if self.exists() { Ok(()) } else { Err(Error::null_pointer()) }
    }

    #[inline(always)]
    pub fn get(self) -> T {
        // SAFETY: the place's maker vouches for the memory. Legacy common blocks may misalign it.
        let number = unsafe {
            match self.form().wide {
                true => self.address.cast::<i64>().read_unaligned(),
                false => self.address.cast::<i32>().read_unaligned().into(),
            }
        };
        T::load(number, self.form())
    }

    #[inline(always)]
    pub fn set(self, value: T) {
        let number = value.store(self.form());
        // SAFETY: as in `get`.
        unsafe {
            match self.form().wide {
                true => self.address.cast::<i64>().write_unaligned(number),
                false => self.address.cast::<i32>().write_unaligned(number as i32),
            }
        }
    }

    #[inline(always)]
    pub(super) fn offset(self, count: usize) -> Self {
        Self { address: self.address.wrapping_add(count * self.form().width()), ..self }
    }

    #[inline(always)]
    pub fn address(self) -> *mut u8 {
        self.address
    }

    /// Whether [`Self::check`] would pass.
    #[inline(always)]
    pub fn exists(self) -> bool {
        self.form().fortran || !self.is_null()
    }

    /// Sets the address aside, and returns the means to get the place back. The form is usually a constant.
    #[inline(always)]
    pub fn keep(self, aside: &mut Aside<*mut u8>) -> impl FnOnce() -> Self {
        let (address, form) = (aside.keep(self.address), self.form);
        move || Self { address: address(), form, value: PhantomData }
    }

    #[inline(always)]
    pub(super) fn is_null(self) -> bool {
        self.address.is_null()
    }
}

/// An array whose length follows from the call's other arguments.
#[derive(Clone, Copy)]
pub struct Array<T>(Place<T>);

impl<T: Value> Array<T> {
    /// # Safety
    /// `address` must be null or hold the entries that the standard asks for.
    #[inline(always)]
    pub unsafe fn c<I: Integer>(address: *const I) -> Self {
        // SAFETY: the caller's promise covers it.
        Self(unsafe { Place::c(address) })
    }

    /// # Safety
    /// As for [`Self::c`].
    #[inline(always)]
    pub unsafe fn fortran<I: Integer>(address: *const I) -> Self {
        // SAFETY: the caller's promise covers it.
        Self(unsafe { Place::fortran(address) })
    }

    pub fn is_wide(self) -> bool {
        self.0.form().wide
    }

    pub fn address(self) -> usize {
        self.0.address as usize
    }

    /// The array itself, if it is there and its entries are stored as `N`s.
    #[inline(always)]
    pub fn stored_as<N>(self) -> Option<*mut N> {
        (self.0.form().width() == size_of::<N>() && !self.0.is_null()).then_some(self.0.address.cast())
    }

    /// The first `length` entries.
    #[inline(always)]
    pub fn take(self, length: i64) -> Result<Slice<T>> {
        match i32::try_from(length) {
            Err(_) => Err(Error::too_large(abi::ERR_COUNT, length)),
            Ok(..=-1) => Err(Error::negative(abi::ERR_COUNT, length)),
            Ok(1..) if self.0.is_null() => Err(Error::null_pointer()),
            Ok(length) => Ok(Slice { first: self.0, length: length as usize }),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Slice<T> {
    first: Place<T>,
    length: usize,
}

impl<T: Value> Slice<T> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn at(self, index: usize) -> Place<T> {
        assert!(index < self.length);
        self.first.offset(index)
    }

    #[inline(always)]
    pub fn places(self) -> impl ExactSizeIterator<Item = Place<T>> {
        (0..self.length).map(move |index| self.first.offset(index))
    }

    #[inline(always)]
    pub fn iter(self) -> impl ExactSizeIterator<Item = T> {
        self.places().map(Place::get)
    }

    /// Stores `values` from the start, and leaves the surplus alone.
    pub fn fill(self, values: impl IntoIterator<Item = T>) {
        self.places().zip(values).for_each(|(place, value)| place.set(value));
    }

    /// The entries themselves, if they are stored as `N`s.
    pub fn stored_as<N>(self) -> Option<*mut N> {
        Array(self.first).stored_as().filter(|_| self.length > 0)
    }
}
