//! The goal's `then`: a second search, among the plans that are as good as the first one's.

use std::sync::Arc;

use warcouncil_economy::{Game, Plan, State, Tick};

use super::solve::solve_for_goal;
use crate::{Found, Options, Outcome, Progress, ProgressListener, Solution, SolveError, Statistics, TieBreak};

/// The goal comes first, so it may take this part of the time.
const SHARE_OF_THE_GOAL: f64 = 0.8;

/// As [`solve_after`](crate::solve_after), for a game with a tie-break.
pub(super) fn solve_twice(game: &Game, opening: &Plan, at: Tick, options: &Options) -> Result<Solution, SolveError> {
    let time_limit = options.time_limit.map(|limit| limit.mul_f64(SHARE_OF_THE_GOAL));
    let mut solution = solve_for_goal(game, opening, at, &Options { time_limit, ..options.clone() })?;
    let goal_bound = solution.outcome.bound();
    let (Outcome::Optimal(found) | Outcome::Stopped { best: Some(found), .. }) = &mut solution.outcome else {
        return Ok(solution);
    };
    let mut bound = None;
    if game.end_of(&found.plan) <= at {
        bound = game.tie_break_of(&found.plan);
    } else if let Some(tied) = game.tied_with(found.objective) {
        let elapsed = solution.statistics.elapsed;
        let standing = Progress { best: Some(found.objective), bound: goal_bound, elapsed };
        let options = Options {
            time_limit: options.time_limit.map(|limit| limit.saturating_sub(elapsed)),
            progress: options.progress.clone().map(|listener| standing_still(listener, standing)),
            starts: std::iter::once(&found.plan).chain(&options.starts).cloned().collect(),
            ..options.clone()
        };
        let second = solve_for_goal(&tied, opening, at, &options)?;
        solution.statistics = added(solution.statistics, second.statistics);
        if let Some(better) = second.outcome.best().and_then(|it| up_to_the_goal(game, &it.plan, at)) {
            // A plan that happens to reach the goal sooner is better still, but the bound was for another tick.
            if game.end_of(&better.plan) == tied.by() {
                bound = second.outcome.bound();
            }
            *found = better;
        }
    }
    let objective = game.tie_break_of(&found.plan).ok_or(SolveError::OutOfRange)?;
    solution.tie_break = Some(TieBreak { objective, bound });
    Ok(solution)
}

/// Tells `listener` of the time only, since the second search's objectives are not the goal's.
fn standing_still(listener: ProgressListener, standing: Progress) -> ProgressListener {
    Arc::new(move |now| listener(Progress { elapsed: standing.elapsed + now.elapsed, ..standing }))
}

fn up_to_the_goal(game: &Game, plan: &Plan, at: Tick) -> Option<Found> {
    let mut state = State::new(game);
    state.play(plan, at).and_then(|()| state.play_to_goal(plan, plan.ticks())).ok()?;
    let plan = Plan::new(state.tick(), plan.before(state.tick()).iter().copied());
    Some(Found { plan, objective: state.objective().ok()? })
}

fn added(first: Statistics, second: Statistics) -> Statistics {
    Statistics {
        nodes: first.nodes + second.nodes,
        pivots: first.pivots + second.pivots,
        states: first.states + second.states,
        elapsed: first.elapsed + second.elapsed,
    }
}
