//! Calls a Fortran routine whose number of arguments is known only at run time.

use std::ffi::c_void;

type Word = *mut c_void;

/// # Safety
/// `target` must be a subroutine that takes `words`, and these at most 14.
pub unsafe fn call_with_words(target: *const (), words: &[Word]) {
    macro_rules! dispatch {
        () => {
            unreachable!("no routine with a buffer has {} arguments", words.len())
        };
        ($first:ident $($others:ident)*) => {
            if let &[$first, $($others),*] = words {
                type Routine = unsafe extern "C" fn(Word $(, dispatch!(@word $others))*);
                // SAFETY: the caller's promise covers it.
                unsafe { std::mem::transmute::<*const (), Routine>(target)($first, $($others),*) }
            } else {
                dispatch!($($others)*)
            }
        };
        (@word $name:ident) => {
            Word
        };
    }
    dispatch!(a b c d e f g h i j k l m n)
}
