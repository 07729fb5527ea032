//! The memory that a rank has attached to a dynamic window.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;

use super::{Error, Result};

#[derive(Default)]
pub struct Attached {
    /// The end of each range, by its start.
    ranges: BTreeMap<usize, usize>,
    /// Attachments of no bytes, which may share an address with any other.
    empty: Vec<usize>,
}

impl Attached {
    pub fn attach(&mut self, start: usize, size: usize) -> Result<()> {
        let end = start.checked_add(size).ok_or(Error::Attach("the memory runs past the last address"))?;
        if size == 0 {
            self.empty.push(start);
        } else if self.ranges.range(..end).next_back().is_some_and(|(_, &last)| last > start) {
            return Err(Error::Attach("the memory overlaps memory that is already attached"));
        } else {
            self.ranges.insert(start, end);
        }
        Ok(())
    }

    pub fn detach(&mut self, start: usize) -> Result<()> {
        let empty = self.empty.iter().position(|&empty| empty == start).map(|index| self.empty.swap_remove(index));
        let detached = empty.or_else(|| self.ranges.remove(&start));
        detached.map(drop).ok_or(Error::Attach("no memory is attached at this address"))
    }

    /// Whether every one of the bytes is attached.
    pub fn covers(&self, mut start: usize, length: usize) -> bool {
        let Some(end) = start.checked_add(length) else { return false };
        while start < end {
            match self.ranges.range(..=start).next_back() {
                Some((_, &last)) if last > start => start = last,
                _ => return false,
            }
        }
        true
    }
}
