//! The predefined datatypes, and the handles that they have in a Fortran unit with promoted kinds.

use morphmpi_engine::datatype::Element::{self, *};
use morphmpi_engine::datatype::Truth::One;

use super::fallback::{self, Row};
use super::{Basic, Extras, Native, Object, Origin, Shape};
use crate::abi::{self, Datatype, Named, PROMOTION_OFFSETS};
use crate::backend;
use crate::core::errors::Result;
use crate::core::kinds::{self, Meaning};
use crate::core::object::Common;
use crate::core::table::Tabled;
use crate::core::{lifecycle, reduction};

/// Every backend has these.
#[rustfmt::skip]
const C_TYPES: &[(Datatype, Element)] = &[
    (abi::BYTE, Byte), (abi::PACKED, Byte), (abi::CHAR, Char), (abi::WCHAR, WideChar), (abi::C_BOOL, Bool),
    (abi::SIGNED_CHAR, I8), (abi::SHORT, I16), (abi::INT, I32), (abi::LONG, Long), (abi::LONG_LONG, I64),
    (abi::UNSIGNED_CHAR, U8), (abi::UNSIGNED_SHORT, U16), (abi::UNSIGNED, U32), (abi::UNSIGNED_LONG, UnsignedLong),
    (abi::UNSIGNED_LONG_LONG, U64), (abi::AINT, I64), (abi::OFFSET, I64), (abi::COUNT, I64),
    (abi::INT8_T, I8), (abi::INT16_T, I16), (abi::INT32_T, I32), (abi::INT64_T, I64),
    (abi::UINT8_T, U8), (abi::UINT16_T, U16), (abi::UINT32_T, U32), (abi::UINT64_T, U64),
    (abi::FLOAT, F32), (abi::DOUBLE, F64), (abi::LONG_DOUBLE, LongDouble), (abi::C_FLOAT_COMPLEX, ComplexF32),
    (abi::C_DOUBLE_COMPLEX, ComplexF64), (abi::C_LONG_DOUBLE_COMPLEX, ComplexLongDouble),
    (abi::FLOAT_INT, FloatInt), (abi::DOUBLE_INT, DoubleInt), (abi::LONG_INT, LongInt), (abi::TWO_INT, PairI32),
    (abi::SHORT_INT, ShortInt), (abi::LONG_DOUBLE_INT, LongDoubleInt),
];

/// These go through the fallback table.
#[rustfmt::skip]
const OTHER_TYPES: &[(Datatype, Element)] = &[
    (abi::INTEGER1, I8), (abi::INTEGER2, I16), (abi::INTEGER4, I32), (abi::INTEGER8, I64), (abi::INTEGER16, I128),
    (abi::REAL2, F16), (abi::REAL4, F32), (abi::REAL8, F64), (abi::REAL16, F128),
    (abi::COMPLEX4, ComplexF16), (abi::COMPLEX8, ComplexF32), (abi::COMPLEX16, ComplexF64), (abi::COMPLEX32, ComplexF128),
    (abi::LOGICAL1, Logical8(One)), (abi::LOGICAL2, Logical16(One)), (abi::LOGICAL4, Logical32(One)),
    (abi::LOGICAL8, Logical64(One)), (abi::LOGICAL16, Logical128(One)),
    (abi::INTEGER, I32), (abi::LOGICAL, Logical32(One)), (abi::TWO_INTEGER, PairI32), (abi::CHARACTER, Char),
    (abi::REAL, F32), (abi::COMPLEX, ComplexF32), (abi::TWO_REAL, PairF32),
    (abi::DOUBLE_PRECISION, F64), (abi::DOUBLE_COMPLEX, ComplexF64), (abi::TWO_DOUBLE_PRECISION, PairF64),
    (abi::CXX_BOOL, Bool), (abi::CXX_FLOAT_COMPLEX, ComplexF32), (abi::CXX_DOUBLE_COMPLEX, ComplexF64),
    (abi::CXX_LONG_DOUBLE_COMPLEX, ComplexLongDouble),
];

/// The types that follow a default kind, with their layouts at 8 and 16 bytes. The first three follow the integer's.
const FOLLOWERS: [(Datatype, [Element; 2]); 9] = [
    (abi::INTEGER, [I64, I128]),
    (abi::LOGICAL, [Logical64(One), Logical128(One)]),
    (abi::TWO_INTEGER, [PairI64, PairI128]),
    (abi::REAL, [F64, F128]),
    (abi::COMPLEX, [ComplexF64, ComplexF128]),
    (abi::TWO_REAL, [PairF64, PairF128]),
    (abi::DOUBLE_PRECISION, [F64, F128]),
    (abi::DOUBLE_COMPLEX, [ComplexF64, ComplexF128]),
    (abi::TWO_DOUBLE_PRECISION, [PairF64, PairF128]),
];

