//! Handles as integers (MPI 5.0, "Transfer of Handles" and "Handle Serialization"). The number stays the same.

use super::args::{Form, Value};
use crate::abi::Handle;

/// `MPI_*_c2f` and `MPI_*_toint`.
pub fn to_int<H: Handle>(handle: H) -> i64 {
    // A garbage handle must not turn into a live one.
    i32::try_from(handle.number()).unwrap_or(-1).into()
}

/// `MPI_*_f2c` and `MPI_*_fromint`.
pub fn from_int<H: Handle>(number: i64) -> H {
    H::load(number, Form::C)
}
