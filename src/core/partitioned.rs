//! Partitioned communication (MPI 5.0, chapter 4).
//!
//! Over a backend that lacks it, a transfer is one message on the private copy of the world, sent when its last
//! partition is ready. Its tag stands for the communicator, the program's tag, and its turn among those alike.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashSet;

use super::args::{Array, Buffer};
use super::errors::{At, Error, Result, check};
use super::large::Folded;
use super::outbox::{self, Envelope};
use super::request::{self, Attachment};
use super::table::{Held, Tabled};
use super::{attributes, datatype, forward, group, info, lineage, lock, session};
use crate::abi::{self, Comm, Datatype, Info, Request};
use crate::backend::{self, Frame, Word, calls};

fn is_native() -> bool {
    backend::has(calls().psend_init as _)
}

/// The path of a request's messages.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Route {
    sends: bool,
    /// The peer's rank in the world.
    process: i64,
    tag: i64,
}

/// How many requests a communicator has made for each direction, peer and tag.
pub type Turns = Mutex<BTreeMap<(bool, i64, i64), u64>>;

struct Transfer {
    route: Route,
    world: Comm,
    data: usize,
    count: i64,
    datatype: Held<Datatype>,
    partitions: i64,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// The backend's request for this round of a send, until its data has left.
    request: Option<Word>,
    ready: FxHashSet<i64>,
}

static TRANSFERS: Mutex<BTreeMap<usize, Arc<Transfer>>> = Mutex::new(BTreeMap::new());
static ROUTES: Mutex<BTreeSet<Route>> = Mutex::new(BTreeSet::new());

impl Route {
    fn claim(sends: bool, peer: i64, tag: i64, comm: Comm) -> Result<Self> {
        let limit = attributes::predefined::of_world(abi::TAG_UB).transpose()?.flatten().map_or(0, |limit| limit.value);
        if !(0..=limit).contains(&tag) {
            return Err(Error::new(abi::ERR_TAG, format!("{tag} is not from 0 to MPI_TAG_UB")).at("tag"));
        }
        if peer == abi::PROC_NULL.into() {
            return Ok(Self { sends, process: peer, tag: 0 });
        }
        let object = comm.object()?;
        let peers = if object.remote_size.is_some() { forward::comm_remote_group } else { super::comm::group }(comm)?;
        let process = group::world_rank(peers, peer);
        peers.release();
        let turn = *lock(&object.turns).entry((sends, peer, tag)).and_modify(|turn| *turn += 1).or_default();
        let spare = (limit as u64).saturating_sub(session::TAGS).max(1);
        let tag = (session::TAGS + lineage::digest((object.lineage.identity, tag, turn)) % spare) as i64;
        let route = Self { sends, process: process?, tag };
        if !lock(&ROUTES).insert(route) {
            let cause = "it could be taken for another partitioned request with the same peer; give it another tag";
            return Err(Error::new(abi::ERR_UNSUPPORTED_OPERATION, cause));
        }
        Ok(route)
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        lock(&ROUTES).remove(&self.route);
    }
}

impl Transfer {
    fn start(&self) -> Result<Word> {
        if self.route.sends {
            let request = request::pending_native()?;
            *lock(&self.progress) = Progress { request: Some(request), ready: FxHashSet::default() };
            return self.mark_ready(&[]).map(|()| request);
        }
        let (folded, mut request) = (Folded::new(self.count, self.datatype.get(), true)?, 0);
        let ((count, of), source) = (folded.natives()?, backend::rank_to_native(self.route.process as i32));
        let (tag, world) = (self.route.tag as i32, self.world.native()?);
        // SAFETY: the application lends its buffer until the request is freed.
        check(unsafe { (calls().irecv)(self.data as _, count, of, source, tag, world, &mut request) }).map(|()| request)
    }

    fn check_partition(&self, partition: i64) -> Result<()> {
        if (0..self.partitions).contains(&partition) {
            return Ok(());
        }
        Err(Error::new(abi::ERR_ARG, format!("there is no partition {partition} among {}", self.partitions)))
    }

