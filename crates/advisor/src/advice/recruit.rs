//! What to recruit: whatever adds most to the army for its gold, against the enemy that there is.
//!
//! By Lanchester's square law an army is worth its damage times its staying power. Damage is counted against each
//! enemy on its own, so a unit that hurts what the others cannot is worth more.

use warcouncil_tactics::{Soldier, Unit};

use super::TurnStep;
use super::atlas::{Atlas, BLOCKED, Cell};
use super::choices::POISON;
use super::duel::Duel;
use super::field::{Field, price};

/// A unit's upkeep for so many turns counts as part of its price.
const UPKEEP_TURNS: f32 = 3.0;
/// An enemy type that could be recruited counts as this share of one on the board.
const UNRECRUITED: f32 = 0.4;
/// The lawful bonuses at which fights are imagined.
const TIMES: [i32; 3] = [-25, 0, 25];
/// The share of the board, its best, on which a unit is taken to fight half of the time.
const GOOD_GROUND: f32 = 0.2;
/// A unit with at least so many moves is a scout.
const SCOUT_MOVES: f32 = 7.0;

/// How a kind of unit fares on this board.
#[derive(Clone, Copy)]
struct Fitness {
    exposure: f32,
    /// Hexes a turn.
    pace: f32,
}

struct Opponent<'a> {
    unit: Soldier<'a>,
    exposure: f32,
    weight: f32,
}

/// What a unit adds to an army.
#[derive(Clone)]
struct Contribution {
    /// For each opponent, the share of its hit points that one exchange takes.
    damage: Vec<f32>,
    /// The exchanges that it survives.
    stamina: f32,
}

struct Candidate {
    choice: usize,
    price: i32,
    cost: f32,
    pace: f32,
    move_type: usize,
    moves: f32,
    contribution: Contribution,
}

/// The recruits for the free hexes of a castle.
pub(crate) fn recruits(field: &Field, atlas: &mut Atlas, mut castle: Vec<Cell>, taken: &[Cell]) -> Vec<TurnStep> {
    let mut gold = field.view.gold(field.side).unwrap_or(0);
    if castle.is_empty() || field.view.recruits(field.side).all(|(_, unit)| unit.price > gold.max(0)) {
        return Vec::new();
    }
    let opponents = opponents(field, atlas);
    let candidate = |(choice, unit): (usize, &Unit)| {
        let (move_type, upkeep) = (atlas.move_type(&unit.footing), unit.upkeep.unwrap_or(unit.level) as f32);
        let Fitness { exposure, pace } = fitness(atlas, unit);
        let contribution = contribution(&whole(unit), exposure, &opponents);
        let (cost, moves) =
            (price(unit) + UPKEEP_TURNS * upkeep + field.weights.crowding, unit.max_moves.max(1) as f32);
        Candidate { choice, price: unit.price, cost, pace, move_type, moves, contribution }
    };
    let candidates: Vec<Candidate> = field.view.recruits(field.side).map(candidate).collect();
    let mut army = Contribution { damage: vec![0.3; opponents.len()], stamina: 3.0 };
    for piece in field.own.iter().filter(|piece| !piece.unit.form.leader) {
        army.add(&contribution(&piece.unit, fitness(atlas, piece.unit.form).exposure, &opponents));
    }
    let mut open = open_villages(field, atlas, castle[0], taken);
    let mut scouts = field.own.iter().filter(|it| !it.unit.form.leader && it.moves() >= SCOUT_MOVES).count();
    let mut recruits = Vec::new();
    while !castle.is_empty() {
        // Speed counts for more while there are more open villages than the scouts can take.
        let haste = field.weights.speed * if open.len() > 4 * scouts + 2 { 4.0 } else { 1.0 };
        // Gold for which the castle has no room lies idle, so a cheap unit saves only half of it.
        let room = gold as f32 / castle.len() as f32;
        let cost = |it: &Candidate| it.cost + 0.5 * (room - it.price as f32).clamp(0.0, 10.0);
        let merit =
            |it: &Candidate| army.gain(&it.contribution, &opponents) / cost(it) * (1.0 + haste * (it.pace / 4.0 - 1.0));
        let Some(best) = candidates.iter().max_by(|a, b| merit(a).total_cmp(&merit(b))) else { break };
        // It is better to wait a turn for the right unit than to have a poor one now.
        let affordable = candidates.iter().filter(|it| it.price <= gold.max(0) && merit(it) >= 0.88 * merit(best));
        let Some(chosen) = affordable.max_by(|a, b| merit(a).total_cmp(&merit(b))) else { break };
        gold = gold.saturating_sub(chosen.price);
        army.add(&chosen.contribution);
        scouts += usize::from(chosen.moves >= SCOUT_MOVES);
        let cell = place(field, atlas, chosen, &mut castle, &mut open);
        recruits.push(TurnStep::Recruit { choice: chosen.choice, at: atlas.hex(cell) });
    }
    recruits
}

