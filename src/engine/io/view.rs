//! File views (MPI 5.0, "File Views"). The bytes that a view shows, in order, are its stream.
#![forbid(unsafe_code)]

use std::iter;
use std::ops::Range;

use super::{Error, Result};
use crate::datatype::{BYTE, Datatype, Sequence};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Representation {
    Native,
    External32,
}

/// Adjacent bytes of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub at: u64,
    pub length: usize,
}

impl Run {
    pub fn end(self) -> u64 {
        self.at + self.length as u64
    }
}

#[derive(Clone)]
pub struct View {
    start: i64,
    /// The bytes of an elementary type, which offsets count.
    unit: usize,
    pattern: Datatype,
    pub(super) representation: Representation,
    /// Such a view is only for reading.
    pub(super) overlaps: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { start: 0, unit: 1, pattern: BYTE.clone(), representation: Representation::Native, overlaps: false }
    }
}

impl View {
    /// Both datatypes must have the sizes and displacements that they have in the file.
    pub fn new(start: i64, elementary: &Datatype, pattern: &Datatype, representation: Representation) -> Result<Self> {
        let unit = elementary.size();
        if start < 0 {
            return Err(Error::Position);
        }
        if !pattern.size().is_multiple_of(unit) {
            return Err(Error::View("the filetype must consist of whole etypes"));
        }
        let sequence = elementary.sequence().min(pattern.sequence());
        if sequence == Sequence::Unordered || elementary.true_lower_bound().min(pattern.true_lower_bound()) < 0 {
            return Err(Error::Displacements(
                "the displacements in an etype or a filetype must not be negative, nor decrease",
            ));
        }
        let overlaps = sequence == Sequence::Overlapping;
        Ok(Self { start, unit: unit.max(1), pattern: pattern.clone(), representation, overlaps })
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.pattern.run(2).is_none()
    }

    /// The bytes of the stream in so many elementary types.
    pub(super) fn bytes_in(&self, offset: i64) -> Result<i64> {
        offset.checked_mul(self.unit as i64).ok_or(Error::Position)
    }

    pub(super) fn offset_at(&self, position: i64) -> i64 {
        position / self.unit as i64
    }

    /// The part of the stream from `position` on, if `length` bytes of it lie where a file can.
    pub(super) fn stream(&self, position: i64, length: usize) -> Result<Range<usize>> {
        let start = usize::try_from(position).map_err(|_| Error::Position)?;
        let stream = start..start.checked_add(length).ok_or(Error::Position)?;
        if length > 0 {
            self.hull(&stream)?;
        }
        Ok(stream)
    }

    /// Bytes of the file that include all of `stream`, which must not be empty.
    pub(super) fn hull(&self, stream: &Range<usize>) -> Result<Range<i64>> {
        if self.pattern.size() == 0 {
            return Err(Error::View("the view's filetype is empty, so no data can be accessed"));
        }
        let skipped = stream.start / self.pattern.size();
        let checked = || {
            let span = self.pattern.span(stream.end.div_ceil(self.pattern.size()) - skipped).ok()?;
            let base =
                i64::try_from(skipped).ok()?.checked_mul(self.pattern.extent() as i64)?.checked_add(self.start)?;
            Some(base.checked_add(span.start as i64)?..base.checked_add(span.end as i64)?)
        };
        checked().filter(|hull| hull.start >= 0).ok_or(Error::Position)
    }

    /// Where a checked part of the stream lies, in runs that are as long as can be.
    pub(super) fn runs(&self, mut stream: Range<usize>) -> impl Iterator<Item = Run> {
        let mut pieces = iter::from_fn(move || {
            let (displacement, length) = (!stream.is_empty()).then(|| self.pattern.run_at(stream.start))?;
            let length = length.min(stream.len());
            stream.start += length;
            Some(Run { at: self.start.wrapping_add(displacement as i64) as u64, length })
        })
        .peekable();
        iter::from_fn(move || {
            let mut run = pieces.next()?;
            while let Some(next) = pieces.next_if(|next| next.at == run.end()) {
                run.length += next.length;
            }
            Some(run)
        })
    }

    /// The byte of the file at `position` in the stream.
    pub(super) fn byte_at(&self, position: i64) -> Result<i64> {
        if self.pattern.size() == 0 {
            return Ok(self.start);
        }
        self.stream(position, 1).map(|stream| self.start.wrapping_add(self.pattern.run_at(stream.start).0 as i64))
    }

    /// The position of the first elementary type that starts after the last byte of a file of `size`.
    pub(super) fn end(&self, size: i64) -> Result<i64> {
        let (mut low, mut high) = (0, if self.pattern.size() == 0 { 0 } else { self.offset_at(i64::MAX) });
        while low < high {
            let middle = low + (high - low) / 2;
            match self.byte_at(self.bytes_in(middle)?) {
                Ok(byte) if byte < size => low = middle + 1,
                _ => high = middle,
            }
        }
        self.bytes_in(low)
    }
}
