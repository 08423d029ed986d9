//! One optimal plan for each final amount of an item.

use warcouncil_economy::{Game, Goal, ItemId, Plan, State, Tick};

use crate::budget::{Budget, Work};
use crate::model::{Incumbent, StockConstraint};
use crate::questions::solve::Session;
use crate::search::{Portfolio, Status};
use crate::{Distinct, Found, Options, Outcome, Solution, SolveError};

/// Finds the optimum, then one optimal plan for each amount of `item` that an optimal plan can end with.
///
/// # Errors
/// As [`solve`](crate::solve).
pub fn distinct(game: &Game, item: ItemId, options: &Options) -> Result<Distinct, SolveError> {
    let budget = Budget::new(options);
    let session = Session::after(game, &Plan::default(), Tick(0), &budget)?;
    let outcome = session.solve()?;
    let mut plans = Vec::new();
    let mut limit = if let Outcome::Stopped { limit, .. } = outcome { Some(limit) } else { None };
    if let Outcome::Optimal(first) = &outcome {
        let amount = final_amount(game, &first.plan, item);
        plans.push((amount, first.clone()));
        // Each plan found splits the range that it was sought in.
        let mut ranges = vec![(amount + 1, None), (0, Some(amount - 1))];
        while let Some((least, most)) = ranges.pop().filter(|_| limit.is_none()) {
            if most.is_some_and(|most| most < least) {
                continue;
            }
            let mut portfolio =
                equally_good(&session, first, StockConstraint { tick: first.plan.ticks().0, item, least, most });
            let turn = session.run(&mut portfolio, Work::MAX, |_| (Some(first.objective), Some(first.objective)))?;
            if let Some((_, plan)) = &portfolio.incumbent.best {
                let found = session.finished(&portfolio.problem, plan, portfolio.asked);
                let amount = final_amount(game, &found.plan, item);
                ranges.extend([(amount + 1, most), (least, Some(amount - 1))]);
                plans.push((amount, found));
            }
            limit = (turn != Status::Finished).then(|| session.limit()).or(budget.reached());
        }
    }
    plans.sort_by_key(|(amount, _)| *amount);
    Ok(Distinct { solution: Solution { outcome, statistics: budget.statistics() }, plans, limit })
}

/// The search for a plan as good as `optimal` that also meets `demand`.
fn equally_good<'a>(session: &Session<'a>, optimal: &Found, demand: StockConstraint) -> Portfolio<'a> {
    match session.game.goal() {
        Goal::Reach { amounts } => session.portfolio_holding(demand.tick, amounts, vec![demand]),
        Goal::Maximize { weights, .. } => {
            let problem = session.problem(demand.tick, weights.clone(), vec![demand]);
            session.portfolio(problem, Incumbent::seeking_any(optimal.objective))
        }
    }
}

fn final_amount(game: &Game, plan: &Plan, item: ItemId) -> i128 {
    let mut state = State::new(game);
    state.play(plan, plan.ticks()).expect("the plan has been replayed");
    state.stock()[item.0]
}
