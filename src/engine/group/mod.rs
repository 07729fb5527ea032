//! Groups (MPI 5.0, "Group Management"). A process is named by its number in the job.

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("rank {rank} is not in a group of {size}")]
    Outside { rank: i64, size: usize },
    #[error("rank {0} is named twice")]
    Repeated(usize),
    #[error("a range from {first} by {stride} never reaches {last}")]
    Stride { first: i32, last: i32, stride: i32 },
}

/// From least to most alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Similarity {
    Unequal,
    /// The same processes in another order.
    Similar,
    Identical,
}

/// An ordered set of processes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group(Members);

/// Each sequence has one representation, so derived equality is right.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Members {
    /// The world, and the rows and columns of a grid, take no memory for each member.
    Progression {
        first: usize,
        stride: isize,
        size: usize,
    },
    Table(Arc<Table>),
}

#[derive(Debug, PartialEq, Eq)]
struct Table {
    processes: Vec<u32>,
    ranks: FxHashMap<u32, u32>,
}

impl Default for Group {
    fn default() -> Self {
        Self::range(0..0)
    }
}

/// The processes must be distinct.
impl FromIterator<usize> for Group {
    fn from_iter<I: IntoIterator<Item = usize>>(processes: I) -> Self {
        let processes: Vec<u32> = processes.into_iter().map(|process| process as u32).collect();
        let step = |pair: &[u32]| pair[1] as isize - pair[0] as isize;
        let stride = processes.get(..2).map_or(1, step);
        Self(if processes.windows(2).all(|pair| step(pair) == stride) {
            Members::Progression { first: processes.first().map_or(0, |&p| p as usize), stride, size: processes.len() }
        } else {
            let ranks = processes.iter().copied().zip(0..).collect();
            Members::Table(Arc::new(Table { processes, ranks }))
        })
    }
}

impl Group {
    pub fn range(processes: Range<usize>) -> Self {
        let first = if processes.is_empty() { 0 } else { processes.start };
        Self(Members::Progression { first, stride: 1, size: processes.len() })
    }

    #[inline]
    pub fn size(&self) -> usize {
        match &self.0 {
            Members::Progression { size, .. } => *size,
            Members::Table(table) => table.processes.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.size() == 0
    }

    /// The process that has `rank`, which must be less than the size.
    #[inline]
    pub fn process(&self, rank: usize) -> usize {
        match &self.0 {
            Members::Progression { first, stride, .. } => first.wrapping_add_signed(stride * rank as isize),
            Members::Table(table) => table.processes[rank] as usize,
        }
    }

    pub fn rank_of(&self, process: usize) -> Option<usize> {
        match &self.0 {
            &Members::Progression { first, stride, size } => {
                let distance = process as isize - first as isize;
                usize::try_from(distance / stride).ok().filter(|&rank| distance % stride == 0 && rank < size)
            }
            Members::Table(table) => table.ranks.get(&(process as u32)).map(|&rank| rank as usize),
        }
    }

    pub fn processes(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (0..self.size()).map(|rank| self.process(rank))
    }

    fn contains(&self, process: usize) -> bool {
        self.rank_of(process).is_some()
    }

    pub fn compare(&self, other: &Self) -> Similarity {
        if self == other {
            Similarity::Identical
        } else if self.size() == other.size() && self.processes().all(|process| other.contains(process)) {
            Similarity::Similar
        } else {
            Similarity::Unequal
        }
    }

    pub fn union(&self, other: &Self) -> Self {
        self.processes().chain(other.processes().filter(|&process| !self.contains(process))).collect()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.processes().filter(|&process| other.contains(process)).collect()
    }

    pub fn difference(&self, other: &Self) -> Self {
        self.processes().filter(|&process| !other.contains(process)).collect()
    }

    pub fn include(&self, ranks: impl IntoIterator<Item = impl Into<i64>>) -> Result<Self, Error> {
        let size = self.size();
        let mut named = vec![false; size];
        let process = |rank: i64| {
            let index =
                usize::try_from(rank).ok().filter(|&index| index < size).ok_or(Error::Outside { rank, size })?;
            if std::mem::replace(&mut named[index], true) {
                Err(Error::Repeated(index))
            } else {
                Ok(self.process(index))
            }
        };
        ranks.into_iter().map(Into::into).map(process).collect()
    }

    pub fn exclude(&self, ranks: impl IntoIterator<Item = impl Into<i64>>) -> Result<Self, Error> {
        Ok(self.difference(&self.include(ranks)?))
    }

    /// Each range is a first rank, a last rank and a stride.
    pub fn include_ranges(&self, ranges: &[[i32; 3]]) -> Result<Self, Error> {
        let astray =
            |&&[first, last, stride]: &&[i32; 3]| stride == 0 || (first != last && (first < last) != (stride > 0));
        if let Some(&[first, last, stride]) = ranges.iter().find(astray) {
            return Err(Error::Stride { first, last, stride });
        }
        self.include(ranges.iter().flat_map(|range| {
            let [first, last, stride] = range.map(i64::from);
            (0..=(last - first) / stride).map(move |step| first + step * stride)
        }))
    }

    pub fn exclude_ranges(&self, ranges: &[[i32; 3]]) -> Result<Self, Error> {
        Ok(self.difference(&self.include_ranges(ranges)?))
    }
}
