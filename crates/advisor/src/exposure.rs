//! Units that were left where they could be killed.

use warcouncil_tactics::{Deed, Hex, Kill, Play, Soldier, State};

use crate::evaluation::{expected_gain, life, stake, village};
use crate::turn::Turn;
use crate::{Fault, Mistake};

/// A hex is safe if the unit dies there with at most this chance.
const SAFE: f64 = 0.05;
/// The least chance of death that can be a mistake, for a leader and for any other unit.
const RASH_FOR_LEADER: f64 = 0.08;
const RASH: f64 = 0.3;
/// How many of the safest hexes are tried on the board as the turn left it.
const REFUGES_TRIED: usize = 3;

/// The danger to a side's units where they stand, from fixed sequences.
pub(crate) struct Exposure {
    kills: Vec<Kill>,
    /// The chance of each death times its cost, summed.
    pub total: f64,
}

impl Exposure {
    pub fn new(turn: Turn, known: &State) -> Option<Self> {
        let kills = turn.view_of(known)?.standing_danger(turn.limits);
        let cost = |kill: &Kill| known.unit_at(kill.target).map_or(0.0, |unit| kill.chance * stake(&unit));
        Some(Self { total: kills.iter().map(cost).sum(), kills })
    }
}

/// `end` is the board as the turn left it and the side knew it.
pub(crate) fn exposed_units(turn: Turn, end: &State, exposure: &Exposure) -> Vec<Mistake> {
    let Some(view) = turn.view_of(end) else { return Vec::new() };
    // Best play kills some that no fixed sequence does.
    let looks_safe = |kill: &&Kill| end.unit_at(kill.target).is_some_and(|unit| kill.chance < rash(&unit));
    let doubtful: Vec<Hex> = exposure.kills.iter().filter(looks_safe).map(|kill| kill.target).collect();
    let by_best_play = view.with_play(Play::Best).kill_each(&doubtful, turn.best_play_limits).unwrap_or_default();
    let judge = |fixed: &Kill| {
        let best = by_best_play.iter().find(|kill| kill.target == fixed.target);
        exposed_unit(turn, end, exposure, fixed, best.map_or(fixed.chance, |kill| kill.chance.max(fixed.chance)))
    };
    exposure.kills.iter().filter_map(judge).collect()
}

fn rash(unit: &Soldier) -> f64 {
    if unit.form.leader { RASH_FOR_LEADER } else { RASH }
}

/// The hex must have looked dangerous both when the unit went there and when the turn ended. So neither a risk that
/// later moves covered nor one that bad dice made is held against the player. A refuge must be safe at both times too,
/// by the bound of best play.
fn exposed_unit(turn: Turn, end: &State, exposure: &Exposure, fixed: &Kill, final_death: f64) -> Option<Mistake> {
    let (at, soldier) = (fixed.target, end.unit_at(fixed.target)?);
    if final_death < rash(&soldier) {
        return None;
    }
    let (step, unit) = last_choice(turn, at);
    let view = turn.view(step)?.with_play(Play::Best);
    let options = view.danger(unit, turn.best_play_limits).ok()?.hexes;
    let death = options.iter().find(|kill| kill.target == at)?.chance.min(final_death);
    if death < rash(&soldier) {
        return None;
    }
    let mut refuges: Vec<&Kill> =
        options.iter().filter(|it| it.bound <= SAFE && end.unit_at(it.target).is_none()).collect();
    refuges.sort_by(|a, b| a.bound.total_cmp(&b.bound).then(a.expected_damage.total_cmp(&b.expected_damage)));
    let judge = |refuge: &&Kill| {
        let state = moved(end, at, refuge.target)?;
        let there = turn.view_of(&state)?.with_play(Play::Best).kill(refuge.target, turn.best_play_limits).ok()?;
        let refuge_death = there.bound.max(refuge.bound);
        if refuge_death > SAFE {
            return None;
        }
        // The unit may have been a screen, so what its leaving does to the others counts too.
        let before = exposure.total + (final_death - fixed.chance) * stake(&soldier);
        let saved = (before - Exposure::new(turn, &state)?.total).min((death - refuge_death) * stake(&soldier));
        Some((saved, refuge.target, refuge_death))
    };
    let judged = refuges.iter().take(REFUGES_TRIED).filter_map(judge);
    let (saved, refuge, refuge_death) = judged.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    let holds_village = view.board().terrain(at)?.village;
    let cost = saved - gain_of_attacks(turn, step, at) - if holds_village { village(&view) } else { 0.0 };
    Some(Mistake {
        moment: turn.steps[step].moment,
        cost,
        fault: Fault::Exposed { unit, at, death, refuge, refuge_death },
    })
}

/// The last step after which the unit that ends the turn on a hex could still have gone elsewhere, and its hex then.
fn last_choice(turn: Turn, at: Hex) -> (usize, Hex) {
    let mut choice = (turn.last(), at);
    for (before, step) in turn.steps[1..].iter().enumerate().rev() {
        match &step.deed {
            Deed::Move(walk) if walk.to == at => return (before, walk.from),
            Deed::Attack(battle) if battle.engagement.hexes()[0] == at => choice = (before, at),
            _ => {}
        }
    }
    choice
}

/// What the attacks from a hex after a step were worth. One that helped towards a kill is credited with all of it.
fn gain_of_attacks(turn: Turn, step: usize, from: Hex) -> f64 {
    let own = turn.battles().filter(|(before, battle)| *before >= step && battle.engagement.hexes()[0] == from);
    let gains = own.map(|(before, battle)| {
        let (state, target) = (&turn.steps[before].state, battle.engagement.hexes()[1]);
        let kill =
            turn.view(before).and_then(|view| view.kill(target, turn.limits).ok()).map_or(1.0, |kill| kill.bound);
        let share = state.unit_at(target).map_or(0.0, |unit| kill * life(&unit));
        expected_gain(state, &battle.engagement).unwrap_or(0.0).max(0.0) + share
    });
    gains.sum()
}

/// The state with a unit on another hex, however it would get there.
pub(crate) fn moved(state: &State, from: Hex, to: Hex) -> Option<State> {
    let (mut state, mut unit) = (state.clone(), state.unit_at(from)?.to_unit());
    if from != to {
        unit.at = to;
        state.put(unit).ok()?;
        state.remove(from).ok()?;
    }
    Some(state)
}
