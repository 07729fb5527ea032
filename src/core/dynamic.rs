//! Starting and finding other jobs (MPI 5.0, "The Dynamic Model" and "Establishing Communication").

use std::ffi::{CStr, CString, OsStr, c_char};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::sync::{Mutex, OnceLock};

use morphmpi_loader::BACKEND_VARIABLE;

use super::args::{Array, Buffer, Str, Strings, Text};
use super::convert::{FromNative, NativeHandles, Raw, ToNative, kind};
use super::errors::{At, Error, Result, check, codes};
use super::info::Hints;
use super::object::Caching;
use super::table::Tabled;
use super::{comm, forward, info, lifecycle, lock, role};
use crate::abi::{self, Comm, Info};
use crate::backend::{self, calls};

/// The handle of the parent, once the program has asked for it.
static PARENT: Mutex<Option<Comm>> = Mutex::new(None);
/// The backend's library, if `MORPHMPI_BACKEND` chose it. A launcher would not pass a rank's own setting to its children.
static NAMED_LIBRARY: OnceLock<PathBuf> = OnceLock::new();

pub fn bequeath(library: &Path) {
    if std::env::var_os(BACKEND_VARIABLE).is_some_and(|setting| !setting.is_empty()) {
        NAMED_LIBRARY.get_or_init(|| library.into());
    }
}

pub fn parent() -> Result<Comm> {
    lifecycle::check_running()?;
    let mut known = lock(&PARENT);
    if known.is_none() && backend::has(calls().comm_get_parent as _) {
        let parent = *known.insert(forward::comm_get_parent()?);
        if let Ok(object) = parent.object() {
            *lock(&Comm::common(&object).name) = "MPI_COMM_PARENT".into();
        }
    }
    Ok(known.unwrap_or(abi::COMM_NULL))
}

/// A child that has freed its parent's communicator has no parent.
pub fn forget_parent(freed: Comm) {
    lock(&PARENT).iter_mut().filter(|parent| **parent == freed).for_each(|parent| *parent = abi::COMM_NULL);
}

/// One command of a spawn.
struct Program {
    /// The command, then its arguments.
    words: Vec<CString>,
    processes: i32,
    hints: Hints,
}

/// Where the launcher would find `command` through the hints or in this folder. `env` looks only along `PATH`.
fn locate(command: Vec<u8>, hints: Info) -> Result<Vec<u8>> {
    let (path, folder) = (info::hint(hints, b"path")?.unwrap_or_default(), info::hint(hints, b"wdir")?);
    let folders = path.split(|&byte| byte == b':').filter(|part| !part.is_empty());
    let candidates = folders.chain([folder.as_deref().unwrap_or(b".")]);
    let mut candidates =
        candidates.map(|folder| Path::new(OsStr::from_bytes(folder)).join(OsStr::from_bytes(&command)));
    let found = candidates.find(|path| path.is_file()).and_then(|path| std::path::absolute(path).ok());
    let found = found.map_or(command, |path| path.into_os_string().into_vec());
    if found.contains(&b'=') {
        let cause = format!("with {BACKEND_VARIABLE} set, a spawned command's path cannot hold `=`; rename it");
        return Err(Error::new(abi::ERR_SPAWN, cause));
    }
    Ok(found)
}

impl Program {
    fn new(command: Vec<u8>, arguments: Vec<Vec<u8>>, processes: i64, hints: Info) -> Result<Self> {
        if processes < 0 {
            return Err(Error::negative(abi::ERR_ARG, processes).at("maxprocs"));
        }
        let start = match NAMED_LIBRARY.get() {
            None => vec![command],
            Some(library) => {
                let setting = [BACKEND_VARIABLE.as_bytes(), b"=", library.as_os_str().as_bytes()].concat();
                vec!["/usr/bin/env".into(), setting, locate(command, hints)?]
            }
        };
        // Neither language's string holds a NUL.
        let words = start.into_iter().chain(arguments).map(|word| CString::new(word).unwrap_or_default()).collect();
        Ok(Self { words, processes: kind::Int::to_native(processes).at("maxprocs")?, hints: Info::to_native(hints)? })
    }
}

fn count_processes(programs: &[Program]) -> i64 {
    programs.iter().map(|program| i64::from(program.processes)).sum()
}

/// Tells every rank how many error codes there will be, or that the root's arguments are bad.
fn share_total(programs: &Result<Vec<Program>>, root: i64, comm: Comm) -> Result<usize> {
    let mut total = programs.as_deref().map_or(-1, count_processes);
    forward::bcast(Buffer((&raw mut total).cast()), 1, abi::INT64_T, root, comm)?;
    usize::try_from(total).map_err(|_| Error::new(abi::ERR_SPAWN, "the root's arguments were refused"))
}

