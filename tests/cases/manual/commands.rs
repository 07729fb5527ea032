//! Runs the `sh` blocks as a reader would: in a checkout, the README's first, and with one shell for each page.

use std::path::PathBuf;
use std::{env, fs};

use morphmpi_tests::*;

use super::page::{Page, pages};

/// Comments that set the rest of their block apart. A reason follows each.
const NEVER: &str = "# Not run by the tests: ";
const SLOW: &str = "# Run by scripts/matrix alone: ";

/// A page's commands, up to the first of `marks` in each block.
fn commands(page: &Page, marks: &[&str]) -> String {
    let is_run = |line: &&str| !marks.iter().any(|mark| line.starts_with(mark));
    let blocks = page.blocks.iter().filter(|block| block.language == "sh");
    blocks.flat_map(|block| block.text.split_inclusive('\n').take_while(is_run)).collect()
}

struct Reader {
    home: PathBuf,
    checkout: PathBuf,
    build_type: &'static str,
}

impl Reader {
    /// One who has followed the README, and has the example at hand as `./solver`.
    fn new(name: &str, build_type: &'static str) -> Self {
        let home = scratch(name);
        let reader = Self { checkout: home.join("checkout"), home, build_type };
        fs::create_dir(&reader.checkout).unwrap();
        // The copies keep their times, so Cargo finds that it has built them already.
        let sources =
            command("git").current_dir(repository()).args(["ls-tree", "--name-only", "HEAD"]).run().succeeds();
        let mut copy = command("cp");
        copy.current_dir(repository()).arg("-a").args(sources.stdout.lines()).arg(&reader.checkout).run().succeeds();
        reader.follows(&commands(&pages()[0], &[NEVER, SLOW]));
        fs::copy(reader.checkout.join("build/solver/solver"), reader.checkout.join("solver")).unwrap();
        reader
    }

    #[track_caller]
    fn follows(&self, commands: &str) {
        let mut shell = with_limit("bash", 900);
        // `set -e` would overlook a failure before `&&`, so each command's status is also tested before the next.
        let strict = "set -eu -o pipefail; trap '[ $? = 0 ] || exit 1' DEBUG; set -x";
        shell.arg("-c").arg(format!("{strict}\n{commands}\n:")).current_dir(&self.checkout);
        let path = format!("{}/morphmpi/bin:{}", self.home.display(), env::var("PATH").unwrap());
        shell.env("HOME", &self.home).env("PATH", path).envs(cargo_settings()).env("CMAKE_BUILD_TYPE", self.build_type);
        shell.run().succeeds();
    }
}

#[test]
fn every_command_runs() {
    let reader = Reader::new("manual", build_type());
    each(pages().into_iter().skip(1), |page| reader.follows(&commands(&page, &[NEVER, SLOW])));
}

#[test]
#[ignore = "rebuilds the library"]
fn the_slow_commands_run() {
    let reader = Reader::new("manual-slow", "Debug");
    let slow = pages().into_iter().filter(|page| commands(page, &[NEVER]).contains(SLOW));
    each(slow, |page| reader.follows(&commands(&page, &[NEVER])));
}

#[test]
fn the_commands_that_are_not_run_are_well_formed() {
    each(pages(), |page| drop(command("bash").arg("-nc").arg(commands(&page, &[])).run().succeeds()));
}

#[test]
fn a_failure_anywhere_in_a_line_fails_its_page() {
    let folder = scratch("manual-strict");
    let reader = Reader { home: folder.clone(), checkout: folder, build_type: "" };
    reader.follows("true && true");
    for line in ["false && true\ntrue", "false | true", "true\nfalse && true"] {
        assert!(std::panic::catch_unwind(|| reader.follows(line)).is_err(), "{line}");
    }
}
