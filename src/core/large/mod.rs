//! Counts above the backend's `int`. A call with one is made again, with fewer items of a larger datatype.

mod blocks;

pub use blocks::Blocks;

use super::args::{Array, Buffer};
use super::convert::kind::narrow;
use super::errors::{Error, Result};
use super::table::{Held, Tabled};
use super::{datatype, forward, kinds};
use crate::abi::{self, Datatype};
use crate::backend::{self, Word, calls};

/// The compiler drops this test for a caller whose integers have 4 bytes.
#[inline(always)]
pub fn exceeds(count: i64) -> bool {
    i32::try_from(count).is_err()
}

/// `length` is asked only for an array that could hold such a value. A bad array is left for the call to refuse.
pub fn any_exceeds(values: Array<i64>, length: impl FnOnce() -> Result<i64>) -> bool {
    values.is_wide() && length().and_then(|length| values.take(length)).is_ok_and(|values| values.iter().any(exceeds))
}

/// Refuses a large count whose last item lies in no memory of the process's. With 8-byte default integers, such a
/// count is usually an `INTEGER*4` that was read together with its neighbour.
pub fn check_reach(buffer: Buffer, count: i64, datatype: Datatype) -> Result<()> {
    if !kinds::has_wide_integers() || buffer == Buffer::IN_PLACE {
        return Ok(());
    }
    let ((_, extent), (start, length)) =
        (forward::type_get_extent_x(datatype)?, forward::type_get_true_extent_x(datatype)?);
    let last = (count > 0).then(|| (count - 1).checked_mul(extent)?.checked_add(start)?.checked_add(buffer.0 as i64));
    // SAFETY: neither call touches memory; an asynchronous msync only fails where nothing is mapped.
    let is_mapped = |address: i64| unsafe {
        libc::msync((address & -libc::sysconf(libc::_SC_PAGESIZE)) as *mut libc::c_void, 1, libc::MS_ASYNC) == 0
    };
    if length == 0 || last.flatten().is_some_and(is_mapped) { Ok(()) } else { Err(Error::past_memory(count)) }
}

/// Whether the backend's `v` collectives have large forms.
pub fn is_native() -> bool {
    backend::has(calls().alltoallv_c as _)
}

/// A count that fits, and the datatype that goes with it.
pub struct Folded {
    pub count: i64,
    pub datatype: Datatype,
    _made: Option<Held<Datatype>>,
}

impl Folded {
    pub fn new(count: i64, datatype: Datatype, significant: bool) -> Result<Self> {
        match count {
            _ if !exceeds(count) => Ok(Self { count, datatype, _made: None }),
            _ if !significant => Ok(Self { count: 1, datatype, _made: None }),
            ..0 => Err(Error::negative(abi::ERR_COUNT, count)),
            _ => datatype::run_of(count, datatype).map(|run| Self { count: 1, datatype: run.get(), _made: Some(run) }),
        }
    }

    pub fn natives(&self) -> Result<(i32, Word)> {
        Ok((narrow(self.count, abi::ERR_COUNT)?, self.datatype.native()?))
    }
}
