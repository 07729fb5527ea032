//! Hands the target's name to the harness: the `cmake` crate needs it, and Cargo tells only build scripts.

fn main() {
    println!("cargo::rerun-if-changed=harness/build.rs");
    println!("cargo::rustc-env=TARGET={}", std::env::var("TARGET").expect("Cargo sets TARGET"));
}
