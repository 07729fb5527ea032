//! Random traffic and random kills on the engine, for as long as the settings say.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{env, fs};

use morphmpi_tests::*;

use crate::engine::PROTOCOLS;

const SOURCES: [&str; 7] = [
    "c/check.c",
    "c/soak/collectives.c",
    "c/soak/data.c",
    "c/soak/main.c",
    "c/soak/messages.c",
    "c/soak/usage.c",
    "c/soak/windows.c",
];
/// The seconds of a job that is searched for leaks. It must fit in a command's time limit.
const LONGEST_JOB: u64 = 75;
const RANKS: [usize; 8] = [1, 2, 2, 3, 4, 5, 9, 17];
/// A process with no launcher can be only the first two.
const VICTIMS: [&str; 4] = ["rank", "child", "supervisor", "launcher"];

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.trim().parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        let mut hasher = DefaultHasher::new();
        self.throws += 1;
        (self.seed, self.throws).hash(&mut hasher);
        hasher.finish() as usize % limit
    }

    /// One rank has no launcher. Half of the jobs force a protocol.
    fn job(&mut self, program: &Program, ranks: usize, what: &str) -> Outcome {
        let mut job = if ranks == 1 { command(&program.path) } else { Backend::Builtin.job(ranks, program).command };
        job.env("MORPHMPI_PROTOCOL", PROTOCOLS.get(self.below(2 * PROTOCOLS.len())).unwrap_or(&"auto"));
        let outcome = job.arg(self.below(1 << 30).to_string()).arg(what).current_dir(program.folder()).run();
        let deadline = Instant::now() + Duration::from_secs(5);
        while has_processes(program.folder()) {
            assert!(Instant::now() < deadline, "a process is left: {outcome}");
            sleep(Duration::from_millis(10));
        }
        outcome
    }
}

/// Whether a process works in this folder. The job's memory and descriptors cannot outlast its processes.
fn has_processes(folder: &Path) -> bool {
    let works_there = |process: fs::DirEntry| fs::read_link(process.path().join("cwd")).is_ok_and(|cwd| cwd == folder);
    fs::read_dir("/proc").unwrap().flatten().any(works_there)
}

#[test]
fn traffic_and_kills() {
    let program = Build::c("soak").args(["-O2"]).sources(&SOURCES).program();
    let mut dice = Dice { seed: setting("MORPHMPI_TEST_SOAK_SEED", 1), throws: 0 };
    let seconds = setting("MORPHMPI_TEST_SOAK_SECONDS", 6);
    let rounds = seconds.div_ceil(2 * LONGEST_JOB);
    for round in 0..rounds {
        let (ranks, half) = ([4, 2, 9, 3][round as usize % 4], (seconds / rounds / 2).max(1));
        let outcome = dice.job(&program, ranks, &half.to_string()).passes(ranks);
        outcome.stdout.lines().filter(|line| line.starts_with("soak: ")).for_each(|line| println!("{line}"));

        let (end, mut kills) = (Instant::now() + Duration::from_secs(half), 0);
        while kills < VICTIMS.len() || Instant::now() < end {
            let victim = kills % VICTIMS.len();
            let ranks = RANKS[dice.below(RANKS.len())].max(if victim < 2 { 1 } else { 2 });
            let outcome = dice.job(&program, ranks, VICTIMS[victim]);
            let only_the_kill = outcome.stderr.lines().all(|line| line.contains("was killed by SIGKILL"));
            // `timeout` passes a signal on by dying of it.
            assert!(only_the_kill && outcome.status.code().is_none_or(|code| code == 137), "{outcome}");
            kills += 1;
        }
        println!("soak: {kills} jobs were killed, and left nothing");
    }
    assert_eq!(fs::read_dir(program.folder()).unwrap().count(), 1, "a file is left");
}
