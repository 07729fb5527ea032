//! Applying a reduction's operator to ranges of packed data.

use std::ffi::c_int;

use crate::buffer::{Scratch, View};
use crate::datatype::Datatype;
use crate::reduce::{self, Kernel};
use crate::{Buffer, Error, Result};

/// A function of the program's, and the handle by which it knows the datatype.
#[derive(Clone, Copy)]
pub struct UserFunction {
    pub function: unsafe extern "C" fn(*const u8, *mut u8, *mut c_int, *mut usize),
    pub datatype: usize,
}

impl UserFunction {
    /// Overwrites the right operands with the results.
    ///
    /// # Safety
    /// Each side must hold `count` items of the datatype.
    pub unsafe fn call(self, left: *const u8, right: *mut u8, count: usize) {
        // SAFETY: the caller's promise.
        unsafe { (self.function)(left, right, &mut (count as c_int), &mut { self.datatype }) }
    }
}

/// Operands are always combined in rank order, so an operator need not commute.
#[derive(Clone, Copy)]
pub enum Operator {
    Predefined(reduce::Operation),
    User(UserFunction),
}

#[derive(Clone)]
enum Combiner {
    Kernel(Kernel),
    User(UserFunction, Datatype),
    /// The datatype has no data.
    Nothing,
}

/// The arguments of a reduction.
pub struct Reduction {
    pub(super) source: Buffer,
    pub(super) target: Buffer,
    /// The packed bytes of one item, and of the least that can be combined.
    pub(super) item: usize,
    pub(super) unit: usize,
    /// Stands for the operator when ranks compare their calls.
    pub(super) code: i16,
    combiner: Combiner,
}

impl Reduction {
    /// # Safety
    /// As for [`Buffer::new`], for whichever of the two buffers the collective uses on this rank. `None` is in place.
    #[inline(always)]
    pub unsafe fn new(
        send: Option<*const u8>,
        receive: *mut u8,
        count: usize,
        datatype: &Datatype,
        operator: Operator,
    ) -> Result<Self> {
        let item = datatype.size();
        let (combiner, unit, code) = match operator {
            _ if item == 0 => (Combiner::Nothing, 1, 0),
            Operator::Predefined(operation) => {
                let element = datatype.element().ok_or(Error::Operation)?;
                let kernel = reduce::packed_kernel(operation, element).ok_or(Error::Operation)?;
                (Combiner::Kernel(kernel), element.size(), operation as i16 + 1)
            }
            Operator::User(function) => {
                if datatype.run(2) != Some(0) {
                    datatype.span(count).map_err(|_| Error::Count)?;
                }
                (Combiner::User(function, datatype.clone()), item, 0)
            }
        };
        // SAFETY: the caller's promise.
        let (source, target) =
            unsafe { (Buffer::new(send.unwrap_or(receive), count, datatype), Buffer::new(receive, count, datatype)) };
        Ok(Self { source, target, item, unit, code, combiner })
    }

    /// The reduction of the first `length` packed bytes.
    pub(super) fn to_truncated(&self, length: usize) -> Self {
        let [source, target] = [&self.source, &self.target].map(|buffer| buffer.to_truncated(length));
        Self { source, target, combiner: self.combiner.clone(), ..*self }
    }

    #[inline(always)]
    pub(super) fn calls_program(&self) -> bool {
        matches!(self.combiner, Combiner::User(..))
    }

    /// Whether combining costs no more than copying does. Otherwise it matters most to share it evenly.
    #[inline(always)]
    pub(super) fn is_cheap(&self) -> bool {
        !self.calls_program() && self.unit <= size_of::<u64>()
    }

    /// The length of a segment: the whole units in `most` bytes, and at least one.
    #[inline(always)]
    pub(super) fn within(&self, most: usize) -> usize {
        // Short data is spared the division.
        if self.source.len() <= most { most } else { (most / self.unit).max(1) * self.unit }
    }

    /// Sets `out` to `left` combined with `right`. All are as long, in whole units, and `out` may be either operand.
    #[inline(always)]
    pub(super) fn combine(&self, left: View, right: View, out: View) {
        assert!(left.len() == out.len() && right.len() == out.len());
        match (&self.combiner, left.address(), right.address(), out.address()) {
            _ if out.len() == 0 => {}
            // SAFETY: each address is valid for that many elements.
            (Combiner::Kernel(kernel), Some(left), Some(right), Some(result)) => unsafe {
                kernel(left, right, result, self.units_in(out));
            },
            _ => self.combine_copies(left.copied(), right.copied(), out.copied()),
        }
    }

    /// A division takes as long as the rest of a short reduction, and most units are powers of two.
    #[inline(always)]
    fn units_in(&self, data: View) -> usize {
        if self.unit.is_power_of_two() { data.len() >> self.unit.trailing_zeros() } else { data.len() / self.unit }
    }

    #[inline(never)]
    fn combine_copies(&self, left: View, right: View, out: View) {
        let Combiner::User(function, datatype) = &self.combiner else {
            let (left, right) = (Scratch::copy_of(left), Scratch::copy_of(right));
            self.combine(left.view(), right.view(), right.view());
            return out.fill(right.view());
        };
        let count = self.units_in(out);
        if let (Some(0), Some(earlier)) = (datatype.run(2), left.address()) {
            let spare = left.is(out).then(|| Scratch::new(out.len()));
            let later = spare.as_ref().map_or(out, Scratch::view);
            later.set_to(right);
            // SAFETY: items with no gaps lie in the program's memory as they do when packed.
            unsafe { function.call(earlier, later.address().expect("the items are one run"), count) };
            return out.set_to(later);
        }
        // The function expects items as they lie in the program's memory, with their gaps and their alignment.
        let span = datatype.span(count).expect("the span of all the items was checked");
        let padding = span.start.rem_euclid(align_of::<u128>() as isize);
        let lay_out = |operand: View| {
            let memory = Buffer::heap(span.len() + padding as usize);
            let base = memory.view().address().expect("the heap is one run").wrapping_offset(padding - span.start);
            // SAFETY: the items lie within `memory`, which is returned with them.
            let items = unsafe { Buffer::new(base, count, datatype) };
            items.view().fill(operand);
            (base, items, memory)
        };
        let (left, right) = (lay_out(left), lay_out(right));
        // SAFETY: each side holds that many items.
        unsafe { function.call(left.0, right.0, count) };
        out.fill(right.1.view());
    }
}
