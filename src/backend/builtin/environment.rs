//! Starting and ending, hints and memory (MPI 5.0, chapters 9 to 11).

use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::{Mutex, OnceLock, PoisonError};

use morphmpi_engine::Engine;

use super::comm::Communicator;
use super::entry::{Unused, entries};
use super::error::{Failure, Result};
use super::memory::{Array, Memory};
use super::object::{self, Object};
use crate::abi;
use crate::backend::Word;
use crate::settings::get_boolean_setting;

entries! {
    init_thread, finalize, abort, comm_get_attr, comm_set_errhandler, alloc_mem, free_mem,
    info_create, info_set, info_get_nkeys, info_get_nthkey, info_get, info_free = object::free::<Hints>,
    comm_set_info = ignore_hints, comm_get_info = no_hints,
}

struct Running {
    engine: &'static Engine,
    world: Communicator,
    alone: Communicator,
    appnum: i32,
    universe_size: OnceLock<i32>,
}

static RUNNING: OnceLock<Running> = OnceLock::new();

#[inline(always)]
fn running() -> &'static Running {
    RUNNING.get().expect("the core makes no other call before MPI_Init_thread")
}

#[inline(always)]
pub fn engine() -> &'static Engine {
    running().engine
}

pub fn world() -> &'static Communicator {
    &running().world
}

pub fn predefined_comm(name: &str) -> Option<Word> {
    match name {
        "COMM_WORLD" => Some(object::handle(&RUNNING.get()?.world)),
        "COMM_SELF" => Some(object::handle(&RUNNING.get()?.alone)),
        _ => None,
    }
}

fn init_thread(_: Unused<*mut c_void>, _: Unused<*mut c_void>, required: i32, provided: &mut i32) -> Result<()> {
    let is_strict = get_boolean_setting("MORPHMPI_STRICT").unwrap_or(false);
    let engine = Engine::start(required == abi::THREAD_MULTIPLE, is_strict)
        .map_err(|error| Failure::new(abi::ERR_OTHER, error))?;
    RUNNING.get_or_init(|| Running {
        engine,
        world: engine.world().into(),
        alone: engine.alone().into(),
        appnum: engine.appnum() as i32,
        universe_size: OnceLock::new(),
    });
    super::dynamic::meet_parent();
    *provided = required;
    Ok(())
}

fn finalize() -> Result<()> {
    Ok(engine().finalize(world())?)
}

fn abort(_: Unused<Word>, code: i32) -> Result<()> {
    engine().abort(code)
}

/// The core asks only for predefined attributes.
fn comm_get_attr(_: Unused<Word>, keyval: i32, address: &mut usize, found: &mut i32) -> Result<()> {
    let value = match keyval {
        abi::TAG_UB => Some(&morphmpi_engine::TAG_UB),
        abi::APPNUM => Some(&running().appnum),
        abi::UNIVERSE_SIZE => Some(running().universe_size.get_or_init(|| engine().universe_size() as i32)),
        _ => None,
    };
    (*address, *found) = (value.map_or(0, |value| ptr::from_ref(value).expose_provenance()), value.is_some().into());
    Ok(())
}

/// The core asks only for errors to be returned, as they always are.
fn comm_set_errhandler(_: Unused<Word>, _: Unused<Word>) -> Result<()> {
    Ok(())
}

/// The keys and values that a call is given.
#[derive(Default)]
pub struct Hints(Mutex<Vec<(String, String)>>);

impl Object for Hints {}

impl Hints {
    pub fn entries(&self) -> std::sync::MutexGuard<'_, Vec<(String, String)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.entries().iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone())
    }

    pub fn set(&self, key: &str, value: &str) {
        let mut entries = self.entries();
        entries.retain(|entry| entry.0 != key);
        entries.push((key.to_owned(), value.to_owned()));
    }

    pub fn copy(&self) -> Self {
        Self(Mutex::new(self.entries().clone()))
    }
}

fn info_create(hints: &mut Word) -> Result<()> {
    *hints = Hints::default().into_handle();
    Ok(())
}

fn info_set(hints: &Hints, key: &CStr, value: &CStr) -> Result<()> {
    hints.set(&key.to_string_lossy(), &value.to_string_lossy());
    Ok(())
}

fn info_get_nkeys(hints: &Hints, count: &mut i32) -> Result<()> {
    *count = hints.entries().len() as i32;
    Ok(())
}

fn info_get_nthkey(hints: &Hints, index: usize, key: Array<c_char>) -> Result<()> {
    key.spell(abi::MAX_INFO_KEY, &hints.entries()[index].0).map(drop)
}

fn info_get(hints: &Hints, key: &CStr, longest: i32, value: Array<c_char>, found: &mut i32) -> Result<()> {
    let text = hints.get(&key.to_string_lossy());
    *found = text.is_some().into();
    value.spell(longest, &text.unwrap_or_default()).map(drop)
}

/// No hint changes how a communicator or a file works, and the standard has unused ones ignored.
pub fn ignore_hints(_: Unused<Word>, _: Unused<Word>) -> Result<()> {
    Ok(())
}

pub fn no_hints(_: Unused<Word>, used: &mut Word) -> Result<()> {
    info_create(used)
}

fn alloc_mem(size: i64, hints: Option<&Hints>, address: &mut i64) -> Result<()> {
    const CACHE_LINE: usize = 64;
    let size = usize::try_from(size).map_err(|_| Failure::new(abi::ERR_ARG, "the size is negative"))?;
    let asked = hints.and_then(|hints| hints.get("mpi_minimum_memory_alignment")?.parse::<usize>().ok());
    let alignment = asked.filter(|asked| asked.is_power_of_two()).unwrap_or(0).max(CACHE_LINE);
    let mut memory = ptr::null_mut();
    // SAFETY: the result goes to a local.
    if unsafe { libc::posix_memalign(&mut memory, alignment, size) } != 0 {
        return Err(Failure::new(abi::ERR_NO_MEM, format!("{size} bytes could not be allocated")));
    }
    *address = memory.expose_provenance() as i64;
    Ok(())
}

fn free_mem(memory: Memory) -> Result<()> {
    // SAFETY: the standard has the program pass what `alloc_mem` returned.
    unsafe { libc::free(memory.0.cast()) };
    Ok(())
}