    fn mark_ready(&self, partitions: &[i64]) -> Result<()> {
        let mut progress = lock(&self.progress);
        let idle = || Error::new(abi::ERR_REQUEST, "it is no started partitioned send with partitions still to mark");
        let request = progress.request.ok_or_else(idle)?;
        for &partition in partitions {
            self.check_partition(partition)?;
            if !progress.ready.insert(partition) {
                return Err(Error::new(abi::ERR_ARG, format!("partition {partition} is already marked ready")));
            }
        }
        if (progress.ready.len() as i64) < self.partitions {
            return Ok(());
        }
        progress.request = None;
        drop(progress);
        let envelope = Envelope { destination: self.route.process, tag: self.route.tag, comm: self.world };
        let posted = outbox::post(Buffer(self.data as _), self.count, self.datatype.get(), envelope, None);
        // SAFETY: the request is a pending generalised one.
        posted.and(check(unsafe { (calls().grequest_complete)(request) }))
    }
}

/// Gives a status the program's own source and tag, and forgets the request as it ends.
struct Addressed {
    request: Request,
    peer: i64,
    tag: i64,
}

impl Attachment for Addressed {
    fn complete(&mut self, status: &mut Frame) {
        if self.peer != abi::PROC_NULL.into() {
            status.set_envelope(self.peer as i32, self.tag as i32);
        }
    }

    fn end(&mut self) -> Result<()> {
        lock(&TRANSFERS).remove(&self.request.0);
        Ok(())
    }
}

fn prepare(sends: bool, data: Buffer, [partitions, each]: [i64; 2], of: Datatype, to: Envelope) -> Result<Request> {
    let Envelope { destination: peer, tag, comm } = to;
    comm.native().at("comm")?;
    let world = lineage::private_world().ok_or_else(|| {
        Error::new(abi::ERR_UNSUPPORTED_OPERATION, backend::programs::describe_missing_workaround("lacks this call"))
    })?;
    if partitions < 0 {
        return Err(Error::negative(abi::ERR_ARG, partitions).at("partitions"));
    }
    datatype::data_size(each, of)?;
    let (count, datatype) = (partitions.saturating_mul(each), datatype::private(of)?);
    datatype::data_size(count, of)?;
    let (route, progress) = (Route::claim(sends, peer, tag, comm)?, Mutex::default());
    let transfer = Arc::new(Transfer { route, world, data: data.0 as usize, count, datatype, partitions, progress });
    let started = transfer.clone();
    let request = request::supply(comm, move || started.start())?;
    lock(&TRANSFERS).insert(request.0, transfer);
    request::attach(request, Box::new(Addressed { request, peer, tag }));
    Ok(request)
}

pub fn init<const SENDS: bool>(
    data: Buffer,
    partitions: i64,
    count: i64,
    of: Datatype,
    peer: i64,
    tag: i64,
    comm: Comm,
    hints: Info,
) -> Result<Request> {
    if is_native() {
        let init = if SENDS { forward::psend_init } else { forward::precv_init };
        return init(data, partitions, count, of, peer, tag, comm, hints).inspect(|_| request::avoid_backend_testall());
    }
    info::validate(hints)?;
    prepare(SENDS, data, [partitions, count], of, Envelope { destination: peer, tag, comm })
}

fn transfer(request: Request) -> Result<Arc<Transfer>> {
    let found = lock(&TRANSFERS).get(&request.0).cloned();
    found.ok_or_else(|| Error::new(abi::ERR_REQUEST, "it is not a partitioned request").at("request"))
}

/// Runs `act` with its errors going to the request's communicator.
fn on<R>(request: Request, act: impl FnOnce() -> Result<R>) -> Result<R> {
    let owner = request::owner(request).at("request")?;
    act().map_err(|error| error.of(owner))
}

pub fn ready(partition: i64, request: Request) -> Result<()> {
    on(request, || match is_native() {
        true => forward::pready(partition, request),
        false => transfer(request)?.mark_ready(&[partition]),
    })
}

pub fn ready_range(low: i64, high: i64, request: Request) -> Result<()> {
    (low..=high).try_for_each(|partition| ready(partition, request))
}

pub fn ready_list(length: i64, partitions: Array<i64>, request: Request) -> Result<()> {
    partitions.take(length)?.iter().try_for_each(|partition| ready(partition, request))
}

pub fn arrived(request: Request, partition: i64) -> Result<bool> {
    let Some(native) = request::active_native(request).at("request")? else { return Ok(true) };
    on(request, || {
        if is_native() {
            return forward::parrived(request, partition);
        }
        let (transfer, mut done) = (transfer(request)?, 0);
        if transfer.route.sends {
            return Err(Error::new(abi::ERR_REQUEST, "it is a send, not a receive"));
        }
        transfer.check_partition(partition)?;
        // SAFETY: the request is the backend's, and the results go to locals.
        check(unsafe { (calls().request_get_status)(native, &mut done, Frame::new().raw()) }).map(|()| done != 0)
    })
}
