//! Typed views of the application's arguments, the same for every language and integer width.
//!
//! Making a view is unsafe: its maker promises that the memory is what the standard asks of that argument, for the
//! length of the call. Using it is then safe.

mod place;
mod status;
mod strings;
mod text;
mod value;

use std::ffi::c_void;
use std::sync::OnceLock;

pub use place::{Array, Place, Slice};
pub use status::Status;
pub use strings::Strings;
pub use text::{Str, Text};
pub use value::{Attribute, Index, ShortAint, Value};

/// How an integer is stored, and by which language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    /// 8 bytes, not 4.
    pub wide: bool,
    pub fortran: bool,
}

/// An integer type of the application's.
pub trait Integer: Copy + From<i32> {}
impl Integer for i32 {}
impl Integer for i64 {}

impl Form {
    pub const C: Self = Self::c::<i32>();

    pub const fn c<I: Integer>() -> Self {
        Self { wide: size_of::<I>() == 8, fortran: false }
    }

    pub const fn fortran<I: Integer>() -> Self {
        Self { fortran: true, ..Self::c::<I>() }
    }

    const fn packed(self) -> u8 {
        self.wide as u8 | (self.fortran as u8) << 1
    }

    const fn width(self) -> usize {
        if self.wide { 8 } else { 4 }
    }
}

/// The address of data that MPI moves, with C's values for the sentinels.
#[derive(Clone, Copy, PartialEq)]
pub struct Buffer(pub *mut c_void);

impl Buffer {
    pub const BOTTOM: Self = Self(std::ptr::null_mut());
    pub const IN_PLACE: Self = Self(std::ptr::without_provenance_mut(1));
    pub const AUTOMATIC: Self = Self(std::ptr::without_provenance_mut(2));
}

/// C's values of `MPI_UNWEIGHTED` and `MPI_WEIGHTS_EMPTY`.
pub const UNWEIGHTED: usize = 10;
pub const WEIGHTS_EMPTY: usize = 11;

/// A function of the application's, and the convention in which to call it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Callback {
    pub address: usize,
    pub form: Form,
    /// Whether the function of an operation takes the address of each buffer by address.
    pub indirect: bool,
}

/// Calls a function that was compiled for another ABI, given the arguments of [`Callback::call`].
pub static CALLBACK_ADAPTER: OnceLock<unsafe fn(Callback, [usize; 7]) -> i32> = OnceLock::new();

impl Callback {
    /// An address with a bit from this one up is called through [`CALLBACK_ADAPTER`], which gives those bits a meaning.
    pub const ADAPTER_SHIFT: u32 = 57;
    /// The addresses that stand for the predefined `MPI_*NULL_*_FN` and `MPI_*DUP_FN`.
    pub const NULL: usize = 0;
    pub const DUP: usize = 1;

    /// # Safety
    /// `address` must be a predefined one, or that of a function of the type that the standard gives the argument.
    pub unsafe fn new(address: usize, form: Form) -> Self {
        Self { address, form, indirect: false }
    }

    /// Calls the function with `arguments`, each an address or, in C, a value. The result means something only if
    /// the function returns an `int`.
    ///
    /// # Safety
    /// The arguments must be those of the function's type, and the address not a predefined one.
    pub unsafe fn call<const N: usize>(self, arguments: [usize; N]) -> i32 {
        let mut words = [0; 7];
        words[..N].copy_from_slice(&arguments);
        if self.address >> Self::ADAPTER_SHIFT != 0
            && let Some(adapter) = CALLBACK_ADAPTER.get()
        {
            // SAFETY: the caller vouches for the arguments.
            return unsafe { adapter(self, words) };
        }
        let [a, b, c, d, e, f, g] = words;
        // SAFETY: C's convention passes each integer or address in one register or slot, and ignores surplus ones.
        unsafe {
            let function: unsafe extern "C" fn(usize, usize, usize, usize, usize, usize, usize) -> i32 =
                std::mem::transmute(self.address);
            function(a, b, c, d, e, f, g)
        }
    }
}

/// An integer that a callback takes by address. Its low half serves a callback of the narrower width.
pub struct Variable(std::cell::Cell<i64>);

impl Variable {
    pub fn new(value: i64) -> Self {
        Self(value.into())
    }

    pub fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }

    pub fn get(&self, wide: bool) -> i64 {
        if wide { self.0.get() } else { self.0.get() as i32 as i64 }
    }
}
