//! Communicators (MPI 5.0, "Communicator Management").

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::args::{Attribute, Place, Str};
use super::convert::FromNative;
use super::convert::kind::narrow;
use super::errors::handlers::{Handled, Handler, Slot};
use super::errors::{At, Error, Owner, Result, check};
use super::lineage::Lineage;
use super::object::{Caching, Common};
use super::request::{self, Attachment};
use super::table::{Held, QUARANTINE, Tabled, tabled};
use super::{attributes, buffered, dynamic, forward, group, info, lock, names, outbox, partitioned};
use crate::abi::{self, Comm, Group, Info, Request};
use crate::backend::{self, Frame, Word, calls};

pub struct Communicator {
    pub rank: i64,
    pub size: i64,
    /// Only an intercommunicator has one.
    pub remote_size: Option<i64>,
    /// The neighbours that it receives from and sends to, once a call has needed them.
    pub degrees: OnceLock<(i64, i64)>,
    /// Its group, once the program has asked for it. As natively, every call gives that one handle, and a copy of it
    /// stays valid after `MPI_Group_free`.
    group: Mutex<Option<(Held<Group>, Weak<group::Owned>)>>,
    pub lineage: Lineage,
    /// Whether a native library owns the backend's communicator.
    borrowed: bool,
    pub turns: partitioned::Turns,
    leases: AtomicUsize,
    handler: Slot,
    common: Common,
}

tabled!(Comm: Communicator);

impl Caching for Comm {
    fn common(object: &Communicator) -> &Common {
        &object.common
    }

    fn predefined_attribute(self, keyval: i32) -> Option<Result<Option<Attribute>>> {
        attributes::predefined::of_world(keyval)
    }
}

impl Handled for Comm {
    fn with_handler<R>(self, act: impl FnOnce(&Slot) -> R) -> Result<R> {
        self.peek(|comm| act(&comm.handler))
    }
}

impl Communicator {
    /// Describes the backend's communicator, and has it return its errors.
    fn new(native: Word, handler: Option<Handler>, lineage: Lineage, common: Common) -> Result<Self> {
        let (mut rank, mut size, mut inter, mut remote_size) = (0, 0, 0, 0);
        // SAFETY: `native` is a communicator, and each result goes to a local.
        unsafe {
            check(backend::enable_error_return(native))?;
            check((calls().comm_rank)(native, &mut rank))?;
            check((calls().comm_size)(native, &mut size))?;
            check((calls().comm_test_inter)(native, &mut inter))?;
            if inter != 0 {
                check((calls().comm_remote_size)(native, &mut remote_size))?;
            }
        }
        if inter != 0 {
            backend::programs::allow_other_worlds();
        }
        Ok(Self {
            rank: rank.into(),
            size: size.into(),
            remote_size: (inter != 0).then_some(remote_size.into()),
            degrees: OnceLock::new(),
            group: Mutex::default(),
            lineage: if inter != 0 { lineage.joined(native)? } else { lineage },
            borrowed: false,
            turns: Mutex::default(),
            leases: AtomicUsize::new(0),
            handler: Slot::new(handler),
            common,
        })
    }
}

impl FromNative for Comm {
    type Value = Self;
    type Native = Word;

    fn from_native(native: Word, parent: Owner) -> Result<Self> {
        adopt(native, parent, Lineage::next_child(parent))
    }
}

pub fn adopt(native: Word, parent: Owner, lineage: Lineage) -> Result<Comm> {
    if native == backend::active().comm_null {
        return Ok(abi::COMM_NULL);
    }
    Comm::insert(native, Communicator::new(native, parent.handler().flatten(), lineage, Common::default())?)
}

/// A handle for a communicator that the backend's other user keeps. It starts with the world's error handler.
pub fn borrow(native: Word) -> Result<Comm> {
    backend::programs::allow_other_worlds();
    let handler = Owner::from(abi::COMM_WORLD).handler().flatten();
    Comm::insert(
        native,
        Communicator {
            borrowed: true,
            ..Communicator::new(native, handler, Lineage::named("borrowed"), Common::default())?
        },
    )
}

pub fn start() -> Result<()> {
    for (comm, name) in [(abi::COMM_WORLD, "COMM_WORLD"), (abi::COMM_SELF, "COMM_SELF")] {
        let native = backend::word(name);
        comm.define(
            native,
            Communicator::new(native, None, Lineage::named(name), Common::named(&format!("MPI_{name}")))?,
        );
    }
    Ok(())
}

#[inline(always)]
pub fn rank(comm: Comm) -> Result<i64> {
    comm.peek(|comm| comm.rank).at("comm")
}

#[inline(always)]
pub fn size(comm: Comm) -> Result<i64> {
    comm.peek(|comm| comm.size).at("comm")
}

pub fn is_inter(comm: Comm) -> Result<bool> {
    comm.peek(|comm| comm.remote_size.is_some())
}

pub fn remote_size(comm: Comm) -> Result<i64> {
    comm.peek(|comm| comm.remote_size)?.ok_or_else(|| Error::new(abi::ERR_COMM, "it is not an intercommunicator"))
}

pub fn group(comm: Comm) -> Result<Group> {
    let object = comm.object()?;
    let mut cached = lock(&object.group);
    if let Some((group, original)) = cached.take() {
        if group.get().glimpse(|current| Arc::as_ptr(current) == original.as_ptr()) == Some(true) {
            return cached.insert((group, original)).0.get().retain();
        }
        // The program has freed the handle too often, and it may now belong to another group.
        std::mem::forget(group);
    }
    let group = forward::comm_group(comm)?;
    *cached = Some((Held::new(group)?, group.peek(Arc::downgrade)?));
    Ok(group)
}

