//! Converts the integers that may hold a constant.

use std::marker::PhantomData;

use super::table::{Binding, FOREIGN_ANY_TAG, SPECIAL_RANK_COUNT, get_state};
use crate::abi::{self, Constant, Named, groups};
use crate::hint::expect;

/// A kind of value that differs between the foreign ABI and the core. An invalid value stays invalid.
pub trait Converter {
    /// Whether MorphMPI's C binding stores it in 8 bytes.
    const IS_HANDLE: bool = false;

    /// Whether the foreign binding stores it in 8 bytes.
    #[inline(always)]
    fn is_wide(_: Binding) -> bool {
        false
    }

    fn to_core(binding: Binding, value: i64) -> i64;
    fn to_foreign(binding: Binding, value: i64) -> i64;
}

/// A value that is no constant in any ABI.
const INVALID: i64 = -1_000_000;

fn find_by_foreign_value(binding: Binding, constants: &'static [Constant], value: i64) -> Option<i64> {
    constants.iter().find(|constant| *binding.get_value(constant) == value).map(|constant| constant.value)
}

fn find_by_core_value<G: Named>(binding: Binding, value: i64) -> Option<i64> {
    binding.find_value(G::find(value)?)
}

/// Returns the foreign value of the limit `name`, such as `MAX_ERROR_STRING`.
pub fn get_limit(binding: Binding, name: &str) -> usize {
    let constant = groups::Limit::MEMBERS.iter().find(|constant| constant.name == name);
    *binding.get_value(constant.expect("the API table names a limit")) as usize
}

pub struct Rank;

#[inline(always)]
fn permute_rank(special_ranks: &[i32; SPECIAL_RANK_COUNT], rank: i64) -> i64 {
    let (rank, lowest_rank) = (i64::from(rank as i32), -(SPECIAL_RANK_COUNT as i64));
    if rank as u64 >= lowest_rank as u64 { special_ranks[(rank - lowest_rank) as usize].into() } else { rank }
}

impl Converter for Rank {
    #[inline(always)]
    fn to_core(_: Binding, rank: i64) -> i64 {
        permute_rank(&get_state().core_ranks, rank)
    }

    #[inline(always)]
    fn to_foreign(_: Binding, rank: i64) -> i64 {
        permute_rank(&get_state().foreign_ranks, rank)
    }
}

pub struct Tag;

impl Converter for Tag {
    /// Exchanges the two values of `MPI_ANY_TAG`.
    #[inline(always)]
    fn to_core(_: Binding, tag: i64) -> i64 {
        if expect(tag >= 0).is_some() {
            return tag;
        }
        match tag as i32 {
            FOREIGN_ANY_TAG => abi::ANY_TAG.into(),
            abi::ANY_TAG => FOREIGN_ANY_TAG.into(),
            _ => tag,
        }
    }

    fn to_foreign(binding: Binding, tag: i64) -> i64 {
        Self::to_core(binding, tag)
    }
}

/// One constant of the group `G`, or `MPI_UNDEFINED`.
pub struct Choice<G>(PhantomData<G>);

impl<G: Named> Converter for Choice<G> {
    fn to_core(binding: Binding, value: i64) -> i64 {
        find_by_foreign_value(binding, G::MEMBERS, value).unwrap_or_else(|| G::find(value).map_or(value, |_| INVALID))
    }

    fn to_foreign(binding: Binding, value: i64) -> i64 {
        find_by_core_value::<G>(binding, value).unwrap_or(value)
    }
}

/// Several constants of the group `G`, OR-ed.
pub struct Flags<G>(PhantomData<G>);

impl<G: Named> Converter for Flags<G> {
    fn to_core(binding: Binding, value: i64) -> i64 {
        let flags = G::MEMBERS.iter().filter(|flag| value & binding.get_value(flag) != 0);
        let (foreign, core) = flags.fold((0, 0), |sums, flag| (sums.0 | binding.get_value(flag), sums.1 | flag.value));
        if foreign == value { core } else { INVALID }
    }

    fn to_foreign(binding: Binding, value: i64) -> i64 {
        G::MEMBERS.iter().filter(|flag| value & flag.value != 0).map(|flag| binding.get_value(flag)).sum()
    }
}

