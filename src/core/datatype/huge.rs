//! The backend's type for a constructor with arguments above its `int`, made of pieces that fit.

use super::numbers::Numbers;
use super::recipe::{Darray, Lengths, Recipe};
use super::{Native, bounds};
use crate::abi;
use crate::backend::Word;
use crate::core::errors::Result;
use crate::core::large::exceeds;

/// The items in a piece.
const PIECE: i64 = 1 << 30;

fn extent(of: Word) -> Result<i64> {
    Ok(Native::borrowed(of).bounds()?.1)
}

/// One item of each type, at its offset in bytes.
fn placed(parts: impl IntoIterator<Item = (i64, Native)>) -> Result<Native> {
    let (displacements, types): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let words: Vec<_> = types.iter().map(Native::word).collect();
    let lengths = Numbers::counts(vec![1; words.len()]);
    Recipe::Struct { lengths, displacements: Numbers::Wide(displacements.into()) }.native(&words)
}

/// `count` items, `stride` bytes apart.
fn repeated(count: i64, stride: i64, of: Word) -> Result<Native> {
    if exceeds(count) {
        let (pieces, rest) = (count / PIECE, count % PIECE);
        let whole = repeated(pieces, stride * PIECE, repeated(PIECE, stride, of)?.word())?;
        let tail = (rest > 0).then(|| repeated(rest, stride, of)).transpose()?;
        return placed([(0, whole)].into_iter().chain(tail.map(|tail| ((count - rest) * stride, tail))));
    }
    match stride == extent(of)? {
        true => Recipe::Contiguous(count),
        false => Recipe::Vector { count, length: 1, stride, in_bytes: true },
    }
    .native(&[of])
}

fn run(count: i64, of: Word) -> Result<Native> {
    repeated(count, extent(of)?, of)
}

/// The indices that an array keeps along one axis: runs of `block` that start every `period`, from `start` to `end`.
struct Kept {
    size: i64,
    start: i64,
    end: i64,
    block: i64,
    period: i64,
}

fn array(mut axes: Vec<Kept>, order: i64, of: Word) -> Result<Native> {
    if order == abi::ORDER_C.into() {
        axes.reverse();
    }
    let (mut inner, mut stride) = (Native::borrowed(of), extent(of)?);
    for Kept { size, start, end, block, period } in axes {
        let span = (end - start).max(0);
        let (blocks, rest) = (span / period, (span % period).min(block));
        let mut parts = Vec::new();
        if blocks > 0 {
            let one = repeated(block, stride, inner.word())?;
            parts.push((start * stride, repeated(blocks, period * stride, one.word())?));
        }
        if rest > 0 {
            parts.push(((start + blocks * period) * stride, repeated(rest, stride, inner.word())?));
        }
        (inner, stride) = (placed(parts)?, stride * size);
    }
    Ok(inner)
}

impl Darray {
    fn kept(&self, axis: usize) -> Kept {
        let (size, processes, argument) = (self.sizes[axis], self.grid[axis], self.arguments[axis]);
        // The grid of processes is in C's order, whatever the array's.
        let place = self.rank / self.grid[axis + 1..].iter().product::<i64>() % processes;
        let (block, place) = match (self.distributions[axis] as i32, abi::decode_block_length(argument)) {
            (abi::DISTRIBUTE_NONE, _) => (size, 0),
            (abi::DISTRIBUTE_BLOCK, None) => ((size + processes - 1) / processes, place),
            (_, None) => (1, place),
            (_, Some(length)) => (length, place),
        };
        Kept { size, start: place * block, end: size, block, period: block * processes }
    }
}

impl Recipe {
    #[inline(always)]
    pub fn is_huge(&self) -> bool {
        match self {
            Self::Dup | Self::Resized { .. } => false,
            Self::Contiguous(count) => exceeds(*count),
            Self::Vector { count, length, stride, in_bytes } => {
                exceeds(*count) || exceeds(*length) || !in_bytes && exceeds(*stride)
            }
            Self::Indexed { lengths: Lengths::Same(length), .. } if exceeds(*length) => true,
            Self::Indexed { lengths: Lengths::Each(lengths), .. } if lengths.is_wide() => true,
            Self::Indexed { displacements, in_bytes, .. } => !in_bytes && displacements.is_wide(),
            Self::Struct { lengths, .. } => lengths.is_wide(),
            Self::Subarray { axes, .. } => axes.is_wide(),
            Self::Darray(array) => array.sizes.iter().any(|&size| exceeds(size)),
        }
    }

    /// `model` is the engine's type for this recipe. Making that has refused bad arguments and sizes that overflow.
    pub fn huge(&self, members: &[Word], model: &super::Model) -> Result<Native> {
        let old = members.first().copied().unwrap_or_default();
        let unit = |in_bytes: bool| if in_bytes { Ok(1) } else { extent(old) };
        let blocks = |blocks: &mut dyn Iterator<Item = (i64, i64, Word)>| {
            let filled = blocks.filter(|(length, ..)| *length > 0);
            placed(filled.map(|(length, at, of)| Ok((at, run(length, of)?))).collect::<Result<Vec<_>>>()?)
        };
        let data = match self {
            Self::Dup | Self::Resized { .. } => self.native(members),
            Self::Contiguous(count) => run(*count, old),
            Self::Vector { count, length, stride, in_bytes } => {
                repeated(*count, stride.wrapping_mul(unit(*in_bytes)?), run(*length, old)?.word())
            }
            Self::Indexed { lengths, displacements, in_bytes } => {
                let (unit, places) = (unit(*in_bytes)?, displacements.iter().enumerate());
                blocks(&mut places.map(|(index, at)| (lengths.at(index), at.wrapping_mul(unit), old)))
            }
            Self::Struct { lengths, displacements } => blocks(
                &mut (0..members.len()).map(|index| (lengths.at(index), displacements.at(index), members[index])),
            ),
            Self::Subarray { axes, order } => {
                let kept =
                    |[size, block, start]: [i64; 3]| Kept { size, start, end: start + block, block, period: size + 1 };
                array(axes.triples().map(kept).collect(), *order, old)
            }
            Self::Darray(grid) => array((0..grid.sizes.len()).map(|axis| grid.kept(axis)).collect(), grid.order, old),
        }?;
        let (lower, extent) = bounds(model);
        if data.bounds()? == (lower, extent) { Ok(data) } else { Native::resized(data.word(), lower, extent) }
    }
}
