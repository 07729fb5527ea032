//! The subcommands of `morphmpi`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::{Arg, ArgAction, Command, value_parser};

use crate::{backends, doctor, fortran, launch};

fn definition() -> Command {
    let compiler_command = Arg::new("command")
        .value_name("COMPILER [ARGUMENT]")
        .help("A Fortran compiler and its arguments")
        .required(true)
        .num_args(1..)
        .trailing_var_arg(true)
        .value_parser(value_parser!(OsString));
    let driver = Arg::new("driver")
        .long("driver")
        .value_name("WORD")
        .help("A word of the compiler's command, if the command to run is one of that compiler's subprocesses")
        .action(ArgAction::Append)
        .value_parser(value_parser!(OsString));
    let native_integers = Arg::new("native-integers")
        .long("native-integers")
        .help("Use modules for 4-byte integers, whatever the default integer")
        .action(ArgAction::SetTrue);
    let timeout = Arg::new("timeout")
        .long("timeout")
        .value_name("SECONDS")
        .help("How long each check may take")
        .default_value("30")
        .value_parser(value_parser!(u32).range(1..));
    let library = Arg::new("library").required(true).value_parser(value_parser!(PathBuf));
    let program = compiler_command.clone().value_name("PROGRAM [ARGUMENT]").help("The program and its arguments");
    Command::new("morphmpi")
        .about("Compile an MPI program once; run it over any MPI, or over none")
        .after_help("Compile with mpicc, mpicxx or mpifort, and run with mpiexec.")
        .version(env!("CARGO_PKG_VERSION"))
        .propagate_version(true)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            Command::new("backends").about("List the MPIs that programs can run over on this machine"),
            Command::new("doctor")
                .about("Say which MPI would be chosen and why, and run a two-rank check on each")
                .arg(timeout),
            Command::new("exec")
                .about("Run a program that was built for another MPI on MorphMPI, under any launcher")
                .arg(program),
            Command::new(backends::DESCRIBE).hide(true).arg(library),
            Command::new("modules")
                .about("Print the folder of the Fortran modules for a compiler and its flags, building them if needed")
                .args([&native_integers, &compiler_command]),
            Command::new("fortran-flags")
                .about("Print the flags that a Fortran compiler needs for MPI source, one to a line")
                .args([&native_integers, &compiler_command]),
            Command::new("fortran-headers")
                .about("Print the directory of the mpif.h for a compiler and its flags")
                .arg(&compiler_command),
            Command::new("match-modules")
                .about("Run a compile command; if it searches MorphMPI's modules, put those for its own flags first")
                .args([driver, native_integers, compiler_command]),
        ])
}

pub fn run() -> Result<ExitCode> {
    let matches = definition().get_matches();
    match matches.subcommand().expect("a subcommand is required") {
        ("backends", _) => backends::list(),
        ("doctor", matches) => {
            let seconds = matches.get_one::<u32>("timeout").expect("the timeout has a default");
            doctor::run(Duration::from_secs((*seconds).into()))
        }
        ("exec", matches) => {
            let command = matches.get_many::<OsString>("command").expect("the command is required");
            launch::exec_command(&command.cloned().collect::<Vec<_>>())
        }
        (backends::DESCRIBE, matches) => {
            backends::describe(matches.get_one::<PathBuf>("library").expect("the library is required"))
        }
        (name, matches) => fortran::run_subcommand(name, matches),
    }
}
