//! Ends an annealing run that is too far behind the best list, and gains too slowly to catch up.

use super::chain::Chain;
use super::score::Score;

/// A run is looked at after each of so many parts, each of at least so many steps.
const PARTS: u64 = 6;
const SHORTEST_PART: u64 = 200;
/// A run goes on while it lags by at most this share of the objective.
const TOLERATED_LAG: f64 = 0.03;
/// Cooling alone will gain about this much of the present temperature for each entry.
const COOLING_GAIN: f64 = 0.7;

/// What is noted of the present run.
#[derive(Default)]
pub struct EarlyStopping {
    /// None before its first step.
    last: Option<Look>,
}

struct Look {
    /// The steps between two looks, and those that the run will have left at the next.
    part: u64,
    next_at: u64,
    best: Score,
}

impl EarlyStopping {
    /// Whether the run is to end after the step just taken. `entries` is the number that its temperature is shared among.
    pub fn is_hopeless(&mut self, chain: &Chain, entries: f64, leader: Option<&Score>) -> bool {
        let (left, best) = (chain.cooling.steps_left, chain.best.score);
        if self.last.as_ref().is_some_and(|last| left > last.next_at) {
            return false;
        }
        let part = self.last.as_ref().map_or((left / PARTS).max(SHORTEST_PART), |last| last.part);
        let last = self.last.replace(Look { part, next_at: left.saturating_sub(part), best });
        let (Some(last), Some(leader)) = (last, leader) else { return false };
        let at_this_pace = left as f64 / part as f64 * chain.gain(&last.best, &best);
        let by_cooling = COOLING_GAIN * chain.cooling.temperature * entries;
        chain.gain(&best, leader) > TOLERATED_LAG + by_cooling + at_this_pace
    }
}
