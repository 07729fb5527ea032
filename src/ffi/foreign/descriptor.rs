//! Turns the array descriptors that reach MPICH's `mpi_f08` into C descriptors, which MorphMPI's modules take.
//!
//! Its procedures are not `BIND(C)`, and have the same symbols whichever compiler built the program.

use std::ffi::c_void;

use super::table::{Binding, Sentinel};
use crate::abi;
use crate::core::errors::handlers;
use crate::ffi::fortran::Descriptor;

const MAX_RANK: usize = 15;

/// gfortran's `CFI_cdesc_t`.
#[repr(C)]
pub struct CDescriptor {
    base: *mut c_void,
    element_size: isize,
    version: i32,
    rank: u8,
    attribute: u8,
    /// Zero is no type, so the datatype is not compared with it. The program's own MPI does not do so either.
    type_code: i16,
    /// The lower bound, the extent and the stride in bytes.
    dimensions: [[isize; 3]; MAX_RANK],
}

impl CDescriptor {
    /// # Safety
    /// `native` must be the descriptor of an assumed-rank argument, made by gfortran 8 or later, flang or
    /// Intel Fortran.
    #[inline(never)]
    pub unsafe fn new<const N: usize>(binding: Binding, native: *const c_void, sentinels: [Sentinel; N]) -> Self {
        // SAFETY: every descriptor starts with the base address.
        let native_base = unsafe { native.cast::<usize>().read() };
        let base = binding.convert_address(native_base, sentinels) as *mut c_void;
        let mut descriptor =
            Self { base, element_size: 1, version: 1, rank: 0, attribute: 0, type_code: 0, dimensions: [[0; _]; _] };
        // The rest of the descriptor of an array that is not allocated is undefined.
        if base.is_null() || base as usize != native_base {
            return descriptor;
        }
        // SAFETY: the caller's promise covers it, and the array is allocated.
        let native = unsafe { Descriptor::detect_native(native) };
        descriptor.element_size = native.element() as isize;
        for (slot, dimension) in descriptor.dimensions.iter_mut().zip(native.dimensions()) {
            *slot = [0, dimension.extent, dimension.stride];
            descriptor.rank += 1;
        }
        descriptor
    }

    /// Returns the address of the first element, or the core's value for a sentinel.
    pub fn get_base(&self) -> *mut c_void {
        self.base
    }

    /// The same for a call that cannot take an array section.
    pub fn get_contiguous_base(&self, call_name: &str) -> *mut c_void {
        let mut expected_stride = self.element_size;
        for &[_, extent, stride] in &self.dimensions[..self.rank.into()] {
            if extent != 1 && stride != expected_stride {
                let message = format!("MPI_{call_name}: a buffer is an array section; pass a contiguous copy");
                handlers::fatal(&message, abi::ERR_BUFFER);
            }
            expected_stride *= extent;
        }
        self.base
    }

    pub fn get_address(&mut self) -> *mut c_void {
        std::ptr::from_mut(self).cast()
    }
}