fn name(datatype: Datatype) -> &'static str {
    let value = datatype.0 as i64;
    abi::groups::Datatypes::find(value).or(abi::groups::Markers::find(value)).map_or("", |constant| constant.name)
}

fn define(handle: Datatype, named_after: Datatype, native: Native, origin: Origin) {
    // Of two names for one type, the standard puts the older first.
    let older = abi::groups::Synonyms::find(named_after.0 as i64).map(|constant| constant.name);
    let common = Common::named(&format!("MPI_{}", older.unwrap_or(name(named_after))));
    let extras = Box::new(Extras { common, ..Extras::default() }).into();
    handle.define(native.word(), Object { extras, shape: Shape::predefined(native, origin) });
}

fn define_basic(handle: Datatype, named_after: Datatype, element: Element, (native, row): (Native, Row)) {
    define(handle, named_after, native, Origin::Named(Basic { handle, element, row }));
}

pub fn start() -> Result<()> {
    for &(handle, element) in C_TYPES {
        define_basic(handle, handle, element, (Native::borrowed(backend::word(name(handle))), Row::Own));
    }
    let _placeholders = backend::current().and_then(backend::Backend::hold_fast_datatypes);
    let first = fallback::first_row()?;
    for &(handle, element) in OTHER_TYPES {
        define_basic(handle, handle, element, fallback::resolve(Some(name(handle)), element, first)?);
    }
    for marker in [abi::LB, abi::UB] {
        define(marker, marker, Native::contiguous(0, abi::BYTE.native()?)?.committed()?, Origin::Marker(marker));
    }
    define_promoted()
}

/// Defines those handles of promoted units that the settings give a meaning.
fn define_promoted() -> Result<()> {
    let (integers, reals) = (kinds::integers().ok(), kinds::reals().ok().flatten());
    for (index, (usual, promoted)) in FOLLOWERS.into_iter().enumerate() {
        for (size, offset) in PROMOTION_OFFSETS.into_iter().enumerate() {
            let (handle, mut types) = (Datatype(usual.0 + offset), OTHER_TYPES.iter());
            let (like, element) = match (if index < 3 { integers } else { reals }, promoted.get(size)) {
                _ if handle.native().is_ok() => continue,
                (Some(Meaning::Native), _) => {
                    types.find(|known| known.0 == usual).map(|known| (Some(usual), known.1)).unwrap_or((None, Byte))
                }
                (Some(Meaning::Promoted), Some(&element)) => {
                    (types.find(|known| known.1 == element).map(|known| known.0), element)
                }
                _ => continue,
            };
            define_basic(handle, usual, element, fallback::resolve(like.map(name), element, fallback::first_row()?)?);
        }
    }
    Ok(())
}

/// The names of the Fortran and C++ datatypes that this row of the fallback table serves.
pub fn served_by(row: Row) -> impl Iterator<Item = &'static str> {
    let is_served = move |&handle: &Datatype| matches!(super::basic(handle), Ok(Some(basic)) if basic.row == row);
    OTHER_TYPES.iter().map(|&(handle, _)| handle).filter(is_served).map(name)
}

/// Takes note of a binary with new kinds or settings, loaded after `MPI_Init`.
pub fn follow_kinds() {
    if lifecycle::check_running().is_ok() {
        reduction::forget();
        // A handle that this leaves undefined raises its error when it is used.
        let _ = define_promoted();
    }
}

/// Why the handle `number` has no datatype, if it is one that a promoted unit uses.
pub fn why_unavailable(number: usize) -> Option<String> {
    let size = |&(usual, _): &(Datatype, _)| {
        Some((usual, PROMOTION_OFFSETS.iter().position(|offset| usual.0 + offset == number)?))
    };
    let (usual, size) = FOLLOWERS.iter().find_map(size)?;
    let name = name(usual);
    Some(match (size, kinds::reals()) {
        (2, Ok(Some(_))) => {
            format!("MPI_{name} is promoted to a kind that has neither 8 nor 16 bytes; use a sized datatype")
        }
        _ => format!(
            "MPI_{name} is ambiguous in a file that was compiled with promoted reals. Set MORPHMPI_REAL_KINDS=native if it \
             means the usual size, which is what a solver from a native MPI needs, or MORPHMPI_REAL_KINDS=promoted if \
             it means the promoted variables"
        ),
    })
}
