//! The tests of the installed package, a module for each subject. See `docs/testing.md`.

mod buffers;
mod c;
mod differential;
mod engine;
mod files;
mod fortran;
mod install;
mod kinds;
mod launcher;
mod linked;
mod loading;
mod manual;
mod mixed;
mod modules;
mod native;
mod prebuilt;
mod processes;
mod soak;
mod spawning;
mod standard;
mod standard_abi;
mod symbols;
mod tools;
mod windows;
