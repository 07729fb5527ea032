//! Converts the constants that a call returns inside other data.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::convert::{AttributeKey, Choice, Converter, DistributionArgument, ErrorCode};
use super::table::Binding;
use crate::abi::{self, Datatype, Named, groups};
use crate::core::datatype;

/// # Safety
/// `first` must hold `count` integers.
unsafe fn convert_in_place<C: Converter>(binding: Binding, first: *mut i32, count: i64) {
    for entry in (0..count).map(|index| first.wrapping_add(index as usize)) {
        // SAFETY: the caller vouches for it.
        unsafe { entry.write_unaligned(C::to_foreign(binding, entry.read_unaligned().into()) as i32) };
    }
}

/// Converts the value of a predefined attribute, which C gets by address. In Fortran, `is_wide` gives its width.
///
/// # Safety
/// `attribute` and `flag` must be the outputs of a call that has succeeded in getting the attribute `foreign_key`.
pub unsafe fn convert_attribute(binding: Binding, foreign_key: i64, attribute: usize, is_wide: bool, flag: usize) {
    static LAST_USED_CODE: AtomicI32 = AtomicI32::new(0);
    let constants = match AttributeKey::to_core(binding, foreign_key) as i32 {
        abi::HOST | abi::IO => groups::SpecialRank::MEMBERS,
        abi::WIN_CREATE_FLAVOR => groups::Flavor::MEMBERS,
        abi::WIN_MODEL => groups::Model::MEMBERS,
        abi::LASTUSEDCODE => &[],
        _ => return,
    };
    // SAFETY: the caller vouches for both outputs, and each of these attributes is an `int`.
    unsafe {
        if (flag as *const i32).read_unaligned() == 0 {
            return;
        }
        let address = if binding.is_fortran { attribute } else { (attribute as *const usize).read_unaligned() };
        let core_value = i64::from((address as *const i32).read_unaligned());
        let foreign_address: *const i32 = match constants.iter().find(|constant| constant.value == core_value) {
            Some(constant) => std::ptr::from_ref(binding.get_value(constant)).cast(),
            None if constants.is_empty() => {
                LAST_USED_CODE.store(ErrorCode::to_foreign(binding, core_value) as i32, Relaxed);
                LAST_USED_CODE.as_ptr()
            }
            None => return,
        };
        match (binding.is_fortran, is_wide) {
            (false, _) => (attribute as *mut *const i32).write_unaligned(foreign_address),
            (true, true) => (attribute as *mut i64).write_unaligned(foreign_address.read().into()),
            (true, false) => (attribute as *mut i32).write_unaligned(foreign_address.read()),
        }
    }
}

/// Converts the order and the distributions among the integers that made a subarray or a distributed array.
///
/// # Safety
/// `MPI_Type_get_contents` must have stored the integers of `decoded_type` at `integers`.
pub unsafe fn convert_contents(binding: Binding, decoded_type: Datatype, integers: *mut i32) {
    let Ok((integer_count, .., combiner)) = datatype::large_envelope(decoded_type) else { return };
    let get_tail = |length: i64| integers.wrapping_add((integer_count - length) as usize);
    // SAFETY: both end with the order. Before it, a darray has its distributions, their arguments and the process grid.
    unsafe {
        if let abi::COMBINER_SUBARRAY | abi::COMBINER_DARRAY = combiner as i32 {
            convert_in_place::<Choice<groups::Order>>(binding, get_tail(1), 1);
        }
        if combiner == abi::COMBINER_DARRAY.into() {
            let ndims = integers.add(2).read_unaligned().into();
            convert_in_place::<Choice<groups::Distribution>>(binding, get_tail(1 + 3 * ndims), ndims);
            convert_in_place::<DistributionArgument>(binding, get_tail(1 + 2 * ndims), ndims);
        }
    }
}

/// Converts the error codes of a spawn. Only its root knows `process_count`; elsewhere a failure's code
/// stays the core's.
///
/// # Safety
/// `codes` must be null or hold `process_count` integers.
pub unsafe fn convert_error_codes(binding: Binding, codes: *mut i32, process_count: i64) {
    if !codes.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { convert_in_place::<ErrorCode>(binding, codes, process_count) };
    }
}
