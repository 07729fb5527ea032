//! Making windows, and their epochs (MPI 5.0, chapter 12).

use std::ops::Deref;
use std::ptr;

use morphmpi_engine::group::Group;
use morphmpi_engine::window::{Flavor, Lock, Window};

use super::comm::Communicator;
use super::entry::{Unused, argument, entries};
use super::environment::Hints;
use super::error::{Failure, Result};
use super::group;
use super::memory::Memory;
use super::object::{self, Made, Object};
use crate::abi;
use crate::backend::Word;

entries! {
    win_create, win_allocate = allocate::<false>, win_allocate_shared = allocate::<true>, win_create_dynamic,
    win_shared_query, win_attach, win_detach,
    win_free, win_get_group, win_get_attr, win_set_errhandler, win_set_info, win_get_info, win_fence, win_post,
    win_start, win_complete, win_wait, win_test, win_lock, win_lock_all, win_unlock, win_unlock_all, win_flush,
    win_flush_all, win_flush_local, win_flush_local_all, win_sync,
}

const NONCONTIGUOUS: &str = "alloc_shared_noncontig";

/// The standard's hints and their defaults. A window must report them, whether or not it draws on them.
const HINTS: [(&str, &str); 7] = [
    ("no_locks", "false"),
    ("accumulate_ordering", "rar,raw,war,waw"),
    ("accumulate_ops", "same_op_no_op"),
    ("mpi_accumulate_granularity", "0"),
    ("same_size", "false"),
    ("same_disp_unit", "false"),
    (NONCONTIGUOUS, "false"),
];

pub struct OpenWindow {
    window: Window,
    hints: Hints,
    /// The attributes that the core reads through a pointer.
    size: i64,
    unit: i32,
    flavor: i32,
}

impl Object for OpenWindow {}

impl Deref for OpenWindow {
    type Target = Window;

    #[inline(always)]
    fn deref(&self) -> &Window {
        &self.window
    }
}

argument!(Lock, |lock: i32| match lock {
    abi::LOCK_SHARED => Ok(Lock::Shared),
    abi::LOCK_EXCLUSIVE => Ok(Lock::Exclusive),
    _ => Err(Failure::new(abi::ERR_LOCKTYPE, "a lock is MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE")),
});

/// Gives the address of this rank's memory.
fn make(
    flavor: Flavor,
    size: i64,
    unit: i32,
    given: Option<&Hints>,
    comm: &Communicator,
    new: &mut Word,
) -> Result<i64> {
    // SAFETY: the standard has the program keep a window's memory until it frees the window.
    let window = unsafe { Window::new(comm, flavor, size, unit.into()) }?;
    let (base, hints) = (window.own_part().base, Hints::default());
    HINTS.iter().for_each(|(key, value)| hints.set(key, value));
    let flavor = match flavor {
        Flavor::Created(_) => abi::WIN_FLAVOR_CREATE,
        Flavor::Dynamic => abi::WIN_FLAVOR_DYNAMIC,
        Flavor::Allocated => abi::WIN_FLAVOR_ALLOCATE,
        Flavor::Shared { .. } => abi::WIN_FLAVOR_SHARED,
    };
    let window = OpenWindow { window, hints, size, unit, flavor };
    win_set_info(&window, given)?;
    *new = window.into_handle();
    Ok(base as i64)
}

fn win_create(
    base: Memory,
    size: i64,
    unit: i32,
    hints: Option<&Hints>,
    comm: &Communicator,
    new: &mut Word,
) -> Result<()> {
    make(Flavor::Created(base.0.expose_provenance()), size, unit, hints, comm, new).map(drop)
}

fn win_create_dynamic(hints: Option<&Hints>, comm: &Communicator, new: &mut Word) -> Result<()> {
    make(Flavor::Dynamic, 0, 1, hints, comm, new).map(drop)
}

fn allocate<const SHARED: bool>(
    size: i64,
    unit: i32,
    hints: Option<&Hints>,
    comm: &Communicator,
    base: &mut i64,
    new: &mut Word,
) -> Result<()> {
    let apart =
        hints.and_then(|hints| hints.get(NONCONTIGUOUS)).is_some_and(|value| value.eq_ignore_ascii_case("true"));
    let flavor = if SHARED { Flavor::Shared { contiguous: !apart } } else { Flavor::Allocated };
    make(flavor, size, unit, hints, comm, new).map(|address| *base = address)
}

