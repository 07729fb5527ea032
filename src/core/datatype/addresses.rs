//! 8-byte addresses in the 4-byte integers of `MPI_ADDRESS`.
//!
//! A program's data lies in a few regions far apart: static and heap, mappings, the stack. Each region is shifted to a
//! base of its own among the 4-byte numbers, so differences within a region are exact. A difference across regions is
//! recognised when it comes back as a displacement, and gets the two shifts back.

use std::collections::BTreeSet;

/// The bases are multiples of this, an odd size that a program's own displacements are unlikely to be near.
const UNIT: i64 = 0x0a3d_7000;
/// No two pairs of these, or of one and `MPI_BOTTOM`'s zero, have the same difference.
const MULTIPLES: [i64; 4] = [7, 3, 12, 1];
/// How far a region reaches from its first address.
const REACH: i64 = i32::MAX as i64;
/// How much a program may add to an address or a difference for it still to be recognised.
const SLACK: i64 = 1 << 24;

struct Region {
    first: i64,
    /// An address less this, wrapped, is its short form.
    shift: i64,
    addresses: BTreeSet<i64>,
}

pub struct Addresses(Vec<Region>);

impl Region {
    fn span(&self) -> (i64, i64) {
        (self.addresses.first().copied().unwrap_or(self.first), self.addresses.last().copied().unwrap_or(self.first))
    }

    /// Whether one of these addresses lies `difference` past one of `other`'s.
    fn has_pair(&self, other: &Self, difference: i64) -> bool {
        match self.addresses.len() < other.addresses.len() {
            true => self.addresses.iter().any(|address| other.addresses.contains(&(address - difference))),
            false => other.addresses.iter().any(|address| self.addresses.contains(&(address + difference))),
        }
    }

    /// The difference from an address near `other`'s to one near these that `short` would stand for.
    fn difference(&self, other: &Self, short: i32) -> Option<i64> {
        let ((low, high), (other_low, other_high)) = (self.span(), other.span());
        let (least, most) = (low - other_high - SLACK, high - other_low + SLACK);
        let difference = least + (i64::from(short) + self.shift - other.shift - least).rem_euclid(1 << 32);
        (difference <= most).then_some(difference)
    }
}

impl Addresses {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn shorten(&mut self, address: i64) -> i32 {
        if self.0.is_empty() {
            self.0.push(Region { first: 0, shift: 0, addresses: [0].into() });
        }
        let index = self.0.iter().position(|region| (address - region.first).abs() <= REACH).unwrap_or(self.0.len());
        if index == self.0.len() {
            let base =
                MULTIPLES.get(index - 1).map_or((index * index) as i64 * 0x0333_3000, |multiple| multiple * UNIT);
            // The short form keeps the address's alignment.
            self.0.push(Region { first: address, shift: (address & !0xfff) - base, addresses: BTreeSet::new() });
        }
        self.0[index].addresses.insert(address);
        (address - self.0[index].shift) as i32
    }

    /// The displacement that `short` stands for, unless it could be more than one.
    pub fn widen(&self, short: i32) -> Option<i64> {
        let pairs = self.0.iter().flat_map(|to| self.0.iter().map(move |from| (to, from)));
        let near: Vec<_> = pairs.filter_map(|(to, from)| Some((to, from, to.difference(from, short)?))).collect();
        let only =
            |differences: BTreeSet<i64>| (differences.len() == 1).then(|| differences.first().copied()).flatten();
        let candidates: BTreeSet<_> = near.iter().map(|&(.., difference)| difference).collect();
        if candidates.len() <= 1 {
            return Some(only(candidates).unwrap_or(short.into()));
        }
        // Regions have grown into each other: only the addresses that were really taken can tell.
        let exact: BTreeSet<_> =
            near.iter().filter(|(to, from, by)| to.has_pair(from, *by)).map(|&(.., by)| by).collect();
        if exact.is_empty() && i64::from(short).abs() < SLACK { Some(short.into()) } else { only(exact) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const REGIONS: [i64; 4] = [0x40_0000, 0x5591_2345_6000, 0x7f31_0000_0000, 0x7ffd_8000_0000];

    proptest! {
        #![proptest_config(crate::core::seeded())]

        #[test]
        fn a_difference_comes_back_whole_or_not_at_all(
            reach in prop::sample::select(vec![1_i64 << 16, 1 << 24, 1 << 30]),
            picks in prop::collection::vec((0..4_usize, 0..i64::MAX), 1..12),
        ) {
            let mut addresses = Addresses::new();
            let full: Vec<_> = picks.iter().map(|&(region, offset)| REGIONS[region] + offset % reach).chain([0]).collect();
            let short: Vec<_> = full.iter().map(|&address| addresses.shorten(address)).collect();
            for (to, from) in (0..full.len()).flat_map(|to| (0..full.len()).map(move |from| (to, from))) {
                let widened = addresses.widen(short[to].wrapping_sub(short[from]));
                prop_assert!(widened == Some(full[to] - full[from]) || widened.is_none() && reach > 1 << 24);
            }
            prop_assert_eq!(addresses.widen(4096), Some(4096));
        }
    }

    #[test]
    fn an_offset_from_an_address_is_recognised() {
        let mut addresses = Addresses::new();
        let short = addresses.shorten(REGIONS[3]);
        assert_eq!(addresses.widen(short + 800), Some(REGIONS[3] + 800));
    }
}
