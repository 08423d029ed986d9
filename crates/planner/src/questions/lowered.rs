//! Asking a question of the lowered game, and answering it in the caller's own orders.

use warcouncil_economy::{Game, Lowered, Plan, State, Tick};

use crate::model::Origin;
use crate::{Found, Options, Outcome, SolveError};

pub(super) struct Question<'a> {
    written: &'a Game,
    lowered: Lowered,
    options: Options,
}

impl<'a> Question<'a> {
    pub fn new(written: &'a Game, lowered: Lowered, options: &Options) -> Self {
        let starts = options.starts.iter().map(|plan| lowered.lower(plan)).collect();
        Self { written, lowered, options: Options { starts, ..options.clone() } }
    }

    /// The lowered game after the orders of `opening` that come before `at`.
    pub fn origin(&self, opening: &Plan, at: Tick) -> Result<Origin<'_>, SolveError> {
        // The game as written judges the opening, so that a broken rule is one of its own.
        let kept = Plan::new(at, opening.before(at).iter().copied());
        if at > self.written.by() {
            self.written.replay(&kept).map_err(SolveError::Opening)?;
        }
        State::new(self.written).play(&kept, at.min(self.written.by())).map_err(SolveError::Opening)?;
        Origin::after(&self.lowered.game, &self.lowered.lower(&kept), at, &self.options)
    }

    pub fn found(&self, found: &Found) -> Found {
        let plan = self.lowered.raise(&found.plan);
        let objective = self.written.replay(&plan).expect("a lowered game has the same valid plans");
        Found { plan, objective }
    }

    pub fn outcome(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Outcome::Optimal(found) => Outcome::Optimal(self.found(&found)),
            Outcome::Infeasible => Outcome::Infeasible,
            Outcome::Stopped { best, bound, limit } => {
                Outcome::Stopped { best: best.map(|found| self.found(&found)), bound, limit }
            }
        }
    }

    pub fn error(&self, error: SolveError) -> SolveError {
        match error {
            SolveError::Unbounded(order) => SolveError::Unbounded(self.lowered.original(order)),
            SolveError::OutOfRange | SolveError::Opening(_) => error,
        }
    }
}
