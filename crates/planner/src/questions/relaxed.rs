//! A bound for a game that the provers decline, from a relaxation that they take.

use std::sync::Arc;
use std::time::Duration;

use warcouncil_economy::{Features, Placement, Plan, Relaxed, Tick};

use super::solve::problem_for_goal;
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Origin};
use crate::portfolio::Portfolio;
use crate::{Method, Options};

/// The relaxation gets one part in this many of the time limit, counted as work, and no more than that.
const PARTS: u32 = 6;
const MOST_WORK: Work = 5_000_000;

/// Whether [`relax`] can say more than the game's own searches.
pub(super) fn needs_relaxing(origin: &Origin) -> bool {
    origin.options.method == Method::Fast && !Features::FORMAT_1.covers(origin.features)
}

/// Gives `real` a bound that holds with or without the opening, and the relaxation's rough plans as sketches.
///
/// It takes a part of `most_work`, and of the time that is left. `report` is told the bound as it falls.
pub(super) fn relax(
    origin: &Origin,
    real: &mut Incumbent,
    most_work: Work,
    budget: &Budget,
    report: impl Fn(Option<i128>),
) {
    let Some(Relaxed { game, split }) = origin.game.relaxed() else { return };
    let limit = origin.options.time_limit.unwrap_or(Duration::MAX);
    let work = (limit.as_micros().min(most_work.into()) / u128::from(PARTS)).clamp(1, MOST_WORK.into()) as Work;
    // On a slow machine the clock must stop it, or no time would be left to find a plan.
    let time_limit = origin.options.time_limit.map(|limit| limit.saturating_sub(budget.statistics().elapsed) / 4);
    let options = Options { time_limit, progress: None, starts: Vec::new(), ..origin.options.clone() };
    let Ok(relaxed) = Origin::after(&game, &Plan::default(), Tick(0), &options) else { return };
    let (problem, mut incumbent) = problem_for_goal(&relaxed);
    // The score of a target is minus its tick.
    let factor = if problem.target.is_some() { split.into() } else { 1 };
    incumbent.wanted = incumbent.wanted.max(real.wanted * factor);
    let mut portfolio = Portfolio::without_annealing(problem, incumbent);
    let real_bound = |portfolio: &Portfolio| portfolio.bound().map(|bound| bound.div_euclid(factor));
    let ran = portfolio.run(work, &Budget::new(&options), |portfolio| report(real_bound(portfolio)));
    // That the relaxation grows without end says nothing about the game.
    if ran.is_ok()
        && let Some(bound) = real_bound(&portfolio)
    {
        real.bound = real.bound.min(bound);
    }
    for sketch in &portfolio.incumbent.sketches {
        // The relaxation's own orders come after those of the game.
        let shared = sketch.placements().iter().filter(|it| it.order.0 < origin.game.orders().len());
        let placements = shared.map(|&it| Placement { tick: Tick(it.tick.0 / split), ..it });
        real.sketches.push(Arc::new(Plan::new(origin.game.by(), placements)));
    }
}
