//! Items of a datatype in the program's memory, for the length of a call.

use super::{BYTE, Datatype};
use crate::Buffer;

#[derive(Clone, Copy)]
pub struct Items<'a> {
    pub(crate) base: *mut u8,
    pub(crate) count: usize,
    pub(crate) datatype: &'a Datatype,
}

impl<'a> Items<'a> {
    pub const NONE: Self = Self { base: std::ptr::dangling_mut(), count: 0, datatype: &BYTE };

    /// # Safety
    /// Until the operation that is given them completes, the items must be readable, or writable if it fills them,
    /// and nothing else may write them.
    #[inline]
    pub unsafe fn new(base: *mut u8, count: usize, datatype: &'a Datatype) -> Self {
        Self { base, count, datatype }
    }

    pub(crate) fn of(bytes: &'a mut [u8]) -> Self {
        Self { base: bytes.as_mut_ptr(), count: bytes.len(), datatype: &BYTE }
    }

    /// The packed bytes.
    #[inline]
    pub(crate) fn len(self) -> usize {
        self.count.saturating_mul(self.datatype.size())
    }

    /// Where the bytes start, if they are one run.
    #[inline]
    pub(crate) fn run(self) -> Option<*mut u8> {
        self.datatype.run(self.count).map(|start| self.base.wrapping_offset(start))
    }

    #[inline]
    pub(crate) fn buffer(self) -> Buffer {
        // SAFETY: the contract of `new`.
        unsafe { Buffer::new(self.base, self.count, self.datatype) }
    }
}
