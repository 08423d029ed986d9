//! Solving every variant of a game, and seeing where the best strategy changes.

mod changes;
mod grid;
mod rows;

use grid::Grid;
use warcouncil_economy::{Game, Number, OrderId, Plan, Rules, RulesErrors};

use super::{MAX_VARIANTS, Variation};
use crate::{Options, Outcome, SolveError};

/// The result of [`sweep`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sweep {
    /// One of the variants. All have the same items and orders.
    pub game: Game,
    /// What was varied.
    pub variations: Vec<Variation>,
    /// Every combination of values, with the last variation changing fastest.
    pub variants: Vec<Variant>,
    /// The orders that none of the plans found uses. Empty if no plan was found.
    pub unused: Vec<OrderId>,
}

/// One combination of values, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variant {
    /// The value of each variation.
    pub values: Vec<Number>,
    /// What the search established, or why the variant has no answer.
    pub outcome: Result<Outcome, SolveError>,
    /// The objective and the bound as the rules would write them.
    pub answer: Answer,
    /// How its plan differs in kind from that of a variant one step before in either variation, if both are optimal.
    pub change: Option<Change>,
    /// The variants one step before, by their index, from which the strategy changes. `change` is from the first.
    pub changes_from: Vec<usize>,
}

/// The figures of an [`Outcome`], as the rules would write them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The objective of the best plan found.
    pub objective: Option<Number>,
    /// An objective that no plan beats.
    pub bound: Option<Number>,
}

/// A change of strategy. If nothing is adopted or dropped, the same orders are first placed in another sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The orders that the plan before did not use.
    pub adopted: Vec<OrderId>,
    /// The orders that only the plan before used.
    pub dropped: Vec<OrderId>,
    /// Two orders, of which the first now begins before the second, where it began after it.
    pub overtakes: Option<(OrderId, OrderId)>,
}

/// Why a sweep cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SweepError {
    /// There are no variants, or more than [`MAX_VARIANTS`].
    #[error("a sweep has from 1 to {MAX_VARIANTS} variants")]
    Size,
    /// This path is varied twice.
    #[error("`{0}` is varied twice")]
    Repeated(String),
    /// With these values, the rules have mistakes.
    #[error("{1}")]
    Rules(Vec<Number>, RulesErrors),
}

impl Variant {
    /// The best plan found.
    pub fn plan(&self) -> Option<&Plan> {
        self.outcome.as_ref().ok()?.best().map(|found| &found.plan)
    }
}

/// Solves `rules` with every combination of the variations' values, several at once, and calls `done` after each.
///
/// The time limit is for each variant, and the threads and the memory are shared. A variant whose horizon comes before
/// a deadline is infeasible. Variants that are not soon proved start again from their neighbours' plans, and none ends
/// with a worse plan than a neighbour's that is valid in it.
///
/// # Errors
/// If a variant is not a valid game. That is found before any is solved.
pub fn sweep(
    rules: &Rules,
    variations: &[Variation],
    options: &Options,
    done: impl Fn() + Sync,
) -> Result<Sweep, SweepError> {
    let grid = Grid::new(rules, variations)?;
    let game = grid.check(options)?;
    let mut variants = rows::solve_all(&grid, options, &done);
    rows::share_plans(&grid, &mut variants);
    changes::mark(&grid, &mut variants);
    // Marking may have put another optimal plan in a row, which its neighbours have not yet tried.
    rows::share_plans(&grid, &mut variants);

    let plans: Vec<_> = variants.iter().filter_map(Variant::plan).collect();
    let is_unused = |&order: &OrderId| !plans.is_empty() && plans.iter().all(|plan| plan.total(order) == 0);
    let unused = game.order_ids().filter(is_unused).collect();
    Ok(Sweep { game, variations: variations.to_vec(), variants, unused })
}

impl Answer {
    /// The figures of a search in `game`.
    pub fn of(game: &Game, outcome: &Outcome) -> Self {
        let objective = outcome.best().map(|found| game.value(found.objective));
        Self { objective, bound: outcome.bound().map(|bound| game.value(bound)) }
    }
}
