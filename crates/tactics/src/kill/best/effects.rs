//! What attacks do to the target and to the screens, as numbers that are worked out once.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::effort::Effort;
use super::roster::Roster;
use crate::Status;
use crate::conditions::UnitRef;
use crate::fight::{FighterStart, WeaponTable, experience_from};
use crate::kill::fight_cache::{FightKey, Outcome, Survival};
use crate::limits::Stopped;
use crate::state::{Piece, PieceId};

/// An index into [`Effects::healths`], or one of the two below.
pub(super) type HealthId = u32;
/// The target is dead; or a screen is dead or petrified.
pub(super) const FALLEN: HealthId = 0;
/// It cannot be killed any more.
pub(super) const SAFE: HealthId = 1;

pub(super) type EffectId = u32;
pub(super) type TableId = u32;

/// Numbers things as they are met.
pub(super) struct Interner<T> {
    items: Vec<T>,
    ids: FxHashMap<T, u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ids: FxHashMap::default() }
    }
}

impl<T: Clone + Hash + Eq> Interner<T> {
    pub fn intern(&mut self, item: T) -> u32 {
        *self.ids.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }

    pub fn get(&self, id: u32) -> &T {
        &self.items[id as usize]
    }
}

/// One way for an attack to end.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub defender: HealthId,
    pub attacker_dies: bool,
    pub chance: f64,
}

/// All about a defender that fights can change.
pub(super) struct Health {
    pub unit: PieceId,
    pub piece: Piece,
    /// See [`Roster::least_damage_to_kill`].
    pub least_damage: i64,
}

#[derive(Default)]
pub(super) struct Effects {
    healths: Vec<Health>,
    health_ids: FxHashMap<(PieceId, Piece), HealthId>,
    /// Each with its attacker's form and state.
    pub tables: Interner<(PieceId, WeaponTable, FighterStart)>,
    effects: Vec<Arc<[End]>>,
    effect_ids: FxHashMap<Vec<(HealthId, bool, i64)>, EffectId>,
    known: FxHashMap<(TableId, HealthId), Option<EffectId>>,
    healed: FxHashMap<(HealthId, usize), HealthId>,
}

impl Effects {
    pub fn health(&self, id: HealthId) -> &Health {
        &self.healths[(id - SAFE - 1) as usize]
    }

    pub fn ends(&self, effect: EffectId) -> &Arc<[End]> {
        &self.effects[effect as usize]
    }

    pub fn health_id(&mut self, roster: &Roster, unit: PieceId, piece: Piece) -> HealthId {
        if piece.is(Status::Petrified) {
            return if unit == roster.target { SAFE } else { FALLEN };
        }
        *self.health_ids.entry((unit, piece)).or_insert_with(|| {
            self.healths.push(Health { unit, piece, least_damage: roster.least_damage_to_kill(unit, &piece) });
            self.healths.len() as HealthId + SAFE
        })
    }

    /// A defender's health when the attackers' turn after this one begins.
    pub fn healed(&mut self, roster: &Roster, id: HealthId, turn: usize) -> HealthId {
        if id <= SAFE {
            return id;
        } else if let Some(&known) = self.healed.get(&(id, turn)) {
            return known;
        }
        let (&Health { unit, piece, .. }, mut board) = (self.health(id), roster.start.board.clone());
        board.replace(unit, piece);
        board.elapsed += roster.time_of(turn) as u32;
        roster.end_turn(&mut board, turn);
        let healed = self.health_id(roster, unit, *board.piece(unit));
        self.healed.insert((id, turn), healed);
        healed
    }

    /// What an attack does to a defender; none if it is not allowed. Attacks that do the same get the same id.
    pub fn effect(
        &mut self,
        roster: &Roster,
        table: TableId,
        health: HealthId,
        effort: &Effort,
    ) -> Result<Option<EffectId>, Stopped> {
        if let Some(&known) = self.known.get(&(table, health)) {
            return Ok(known);
        }
        effort.spend(15)?;
        let effect = self.fight(roster, table, health, effort)?.map(|ends| {
            // Ends that are this close differ only by rounding.
            let key = ends.iter().map(|end| (end.defender, end.attacker_dies, (end.chance * 1e14).round() as i64));
            *self.effect_ids.entry(key.collect()).or_insert_with(|| {
                self.effects.push(ends[..].into());
                self.effects.len() as EffectId - 1
            })
        });
        self.known.insert((table, health), effect);
        Ok(effect)
    }

