//! The slow twin of every search: all orders at all ticks, played by the rules' own replay.

use std::collections::{BTreeSet, HashSet};

use warcouncil_economy::{Game, Goal, OrderId, Placement, State};

/// Games that take more steps than this are too large to be listed.
const MOST_STEPS: usize = 12_000;
/// A long game has few choices at each tick, and gets more steps.
const MOST_STEPS_IF_LONG: usize = 150_000;
/// A game that can place this many orders at one tick, as with a free order, is too large too.
const MOST_AT_ONCE: usize = 40;

/// The best objective, and every stock that a plan with it can end on.
#[derive(Clone, Debug)]
pub struct Truth {
    pub objective: Option<i128>,
    pub stocks: BTreeSet<Vec<i128>>,
}

pub fn enumerate(game: &Game, start: State) -> Option<Truth> {
    let is_reach = matches!(game.goal(), Goal::Reach { .. });
    let (mut tick, mut states, mut steps) = (start.tick(), vec![start], 0);
    let sequence = game.placing_sequence();
    loop {
        let objective = states.iter().filter_map(|state| state.objective().ok()).max();
        if tick == game.by() || (is_reach && objective.is_some()) {
            let best = states.iter().filter(|state| state.objective().is_ok_and(|value| Some(value) == objective));
            return Some(Truth { objective, stocks: best.map(|state| state.stock().to_vec()).collect() });
        }
        let mut next = Vec::new();
        for state in &states {
            successors(game, state, &mut Vec::new(), &sequence, &mut next, &mut steps)?;
        }
        #[allow(clippy::mutable_key_type, reason = "a state's hash leaves out its game's memo")]
        let mut seen = HashSet::new();
        next.retain(|it| seen.insert(it.clone()));
        (states, tick.0) = (next, tick.0 + 1);
    }
}

/// Plays `chosen`, and then `chosen` with one more of each order that is still `open`.
fn successors<'a>(
    game: &Game,
    state: &State<'a>,
    chosen: &mut Vec<Placement>,
    open: &[OrderId],
    found: &mut Vec<State<'a>>,
    steps: &mut usize,
) -> Option<()> {
    *steps += 1;
    let most_steps = if game.by().0 > 64 { MOST_STEPS_IF_LONG } else { MOST_STEPS };
    if *steps >= most_steps || chosen.len() >= MOST_AT_ONCE {
        return None;
    }
    let mut next = state.clone();
    match next.step(chosen) {
        Ok(()) => found.push(next),
        Err(violation) if chosen.last().is_some_and(|last| game.more_may_mend(&violation.rule, last.order)) => {}
        // The orders themselves were refused, and more of them would be too.
        Err(violation) if violation.tick == state.tick() => return Some(()),
        Err(_) => {}
    }
    for (index, &order) in open.iter().enumerate() {
        chosen.push(Placement { tick: state.tick(), order, count: 1 });
        successors(game, state, chosen, &open[index..], found, steps)?;
        chosen.pop();
    }
    Some(())
}
