//! Sessions (MPI 5.0, "The Sessions Model"), all of which share the backend's one world.

use std::ffi::{CString, c_char, c_void};
use std::mem::transmute;
use std::ptr::NonNull;

use super::args::{Place, Str, Text};
use super::convert::{Raw, ToNative, kind::narrow};
use super::errors::handlers::{self, Handled, Slot};
use super::errors::{At, Error, Owner, Result, check};
use super::lineage::{self, Lineage};
use super::table::{Tabled, tabled};
use super::{buffered, comm, convert, forward, group, info, lifecycle};
use crate::abi::{self, Comm, Errhandler, Group, Info, Named, Session};
use crate::backend::{self, Word};

#[derive(Default)]
pub struct Open {
    handler: Slot,
}

tabled!(Session: Open);

impl Handled for Session {
    fn with_handler<R>(self, act: impl FnOnce(&Slot) -> R) -> Result<R> {
        self.peek(|session| act(&session.handler))
    }
}

const SETS: [(&str, Comm); 2] = [("mpi://WORLD", abi::COMM_WORLD), ("mpi://SELF", abi::COMM_SELF)];
/// The tags that stand for string tags lie below this, as every MPI allows.
pub const TAGS: u64 = 1 << 15;

fn validate(session: Session, hints: Info) -> Result<()> {
    session.peek(|_| ()).at("session").and_then(|()| info::validate(hints))
}

pub fn init(hints: Info, handler: Errhandler) -> Result<Session> {
    handlers::construct(handler, || {
        info::validate(hints)?;
        lifecycle::open_session()?;
        Session::insert(0, Open::default()).inspect_err(|_| lifecycle::close_session())
    })
}

pub fn finalize(session: Place<Session>) -> Result<()> {
    session.get().check_freeable().at("session")?;
    buffered::detach(session.get())?;
    convert::consume(session);
    lifecycle::close_session();
    Ok(())
}

pub fn info(session: Session) -> Result<Info> {
    validate(session, abi::INFO_NULL)?;
    let level = abi::groups::Thread::find(lifecycle::thread_level()?).map_or("", |level| level.name);
    info::of([("thread_level", format!("MPI_{level}")), ("mpi_memory_alloc_kinds", "mpi,system".into())])
}

pub fn set_count(session: Session, hints: Info) -> Result<i64> {
    validate(session, hints).map(|()| SETS.len() as i64)
}

pub fn nth_set(session: Session, hints: Info, index: i64, length: Place<i64>, name: Text) -> Result<()> {
    validate(session, hints)?;
    let set = usize::try_from(index).ok().and_then(|index| SETS.get(index));
    let set = set.ok_or_else(|| Error::new(abi::ERR_ARG, format!("there is no process set number {index}")))?;
    info::write_within(set.0.as_bytes(), length, name).at("pset_len")
}

/// The communicator that has the processes of a set.
pub fn members(name: &[u8]) -> Option<Comm> {
    SETS.iter().find(|set| set.0.as_bytes().eq_ignore_ascii_case(name)).map(|set| set.1)
}

fn named_set(session: Session, name: Str) -> Result<Comm> {
    validate(session, abi::INFO_NULL)?;
    let name = name.trimmed().at("pset_name")?;
    members(name).ok_or_else(|| {
        let cause = format!("`{}` is neither {} nor {}", name.escape_ascii(), SETS[0].0, SETS[1].0);
        Error::new(abi::ERR_ARG, cause).at("pset_name")
    })
}

pub fn set_info(session: Session, name: Str) -> Result<Info> {
    info::of([("mpi_size", comm::size(named_set(session, name)?)?)])
}

pub fn group(session: Session, name: Str) -> Result<Group> {
    comm::group(named_set(session, name)?)
}

fn bridge() -> Comm {
    lineage::private_world().unwrap_or(abi::COMM_WORLD)
}

fn numeric(tag: &[u8]) -> i64 {
    (lineage::digest(tag) % TAGS) as i64
}

fn string_tag(tag: &Str) -> Result<&[u8]> {
    match tag.trimmed().at("stringtag")? {
        tag if tag.len() <= abi::MAX_STRINGTAG_LEN as usize => Ok(tag),
        _ => Err(Error::new(abi::ERR_ARG, "it is longer than MPI_MAX_STRINGTAG_LEN").at("stringtag")),
    }
}

