//! The table of requests: address space that is reserved at `MPI_Init`, and made writable as it is needed.
//!
//! Any handle may be looked up, so all of it is readable. Only the writable part counts against `ulimit -d` or strict
//! overcommit.

use std::cell::Cell;
use std::ptr::null;

use super::pool;
use super::slot::{Entry, Slot, THREADED};
use crate::abi::{self, Request};
use crate::backend::Word;
use crate::core::args::Slice;
use crate::core::errors::{Error, Owner, Result};
use crate::hint::{expect, not_null, unrolled};

/// A handle is this, which no other kind has, plus the offset of its entry in bytes.
const BASE: usize = 1 << 30;
const STEP: usize = size_of::<Entry>();
/// Legacy codes leak the requests of small sends, which cost a native MPI nothing, so the limit is generous.
const MOST: usize = 1 << 24;
/// The unit in which the table becomes writable. It is a multiple of every page size.
const CHUNK_BYTES: usize = 256 << 10;

struct Table {
    first: Cell<*const Entry>,
    /// The bits of a handle that are its offset.
    mask: Cell<usize>,
    threaded: Cell<bool>,
    /// The first free entry. It stays null under `MPI_THREAD_MULTIPLE`, which uses the [`pool`].
    free: Cell<*const Entry>,
}

// SAFETY: `free` changes only when one thread at a time calls MPI; the rest changes only in MPI_Init and MPI_Finalize.
unsafe impl Sync for Table {}

/// Where every handle leads until there is a table.
static NOWHERE: Entry = Entry::unusable();
static TABLE: Table =
    Table { first: Cell::new(&NOWHERE), mask: Cell::new(0), threaded: Cell::new(false), free: Cell::new(null()) };

/// # Safety
/// `chunk` must be the start of a chunk in the table.
unsafe fn make_chunk_writable(chunk: *const Entry) -> bool {
    // SAFETY: the caller guarantees the range.
    unsafe { libc::mprotect(chunk.cast_mut().cast(), CHUNK_BYTES, libc::PROT_READ | libc::PROT_WRITE) == 0 }
}

