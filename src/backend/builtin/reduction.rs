//! Reductions and their operations (MPI 5.0, "Global Reduction Operations").

use std::ffi::c_int;
use std::ptr;

use morphmpi_engine::reduce::{self, Operation};
use morphmpi_engine::{Error, Operator, Reduction, UserFunction};

use super::comm::Communicator;
use super::datatype::Type;
use super::entry::{Count, Unused, callbacks, entries};
use super::error::Result;
use super::memory::{Array, Memory};
use super::object::{self, Object};
use super::request::{Start, perform};
use crate::backend::Word;

entries! {
    reduce / ireduce, allreduce / iallreduce, scan / iscan, exscan / iexscan,
    reduce_scatter / ireduce_scatter = reduce_scatter::<i32>, reduce_scatter_c / ireduce_scatter_c = reduce_scatter::<i64>,
    reduce_scatter_block / ireduce_scatter_block, reduce_local, op_create,
}

type Function = unsafe extern "C" fn(*const u8, *mut u8, *mut c_int, *mut Word);
callbacks!(Function);

pub enum Op {
    Predefined(Operation),
    User(Function),
    /// `MPI_REPLACE` and `MPI_NO_OP`, which only one-sided calls take.
    Replace,
    Keep,
}

impl Object for Op {}

pub fn predefined() -> impl Iterator<Item = (&'static str, Word)> {
    use Op::Predefined;
    use Operation::*;
    #[rustfmt::skip]
    static OPS: [(&str, Op); 14] = [
        ("MAX", Predefined(Max)), ("MIN", Predefined(Min)), ("SUM", Predefined(Sum)), ("PROD", Predefined(Product)),
        ("LAND", Predefined(LogicalAnd)), ("LOR", Predefined(LogicalOr)), ("LXOR", Predefined(LogicalXor)),
        ("BAND", Predefined(BitAnd)), ("BOR", Predefined(BitOr)), ("BXOR", Predefined(BitXor)),
        ("MAXLOC", Predefined(MaxLocation)), ("MINLOC", Predefined(MinLocation)),
        ("REPLACE", Op::Replace), ("NO_OP", Op::Keep),
    ];
    OPS.iter().map(|(name, op)| (*name, object::handle(op)))
}

impl Op {
    #[inline(always)]
    fn on(&self, of: &Type) -> Result<Operator> {
        of.committed()?;
        match *self {
            Self::Predefined(operation) => Ok(Operator::Predefined(operation)),
            Self::Replace | Self::Keep => Err(Error::Operation.into()),
            Self::User(function) => {
                Ok(Operator::User(UserFunction { function, datatype: ptr::from_ref(of).expose_provenance() }))
            }
        }
    }

    /// Combines `count` items from `out`, or in place, and leaves `results` of them in `into`.
    #[inline(always)]
    fn reduction(
        &self,
        out: Option<Memory>,
        count: usize,
        into: Memory,
        results: usize,
        of: &Type,
    ) -> Result<Reduction> {
        let source = out.map(|out| out.holding(count, &of.model).map(<*mut u8>::cast_const)).transpose()?;
        let target = into.holding(if out.is_some() { results } else { count }, &of.model)?;
        // SAFETY: the standard has the program lend the items that are significant until the operation completes.
        Ok(unsafe { Reduction::new(source, target, count, &of.model, self.on(of)?) }?)
    }
}

fn reduce(
    out: Memory,
    into: Memory,
    count: usize,
    of: &Type,
    op: &Op,
    root: i32,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    // The root of an intercommunicator has no operands.
    let out = if root < 0 { None } else { comm.unless_in_place(out, Some(root))? };
    let reduction = op.reduction(out, count, into, if comm.is_root(root) { count } else { 0 }, of)?;
    perform(comm.reduce(reduction, root), start)
}

fn allreduce(
    out: Memory,
    into: Memory,
    count: usize,
    of: &Type,
    op: &Op,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    perform(comm.all_reduce(op.reduction(comm.unless_in_place(out, None)?, count, into, count, of)?), start)
}

fn scan(out: Memory, into: Memory, count: usize, of: &Type, op: &Op, comm: &Communicator, start: Start) -> Result<()> {
    perform(comm.scan(op.reduction(comm.unless_in_place(out, None)?, count, into, count, of)?, true), start)
}

fn exscan(
    out: Memory,
    into: Memory,
    count: usize,
    of: &Type,
    op: &Op,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    let results = if comm.rank() == 0 { 0 } else { count };
    perform(comm.scan(op.reduction(comm.unless_in_place(out, None)?, count, into, results, of)?, false), start)
}

fn scatter_results(
    out: Memory,
    into: Memory,
    counts: Vec<usize>,
    of: &Type,
    op: &Op,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    let reduction =
        op.reduction(comm.unless_in_place(out, None)?, counts.iter().sum(), into, counts[comm.rank()], of)?;
    perform(comm.reduce_scatter(reduction, counts), start)
}

fn reduce_scatter<N: Count>(
    out: Memory,
    into: Memory,
    counts: Array<N>,
    of: &Type,
    op: &Op,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    scatter_results(
        out,
        into,
        counts.read(comm.size()).iter().map(|count| count.natural()).collect::<Result<_>>()?,
        of,
        op,
        comm,
        start,
    )
}

fn reduce_scatter_block(
    out: Memory,
    into: Memory,
    count: usize,
    of: &Type,
    op: &Op,
    comm: &Communicator,
    start: Start,
) -> Result<()> {
    scatter_results(out, into, vec![count; comm.size()], of, op, comm, start)
}

fn reduce_local(left: Memory, right: Memory, count: usize, of: &Type, op: &Op) -> Result<()> {
    let (left, right) = (left.holding(count, &of.model)?, right.holding(count, &of.model)?);
    match op.on(of)? {
        Operator::Predefined(operation) => {
            let kernel = of.model.element().and_then(|element| reduce::kernel(operation, element));
            // SAFETY: the program vouches for `count` elements on each side.
            unsafe { kernel.ok_or(Error::Operation)?(left, right, right, count) }
        }
        // SAFETY: the program vouches for `count` items on each side.
        Operator::User(function) => unsafe { function.call(left, right, count) },
    }
    Ok(())
}

/// Operands are always combined in rank order, so it does not matter whether they commute.
fn op_create(function: Function, _: Unused<c_int>, op: &mut Word) -> Result<()> {
    *op = Op::User(function).into_handle();
    Ok(())
}
