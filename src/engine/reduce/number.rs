//! The arithmetic of each kind of number.

use std::marker::PhantomData;

use rustc_apfloat::{Float, ieee};

use crate::datatype::long_double;

pub(super) trait Arithmetic: Copy {
    fn sum(self, other: Self) -> Self;
    fn product(self, other: Self) -> Self;
}

pub(super) trait Real: Arithmetic {
    fn difference(self, other: Self) -> Self;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Arithmetic for $integer {
            #[inline(always)]
            fn sum(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn product(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, u128);

// Of two NaNs a CPU returns the one in the first register, and the compiler is free to swap the operands. Choosing
// the left one here gives the same bits from every instruction set, and from a loop's body and its tail.
macro_rules! reals {
    ($($real:ty),*) => {$(
        impl Arithmetic for $real {
            #[inline(always)]
            fn sum(self, other: Self) -> Self {
                if self.is_nan() { self } else { self + other }
            }

            #[inline(always)]
            fn product(self, other: Self) -> Self {
                if self.is_nan() { self } else { self * other }
            }
        }

        impl Real for $real {
            #[inline(always)]
            fn difference(self, other: Self) -> Self {
                if self.is_nan() { self } else { self - other }
            }
        }
    )*};
}
reals!(f32, f64);

/// A real in `Format`, which stable Rust lacks, stored as `Bits` and computed in software.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Soft<Format, Bits>(Bits, PhantomData<Format>);

pub(super) type Half = Soft<ieee::Half, u16>;
pub(super) type LongDouble = Soft<long_double::Format, long_double::Bits>;

pub(super) trait Storage: Copy + Default + Into<u128> + TryFrom<u128> {}
impl Storage for u16 {}
impl Storage for u128 {}

impl<Format: Float, Bits: Storage> Soft<Format, Bits> {
    pub(super) fn from_bits(bits: Bits) -> Self {
        Self(bits, PhantomData)
    }

    pub(super) fn bits(self) -> Bits {
        self.0
    }

    fn new(value: Format) -> Self {
        Self::from_bits(Bits::try_from(value.to_bits()).unwrap_or_default())
    }

    fn value(self) -> Format {
        Format::from_bits(self.0.into())
    }
}

impl<Format: Float, Bits: Storage> Arithmetic for Soft<Format, Bits> {
    fn sum(self, other: Self) -> Self {
        Self::new((self.value() + other.value()).value)
    }

    fn product(self, other: Self) -> Self {
        Self::new((self.value() * other.value()).value)
    }
}

impl<Format: Float, Bits: Storage> Real for Soft<Format, Bits> {
    fn difference(self, other: Self) -> Self {
        Self::new((self.value() - other.value()).value)
    }
}

impl<Format: Float, Bits: Storage> PartialEq for Soft<Format, Bits> {
    fn eq(&self, other: &Self) -> bool {
        self.value() == other.value()
    }
}

impl<Format: Float, Bits: Storage> PartialOrd for Soft<Format, Bits> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        self.value().partial_cmp(&other.value())
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Complex<T>(T, T);

impl<T: Real> Arithmetic for Complex<T> {
    #[inline(always)]
    fn sum(self, other: Self) -> Self {
        Self(self.0.sum(other.0), self.1.sum(other.1))
    }

    #[inline(always)]
    fn product(self, other: Self) -> Self {
        let (Self(a, b), Self(c, d)) = (self, other);
        Self(a.product(c).difference(b.product(d)), a.product(d).sum(b.product(c)))
    }
}
