//! Solving every variant of a game, and seeing where the best strategy changes.

use std::sync::atomic::{AtomicUsize, Ordering};

use warcouncil_economy::{Game, Mistake, Number, OrderId, Plan, Rules, RulesErrors};

use super::{MAX_VARIANTS, Variation, is_cancelled};
use crate::budget::thread_count;
use crate::{Limit, Options, Outcome, SolveError, solve};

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
    /// How its plan differs in kind from that of the variant one step before, if both are optimal.
    pub change: Option<Change>,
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
/// a deadline is infeasible.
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
    let game = grid.check()?;
    let threads = thread_count(options);
    let workers = threads.min(grid.size);
    let each =
        Options { threads: threads / workers, memory: options.memory / workers, progress: None, ..options.clone() };
    // Neighbours take similar times, so variants are handed out one by one and not in runs.
    let next = AtomicUsize::new(0);
    let work = || {
        let indices =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < grid.size);
        indices.map(|index| (index, grid.solve(index, &each))).inspect(|_| done()).collect::<Vec<_>>()
    };
    let mut solved = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..workers).map(|_| scope.spawn(work)).collect();
        let mut solved = work();
        for helper in helpers {
            solved.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        solved
    });
    solved.sort_unstable_by_key(|&(index, _)| index);
    let mut variants: Vec<_> = solved.into_iter().map(|(_, variant)| variant).collect();
    (1..grid.size).for_each(|index| grid.compare(&mut variants, index));

    let plans: Vec<_> = variants.iter().filter_map(Variant::plan).collect();
    let is_unused = |&order: &OrderId| !plans.is_empty() && plans.iter().all(|plan| plan.total(order) == 0);
    let unused = game.order_ids().filter(is_unused).collect();
    Ok(Sweep { game, variations: variations.to_vec(), variants, unused })
}

/// The variants, by number.
struct Grid<'a> {
    rules: &'a Rules,
    variations: &'a [Variation],
    size: usize,
}

impl<'a> Grid<'a> {
    fn new(rules: &'a Rules, variations: &'a [Variation]) -> Result<Self, SweepError> {
        for (index, variation) in variations.iter().enumerate() {
            if variations[..index].iter().any(|earlier| earlier.path == variation.path) {
                return Err(SweepError::Repeated(variation.path.clone()));
            }
        }
        let size = variations.iter().fold(1usize, |size, variation| size.saturating_mul(variation.values.len()));
        (1..=MAX_VARIANTS).contains(&size).then_some(Self { rules, variations, size }).ok_or(SweepError::Size)
    }

    /// How far apart the numbers of two variants are that differ by one step in each variation.
    fn strides(&self) -> impl Iterator<Item = usize> {
        self.variations.iter().scan(self.size, |stride, variation| {
            *stride /= variation.values.len();
            Some(*stride)
        })
    }

    fn values(&self, index: usize) -> Vec<Number> {
        let value =
            |(variation, stride): (&Variation, usize)| variation.values[index / stride % variation.values.len()];
        self.variations.iter().zip(self.strides()).map(value).collect()
    }

    fn game(&self, index: usize) -> Result<Game, RulesErrors> {
        let mut rules = self.rules.clone();
        for (variation, value) in self.variations.iter().zip(self.values(index)) {
            rules.set(&variation.path, &value.to_string())?;
        }
        rules.check()
    }

    /// Checks every variant, and returns a valid one.
    fn check(&self) -> Result<Game, SweepError> {
        let invalid = |index, errors| SweepError::Rules(self.values(index), errors);
        let mut valid = None;
        for index in 0..self.size {
            match self.game(index) {
                Ok(game) => valid = valid.or(Some(game)),
                Err(errors) if ends_before_a_deadline(&errors) => {}
                Err(errors) => return Err(invalid(index, errors)),
            }
        }
        valid.map_or_else(|| self.game(0).map_err(|errors| invalid(0, errors)), Ok)
    }

    fn solve(&self, index: usize, options: &Options) -> Variant {
        let (outcome, answer) = match self.game(index) {
            Err(_) => (Ok(Outcome::Infeasible), Answer::default()),
            Ok(_) if is_cancelled(options) => {
                (Ok(Outcome::Stopped { best: None, bound: None, limit: Limit::Cancelled }), Answer::default())
            }
            Ok(game) => {
                let outcome = solve(&game, options).map(|solution| solution.outcome);
                let answer = outcome.as_ref().map(|outcome| Answer::of(&game, outcome)).unwrap_or_default();
                (outcome, answer)
            }
        };
        Variant { values: self.values(index), outcome, answer, change: None }
    }

    /// Marks how a variant's strategy differs from that of the variant one step before it.
    fn compare(&self, variants: &mut [Variant], index: usize) {
        let stride = self.strides().filter(|stride| index.is_multiple_of(*stride)).max().unwrap_or(1);
        let (earlier, later) = variants.split_at_mut(index);
        let (Ok(Outcome::Optimal(before)), Ok(Outcome::Optimal(now))) =
            (&earlier[index - stride].outcome, &mut later[0].outcome)
        else {
            return;
        };
        let change = Change::between(&before.plan, &now.plan);
        // Of equally good plans the search shows any. Nothing has changed while the plan before is still one of them.
        if change.is_some() && self.game(index).is_ok_and(|game| game.replay(&before.plan) == Ok(now.objective)) {
            now.plan = Plan::new(now.plan.ticks(), before.plan.placements().iter().copied());
        } else {
            later[0].change = change;
        }
    }
}

fn ends_before_a_deadline(errors: &RulesErrors) -> bool {
    errors.as_slice().iter().all(|error| matches!(error.mistake, Mistake::DeadlineAfterEnd { .. }))
}

impl Answer {
    /// The figures of a search in `game`.
    pub fn of(game: &Game, outcome: &Outcome) -> Self {
        let objective = outcome.best().map(|found| game.value(found.objective));
        Self { objective, bound: outcome.bound().map(|bound| game.value(bound)) }
    }
}

impl Change {
    fn between(before: &Plan, now: &Plan) -> Option<Self> {
        let openings = |plan: &Plan| {
            let phases = plan.phases().into_iter();
            phases
                .flat_map(|phase| phase.introduces.into_iter().map(move |order| (order, phase.from)))
                .collect::<Vec<_>>()
        };
        let (before, now) = (openings(before), openings(now));
        let begins =
            |plan: &[(OrderId, _)], order| plan.iter().find(|&&(other, _)| other == order).map(|&(_, tick)| tick);
        let only_in = |one: &[(OrderId, _)], other| {
            one.iter().map(|&(order, _)| order).filter(|&order| begins(other, order).is_none()).collect::<Vec<_>>()
        };
        let pairs = now.iter().flat_map(|first| {
            now.iter().filter(move |second| first.1 < second.1).map(move |second| (first.0, second.0))
        });
        let overtakes = { pairs }.find(|&(first, second)| {
            begins(&before, first).zip(begins(&before, second)).is_some_and(|(first, second)| first > second)
        });
        let (adopted, dropped) = (only_in(&now, &before), only_in(&before, &now));
        (!adopted.is_empty() || !dropped.is_empty() || overtakes.is_some()).then_some(Self {
            adopted,
            dropped,
            overtakes,
        })
    }
}
