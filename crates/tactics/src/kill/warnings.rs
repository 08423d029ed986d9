//! The rules that are not modelled and may change a sequence of attacks.

use super::approaches::{Approaches, Mover, slots_in};
use crate::conditions::{RuleContext, UnitRef};
use crate::facts::UnitFacts;
use crate::fight::experience_from;
use crate::grid::Cell;
use crate::scripts::{PossibleFight, teachers};
use crate::state::{Piece, PieceId};
use crate::warning::{EVERY_TOPIC, WarningCollector};
use crate::{Note, Source, Topic, Warning};

impl Approaches {
    /// The notes of those who take part or stand near, and of any attacker whose way of moving is unknown.
    pub fn warnings(&self, noted: &[PieceId]) -> Vec<Warning> {
        let (state, grid) = (&self.state, &self.state.tables.grid);
        let mut collector = WarningCollector::new(state, EVERY_TOPIC);
        let apart = |a: PieceId, cell: Cell| grid.distance(state.piece(a).cell, cell);
        for &id in noted {
            if state.piece(id).cell == self.centre || self.movers.iter().any(|mover| mover.id == id && mover.slots != 0)
            {
                collector.armed_unit(id, EVERY_TOPIC, |_| true);
            } else if apart(id, self.centre) <= 2
                || self.movers.iter().any(|mover| apart(id, state.piece(mover.id).cell) == 1)
            {
                collector
                    .neighbour(id, &[Topic::Movement, Topic::Sight, Topic::Combat, Topic::Healing, Topic::LaterTurns]);
            }
            if self.turn_order.turn_of(state.piece(id).side).is_some() {
                collector.unit(id, &[Topic::Movement, Topic::LaterTurns]);
            }
        }
        let level = state.occupant(self.centre).map_or(0, |target| state.unit(target).level);
        for Mover { id, .. } in self.movers.iter().filter(|mover| mover.can_attack && self.movers.len() > 1) {
            let (unit, facts) = (state.unit(*id), state.facts(*id));
            let matters = |next: &UnitFacts| next.is_influential() || facts.is_influential();
            if state.piece(*id).experience + level >= unit.max_experience && facts.advancements.iter().any(matters) {
                let note = Note::new(Topic::Sequence, "advancement", "");
                collector.add(|| Source::Unit(state.hex_of(*id)), [&note], EVERY_TOPIC);
            }
        }
        self.note_feeding(&mut collector);
        self.note_scripts(&mut collector);
        collector.terrain(self.ring.into_iter().chain([self.centre]), EVERY_TOPIC);
        collector.terrain(self.movers.iter().map(|mover| state.piece(mover.id).cell), &[Topic::Healing]);
        collector.terrain(grid.cells(), &[Topic::Movement]);
        let mut warnings = collector.finish();
        if self.turn_order.is_this_turn() {
            warnings.retain(|warning| !matches!(warning.note.topic, Topic::LaterTurns | Topic::Healing));
        }
        warnings
    }

    /// Formulas see the target's maximum as it was before the sequence.
    fn note_feeding(&self, collector: &mut WarningCollector) {
        let state = &self.state;
        if let Some(target) = state.occupant(self.centre).filter(|&target| state.facts(target).feeds)
            && state.ids().any(|id| state.facts(id).asks_max_hp)
        {
            let note = Note::new(Topic::Sequence, "feeding", "max_hp");
            collector.add(|| Source::Unit(state.hex_of(target)), [&note], EVERY_TOPIC);
        }
    }

    /// Tries each weapon of each attacker against each reply of each form of the target.
    fn note_scripts(&self, collector: &mut WarningCollector) {
        let state = &self.state;
        if state.tables.setup.scripts.is_empty() {
            return;
        }
        let Some(target) = state.occupant(self.centre) else { return };
        let movers: Vec<PieceId> = self.movers.iter().map(|mover| mover.id).collect();
        let teachers = &teachers(state, self.centre, &movers);
        let attackers = || self.movers.iter().filter(|mover| mover.can_attack);
        let most_experience = attackers().map(|mover| experience_from(state.unit(mover.id).level)[1]).sum();
        let mut forms = Vec::new();
        add_forms(UnitRef::new(state, target), most_experience, &mut forms);
        for mover in attackers() {
            let cells: Vec<Cell> = slots_in(mover.slots).map(|slot| self.ring[slot]).collect();
            let attacker_moves = cells != [mover.origin];
            for fighters in forms.iter().flat_map(|&form| armed(UnitRef::new(state, mover.id), form)) {
                let context = RuleContext::new(state, 0).with_fighters(&fighters);
                let can_die = [fighters[1].weapon.is_some(), true];
                collector.scripts(
                    &PossibleFight { context, cells: &cells, movers: &movers, teachers, attacker_moves, can_die },
                    EVERY_TOPIC,
                );
            }
        }
    }
}

/// The unit, and all that it can become with so much more experience.
fn add_forms<'a>(form: UnitRef<'a>, experience: i32, forms: &mut Vec<UnitRef<'a>>) {
    forms.push(form);
    let left = experience - (form.unit.max_experience - form.piece.experience);
    if left < 0 {
        return;
    }
    for (unit, facts) in form.unit.advancements.iter().zip(&form.facts.advancements) {
        add_forms(UnitRef { unit, facts, piece: Piece { experience: 0, ..form.piece }, ..form }, left, forms);
    }
}

/// The two with each pair of weapons that can meet. A reply may be disabled, so none is always among them.
fn armed<'a>(attacker: UnitRef<'a>, defender: UnitRef<'a>) -> Vec<[UnitRef<'a>; 2]> {
    let mut pairs = Vec::new();
    for (index, weapon) in attacker.unit.weapons.iter().enumerate().filter(|(_, weapon)| weapon.attacks) {
        let replies = defender.unit.weapons.iter().enumerate().filter(|(_, reply)| reply.range == weapon.range);
        for reply in replies.map(|(reply, _)| Some(reply)).chain([None]) {
            pairs.push([UnitRef { weapon: Some(index), ..attacker }, UnitRef { weapon: reply, ..defender }]);
        }
    }
    pairs
}
