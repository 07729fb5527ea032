//! Puts, gets and atomic operations (MPI 5.0, "Communication Calls" in chapter 12).

use morphmpi_engine::window::{Target, Update};

use super::datatype::Type;
use super::entry::entries;
use super::error::{Failure, Result};
use super::memory::Memory;
use super::reduction::Op;
use super::request::{self, Start};
use super::window::OpenWindow;
use crate::abi;

entries!(
    put / rput = transfer::<PUT>,
    get / rget = transfer::<GET>,
    accumulate / raccumulate,
    get_accumulate / rget_accumulate,
    fetch_and_op,
    compare_and_swap
);

#[inline(always)]
fn target(rank: i32, displacement: i64, count: usize, of: &Type) -> Result<Target<'_>> {
    Ok(Target { rank, displacement, count, datatype: of.committed()? })
}

/// `MPI_NO_OP` has no operand, and the arguments for one may be anything.
#[inline(always)]
fn update<'a>(op: Option<&Op>, origin: Memory, count: usize, of: &'a Type) -> Result<Update<'a>> {
    match op {
        Some(&Op::Predefined(operation)) => Ok(Update::Combine(operation, origin.lent(count, of)?)),
        Some(Op::Replace) => Ok(Update::Replace(origin.lent(count, of)?)),
        Some(Op::Keep) => Ok(Update::Keep),
        _ => Err(Failure::new(abi::ERR_OP, "a one-sided call takes only a predefined operation")),
    }
}

/// A request is complete from the start: an operand has been copied, and what is `fetched_from` a rank is awaited.
#[inline(always)]
fn conclude(window: &OpenWindow, fetched_from: Option<i32>, start: Start) -> Result<()> {
    if let Some(request) = start {
        fetched_from.map_or(Ok(()), |rank| window.collect(rank))?;
        *request = request::handle(window.finished_request()?);
    }
    Ok(())
}

const PUT: bool = true;
const GET: bool = false;

#[inline(always)]
fn transfer<const PUTS: bool>(
    origin: Memory,
    count: usize,
    of: &Type,
    rank: i32,
    at: i64,
    target_count: usize,
    target_of: &Type,
    window: &OpenWindow,
    start: Start,
) -> Result<()> {
    let (origin, target) = (origin.lent(count, of)?, target(rank, at, target_count, target_of)?);
    if PUTS { window.put(origin, target) } else { window.get(origin, target) }?;
    conclude(window, (!PUTS).then_some(rank), start)
}

#[inline(always)]
fn accumulate(
    origin: Memory,
    count: usize,
    of: &Type,
    rank: i32,
    at: i64,
    target_count: usize,
    target_of: &Type,
    op: Option<&Op>,
    window: &OpenWindow,
    start: Start,
) -> Result<()> {
    window.accumulate(update(op, origin, count, of)?, None, target(rank, at, target_count, target_of)?)?;
    conclude(window, None, start)
}

#[inline(always)]
fn get_accumulate(
    origin: Memory,
    count: usize,
    of: &Type,
    result: Memory,
    result_count: usize,
    result_of: &Type,
    rank: i32,
    at: i64,
    target_count: usize,
    target_of: &Type,
    op: Option<&Op>,
    window: &OpenWindow,
    start: Start,
) -> Result<()> {
    let result = result.lent(result_count, result_of)?;
    window.accumulate(update(op, origin, count, of)?, Some(result), target(rank, at, target_count, target_of)?)?;
    conclude(window, Some(rank), start)
}

#[inline(always)]
fn fetch_and_op(
    origin: Memory,
    result: Memory,
    of: &Type,
    rank: i32,
    at: i64,
    op: Option<&Op>,
    window: &OpenWindow,
) -> Result<()> {
    get_accumulate(origin, 1, of, result, 1, of, rank, at, 1, of, op, window, None)
}

fn compare_and_swap(
    new: Memory,
    expected: Memory,
    result: Memory,
    of: &Type,
    rank: i32,
    at: i64,
    window: &OpenWindow,
) -> Result<()> {
    let (new, expected, result) = (new.lent(1, of)?, expected.lent(1, of)?, result.lent(1, of)?);
    Ok(window.compare_and_swap(new, expected, result, target(rank, at, 1, of)?)?)
}