pub fn start_up(threaded: bool) -> Result<()> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: it only fills `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    // Under a limit on address space, nearly all of it is left to the program.
    let size = CHUNK_BYTES.max(STEP << MOST.min(limit.rlim_cur as usize / 1024).ilog2());
    let (access, flags) = (libc::PROT_READ, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE);
    // SAFETY: it maps fresh memory, wherever there is room.
    let entries = unsafe { libc::mmap(std::ptr::null_mut(), size, access, flags, -1, 0) };
    // SAFETY: it is the mapping above, which is at least one chunk long.
    if entries == libc::MAP_FAILED || !unsafe { make_chunk_writable(entries.cast()) } {
        let cause = format!("no room for the request table: {}", std::io::Error::last_os_error());
        return Err(Error::new(abi::ERR_NO_MEM, cause));
    }
    // SAFETY: both are for the mapping above. A huge page would cost every rank 2 MiB for its first request.
    unsafe {
        libc::madvise(entries, size, libc::MADV_NOHUGEPAGE);
        entries.cast::<Entry>().write(Entry::unusable());
    }
    TABLE.first.set(entries.cast());
    TABLE.mask.set(size - STEP);
    TABLE.threaded.set(threaded);
    Ok(())
}

pub fn shut_down() {
    TABLE.mask.set(0);
    TABLE.free.set(null());
}

#[inline(always)]
pub fn is_open() -> bool {
    TABLE.mask.get() != 0
}

#[inline(always)]
pub fn is_threaded() -> bool {
    TABLE.threaded.get()
}

/// # Safety
/// An entry must be there.
#[inline(always)]
unsafe fn slot_at(entry: *const Entry) -> Slot {
    // SAFETY: the caller vouches for it.
    Slot(unsafe { &*not_null(entry.cast_mut()) })
}

/// Gives the only slot that could be a request's, with the table's bounds read once.
#[inline(always)]
pub fn finder() -> impl Fn(Request) -> Slot {
    let (first, mask) = (TABLE.first.get(), TABLE.mask.get());
    // SAFETY: the mask keeps the entry within the mapping, which is never removed.
    move |request| Slot(unsafe { &*first.byte_add(request.0 & mask) })
}

/// The slot of a plain request.
#[inline(always)]
pub fn find_plain(request: Request) -> Option<Slot> {
    // SAFETY: as in `finder`.
    let slot = unsafe { slot_at(TABLE.first.get().byte_add(request.0 & TABLE.mask.get())) };
    expect(slot.holds_plain(request)).map(|()| slot)
}

/// Every slot that has been used.
pub fn all() -> impl Iterator<Item = Slot> {
    (1..=pool::ever_used()).map(|index| Request(index * STEP)).map(finder())
}

/// Prepares the slot at `index` for its first use, if the table is that long and there is memory. Indices come in order.
pub fn fresh(index: usize) -> Option<Slot> {
    let offset = Some(index * STEP).filter(|&offset| offset <= TABLE.mask.get())?;
    // SAFETY: the offset is within the table.
    if offset.is_multiple_of(CHUNK_BYTES) && !unsafe { make_chunk_writable(TABLE.first.get().byte_add(offset)) } {
        return None;
    }
    let handle = Request(BASE + offset);
    Some(finder()(handle)).inspect(|slot| slot.0.handle.set(handle.0 as u32))
}

/// The free slot that is at hand with no lock, if there is one. It is the one that was freed last.
#[inline(always)]
pub fn vacant() -> Option<Slot> {
    // SAFETY: the list holds only entries of the table.
    unsafe { TABLE.free.get().as_ref() }.map(Slot)
}

/// The same, unless `address` is null.
#[inline(always)]
pub fn vacant_for(address: *mut u8) -> Option<Slot> {
    let free = TABLE.free.get();
    // Two addresses nearly always share a bit, and then one test serves for both.
    if expect(free as usize & address as usize != 0).is_none() {
        expect(!free.is_null())?;
        expect(!address.is_null())?;
    }
    // SAFETY: as in `vacant`.
    Some(unsafe { slot_at(free) })
}

/// Makes the [`vacant`] slot that of a plain request.
#[inline(always)]
pub fn claim(vacant: Slot) -> Request {
    TABLE.free.set(vacant.0.state.get() as *const Entry);
    vacant.occupy()
}

pub fn insert(native: Word, owner: Owner) -> Result<Request> {
    let Some(slot) = vacant() else { return insert_pooled(native, owner) };
    slot.set_native(native);
    slot.set_owner(owner);
    Ok(claim(slot))
}

/// The same where no slot is [`vacant`].
#[inline(always)]
pub fn insert_pooled(native: Word, owner: Owner) -> Result<Request> {
    let slot = pool::take()?;
    slot.set_native(native);
    slot.set_owner(owner);
    slot.0.state.set(if is_threaded() { THREADED } else { slot.handle().0 });
    Ok(slot.handle())
}

/// Frees a slot that needs no lock. Its handle of the backend's and its owner stay, until another request is made.
#[inline(always)]
pub fn release_plain(slot: Slot) {
    slot.0.state.set(TABLE.free.replace(slot.0) as usize);
}

#[inline(always)]
pub fn release(slot: Slot) {
    if is_threaded() { pool::give(slot) } else { release_plain(slot) }
}

/// Frees the slots of `requests` and shows each to `visit`, if all are plain and none is listed twice.
#[inline(always)]
pub fn release_all(requests: Slice<Request>, mut visit: impl FnMut(Slot)) -> bool {
    let (find, mut free) = (finder(), TABLE.free.get());
    let released = unrolled(
        requests.len(),
        #[inline(always)]
        |index| {
            let request = requests.at(index).get();
            let slot = Some(find(request)).filter(|slot| slot.holds_plain(request))?;
            slot.0.state.set(std::mem::replace(&mut free, slot.0) as usize);
            visit(slot);
            Some(())
        },
    );
    // Threads get no further than this, as they have no plain requests.
    if released > 0 {
        TABLE.free.set(free);
    }
    if released > 0 && released < requests.len() {
        restore(released);
    }
    released == requests.len()
}

/// Brings back the `count` plain requests that were freed last.
#[inline(never)]
pub fn restore(count: usize) {
    for slot in std::iter::from_fn(vacant).take(count) {
        claim(slot);
    }
}
