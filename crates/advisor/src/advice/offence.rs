//! What a series of our attacks on one enemy comes to.

use smallvec::{SmallVec, smallvec};

use super::atlas::{Atlas, Cell};
use super::choices::POISON;
use super::duel::{Duel, Odds, add_odds};
use super::field::{Field, Piece};

/// An attacker whose target is dead before its turn comes can do something else. That is worth about so much gold.
const FREED: f32 = 2.0;

/// One attack of a series.
#[derive(Clone, Copy)]
pub(crate) struct SeriesAttack {
    /// An index into the field's own units.
    pub unit: usize,
    pub from: Cell,
    pub duel: Duel,
}

/// How a unit stands after the fighting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Health {
    pub alive: f32,
    /// Of its hit points, if it is.
    pub mean: f32,
    pub variance: f32,
}

#[derive(Clone)]
pub(crate) struct Series {
    pub gain: f32,
    pub target: Health,
    /// The share of its damage that the target keeps, since it may be slowed.
    pub damage_share: f32,
    pub attackers: SmallVec<[Health; 4]>,
}

impl Health {
    pub fn of(piece: &Piece) -> Self {
        Self { alive: 1.0, mean: piece.unit.hp as f32, variance: 0.0 }
    }

    fn from_odds(odds: &Odds) -> Self {
        let moment =
            |power: fn(f32) -> f32| odds.iter().filter(|it| it.0 > 0).map(|it| power(it.0 as f32) * it.1).sum::<f32>();
        let alive = moment(|_| 1.0);
        let mean = moment(|hp| hp) / alive.max(1e-6);
        Self { alive, mean, variance: (moment(|hp| hp * hp) / alive.max(1e-6) - mean * mean).max(0.0) }
    }
}

pub(crate) fn series(field: &Field, atlas: &Atlas, target: &Piece, attacks: &[SeriesAttack]) -> Series {
    let exposure = atlas.move_types[target.move_type].exposure[target.cell as usize];
    let mut odds: Odds = smallvec![(target.unit.hp, 1.0)];
    let (mut gain, mut attackers, mut unpoisoned, mut unslowed) = (0.0, SmallVec::new(), 1.0, 1.0);
    for &SeriesAttack { unit, from, mut duel } in attacks {
        let piece = &field.own[unit];
        let own_exposure = atlas.move_types[piece.move_type].exposure[from as usize];
        duel.answer.damage = (duel.answer.damage as f32 * (0.5 + 0.5 * unslowed) + 0.5) as i32;
        let (mut next, mut own) = (Odds::new(), Odds::new());
        for &(hp, chance) in &odds {
            if hp == 0 {
                add_odds(&mut next, 0, chance);
                add_odds(&mut own, piece.unit.hp, chance);
                gain += FREED * chance;
                continue;
            }
            let ending =
                duel.resolve([piece.unit.hp, hp], [piece.unit.max_hp, target.unit.max_hp], [own_exposure, exposure]);
            let (ours, theirs) = (Health::from_odds(&ending.attacker), Health::from_odds(&ending.defender));
            let (kill, death) = (1.0 - theirs.alive, 1.0 - ours.alive);
            let learnt = |one: &Piece, other, health: Health, kill: f32| {
                let hp = health.mean as i32;
                kill * one.gain_from(other, true, hp) + (health.alive - kill) * one.gain_from(other, false, hp)
            };
            let poisoned =
                if duel.answer.poisons { duel.answer.lands(own_exposure) * POISON * piece.per_hp } else { 0.0 };
            gain += chance * (learnt(piece, target, ours, kill) - learnt(target, piece, theirs, death) - poisoned);
            for (odds, ends) in [(&mut next, ending.defender), (&mut own, ending.attacker)] {
                for (hp, share) in ends {
                    add_odds(odds, hp, chance * share);
                }
            }
        }
        let health = Health::from_odds(&own);
        gain -= (1.0 - health.alive) * piece.life + (piece.unit.hp as f32 - health.alive * health.mean) * piece.per_hp;
        attackers.push(health);
        unpoisoned *= 1.0 - if duel.attack.poisons { duel.attack.lands(exposure) } else { 0.0 };
        unslowed *= 1.0 - if duel.attack.slows { duel.attack.lands(exposure) } else { 0.0 };
        odds = next;
    }
    let health = Health::from_odds(&odds);
    gain += harm(field, atlas, target, &odds) + health.alive * (1.0 - unpoisoned) * poison(atlas, target, health);
    Series { gain, target: health, damage_share: 0.5 + 0.5 * unslowed, attackers }
}

/// What the enemy loses, once the target has healed.
fn harm(field: &Field, atlas: &Atlas, target: &Piece, odds: &Odds) -> f32 {
    let healed = |hp: i32| (hp + target.healing(atlas, target.cell)).min(target.unit.max_hp.max(hp)) as f32;
    // A village that is cleared can be taken.
    let (per_hp, life) = (target.per_hp, target.life + 0.4 * field.capture_worth(atlas, target.cell));
    let left = |&(hp, chance): &(i32, f32)| if hp > 0 { chance * (life + per_hp * healed(hp)) } else { 0.0 };
    life + per_hp * healed(target.unit.hp) - odds.iter().map(left).sum::<f32>()
}

fn poison(atlas: &Atlas, target: &Piece, health: Health) -> f32 {
    let points = if target.healing(atlas, target.cell) > 0 { 0.7 * POISON } else { 1.2 * POISON };
    target.per_hp * points.min(health.mean)
}
