//! What the members of a communicator know about it alike, without having exchanged a word.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, OnceLock};

use super::convert::FromNative;
use super::errors::{Owner, Result, check};
use super::table::Tabled;
use super::{comm, forward, group, lock};
use crate::abi::{self, Comm, Group};
use crate::backend::{self, Word, calls};

/// A number that is the same in every process for the same `value`.
pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[derive(Default)]
pub struct Lineage {
    /// It follows from how the communicator was made. Two that have no member in common may share it.
    pub identity: u64,
    /// Whether it descends from a session's group.
    pub of_session: bool,
    /// Whether its parent had two groups.
    from_inter: bool,
    children: AtomicU64,
}

impl Lineage {
    pub fn named(name: impl Hash) -> Self {
        Self { identity: digest(name), ..Self::default() }
    }

    pub fn of_session(tag: &[u8]) -> Self {
        Self { of_session: true, ..Self::named(tag) }
    }

    /// For the result of a call that is collective over `parent`. Every member must count it, even with no result.
    pub fn next_child(parent: Owner) -> Self {
        let child = Comm(parent.0).peek(|parent| Self {
            from_inter: parent.remote_size.is_some(),
            ..parent.lineage.subset(parent.lineage.children.fetch_add(1, Relaxed).to_be_bytes())
        });
        child.unwrap_or_default()
    }

    /// For the result of a call in which only some members take part.
    pub fn subset(&self, label: impl Hash) -> Self {
        Self { of_session: self.of_session, ..Self::named((self.identity, label)) }
    }

    /// For the backend's `intercomm`, whose two sides have no parent in common unless that had two sides too.
    pub fn joined(self, intercomm: Word) -> Result<Self> {
        if self.from_inter {
            return Ok(self);
        }
        let get_group = |inquiry: unsafe extern "C" fn(Word, *mut Word) -> i32| {
            let mut native = 0;
            // SAFETY: the result goes to a local.
            check(unsafe { inquiry(intercomm, &mut native) }).and_then(|()| Group::from_native(native, Owner::NONE))
        };
        let groups = [get_group(calls().comm_group)?, get_group(calls().comm_remote_group)?];
        let lineage = Self { identity: 0, ..self }.add_sequence_number(&groups);
        groups.into_iter().for_each(|group| drop(group.release()));
        lineage
    }

    /// Distinguishes communicators that were made in the same way. Only the members of `groups` take part in making
    /// them, so they count the calls for each set of members.
    pub fn add_sequence_number(self, groups: &[Group]) -> Result<Self> {
        static CREATION_COUNTS: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());
        if private_world().is_none() || !*USES_PARTITIONED_CALLS {
            return Ok(self);
        }
        let mut members = groups.iter().map(|&group| group::get_world_ranks(group)).collect::<Result<Vec<_>>>()?;
        members.sort_unstable();
        let key = digest((self.identity, members));
        let sequence_number = *lock(&CREATION_COUNTS).entry(key).and_modify(|count| *count += 1).or_default();
        Ok(Self { identity: digest((key, sequence_number)), ..self })
    }
}

static PRIVATE_WORLD: OnceLock<Comm> = OnceLock::new();
/// Only partitioned calls need distinct identities, and translating a group has quadratic cost in some backends.
static USES_PARTITIONED_CALLS: LazyLock<bool> =
    LazyLock::new(|| morphmpi_loader::program_imports(&["psend_init", "precv_init"]));

/// Copies the world for the core's own messages, which no wildcard of the program's may match. A backend with MPI 4's
/// calls needs no copy, and ranks of another program, which may not use MorphMPI, would not take part.
pub fn start() -> Result<()> {
    if !backend::has(calls().psend_init as _) && backend::programs::has_only_morphmpi_members(abi::COMM_WORLD.native()?)
    {
        LazyLock::force(&USES_PARTITIONED_CALLS);
        let copy = match backend::active().faults.dup_slows_waits {
            true => group::with(abi::COMM_WORLD, |all| comm::create_group(abi::COMM_WORLD, all, 0))?,
            false => forward::comm_dup(abi::COMM_WORLD)?,
        };
        PRIVATE_WORLD.get_or_init(|| copy);
    }
    Ok(())
}

pub fn private_world() -> Option<Comm> {
    PRIVATE_WORLD.get().copied()
}

pub fn end() -> Result<()> {
    private_world().map_or(Ok(()), comm::destroy)
}
