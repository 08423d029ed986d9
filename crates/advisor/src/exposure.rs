//! Units that were left where they could be killed.

use warcouncil_tactics::{Deed, Hex, Kill, State};

use crate::evaluation::{VILLAGE, expected_gain, life, stake};
use crate::turn::Turn;
use crate::{Fault, Mistake};

/// A hex is safe if the unit dies there with at most this chance.
const SAFE: f64 = 0.05;
/// The least chance of death that can be a mistake, for a leader and for any other unit.
const RASH: [f64; 2] = [0.08, 0.3];
/// How many of the safest hexes are tried on the board as the turn left it.
const REFUGES_TRIED: usize = 3;

/// The danger to a side's units where they stand.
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
    exposure.kills.iter().filter_map(|kill| exposed_unit(turn, end, exposure, kill)).collect()
}

/// The hex must have looked dangerous both when the unit went there and when the turn ended. So neither a risk that
/// later moves covered nor one that bad dice made is held against the player.
fn exposed_unit(turn: Turn, end: &State, exposure: &Exposure, danger: &Kill) -> Option<Mistake> {
    let (at, soldier) = (danger.target, end.unit_at(danger.target)?);
    let rash = RASH[usize::from(!soldier.form.leader)];
    if danger.chance < rash {
        return None;
    }
    let (step, unit) = last_choice(turn, at);
    let view = turn.view(step)?;
    let options = view.danger(unit, turn.limits).ok()?.hexes;
    let death = options.iter().find(|kill| kill.target == at)?.chance.min(danger.chance);
    let mut refuges: Vec<&Kill> =
        options.iter().filter(|it| it.bound <= SAFE && end.unit_at(it.target).is_none()).collect();
    refuges.sort_by(|a, b| a.bound.total_cmp(&b.bound).then(a.expected_damage.total_cmp(&b.expected_damage)));
    let judge = |refuge: &&Kill| {
        let after = Exposure::new(turn, &moved(end, at, refuge.target)?)?;
        let refuge_death = after.kills.iter().find(|kill| kill.target == refuge.target)?.bound.max(refuge.bound);
        // The unit may have been a screen, so what its leaving does to the others counts too.
        let saved = (exposure.total - after.total).min((death - refuge_death) * stake(&soldier));
        (refuge_death <= SAFE).then_some((saved, refuge.target, refuge_death))
    };
    let judged = refuges.iter().take(if death < rash { 0 } else { REFUGES_TRIED }).filter_map(judge);
    let (saved, refuge, refuge_death) = judged.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    let holds_village = view.board().terrain(at)?.village;
    let cost = saved - gain_of_attacks(turn, step, at) - if holds_village { VILLAGE } else { 0.0 };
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
