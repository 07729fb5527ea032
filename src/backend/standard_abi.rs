//! The standard ABI (MPI 5.0, chapter 20), whose values are MorphMPI's own.

use super::outside::Interface;
use super::{Layout, listed};
use crate::abi;

pub const INTERFACE: Interface =
    Interface { value, layout: Layout { handle_size: 8, status_size: 32, source_offset: 0, private_offset: 12 } };

const SENTINELS: &[(&str, i64)] =
    &[("IN_PLACE", 1), ("BUFFER_AUTOMATIC", 2), ("UNWEIGHTED", 10), ("WEIGHTS_EMPTY", 11)];

fn value(name: &str) -> Option<i64> {
    let mut constants = abi::GROUPS.iter().copied().flatten();
    listed(SENTINELS, name).or_else(|| constants.find(|constant| constant.name == name).map(|constant| constant.value))
}
