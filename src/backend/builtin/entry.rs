//! Turns a Rust function of checked arguments into an entry point with MPI's C signature.

use std::ffi::{CStr, c_char, c_int};

use super::error::{Failure, Result};
use crate::abi;

/// A parameter, and what C passes for it.
pub trait Argument: Sized {
    type Raw;

    /// # Safety
    /// `raw` must be what the standard asks for in this place of the call, and the result must not outlive the call.
    unsafe fn from_raw(raw: Self::Raw) -> Result<Self>;
}

/// Declares how a kind of argument is made.
macro_rules! argument {
    (impl [$($generics:tt)*] $kind:ty, |$raw:ident: $native:ty| $made:expr) => {
        impl<$($generics)*> $crate::backend::builtin::entry::Argument for $kind {
            type Raw = $native;

            #[inline(always)]
            unsafe fn from_raw($raw: $native) -> $crate::backend::builtin::error::Result<Self> {
                $made
            }
        }
    };
    ($kind:ty, $($conversion:tt)*) => {
        $crate::backend::builtin::entry::argument!(impl [] $kind, $($conversion)*);
    };
}
pub(super) use argument;

/// Declares that a kind of function pointer arrives as an address.
macro_rules! callbacks {
    ($($kind:ty),*) => {$(
        $crate::backend::builtin::entry::argument!($kind, |address: usize| {
            // SAFETY: the core passes a function of its own, with the standard's signature.
            Ok(unsafe { std::mem::transmute::<*const (), $kind>(std::ptr::with_exposed_provenance(address)) })
        });
    )*};
}
pub(super) use callbacks;

argument!(i32, |value: c_int| Ok(value));
argument!(bool, |flag: c_int| Ok(flag != 0));
argument!(i64, |value: i64| Ok(value));
argument!(isize, |displacement: i64| Ok(displacement as isize));
argument!(usize, |count: c_int| natural(count, abi::ERR_COUNT));
argument!(impl [T] &mut T, |place: *mut T| {
    // SAFETY: the core passes the address of a variable of its own.
    Ok(unsafe { &mut *place })
});
argument!(&CStr, |text: *const c_char| {
    // SAFETY: the core passes a C string.
    Ok(unsafe { CStr::from_ptr(text) })
});

/// An argument that the engine has no use for.
pub struct Unused<Raw>(std::marker::PhantomData<Raw>);

argument!(impl [Raw] Unused<Raw>, |_raw: Raw| Ok(Self(std::marker::PhantomData)));

/// Refuses a negative number with `class`.
#[inline(always)]
pub fn natural(value: i32, class: i32) -> Result<usize> {
    usize::try_from(value).map_err(|_| Failure::negative(class, value))
}

/// Keeps a rare case's code, and its registers, out of an entry point.
#[inline(never)]
pub fn out_of_line<T>(case: impl FnOnce() -> T) -> T {
    case()
}

/// The integer of a call's ordinary or large form.
pub trait Count: Copy + Into<i64> {
    #[inline(always)]
    fn natural(self) -> Result<usize> {
        let count = self.into();
        usize::try_from(count).map_err(|_| Failure::negative(abi::ERR_COUNT, count.max(i32::MIN.into()) as i32))
    }
}

impl Count for i32 {}
impl Count for i64 {}

/// A function that can serve as an entry point.
pub trait Entry<Arguments> {
    type Native;

    fn entry(self) -> Self::Native;
}

/// A function whose last parameter, a request, is optional.
pub trait Blocking<Arguments> {
    type Native;

    /// The entry point that takes no request.
    fn blocking(self) -> Self::Native;
}

/// The one value of a function item, which a C function pointer has no room to carry.
#[inline(always)]
fn conjure<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0, "an entry point must capture nothing") };
    // SAFETY: `F` has no bytes, and a value of it was given to `entry` or `blocking`.
    unsafe { std::ptr::dangling::<F>().read() }
}

macro_rules! adapter {
    ($adapter:ident::$method:ident, ($($name:ident),*) $(, $last:ty = $given:expr)?) => {
        #[allow(non_snake_case, unused_unsafe, clippy::redundant_closure_call)]
        impl<Function, $($name: Argument),*> $adapter<($($name,)*)> for Function
        where
            Function: Fn($($name,)* $($last)?) -> Result<()> + Copy,
        {
            type Native = unsafe extern "C" fn($($name::Raw),*) -> c_int;

            fn $method(self) -> Self::Native {
                unsafe extern "C" fn native<Function, $($name: Argument),*>($($name: $name::Raw),*) -> c_int
                where
                    Function: Fn($($name,)* $($last)?) -> Result<()> + Copy,
                {
                    // SAFETY: an entry point's caller passes what the standard asks for.
                    let result = (|| conjure::<Function>()($(unsafe { $name::from_raw($name) }?,)* $($given)?))();
                    result.map_or_else(Failure::class, |()| abi::SUCCESS)
                }
                native::<Function, $($name),*>
            }
        }
    };
}

macro_rules! adapters {
    ($($first:ident $(, $rest:ident)*)?) => {
        adapter!(Entry::entry, ($($first $(, $rest)*)?));
        adapter!(Blocking::blocking, ($($first $(, $rest)*)?), super::request::Start<'static> = None);
        $(adapters!($($rest),*);)?
    };
}
adapters!(A, B, C, D, E, F, G, H, I, J, K, L, M);

/// Defines a chapter's `install`, which puts its functions in the table. A function serves the entry of its own name
/// unless another is given, and `name / other` is a collective's blocking and non-blocking form.
macro_rules! entries {
    ($($name:ident $(/ $starting:ident)? $(= $function:expr)?),* $(,)?) => {
        pub fn install(calls: &mut $crate::backend::Calls) {
            use $crate::backend::builtin::entry::*;
            $(entries!(@one calls, $name $(/ $starting)? $(= $function)?);)*
        }
    };
    (@one $calls:ident, $name:ident) => { $calls.$name = $name.entry() };
    (@one $calls:ident, $name:ident = $function:expr) => { $calls.$name = $function.entry() };
    (@one $calls:ident, $name:ident / $starting:ident = $function:expr) => {
        ($calls.$name, $calls.$starting) = ($function.blocking(), $function.entry())
    };
    (@one $calls:ident, $name:ident / $starting:ident) => {
        ($calls.$name, $calls.$starting) = ($name.blocking(), $name.entry())
    };
}
pub(super) use entries;
