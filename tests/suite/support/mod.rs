mod backends;
mod picture;
mod required;

use proptest::test_runner::{Config, RngSeed};
use windrule::Device;

pub use backends::*;
pub use picture::*;
pub use required::*;

/// The same `cases` random inputs on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2018),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}
