//! Groups (MPI 5.0, "Group Management").

use std::sync::LazyLock;

use morphmpi_engine::group::{self, Group, Similarity};

use super::entry::{entries, natural};
use super::environment::engine;
use super::error::Result;
use super::memory::Array;
use super::object::{self, Object};
use crate::abi;
use crate::backend::Word;

entries! {
    group_size, group_rank, group_translate_ranks, group_compare, group_union, group_intersection, group_difference,
    group_incl, group_excl, group_range_incl, group_range_excl, group_free = object::free::<Group>,
}

type Ranges = Array<[i32; 3], i32>;

pub static EMPTY: LazyLock<Group> = LazyLock::new(Group::default);

impl Object for Group {}

pub fn make(group: Group, new: &mut Word) -> Result<()> {
    *new = if group.is_empty() { object::handle(&*EMPTY) } else { group.into_handle() };
    Ok(())
}

pub fn or_undefined(rank: Option<usize>) -> i32 {
    rank.map_or(abi::UNDEFINED, |rank| rank as i32)
}

/// Refuses a rank that is not among `size`.
pub fn within(rank: i32, size: usize) -> Result<usize> {
    let inside = usize::try_from(rank).ok().filter(|&rank| rank < size);
    Ok(inside.ok_or(group::Error::Outside { rank: rank.into(), size })?)
}

fn group_size(group: &Group, size: &mut i32) -> Result<()> {
    *size = group.size() as i32;
    Ok(())
}

fn group_rank(group: &Group, rank: &mut i32) -> Result<()> {
    *rank = or_undefined(group.rank_of(engine().rank()));
    Ok(())
}

fn group_translate_ranks(from: &Group, count: i32, ranks: Array<i32>, to: &Group, results: Array<i32>) -> Result<()> {
    let count = natural(count, abi::ERR_ARG)?;
    for (&rank, result) in ranks.read(count).iter().zip(results.write(count)) {
        *result = match rank {
            abi::PROC_NULL => rank,
            _ => or_undefined(to.rank_of(from.process(within(rank, from.size())?))),
        };
    }
    Ok(())
}

pub fn comparison(similarity: Similarity, identical: i32) -> i32 {
    match similarity {
        Similarity::Identical => identical,
        Similarity::Similar => abi::SIMILAR,
        Similarity::Unequal => abi::UNEQUAL,
    }
}

fn group_compare(first: &Group, second: &Group, result: &mut i32) -> Result<()> {
    *result = comparison(first.compare(second), abi::IDENT);
    Ok(())
}

fn group_union(first: &Group, second: &Group, new: &mut Word) -> Result<()> {
    make(first.union(second), new)
}

fn group_intersection(first: &Group, second: &Group, new: &mut Word) -> Result<()> {
    make(first.intersection(second), new)
}

fn group_difference(first: &Group, second: &Group, new: &mut Word) -> Result<()> {
    make(first.difference(second), new)
}

fn group_incl(group: &Group, count: i32, ranks: Array<i32>, new: &mut Word) -> Result<()> {
    make(group.include(ranks.read(natural(count, abi::ERR_ARG)?).iter().copied())?, new)
}

fn group_excl(group: &Group, count: i32, ranks: Array<i32>, new: &mut Word) -> Result<()> {
    make(group.exclude(ranks.read(natural(count, abi::ERR_ARG)?).iter().copied())?, new)
}

fn group_range_incl(group: &Group, count: i32, ranges: Ranges, new: &mut Word) -> Result<()> {
    make(group.include_ranges(ranges.read(natural(count, abi::ERR_ARG)?))?, new)
}

fn group_range_excl(group: &Group, count: i32, ranges: Ranges, new: &mut Word) -> Result<()> {
    make(group.exclude_ranges(ranges.read(natural(count, abi::ERR_ARG)?))?, new)
}