/// A key that is not predefined keeps the core's number.
pub struct AttributeKey;

impl Converter for AttributeKey {
    /// MPICH's predefined keys differ between the languages, and a mixed program may pass either's.
    fn to_core(binding: Binding, key: i64) -> i64 {
        let find_key =
            |is_fortran| find_by_foreign_value(Binding { is_fortran, ..binding }, groups::Keyval::MEMBERS, key);
        find_key(false).or_else(|| find_key(true)).unwrap_or(key)
    }

    fn to_foreign(binding: Binding, key: i64) -> i64 {
        Choice::<groups::Keyval>::to_foreign(binding, key)
    }
}

/// The program's own classes and codes keep their distance from `MPI_ERR_LASTCODE`.
pub struct ErrorCode;

fn get_last_code_offset(binding: Binding) -> i64 {
    get_limit(binding, "ERR_LASTCODE") as i64 - i64::from(abi::ERR_LASTCODE)
}

impl Converter for ErrorCode {
    fn to_core(binding: Binding, code: i64) -> i64 {
        let shifted_code = code - get_last_code_offset(binding);
        match find_by_foreign_value(binding, groups::Class::MEMBERS, code) {
            Some(class) => class,
            None if shifted_code >= abi::ERR_LASTCODE.into() => shifted_code,
            None if groups::Class::find(code).is_some() || code >= abi::ERR_LASTCODE.into() => abi::ERR_UNKNOWN.into(),
            None => code,
        }
    }

    #[inline(never)]
    fn to_foreign(binding: Binding, code: i64) -> i64 {
        match groups::Class::find(code) {
            Some(class) => binding.find_value(class).unwrap_or_else(|| Self::to_foreign(binding, abi::ERR_ARG.into())),
            None if code >= abi::ERR_LASTCODE.into() => code + get_last_code_offset(binding),
            None => code,
        }
    }
}

#[cold]
#[inline(never)]
fn convert_error(binding: Binding, code: i32) -> i32 {
    ErrorCode::to_foreign(binding, code.into()) as i32
}

/// Returns the foreign code for the result of a call.
#[inline(always)]
pub fn convert_result(binding: Binding, code: i32) -> i32 {
    if code == abi::SUCCESS { code } else { convert_error(binding, code) }
}

/// # Safety
/// `ierror` must be valid, or null as `mpi_f08` allows.
#[inline(always)]
pub unsafe fn store_result(binding: Binding, code: i32, ierror: *mut i32) {
    if expect(!ierror.is_null()).is_some() {
        // SAFETY: the caller vouches for it.
        unsafe { ierror.write_unaligned(convert_result(binding, code)) };
    }
}

/// A block length of `MPI_Type_create_darray`, or `MPI_DISTRIBUTE_DFLT_DARG`.
pub struct DistributionArgument;

impl Converter for DistributionArgument {
    fn to_core(binding: Binding, length: i64) -> i64 {
        match length as i32 {
            abi::DISTRIBUTE_DFLT_DARG => abi::ESCAPED_BLOCK_LENGTH.into(),
            _ => Choice::<groups::DistributionArgument>::to_core(binding, length),
        }
    }

    fn to_foreign(binding: Binding, length: i64) -> i64 {
        match length as i32 {
            abi::ESCAPED_BLOCK_LENGTH => abi::DISTRIBUTE_DFLT_DARG.into(),
            _ => Choice::<groups::DistributionArgument>::to_foreign(binding, length),
        }
    }
}

/// The displacement of a file view, or `MPI_DISPLACEMENT_CURRENT`.
pub type Displacement = Choice<groups::FilePosition>;

/// `MPI_VERSION` or, with `INDEX` 1, `MPI_SUBVERSION`. Programs compare them with those of their header.
pub struct Version<const INDEX: usize>;

impl<const INDEX: usize> Converter for Version<INDEX> {
    fn to_core(_: Binding, _: i64) -> i64 {
        groups::Version::MEMBERS[INDEX].value
    }

    fn to_foreign(binding: Binding, _: i64) -> i64 {
        *binding.get_value(&groups::Version::MEMBERS[INDEX])
    }
}
