//! What a search establishes.

use std::time::Duration;

use warcouncil_economy::{OrderId, Plan, Violation};

/// A valid plan, and the objective that replaying it gave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// What to order, and when.
    pub plan: Plan,
    /// Its objective, as [`Goal`](warcouncil_economy::Goal) defines it.
    pub objective: i128,
}

/// What ended a search before it had a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Options::time_limit`](crate::Options::time_limit).
    Time,
    /// [`Options::memory`](crate::Options::memory).
    Memory,
    /// [`Options::cancel`](crate::Options::cancel).
    Cancelled,
}

/// What is known about the best plan. Each claim rests on exact arithmetic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// No plan is better than this.
    Optimal(Found),
    /// No plan meets the goal and the deadlines.
    Infeasible,
    /// The search ended early.
    Stopped {
        /// The best plan found.
        best: Option<Found>,
        /// An objective that no plan beats. `None` if not even that was established.
        bound: Option<i128>,
        /// Why it ended.
        limit: Limit,
    },
}

impl Outcome {
    /// The best plan found, proved or not.
    pub fn best(&self) -> Option<&Found> {
        match self {
            Self::Optimal(found) => Some(found),
            Self::Infeasible => None,
            Self::Stopped { best, .. } => best.as_ref(),
        }
    }

    /// An objective that no plan beats.
    pub fn bound(&self) -> Option<i128> {
        match self {
            Self::Optimal(found) => Some(found.objective),
            Self::Infeasible => None,
            Self::Stopped { bound, .. } => *bound,
        }
    }
}

/// How much work a search did. The counts of a finished search are the same on every run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Branches whose relaxation was solved.
    pub nodes: u64,
    /// Steps of the simplex method.
    pub pivots: u64,
    /// States of the game that were looked at.
    pub states: u64,
    /// Wall time.
    pub elapsed: Duration,
}

/// How the best plan fares by the goal's `then`. An [`Outcome`] speaks of the goal alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TieBreak {
    /// The plan's objective by [`Game::tie_break`](warcouncil_economy::Game::tie_break).
    pub objective: i128,
    /// No plan that ties with it by the goal has a higher one. `None` if no such figure was established.
    pub bound: Option<i128>,
}

/// The result of [`solve`](crate::solve).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// What was established.
    pub outcome: Outcome,
    /// Set if the goal has a tie-break and there is a plan.
    pub tie_break: Option<TieBreak>,
    /// What it took.
    pub statistics: Statistics,
}

/// The result of [`distinct`](crate::distinct).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Distinct {
    /// The search for the optimum, with the statistics of all the work.
    pub solution: Solution,
    /// Each final amount of the item, in its units and rising, with an optimal plan that ends with it.
    /// Empty unless the outcome is optimal.
    pub plans: Vec<(i128, Found)>,
    /// What cut the list short, if it may not be whole.
    pub limit: Option<Limit>,
}

/// Why a game has no answer at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// Amounts can pass the range that is counted exactly, which is about 10^33.
    #[error("amounts in this game can grow past 10^33; choose an earlier horizon")]
    OutOfRange,
    /// This order costs nothing, uses nothing and has no limit, and more of it is always better.
    ///
    /// Unlike an [`Outcome`], this is not proved: no valid plan may ever meet the order's requirements.
    #[error("an order is free and unlimited, so the game has no best plan")]
    Unbounded(OrderId),
    /// The opening that was to be kept breaks a rule.
    #[error("the opening is not valid: {0}")]
    Opening(Violation),
}
