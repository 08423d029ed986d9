//! What the enemy's next turn is likely to cost us: it gangs up on one unit after another, the most rewarding first.

use smallvec::SmallVec;

use warcouncil_tactics::{Assignment, ThreatMap, ThreatOptions};

use super::ThreatModel;
use super::atlas::{Atlas, Cell};
use super::choices::POISON;
use super::duel::Duel;
use super::field::{Field, Piece};
use super::offence::Health;
use super::reach::{EnemyReach, bits};

/// The enemy counts its own wounds as so much of ours, and wants at least so much gold from an attack.
const CAREFULNESS: f32 = 0.8;
const WORTHWHILE: f32 = 0.3;
/// The chances to be hit at which a weapon is chosen, before the hexes are known.
const USUAL_EXPOSURE: [f32; 2] = [0.5, 0.55];
/// The share of a leader's worst case that is feared, were all who screen it to fall.
const BROKEN_SCREEN: f32 = 0.12;

/// Power projection counts each enemy against every hex that it can attack, so only this share of it is feared.
const SHARED: f32 = 0.5;

/// Where one of our units is, and how it stands, when the enemy's turn begins.
#[derive(Clone, Copy)]
pub(crate) struct OwnState {
    pub cell: Cell,
    pub health: Health,
    pub caution: f32,
}

/// How an enemy stands then.
#[derive(Clone, Copy)]
pub(crate) struct EnemyState {
    pub health: Health,
    /// The share of its damage that it keeps, since it may be slowed.
    pub damage_share: f32,
}

/// The enemies that would attack one unit together.
#[derive(Clone, Copy, Default)]
struct Gang {
    members: u64,
    gain: f32,
    /// The part of that which is the risk of its death.
    death_cost: f32,
}

pub(crate) struct Reply {
    /// For each of our units, each enemy's index and its best duel with it, the most harmful first.
    duels: Vec<Vec<(usize, Duel)>>,
    /// If the reply is to be judged by this instead.
    projection: Option<ThreatMap>,
}

/// What the enemy's attacks cost us.
pub(crate) struct ReplyCost {
    pub cost: f32,
    /// A bit for each enemy that has no part in them.
    pub idle: u64,
}

/// All that a reply is worked out from.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub field: &'a Field<'a>,
    pub atlas: &'a Atlas,
    pub reach: &'a EnemyReach,
    pub own_states: &'a [OwnState],
    pub enemy_states: &'a [EnemyState],
}

/// The damage that a gang does, as it is added up.
#[derive(Default)]
struct Damage {
    mean: f32,
    variance: f32,
    most: f32,
}

impl Reply {
    pub fn new(field: &Field, threat: ThreatModel) -> Self {
        let against = |own: &Piece| {
            let worth = |duel: &Duel, enemy: &Piece| {
                let poison = if duel.attack.poisons { 0.6 * POISON } else { 0.0 };
                (duel.attack.mean(USUAL_EXPOSURE[0]) + poison) * own.per_hp
                    - 0.5 * duel.answer.mean(USUAL_EXPOSURE[1]) * enemy.per_hp
            };
            let best = |(index, enemy): (usize, &Piece)| {
                let duels = Duel::all(&enemy.unit, &own.unit, enemy.lawful_bonus);
                let duels = duels.map(|duel| duel.unrolled([enemy.unit.hp, own.unit.hp]));
                Some((index, duels.max_by(|a, b| worth(a, enemy).total_cmp(&worth(b, enemy)))?))
            };
            let mut duels: Vec<_> = field.enemies.iter().enumerate().filter_map(best).collect();
            duels.sort_by(|a, b| worth(&b.1, &field.enemies[b.0]).total_cmp(&worth(&a.1, &field.enemies[a.0])));
            duels
        };
        let mut as_the_game = ThreatOptions::default();
        as_the_game.assignment = Assignment::Greedy;
        let projection = (threat == ThreatModel::PowerProjection).then(|| field.view.threat_map(as_the_game));
        Self { duels: field.own.iter().map(against).collect(), projection }
    }

    pub fn cost(&self, scene: Scene) -> ReplyCost {
        let Scene { field, reach, own_states, enemy_states, .. } = scene;
        let mut idle =
            (0..enemy_states.len()).filter(|&it| enemy_states[it].health.alive > 0.02).fold(0, |set, it| set | 1 << it);
        if let Some(projection) = &self.projection {
            let cost = (0..own_states.len()).map(|unit| projected_cost(scene, projection, unit)).sum();
            return ReplyCost { cost, idle };
        }
        let (mut gangs, mut cost) = (SmallVec::<[(usize, Gang); 16]>::new(), 0.0);
        for (unit, own_state) in own_states.iter().enumerate() {
            let gang = self.gang(scene, unit, idle, &reach.now);
            if field.own[unit].unit.form.leader {
                // Its death ends the game, so no other target and no counter-attack makes up for it.
                cost += gang.death_cost + BROKEN_SCREEN * self.gang(scene, unit, idle, &reach.unopposed).death_cost;
            }
            if gang.members != 0 {
                cost += field.weights.exposure * own_state.caution * gang.gain;
                gangs.push((unit, gang));
            }
        }
        let merit = |gang: &Gang| gang.gain / (1.0 + 0.3 * gang.members.count_ones() as f32);
        while let Some(best) = (0..gangs.len()).max_by(|&a, &b| merit(&gangs[a].1).total_cmp(&merit(&gangs[b].1))) {
            let (unit, chosen) = gangs.swap_remove(best);
            cost += own_states[unit].caution * chosen.gain;
            idle &= !chosen.members;
            gangs.retain(|(unit, gang)| {
                if gang.members & chosen.members != 0 {
                    *gang = self.gang(scene, *unit, idle, &reach.now);
                }
                gang.members != 0
            });
        }
        ReplyCost { cost, idle }
    }

