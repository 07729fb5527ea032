//! The layouts of the predefined datatypes (MPI 5.0, "Message Data" and "MINLOC and MAXLOC").

use std::ffi::c_long;

use super::long_double;

/// The value that a Fortran compiler writes for `.TRUE.`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Truth {
    One,
    MinusOne,
}

impl Truth {
    pub const fn value(self) -> i8 {
        match self {
            Self::One => 1,
            Self::MinusOne => -1,
        }
    }
}

/// A basic layout. Numbers are widths in bits; a complex or a pair is named after one of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
    /// C's `long`, which has 4 bytes in external32 whatever its width here.
    Long,
    UnsignedLong,
    F16,
    F32,
    F64,
    /// IEEE binary128, Fortran's `REAL*16`.
    F128,
    LongDouble,
    ComplexF16,
    ComplexF32,
    ComplexF64,
    ComplexF128,
    ComplexLongDouble,
    Bool,
    Logical8(Truth),
    Logical16(Truth),
    Logical32(Truth),
    Logical64(Truth),
    Logical128(Truth),
    Char,
    WideChar,
    Byte,
    FloatInt,
    DoubleInt,
    LongInt,
    ShortInt,
    LongDoubleInt,
    PairI32,
    PairI64,
    PairI128,
    PairF32,
    PairF64,
    PairF128,
}

use Element::*;

impl Element {
    /// Every element.
    pub fn all() -> impl Iterator<Item = Self> {
        let integers = [I8, I16, I32, I64, I128, U8, U16, U32, U64, U128, Long, UnsignedLong];
        let reals = [F16, F32, F64, F128, LongDouble];
        let complexes = [ComplexF16, ComplexF32, ComplexF64, ComplexF128, ComplexLongDouble];
        let logicals = [Truth::One, Truth::MinusOne]
            .into_iter()
            .flat_map(|truth| [Logical8, Logical16, Logical32, Logical64, Logical128].map(|logical| logical(truth)));
        let c_pairs = [FloatInt, DoubleInt, LongInt, ShortInt, LongDoubleInt];
        let pairs = [PairI32, PairI64, PairI128, PairF32, PairF64, PairF128];
        let others = [Bool, Char, WideChar, Byte];
        integers.into_iter().chain(reals).chain(complexes).chain(logicals).chain(others).chain(c_pairs).chain(pairs)
    }

    /// The value and the index of a `MINLOC` pair.
    #[inline]
    pub const fn pair(self) -> Option<[Self; 2]> {
        Some(match self {
            FloatInt => [F32, I32],
            DoubleInt => [F64, I32],
            LongInt => [Long, I32],
            ShortInt => [I16, I32],
            LongDoubleInt => [LongDouble, I32],
            PairI32 => [I32; 2],
            PairI64 => [I64; 2],
            PairI128 => [I128; 2],
            PairF32 => [F32; 2],
            PairF64 => [F64; 2],
            PairF128 => [F128; 2],
            _ => return None,
        })
    }

    /// The two scalars of a complex or a pair.
    #[inline]
    pub const fn halves(self) -> Option<[Self; 2]> {
        match self {
            ComplexF16 => Some([F16; 2]),
            ComplexF32 => Some([F32; 2]),
            ComplexF64 => Some([F64; 2]),
            ComplexF128 => Some([F128; 2]),
            ComplexLongDouble => Some([LongDouble; 2]),
            _ => self.pair(),
        }
    }

    /// The bytes of data, without padding.
    #[inline]
    pub const fn size(self) -> usize {
        match self.halves() {
            Some([first, second]) => first.scalar_size() + second.scalar_size(),
            None => self.scalar_size(),
        }
    }

    #[inline]
    const fn scalar_size(self) -> usize {
        match self {
            I16 | U16 | F16 | Logical16(_) => 2,
            I32 | U32 | F32 | Logical32(_) | WideChar => 4,
            I64 | U64 | F64 | Logical64(_) => 8,
            I128 | U128 | F128 | Logical128(_) => 16,
            Long | UnsignedLong => size_of::<c_long>(),
            LongDouble => size_of::<long_double::Bits>(),
            _ => 1,
        }
    }

    pub const fn alignment(self) -> usize {
        match self.halves() {
            Some([first, second]) if first.size() < second.size() => second.alignment(),
            Some([first, _]) => first.alignment(),
            None if self.size() == 16 => align_of::<u128>(),
            None if self.size() == 8 => align_of::<u64>(),
            None => self.size(),
        }
    }

    /// The distance between neighbours in an array.
    pub const fn extent(self) -> usize {
        self.size().next_multiple_of(self.alignment())
    }

    /// Where the data ends in memory: past `size` only if there is padding between a pair's halves.
    pub(super) const fn true_extent(self) -> usize {
        match self.halves() {
            Some([first, second]) => first.size().next_multiple_of(second.alignment()) + second.size(),
            None => self.size(),
        }
    }

    #[inline]
    pub const fn external32_size(self) -> usize {
        match self.halves() {
            Some([first, second]) => first.scalar_external32_size() + second.scalar_external32_size(),
            None => self.scalar_external32_size(),
        }
    }

    #[inline]
    const fn scalar_external32_size(self) -> usize {
        match self {
            WideChar => 2,
            Long | UnsignedLong => 4,
            LongDouble => 16,
            _ => self.scalar_size(),
        }
    }
}
