//! What the searches of one problem share.

use std::sync::Arc;

use warcouncil_economy::Plan;

use super::{Problem, UNBOUNDED};

/// A valid plan, and the score that replaying it gave.
#[derive(Clone, Debug)]
pub struct ScoredPlan {
    pub score: i128,
    pub plan: Plan,
}

/// The best plan so far, and so what another must score. A higher score is always better.
#[derive(Clone, Debug)]
pub struct Incumbent {
    pub best: Option<ScoredPlan>,
    /// The least score that is still of interest.
    pub wanted: i128,
    /// Whether the first plan that is wanted ends the search.
    pub any_will_do: bool,
    /// Proved: no plan that is still wanted scores more.
    pub bound: i128,
    /// Plans for the heuristics to start from, in the order of their arrival. They need not be valid.
    pub sketches: Vec<Arc<Plan>>,
    /// The best plan of the threads that only some machines have. No search sees it, so that they all take
    /// the same course everywhere. It counts only if a limit stops them.
    pub reserve: Option<ScoredPlan>,
}

impl Incumbent {
    /// Below every score, with room to subtract.
    pub const ANYTHING: i128 = i128::MIN / 4;

    /// For the best plan that scores at least `least`.
    pub fn seeking_best(least: i128) -> Self {
        Self { best: None, wanted: least, any_will_do: false, bound: UNBOUNDED, sketches: Vec::new(), reserve: None }
    }

    /// For any plan that scores at least `least`.
    pub fn seeking_any(least: i128) -> Self {
        Self { any_will_do: true, ..Self::seeking_best(least) }
    }

    /// A copy that wants the same, and holds no plan.
    pub fn without_plans(&self) -> Self {
        Self { best: None, sketches: Vec::new(), reserve: None, ..*self }
    }

    pub fn score(&self) -> Option<i128> {
        self.best.as_ref().map(|best| best.score)
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.best.as_ref().map(|best| &best.plan)
    }

    pub fn is_satisfied(&self) -> bool {
        self.any_will_do && self.best.is_some()
    }

    /// Whether there is nothing left to look for.
    pub fn is_settled(&self) -> bool {
        self.bound < self.wanted || self.is_satisfied()
    }

    /// Keeps a prover's plan if its replay shows it valid and wanted.
    ///
    /// A prover takes a refusal to mean that the plan is no good. That does not follow if the replay only ran out of
    /// digits, so the problem then notes that no claim about it can be trusted.
    pub fn offer(&mut self, problem: &Problem, plan: Plan) -> bool {
        match problem.evaluate(plan) {
            Ok(valid) => valid.is_some_and(|found| self.accept(found)),
            Err(overflow) => {
                problem.note(overflow);
                false
            }
        }
    }

    /// As [`Self::offer`], for a plan on whose refusal no proof rests.
    pub fn suggest(&mut self, problem: &Problem, plan: Plan) -> bool {
        problem.evaluate(plan).ok().flatten().is_some_and(|found| self.accept(found))
    }

    /// Keeps a plan that has been replayed, if it is wanted.
    pub fn accept(&mut self, found: ScoredPlan) -> bool {
        let is_better = found.score >= self.wanted && !self.is_satisfied();
        if is_better {
            self.wanted = found.score.saturating_add(1);
            self.best = Some(found);
        }
        is_better
    }
}
