//! The words of shared memory, as a trait so that the model checker can stand in for them.
#![forbid(unsafe_code)]

use std::sync::atomic::{AtomicU64, Ordering};

/// An atomic 64-bit word.
pub trait Word {
    fn get(&self, order: Ordering) -> u64;
    fn set(&self, value: u64, order: Ordering);
    fn replace(&self, old: u64, new: u64, order: Ordering) -> bool;
}

/// Implements [`Word`] for a type with the methods of the standard library's atomics.
macro_rules! word {
    ($atomic:ty) => {
        impl Word for $atomic {
            #[inline(always)]
            fn get(&self, order: Ordering) -> u64 {
                self.load(order)
            }

            #[inline(always)]
            fn set(&self, value: u64, order: Ordering) {
                self.store(value, order);
            }

            #[inline(always)]
            fn replace(&self, old: u64, new: u64, order: Ordering) -> bool {
                self.compare_exchange(old, new, order, Ordering::Relaxed).is_ok()
            }
        }
    };
}
word!(AtomicU64);
#[cfg(test)]
word!(loom::sync::atomic::AtomicU64);
