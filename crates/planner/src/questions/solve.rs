//! The best plan for a game.

use warcouncil_economy::{Game, Goal, Plan, Tick};

use super::tidy::tidied;
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Origin, Problem};
use crate::portfolio::{Portfolio, Strategy};
use crate::search::Status;
use crate::{Found, Limit, Options, Outcome, Solution, SolveError};

/// How many of the first deadlines are searched on their own, and for how long each.
const PREVIEWED_DEADLINES: usize = 4;
const DEADLINE_WORK: Work = 100_000;
/// How many ticks of a longer game are relaxed to see whether its amounts stay in range.
const PREVIEW_TICKS: u32 = 1_000;
const PREVIEW_WORK: Work = 1_000_000;

/// Finds the best plan for `game`, and proves that it is the best.
///
/// # Errors
/// If the game has no best plan, or its amounts pass the range that is counted exactly.
pub fn solve(game: &Game, options: &Options) -> Result<Solution, SolveError> {
    solve_after(game, &Plan::default(), Tick(0), options)
}

/// Keeps the orders of `opening` that come before `at`, and finishes the plan in the best way.
///
/// The plan returned includes the opening, and ends no earlier than `at`. An opening that lasts past the horizon is
/// judged as [`Game::replay`] judges a whole plan.
///
/// # Errors
/// As [`solve`], and if the opening breaks a rule.
pub fn solve_after(game: &Game, opening: &Plan, at: Tick, options: &Options) -> Result<Solution, SolveError> {
    let budget = Budget::new(options);
    let outcome = best_outcome(&Origin::after(game, opening, at, options)?, &budget)?;
    Ok(Solution { outcome, statistics: budget.statistics() })
}

pub(super) fn best_outcome(origin: &Origin, budget: &Budget) -> Result<Outcome, SolveError> {
    if misses_a_deadline(origin, budget)? {
        return Ok(Outcome::Infeasible);
    }
    let by = origin.game.by().0;
    // The sign turns a score into an objective.
    let (problem, least, sign) = match origin.game.goal() {
        Goal::Maximize { weights, .. } => {
            let problem = Problem::maximizing(origin, by, weights.clone(), Vec::new());
            check_range(&problem, budget)?;
            (problem, Incumbent::ANYTHING, 1)
        }
        Goal::Reach { amounts } => (Problem::reaching(origin, amounts), -i128::from(by), -1),
    };
    let mut incumbent = Incumbent::seeking_best(least);
    match &problem.target {
        Some(target) => incumbent.bound = -i128::from(target.from),
        None => _ = incumbent.suggest(&problem, problem.plan([])),
    }
    let mut portfolio = Portfolio::new(problem, incumbent);
    let objective = |score: Option<i128>| score.map(|score| sign * score);
    let status = portfolio.run(Work::MAX, budget, |it| {
        budget.report(|| (objective(it.incumbent.score()), objective(it.bound())));
    })?;
    let best = portfolio.incumbent.best.as_ref().map(|(score, plan)| finished(&portfolio.problem, plan, *score));
    Ok(match status {
        Status::Finished => best.map_or(Outcome::Infeasible, Outcome::Optimal),
        _ => Outcome::Stopped { best, bound: objective(portfolio.bound()), limit: limit(budget) },
    })
}

/// A deadline that cannot be met is shown far sooner in a game that ends there.
fn misses_a_deadline(origin: &Origin, budget: &Budget) -> Result<bool, SolveError> {
    let Origin { game, start, .. } = origin;
    let deadlines = game.deadlines().iter().filter(|deadline| deadline.at > start.tick() && deadline.at < game.by());
    for deadline in deadlines.take(PREVIEWED_DEADLINES) {
        let (problem, least) = Problem::holding(origin, deadline.at.0, &deadline.have, Vec::new());
        let mut incumbent = Incumbent::seeking_any(least);
        incumbent.suggest(&problem, problem.plan([]));
        let mut portfolio = Portfolio::new(problem, incumbent);
        if portfolio.run(DEADLINE_WORK, budget, |_| ())? == Status::Finished && portfolio.incumbent.best.is_none() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Only the linear relaxation shows that a game grows without end, and not every search of every game makes one.
fn check_range(whole: &Problem, budget: &Budget) -> Result<(), SolveError> {
    let end = whole.end.min(whole.first_tick() + PREVIEW_TICKS);
    if end == whole.end && whole.free_order().is_none() {
        return Ok(());
    }
    let problem = Problem::maximizing(whole.origin, end, whole.weights.clone(), Vec::new());
    let mut portfolio = Portfolio::of(Strategy::BranchAndBound, problem, Incumbent::seeking_best(Incumbent::ANYTHING));
    let (until, nodes) = (budget.work.total() + PREVIEW_WORK, budget.nodes.total());
    // The root is solved before any node is counted.
    while budget.work.total() < until && budget.nodes.total() == nodes && !budget.is_spent() {
        if portfolio.run(1, budget, |_| ())? != Status::Paused {
            break;
        }
    }
    Ok(())
}

/// Why a search that has not finished has ended.
pub(super) fn limit(budget: &Budget) -> Limit {
    budget.reached().unwrap_or(Limit::Memory)
}

/// The opening, then `rest` without the orders that it does not need to score `least`.
pub(super) fn finished(problem: &Problem, rest: &Plan, least: i128) -> Found {
    let rest = match &problem.target {
        Some(target) => {
            let (holding, least) = Problem::holding(problem.origin, rest.ticks().0, &target.amounts, Vec::new());
            tidied(&holding, rest, least)
        }
        None => tidied(problem, rest, least),
    };
    let plan = Plan::new(rest.ticks(), problem.origin.opening.placements().iter().chain(rest.placements()).copied());
    let objective = problem.game.replay(&plan).expect("the opening and the rest have each been replayed");
    Found { plan, objective }
}
