//! What each unit can do this turn, with the part of its worth that does not depend on the other units.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warcouncil_tactics::{Moves, Status};

use super::atlas::{Atlas, BLOCKED, Cell};
use super::duel::Duel;
use super::field::{Field, Piece, price};

/// A unit heads for one of so many villages, the nearest.
const VILLAGES_IN_VIEW: usize = 8;
/// The hit points that poison counts as.
pub(crate) const POISON: f32 = 10.0;
/// About the most gold that a turn's recruits take.
const FULL_CASTLE: f32 = 100.0;
/// However strong we are, so much of the usual caution is left.
const LEAST_CAUTION: f32 = 0.1;
const REST: i32 = 2;
/// Where there is no way, each step of the straight line counts as so many moves.
const DETOUR: f32 = 4.0;

#[derive(Clone, Copy)]
pub(crate) struct Assault {
    /// An index into the field's enemies.
    pub target: usize,
    pub duel: Duel,
}

#[derive(Clone)]
pub(crate) struct Choice {
    pub cell: Cell,
    pub assault: Option<Assault>,
    /// What standing there is worth.
    pub worth: f32,
    /// The share of the enemy's reply that is feared there.
    pub caution: f32,
    /// The villages that it could go on to, by their index in the atlas, and what that prospect is worth.
    pub prospects: SmallVec<[(u16, f32); VILLAGES_IN_VIEW]>,
}

/// A place to go to.
struct Goal {
    cell: Cell,
    /// The moves to it from each cell.
    distances: Arc<[u8]>,
    /// For a village to take, its worth. For any other place, by how many turns it seems nearer than it is.
    value: f32,
}

pub(crate) struct Chooser<'a> {
    field: &'a Field<'a>,
    atlas: &'a mut Atlas,
    balances: FxHashMap<Cell, f32>,
    /// The gold that can be spent on recruits now, and that can be next turn, with and without recruiting now.
    gold: f32,
    gold_later: [f32; 2],
}

impl<'a> Chooser<'a> {
    pub fn new(field: &'a Field<'a>, atlas: &'a mut Atlas) -> Self {
        let cheapest = field.view.recruits(field.side).map(|(_, unit)| price(unit)).fold(f32::INFINITY, f32::min);
        let (gold, income) =
            (field.view.gold(field.side).unwrap_or(0) as f32, field.state.net_income(field.side) as f32);
        let spendable = |gold: f32| if gold >= cheapest { gold.min(FULL_CASTLE) } else { 0.0 };
        let change = if gold >= cheapest { (gold - FULL_CASTLE).max(cheapest / 2.0) } else { gold };
        let gold_later = [spendable(change + income), spendable(gold + income)];
        Self { field, atlas, balances: FxHashMap::default(), gold: spendable(gold), gold_later }
    }

    /// The choices of one of our units. The first is to stay and do nothing.
    pub fn choices(&mut self, piece: &Piece) -> Vec<Choice> {
        let field = self.field;
        let reach = field.view.reach(piece.unit.at, Moves::Left).map(|reach| reach.hexes).unwrap_or_default();
        let cells = reach.iter().map(|it| self.atlas.cell(it.at)).filter(|cell| !field.bystanders.contains(cell));
        let cells: Vec<Cell> = [piece.cell].into_iter().chain(cells.filter(|&cell| cell != piece.cell)).collect();
        let (fronts, villages, homes) = (self.fronts(piece), self.villages(piece), self.homes(piece));
        let mut choices = Vec::new();
        for cell in cells {
            let place = if piece.unit.form.leader && !homes.is_empty() {
                self.leader_worth(piece, cell, &homes)
            } else {
                self.soldier_worth(piece, cell, &fronts, &homes)
            };
            let worth = place + self.recovery(piece, cell) + field.capture_worth(self.atlas, cell);
            let balance = (self.balance(cell) + 0.5 * field.lead.max(0.0)).min(1.0);
            let caution = field.weights.caution * (1.0 - field.weights.boldness * balance).max(LEAST_CAUTION);
            let quiet =
                Choice { cell, assault: None, worth, caution, prospects: self.prospects(piece, cell, &villages) };
            let is_resting = cell == piece.cell && piece.unit.statuses.has(Status::Resting);
            let rest = if is_resting { piece.per_hp * REST.min(piece.unit.max_hp - piece.unit.hp) as f32 } else { 0.0 };
            choices.push(Choice { worth: worth + rest, ..quiet.clone() });
            if piece.unit.attacks_left == 0 {
                continue;
            }
            let around = self.atlas.around(cell);
            let targets = field.enemies.iter().enumerate().filter(|(_, it)| around.contains(&it.cell));
            for (target, enemy) in targets {
                let duels = Duel::all(&piece.unit, &enemy.unit, piece.lawful_bonus);
                choices.extend(duels.map(|duel| Choice { assault: Some(Assault { target, duel }), ..quiet.clone() }));
            }
        }
        choices
    }

