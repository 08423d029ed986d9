//! Kills that were passed up, and attacks that were made badly.

use std::collections::BTreeMap;

use warcouncil_tactics::{Action, Attack, Battle, Deed, Fight, FightRequest, Hex, Kill, State};

use crate::evaluation::{expected_gain, plain_gain, sequence_gain, village};
use crate::exposure::{Exposure, moved};
use crate::turn::Turn;
use crate::{Fault, Mistake};

/// The least chance of a kill that it can be a mistake to pass up.
const LIKELY: f64 = 0.6;
/// The least chance to kill that an attack must throw away to be a mistake.
const THROWN_AWAY: f64 = 0.1;

/// Kills by units that made no attack: when the turn began, and when it ended.
pub(crate) fn missed_kills(turn: Turn, end: &State, exposure: &Exposure) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for step in [0, turn.last()].into_iter().take(turn.steps.len()) {
        let Some(view) = idle_units(turn, step).and_then(|state| turn.view_of(&state)) else { continue };
        let is_untried =
            |at| turn.battles().all(|(before, battle)| before < step || battle.engagement.hexes()[1] != at);
        for kill in
            view.targets(turn.limits).into_iter().filter(|kill| kill.chance >= LIKELY && is_untried(kill.target))
        {
            if let Some(cost) = cost_of_passing(turn, step, &kill, end, exposure) {
                mistakes.push(Mistake {
                    moment: turn.steps[step].moment,
                    cost,
                    fault: Fault::MissedKill { better: kill },
                });
            }
        }
    }
    mistakes
}

/// What the side knew after a step, with the units that attack later in the turn already spoken for.
fn idle_units(turn: Turn, step: usize) -> Option<State> {
    let mut state = turn.view(step)?.state();
    for (before, battle) in turn.battles().filter(|(before, _)| *before >= step) {
        let mut unit = state.unit_at(turn.first_hex(before, battle.engagement.hexes()[0]))?.to_unit();
        (unit.moves, unit.attacks_left) = (0, 0);
        state.put(unit).ok()?;
    }
    Some(state)
}

/// The gain of the kill, less the villages that its units took instead and the danger that they would have ended in.
fn cost_of_passing(turn: Turn, step: usize, kill: &Kill, end: &State, exposure: &Exposure) -> Option<f64> {
    let view = turn.view(step)?;
    let known = view.state();
    let (mut after, mut forgone) = (end.clone(), 0.0);
    for attack in kill.attacks.iter().map(|odds| &odds.attack) {
        let at = turn.final_hex(step, attack.unit)?;
        if end.village_owner(at).is_some() && at != attack.from {
            forgone += village(&view);
        }
        // Where a friend has since taken the hex, that friend shows the danger there.
        if after.unit_at(attack.from).is_none() {
            after = moved(&after, at, attack.from)?;
        }
    }
    let if_it_lives = Exposure::new(turn, &after)?.total;
    after.remove(kill.target).ok()?;
    let danger = kill.chance * Exposure::new(turn, &after)?.total + (1.0 - kill.chance) * if_it_lives;
    Some(sequence_gain(&known, kill) - forgone - (danger - exposure.total).max(0.0))
}

pub(crate) fn worse_attacks(turn: Turn) -> Vec<Mistake> {
    let judge = |(before, battle)| worse_attack(turn, before, battle).or_else(|| worse_weapon(turn, before, battle));
    turn.battles().filter_map(judge).collect()
}

