//! Starting and ending (MPI 5.0, "The World Model" and "Session Creation and Destruction Methods").

use std::ffi::c_int;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use morphmpi_loader::{Choice, Library, Target};

use super::convert::{FromNative, ToNative, kind};
use super::errors::{At, Error, Owner, Result, check};
use super::table::Tabled;
use super::{
    attributes, comm, datatype, dynamic, group, kinds, lineage, lock, message, op, outbox, reduction, request,
};
use crate::abi::{self, Comm, Datatype, File, Group, Message, Op, Session, Win};
use crate::backend::{self, Backend, calls};

type ThreadLevel = kind::Choice<abi::groups::Thread>;

/// The backend's thread level, once `MPI_Init` or a session has started it. It cannot start twice.
static LEVEL: OnceLock<i64> = OnceLock::new();
static ENDED: AtomicBool = AtomicBool::new(false);
/// The thread that called `MPI_Init`.
static MAIN_THREAD: OnceLock<libc::pthread_t> = OnceLock::new();
static FINALIZED: AtomicBool = AtomicBool::new(false);
/// How many sessions are open, once there has been one. Its lock also covers the backend's start.
static SESSIONS: Mutex<Option<usize>> = Mutex::new(None);

pub fn thread_level() -> Result<i64> {
    match LEVEL.get() {
        None => Err(refusal("it was called before MPI_Init")),
        Some(_) if ENDED.load(Ordering::Acquire) => Err(refusal("it was called after MPI_Finalize")),
        Some(&level) => Ok(level),
    }
}

/// `std::thread::current` would allocate a handle that leak checkers report.
fn get_thread_id() -> libc::pthread_t {
    // SAFETY: it has no preconditions.
    unsafe { libc::pthread_self() }
}

pub fn check_running() -> Result<()> {
    thread_level().map(drop)
}

/// Runs `work` with floating-point traps off: backends divide by zero as they probe the machine.
fn without_traps<R>(work: impl FnOnce() -> R) -> R {
    /// Larger than any platform's `fenv_t`.
    type Environment = [u64; 8];
    #[link(name = "m")]
    unsafe extern "C" {
        fn feholdexcept(saved: &mut Environment) -> c_int;
        fn fesetenv(saved: &Environment) -> c_int;
    }
    let mut saved = Environment::default();
    // SAFETY: it only fills `saved`.
    unsafe { feholdexcept(&mut saved) };
    let result = work();
    // SAFETY: `saved` was filled above.
    unsafe { fesetenv(&saved) };
    result
}

fn refusal(cause: impl ToString) -> Error {
    Error::new(abi::ERR_OTHER, cause)
}

pub fn open_backend() -> std::result::Result<(Choice, Box<dyn Backend>), morphmpi_loader::Error> {
    morphmpi_loader::refuse_native_links()?;
    let choice = morphmpi_loader::choose(cfg!(feature = "linked"))?;
    let library = match &choice.target {
        Target::Builtin => return Ok((choice, Box::new(backend::Builtin))),
        Target::Linked => backend::linked_library()?,
        Target::Library(path) => Library::open(path)?,
    };
    choice.check_library(&library)?;
    Ok((choice, backend::outside(library)))
}

fn start(required: i64) -> Result<i64> {
    let (choice, backend) = open_backend().map_err(refusal)?;
    if let Target::Library(path) = &choice.target {
        dynamic::bequeath(path);
    }
    let is_single_program = super::get_boolean_setting(backend::programs::SINGLE_PROGRAM_VARIABLE);
    backend::programs::set_single_program(
        backend.library().is_none() || is_single_program.unwrap_or_else(morphmpi_loader::is_single_program_launch),
    );
    if !backend::is_running(backend.as_ref()) {
        // SAFETY: backends change the environment as they start, so no other thread may be accessing it.
        unsafe { backend.configure() };
    }
    // SAFETY: MPI is not yet initialised, so no call reaches the backend.
    let backend = unsafe { backend::activate(backend) };
    super::table::lookup::learn_ranks();
    let (required, mut provided) = (ThreadLevel::to_native(required).at("required")?, 0);
    // SAFETY: the standard allows null for the program's arguments.
    let initialize = || unsafe { (calls().init_thread)(null_mut(), null_mut(), required, &mut provided) };
    check(backend::stdout::keep_line_buffering(initialize))?;
    let thread_level = ThreadLevel::from_native(provided, Owner::NONE)?;

    [Comm::open, Datatype::open, File::open, Group::open, Message::open, Op::open, Session::open, Win::open]
        .iter()
        .for_each(|open| open());
    comm::start()?;
    choice.check_world(backend.description(), comm::size(abi::COMM_WORLD)? as usize).map_err(refusal)?;
    backend.prepare();
    let threaded = thread_level == abi::THREAD_MULTIPLE.into();
    if !threaded {
        // SAFETY: at this level the program makes one call at a time, and only calls touch such objects.
        unsafe { morphmpi_engine::shared::promise_serial() };
    }
    request::start_up(threaded)?;
    group::start();
    message::start();
    op::start();
    reduction::start()?;
    datatype::start()?;
    datatype::reals::start();
    super::status::check_layout()?;
    lineage::start()?;
    super::verbose::announce(&choice, backend)?;
    Ok(thread_level)
}