fn over(group: Group, tag: &[u8]) -> Result<Comm> {
    group::check_within_world(group)?;
    if forward::group_rank(group)? == abi::UNDEFINED.into() {
        return Ok(abi::COMM_NULL);
    }
    comm::create_within(bridge(), group, numeric(tag), Lineage::of_session(tag))
}

fn with_hints(comm: Comm, hints: Info) -> Comm {
    if comm != abi::COMM_NULL && hints != abi::INFO_NULL {
        // A backend may ignore any hint, so a failure here loses nothing.
        let _ = forward::comm_set_info(comm, hints);
    }
    comm
}

/// The backend's own constructor `name`, if a natively linked program could be calling it on other ranks.
fn find_native_constructor(name: &str) -> Option<NonNull<c_void>> {
    backend::current()?.library()?.symbol(name).filter(|_| !backend::programs::is_single_program())
}

/// Runs a backend's constructor, which gets the string tag, the hints, the error handler and the result's address.
fn create_natively(
    tag: &Str,
    hints: Info,
    create: impl FnOnce(*const c_char, Word, Word, *mut Word) -> i32,
) -> Result<Comm> {
    let (tag, mut hints, mut native) = (string_tag(tag)?, Info::to_native(hints)?, 0);
    // Neither language's string holds a NUL.
    let c_tag = CString::new(tag).unwrap_or_default();
    check(create(c_tag.as_ptr(), hints.raw(), backend::active().errors_return, &mut native))?;
    comm::adopt(native, Owner::NONE, Lineage::of_session(tag))
}

pub fn comm_from_group(group: Group, tag: Str, hints: Info, handler: Errhandler) -> Result<Comm> {
    type Create = unsafe extern "C" fn(Word, *const c_char, Word, Word, *mut Word) -> i32;
    handlers::construct(handler, || {
        info::validate(hints)?;
        if let Some(create) = find_native_constructor("PMPI_Comm_create_from_group")
            && forward::group_rank(group)? != abi::UNDEFINED.into()
        {
            let group = group.native()?;
            // SAFETY: the standard gives the function this signature.
            return create_natively(&tag, hints, |tag, hints, handler, comm| unsafe {
                transmute::<NonNull<c_void>, Create>(create)(group, tag, hints, handler, comm)
            });
        }
        Ok(with_hints(over(group, string_tag(&tag)?)?, hints))
    })
}

pub fn intercomm_from_groups(
    local: Group,
    leader: i64,
    remote: Group,
    remote_leader: i64,
    tag: Str,
    hints: Info,
    handler: Errhandler,
) -> Result<Comm> {
    type Create = unsafe extern "C" fn(Word, i32, Word, i32, *const c_char, Word, Word, *mut Word) -> i32;
    handlers::construct(handler, || {
        info::validate(hints)?;
        if local == abi::GROUP_EMPTY || remote == abi::GROUP_EMPTY {
            return Ok(abi::COMM_NULL);
        }
        if let Some(create) = find_native_constructor("PMPI_Intercomm_create_from_groups") {
            let (local, leader) = (local.native()?, narrow(leader, abi::ERR_RANK).at("local_leader")?);
            let (remote, remote_leader) = (remote.native()?, narrow(remote_leader, abi::ERR_RANK).at("remote_leader")?);
            // SAFETY: the standard gives the function this signature.
            return create_natively(&tag, hints, |tag, hints, handler, comm| unsafe {
                let create = transmute::<NonNull<c_void>, Create>(create);
                create(local, leader, remote, remote_leader, tag, hints, handler, comm)
            });
        }
        let (tag, leads) = (string_tag(&tag)?, forward::group_rank(local)? == leader);
        let other = if leads { group::world_rank(remote, remote_leader).at("remote_leader")? } else { 0 };
        let side = over(local, tag)?;
        let both = forward::intercomm_create(side, leader, bridge(), other, numeric(tag));
        let freed = comm::destroy(side);
        both.and_then(|both| freed.map(|()| with_hints(both, hints)))
    })
}