impl Contribution {
    fn add(&mut self, other: &Self) {
        self.stamina += other.stamina;
        for (total, damage) in self.damage.iter_mut().zip(&other.damage) {
            *total += damage;
        }
    }

    /// About the share by which `other` would raise the worth of this army.
    fn gain(&self, other: &Self, opponents: &[Opponent]) -> f32 {
        let shares = other.damage.iter().zip(&self.damage).map(|(more, total)| more / (total + more / 2.0));
        let damage: f32 = shares.zip(opponents).map(|(share, opponent)| share * opponent.weight).sum();
        damage + other.stamina / (self.stamina + other.stamina / 2.0)
    }
}

/// The enemies that are seen and those that may be recruited, with weights that add up to 1. Knowing of none, we expect
/// units like our own.
fn opponents<'a>(field: &'a Field, atlas: &mut Atlas) -> Vec<Opponent<'a>> {
    let seen = field.enemies.iter().map(|it| (it.unit.form, if it.unit.form.leader { 0.5 } else { 1.0 }));
    let mut sides: Vec<_> = field.enemies.iter().map(|it| it.unit.side).collect();
    sides.sort_unstable();
    sides.dedup();
    let mut units: Vec<(&Unit, f32)> = seen.collect();
    units.extend(sides.into_iter().flat_map(|side| field.view.recruits(side)).map(|(_, unit)| (unit, UNRECRUITED)));
    if units.len() < 3 {
        units.extend(field.view.recruits(field.side).map(|(_, unit)| (unit, UNRECRUITED)));
    }
    let total: f32 = units.iter().map(|it| it.1).sum();
    let opponent = |(unit, weight): (&'a Unit, f32)| Opponent {
        unit: whole(unit),
        exposure: fitness(atlas, unit).exposure,
        weight: weight / total,
    };
    units.into_iter().map(opponent).collect()
}

fn whole(unit: &Unit) -> Soldier<'_> {
    let mut soldier = Soldier::of(unit);
    soldier.hp = unit.max_hp;
    soldier
}

/// Fights happen around villages, so the ground there is what counts.
fn fitness(atlas: &mut Atlas, unit: &Unit) -> Fitness {
    let move_type = atlas.move_type(&unit.footing);
    let move_type = &atlas.move_types[move_type];
    let near = atlas.villages.iter().chain(&atlas.keeps).flat_map(|&cell| atlas.around(cell).into_iter().chain([cell]));
    let near: Vec<usize> = near.map(|cell| cell as usize).filter(|&cell| move_type.costs[cell] != BLOCKED).collect();
    let mut exposures: Vec<f32> = near.iter().map(|&cell| move_type.exposure[cell]).collect();
    exposures.sort_by(f32::total_cmp);
    let mean = |values: &[f32]| if values.is_empty() { 0.5 } else { values.iter().sum::<f32>() / values.len() as f32 };
    let good = &exposures[..(exposures.len() as f32 * GOOD_GROUND).ceil() as usize];
    let easy =
        near.iter().map(|&cell| 1.0 / f32::from(move_type.costs[cell].max(1))).sum::<f32>() / near.len().max(1) as f32;
    Fitness { exposure: (mean(&exposures) + mean(good)) / 2.0, pace: unit.max_moves as f32 * easy }
}

