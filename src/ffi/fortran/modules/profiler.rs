//! Passes a module's call to a profiler, whose routine takes its buffers in another convention.

use std::ffi::{c_int, c_uint, c_void};

use super::descriptor::{Convention, Descriptor, Layout};
use super::entries::PLANS;
use super::indirect_call::call_with_words;
use super::staging::serve;
use crate::abi;
use crate::core::errors::handlers;

/// The `type` of gfortran's descriptor for a derived type.
const GNU_DERIVED_TYPE: u8 = 5;

/// gfortran's descriptor of the single byte at `address`, for a buffer of which nothing more is known.
fn describe_address(address: *mut c_void) -> Vec<isize> {
    vec![address as isize, 0, 1, isize::from_ne_bytes([0, 0, 0, 0, 0, GNU_DERIVED_TYPE, 0, 0]), 1]
}

fn gnu(descriptor: Descriptor) -> Vec<isize> {
    let element = descriptor.element() as isize;
    // Strides count in spans, and those of a component need not be whole elements.
    let is_whole = element > 0 && descriptor.dimensions().all(|dimension| dimension.stride % element == 0);
    let span = if is_whole { element } else { 1 };
    let of_type = match descriptor.type_code() {
        code @ 1..=4 => code,
        5 => 6,
        _ => GNU_DERIVED_TYPE,
    };
    let rank_and_type = isize::from_ne_bytes([0, 0, 0, 0, descriptor.dimensions().count() as u8, of_type, 0, 0]);
    let offset =
        descriptor.dimensions().fold(0_isize, |offset, dimension| offset.wrapping_sub(dimension.stride / span));
    let bounds = descriptor.dimensions().flat_map(|dimension| [dimension.stride / span, 1, dimension.extent]);
    [descriptor.base() as isize, offset, element, rank_and_type, span].into_iter().chain(bounds).collect()
}

fn intel(descriptor: Descriptor) -> Vec<isize> {
    const DEFINED: isize = 1;
    let (element, rank) = (descriptor.element() as isize, descriptor.dimensions().count() as isize);
    let bounds = descriptor.dimensions().flat_map(|dimension| [dimension.extent, dimension.stride, 1]);
    [descriptor.base() as isize, element, 0, DEFINED, rank, 0].into_iter().chain(bounds).collect()
}

/// Calls a profiler's `MPI_Isend_f08ts` or the like. The standard has it written without `BIND(C)`, so it takes the
/// compiler's own descriptors. `buffer_mask` has a bit for each of the `count` arguments that is a buffer.
#[unsafe(no_mangle)]
unsafe extern "C" fn morphmpi_call_profiler(
    profiler: *const (),
    convention: Convention,
    buffer_mask: c_uint,
    arguments: *mut *mut c_void,
    count: usize,
) {
    // SAFETY: the facade passes an array of that length.
    let words = unsafe { std::slice::from_raw_parts_mut(arguments, count) };
    let mut converted = Vec::new();
    for (_, word) in words.iter_mut().enumerate().filter(|(index, _)| buffer_mask >> index & 1 == 1) {
        // SAFETY: the module's interface passes a buffer of that convention there.
        let mut own = match unsafe { Descriptor::new(convention, *word) } {
            None if convention == Convention::Address => describe_address(*word),
            None => handlers::fatal(
                "a profiler's routines with buffers need gfortran, flang or Intel Fortran",
                abi::ERR_BUFFER,
            ),
            Some(descriptor) if descriptor.layout == Layout::GnuCfi => gnu(descriptor),
            Some(descriptor) if descriptor.layout == Layout::IntelCfi => intel(descriptor),
            Some(_) => continue,
        };
        *word = own.as_mut_ptr().cast();
        converted.push(own);
    }
    // SAFETY: the profiler has the standard's arguments.
    unsafe { call_with_words(profiler, words) }
}

/// Calls a profiler's `MPI_Isend` or the like, which takes addresses, with the `count` arguments of a call of `use mpi`.
#[unsafe(no_mangle)]
unsafe extern "C" fn morphmpi_stage_for_profiler(
    profiler: *const (),
    convention: Convention,
    plan_index: usize,
    width: c_int,
    arguments: *mut *mut c_void,
    count: usize,
) {
    let serve = if width == 4 { serve::<i32> } else { serve::<i64> };
    // SAFETY: the facade passes the arguments of the plan's call, and the profiler's routine of that name.
    unsafe { serve(&PLANS[plan_index], convention, profiler, std::slice::from_raw_parts_mut(arguments, count)) }
}
