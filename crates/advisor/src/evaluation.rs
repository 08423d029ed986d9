//! What units, wounds and villages are worth in a review, in gold, by the adviser's [`Weights`].
//! No chance depends on it.

use warcouncil_tactics::{Aftermath, Engagement, FightOutcome, Hex, Kill, Soldier, State, Unit, View};

use crate::Weights;
use crate::advice::{self, POISON};

/// The hit points that being slowed counts as.
const SLOW: f64 = 4.0;

/// What it is worth to the side of a view to take or to hold a village.
pub(crate) fn village(view: &View) -> f64 {
    f64::from(Weights::default().village) * f64::from(view.village_yield().max(1))
}

fn price(unit: &Unit) -> f64 {
    advice::price(unit).into()
}

/// What a unit's side loses with so many of its hit points.
fn wounds(unit: &Soldier, hp: f64) -> f64 {
    f64::from(Weights::default().health) * price(unit.form) * hp / f64::from(unit.max_hp)
}

/// What a unit is worth beyond its hit points: the rest of its price, and its experience.
fn body(unit: &Soldier) -> f64 {
    let (weights, form) = (Weights::default(), unit.form);
    let promotion = f64::from(advice::promotion(form));
    let progress = f64::from(unit.experience) / f64::from(form.max_experience.max(1));
    (1.0 - f64::from(weights.health)) * price(form) + f64::from(weights.experience) * promotion * progress.min(1.0)
}

/// What a unit is worth as it is, be it a leader or not.
pub(crate) fn worth(unit: &Soldier) -> f64 {
    body(unit) + wounds(unit, unit.hp.into())
}

/// What a death costs beyond the hit points.
pub(crate) fn life(unit: &Soldier) -> f64 {
    body(unit) + if unit.form.leader { Weights::default().leader.into() } else { 0.0 }
}

/// What a unit's side loses if it dies.
pub(crate) fn stake(unit: &Soldier) -> f64 {
    life(unit) + wounds(unit, unit.hp.into())
}

fn loss(unit: &Soldier, end: Aftermath) -> f64 {
    use warcouncil_tactics::Status::{Poisoned, Slowed};
    if end.hp == 0 || end.petrified {
        return stake(unit);
    }
    let gained = |has: bool, status, weight| if has && !unit.statuses.has(status) { weight } else { 0.0 };
    wounds(
        unit,
        f64::from(unit.hp - end.hp) + gained(end.poisoned, Poisoned, POISON.into()) + gained(end.slowed, Slowed, SLOW),
    )
}

/// What the attacker's side gains if an attack of this state ends so.
pub(crate) fn gain(state: &State, hexes: [Hex; 2], outcome: &FightOutcome) -> f64 {
    let lost = |at, end| state.unit_at(at).map_or(0.0, |unit| loss(&unit, end));
    lost(hexes[1], outcome.defender) - lost(hexes[0], outcome.attacker)
}

/// The same on average; none for a fight that is too large to work out.
pub(crate) fn expected_gain(state: &State, engagement: &Engagement) -> Option<f64> {
    let outcomes = engagement.outcomes().ok()?;
    Some(outcomes.iter().map(|(outcome, chance)| chance * gain(state, engagement.hexes(), outcome)).sum())
}

/// What the attackers' side gains on average by a sequence of attacks.
pub(crate) fn sequence_gain(state: &State, kill: &Kill) -> f64 {
    let lost = |at, death: f64, hp| state.unit_at(at).map_or(0.0, |unit| death * life(&unit) + wounds(&unit, hp));
    let own: f64 = kill.attacks.iter().map(|odds| lost(odds.attack.unit, odds.risk, odds.expected_loss)).sum();
    lost(kill.target, kill.chance, kill.expected_damage) - own
}

/// What the attacker's side gains by the wounds and deaths of one outcome, as [`sequence_gain`] counts them.
pub(crate) fn plain_gain(state: &State, hexes: [Hex; 2], outcome: &FightOutcome) -> f64 {
    let mut plain = *outcome;
    for end in [&mut plain.attacker, &mut plain.defender] {
        (end.poisoned, end.slowed) = (false, false);
    }
    gain(state, hexes, &plain)
}
