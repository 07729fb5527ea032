//! Making communicators. One rank draws the new identity and tells the rest, so there is nothing to negotiate.
//! The communicators of one call share no process, and so can share the identity.

use std::sync::atomic::Ordering::Relaxed;

use super::{CHANNELS, Channel, Comm, hash_u64, increment_counter};
use crate::buffer::View;
use crate::collective::{Exchange, Name, plan};
use crate::group::Group;
use crate::job::MAX_RANKS;
use crate::{Buffer, Collective, Error, Mode, Request, Result};

/// What a rank brings to a split: its colour, its key, and from rank 0 an identity.
type Entry = [u64; 3];
const NO_COLOUR: u64 = u64::MAX;

impl Comm {
    pub fn duplicate(&self) -> Result<Self> {
        Ok(self.clone_with_identity(self.perform(Name::Duplicate, |exchange| exchange.agree())?))
    }

    /// Every rank computes the same identity locally, so a call on the duplicate before the request completes uses the
    /// right context. The identity has 60 pseudorandom bits, and a top bit that the job's counter never reaches.
    pub fn start_duplicate(&self) -> (Self, Request) {
        const HASHED_BIT: u64 = 1 << (u64::BITS - 1 - CHANNELS.ilog2());
        let hash = hash_u64(hash_u64(self.0.identity.load(Relaxed)) ^ increment_counter(&self.0.counters.idup));
        let request = plan!(self, Name::Duplicate, None, 0, barrier()).start();
        (self.clone_with_identity(HASHED_BIT | (hash % HASHED_BIT)), request.expect("the call has no root to validate"))
    }

    pub fn split(&self, colour: Option<i32>, key: i32) -> Result<Option<Self>> {
        let colour = colour.map_or(NO_COLOUR, |colour| u64::from(colour as u32));
        let (ours, theirs) = self.perform(Name::Split, |exchange| {
            let identity = if self.rank() == 0 { self.engine().new_identity() } else { 0 };
            let mut ours = vec![Entry::default(); self.size()];
            ours[self.rank()] = [colour, key as u64, identity];
            let (table, width) = (View::words(ours.as_flattened_mut()), size_of::<Entry>());
            exchange.share(None, |rank| table.clip(rank * width, width))?;
            let mut theirs = vec![Entry::default(); self.remote_group().map_or(0, Group::size)];
            if !theirs.is_empty() {
                exchange.swap_with_remote(table, View::words(theirs.as_flattened_mut()))?;
            }
            Ok((ours, theirs))
        })?;
        let members = |entries: &[Entry], group: &Group| -> Group {
            let mut ranks: Vec<_> = (0..entries.len()).filter(|&rank| entries[rank][0] == colour).collect();
            ranks.sort_by_key(|&rank| entries[rank][1] as i32);
            ranks.into_iter().map(|rank| group.process(rank)).collect()
        };
        let remote = self.remote_group().map(|group| members(&theirs, group));
        if colour == NO_COLOUR || remote.as_ref().is_some_and(Group::is_empty) {
            return Ok(None);
        }
        let identity = ours[0][2].max(theirs.first().map_or(0, |entry| entry[2]));
        Ok(self.derive(identity, members(&ours, self.group()), remote))
    }

    pub fn create(&self, group: &Group) -> Result<Option<Self>> {
        self.check_subset(group)?;
        if self.remote_group().is_some() {
            let rank = group.rank_of(self.engine().rank());
            return self.split(rank.map(|_| 0), rank.unwrap_or(0) as i32);
        }
        let identity = self.perform(Name::Create, |exchange| exchange.agree())?;
        Ok(self.derive(identity, group.clone(), None))
    }

    /// Like `create`, but only the members of `group` call it.
    pub fn create_group(&self, group: &Group, tag: i32) -> Result<Option<Self>> {
        self.check_intra()?;
        self.check_subset(group)?;
        if tag < 0 {
            return Err(Error::Tag);
        }
        let Some(new) = self.derive(0, group.clone(), None) else { return Ok(None) };
        let mut exchange: Exchange =
            Exchange::new(&new, Name::CreateGroup, self.context(Channel::Subgroups), tag as u64);
        new.0.identity.store(exchange.agree()?, Relaxed);
        Ok(Some(new))
    }

