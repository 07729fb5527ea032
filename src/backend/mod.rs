//! The MPI under the core: its entry points, values and layouts.
//!
//! A [`Backend`] describes itself once, at `MPI_Init`. What the frequent calls need of that is copied to one static,
//! so they read it with plain loads and nothing is compiled for each backend.

mod builtin;
mod calls;
mod errhandler;
mod frame;
mod graphs;
#[cfg(feature = "linked")]
mod linked;
mod mpich;
mod mpich_gets;
mod mpich_neighbors;
mod mpich_windows;
mod openmpi;
mod outside;
pub mod programs;
mod ranks;
mod standard_abi;
mod started;
pub mod stdout;
mod tuning;

use std::any::Any;
use std::cell::UnsafeCell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Mutex, OnceLock, PoisonError};

pub use builtin::Builtin;
pub use calls::{Calls, MISSING, REFUSED, has, take_refusal};
pub use errhandler::enable_error_return;
pub use frame::{Frame, FrameRoom, Frames, LENDS_STATUS, Reader, Report};
use morphmpi_loader::Library;
pub use outside::{linked_library, outside};
pub use ranks::Ranks;
pub use started::is_running;

use crate::abi;

/// A handle of the backend's. One of 4 bytes lies in the low half: C passes both widths in the same register or slot.
pub type Word = usize;

pub trait Backend: Send + Sync {
    /// Such as "MPICH 4.0.2".
    fn description(&self) -> &str;

    fn calls(&self) -> Calls;

    /// The backend's value for the constant, handle or sentinel address `MPI_<name>`, if it has one.
    fn value(&self, name: &str) -> Option<i64>;

    fn layout(&self) -> Layout;

    /// The MPI's library, for what is not in the table of calls. The engine has none.
    fn library(&self) -> Option<&Library> {
        None
    }

    fn faults(&self) -> Faults {
        Faults::default()
    }

    /// Whether the error `code` reports a call that other MPIs may carry out.
    fn is_refusal(&self, _code: i32) -> bool {
        false
    }

    /// Sets the backend's parameters, before it starts.
    ///
    /// # Safety
    /// No other thread may access the environment.
    unsafe fn configure(&self) {}

    /// Corrects what can be corrected once, after the backend has started.
    fn prepare(&self) {}

    /// Keeps its fastest datatype handles for the program, while the result lives and the core makes its own types.
    fn hold_fast_datatypes(&self) -> Option<Box<dyn Any>> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Layout {
    /// 4 or 8.
    pub handle_size: usize,
    /// At most 32.
    pub status_size: usize,
    /// Where a status has its source, in bytes. The tag and the error follow it.
    pub source_offset: usize,
    /// Where 16 bytes begin that cover its count and its cancelled flag.
    pub private_offset: usize,
}

/// Wrong behaviour that the core steers around.
#[derive(Clone, Copy, Default)]
pub struct Faults {
    /// A persistent receive from `MPI_PROC_NULL` completes with another source.
    pub persistent_null_source: bool,
    /// Under `MPI_THREAD_MULTIPLE`, `MPI_Waitall` hangs when a request fails.
    pub threaded_waitall_hangs: bool,
    /// A window may start at a lower address than the program's base.
    pub moves_window_base: bool,
    /// `MPI_Get_accumulate` returns garbage for the short runs of a long or derived transfer.
    pub loses_short_fetches: bool,
    /// Datatypes that pass the trial of a reduction, but are wrong in one-sided calls.
    pub broken_datatypes: &'static [&'static str],
    /// Persistent collectives fail if they start in different orders after their communicator was freed.
    pub broken_persistent_collectives: bool,
    /// The nth start of a persistent collective on a communicator matches the other ranks' nth, whichever request it is.
    pub matches_by_start_order: bool,
    /// A reduction's algorithm depends on whether its operation is predefined, so all ranks must agree on that.
    pub selects_algorithm_by_op: bool,
    /// Once the world has been duplicated, every wait also polls for non-blocking collectives.
    pub dup_slows_waits: bool,
    /// `MPI_Testall` fails if a persistent collective or partitioned request is complete and another request is not.
    pub testall_fails_early: bool,
}

pub struct Active {
    pub calls: Calls,
    pub layout: Layout,
    pub faults: Faults,
    pub in_place: *mut c_void,
    pub status_ignore: *mut c_void,
    pub request_null: Word,
    pub op_null: Word,
    pub comm_null: Word,
    pub errors_return: Word,
    pub any_tag: i32,
    pub proc_null: i32,
    /// The application's source and tag after a receive from `MPI_PROC_NULL`. As data, it takes no instruction to make.
    no_message: u64,
    /// How far into the application's status the backend's lies, when it is lent.
    pub status_shift: usize,
    /// How far into it the backend's source then lies.
    lent_source: usize,
    pub ranks_to_native: Ranks,
    ranks_from_native: Ranks,
}

struct Shared(UnsafeCell<Active>);

// SAFETY: it is written only while MPI starts and ends, when the standard allows no other thread a call that reads it.
unsafe impl Sync for Shared {}

