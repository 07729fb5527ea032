//! The table of a backend's entry points: MPI's C signatures, with handles as [`Word`]s.

use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};
use std::mem::transmute;

use morphmpi_loader::Library;

use super::Word;

/// What an entry point that the backend lacks returns. No MPI has negative error codes.
pub const MISSING: c_int = c_int::MIN;

/// What a workaround returns for a call that it cannot correct. [`take_refusal`] gives the cause.
pub const REFUSED: c_int = MISSING + 1;

thread_local! {
    static REFUSAL: Cell<String> = const { Cell::new(String::new()) };
}

pub(super) fn record_refusal(cause: String) -> c_int {
    REFUSAL.set(cause);
    REFUSED
}

pub fn take_refusal() -> String {
    REFUSAL.take()
}

// It must have one address.
#[inline(never)]
extern "C" fn missing() -> c_int {
    MISSING
}

/// Whether the backend has the call at `entry` of its table.
pub fn has(entry: *const ()) -> bool {
    entry != missing as *const ()
}

macro_rules! table {
    ($($name:ident $symbol:literal ($($param:ident: $type:ty),*);)*) => {
        pub struct Calls {
            $(pub $name: unsafe extern "C" fn($($param: $type),*) -> c_int,)*
        }

        #[allow(clippy::missing_transmute_annotations)]
        impl Calls {
            pub const NONE: Self = Self {
                // SAFETY: in C's calling convention the caller removes the arguments, so a function may ignore them.
                $($name: unsafe { transmute(missing as *const ()) },)*
            };

            /// The entry points that `library` exports.
            pub fn of(library: &Library) -> Self {
                let find = |symbol| library.symbol(symbol).map_or(missing as *const (), |found| found.as_ptr().cast());
                // SAFETY: the standard gives each of these names this signature.
                Self { $($name: unsafe { transmute(find($symbol)) },)* }
            }
        }
    };
}

generated!("native_table.rs");