    /// Makes an intercommunicator. The leader passes the communicator, rank and tag that reach the other leader.
    pub fn connect(&self, leader: i32, bridge: Option<(&Self, i32, i32)>) -> Result<Self> {
        self.check_intra()?;
        let leader = usize::try_from(leader).ok().filter(|&leader| leader < self.size()).ok_or(Error::Rank)?;
        // The identity, the size of the other group, and its processes.
        let mut theirs = vec![0; 2 + MAX_RANKS];
        if self.rank() == leader {
            let (bridge, other, tag) = bridge.ok_or(Error::Communicator)?;
            let mut ours = vec![self.engine().new_identity(), self.size() as u64];
            ours.extend(self.group().processes().map(|process| process as u64));
            let answer = Buffer::heap(size_of_val(&theirs[..]));
            bridge.send_on(Channel::Bridge, Buffer::copy_of(View::words(&mut ours)), other, tag, Mode::Standard)?;
            let length = bridge.receive_on(Channel::Bridge, answer.clone(), other, tag)?.bytes;
            View::words(&mut theirs).fill(answer.view().clip(0, length));
            theirs[0] = theirs[0].max(ours[0]);
            let strangers = theirs[2..][..theirs[1] as usize].iter().map(|&process| process as usize);
            self.engine().me.segment.introduce(self.group().processes(), strangers);
        }
        self.perform(Name::Connect, |exchange| {
            exchange.spread(View::words(&mut theirs[..2]), leader)?;
            theirs.truncate(2 + theirs[1] as usize);
            exchange.spread(View::words(&mut theirs[2..]), leader)
        })?;
        let remote: Group = theirs[2..].iter().map(|&process| process as usize).collect();
        if remote.is_empty() || !remote.intersection(self.group()).is_empty() {
            return Err(Error::Rank);
        }
        Ok(Self::new(self.engine(), theirs[0], self.rank(), self.group().clone(), Some(remote)))
    }

    pub fn merge(&self, high: bool) -> Result<Self> {
        let (local, remote) = (self.group(), self.remote_group().ok_or(Error::Communicator)?);
        let (identity, other_high) = self.perform(Name::Merge, |exchange| {
            let mut other_high = [0];
            exchange.swap_with_remote(View::words(&mut [high.into()]), View::words(&mut other_high))?;
            Ok((exchange.agree()?, other_high != [0]))
        })?;
        let first = (high, local.process(0)) < (other_high, remote.process(0));
        let (group, rank) =
            if first { (local.union(remote), self.rank()) } else { (remote.union(local), remote.size() + self.rank()) };
        Ok(Self::new(self.engine(), identity, rank, group, None))
    }

    fn clone_with_identity(&self, identity: u64) -> Self {
        Self::new(self.engine(), identity, self.rank(), self.group().clone(), self.0.remote.clone())
    }

    /// A communicator over `group`, if this process is in it.
    fn derive(&self, identity: u64, group: Group, remote: Option<Group>) -> Option<Self> {
        Some(Self::new(self.engine(), identity, group.rank_of(self.engine().rank())?, group, remote))
    }

    pub(crate) fn perform<T>(&self, name: Name, steps: impl FnOnce(&mut Exchange) -> Result<T>) -> Result<T> {
        steps(&mut Exchange::next(self, name))
    }

    pub(crate) fn check_intra(&self) -> Result<()> {
        if self.remote_group().is_none() { Ok(()) } else { Err(Error::Communicator) }
    }

    fn check_subset(&self, group: &Group) -> Result<()> {
        if group.difference(self.group()).is_empty() { Ok(()) } else { Err(Error::Group) }
    }
}

impl Exchange<'_> {
    /// Gives every rank, of both groups, the same new identity.
    fn agree(&mut self) -> Result<u64> {
        let comm = self.comm;
        let (mut ours, mut theirs) = ([if comm.rank() == 0 { comm.engine().new_identity() } else { 0 }], [0]);
        self.spread(View::words(&mut ours), 0)?;
        if comm.remote_group().is_some() {
            self.swap_with_remote(View::words(&mut ours), View::words(&mut theirs))?;
        }
        Ok(ours[0].max(theirs[0]))
    }
}
