//! The counts and displacements of the `v` and `w` collectives, rewritten to fit the backend's `int`.
//!
//! A rank cannot know whether the others have large values, so it must make the same collective as they do.

use super::exceeds;
use crate::abi::{self, Datatype};
use crate::backend;
use crate::core::args::{Array, Buffer};
use crate::core::errors::{Error, Result};
use crate::core::table::Held;
use crate::core::{datatype, forward};

#[derive(Default)]
pub struct Blocks {
    /// How far the buffer's address moves, in bytes.
    shift: i64,
    counts: Vec<i64>,
    displacements: Vec<i64>,
    /// The numbers of the handles: one, or one for each block.
    datatypes: Vec<i64>,
    made: Vec<Held<Datatype>>,
}

fn common_divisor(left: i64, right: i64) -> i64 {
    if right == 0 { left.abs() } else { common_divisor(right, left % right) }
}

fn view<T: crate::core::args::Value>(values: &[i64]) -> Array<T> {
    // SAFETY: the array has the call's length, and the call keeps the blocks until it is complete.
    unsafe { Array::c(values.as_ptr()) }
}

impl Blocks {
    /// A reduce-scatter has no `displacements`.
    fn read(counts: Array<i64>, displacements: Option<Array<i64>>, length: i64) -> Result<Self> {
        let counts: Vec<_> = counts.take(length)?.iter().collect();
        if let Some(&count) = counts.iter().find(|&&count| count < 0) {
            return Err(Error::negative(abi::ERR_COUNT, count));
        }
        let displacements =
            displacements.map_or(Ok(Vec::new()), |all| all.take(length).map(|all| all.iter().collect()))?;
        Ok(Self { counts, displacements, ..Self::default() })
    }

    /// For blocks of one datatype: counts them in the largest unit that divides them all, from the middle one.
    pub fn rescaled(counts: Array<i64>, places: Option<Array<i64>>, of: Datatype, length: i64) -> Result<Self> {
        let mut this = Self::read(counts, places, length)?;
        let filled = this.displacements.iter().zip(&this.counts).filter(|(_, count)| **count > 0).map(|(at, _)| *at);
        let (low, high) = (filled.clone().min().unwrap_or(0), filled.clone().max().unwrap_or(0));
        let sizes = filled.map(|at| at.saturating_sub(low)).chain(this.counts.iter().copied());
        let unit = sizes.fold(0, common_divisor).max(1);
        // Only a spread that needs them gets negative displacements.
        let origin = low + (high.saturating_sub(low) / unit - i64::from(i32::MAX)).max(0) * unit;
        for (at, count) in this.displacements.iter_mut().zip(&this.counts) {
            *at = if *count > 0 { at.saturating_sub(origin) / unit } else { 0 };
        }
        this.counts.iter_mut().for_each(|count| *count /= unit);
        if this.counts.iter().chain(&this.displacements).copied().any(exceeds) {
            let cause = format!(
                "{} takes 4-byte counts and displacements here, and these have no common divisor that makes them fit. \
                 Pad the blocks to multiples of one size, or use MPI_Alltoallw_c",
                backend::description().unwrap_or_default()
            );
            return Err(Error::new(abi::ERR_COUNT, cause));
        }
        let run = (unit > 1).then(|| datatype::run_of(unit, of)).transpose()?;
        this.shift = origin.wrapping_mul(forward::type_get_extent_x(of)?.1);
        this.datatypes.push(run.as_ref().map_or(of, Held::get).0 as i64);
        this.made.extend(run);
        Ok(this)
    }

    /// For blocks with a datatype each: one that does not fit becomes a single item, which holds its displacement.
    pub fn retyped(counts: Array<i64>, offsets: Array<i64>, types: Array<Datatype>, length: i64) -> Result<Self> {
        let mut this = Self::read(counts, Some(offsets), length)?;
        for ((count, offset), mut of) in
            this.counts.iter_mut().zip(&mut this.displacements).zip(types.take(length)?.iter())
        {
            if *count == 0 {
                *offset = 0;
            } else if exceeds(*count) || exceeds(*offset) {
                let block = datatype::block_of(*count, *offset, of)?;
                (*count, *offset, of) = (1, 0, block.get());
                this.made.push(block);
            }
            this.datatypes.push(of.0 as i64);
        }
        Ok(this)
    }

    pub fn buffer(&self, buffer: Buffer) -> Buffer {
        Buffer(buffer.0.wrapping_byte_offset(self.shift as isize))
    }

    pub fn counts(&self) -> Array<i64> {
        view(&self.counts)
    }

    pub fn displacements(&self) -> Array<i64> {
        view(&self.displacements)
    }

    pub fn datatype(&self) -> Datatype {
        Datatype(self.datatypes[0] as usize)
    }

    pub fn datatypes(&self) -> Array<Datatype> {
        view(&self.datatypes)
    }
}
