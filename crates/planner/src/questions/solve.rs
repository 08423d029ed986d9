//! The best plan for a game.

use warcouncil_economy::{Features, Game, Goal, Plan, Tick};

use super::lowered::Question;
use super::relaxed::{needs_relaxing, relax};
use super::starts::seed;
use super::tidy::tidied;
use super::ties::solve_twice;
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Origin, Problem, UNBOUNDED};
use crate::portfolio::{Portfolio, Strategy};
use crate::search::Status;
use crate::{Found, Limit, Method, Options, Outcome, Solution, SolveError};

/// How many of the first deadlines are searched on their own, and for how long each.
const PREVIEWED_DEADLINES: usize = 4;
const DEADLINE_WORK: Work = 100_000;
/// How many ticks of a longer game are relaxed to see whether its amounts stay in range.
const PREVIEW_TICKS: u32 = 1_000;
const PREVIEW_WORK: Work = 1_000_000;
/// Amounts up to this are within the range of every search.
const SAFE_AMOUNT: i128 = 10i128.pow(30);
/// A game with more columns than this gets a head start: it is searched for a while before those previews,
/// so that a plan comes first.
const MANY_COLUMNS: u64 = 1_000;
const HEAD_START: Work = 600_000;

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
    if game.tie_break().is_some() {
        solve_twice(game, opening, at, options)
    } else {
        solve_for_goal(game, opening, at, options)
    }
}

/// As [`solve_after`], with no regard to a tie-break.
pub(super) fn solve_for_goal(game: &Game, opening: &Plan, at: Tick, options: &Options) -> Result<Solution, SolveError> {
    let budget = Budget::new(options);
    let outcome = lowered_outcome(game, opening, at, Work::MAX, options, &budget)?;
    Ok(Solution { outcome, tie_break: None, statistics: budget.statistics() })
}

/// As [`solve`], but it breaks no tie, and also stops after about `most_work`. The limit that it then names means nothing.
pub fn solve_within(game: &Game, options: &Options, most_work: Work) -> Result<Outcome, SolveError> {
    lowered_outcome(game, &Plan::default(), Tick(0), most_work, options, &Budget::new(options))
}

fn lowered_outcome(
    game: &Game,
    opening: &Plan,
    at: Tick,
    most_work: Work,
    options: &Options,
    budget: &Budget,
) -> Result<Outcome, SolveError> {
    if Features::FORMAT_1.covers(game.features()) {
        return best_outcome(&Origin::after(game, opening, at, options)?, most_work, budget);
    }
    let question = Question::new(game, game.lowered(), options);
    let outcome = best_outcome(&question.origin(opening, at)?, most_work, budget);
    outcome.map(|outcome| question.outcome(outcome)).map_err(|error| question.error(error))
}

pub(super) fn best_outcome(origin: &Origin, most_work: Work, budget: &Budget) -> Result<Outcome, SolveError> {
    let (problem, incumbent) = problem_for_goal(origin);
    let mut portfolio = Portfolio::new(problem, incumbent);
    let sign = if portfolio.problem.target.is_some() { -1 } else { 1 };
    let objective = |score: Option<i128>| score.map(|score| sign * score);
    let report = |it: &Portfolio| budget.report(|| (objective(it.incumbent.score()), objective(it.bound())));
    let is_large = portfolio.problem.columns() > MANY_COLUMNS;
    let head_start = if is_large || needs_relaxing(origin) { HEAD_START.min(most_work) } else { 0 };
    let mut status = if head_start > 0 { portfolio.run(head_start, budget, report)? } else { Status::Paused };
    if head_start == 0 || (status == Status::Paused && head_start < most_work && !budget.is_spent()) {
        if portfolio.incumbent.best.is_none() && misses_a_deadline(origin, budget)? {
            return Ok(Outcome::Infeasible);
        }
        if needs_relaxing(origin) {
            let (score, known) = (portfolio.incumbent.score(), portfolio.bound());
            relax(origin, &mut portfolio.incumbent, most_work, budget, |bound| {
                budget.report(|| (objective(score), objective(known.into_iter().chain(bound).min())));
            });
        }
        check_range(&portfolio.problem, budget)?;
        status = portfolio.run(most_work - head_start, budget, report)?;
    }
    let Portfolio { problem, incumbent, .. } = &portfolio;
    let limit = limit(budget);
    let best = incumbent.best.as_ref().map(|best| finished(problem, &best.plan, best.score, budget));
    Ok(match status {
        Status::Finished => best.map_or(Outcome::Infeasible, Outcome::Optimal),
        Status::Paused | Status::GaveUp | Status::Endless => {
            Outcome::Stopped { best, bound: objective(portfolio.bound()), limit }
        }
    })
}

