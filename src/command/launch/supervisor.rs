//! Starts the ranks of a job on the engine, watches them, and ends them all when one fails.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::os::fd::RawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fs, iter};

use anyhow::{Context, Result};
use morphmpi_engine::job::{Birth, Caller, Job, UNIVERSE_VARIABLE};
use morphmpi_loader::LAUNCHER_VARIABLE;
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, getpid, getppid};

use super::output::Output;
use super::program::{Plan, Program};
use super::signals::{self, Event, Role, Signals};
use super::spawn;
use super::verdict::{Failure, Verdict};

/// After a failure, the time for other ranks to print why they are stopping too, before they get `SIGTERM`.
const TIME_TO_EXPLAIN: Duration = Duration::from_millis(100);
/// The time from `SIGTERM` to `SIGKILL`.
const TIME_TO_STOP: Duration = Duration::from_millis(200);
/// The additional time for the exit handlers of a rank that has aborted, which flush its output.
const EXIT_HANDLER_TIMEOUT: Duration = Duration::from_secs(2);

struct Supervisor {
    job: Job,
    signals: Signals,
    output: Output,
    /// The process that the user started.
    front: Pid,
    /// That process is rank 0, and has not begun to exit.
    front_is_a_rank: bool,
    /// The number in the job of each rank that was started here.
    ranks: BTreeMap<Pid, usize>,
    verdict: Verdict,
    key_pressed: bool,
}

pub fn run(plan: &Plan) -> Result<ExitCode> {
    let (signals, front) = match signals::split()? {
        Role::Front(code) => return Ok(code.into()),
        Role::Supervisor { signals, front } => (signals, front),
    };
    let mut supervisor =
        Supervisor::new(Job::create(plan.ranks())?, signals, Output::new(plan.ranks(), plan.labelled)?, front);
    if let Err(error) = supervisor.start_first_ranks(plan) {
        supervisor.verdict.end(1, Some(format!("{error:#}")));
    }
    supervisor.see_through()
}

/// Supervises the job of the parent process, which was started with no launcher and holds its memory in this file.
pub fn adopt(parent: i32, descriptor: RawFd, inode: u64) -> Result<ExitCode> {
    let (front, signals) = (Pid::from_raw(parent), Signals::catch()?.supervise()?);
    let job = match Job::adopt(descriptor, inode) {
        Err(_) if getppid() != front => return Ok(ExitCode::FAILURE),
        job => job?,
    };
    let mut supervisor = Supervisor::new(job, signals, Output::new(1, false)?, front);
    supervisor.front_is_a_rank = true;
    // The parent may have rung before this process could hear it.
    supervisor.answer_door()?;
    supervisor.see_through()
}

/// Each rank's number in its world, and its program with that one's number.
fn ranks_of(programs: &[Program]) -> impl Iterator<Item = (usize, (usize, &Program))> {
    programs.iter().enumerate().flat_map(|entry| iter::repeat_n(entry, entry.1.ranks)).enumerate()
}

impl Supervisor {
    fn new(job: Job, signals: Signals, output: Output, front: Pid) -> Self {
        let (ranks, verdict) = Default::default();
        Self { job, signals, output, front, front_is_a_rank: false, ranks, verdict, key_pressed: false }
    }

    fn start_first_ranks(&mut self, plan: &Plan) -> Result<()> {
        let mut rung = false;
        for (rank, (appnum, program)) in ranks_of(&plan.programs) {
            if self.verdict.ending {
                return Ok(());
            }
            let mut command = program.command();
            command.envs(plan.universe.map(|size| (UNIVERSE_VARIABLE, size.to_string())));
            self.start(None, rank, appnum, command)?;
            rung |= self.handle_next(Some(Instant::now()))?;
        }
        // A spawn must wait until now, because it starts a thread and a relay is a fork.
        if rung { self.answer_door() } else { Ok(()) }
    }

    fn start(&mut self, birth: Option<&Birth>, rank: usize, appnum: usize, mut command: Command) -> Result<()> {
        let (supervisor, mask, file) = (getpid(), self.signals.first_mask, command.get_program().to_owned());
        command.envs(self.job.environment(birth, rank, appnum)).env(LAUNCHER_VARIABLE, supervisor.to_string());
        if rank > 0 || birth.is_some() {
            command.stdin(Stdio::null());
        }
        // SAFETY: the closure makes only system calls.
        unsafe { command.pre_exec(move || signals::die_with(supervisor).and(Ok(mask.thread_set_mask()?))) };
        let pid = self.output.start(birth.map(|birth| birth.spawn), rank, command);
        let pid = pid.with_context(|| format!("cannot start rank {rank} ({})", file.display()))?;
        self.ranks.insert(pid, birth.map_or(rank, |birth| birth.world[rank]));
        Ok(())
    }

    fn see_through(mut self) -> Result<ExitCode> {
        self.output.forward().context("cannot start a thread")?;
        self.watch(None)?;
        if self.verdict.ending {
            self.front_is_a_rank = false;
            self.stop_all(&self.output.relays())?;
        }

        // Only output is left, so a signal may end this process like any other.
        signals::die_with(self.front)?;
        self.signals.first_mask.thread_set_mask()?;
        let forwarded = self.output.finish();
        let Some(Failure { code, message }) = self.verdict.first_failure else {
            forwarded.context("cannot write the ranks' output")?;
            return Ok(ExitCode::SUCCESS);
        };
        let lost = forwarded.err().map(|error| format!("cannot write the ranks' output: {error}"));
        for message in lost.into_iter().chain(message) {
            // With standard error gone, the status is all that is left to give.
            let _ = writeln!(io::stderr(), "morphmpi: {message}");
        }
        Ok(code.into())
    }

