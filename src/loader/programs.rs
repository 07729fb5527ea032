//! Determines from the launcher, without communication, whether every rank of the job runs this program.
//!
//! Each test uses only facts that are equal on all ranks, so the ranks that use MorphMPI get the same result.

use std::env;
use std::path::Path;

use crate::launch;
use crate::parents::{Process, parents};

/// Whether the launcher started this program directly, and no other one. A wrapper script could start any program.
pub fn is_single_program_launch() -> bool {
    let get_variable = |name| env::var(name).unwrap_or_default();
    if launch::rank().is_none() && get_variable("SLURM_PROCID").is_empty() {
        return true;
    }
    let arguments = Process(std::process::id()).read_arguments();
    if let Some(command) = env::var_os("OMPI_COMMAND") {
        let is_this_program = |program: &String| Path::new(program).file_name() == Path::new(&command).file_name();
        return get_variable("OMPI_NUM_APP_CTX") == "1" && arguments.first().is_some_and(is_this_program);
    }
    // Hydra passes on nothing about the programs, and its command line is visible only on the node where it runs.
    let is_local = env::var("MPI_LOCALNRANKS").is_ok_and(|local_size| local_size == get_variable("PMI_SIZE"));
    let is_mpiexec = |process: &Process| ["mpiexec", "mpirun"].iter().any(|name| process.name().starts_with(name));
    is_local
        && get_variable("PMI_SPAWNED").is_empty()
        && parents().find(is_mpiexec).is_some_and(|mpiexec| get_hydra_command(&mpiexec.read_arguments()) == arguments)
}

/// The program and its arguments in Hydra's `command_line`. The result is empty if it names several programs.
fn get_hydra_command(command_line: &[String]) -> &[String] {
    if command_line.iter().any(|argument| argument == ":" || argument.ends_with("-configfile")) {
        return &[];
    }
    let mut index = 1;
    while let Some(option) = command_line.get(index).filter(|argument| argument.starts_with('-')) {
        // A wrong count for another option gives a command that matches no process, which is the safe result.
        index += match option.trim_start_matches('-') {
            "l" | "prepend-rank" => 1,
            "env" | "genv" if !command_line.get(index + 1).is_some_and(|name| name.contains('=')) => 3,
            _ => 2,
        };
    }
    command_line.get(index..).unwrap_or_default()
}

#[test]
fn finds_the_command_in_hydra_command_lines() {
    for (command_line, expected) in [
        ("mpiexec -n 2 ./solver -v input", "./solver -v input"),
        ("mpiexec -l -genv A 1 -env B=2 -np 4 ./solver", "./solver"),
        ("mpiexec -n 2 ./dispatch ./solver", "./dispatch ./solver"),
        ("mpiexec -n 1 ./solver : -n 1 ./solver", ""),
        ("mpiexec -configfile programs ./solver", ""),
        ("mpiexec -n", ""),
    ] {
        let arguments: Vec<_> = command_line.split(' ').map(String::from).collect();
        assert_eq!(get_hydra_command(&arguments).join(" "), expected);
    }
}