    /// The most rewarding attack on a unit by some of `idle`, who can get to the cells that `reach` says.
    #[inline]
    fn gang(&self, scene: Scene, unit: usize, idle: u64, reach: &[u64]) -> Gang {
        let (atlas, own_state) = (scene.atlas, &scene.own_states[unit]);
        let around = atlas.around(own_state.cell);
        let mut reachers = around.map(|cell| reach[cell as usize] & idle);
        if reachers.iter().all(|&set| set == 0) {
            return Gang::default();
        }
        let piece = &scene.field.own[unit];
        let exposure = atlas.move_types[piece.move_type].exposure[own_state.cell as usize];
        let life = piece.life + if atlas.at(own_state.cell).is_village { 0.4 * scene.field.village } else { 0.0 };
        let healing =
            if piece.unit.hp == piece.unit.max_hp { piece.healing(atlas, own_state.cell) as f32 } else { 0.0 };
        let (mut best, mut members, mut damage, mut extras) = (Gang::default(), 0, Damage::default(), 0.0);
        let mut is_poisoned = false;
        for &(index, ref duel) in &self.duels[unit] {
            // It takes the hex that the fewest others want.
            let sides = (0..6).filter(|&side| reachers[side] >> index & 1 == 1);
            let Some(side) = sides.min_by_key(|&side| reachers[side].count_ones()) else { continue };
            reachers[side] = 0;
            members |= 1 << index;
            let (enemy, enemy_state) = (&scene.field.enemies[index], &scene.enemy_states[index]);
            let answer = duel.answer.mean(atlas.move_types[enemy.move_type].exposure[around[side] as usize]);
            let dies = (answer / enemy_state.health.mean.max(1.0) - 0.6).clamp(0.0, 0.9);
            let is_flanking = reach[around[(side + 3) % 6] as usize] & idle & !(1 << index) != 0;
            damage.add(duel, exposure, enemy_state, is_flanking, 1.0 - 0.4 * dies);
            let loss = answer.min(enemy_state.health.mean) * enemy.per_hp + dies * enemy.life.min(40.0);
            extras -= enemy_state.health.alive * (CAREFULNESS * loss + WORTHWHILE);
            if duel.attack.poisons && !std::mem::replace(&mut is_poisoned, true) {
                extras += enemy_state.health.alive * 0.7 * POISON * piece.per_hp;
            }
            let death = damage.death(own_state.health);
            let wounds =
                (damage.mean.min(own_state.health.mean) - 0.5 * healing * (1.0 - death)).max(0.0) * piece.per_hp;
            let death_cost = own_state.health.alive * death * life;
            let gain = death_cost + own_state.health.alive * (wounds + extras + death * 8.0 * enemy.per_experience);
            if gain > best.gain {
                best = Gang { members, gain, death_cost };
            }
        }
        best
    }
}

impl Damage {
    #[inline]
    fn add(&mut self, duel: &Duel, exposure: f32, enemy_state: &EnemyState, is_flanking: bool, share: f32) {
        let blows = &duel.attack;
        let each = if is_flanking { blows.flanking_damage } else { blows.damage } as f32 * enemy_state.damage_share;
        let (chance, strikes, alive) = (blows.chance(exposure), blows.strikes as f32 * share, enemy_state.health.alive);
        let mean = each * strikes * chance;
        self.mean += alive * mean;
        self.variance += alive * (each * mean * (1.0 - chance) + (1.0 - alive) * mean * mean);
        self.most += each * blows.strikes as f32;
    }

    /// The chance that it kills, as if it were normally distributed. A cheap sigmoid stands in for the normal CDF.
    #[inline]
    fn death(&self, health: Health) -> f32 {
        if self.most < health.mean - 2.0 * health.variance.sqrt() {
            return 0.0;
        }
        let z = (self.mean - health.mean + 0.5) / (self.variance + health.variance + 0.25).sqrt();
        let stretched = z * (0.8 + 0.25 * z * z);
        0.5 + 0.5 * stretched / (1.0 + stretched * stretched).sqrt()
    }
}

/// What the threat on a unit's hex costs. Its power is about the damage done to a unit that half of all strikes hit.
fn projected_cost(scene: Scene, projection: &ThreatMap, unit: usize) -> f32 {
    let (piece, OwnState { cell, health, caution }) = (&scene.field.own[unit], scene.own_states[unit]);
    let power = projection.get(scene.atlas.hex(cell)).map_or(0.0, |it| it.threat.value() as f32);
    let mean = 2.0 * power * scene.atlas.move_types[piece.move_type].exposure[cell as usize];
    let death = Damage { mean, variance: 3.0 * mean, most: 2.0 * power }.death(health);
    let caution = if piece.unit.form.leader { 1.0 } else { SHARED * caution };
    health.alive * caution * (death * piece.life + mean.min(health.mean) * piece.per_hp)
}

/// What it costs that enemies can walk into one of our villages. Those who are `idle` are the likelier to.
#[inline]
pub(crate) fn raid(scene: Scene, village: Cell, idle: u64) -> f32 {
    let raiders = scene.reach.now[village as usize];
    let eagerness =
        |enemy: usize| scene.enemy_states[enemy].health.alive * if idle >> enemy & 1 == 1 { 1.0 } else { 0.7 };
    if scene.reach.is_free(village) {
        1.1 * scene.field.village * bits(raiders).map(eagerness).fold(0.0, f32::max)
    } else {
        0.0
    }
}
