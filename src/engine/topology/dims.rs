//! Balanced grids (MPI 5.0, "Cartesian Convenience Function").

use std::cmp::Reverse;

use super::Error;

/// Replaces the zeros in `dims` by factors that complete a grid of `nodes`, in decreasing order. Their largest and
/// smallest are as close as can be; among such choices, so is their ratio; and then the trailing factors are the largest.
pub fn dims_create(nodes: usize, dims: &mut [usize]) -> Result<(), Error> {
    let fixed = dims.iter().filter(|&&size| size > 0).fold(1usize, |product, &size| product.saturating_mul(size));
    let free = dims.iter().filter(|&&size| size == 0).count();
    if nodes == 0 || !nodes.is_multiple_of(fixed) || (free == 0 && nodes != fixed) {
        return Err(Error::Indivisible(nodes));
    }
    let mut search = Search {
        divisors: divisors(nodes / fixed),
        chosen: Vec::new(),
        best: Vec::new(),
        score: (usize::MAX, Reverse(0)),
    };
    search.complete(nodes / fixed, free);
    let mut factors = search.best.into_iter();
    dims.iter_mut().filter(|size| **size == 0).for_each(|size| *size = factors.next().unwrap_or(1));
    Ok(())
}

/// In increasing order.
fn divisors(number: usize) -> Vec<usize> {
    let small = (1..=number.isqrt()).filter(|&divisor| number.is_multiple_of(divisor));
    let mut all: Vec<_> = small.flat_map(|divisor| [divisor, number / divisor]).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Lower is more balanced.
type Score = (usize, Reverse<usize>);

fn score(largest: usize, smallest: usize) -> Score {
    (largest - smallest, Reverse(largest))
}

/// A branch-and-bound search through the factorisations. Factors of 1 are left implicit.
struct Search {
    divisors: Vec<usize>,
    chosen: Vec<usize>,
    best: Vec<usize>,
    score: Score,
}

impl Search {
    /// Tries the ways to split `rest` into `slots` more factors, none above the last one chosen.
    fn complete(&mut self, rest: usize, slots: usize) {
        let (largest, last) = (self.chosen.first().copied(), self.chosen.last().copied());
        if rest == 1 {
            let score = score(largest.unwrap_or(1), last.filter(|_| slots == 0).unwrap_or(1));
            let is_fuller = || {
                let (chosen, best) = (&self.chosen, &self.best);
                chosen.len().cmp(&best.len()).then_with(|| chosen.iter().rev().cmp(best.iter().rev())).is_gt()
            };
            if score < self.score || score == self.score && is_fuller() {
                self.score = score;
                self.best.clone_from(&self.chosen);
            }
            return;
        }
        let power = |factor: usize| factor.saturating_pow(slots.min(usize::BITS as usize) as u32);
        // The largest of the remaining factors is at least their geometric mean, and the smallest at most that.
        let smallest_at_most = self.divisors[self.divisors.partition_point(|&factor| power(factor) <= rest) - 1];
        for index in self.divisors.partition_point(|&factor| power(factor) < rest)..self.divisors.len() {
            let factor = self.divisors[index];
            if factor > last.unwrap_or(rest) || score(largest.unwrap_or(factor), smallest_at_most) > self.score {
                break;
            }
            if rest.is_multiple_of(factor) {
                self.chosen.push(factor);
                self.complete(rest / factor, slots - 1);
                self.chosen.pop();
            }
        }
    }
}
