//! The variables that Fortran passes for `MPI_IN_PLACE` and its like, which mean something by their address alone.
//!
//! Each is a `BIND(C)` common block in the application and a static here. The linker gives both one address, in
//! plugins too, as long as the static is not all zeros, is as aligned as any compiler asks, and is not bound to this
//! library. The two spellings have a block each, so that one unit can use both.

use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::ptr::{null_mut, without_provenance_mut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::core::args::{Buffer, Callback, UNWEIGHTED, WEIGHTS_EMPTY};
use crate::core::kinds::{self, Width};
use crate::hint::{expect, not_null};

/// The application pads each block to this size, at any integer width: the linker warns of a difference.
#[repr(C, align(64))]
struct Block(UnsafeCell<[u8; 128]>);

// SAFETY: the library never reads or writes a block.
unsafe impl Sync for Block {}

macro_rules! blocks {
    ($($name:ident),*) => {$(
        #[unsafe(no_mangle)]
        #[allow(non_upper_case_globals)]
        static $name: Block = Block(UnsafeCell::new({
            let mut bytes = [0; 128];
            bytes[127] = 1;
            bytes
        }));
    )*};
}

/// The addresses of a sentinel in the two spellings.
macro_rules! both {
    ($name:ident) => {
        paste::paste!([[<morphmpi_std_ $name>].0.get() as usize, [<morphmpi_own_ $name>].0.get() as usize])
    };
}

macro_rules! sentinels {
    ($($name:ident),*) => { paste::paste! { blocks!($([<morphmpi_std_ $name>], [<morphmpi_own_ $name>]),*); } };
}

sentinels!(bottom, in_place, buffer_automatic, status_ignore, statuses_ignore, unweighted, weights_empty);
sentinels!(errcodes_ignore, argv_null, argvs_null, dup_fn, null_fn);
blocks!(morphmpi_f08_status_ignore, morphmpi_f08_statuses_ignore);

/// The bits that no sentinel of one kind has in its address. Nearly every other address has one of them, so one test
/// stands for a comparison with each sentinel. With no bits, it leaves every address to those comparisons.
pub struct Sieve(AtomicUsize);

pub static BUFFERS: Sieve = Sieve(AtomicUsize::new(0));
pub static STATUSES: Sieve = Sieve(AtomicUsize::new(0));

impl Sieve {
    /// True only if `address` is no sentinel, and the program's routines of `mpif.h` take 4-byte integers.
    #[inline(always)]
    pub fn passes<T>(&self, address: *mut T) -> bool {
        // SAFETY: see `set_sieves`. The compiler would keep an atomic load apart from the test.
        expect(address as usize & unsafe { self.0.as_ptr().read() } != 0).is_some()
    }

    fn set(&self, sentinels: impl IntoIterator<Item = usize>) {
        let bits = !sentinels.into_iter().fold(0, |all, address| all | address);
        let bits = if kinds::is_width(Width::Narrow) { bits } else { 0 };
        if self.0.load(Relaxed) != bits {
            self.0.store(bits, Relaxed);
        }
    }
}

/// Follows the program's kinds. A sieve changes only as the first Fortran unit is loaded, or one of another width.
pub fn set_sieves() {
    let f08 = [&morphmpi_f08_status_ignore, &morphmpi_f08_statuses_ignore].map(|block| block.0.get() as usize);
    BUFFERS.set([both!(bottom), both!(in_place)].concat());
    STATUSES.set([both!(status_ignore), both!(statuses_ignore), f08].concat());
}

#[inline(always)]
fn is<T>(address: *mut T, [standard, own]: [usize; 2]) -> bool {
    expect(address as usize != standard).is_none() || expect(address as usize != own).is_none()
}

/// `IN_PLACE` says whether the call allows that sentinel; the others need not look for it.
#[inline(always)]
pub fn buffer<const IN_PLACE: bool>(address: *mut c_void) -> Buffer {
    match address {
        _ if BUFFERS.passes(address) => Buffer(address),
        _ if IN_PLACE && is(address, both!(in_place)) => Buffer::IN_PLACE,
        _ if is(address, both!(bottom)) => Buffer::BOTTOM,
        _ => Buffer(address),
    }
}

#[inline(always)]
fn is_status_ignore<I>(address: *mut I) -> bool {
    let [standard, own] = both!(status_ignore);
    is(address, [standard, morphmpi_f08_status_ignore.0.get() as usize]) || address as usize == own
}

#[inline(always)]
pub fn status<I>(address: *mut I) -> *mut I {
    match address {
        // SAFETY: an address that passes has a bit set.
        _ if STATUSES.passes(address) => unsafe { not_null(address) },
        _ if is_status_ignore(address) => null_mut(),
        _ => address,
    }
}

/// Programs pass either sentinel for an array, and only one status fits in a block.
#[inline(always)]
pub fn statuses<I>(address: *mut I) -> *mut I {
    let is_f08 = || std::ptr::addr_eq(address, morphmpi_f08_statuses_ignore.0.get());
    let is_ignore = || is(address, both!(statuses_ignore)) || is_f08() || is_status_ignore(address);
    if !STATUSES.passes(address) && is_ignore() { null_mut() } else { address }
}

pub fn weights<I>(address: *mut I) -> *mut I {
    match address {
        _ if is(address, both!(unweighted)) => without_provenance_mut(UNWEIGHTED),
        _ if is(address, both!(weights_empty)) => without_provenance_mut(WEIGHTS_EMPTY),
        _ => address,
    }
}

pub fn attached(address: *mut c_void) -> Buffer {
    if is(address, both!(buffer_automatic)) { Buffer::AUTOMATIC } else { Buffer(address) }
}

pub fn arguments(address: *mut c_void) -> *mut c_void {
    if is(address, both!(argv_null)) || is(address, both!(argvs_null)) { null_mut() } else { address }
}

pub fn error_codes<I>(address: *mut I) -> *mut I {
    if is(address, both!(errcodes_ignore)) { null_mut() } else { address }
}

/// A callback, or C's constant for a predefined one that `mpif.h` declares as a variable.
pub fn procedure(address: *mut c_void) -> usize {
    let within = |blocks: [usize; 2]| {
        blocks.iter().any(|&block| (block..block + size_of::<Block>()).contains(&(address as usize)))
    };
    match address {
        _ if within(both!(dup_fn)) => Callback::DUP,
        _ if within(both!(null_fn)) => Callback::NULL,
        _ => address as usize,
    }
}
