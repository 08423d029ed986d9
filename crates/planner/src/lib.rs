//! Finds the provably best build order for a strategy game.

pub mod analysis;
mod budget;
mod distinct;
mod earliest;
mod influence;
mod layers;
mod machine;
mod options;
mod problem;
mod program;
mod search;
mod sequence;
mod simplex;
mod solution;
mod solve;
mod tidy;
mod tree;

pub use distinct::distinct;
pub use options::{Method, Options, Progress, ProgressListener, Pruning};
pub use solution::{Distinct, Found, Limit, Outcome, Solution, SolveError, Statistics};
pub use solve::{solve, solve_after};

macro_rules! tune {
    ($name:literal, $default:expr) => {{
        static VALUE: std::sync::OnceLock<f64> = std::sync::OnceLock::new();
        *VALUE.get_or_init(|| std::env::var($name).map_or($default, |text| text.parse().unwrap()))
    }};
}
pub(crate) use tune;

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