/// The problem of the game's own goal, with the plans and the bound that take no search.
pub(super) fn problem_for_goal<'a>(origin: &'a Origin) -> (Problem<'a>, Incumbent) {
    let (by, ceilings) = (origin.game.by().0, &origin.ceilings);
    // The other methods are there to be compared with, so they get no help.
    let uses_ceilings = origin.options.method == Method::Fast;
    let (problem, mut incumbent) = match origin.game.goal() {
        Goal::Maximize { weights, .. } => {
            let problem = Problem::maximizing(origin, by, weights.clone(), Vec::new());
            let mut incumbent = Incumbent::seeking_best(Incumbent::ANYTHING);
            if uses_ceilings && weights.iter().all(|&(item, weight)| weight > 0 || origin.game[item].sum.is_none()) {
                incumbent.bound = ceilings.of_sum(weights);
            }
            incumbent.suggest(&problem, problem.plan([]));
            (problem, incumbent)
        }
        Goal::Reach { amounts } => {
            let problem = Problem::reaching(origin, amounts);
            let mut incumbent = Incumbent::seeking_best(-i128::from(by));
            incumbent.bound = problem.target.as_ref().map_or(0, |target| -i128::from(target.from));
            if uses_ceilings && amounts.iter().any(|&(item, amount)| amount > ceilings.held[item]) {
                incumbent.bound = -UNBOUNDED;
            }
            (problem, incumbent)
        }
    };
    let mut demands = origin.game.deadlines().iter().filter(|it| it.at > origin.start.tick()).flat_map(|it| &it.have);
    if uses_ceilings && demands.any(|&(item, amount)| amount > ceilings.held[item]) {
        incumbent.bound = -UNBOUNDED;
    }
    seed(&mut incumbent, &problem, &origin.options.starts);
    (problem, incumbent)
}

/// A deadline that cannot be met is shown far sooner in a game that ends there.
fn misses_a_deadline(origin: &Origin, budget: &Budget) -> Result<bool, SolveError> {
    let Origin { game, start, .. } = origin;
    let deadlines = game.deadlines().iter().filter(|deadline| deadline.at > start.tick() && deadline.at < game.by());
    for deadline in deadlines.take(PREVIEWED_DEADLINES) {
        if budget.is_spent() {
            break;
        }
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
    let is_safe = whole.origin.ceilings.gained.iter().all(|&most| most <= SAFE_AMOUNT);
    if whole.target.is_some() || is_safe || (end == whole.end && whole.free_order().is_none()) {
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
pub(super) fn finished(problem: &Problem, rest: &Plan, least: i128, budget: &Budget) -> Found {
    let rest = match &problem.target {
        Some(target) => {
            let (holding, least) = Problem::holding(problem.origin, rest.ticks().0, &target.amounts, Vec::new());
            tidied(&holding, rest, least, budget)
        }
        None => tidied(problem, rest, least, budget),
    };
    let plan = Plan::new(rest.ticks(), problem.origin.opening.placements().iter().chain(rest.placements()).copied());
    let objective = problem.game.replay(&plan).expect("the opening and the rest have each been replayed");
    Found { plan, objective }
}