fn launch(read: impl FnOnce() -> Result<Vec<Program>>, root: i64, comm: Comm, outcomes: Array<i64>) -> Result<Comm> {
    if comm.peek(|comm| comm.remote_size.is_some()).at("comm")? {
        return Err(Error::new(abi::ERR_COMM, "an intercommunicator cannot spawn; merge it first").at("comm"));
    }
    let programs = if role::is_root(comm, root)? { read() } else { Ok(Vec::new()) };
    let may_broadcast = backend::programs::has_only_morphmpi_members(comm.native()?);
    let total = may_broadcast.then(|| share_total(&programs, root, comm)).transpose();
    let (mut programs, total) = (programs?, total?);
    let mut native_outcomes = vec![abi::SUCCESS; total.unwrap_or_default()];
    // If this rank does not know the number of codes, the backend writes them into the program's array.
    let errcodes = match total {
        None => outcomes.address() as *mut i32,
        Some(0) => null_mut(),
        Some(_) => native_outcomes.as_mut_ptr(),
    };

    let pointers = |program: &Program| program.words.iter().map(|word| word.as_ptr()).chain([null()]).collect();
    let words: Vec<Vec<*const c_char>> = programs.iter().map(pointers).collect();
    let (mut commands, mut arguments): (Vec<_>, Vec<_>) = words.iter().map(|all| (all[0], all[1..].as_ptr())).unzip();
    let mut processes: Vec<_> = programs.iter().map(|program| program.processes).collect();
    let (mut hints, mut children) = (NativeHandles::new(), 0);
    hints.fill(programs.iter_mut().map(|program| Ok::<_, Error>(program.hints.raw())))?;
    // SAFETY: at the root each array has an entry for every program, and each list ends in a null pointer.
    let code = unsafe {
        (calls().comm_spawn_multiple)(
            programs.len() as i32,
            commands.as_mut_ptr().cast(),
            arguments.as_mut_ptr().cast(),
            processes.as_mut_ptr(),
            hints.raw(),
            root as i32,
            comm.native()?,
            &mut children,
            errcodes,
        )
    };
    let children = check(code).and_then(|()| Comm::from_native(children, comm.into()));
    if outcomes.address() != 0 {
        if total.is_none() {
            let child_count = children.as_ref().map_or(0, |&children| comm::remote_size(children).unwrap_or_default());
            // SAFETY: the array has an entry of at least 4 bytes for each process that the root asked for.
            native_outcomes =
                unsafe { std::slice::from_raw_parts(errcodes, count_processes(&programs).max(child_count) as usize) }
                    .into();
        }
        // A backend that fails as a whole may leave the codes alone.
        let class = |&native| if code == abi::SUCCESS { codes::from_native(native) } else { abi::ERR_SPAWN };
        outcomes.take(native_outcomes.len() as i64)?.fill(native_outcomes.iter().map(class).map(i64::from));
    }
    children
}

pub fn spawn(
    command: Str,
    arguments: Strings,
    processes: i64,
    hints: Info,
    root: i64,
    comm: Comm,
    outcomes: Array<i64>,
) -> Result<Comm> {
    let read =
        || Ok(vec![Program::new(command.trimmed().at("command")?.into(), arguments.list(1)?, processes, hints)?]);
    launch(read, root, comm, outcomes)
}

pub fn spawn_multiple(
    count: i64,
    commands: Strings,
    arguments: Strings,
    processes: Array<i64>,
    hints: Array<Info>,
    root: i64,
    comm: Comm,
    outcomes: Array<i64>,
) -> Result<Comm> {
    let read = || {
        if count < 1 {
            return Err(Error::new(abi::ERR_ARG, "there must be at least one command").at("count"));
        }
        let program = |(index, (processes, hints))| {
            let command = commands.at(index).at("array_of_commands")?;
            Program::new(command, arguments.list_at(index, count as usize)?, processes, hints)
        };
        processes.take(count)?.iter().zip(hints.take(count)?.iter()).enumerate().map(program).collect()
    };
    launch(read, root, comm, outcomes)
}

/// Stores the port's name that `ask` gets from the backend.
fn port(name: Text, ask: impl FnOnce(*mut c_char) -> i32) -> Result<()> {
    // No backend's MPI_MAX_PORT_NAME is above ours.
    let mut text = [0_u8; abi::MAX_PORT_NAME as usize + 1];
    check(ask(text.as_mut_ptr().cast()))?;
    name.write(CStr::from_bytes_until_nul(&text).unwrap_or_default().to_bytes()).map(drop)
}

pub fn open_port(hints: Info, name: Text) -> Result<()> {
    let mut hints = Info::to_native(hints)?;
    // SAFETY: `port` passes room for a name.
    port(name, |text| unsafe { (calls().open_port)(hints.raw(), text) })
}

pub fn lookup_name(service: Str, hints: Info, name: Text) -> Result<()> {
    let (service, mut hints) = (Str::to_native(service).at("service_name")?, Info::to_native(hints)?);
    // SAFETY: as in `open_port`.
    port(name, |text| unsafe { (calls().lookup_name)(service.as_ptr(), hints.raw(), text) })
}
