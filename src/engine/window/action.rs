//! What an operation does to its target's bytes, whichever process carries it out.

use std::mem::MaybeUninit;

use crate::buffer::View;
use crate::datatype::Element;
use crate::reduce::{self, Kernel, Operation};

/// The bytes of scattered data that are combined at a time.
const STAGE: usize = 4 << 10;
/// The widest value that can be compared and swapped.
pub const WIDEST_SWAP: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// The operation only fetches.
    Keep,
    Write,
    /// The operation applies to the element.
    Combine(Operation, Element),
    /// The operand is the new value, followed by the one that the target must have.
    Swap,
}

impl Action {
    /// The bytes of operand for each byte of the target.
    #[inline]
    pub fn operands(self) -> usize {
        match self {
            Self::Keep => 0,
            Self::Write | Self::Combine(..) => 1,
            Self::Swap => 2,
        }
    }

    /// Copies the target to `result`, which is empty unless the operation fetches, and then changes it.
    #[inline(always)]
    pub fn apply(self, target: View, operand: View, result: View) {
        match self {
            Self::Keep => result.fill(target),
            Self::Write => {
                result.fill(target);
                target.fill(operand);
            }
            Self::Combine(operation, element) => {
                let kernel = reduce::packed_kernel(operation, element).expect("the origin has checked the pair");
                result.fill(target);
                combine(kernel, element.size(), target, operand);
            }
            Self::Swap => {
                let [mut old, mut expected] = [[0; WIDEST_SWAP / 8]; 2];
                View::words(&mut old).fill(target);
                View::words(&mut expected).fill(operand.clip(target.len(), target.len()));
                if old == expected {
                    target.fill(operand);
                }
                result.fill(View::words(&mut old));
            }
        }
    }
}

#[inline]
fn combine(kernel: Kernel, size: usize, target: View, operand: View) {
    let count = if target.len() == size { 1 } else { target.len() / size };
    match (operand.address(), target.address()) {
        // SAFETY: both are runs of `count` packed elements.
        (Some(operand), Some(target)) => unsafe { kernel(operand, target, target, count) },
        _ => combine_scattered(kernel, size, target, operand),
    }
}

#[inline(never)]
fn combine_scattered(kernel: Kernel, size: usize, target: View, operand: View) {
    let mut stages = [MaybeUninit::<[u8; STAGE]>::uninit(); 2];
    // SAFETY: the stages outlive the views, and each is written before it is read.
    let [left, right] = stages.each_mut().map(|stage| unsafe { View::raw(stage.as_mut_ptr().cast(), STAGE) });
    let step = STAGE - STAGE % size;
    for start in (0..target.len()).step_by(step) {
        let piece = target.clip(start, step);
        left.fill(operand.clip(start, step));
        right.fill(piece);
        combine(kernel, size, right.clip(0, piece.len()), left);
        piece.fill(right);
    }
}