const IDLE: Active = Active {
    calls: Calls::NONE,
    layout: Layout { handle_size: 8, status_size: 0, source_offset: 0, private_offset: 0 },
    faults: Faults {
        persistent_null_source: false,
        threaded_waitall_hangs: false,
        moves_window_base: false,
        loses_short_fetches: false,
        broken_datatypes: &[],
        broken_persistent_collectives: false,
        matches_by_start_order: false,
        selects_algorithm_by_op: false,
        dup_slows_waits: false,
        testall_fails_early: false,
    },
    in_place: std::ptr::null_mut(),
    status_ignore: std::ptr::null_mut(),
    request_null: 0,
    op_null: 0,
    comm_null: 0,
    errors_return: 0,
    any_tag: 0,
    proc_null: 0,
    no_message: (abi::ANY_TAG as u64) << 32 | abi::PROC_NULL as u32 as u64,
    status_shift: 0,
    lent_source: 0,
    ranks_to_native: Ranks::INVALID,
    ranks_from_native: Ranks::INVALID,
};

static ACTIVE: Shared = Shared(UnsafeCell::new(IDLE));
static BACKEND: OnceLock<Box<dyn Backend>> = OnceLock::new();

#[inline(always)]
pub fn active() -> &'static Active {
    // SAFETY: see `Shared`.
    unsafe { &*ACTIVE.0.get() }
}

/// The entry points. Outside `MPI_Init` and `MPI_Finalize`, each returns [`MISSING`].
#[inline(always)]
pub fn calls() -> &'static Calls {
    &active().calls
}

pub fn description() -> Option<&'static str> {
    BACKEND.get().map(|backend| backend.description())
}

pub fn current() -> Option<&'static dyn Backend> {
    BACKEND.get().map(Box::as_ref)
}

/// A backend searches a list or its symbols for a name, so each is asked for only once.
pub fn value(name: &'static str) -> Option<i64> {
    static KNOWN: Mutex<BTreeMap<&str, Option<i64>>> = Mutex::new(BTreeMap::new());
    let backend = BACKEND.get()?;
    *KNOWN.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert_with(|| backend.value(name))
}

/// The same for one of our constants. It takes no lock.
#[inline]
pub fn value_of(constant: &abi::Constant) -> Option<i64> {
    static VALUES: [OnceLock<Option<i64>>; abi::CONSTANTS] = [const { OnceLock::new() }; _];
    let backend = BACKEND.get()?;
    *VALUES[constant.index].get_or_init(|| backend.value(constant.name))
}

/// A predefined handle or sentinel address that every backend has.
pub fn word(name: &'static str) -> Word {
    value(name).unwrap_or_default() as Word
}

/// The backend's handle at `address`.
///
/// # Safety
/// One must be there.
#[inline(always)]
pub unsafe fn read_handle(address: *const c_void) -> Word {
    // SAFETY: the caller vouches for a handle of this size.
    unsafe {
        if active().layout.handle_size == 4 {
            address.cast::<u32>().read() as Word
        } else {
            address.cast::<Word>().read()
        }
    }
}

/// Makes `backend` the one in use.
///
/// # Safety
/// No other thread may be in a call that reaches the backend.
pub unsafe fn activate(backend: Box<dyn Backend>) -> &'static dyn Backend {
    let backend = BACKEND.get_or_init(|| backend);
    let [ranks_to_native, ranks_from_native] = Ranks::both_ways(|name| word(name) as i32);
    let status_shift = backend.layout().shift().unwrap_or_default();
    let active = Active {
        calls: started::adapt(backend.as_ref()),
        layout: backend.layout(),
        faults: backend.faults(),
        in_place: word("IN_PLACE") as *mut c_void,
        status_ignore: word("STATUS_IGNORE") as *mut c_void,
        request_null: word("REQUEST_NULL"),
        op_null: word("OP_NULL"),
        comm_null: word("COMM_NULL"),
        errors_return: word("ERRORS_RETURN"),
        any_tag: word("ANY_TAG") as i32,
        proc_null: word("PROC_NULL") as i32,
        status_shift,
        lent_source: status_shift + backend.layout().source_offset,
        ranks_to_native,
        ranks_from_native,
        ..IDLE
    };
    // SAFETY: the caller excludes readers.
    unsafe { *ACTIVE.0.get() = active };
    backend.as_ref()
}

/// Stops all calls from reaching the backend.
///
/// # Safety
/// As for [`activate`].
pub unsafe fn deactivate() {
    // SAFETY: the caller excludes readers.
    unsafe { *ACTIVE.0.get() = IDLE };
}

#[inline(always)]
pub fn rank_to_native(rank: i32) -> i32 {
    active().ranks_to_native.translate(rank)
}

#[inline(always)]
pub fn rank_from_native(rank: i32) -> i32 {
    active().ranks_from_native.translate(rank)
}

/// Looks `name` up in a family's list of values.
fn listed(values: &[(&str, i64)], name: &str) -> Option<i64> {
    values.iter().find(|(listed, _)| *listed == name).map(|&(_, value)| value)
}
