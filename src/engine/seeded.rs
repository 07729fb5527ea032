//! Settings for property tests.

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, so that no file of past failures is needed.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1994), failure_persistence: None, ..Config::default() }
}
