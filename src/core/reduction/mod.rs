//! Resolves an operation and a datatype together.
//!
//! The backend reduces a predefined pair once a trial has shown that it gets the right values. Otherwise, and for the
//! application's own operations, it calls back through a [`binding`].

mod binding;
mod coupled;
pub mod trial;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use binding::Combine;
pub use binding::{Bindings, start};
pub use coupled::Operands;
use morphmpi_engine::reduce::kernel;

use super::datatype::{self, Row};
use super::errors::{At, Error, Result};
use super::op;
use super::request::{self, Attachment, Keep};
use super::table::Tabled;
use super::table::lookup::{LOOKUP, PREDEFINED};
use crate::abi::{self, Datatype, Op, Request};
use crate::backend::{self, Word};
use crate::hint::expect;

/// For each predefined datatype, the operations that have failed their trial; `LOOKUP` has those that have passed. The
/// handles of the predefined operations, all below 64, number the bits.
static WRONG: [AtomicU64; PREDEFINED] = [const { AtomicU64::new(0) }; _];

/// Forgets the trials: their answer depends on the value of `.TRUE.`, and ends with the backend.
pub fn forget() {
    LOOKUP.trusted.iter().chain(&WRONG).for_each(|ops| ops.store(0, Relaxed));
}

/// The result of a reducing call, which decides how long the binding must live.
pub trait Outcome {
    const BLOCKS: bool;

    fn attach(&self, attachment: impl Attachment + 'static);
}

impl Outcome for () {
    const BLOCKS: bool = true;

    fn attach(&self, _: impl Attachment + 'static) {}
}

impl Outcome for Request {
    const BLOCKS: bool = false;

    fn attach(&self, attachment: impl Attachment + 'static) {
        request::attach(*self, Box::new(attachment));
    }
}

/// The pair that the backend gets: the call's own, or a harmless one where they are not significant.
#[inline(always)]
pub fn pair(op: Op, datatype: Datatype, significant: bool) -> (Op, Datatype) {
    if significant { (op, datatype) } else { (abi::SUM, abi::INT) }
}

/// The backend's operation and datatype, if it is known to reduce them rightly.
#[inline(always)]
pub fn trusted((op, datatype): (Op, Datatype)) -> Option<(Word, Word)> {
    is_trusted((op, datatype)).then(|| natives((op, datatype)))
}

#[inline(always)]
pub fn is_trusted((op, datatype): (Op, Datatype)) -> bool {
    let is_predefined = expect(datatype.0 < PREDEFINED).and_then(|()| expect(op.0 < 64)).is_some();
    is_predefined && LOOKUP.trusted[datatype.0].load(Relaxed) >> op.0 & 1 != 0
}

/// The backend's handles for a trusted pair.
#[inline(always)]
pub fn natives((op, datatype): (Op, Datatype)) -> (Word, Word) {
    (op.predefined_native(), datatype.predefined_native())
}

/// Makes `call` with the backend's operation and datatype for any pair.
#[inline(always)]
pub fn with<R: Outcome>((op, datatype): (Op, Datatype), call: impl FnOnce((Word, Word)) -> Result<R>) -> Result<R> {
    let (natives, bound) = match resolve(op, datatype)? {
        Served::Natively(natives) => (natives, None),
        Served::ByCore(combine, commutative) => {
            let (natives, bound) = binding::bind(combine, commutative, datatype, R::BLOCKS).at("datatype")?;
            (natives, Some(bound))
        }
    };
    call(natives).inspect(|outcome| bound.into_iter().for_each(|bound| outcome.attach(Keep(bound))))
}

/// The same for `MPI_Reduce` and `MPI_Allreduce`, in which the choice of the operation selects the backend's algorithm.
#[inline(always)]
pub fn with_operands<R: Outcome>(
    (op, datatype): (Op, Datatype),
    operands: Operands,
    is_persistent: bool,
    call: impl FnOnce((Word, Word)) -> Result<R>,
) -> Result<R> {
    if op.is_predefined()
        && backend::active().faults.selects_algorithm_by_op
        && let Some((natives, sign_check)) = coupled::find_native_pair(op, datatype, &operands)?
    {
        return match sign_check {
            Some(check) if is_persistent => call(natives).inspect(|request| request.attach(check)),
            Some(check) => check.check_operands().and_then(|()| call(natives)),
            None => call(natives),
        };
    }
    with((op, datatype), call)
}

/// Whether the backend reduces the pair by itself, and rightly.
pub fn is_native(op: Op, datatype: Datatype) -> Result<bool> {
    Ok(is_trusted((op, datatype)) || matches!(resolve(op, datatype)?, Served::Natively(_)))
}

enum Served {
    Natively((Word, Word)),
    /// With whether the operation is commutative.
    ByCore(Combine, bool),
}

#[inline(always)]
fn resolve(op: Op, datatype: Datatype) -> Result<Served> {
    let definition = op.peek(|definition| **definition).at("op")?;
    match definition.function {
        Some(function) => Ok(Served::ByCore(Combine::Function(function), definition.commutative)),
        None => resolve_predefined(op, datatype),
    }
}

#[inline(never)]
fn resolve_predefined(op: Op, datatype: Datatype) -> Result<Served> {
    let (repeats, item) = datatype::unfolded(datatype).at("datatype")?;
    let refusal = |cause| Error::new(abi::ERR_OP, cause).at("op");
    let operation = op::operation(op).ok_or_else(|| refusal("this operation is only for one-sided calls"))?;
    let basic = datatype::basic(item)?.ok_or_else(|| refusal("a predefined operation needs a predefined datatype"))?;
    let (native_op, native_type) = (op.native()?, basic.handle.native()?);
    let (trusted, wrong) = (&LOOKUP.trusted[basic.handle.0], &WRONG[basic.handle.0]);
    let (bit, element) = (1 << op.0, basic.element());
    let has_kernel = kernel(operation, element).is_some();
    let right = match () {
        _ if basic.row == Row::Built || wrong.load(Relaxed) & bit != 0 => false,
        _ if trusted.load(Relaxed) & bit != 0 => true,
        _ => {
            // What a backend allows beyond the standard is its own affair.
            let right = if has_kernel {
                trial::passes(native_op, native_type, operation, element)
            } else {
                basic.row == Row::Own
            };
            if right { trusted } else { wrong }.fetch_or(bit, Relaxed);
            right
        }
    };
    match (right && repeats == 1, has_kernel) {
        (true, _) => Ok(Served::Natively((native_op, native_type))),
        (false, true) => Ok(Served::ByCore(Combine::Kernel(operation, element), true)),
        (false, false) => Err(refusal("the operation is not defined for this datatype")),
    }
}
