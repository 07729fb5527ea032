//! Communicators (MPI 5.0, "Groups, Contexts, Communicators, and Caching").
#![forbid(unsafe_code)]

mod construct;
mod point;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::collective::Levels;
use crate::dynamic::Hold;
use crate::group::Group;
use crate::matching::Key;
use crate::shared::Shared;
use crate::{ANY_SOURCE, ANY_TAG, Engine};

/// The kinds of traffic on a communicator, each with a context of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Messages,
    /// Blocking collectives that every rank must call, matched by sequence number. In strict mode, all collectives.
    Collectives,
    /// Blocking collectives that some ranks can complete without the others. As in MPICH and Open MPI, their fragments
    /// match in FIFO order for each sender and signature, so a call that one rank skips does not affect other calls.
    FifoCollectives,
    /// Matched by a sequence number of their own.
    NonblockingCollectives,
    /// Collectives among some of its ranks.
    Subgroups,
    /// The leaders' messages when two groups connect.
    Bridge,
}

impl Channel {
    #[inline(always)]
    pub fn has_context(self, context: u64) -> bool {
        context % CHANNELS == self as u64
    }
}

const CHANNELS: u64 = 8;
/// Each call on [`Channel::Collectives`] starts an epoch, in which the FIFO channel's sequence numbers jump ahead. That
/// realigns ranks that have skipped calls, and makes a fragment from an earlier epoch recognisably stale.
const FIFO_NUMBERS_PER_EPOCH: u64 = 256;
const WORLD: u64 = 0;
const SELF: u64 = 1;

/// The names that the program has given to communicators, by identity. An operation knows only its context.
fn names() -> MutexGuard<'static, BTreeMap<u64, String>> {
    static NAMES: Mutex<BTreeMap<u64, String>> = Mutex::new(BTreeMap::new());
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone)]
pub struct Comm(Shared<Record>);

struct Record {
    engine: &'static Engine,
    /// Drawn from one counter for the whole job, and never reused. `MPI_Comm_idup` uses a hash instead.
    identity: AtomicU64,
    rank: usize,
    group: Group,
    remote: Option<Group>,
    /// The remote group if there is one, or else the group, and its size.
    peers: (Group, usize),
    counters: CallCounters,
    /// What each call that a rank could skip adds to [`Engine::call_checksum`]. The weights of a group sum to 0.
    checksum_weight: u64,
    teams: OnceLock<Levels>,
    _spawned: Option<Box<Hold>>,
}

/// The next sequence number of each collective [`Channel`], and the count of `MPI_Comm_idup` calls.
#[derive(Default)]
struct CallCounters {
    sequenced: AtomicU64,
    fifo: AtomicU64,
    nonblocking: AtomicU64,
    idup: AtomicU64,
}

/// Returns the old value. The program serialises the collective calls on a communicator, even between threads.
#[inline(always)]
fn increment_counter(counter: &AtomicU64) -> u64 {
    let count = counter.load(Relaxed);
    counter.store(count + 1, Relaxed);
    count
}

