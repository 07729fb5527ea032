//! The names of objects (MPI 5.0, "Naming Objects").

use super::args::{Str, Text};
use super::errors::Result;
use super::object::Caching;
use super::{lifecycle, lock};
use crate::abi;

pub fn set<H: Caching>(handle: H, name: Str) -> Result<()> {
    let name = name.name()?;
    // The standard has longer names truncated.
    let name = &name[..name.len().min(abi::MAX_OBJECT_NAME as usize)];
    handle.peek(|object| *lock(&H::common(object).name) = name.into())
}

pub fn get<H: Caching>(handle: H, name: Text) -> Result<i64> {
    lifecycle::check_running()?;
    if handle == H::NULL {
        let null = abi::GROUPS
            .iter()
            .copied()
            .flatten()
            .find(|c| c.name.ends_with("_NULL") && c.value == handle.number() as i64);
        return name.write(format!("MPI_{}", null.map_or("", |constant| constant.name)).as_bytes());
    }
    handle.peek(|object| name.write(&lock(&H::common(object).name)))?
}