/// The core keeps the name. The backend gets a copy for its own messages, and may refuse it.
pub fn set_name(comm: Comm, name: Str) -> Result<()> {
    names::set(comm, name).map(|()| drop(forward::comm_set_name(comm, name)))
}

pub fn create_group(comm: Comm, group: Group, tag: i64) -> Result<Comm> {
    create_within(comm, group, tag, comm.peek(|comm| comm.lineage.subset(tag)).at("comm")?)
}

/// Makes a communicator of `group`, whose members alone take part.
pub fn create_within(comm: Comm, group: Group, tag: i64, lineage: Lineage) -> Result<Comm> {
    // MPICH 4.0 crashes unless it has been asked for the parent's group, which it then keeps.
    group::with(comm, |_| Ok(()))?;
    let lineage = lineage.add_sequence_number(&[group]).at("group")?;
    let (group, tag, mut native) = (group.native().at("group")?, narrow(tag, abi::ERR_TAG).at("tag")?, 0);
    // SAFETY: the result goes to a local.
    check(unsafe { (calls().comm_create_group)(comm.native()?, group, tag, &mut native) })?;
    adopt(native, comm.into(), lineage)
}

/// Gives `copy` the attributes of `comm`, or frees it.
fn with_attributes(comm: Comm, copy: Comm) -> Result<Comm> {
    // A copy callback may fail or call MPI, so the new handle must already be usable.
    attributes::copy(comm, copy).map(|()| copy).inspect_err(|_| drop(destroy(copy)))
}

pub fn dup(comm: Comm) -> Result<Comm> {
    with_attributes(comm, forward::comm_dup(comm)?)
}

pub fn dup_with_info(comm: Comm, info: Info) -> Result<Comm> {
    with_attributes(comm, forward::comm_dup_with_info(comm, info)?)
}

pub fn idup(comm: Comm) -> Result<(Comm, Request)> {
    let native = comm.native()?;
    // The copy cannot be asked anything until the request completes, but it is like its original.
    let (handler, lineage) = (Owner::from(comm).handler().flatten(), Lineage::next_child(comm.into()));
    let copy = Comm::insert(0, Communicator::new(native, handler, lineage, Common::default())?)?;
    let mut request = 0;
    let started = attributes::copy(comm, copy)
        // SAFETY: a table's word never moves, so the backend may write it at any time.
        .and_then(|()| check(unsafe { (calls().comm_idup)(native, copy.native_address(), &mut request) }));
    started.inspect_err(|_| drop(copy.release()))?;
    Ok((copy, Request::from_native(request, comm.into())?))
}

/// The hints of a communicator that is still being made.
struct PendingHints(Option<(Comm, Info)>);

impl Attachment for PendingHints {
    fn complete(&mut self, _: &mut Frame) {
        if let Some((comm, info)) = self.0.take() {
            // A backend may ignore any hint, so a failure here loses nothing.
            let _ = forward::comm_set_info(comm, info);
            info.release();
        }
    }
}

pub fn idup_with_info(comm: Comm, hints: Info) -> Result<(Comm, Request)> {
    let hints = if hints == abi::INFO_NULL { info::create() } else { info::dup(hints) }?;
    let (copy, request) = idup(comm).inspect_err(|_| drop(hints.release()))?;
    request::attach(request, Box::new(PendingHints(Some((copy, hints)))));
    Ok((copy, request))
}

/// The handlers of the communicators freed last, for their requests. Their handles are not yet reused.
static DEPARTED: Mutex<VecDeque<(Owner, Option<Handler>)>> = Mutex::new(VecDeque::new());

pub fn departed_handler(owner: Owner) -> Option<Option<Handler>> {
    lock(&DEPARTED).iter().find(|(departed, _)| *departed == owner).map(|(_, handler)| handler.clone())
}

pub fn destroy(comm: Comm) -> Result<()> {
    end(comm, calls().comm_free)
}

fn end(comm: Comm, free: unsafe extern "C" fn(*mut Word) -> i32) -> Result<()> {
    attributes::delete_all(comm)?;
    let mut native = comm.native()?;
    if comm.peek(|comm| !comm.borrowed && comm.leases.load(SeqCst) == 0)? {
        // SAFETY: `native` is a communicator, in a local.
        check(unsafe { free(&mut native) })?;
    }
    buffered::forget(comm.into());
    dynamic::forget_parent(comm);
    let mut departed = lock(&DEPARTED);
    departed.truncate(QUARANTINE - 1);
    departed.push_front((comm.into(), comm.release().and_then(|object| object.handler.get())));
    Ok(())
}

pub fn free(comm: Place<Comm>) -> Result<()> {
    comm.get().check_freeable()?;
    destroy(comm.get()).map(|()| comm.set(abi::COMM_NULL))
}

pub fn disconnect(comm: Place<Comm>) -> Result<()> {
    comm.get().check_freeable()?;
    outbox::flush(|letter| letter.comm == comm.get())?;
    end(comm.get(), calls().comm_disconnect).map(|()| comm.set(abi::COMM_NULL))
}

/// Keeps a communicator for a request that the core starts, even after the program has freed it.
pub struct Lease(Comm);

impl Lease {
    pub fn new(comm: Comm) -> Result<Self> {
        comm.retain()?.peek(|object| object.leases.fetch_add(1, SeqCst)).map(|_| Self(comm))
    }

    pub fn get(&self) -> Comm {
        self.0
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let (Ok(mut native), Ok(_)) = (self.0.native(), self.0.peek(|comm| comm.leases.fetch_sub(1, SeqCst)))
            && self.0.release().is_some_and(|comm| !comm.borrowed)
        {
            // SAFETY: `native` is a communicator that has no other user.
            unsafe { (calls().comm_free)(&mut native) };
        }
    }
}