/// The SplitMix64 generator's output for `state`: a bijection in which each input bit affects every output bit.
fn hash_u64(state: u64) -> u64 {
    let mix = |value: u64, shift: u32| value ^ value >> shift;
    let value = mix(state.wrapping_add(0x9e37_79b9_7f4a_7c15), 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mix(mix(value, 27).wrapping_mul(0x94d0_49bb_1331_11eb), 31)
}

impl Drop for Record {
    fn drop(&mut self) {
        names().remove(self.identity.get_mut());
    }
}

impl Engine {
    pub fn world(&'static self) -> Comm {
        let group = self.me.world();
        Comm::new(self, WORLD, group.rank_of(self.rank()).expect("a process is in its world"), group, None)
    }

    /// `MPI_COMM_SELF`.
    pub fn alone(&'static self) -> Comm {
        Comm::new(self, SELF, 0, Group::range(self.rank()..self.rank() + 1), None)
    }

    pub(crate) fn new_identity(&self) -> u64 {
        SELF + 1 + self.me.segment.header().contexts.0.fetch_add(1, Relaxed)
    }
}

impl Comm {
    pub(crate) fn new(
        engine: &'static Engine,
        identity: u64,
        rank: usize,
        group: Group,
        remote: Option<Group>,
    ) -> Self {
        let (identity, counters, teams) = (AtomicU64::new(identity), CallCounters::default(), OnceLock::new());
        let hash_process = |rank: usize| hash_u64(group.process(rank % group.size()) as u64);
        let checksum_weight = hash_process(rank).wrapping_sub(hash_process(rank + 1));
        let _spawned = Hold::new(engine, &group, remote.as_ref());
        let peers = remote.as_ref().unwrap_or(&group);
        let peers = (peers.clone(), peers.size());
        Self(Shared::new(Record {
            engine,
            identity,
            rank,
            group,
            remote,
            peers,
            counters,
            checksum_weight,
            teams,
            _spawned,
        }))
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.0.rank
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.0.group.size()
    }

    #[inline]
    pub fn group(&self) -> &Group {
        &self.0.group
    }

    #[inline]
    pub fn remote_group(&self) -> Option<&Group> {
        self.0.remote.as_ref()
    }

    /// Sets what reports of hangs and mismatches call this communicator.
    pub fn set_name(&self, name: &str) {
        names().insert(self.0.identity.load(Relaxed), name.to_owned());
    }

    /// How many ranks a message can be sent to.
    #[inline]
    pub fn peers(&self) -> usize {
        self.0.peers.1
    }

    #[inline]
    pub(crate) fn peer_group(&self) -> &Group {
        &self.0.peers.0
    }

    #[inline]
    pub(crate) fn engine(&self) -> &'static Engine {
        self.0.engine
    }

    #[inline]
    pub(crate) fn context(&self, channel: Channel) -> u64 {
        self.0.identity.load(Relaxed) * CHANNELS + channel as u64
    }

    /// Returns the context and the sequence number of the next collective on `channel`.
    #[inline(always)]
    pub(crate) fn begin_collective(&self, channel: Channel) -> (u64, u64) {
        let counters = &self.0.counters;
        if channel == Channel::Collectives || self.engine().is_strict {
            return (self.context(Channel::Collectives), increment_counter(&counters.sequenced));
        }
        self.update_call_checksum();
        let sequence_number = match channel {
            Channel::FifoCollectives => {
                let number = counters.fifo.load(Relaxed).max(counters.sequenced.load(Relaxed) * FIFO_NUMBERS_PER_EPOCH);
                counters.fifo.store(number + 1, Relaxed);
                number
            }
            _ => increment_counter(&counters.nonblocking),
        };
        (self.context(channel), sequence_number)
    }

    #[inline(always)]
    pub(crate) fn update_call_checksum(&self) {
        let (checksum, weight) = (&self.engine().call_checksum, self.0.checksum_weight);
        if self.engine().multiple {
            checksum.fetch_add(weight, Relaxed);
        } else {
            checksum.store(checksum.load(Relaxed).wrapping_add(weight), Relaxed);
        }
    }

    #[inline]
    pub(crate) fn teams(&self) -> &Levels {
        self.0.teams.get_or_init(|| Levels::teams(self.group(), self.rank()))
    }
}

/// Names the communicator of a context.
pub struct Named(pub u64);

impl fmt::Display for Named {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let identity = self.0 / CHANNELS;
        if let Some(name) = names().get(&identity).filter(|name| !name.is_empty()) {
            return write!(out, "{name}");
        }
        match identity {
            WORLD => write!(out, "MPI_COMM_WORLD"),
            SELF => write!(out, "MPI_COMM_SELF"),
            _ => write!(out, "communicator #{}", identity - SELF),
        }
    }
}

/// Names the peer, tag and communicator of a message.
pub struct Address(pub Key);

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Key { context, source, tag } = self.0;
        if source == ANY_SOURCE { write!(out, "any rank") } else { write!(out, "rank {source}") }?;
        if tag == ANY_TAG { write!(out, ", any tag") } else { write!(out, ", tag {tag}") }?;
        write!(out, ", on {}", Named(context))
    }
}