    /// Handles events until no rank is left, and otherwise until `deadline` or, without one, until the job must end.
    fn watch(&mut self, deadline: Option<Instant>) -> Result<()> {
        while (self.front_is_a_rank || !self.ranks.is_empty())
            && deadline.map_or(!self.verdict.ending, |deadline| Instant::now() < deadline)
        {
            if self.handle_next(deadline)? {
                self.answer_door()?;
            }
        }
        Ok(())
    }

    /// Says whether the event is the doorbell, which is left to the caller.
    fn handle_next(&mut self, deadline: Option<Instant>) -> Result<bool> {
        let event = self.signals.next(deadline)?;
        match event {
            Some(Event::Ended(first)) => {
                let others = iter::from_fn(|| signals::reap(None, libc::WNOHANG));
                for (pid, status) in signals::reap(Some(first), libc::WNOHANG).into_iter().chain(others) {
                    if let Some(process) = self.ranks.remove(&pid) {
                        self.judge(process, status);
                    }
                }
            }
            Some(Event::Key) if self.key_pressed => self.verdict.end(128 + Signal::SIGINT as u8, None),
            Some(Event::Key) => self.key_pressed = true,
            Some(Event::Signal(signal)) => self.send(signal),
            Some(Event::Doorbell) => {
                let get_abort = |&process| Some((process, self.job.get_abort_code(process)?));
                if let Some((process, code)) = self.ranks.values().find_map(get_abort) {
                    self.verdict.record_abort(&self.job.name(process), code);
                }
            }
            None => {}
        }
        if getppid() != self.front {
            self.verdict.end(1, None);
        }
        Ok(matches!(event, Some(Event::Doorbell)))
    }

    fn judge(&mut self, process: usize, status: ExitStatus) {
        self.verdict.judge(&self.job.name(process), self.job.process_ended(process), status);
    }

    fn answer_door(&mut self) -> Result<()> {
        if let Some(status) = self.job.farewell().filter(|_| self.front_is_a_rank) {
            self.front_is_a_rank = false;
            self.judge(0, ExitStatus::from_raw(libc::W_EXITCODE(status.into(), 0)));
        }
        while let Some(caller) = self.job.caller().filter(|_| !self.verdict.ending) {
            let answer = self.spawn(&caller).map_err(|error| format!("{error:#}"));
            self.output.forward().context("cannot start a thread")?;
            caller.answer(&answer);
        }
        Ok(())
    }

    /// Starts all the processes of an order, or none. Gives their numbers, and how many run each program.
    fn spawn(&mut self, caller: &Caller) -> Result<(Vec<usize>, Vec<usize>)> {
        let (order, mut world) = (caller.order().context("cannot read the request")?, self.job.vacancies()?);
        let programs = spawn::plan(&order, world.len())?;
        world.truncate(ranks_of(&programs).count());
        let birth = self.job.conceive(caller, &order, world)?;
        let started = ranks_of(&programs).try_for_each(|(rank, (appnum, program))| {
            let mut command = program.command();
            command.env_clear().envs(program.variables.iter().cloned());
            self.start(Some(&birth), rank, appnum, command)
        });
        if started.is_err() {
            for (pid, _) in self.ranks.extract_if(.., |_, process| birth.world.contains(process)) {
                // It fails only for a process that has become another user's.
                _ = kill(pid, Signal::SIGKILL);
            }
        }
        self.job.settle(&birth, started.is_ok());
        started.map(|()| (birth.world, programs.iter().map(|program| program.ranks).collect()))
    }

    fn send(&self, signal: Signal) {
        for &rank in self.ranks.keys() {
            // It fails only for a rank that has become another user's.
            let _ = kill(rank, signal);
        }
    }

    /// Signals the ranks that have not aborted, and waits up to `timeout` for all ranks to exit.
    fn signal_running_ranks(&mut self, signal: Signal, timeout: Duration) -> Result<()> {
        for (&pid, _) in self.ranks.iter().filter(|(_, process)| self.job.get_abort_code(**process).is_none()) {
            // It fails only for a rank that has become another user's.
            _ = kill(pid, signal);
        }
        self.watch(Some(Instant::now() + timeout))
    }

    /// Ends the ranks and all their descendants, which the kernel makes children of this process as their parents die.
    fn stop_all(&mut self, spared: &[Pid]) -> Result<()> {
        self.watch(Some(Instant::now() + TIME_TO_EXPLAIN))?;
        self.signal_running_ranks(Signal::SIGTERM, TIME_TO_STOP)?;
        if self.ranks.values().any(|&process| self.job.get_abort_code(process).is_some()) {
            self.signal_running_ranks(Signal::SIGKILL, EXIT_HANDLER_TIMEOUT)?;
        }
        self.send(Signal::SIGKILL);
        loop {
            let list = fs::read_to_string(format!("/proc/self/task/{}/children", getpid())).unwrap_or_default();
            let children = list.split_whitespace().filter_map(|pid| pid.parse().ok()).map(Pid::from_raw);
            let killed: Vec<_> =
                children.filter(|pid| !spared.contains(pid) && kill(*pid, Signal::SIGKILL).is_ok()).collect();
            if killed.is_empty() {
                return Ok(());
            }
            for child in killed {
                signals::reap(Some(child), 0);
            }
        }
    }
}
