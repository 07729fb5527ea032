//! One run of the self-check, under a time limit.

use std::io::{Read, Seek};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use wait_timeout::ChildExt;

/// How long a launcher gets to end its ranks.
const GRACE: Duration = Duration::from_secs(3);
/// What `self_check.c` prints last.
const VERDICT: &str = "self-check passed on ";
/// How the lines of `MORPHMPI_VERBOSE` begin, after the prefix that all of MorphMPI's have.
const CHOICE: &str = "using ";
const FALLBACK: &str = "falling back ";

/// Words in an MPI's own complaint, and the remedy.
const REMEDIES: [(&str, &str); 2] = [
    ("run as root", "Run as another user, or set OMPI_ALLOW_RUN_AS_ROOT=1 and OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1."),
    ("not enough slots", "Give that mpiexec --oversubscribe to run more ranks than there are cores."),
];
const OTHERWISE: &str = "Try a program that was built with that MPI's own mpicc. If it fails too, repair that MPI or \
                         its settings. If it works, report this output as a fault in MorphMPI.";
const TOO_SLOW: &str = "Check that this machine's name resolves and that no firewall blocks its own ports, or allow \
                        more time with --timeout.";

pub struct Trial {
    pub program: PathBuf,
    pub limit: Duration,
}

/// What a job that passed said about itself.
pub struct Passed {
    /// The backend, and why it was chosen.
    pub choice: String,
    /// A line for each row of the fallback table that is in use.
    pub fallbacks: String,
}

impl Trial {
    pub fn alone(&self) -> Result<Passed> {
        self.run(Command::new(&self.program), 1)
    }

    pub fn under(&self, mut launcher: Command) -> Result<Passed> {
        launcher.args(["-n", "2"]).arg(&self.program);
        self.run(launcher, 2)
    }

    fn run(&self, mut job: Command, ranks: usize) -> Result<Passed> {
        // A pipe would stay open for as long as any helper that the launcher leaves behind.
        let mut log = tempfile::tempfile().context("cannot make a temporary file (set TMPDIR to a writable folder)")?;
        job.env("MORPHMPI_VERBOSE", "1").stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let child = job.spawn().with_context(|| format!("cannot run {}", job.get_program().display()))?;
        let status = self.finish(child)?;
        let mut bytes = Vec::new();
        log.rewind().and_then(|()| log.read_to_end(&mut bytes))?;
        let output = String::from_utf8_lossy(&bytes);

        match status {
            Some(status) if status.success() && output.contains(&format!("{VERDICT}{ranks}")) => {
                let lines = |start| own_lines(&output).filter(move |line| line.starts_with(start));
                let choice = lines(CHOICE).map(|line| &line[CHOICE.len()..]).collect();
                Ok(Passed { choice, fallbacks: lines(FALLBACK).collect::<Vec<_>>().join("\n") })
            }
            Some(status) => bail!(diagnosis(status, &output)),
            None => bail!("the job did not end within {} s.\n{}{TOO_SLOW}", self.limit.as_secs(), quoted(&output)),
        }
    }

    /// The job's status, or nothing if it had to be stopped.
    fn finish(&self, mut job: Child) -> Result<Option<ExitStatus>> {
        let status = job.wait_timeout(self.limit)?;
        if status.is_none() {
            kill(Pid::from_raw(job.id().try_into()?), Signal::SIGTERM)?;
            if job.wait_timeout(GRACE)?.is_none() {
                job.kill().and_then(|()| job.wait())?;
            }
        }
        Ok(status)
    }
}

fn own_lines(output: &str) -> impl Iterator<Item = &str> {
    output.lines().filter_map(|line| Some(line.split_once("morphmpi: ")?.1))
}

/// MorphMPI's refusals hold their own remedies. Anything else is the MPI's complaint.
fn diagnosis(status: ExitStatus, output: &str) -> String {
    let is_refusal = |line: &&str| line.contains("MORPHMPI_") || line.contains("launcher");
    if let Some(refusal) = own_lines(output).filter(|line| !line.starts_with(CHOICE)).find(is_refusal) {
        return refusal.into();
    }
    let remedy = REMEDIES.iter().find(|(words, _)| output.contains(words)).map_or(OTHERWISE, |(_, remedy)| remedy);
    format!("the job ended with {status}.\n{}{remedy}", quoted(output))
}

fn quoted(output: &str) -> String {
    output.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("| {line}\n")).collect()
}
