//! One typed function for each call of the standard, and the objects that MorphMPI owns above every backend.

pub mod args;
mod attributes;
mod binary_interface;
mod buffered;
mod cast;
pub mod comm;
mod convert;
pub mod datatype;
mod devices;
mod dynamic;
mod environment;
pub mod errors;
mod file;
mod group;
mod info;
pub mod kinds;
mod large;
pub mod length;
mod lifecycle;
mod lineage;
mod message;
mod names;
mod native;
mod object;
mod op;
mod outbox;
mod partitioned;
mod persistent;
mod point_to_point;
mod reduction;
mod representation;
pub mod request;
pub mod role;
mod session;
mod split;
mod status;
mod table;
mod tools;
mod topology;
mod verbose;
mod window;

use crate::settings::{get_boolean_setting, get_setting as setting};

pub use datatype::follow_kinds;

/// The function for each call, which the entry points of every language share.
#[allow(clippy::let_unit_value, clippy::type_complexity)]
pub mod calls {
    use super::args::*;
    use super::errors::{At, Error, Owner, Result, codes, handlers};
    use super::*;
    use crate::abi::{self, *};

    generated!("core_calls.rs");
}

/// The calls that go to the backend with their arguments translated.
///
/// Each has one unsafe block, the backend's call. It is sound because the handles come from the tables, the arrays were
/// converted at the standard's lengths, and the makers of the views vouch for the application's memory.
#[allow(clippy::undocumented_unsafe_blocks, unused_mut, unused_variables)]
pub mod forward {
    use super::args::*;
    use super::convert::{self, FromNative, NativeArray, Raw, ToNative, kind};
    use super::errors::{self as error, At, Owner, Result};
    use super::request::{self, Keep};
    use super::{large, length, persistent, reduction, representation, role, window};
    use crate::abi::{self, *};
    use crate::backend::{self, Frame};

    generated!("forward.rs");
}

/// The frequent calls for their usual arguments. Each returns the error code, or nothing if it has left the whole call
/// to the general function. With no other way out, it keeps next to nothing across the backend's call.
///
/// The unsafe blocks are sound for the same reasons as those of [`forward`].
#[allow(clippy::undocumented_unsafe_blocks, clippy::manual_unwrap_or, unused_variables)]
mod quick {
    use super::args::*;
    use super::convert::{Glance, Narrowed, NativeHandles, ToNative, kind};
    use super::errors::Owner;
    use super::errors::handlers::answer;
    use super::{length, reduction, request, role, window};
    use crate::abi::{self, *};
    use crate::backend::{self, Frame};
    use crate::hint::{Aside, expect};

    generated!("quick.rs");
}

/// Locks `mutex`. A panic aborts the process, so no lock is ever seen poisoned.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// The settings of a property test that tries the same cases on every run.
#[cfg(test)]
pub fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
