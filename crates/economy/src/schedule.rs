//! Finding the earliest tick at which orders can be placed.

use crate::read::Entry;
use crate::{BrokenRule, Game, Goal, OrderId, Placement, Plan, State, Tick};

impl Game {
    /// When the orders that `plan` has at `tick` could be placed, if it waited from then on and ordered nothing else.
    ///
    /// `None` if not before the horizon, or if the plan breaks a rule before `tick`.
    pub fn earliest_for(&self, plan: &Plan, tick: Tick) -> Option<Tick> {
        let mut state = State::new(self);
        state.play(plan, tick.min(self.by)).ok()?;
        while state.tick() < self.by {
            if can_play(&state, plan.at(tick)) {
                return Some(state.tick());
            }
            play_past_deadlines(&mut state, &[]).ok()?;
            state.jump_while_short(self.by, plan.at(tick));
        }
        None
    }
}

/// Whether this tick can be played with these orders. Waiting cannot mend a deadline, so deadlines do not count.
fn can_play(state: &State<'_>, placements: &[Placement]) -> bool {
    play_past_deadlines(&mut state.clone(), placements).is_ok()
}

fn play_past_deadlines(state: &mut State<'_>, placements: &[Placement]) -> Result<(), BrokenRule> {
    state.order(placements)?;
    state.advance().or_else(|rule| if matches!(rule, BrokenRule::Deadline(_)) { Ok(()) } else { Err(rule) })
}

/// An entry that can never be placed, and the rule that stops it at the last tick tried.
pub(crate) struct Stuck {
    pub entry: usize,
    pub tick: Tick,
    pub rule: BrokenRule,
}

/// Gives each order without a time the earliest tick at which it can be placed, and not before the entry above it.
pub(crate) fn place(game: &Game, entries: &[Entry]) -> Result<Plan, Stuck> {
    let timed = |entry: &Entry| Some(Placement { tick: entry.tick?, order: entry.order, count: entry.count });
    let fixed = Plan::new(game.by, entries.iter().filter_map(timed));
    let mut placements = fixed.placements().to_vec();
    let mut state = State::new(game);
    let mut batch = fixed.at(Tick(0)).to_vec();
    let mut not_before = Tick(0);
    for (index, entry) in entries.iter().enumerate() {
        not_before = entry.tick.unwrap_or(not_before);
        let mut left = if entry.tick.is_some() { 0 } else { entry.count };
        while left > 0 {
            let tick = state.tick();
            let open = (not_before..game.by).contains(&tick);
            let count = if open { most_that_fit(&state, &batch, entry.order, left) } else { 0 };
            if count > 0 {
                batch = with(&batch, tick, entry.order, count);
                placements.push(Placement { tick, order: entry.order, count });
                left -= count;
            }
            if left > 0 && tick.0 + 1 >= game.by.0 {
                let blocked = play_past_deadlines(&mut state, &with(&batch, tick, entry.order, 1)).err();
                return Err(Stuck {
                    entry: index,
                    tick,
                    rule: blocked.unwrap_or(BrokenRule::AfterTheEnd(entry.order)),
                });
            } else if left > 0 {
                if play_past_deadlines(&mut state, &batch).is_err() {
                    // The plan is invalid whatever becomes of the rest, and replaying it will say why.
                    return Ok(Plan::new(state.tick().max(Tick(tick.0 + 1)), placements));
                }
                let next_fixed = fixed.placements().get(fixed.before(state.tick()).len()).map_or(game.by, |it| it.tick);
                let one = Placement { tick, order: entry.order, count: 1 };
                state.jump_while_short(next_fixed.min(Tick(game.by.0 - 1)), &[one]);
                batch = fixed.at(state.tick()).to_vec();
            }
        }
    }
    Ok(with_earliest_end(game, placements))
}

/// `batch` with `count` more of `order`.
fn with(batch: &[Placement], tick: Tick, order: OrderId, count: i128) -> Vec<Placement> {
    Plan::new(tick, batch.iter().copied().chain([Placement { tick, order, count }])).placements().to_vec()
}

/// The most of `order`, up to `wanted`, that can join `batch`.
fn most_that_fit(state: &State<'_>, batch: &[Placement], order: OrderId, wanted: i128) -> i128 {
    // Steps double and then halve, so the work follows the digits of the answer and not of `wanted`.
    let (mut count, mut step, mut rising) = (0, 1i128, true);
    while step > 0 {
        let fits = step <= wanted - count && can_play(state, &with(batch, state.tick(), order, count + step));
        count += if fits { step } else { 0 };
        rising &= fits;
        step = if rising { step.saturating_mul(2) } else { step / 2 };
    }
    count
}

/// A plan that ends as soon after its last order as the goal is met, or else at the horizon.
pub(crate) fn with_earliest_end(game: &Game, placements: Vec<Placement>) -> Plan {
    let whole = Plan::new(game.by, placements);
    if matches!(game.goal, Goal::Maximize { .. }) {
        return whole;
    }
    let first_end = whole.placements().last().map_or(Tick(0), |last| Tick(last.tick.0 + 1));
    let mut state = State::new(game);
    if state.play(&whole, first_end.min(game.by)).and_then(|()| state.play_to_goal(&whole, game.by)).is_err() {
        return whole;
    }
    Plan::new(state.tick(), whole.placements().iter().copied())
}
