//! The settings of one annealing run, and the Metropolis rule that follows from them at each step.

use rand::Rng;

use super::Random;
use super::score::Score;

/// A violation changes by far more of itself than an objective does, so it gets so many times the heat.
const VIOLATION_HEAT: f64 = 10.0;
/// Beyond these a penalty would take too long to come back.
const LEAST_PENALTY: f64 = 1e-9;
const MOST_PENALTY: f64 = 1e3;

/// The temperatures of one run, as shares of the objective's size.
#[derive(Clone, Copy, Default)]
pub struct Cooling {
    pub temperature: f64,
    /// What each step multiplies it by.
    pub rate: f64,
    pub steps_left: u64,
    pub slope_weight: f64,
    /// The share of the objective that a full surplus is worth.
    pub surplus_weight: f64,
    /// What each entry adds to the energy, as a multiple of the temperature. There are far more ways to add a useless
    /// entry than to drop one, so without this lists would fill with them.
    pub entry_weight: f64,
    /// Whether the upkeep of every entry after a change is provided for, as if it were new. Such lists lean less on
    /// stocks that just last, and so survive more changes.
    pub is_prudent: bool,
    /// If not 0, the run may pass through lists that break a rule, at this share of the objective for each tick of
    /// violation. The best plans are those that only just keep the rules, and a step from one mostly breaks one.
    pub penalty: f64,
    /// The penalty rises by this factor at each step among such lists, and falls by it at each among plans.
    pub penalty_rate: f64,
}

/// What a step does about a list that breaks a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// It is refused.
    Strict,
    /// It pays the penalty.
    Soft,
    /// There is no plan yet, so only the violation counts.
    Lenient,
}

/// The test that one neighbour must pass.
#[derive(Clone, Copy)]
pub struct Acceptance {
    pub strictness: Strictness,
    /// The size of the objective, and the temperature in its units.
    pub size: f64,
    pub heat: f64,
    /// The energy of the current list, and the most that the neighbour may have.
    pub energy: f64,
    pub threshold: f64,
    pub entry_cost: f64,
    entries: usize,
    cooling: Cooling,
}

impl Cooling {
    /// Makes the run `share` as long, from the same temperature to the same.
    pub fn shorten(&mut self, share: f64) {
        self.steps_left = (self.steps_left as f64 * share) as u64;
        self.rate = libm::pow(self.rate, 1.0 / share);
    }

    /// Draws the test for a neighbour of `current`. Values are measured from `baseline`.
    pub fn acceptance(self, current: &Score, has_plan: bool, baseline: f64, random: &mut Random) -> Acceptance {
        let (strictness, size) = if self.penalty > 0.0 && has_plan {
            (Strictness::Soft, current.cost - baseline)
        } else if current.violation > 0.0 {
            (Strictness::Lenient, VIOLATION_HEAT * current.violation)
        } else {
            (Strictness::Strict, current.cost - baseline)
        };
        let size = size.abs().max(1.0);
        let (heat, entries) = (self.temperature * size, current.entries);
        let entry_cost = heat * self.entry_weight;
        let mut test =
            Acceptance { strictness, size, heat, energy: 0.0, threshold: 0.0, entry_cost, entries, cooling: self };
        test.energy = test.energy_of(current);
        test.threshold = test.energy - heat * libm::log(random.random());
        test
    }

    /// Goes on by one step, which was taken from `current`.
    pub fn advance(&mut self, strictness: Strictness, current: &Score) {
        if strictness == Strictness::Soft {
            let rate = if current.violation > 0.0 { self.penalty_rate } else { 1.0 / self.penalty_rate };
            self.penalty = (self.penalty * rate).clamp(LEAST_PENALTY, MOST_PENALTY);
        }
        self.temperature *= self.rate;
        self.surplus_weight *= self.rate;
        self.steps_left = self.steps_left.saturating_sub(1);
    }
}

impl Acceptance {
    pub fn energy_of(&self, score: &Score) -> f64 {
        let Cooling { slope_weight, surplus_weight, penalty, .. } = self.cooling;
        if self.strictness == Strictness::Lenient {
            return score.violation;
        }
        score.energy(slope_weight) + self.size * (penalty * score.violation - surplus_weight * score.surplus)
    }

    pub fn accepts(&self, score: &Score) -> bool {
        let is_allowed = match self.strictness {
            Strictness::Strict => score.violation == 0.0,
            Strictness::Soft => score.is_whole,
            Strictness::Lenient => true,
        };
        let added = score.entries as f64 - self.entries as f64;
        is_allowed && self.energy_of(score) + self.entry_cost * added <= self.threshold
    }
}