    fn balance(&mut self, cell: Cell) -> f32 {
        *self.balances.entry(cell).or_insert_with(|| self.field.balance_at(self.atlas, cell))
    }

    fn goal(&mut self, piece: &Piece, cell: Cell, value: f32) -> Goal {
        Goal { cell, distances: self.atlas.distances(piece.move_type, cell), value }
    }

    fn turns(&self, piece: &Piece, from: Cell, goal: &Goal) -> f32 {
        match goal.distances[from as usize] {
            BLOCKED => DETOUR * (self.atlas.steps_between(from, goal.cell) as f32 + piece.moves()) / piece.moves(),
            moves => f32::from(moves) / piece.moves(),
        }
    }

    /// The enemies, each with how many turns nearer it seems. Fog may hide a leader on any keep.
    fn fronts(&mut self, piece: &Piece) -> Vec<Goal> {
        let (field, mut goals) = (self.field, Vec::new());
        let leaders: Vec<Cell> = field.own.iter().filter(|it| it.unit.form.leader).map(|it| it.cell).collect();
        for enemy in &field.enemies {
            let is_near = |&leader: &Cell| self.atlas.steps_between(leader, enemy.cell) as f32 <= 1.5 * enemy.moves();
            let urgency = f32::from(u8::from(leaders.iter().any(is_near))) - self.balance(enemy.cell);
            let leader_bonus = if enemy.unit.form.leader { 3.0 * field.lead - 1.0 } else { 0.0 };
            goals.push(self.goal(piece, enemy.cell, field.weights.reinforcement * urgency + leader_bonus));
        }
        if !field.enemies.iter().any(|it| it.unit.form.leader) {
            let hidden = self.atlas.keeps.iter().copied().filter(|&keep| field.view.is_fogged(self.atlas.hex(keep)));
            let remoteness = |&keep: &Cell| leaders.iter().map(|&leader| self.atlas.steps_between(leader, keep)).min();
            if let Some(keep) = hidden.max_by_key(remoteness) {
                goals.push(self.goal(piece, keep, 0.0));
            }
        }
        goals
    }

    /// The nearest villages that are worth taking, each with its worth.
    fn villages(&mut self, piece: &Piece) -> Vec<(u16, Goal)> {
        let mut open: Vec<(u16, Cell)> = (0..=u16::MAX).zip(self.atlas.villages.iter().copied()).collect();
        open.retain(|&(_, cell)| {
            let is_held = self.field.enemies.iter().any(|enemy| enemy.cell == cell);
            self.field.capture_worth(self.atlas, cell) > 0.0
                && !is_held
                && self.atlas.move_types[piece.move_type].costs[cell as usize] != BLOCKED
        });
        open.sort_by_key(|&(_, cell)| self.atlas.steps_between(piece.cell, cell));
        open.truncate(VILLAGES_IN_VIEW);
        let keenness = if piece.unit.form.leader { 0.5 } else { 1.0 };
        let goal = |(index, cell)| {
            let safety = (1.0 + self.balance(cell)).clamp(0.2, 1.0);
            (index, self.goal(piece, cell, keenness * safety * self.field.capture_worth(self.atlas, cell)))
        };
        open.into_iter().map(goal).collect()
    }

