//! The questions that follow the first: how good is my plan, why is there none, and what if a number were different?
//!
//! Each answer takes several searches, and claims only what they proved.

mod explain;
mod grade;
mod sweep;
#[cfg(test)]
mod tests;
mod variation;

pub use explain::{Demand, Obstacle, explain, explain_after};
pub use grade::{Grade, Loss, grade};
pub use sweep::{Answer, Change, Sweep, SweepError, Variant, sweep};
pub use variation::{MAX_VARIANTS, Variation, VariationError};
use warcouncil_economy::{Game, Goal};
use web_time::Instant;

use crate::Options;

/// One time limit, shared out among several searches.
struct Allowance<'a> {
    options: &'a Options,
    started: Instant,
}

impl<'a> Allowance<'a> {
    fn new(options: &'a Options) -> Self {
        Self { options, started: Instant::now() }
    }

    /// Options for a search that may take one part in `parts` of the time that is left, and reports no progress.
    fn share(&self, parts: u32) -> Options {
        let time_limit = self.options.time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()) / parts);
        Options { time_limit, progress: None, ..self.options.clone() }
    }

    fn is_spent(&self) -> bool {
        self.options.is_cancelled() || self.options.time_limit.is_some_and(|limit| self.started.elapsed() >= limit)
    }
}

/// What to multiply an objective of `game` by, so that more is better.
fn sign(game: &Game) -> i128 {
    match game.goal() {
        Goal::Maximize { .. } => 1,
        Goal::Reach { .. } => -1,
    }
}
