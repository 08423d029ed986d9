//! One optimal plan for each final amount of an item.

use warcouncil_economy::{Game, Goal, ItemId, Plan, State, Tick};

use super::lowered::Question;
use super::solve::{best_outcome, finished, limit};
use super::starts::seed;
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Origin, Problem, StockConstraint};
use crate::portfolio::Portfolio;
use crate::search::Status;
use crate::{Distinct, Found, Options, Outcome, Solution, SolveError};

/// Finds the optimum, then one optimal plan for each amount of `item` that an optimal plan can end with.
///
/// All of them count as optimal, whatever the goal's tie-break says.
///
/// # Errors
/// As [`solve`](crate::solve).
pub fn distinct(game: &Game, item: ItemId, options: &Options) -> Result<Distinct, SolveError> {
    let budget = Budget::new(options);
    let lowered = if game[item].sum.is_some() { game.without_levels() } else { game.lowered() };
    let question = Question::new(game, lowered, options);
    let listed = list(&question.origin(&Plan::default(), Tick(0))?, item, &budget);
    let Distinct { solution, plans, limit } = listed.map_err(|error| question.error(error))?;
    let plans = plans.iter().map(|(amount, found)| (*amount, question.found(found))).collect();
    Ok(Distinct { solution: Solution { outcome: question.outcome(solution.outcome), ..solution }, plans, limit })
}

fn list(origin: &Origin, item: ItemId, budget: &Budget) -> Result<Distinct, SolveError> {
    let Origin { game, options, .. } = origin;
    let outcome = best_outcome(origin, Work::MAX, budget)?;
    let mut plans: Vec<(i128, Found)> = Vec::new();
    let mut cut_short = if let Outcome::Stopped { limit, .. } = outcome { Some(limit) } else { None };
    if let Outcome::Optimal(first) = &outcome {
        let amount = final_amount(game, &first.plan, item);
        plans.push((amount, first.clone()));
        // Each plan found splits the range that it was sought in.
        let least = if game[item].sum.is_some() { Incumbent::ANYTHING } else { 0 };
        let all = StockConstraint::at_least(first.plan.ticks().0, (item, least));
        let mut ranges = split(all, amount).to_vec();
        while cut_short.is_none()
            && let Some(range) = ranges.pop()
        {
            if range.most.is_some_and(|most| most < range.least) {
                continue;
            }
            let (problem, least) = equally_good(origin, first, range);
            // The plans at the two ends of the range are the likeliest to be a few changes away from one inside it.
            let is_beside = |amount: i128| amount + 1 == range.least || range.most == Some(amount - 1);
            let beside = plans.iter().filter(|(amount, _)| is_beside(*amount)).map(|(_, found)| &found.plan);
            let mut incumbent = Incumbent::seeking_any(least);
            seed(&mut incumbent, &problem, options.starts.iter().chain(beside));
            let mut portfolio = Portfolio::new(problem, incumbent);
            let standing = || (Some(first.objective), Some(first.objective));
            let status = portfolio.run(Work::MAX, budget, |_| budget.report(standing))?;
            if let Some(plan) = portfolio.incumbent.plan() {
                let found = finished(&portfolio.problem, plan, least, budget);
                let amount = final_amount(game, &found.plan, item);
                ranges.extend(split(range, amount));
                plans.push((amount, found));
            }
            cut_short = if status == Status::Finished { budget.reached() } else { Some(limit(budget)) };
        }
    }
    plans.sort_by_key(|(amount, _)| *amount);
    Ok(Distinct {
        solution: Solution { outcome, tie_break: None, statistics: budget.statistics() },
        plans,
        limit: cut_short,
    })
}

/// The parts of `range` above and below `amount`.
fn split(range: StockConstraint, amount: i128) -> [StockConstraint; 2] {
    [StockConstraint { least: amount + 1, ..range }, StockConstraint { most: Some(amount - 1), ..range }]
}

/// The problem of ending within `range`, and the score that makes a plan as good as `optimal`.
fn equally_good<'a>(origin: &'a Origin, optimal: &Found, range: StockConstraint) -> (Problem<'a>, i128) {
    match origin.game.goal() {
        Goal::Reach { amounts } => Problem::holding(origin, range.tick, amounts, vec![range]),
        Goal::Maximize { weights, .. } => {
            (Problem::maximizing(origin, range.tick, weights.clone(), vec![range]), optimal.objective)
        }
    }
}

fn final_amount(game: &Game, plan: &Plan, item: ItemId) -> i128 {
    let mut state = State::new(game);
    state.play(plan, plan.ticks()).expect("the plan has been replayed");
    state.stock()[item]
}
