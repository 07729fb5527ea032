//! Whether a communicator may contain a program that is linked with the backend itself.
//!
//! Such a program would not match a collective call of MorphMPI's own, so every such call depends on this module.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Word, calls, word};

pub const SINGLE_PROGRAM_VARIABLE: &str = "MORPHMPI_SINGLE_PROGRAM";

static IS_SINGLE_PROGRAM: AtomicBool = AtomicBool::new(false);
/// Whether a communicator could have members outside `MPI_COMM_WORLD`. It saves a group operation of quadratic cost.
static MAY_SPAN_WORLDS: AtomicBool = AtomicBool::new(false);

pub fn set_single_program(is_single_program: bool) {
    IS_SINGLE_PROGRAM.store(is_single_program, Relaxed);
}

/// Whether every process in `MPI_COMM_WORLD` is known to use MorphMPI.
pub fn is_single_program() -> bool {
    IS_SINGLE_PROGRAM.load(Relaxed)
}

/// Records that this process has an intercommunicator, or a communicator that a native library made.
pub fn allow_other_worlds() {
    MAY_SPAN_WORLDS.store(true, Relaxed);
}

/// Whether every member of the backend's `comm` is known to use MorphMPI. All members get the same result.
pub fn has_only_morphmpi_members(comm: Word) -> bool {
    let is_engine = super::current().is_some_and(|backend| backend.library().is_none());
    let (mut size, mut is_inter) = (0, 0);
    // SAFETY: the results go to locals.
    unsafe {
        (calls().comm_size)(comm, &mut size);
        (calls().comm_test_inter)(comm, &mut is_inter);
    }
    let is_within_world = || {
        is_group_within_world(comm, calls().comm_group)
            && (is_inter == 0 || is_group_within_world(comm, calls().comm_remote_group))
    };
    is_engine
        || (size, is_inter) == (1, 0)
        || is_single_program() && (!MAY_SPAN_WORLDS.load(Relaxed) || is_within_world())
}

fn is_group_within_world(comm: Word, get_group: unsafe extern "C" fn(Word, *mut Word) -> i32) -> bool {
    let ([mut members, mut world, mut difference], mut size) = ([word("GROUP_NULL"); 3], -1);
    // SAFETY: the results go to locals, and a call that gets a null group returns an error.
    unsafe {
        get_group(comm, &mut members);
        (calls().comm_group)(word("COMM_WORLD"), &mut world);
        (calls().group_difference)(members, world, &mut difference);
        (calls().group_size)(difference, &mut size);
        for mut group in [members, world, difference].into_iter().filter(|&group| group != word("GROUP_EMPTY")) {
            (calls().group_free)(&mut group);
        }
    }
    size == 0
}

/// The error message for a backend's `defect` whose workaround needs every rank to use MorphMPI.
pub fn describe_missing_workaround(defect: &str) -> String {
    let backend = super::description().unwrap_or_default();
    format!(
        "{backend} {defect}. The workaround needs every rank to use MorphMPI, but this job may have several programs. \
         If it has none that is linked with a native MPI, set {SINGLE_PROGRAM_VARIABLE}=1"
    )
}
