//! The values that an integer argument can stand for.

use super::Form;
use crate::abi::{self, Handle};
use crate::core::kinds;

pub trait Value: Copy {
    fn load(number: i64, form: Form) -> Self;
    fn store(self, form: Form) -> i64;
}

impl Value for i64 {
    #[inline(always)]
    fn load(number: i64, _: Form) -> Self {
        number
    }

    /// A count that its variable cannot hold is `MPI_UNDEFINED`.
    #[inline(always)]
    fn store(self, form: Form) -> i64 {
        if form.wide || i32::try_from(self).is_ok() { self } else { abi::UNDEFINED.into() }
    }
}

impl Value for bool {
    /// Only the low half counts: under `-fdefault-integer-8`, flang still passes a comparison's result in 4 bytes.
    #[inline(always)]
    fn load(number: i64, _: Form) -> Self {
        number as i32 != 0
    }

    #[inline(always)]
    fn store(self, form: Form) -> i64 {
        if self && form.fortran { kinds::truth().value().into() } else { self.into() }
    }
}

impl<H: Handle> Value for H {
    #[inline(always)]
    fn load(number: i64, _: Form) -> Self {
        H::new(number as usize)
    }

    #[inline(always)]
    fn store(self, _: Form) -> i64 {
        self.number() as i64
    }
}

/// A position in an array of the application's, or `MPI_UNDEFINED`.
#[derive(Clone, Copy)]
pub struct Index(pub Option<usize>);

impl Value for Index {
    fn load(number: i64, form: Form) -> Self {
        Self(usize::try_from(number - i64::from(form.fortran)).ok())
    }

    fn store(self, form: Form) -> i64 {
        self.0.map_or(abi::UNDEFINED.into(), |index| index as i64 + i64::from(form.fortran))
    }
}

/// An address or displacement of MPI-1, which Fortran keeps in a default integer.
#[derive(Clone, Copy)]
pub struct ShortAint {
    pub value: i64,
    /// Whether its variable has only 4 bytes.
    pub narrow: bool,
}

impl Value for ShortAint {
    fn load(value: i64, form: Form) -> Self {
        Self { value, narrow: form.fortran && !form.wide }
    }

    fn store(self, _: Form) -> i64 {
        self.value
    }
}

/// The value of an attribute, which C and Fortran see differently (MPI 5.0, "Attributes" under "Language
/// Interoperability").
#[derive(Clone, Copy)]
pub struct Attribute {
    /// What Fortran gets.
    pub value: i64,
    /// What C gets. It is unset in a value that comes from Fortran, until the value is stored and has an address.
    pub pointer: Option<usize>,
}

impl Value for Attribute {
    fn load(value: i64, form: Form) -> Self {
        Self { value, pointer: (!form.fortran).then_some(value as usize) }
    }

    fn store(self, form: Form) -> i64 {
        self.pointer.filter(|_| !form.fortran).map_or(self.value, |pointer| pointer as i64)
    }
}