    /// For a leader who can recruit, the nearest keeps; for another unit that is hurt, the nearest villages.
    fn homes(&mut self, piece: &Piece) -> Vec<Goal> {
        let field = self.field;
        let is_hurt = piece.unit.hp < piece.unit.max_hp || piece.unit.statuses.has(Status::Poisoned);
        let mut homes = match (piece.unit.form.leader, is_hurt && piece.regenerates == 0) {
            (true, _) if field.view.recruits(field.side).next().is_some() => self.atlas.keeps.clone(),
            (false, true) => self.atlas.villages.clone(),
            _ => Vec::new(),
        };
        homes.retain(|&cell| {
            field.enemies.iter().all(|enemy| enemy.cell != cell)
                && (piece.unit.form.leader || self.balance(cell) > -0.2)
        });
        homes.sort_by_key(|&cell| self.atlas.steps_between(piece.cell, cell));
        homes.into_iter().take(3).map(|cell| self.goal(piece, cell, 0.0)).collect()
    }

    fn nearest(&self, piece: &Piece, cell: Cell, goals: &[Goal]) -> f32 {
        goals.iter().map(|goal| self.turns(piece, cell, goal) - goal.value).reduce(f32::min).unwrap_or(0.0)
    }

    /// A fit unit is drawn to the enemy, and a hurt one to a village.
    fn soldier_worth(&self, piece: &Piece, cell: Cell, fronts: &[Goal], homes: &[Goal]) -> f32 {
        let (field, unit) = (self.field, &piece.unit);
        let poison = if unit.statuses.has(Status::Poisoned) { POISON } else { 0.0 };
        let fitness = ((unit.hp as f32 - poison) / unit.max_hp as f32).clamp(0.0, 1.0);
        let drive = field.weights.advance * (1.0 + field.weights.pursuit * field.lead.max(0.0));
        let need = piece.per_hp * (0.4 * (unit.max_hp - unit.hp - 4).max(0) as f32 + poison);
        let healing_delay = if homes.is_empty() { 0.0 } else { need * self.nearest(piece, cell, homes) };
        let eagerness = if homes.is_empty() { 1.0 } else { fitness * fitness };
        // Good ground is a small hedge against whatever is not foreseen.
        let exposure = self.atlas.move_types[piece.move_type].exposure[cell as usize];
        -drive * eagerness * self.nearest(piece, cell, fronts) - healing_delay - 0.4 * exposure
    }

    /// A leader is to recruit now, to be able to next turn, and to stay where we are the stronger.
    fn leader_worth(&mut self, piece: &Piece, cell: Cell, keeps: &[Goal]) -> f32 {
        let (weights, turns) = (self.field.weights, self.nearest(piece, cell, keeps));
        let recruits = self.atlas.at(piece.cell).is_keep || self.atlas.at(cell).is_keep;
        let now = if recruits { self.gold } else { 0.0 };
        let lost_turns = (turns - 1.0).max(0.0).ceil();
        let later = self.gold_later[usize::from(!recruits)] * (lost_turns + 0.1 * turns);
        let distance_cost = turns * (1.0 + if self.field.is_blind { 6.0 } else { 2.0 } * turns);
        weights.recruiting * (now - later) - distance_cost + 0.03 * weights.leader * self.balance(cell).min(0.0)
    }

    /// What healing on a cell is worth.
    fn recovery(&self, piece: &Piece, cell: Cell) -> f32 {
        let healing = piece.healing(self.atlas, cell);
        let is_cured = healing > 0 && piece.unit.statuses.has(Status::Poisoned);
        piece.per_hp
            * if is_cured { POISON + 4.0 } else { healing.min(piece.unit.max_hp - piece.unit.hp).max(0) as f32 }
    }

    fn prospects(
        &self,
        piece: &Piece,
        cell: Cell,
        villages: &[(u16, Goal)],
    ) -> SmallVec<[(u16, f32); VILLAGES_IN_VIEW]> {
        let patience = self.field.weights.patience;
        let prospect = |(index, goal): &(u16, Goal)| {
            let turns = self.turns(piece, cell, goal);
            let whole = (0..(turns.ceil() as u32).min(20)).fold(1.0, |share, _| share * patience);
            // Within a turn, nearer is a little better too.
            (*index, goal.value * whole * (1.0 + 0.1 * (turns.ceil() - turns)))
        };
        villages.iter().filter(|(_, goal)| goal.cell != cell).map(prospect).collect()
    }
}