    fn fight(
        &mut self,
        roster: &Roster,
        table: TableId,
        health: HealthId,
        effort: &Effort,
    ) -> Result<Option<SmallVec<[End; 8]>>, Stopped> {
        let (&Health { unit, piece, .. }, &(id, ref table, own)) = (self.health(health), self.tables.get(table));
        let (tables, attacker) = (&roster.pieces.tables, UnitRef::new(&roster.pieces, id));
        if !table.is_allowed([own.hp, piece.hp]) {
            return Ok(None);
        }
        let (form, facts) = (tables.unit(piece.form), tables.facts(piece.form));
        let defender = UnitRef { id: unit, piece, unit: form, facts, weapon: None };
        let start =
            FighterStart { hp: piece.hp.max(piece.max_hp), ..FighterStart::new(&defender, attacker.unit.level) };
        let results = effort.fight_cache.results_by_hp(&FightKey::new(table, [own, start]))?;
        let result = effort.fight_cache.result(&results, piece.hp, effort.clock)?;
        effort.spend(result.survivals.len() as u64)?;
        let mut ends = SmallVec::from_elem(End { defender: FALLEN, attacker_dies: false, chance: result.death }, 1);
        for survival in &result.survivals {
            let end =
                End { defender: SAFE, attacker_dies: survival.outcome.has(Outcome::KILLS), chance: survival.chance };
            self.advance(roster, unit, survivor(&defender, &attacker, survival), end, &mut ends);
        }
        ends.retain(|end| end.chance > 0.0);
        ends.sort_by_key(|end| (end.defender, end.attacker_dies));
        ends.dedup_by(|next, kept| {
            let same = (next.defender, next.attacker_dies) == (kept.defender, kept.attacker_dies);
            kept.chance += if same { next.chance } else { 0.0 };
            same
        });
        Ok(Some(ends))
    }

    /// Adds an end for each form that the survivor may advance to, or for the survivor as it is.
    fn advance(&mut self, roster: &Roster, unit: PieceId, piece: Piece, end: End, ends: &mut SmallVec<[End; 8]>) {
        let tables = &roster.pieces.tables;
        let (from, forms) = (tables.unit(piece.form), tables.forms.advancements[piece.form as usize].clone());
        if piece.experience < from.max_experience || forms.is_empty() || piece.is(Status::Petrified) {
            return ends.push(End { defender: self.health_id(roster, unit, piece), ..end });
        }
        let share = End { chance: end.chance / forms.len() as f64, ..end };
        for form in forms {
            self.advance(roster, unit, Piece { form, ..piece.advanced(from, tables.unit(form)) }, share, ends);
        }
    }
}

/// The defender after a fight, before any level-up.
fn survivor(defender: &UnitRef, attacker: &UnitRef, survival: &Survival) -> Piece {
    let (before, kills) = (defender.piece, survival.outcome.has(Outcome::KILLS));
    let fed = i32::from(kills && defender.facts.feeds && attacker.piece.is_food());
    let experience = before.experience + experience_from(attacker.unit.level)[usize::from(kills)];
    let mut piece = Piece { hp: survival.hp + fed, max_hp: before.max_hp + fed, experience, ..before };
    piece.statuses.set(Status::Slowed, survival.outcome.has(Outcome::SLOWED));
    // The cache leaves earlier poison out of fights that it cannot change.
    piece.statuses.set(Status::Poisoned, survival.outcome.has(Outcome::POISONED) || before.is(Status::Poisoned));
    piece.statuses.set(Status::Petrified, survival.outcome.has(Outcome::PETRIFIED));
    piece.statuses.set(Status::Resting, false);
    piece
}
