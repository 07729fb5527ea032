//! Short blocks among many ranks. They travel in bundles, as in Bruck's algorithm: in each round a block goes one
//! base-eight digit of its distance, so no rank deals with more than fourteen others in a round.
#![forbid(unsafe_code)]

use macro_rules_attribute::apply;

use super::levels::{RADIX, hops, units};
use super::transpose::Side;
use super::{Exchange, both_forms};
use crate::Result;
use crate::buffer::View;

/// The longest block that is relayed. Of a longer one only the length is, so ranks need not agree on sizes beforehand.
pub(super) const RELAYED: usize = 256;
/// Stands where a reduction's operator would, so that a bundle is never taken for a block.
const BUNDLE: i16 = -1;
/// A parcel is a word with two ranks and a length, and then the words of its data.
const RANK_BITS: u32 = 11;

/// Which ranks have blocks for which.
#[derive(Clone, Copy)]
pub(super) enum Route {
    To(usize),
    From(usize),
    Everywhere,
}

impl Route {
    /// Whether blocks can go from `sender` to the rank that is `hop` ahead, in the round of `unit`.
    fn leads(self, size: usize, sender: usize, unit: usize, hop: usize) -> bool {
        match self {
            Self::To(root) => distance(size, sender, root) % (unit * RADIX) == hop,
            Self::From(root) => distance(size, root, sender) < unit.min(size - hop),
            Self::Everywhere => true,
        }
    }
}

fn distance(size: usize, from: usize, to: usize) -> usize {
    if to >= from { to - from } else { to + size - from }
}

fn data_words(length: usize) -> usize {
    if length <= RELAYED { length.div_ceil(size_of::<u64>()) } else { 0 }
}

/// Each parcel's source, destination and length, and all its words.
fn parcels(mut words: &mut [u64]) -> impl Iterator<Item = (usize, usize, usize, &mut [u64])> {
    std::iter::from_fn(move || {
        let head = *words.first()? as usize;
        let (rank, length) = (|shift: u32| (head >> shift) % (1 << RANK_BITS), head >> (2 * RANK_BITS));
        Some((rank(0), rank(RANK_BITS), length, words.split_off_mut(..1 + data_words(length))?))
    })
}

#[apply(both_forms)]
impl Exchange<'_> {
    /// Delivers the short blocks, and gives the length of what each peer of `receive` has for this rank.
    pub(super) async fn relay(&mut self, route: Route, send: Side<'_>, receive: Side<'_>) -> Result<Vec<usize>> {
        let (group, rank, size) = (self.comm.group(), self.comm.rank(), self.comm.size());
        let (mut held, mut bundle) = (Vec::new(), Vec::new());
        for (peer, block) in send.others(self.comm).map(|peer| (peer, send.get(peer))).filter(|it| it.1.len() > 0) {
            held.push((rank | peer << RANK_BITS | block.len() << (2 * RANK_BITS)) as u64);
            append(&mut held, block.clip(0, size_of::<u64>() * data_words(block.len())));
        }
        self.envelope.source = BUNDLE;
        let mut digits = Vec::new();
        for unit in units(size) {
            digits.clear();
            let shift = unit.trailing_zeros();
            digits.extend(parcels(&mut held).map(|(_, to, ..)| (distance(size, rank, to) >> shift) % RADIX));
            let mut sort = |hop: usize, bundle: &mut Vec<u64>| {
                bundle.clear();
                let leaving = parcels(&mut held).zip(&digits).filter(|(_, digit)| *digit * unit == hop);
                leaving.for_each(|((.., words), _)| bundle.extend_from_slice(words));
            };
            for hop in hops(size, unit).filter(|&hop| route.leads(size, rank, unit, hop)) {
                sort(hop, &mut bundle);
                self.envelope.total = size_of_val(&bundle[..]);
                self.post(&[group.process((rank + hop) % size) as u16], View::words(&mut bundle)).await;
            }
            sort(0, &mut bundle);
            std::mem::swap(&mut held, &mut bundle);
            for (sender, hop) in hops(size, unit).map(|hop| ((rank + size - hop) % size, hop)) {
                if route.leads(size, sender, unit, hop) {
                    append(&mut held, self.hold(group.process(sender) as u16, None, true).await?.view());
                }
            }
        }
        self.envelope.source = 0;
        let mut lengths = vec![0; receive.end - receive.start];
        for (from, _, length, words) in parcels(&mut held) {
            lengths[from - receive.start] = length;
            receive.get(from).fill(View::words(&mut words[1..]).clip(0, length));
        }
        Ok(lengths)
    }
}

fn append(words: &mut Vec<u64>, data: View) {
    let start = words.len();
    words.resize(start + data.len().div_ceil(size_of::<u64>()), 0);
    View::words(&mut words[start..]).fill(data);
}