fn win_shared_query(window: &OpenWindow, rank: i32, size: &mut i64, unit: &mut i32, base: &mut i64) -> Result<()> {
    let (part, reachable) = window.query(rank)?;
    (*size, *base) = if reachable { (part.size as i64, part.base as i64) } else { (0, 0) };
    *unit = part.unit as i32;
    Ok(())
}

fn win_attach(window: &OpenWindow, base: Memory, size: i64) -> Result<()> {
    // SAFETY: the standard has the program keep the memory until it detaches it.
    Ok(unsafe { window.attach(base.0, size) }?)
}

fn win_detach(window: &OpenWindow, base: Memory) -> Result<()> {
    Ok(window.detach(base.0)?)
}

fn win_free(window: Made<OpenWindow>) -> Result<()> {
    window.get().close()?;
    object::free(window)
}

fn win_get_group(window: &OpenWindow, new: &mut Word) -> Result<()> {
    group::make(window.comm().group().clone(), new)
}

/// The core asks only for predefined attributes.
fn win_get_attr(window: &OpenWindow, keyval: i32, value: &mut usize, found: &mut i32) -> Result<()> {
    *value = match keyval {
        abi::WIN_BASE => window.own_part().base,
        abi::WIN_SIZE => ptr::from_ref(&window.size).expose_provenance(),
        abi::WIN_DISP_UNIT => ptr::from_ref(&window.unit).expose_provenance(),
        abi::WIN_CREATE_FLAVOR => ptr::from_ref(&window.flavor).expose_provenance(),
        _ => ptr::from_ref::<i32>(&abi::WIN_UNIFIED).expose_provenance(),
    };
    *found = 1;
    Ok(())
}

/// The core asks only for errors to be returned, as they always are.
fn win_set_errhandler(_: Unused<Word>, _: Unused<Word>) -> Result<()> {
    Ok(())
}

fn win_set_info(window: &OpenWindow, given: Option<&Hints>) -> Result<()> {
    for (key, _) in HINTS {
        if let Some(value) = given.and_then(|given| given.get(key)) {
            window.hints.set(key, &value);
        }
    }
    Ok(())
}

fn win_get_info(window: &OpenWindow, used: &mut Word) -> Result<()> {
    *used = window.hints.copy().into_handle();
    Ok(())
}

fn win_fence(assertions: i32, window: &OpenWindow) -> Result<()> {
    Ok(window.fence(assertions & abi::MODE_NOSUCCEED == 0)?)
}

fn win_post(origins: &Group, _: Unused<i32>, window: &OpenWindow) -> Result<()> {
    Ok(window.post(origins)?)
}

fn win_start(targets: &Group, _: Unused<i32>, window: &OpenWindow) -> Result<()> {
    Ok(window.start(targets)?)
}

fn win_complete(window: &OpenWindow) -> Result<()> {
    Ok(window.complete()?)
}

fn win_wait(window: &OpenWindow) -> Result<()> {
    Ok(window.end_exposure(true).map(drop)?)
}

fn win_test(window: &OpenWindow, flag: &mut i32) -> Result<()> {
    *flag = window.end_exposure(false)?.into();
    Ok(())
}

fn win_lock(lock: Lock, rank: i32, assertions: i32, window: &OpenWindow) -> Result<()> {
    Ok(window.lock(rank, lock, assertions & abi::MODE_NOCHECK == 0)?)
}

fn win_lock_all(assertions: i32, window: &OpenWindow) -> Result<()> {
    Ok(window.lock_all(assertions & abi::MODE_NOCHECK == 0)?)
}

fn win_unlock(rank: i32, window: &OpenWindow) -> Result<()> {
    Ok(window.unlock(rank)?)
}

fn win_unlock_all(window: &OpenWindow) -> Result<()> {
    Ok(window.unlock_all()?)
}

fn win_flush(rank: i32, window: &OpenWindow) -> Result<()> {
    Ok(window.flush(Some(rank), false)?)
}

fn win_flush_all(window: &OpenWindow) -> Result<()> {
    Ok(window.flush(None, false)?)
}

fn win_flush_local(rank: i32, window: &OpenWindow) -> Result<()> {
    Ok(window.flush(Some(rank), true)?)
}

fn win_flush_local_all(window: &OpenWindow) -> Result<()> {
    Ok(window.flush(None, true)?)
}

fn win_sync(window: &OpenWindow) -> Result<()> {
    window.sync();
    Ok(())
}
