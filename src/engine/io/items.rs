//! The program's side of a read or a write, as packed bytes.

use std::ops::Range;
use std::slice;

use super::Result;
use crate::datatype::Items;

impl Items<'_> {
    pub(super) fn external32_len(&self) -> usize {
        self.count.saturating_mul(self.datatype.external32_size())
    }

    /// The address of a range of the packed bytes, if the items are already packed.
    fn address(&self, range: &Range<usize>) -> Option<*mut u8> {
        assert!(range.start < range.end && range.end <= self.len());
        self.run().map(|start| start.wrapping_add(range.start))
    }

    pub(super) fn append_to(&self, range: Range<usize>, out: &mut Vec<u8>) {
        assert!(range.end <= self.len());
        out.reserve(range.len());
        // SAFETY: the range is within the items, and the room that it fills was just reserved.
        unsafe {
            self.datatype.pack(self.base, range.start, out.as_mut_ptr().add(out.len()), range.len());
            out.set_len(out.len() + range.len());
        }
    }

    /// A range of the packed bytes, in place or in `scratch`.
    pub(super) fn get<'b>(&'b self, range: Range<usize>, scratch: &'b mut Vec<u8>) -> &'b [u8] {
        if let Some(address) = self.address(&range) {
            // SAFETY: the range is within the items.
            return unsafe { slice::from_raw_parts(address, range.len()) };
        }
        scratch.clear();
        self.append_to(range, scratch);
        scratch
    }

    /// Lets `read` fill the start of a range of the packed bytes. Both return the length of that start.
    pub(super) fn fill(
        &mut self,
        range: Range<usize>,
        scratch: &mut Vec<u8>,
        read: impl FnOnce(&mut [u8]) -> Result<usize>,
    ) -> Result<usize> {
        if let Some(address) = self.address(&range) {
            // SAFETY: the range is within the items.
            return read(unsafe { slice::from_raw_parts_mut(address, range.len()) });
        }
        scratch.resize(range.len(), 0);
        let filled = read(scratch).map(|length| &scratch[..length])?;
        // SAFETY: the same.
        unsafe { self.datatype.unpack(self.base, range.start, filled.as_ptr(), filled.len()) };
        Ok(filled.len())
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>> {
        let mut external = vec![0; self.external32_len()];
        // SAFETY: the items are readable.
        unsafe { self.datatype.pack_external32(self.base, self.count, &mut external) }?;
        Ok(external)
    }

    /// Stores the whole elements of `external`, and gives their native bytes.
    pub(super) fn decode(&mut self, external: &[u8]) -> usize {
        // SAFETY: the items are writable.
        unsafe { self.datatype.unpack_external32(self.base, self.count, external) }
    }
}