pub fn init() -> Result<()> {
    init_thread(abi::THREAD_SINGLE.into()).map(drop)
}

/// The caller holds the lock of `SESSIONS`.
fn start_once(required: i64) -> Result<i64> {
    if LEVEL.get().is_some() {
        return thread_level();
    }
    kinds::integers().and(kinds::reals()).map_err(refusal)?;
    without_traps(|| start(required)).map(|level| *LEVEL.get_or_init(|| level))
}

pub fn init_thread(required: i64) -> Result<i64> {
    if MAIN_THREAD.get().is_some() {
        return Err(refusal("MPI can be initialised only once; test with MPI_Initialized"));
    }
    let _turn = lock(&SESSIONS);
    let level = start_once(required)?;
    MAIN_THREAD.get_or_init(get_thread_id);
    Ok(level)
}

/// The process that must end the backend. A fork of it must not.
static OWNER: OnceLock<u32> = OnceLock::new();

/// A program with sessions may open another at any time, so its backend lasts until it exits. One that exits with
/// MPI in use has failed, and must not wait for the other ranks.
extern "C" fn end_at_exit() {
    let is_idle = SESSIONS.try_lock().is_ok_and(|open| *open == Some(0)) && !has_world();
    if is_idle && OWNER.get() == Some(&std::process::id()) {
        // There is no caller to tell of an error.
        let _ = end();
    }
}

pub fn open_session() -> Result<()> {
    let mut open = lock(&SESSIONS);
    if ENDED.load(Ordering::Acquire) {
        return Err(refusal("MPI_Finalize has ended the backend; open the program's first session before that call"));
    }
    // A later session may need any level, and the backend's cannot rise.
    start_once(abi::THREAD_MULTIPLE.into())?;
    if OWNER.set(std::process::id()).is_ok() {
        // SAFETY: the function takes no arguments, and the C library runs it before unloading this one.
        unsafe { libc::atexit(end_at_exit) };
    }
    *open.get_or_insert(0) += 1;
    Ok(())
}

pub fn close_session() {
    lock(&SESSIONS).iter_mut().for_each(|open| *open -= 1);
}

fn has_world() -> bool {
    MAIN_THREAD.get().is_some() && !FINALIZED.load(Ordering::Acquire)
}

pub fn finalize() -> Result<()> {
    check_running()?;
    if !has_world() {
        return Err(refusal("it needs an MPI_Init that no MPI_Finalize has matched"));
    }
    attributes::delete_all(abi::COMM_SELF)?;
    attributes::delete_all(abi::COMM_WORLD)?;
    if lock(&SESSIONS).is_none() {
        end()?;
    }
    FINALIZED.store(true, Ordering::Release);
    Ok(())
}

fn end() -> Result<()> {
    outbox::flush(|_| true)?;
    lineage::end()?;
    request::shut_down();
    // The backend's datatypes and groups go with their handles: MPICH warns of any that are left.
    File::clear();
    Group::clear();
    Datatype::clear();
    reduction::forget();
    // SAFETY: it takes no arguments.
    check(without_traps(|| unsafe { (calls().finalize)() }))?;
    ENDED.store(true, Ordering::Release);
    [Comm::clear, Message::clear, Op::clear, Win::clear].iter().for_each(|clear| clear());
    // SAFETY: the standard has every other thread finish its calls before MPI_Finalize.
    unsafe { backend::deactivate() };
    Ok(())
}

pub fn initialized() -> Result<bool> {
    Ok(MAIN_THREAD.get().is_some())
}

pub fn finalized() -> Result<bool> {
    Ok(FINALIZED.load(Ordering::Acquire))
}

pub fn is_thread_main() -> Result<bool> {
    check_running().map(|()| MAIN_THREAD.get() == Some(&get_thread_id()))
}

/// A program that is giving up gets its way, whatever handle it passes.
pub fn abort(comm: Comm, code: i64) -> Result<()> {
    end_job(comm, code as i32)
}

pub fn end_job(comm: Comm, code: i32) -> ! {
    if let Ok(comm) = comm.native().or(abi::COMM_WORLD.native()) {
        // SAFETY: it takes no pointers.
        unsafe { (calls().abort)(comm, code) };
    }
    std::process::exit(code)
}
