//! The entry points of `mpif.h`, in each compiler's mangling.
//!
//! A unit that includes `mpif.h` calls the same names whatever its default integer, so the program's width decides.

use std::ffi::c_void;

use super::{calls, sentinels};
use crate::core::errors::handlers::fatal;
use crate::core::kinds::{self, Width};

#[cold]
#[inline(never)]
fn stop_on_width_error() -> ! {
    fatal(&kinds::describe_width_error(), 1)
}

macro_rules! entry_point {
    ($name:ident<$integer:ident>($($param:ident: $type:ty,)*) -> $result:ty $(where $sieve:ident passes $probe:ident)? { $($body:tt)* }) => { paste::paste! {
        #[unsafe(no_mangle)]
        #[inline(never)]
        unsafe extern "C" fn [<morphmpi_ $name _>]($($param: $type),*) -> $result {
            #[inline(never)]
            unsafe extern "C" fn wide($($param: $type),*) -> $result {
                type $integer = i64;
                // The functions, such as MPI_WTIME, have no default integers.
                if size_of::<$result>() == 0 && !kinds::is_width(Width::Wide) {
                    stop_on_width_error();
                }
                // SAFETY: the caller keeps the standard's rules, and all of its integers have this width.
                unsafe { $($body)* }
            }

            type $integer = i32;
            // The test for sentinels, which the call needs anyway, usually tells the width too.
            let is_narrow = $(sentinels::$sieve.passes($probe) ||)? kinds::is_width(Width::Narrow);
            // SAFETY: as above.
            unsafe { if is_narrow { $($body)* } else { wide($($param),*) } }
        }

        entry_point!(@alias [<morphmpi_ $name __>] = [<morphmpi_ $name _>]($($param: $type),*) -> $result);
        entry_point!(@alias [<morphmpi_ $name>] = [<morphmpi_ $name _>]($($param: $type),*) -> $result);
        entry_point!(@alias [<MORPHMPI_ $name:upper>] = [<morphmpi_ $name _>]($($param: $type),*) -> $result);
        entry_point!(@alias [<MORPHMPI_ $name:upper _>] = [<morphmpi_ $name _>]($($param: $type),*) -> $result);
    }};
    (@alias $alias:ident = $target:ident($($param:ident: $type:ty),*) -> $result:ty) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $alias($($param: $type),*) -> $result {
            // SAFETY: it is the same routine.
            unsafe { $target($($param),*) }
        }
    };
}

generated!("mpif_entries.rs");