/// Compares the best sequence with the best that begins as the player did. The second may look at the first fight's
/// dice, which the first may not, so the comparison errs towards the player.
fn worse_attack(turn: Turn, before: usize, battle: &Battle) -> Option<Mistake> {
    let [from, target] = battle.engagement.hexes();
    let (step, unit) = match &turn.steps[before].deed {
        Deed::Move(walk) if walk.to == from => (before - 1, walk.from),
        _ => (before, from),
    };
    let view = turn.view(step)?;
    let better = view.kill(target, turn.limits).ok().filter(|kill| kill.chance >= THROWN_AWAY)?;
    // A plan that needs a unit which had other work to do is no fair comparison.
    let is_busy = |at: Hex| {
        let mut later = turn.battles().filter(|(other, it)| *other >= step && it.engagement.hexes()[1] != target);
        later.any(|(other, it)| turn.first_hex(other, it.engagement.hexes()[0]) == turn.first_hex(step, at))
    };
    if better.attacks.iter().any(|odds| is_busy(odds.attack.unit)) {
        return None;
    }
    let (known, played) = (view.state(), Attack::new(unit, from, battle.engagement.weapon()));
    let Prospect { chance, gain } = prospect(turn, known.clone(), &played, target)?;
    let (moment, cost) = (turn.steps[step].moment, sequence_gain(&known, &better) - gain);
    let is_mistake = better.chance - chance >= THROWN_AWAY && cost > 0.0;
    is_mistake.then_some(Mistake { moment, cost, fault: Fault::WorseAttack { played, chance, better } })
}

/// What an attack and the best sequence after it come to.
#[derive(Clone, Copy, Default)]
struct Prospect {
    /// No lower than the chance that the target dies.
    chance: f64,
    gain: f64,
}

fn prospect(turn: Turn, mut state: State, attack: &Attack, target: Hex) -> Option<Prospect> {
    state.apply(state.move_to(attack.unit, attack.from).ok()?, &mut |_| 0).ok()?;
    let engagement = state.engage(attack.from, target, attack.weapon).ok()?;
    let (mut total, mut sequels) = (Prospect::default(), BTreeMap::new());
    for (outcome, chance) in engagement.outcomes().ok()? {
        // Later attacks depend on the first attacker only by whether it still stands.
        let sequel = match sequels.get(&(outcome.defender, outcome.attacker.hp == 0)) {
            Some(&sequel) => sequel,
            None if outcome.defender.hp == 0 => Prospect { chance: 1.0, gain: 0.0 },
            None => {
                let mut after = state.clone();
                after.conclude(&engagement, &outcome).ok()?;
                while after.advancing().is_some() {
                    after.apply(Action::Advance { choice: 0 }, &mut |_| 0).ok()?;
                }
                let kill = turn.view_of(&after)?.kill(target, turn.limits).ok();
                // The player is free to stop if the rest is not worth it.
                kill.map(|kill| Prospect { chance: kill.bound, gain: sequence_gain(&after, &kill).max(0.0) })
                    .unwrap_or_default()
            }
        };
        sequels.insert((outcome.defender, outcome.attacker.hp == 0), sequel);
        total.chance += chance * sequel.chance;
        total.gain += chance * (plain_gain(&state, engagement.hexes(), &outcome) + sequel.gain);
    }
    Some(total)
}

fn worse_weapon(turn: Turn, before: usize, battle: &Battle) -> Option<Mistake> {
    let ([unit, target], view) = (battle.engagement.hexes(), turn.view(before)?);
    let (known, fights) = (view.state(), view.compare_weapons(&FightRequest::new(unit, target)).ok()?);
    let played = fights.iter().find(|fight| fight.attacker.weapon == Some(battle.engagement.weapon()))?;
    let gain = |fight: &Fight| expected_gain(&known, &known.engage(unit, target, fight.attacker.weapon?).ok()?);
    let rivals = fights.iter().filter(|fight| dominates(fight, played));
    let (cost, better) =
        rivals.filter_map(|it| Some((gain(it)? - gain(played)?, it))).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let fault = Fault::WorseWeapon { played: Box::new(played.clone()), better: Box::new(better.clone()) };
    Some(Mistake { moment: turn.steps[before].moment, cost, fault })
}

/// Whether a fight is in no way worse for the attacker than another, so that no plan could prefer the other.
fn dominates(fight: &Fight, other: &Fight) -> bool {
    let harms = |fight: &Fight| {
        [&fight.attacker, &fight.defender]
            .map(|it| [it.hp.death(), -it.hp.mean(), it.poisoned, it.slowed, it.petrified])
    };
    let ([own, enemy], [own_otherwise, enemy_otherwise]) = (harms(fight), harms(other));
    (0..own.len()).all(|kind| own[kind] <= own_otherwise[kind] + 1e-9 && enemy[kind] >= enemy_otherwise[kind] - 1e-9)
}
