//! Plans from outside a search: the user's own, or those found for a question next to this one.

use std::sync::Arc;

use warcouncil_economy::{Game, Placement, Plan, State};

use crate::Found;
use crate::model::{Incumbent, Problem};

/// Gives `incumbent` the best of `plans` that is valid, and the others as sketches.
pub fn seed<'a>(incumbent: &mut Incumbent, problem: &Problem, plans: impl IntoIterator<Item = &'a Plan>) {
    let is_playable = |placement: &Placement| {
        (problem.first_tick()..problem.end).contains(&placement.tick.0)
            && placement.order.0 < problem.game.orders().len()
            && placement.count > 0
    };
    let mut sketches: Vec<Plan> = Vec::new();
    for plan in plans {
        let plan = problem.plan(plan.placements().iter().copied().filter(is_playable));
        if sketches.contains(&plan) || plan.placements().is_empty() {
            incumbent.suggest(problem, plan);
            continue;
        }
        if !incumbent.suggest(problem, plan.clone())
            && let Err(violation) = problem.start.clone().play(&plan, plan.ticks())
        {
            incumbent.suggest(problem, problem.plan(plan.before(violation.tick).iter().copied()));
        }
        sketches.push(plan);
    }
    sketches.retain(|sketch| Some(sketch.placements()) != incumbent.plan().map(Plan::placements));
    incumbent.sketches.extend(sketches.into_iter().map(Arc::new));
}

/// The orders of a plan for another variant of `game`, if they are valid in this one, up to where it ends.
pub fn replayed(game: &Game, plan: &Plan) -> Option<Found> {
    let mut state = State::new(game);
    state.play_to_goal(plan, game.by()).ok()?;
    let plan = Plan::new(state.tick(), plan.before(state.tick()).iter().copied());
    Some(Found { plan, objective: state.objective().ok()? })
}