fn contribution(unit: &Soldier, exposure: f32, opponents: &[Opponent]) -> Contribution {
    let (mut damage, mut taken) = (Vec::new(), 0.0);
    for opponent in opponents {
        let (mut dealt, mut suffered) = (0.0, 0.0);
        for bonus in TIMES {
            let [given, answered] = exchange(unit, exposure, &opponent.unit, opponent.exposure, bonus);
            let [received, returned] = exchange(&opponent.unit, opponent.exposure, unit, exposure, bonus);
            (dealt, suffered) = (dealt + given + 0.7 * returned, suffered + received + 0.7 * answered);
        }
        damage.push(dealt / TIMES.len() as f32 / opponent.unit.max_hp as f32);
        taken += opponent.weight * suffered / TIMES.len() as f32;
    }
    let regenerates = unit.form.abilities.iter().any(|ability| ability.regenerates);
    Contribution { damage, stamina: (unit.hp as f32 + if regenerates { 10.0 } else { 0.0 }) / taken.max(1.0) }
}

/// The damage that each of two does on average, when the first attacks with its best weapon.
fn exchange(attacker: &Soldier, exposure: f32, defender: &Soldier, other_exposure: f32, bonus: i32) -> [f32; 2] {
    let means = Duel::all(attacker, defender, bonus).map(|duel| {
        let duel = duel.unrolled([attacker.hp, defender.hp]);
        let poison = if duel.attack.poisons { 0.6 * POISON * duel.attack.lands(other_exposure) } else { 0.0 };
        let flanking = 0.75 + 0.25 * duel.attack.flanking_damage as f32 / duel.attack.damage.max(1) as f32;
        let dealt = (duel.attack.mean(other_exposure) * flanking + poison).min(0.8 * defender.hp as f32);
        let drained = if duel.attack.drains { dealt / 2.0 } else { 0.0 };
        [dealt, duel.answer.mean(exposure).min(attacker.hp as f32) - drained]
    });
    means.max_by(|a, b| (a[0] - 0.5 * a[1]).total_cmp(&(b[0] - 0.5 * b[1]))).unwrap_or_default()
}

/// The villages that nobody owns, and that are nearer to our castle than to any enemy.
fn open_villages(field: &Field, atlas: &Atlas, castle: Cell, taken: &[Cell]) -> Vec<Cell> {
    let is_ours = |cell: Cell| {
        field.enemies.iter().all(|it| atlas.steps_between(it.cell, cell) + 2 > atlas.steps_between(castle, cell))
    };
    let is_open = |&cell: &Cell| field.state.village_owner(atlas.hex(cell)).is_none() && !taken.contains(&cell);
    atlas.villages.iter().copied().filter(is_open).filter(|&cell| is_ours(cell)).collect()
}

/// Takes the hex of the castle from which a recruit gets to an open village soonest, or else to the enemy.
fn place(field: &Field, atlas: &mut Atlas, recruit: &Candidate, castle: &mut Vec<Cell>, open: &mut Vec<Cell>) -> Cell {
    open.sort_by_key(|&village| atlas.steps_between(castle[0], village));
    let goals = if open.is_empty() { field.enemies.iter().map(|it| it.cell).collect() } else { open.clone() };
    let (mut least_delay, mut best_index, mut best_goal) = (f32::INFINITY, 0, None);
    for goal in goals.into_iter().take(12) {
        let distances = atlas.distances(recruit.move_type, goal);
        for (index, &cell) in castle.iter().enumerate() {
            let turns = f32::from(distances[cell as usize]) / recruit.moves;
            // Of the villages that it gets to in the same turn, it leaves the nearer ones to slower units.
            let delay = if open.is_empty() { turns } else { turns.ceil() - 0.1 * turns };
            if delay < least_delay {
                (least_delay, best_index, best_goal) = (delay, index, Some(goal));
            }
        }
    }
    open.retain(|&village| Some(village) != best_goal);
    castle.remove(best_index)
}
