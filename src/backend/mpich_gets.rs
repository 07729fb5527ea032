//! A correction to MPICH 4.0's `MPI_Rget`.
//!
//! With a derived datatype at the origin, its request completes before the data is unpacked there. A local flush waits
//! for that too, and is allowed wherever `MPI_Rget` is.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use super::{Calls, Word, calls};

type Call = unsafe extern "C" fn(*mut c_void, c_int, Word, c_int, i64, c_int, Word, Word, *mut Word) -> c_int;

static PLAIN: OnceLock<Call> = OnceLock::new();

pub fn correct(table: &mut Calls) {
    PLAIN.get_or_init(|| table.rget);
    table.rget = corrected;
}

unsafe extern "C" fn corrected(
    origin: *mut c_void,
    count: c_int,
    datatype: Word,
    rank: c_int,
    displacement: i64,
    target_count: c_int,
    target_type: Word,
    window: Word,
    request: *mut Word,
) -> c_int {
    let plain = PLAIN.get().expect("`correct` set it");
    // The top two bits of an MPICH handle say how it is stored.
    let is_predefined = (datatype as u32) >> 30 == 1;
    // SAFETY: the arguments are the call's own.
    unsafe {
        let code = plain(origin, count, datatype, rank, displacement, target_count, target_type, window, request);
        if code != 0 || is_predefined || rank < 0 { code } else { (calls().win_flush_local)(rank, window) }
    }
}
