//! A launcher for a process that was started without one, and now spawns.
//!
//! The launcher is this process's child, and treats it as rank 0. This process ends when the launcher does, and with its
//! status, so the job looks to a shell as if `mpiexec` had started it.

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, Stdio};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{OnceLock, mpsc};
use std::{io, ptr, thread};

use super::segment::Segment;
use super::signals::without_signals;
use super::{join, order};

/// Makes `mpiexec` adopt its parent. Its process id, and the descriptor and the inode of the job's memory, follow.
pub const ADOPT_OPTION: &str = "--adopt-parent";
const COMMAND: &str = "morphmpi";
const WATCHER_STACK: usize = 256 << 10;

/// The launcher's process id, and the job.
static ADOPTED: OnceLock<(u32, Segment)> = OnceLock::new();

/// The threads of this module, which never call MPI.
pub fn watcher_threads() -> usize {
    ADOPTED.get().is_some().into()
}

/// The process id of the job's launcher, which is started if there is none. One thread at a time may call it.
pub fn launcher(segment: Segment) -> io::Result<u32> {
    let memory = segment.annex.locator;
    if memory.process != process::id() {
        return Ok(memory.process);
    }
    if let Some(&(launcher, _)) = ADOPTED.get() {
        return Ok(launcher);
    }
    // SAFETY: `getauxval` has no preconditions.
    let trusts_path = unsafe { libc::getauxval(libc::AT_SECURE) } == 0;
    let program = installed().or(trusts_path.then(|| COMMAND.into())).ok_or_else(|| {
        io::Error::other(format!("a set-user-id program needs `{COMMAND}` in the bin folder beside its library"))
    })?;
    let (hand_over, handed) = mpsc::channel();
    let watcher = thread::Builder::new().name("morphmpi-spawn".to_owned()).stack_size(WATCHER_STACK);
    without_signals(|| watcher.spawn(move || handed.recv().map(|launcher| follow(launcher, segment))))?;
    let mut command = Command::new(program);
    command.arg0("mpiexec").arg(ADOPT_OPTION).stdin(Stdio::null());
    command.args([memory.process.to_string(), memory.descriptor.to_string(), memory.inode.to_string()]);
    let launcher = command.spawn().map_err(|error| {
        io::Error::other(format!(
            "cannot run `{COMMAND}`: {error}. Add its folder to PATH, or start the job with mpiexec"
        ))
    })?;
    let id = ADOPTED.get_or_init(|| (launcher.id(), segment)).0;
    join::settle_under(id);
    hand_over.send(launcher).map_err(io::Error::other)?;
    Ok(id)
}

/// The command that was installed with this library.
fn installed() -> Option<PathBuf> {
    let mut object = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: on success the call fills `object`, whose name is a C string that lasts as long as this code.
    let name = unsafe {
        (libc::dladdr(installed as *const c_void, object.as_mut_ptr()) != 0).then_some(())?;
        CStr::from_ptr(object.assume_init().dli_fname)
    };
    let library = Path::new(OsStr::from_bytes(name.to_bytes())).canonicalize().ok()?;
    ["../bin", "."].map(|folder| library.with_file_name(folder).join(COMMAND)).into_iter().find(|path| path.is_file())
}

fn follow(mut launcher: Child, segment: Segment) -> ! {
    // A program that ignores `SIGCHLD`, or collects all its children, takes the status away.
    let own = || segment.header().farewell.load(SeqCst).checked_sub(1).map(|status| status as i32);
    let status = launcher.wait().ok().and_then(|status| status.code().or(status.signal().map(|signal| 128 + signal)));
    // SAFETY: the call does not return. The exit handlers have run, or the job has failed while other threads run.
    unsafe { libc::_exit(status.or_else(own).unwrap_or(1)) }
}

/// A program may call `MPI_Finalize` from any exit handler, and Fortran closes its files in a destructor. A handler that
/// a destructor registers comes after all of these.
#[used]
#[unsafe(link_section = ".fini_array")]
static DESTRUCTOR: extern "C" fn() = {
    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    extern "C" fn register() {
        // A fork of the adopted process is no rank.
        if ADOPTED.get().is_some_and(|(_, segment)| segment.annex.locator.process == process::id()) {
            // SAFETY: the handler ignores its argument, and libraries stay mapped while a process exits.
            unsafe { on_exit(say_farewell, ptr::null_mut()) };
        }
    }
    register
};

/// Gives the launcher this process's status, and waits for the job's.
extern "C" fn say_farewell(status: c_int, _: *mut c_void) {
    let Some(&(launcher, segment)) = ADOPTED.get() else { return };
    // SAFETY: null stands for every stream.
    unsafe { libc::fflush(ptr::null_mut()) };
    segment.header().farewell.store(u32::from(status as u8) + 1, SeqCst);
    // If it has gone, the watcher is about to end this process.
    _ = order::ring(launcher);
    loop {
        // SAFETY: the call has no arguments.
        unsafe { libc::pause() };
    }
}
