//! The launcher's side of a job. It alone gives out the numbers of spawned processes.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::parent_id;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;

use super::locator::Locator;
use super::segment::{self, Segment};
use super::{
    APPNUM_VARIABLE, Birth, Caller, Error, JOB_VARIABLE, MAX_RANKS, Order, Phase, RANK_VARIABLE, SIZE_VARIABLE,
    checked, join,
};
use crate::job::bell;

/// The most ranks to a core in a job that is not packed. Linux keeps that many processes' entries in an x86 TLB.
const ROOMY: usize = 6;

/// The launcher's hold on a job. When it is dropped, or the launcher dies, the kernel kills every process that has
/// joined it, however many wrappers lie in between.
pub struct Job {
    segment: Segment,
    memory: File,
    watch: PipeReader,
    _lifeline: PipeWriter,
    /// The spawned processes that have ended, and are not yet forgotten.
    ended: BTreeSet<usize>,
    /// Numbers go round, so that a group which a program keeps does not soon name other processes.
    next_number: usize,
}

impl Job {
    /// Creates a job whose two descriptors every child of this process inherits.
    pub fn create(ranks: usize) -> Result<Self, Error> {
        if !(1..=MAX_RANKS).contains(&ranks) {
            return Err(Error::Size(ranks));
        }
        let is_packed = ranks > ROOMY && thread::available_parallelism().is_ok_and(|cores| ranks > ROOMY * cores.get());
        let (segment, memory) = Segment::create(ranks, is_packed)?;
        Self::new(segment, memory)
    }

    /// Takes over the job of one rank that this process's parent has made for itself.
    pub fn adopt(descriptor: RawFd, inode: u64) -> Result<Self, Error> {
        let memory = Locator { process: parent_id(), descriptor, inode }.open()?;
        Self::new(Segment::open(&memory, 1, Locator::of(&memory)?)?.ok_or(Error::Version)?, memory)
    }

    fn new(segment: Segment, memory: File) -> Result<Self, Error> {
        let (watch, _lifeline) = io::pipe()?;
        for descriptor in [memory.as_raw_fd(), watch.as_raw_fd()] {
            // SAFETY: the descriptor is open, and the call only clears its close-on-exec flag.
            checked(unsafe { libc::fcntl(descriptor, libc::F_SETFD, 0) })?;
        }
        Ok(Self { segment, memory, watch, _lifeline, ended: BTreeSet::new(), next_number: segment.geometry.ranks })
    }

    /// The variables to add to the environment of a rank, of the first world or a spawned one.
    pub fn environment(&self, birth: Option<&Birth>, rank: usize, appnum: usize) -> [(&'static str, String); 4] {
        let first_ranks = self.segment.geometry.ranks;
        let spawned = birth.map(|birth| (first_ranks, birth));
        [
            (JOB_VARIABLE, join::invite(self.segment.annex.locator, self.watch.as_raw_fd(), spawned)),
            (RANK_VARIABLE, rank.to_string()),
            (SIZE_VARIABLE, birth.map_or(first_ranks, |birth| birth.world.len()).to_string()),
            (APPNUM_VARIABLE, appnum.to_string()),
        ]
    }

    /// What messages to the user call a process.
    pub fn name(&self, process: usize) -> String {
        self.segment.name(process)
    }

    /// The status of an adopted process that is exiting.
    pub fn farewell(&self) -> Option<u8> {
        self.segment.header().farewell.load(SeqCst).checked_sub(1).map(|status| status as u8)
    }

    /// The code with which a process has aborted the job. It may still be running its exit handlers.
    pub fn get_abort_code(&self, process: usize) -> Option<i32> {
        if let Phase::Aborted(code) = Phase::of(self.segment.block(process)) { Some(code) } else { None }
    }

    /// Records that a process has ended, so that ranks which wait for it report a hang.
    pub fn process_ended(&mut self, process: usize) -> Phase {
        let phase = Phase::of(self.segment.block(process));
        if phase == Phase::Outside {
            self.segment.excuse(process);
        }
        if self.segment.is_spawned(process) && self.segment.is_absent(process) {
            self.ended.insert(process);
        }
        phase
    }

    /// A process that wants to spawn.
    pub fn caller(&self) -> Option<Caller> {
        self.segment.processes().find_map(|process| Caller::at(process, self.segment.block(process)))
    }

    /// The numbers that new processes may have, in the order to use them.
    pub fn vacancies(&mut self) -> io::Result<Vec<usize>> {
        self.reclaim()?;
        let (geometry, longest) = (self.segment.geometry, segment::longest_file()?);
        let taken: BTreeSet<_> = self.segment.processes().collect();
        let numbers = (self.next_number..MAX_RANKS).chain(geometry.ranks..self.next_number);
        Ok(numbers.filter(|number| !taken.contains(number) && geometry.annex(*number).end <= longest).collect())
    }

    /// Frees the numbers and the memory of the processes that have ended and been forgotten.
    fn reclaim(&mut self) -> io::Result<()> {
        let (segment, all) = (self.segment, self.segment.processes().collect::<Vec<_>>());
        let is_known =
            |process| all.iter().any(|&other| segment.is_known_by(process, other) && !segment.is_absent(other));
        for process in self.ended.extract_if(.., |&process| !is_known(process)).collect::<Vec<_>>() {
            all.iter().for_each(|&other| segment.forgotten_by(other, process));
            let area = segment.geometry.annex(process);
            let mode = libc::FALLOC_FL_PUNCH_HOLE | libc::FALLOC_FL_KEEP_SIZE;
            // SAFETY: the descriptor is open, and no process uses that part of the file.
            checked(unsafe { libc::fallocate(self.memory.as_raw_fd(), mode, area.start as _, area.len() as _) })?;
            segment.clear_block(process);
        }
        Ok(())
    }

    /// Prepares for the processes of an order, which get the numbers in `world`. Start them, then `settle` the spawn.
    pub fn conceive(&mut self, caller: &Caller, order: &Order, world: Vec<usize>) -> io::Result<Birth> {
        let highest = world.iter().copied().max().expect("a world has a process");
        segment::extend_file(&self.memory, self.segment.geometry.annex(highest).end)?;
        self.segment.header().extent.fetch_max(highest as u32 + 1, SeqCst);
        let spawn = self.segment.header().spawns.load(SeqCst) + 1;
        Ok(Birth { spawn, identity: order.identity, root: caller.process, parents: order.parents.clone(), world })
    }

    /// Lets the processes of a spawn join if all have `started`. Otherwise none ever can.
    pub fn settle(&mut self, birth: &Birth, started: bool) {
        let (world, parents) = (birth.world.iter().copied(), birth.parents.iter().copied());
        if started {
            for (rank, process) in world.clone().enumerate() {
                let membership = &self.segment.block(process).membership;
                membership.rank.store(rank as u32, SeqCst);
                membership.spawn.store(birth.spawn, SeqCst);
                self.next_number = process + 1;
            }
            self.segment.introduce(world.clone(), world.clone().chain(parents.clone()));
            self.segment.introduce(parents, world);
            self.segment.enrol(birth.world.len());
        }
        self.segment.header().spawns.store(birth.spawn, SeqCst);
        bell::wake_on(&self.segment.header().spawns);
    }
}
