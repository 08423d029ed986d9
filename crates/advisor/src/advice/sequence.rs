//! Puts a plan in a sequence that can be played: attacks first, so that the other moves can answer how they went.

use warcouncil_tactics::Move;

use super::atlas::Cell;
use super::evaluator::{Evaluator, Order};
use super::{Attack, TurnStep};

/// A step, or the place where the leader recruits.
pub(crate) enum Slot {
    Step(TurnStep),
    /// With the free cells of its castle then.
    Recruiting(Vec<Cell>),
}

struct Sequencer<'a, 'b> {
    evaluator: &'b Evaluator<'a>,
    plan: &'b [Order],
    /// Where each unit is by now.
    cells: Vec<Cell>,
    slots: Vec<Slot>,
    has_recruited: bool,
}

pub(crate) fn sequence(evaluator: &mut Evaluator, plan: &[Order]) -> Vec<Slot> {
    let attacks = evaluator.attacks(plan);
    // The surest gain comes first. A leader goes last, when it is known how the rest went.
    let mut series: Vec<_> = attacks
        .chunk_by(|one, next| one.target == next.target)
        .map(|same| (evaluator.series(same, plan).gain, same))
        .collect();
    series.sort_by(|a, b| b.0.total_cmp(&a.0));
    let own = &evaluator.field.own;
    let cells = own.iter().map(|piece| piece.cell).collect();
    let mut sequencer = Sequencer { evaluator, plan, cells, slots: Vec::new(), has_recruited: false };
    for attack in series.into_iter().flat_map(|(_, attacks)| attacks) {
        sequencer.attack(attack.unit);
    }
    for is_leader in [false, true] {
        for unit in (0..own.len()).filter(|&unit| own[unit].unit.form.leader == is_leader) {
            sequencer.walk(unit);
        }
    }
    for unit in 0..own.len() {
        sequencer.recruit(unit);
    }
    sequencer.slots
}

impl Sequencer<'_, '_> {
    fn attack(&mut self, unit: usize) {
        let Self { evaluator, plan, .. } = *self;
        let choice = evaluator.choice(unit, plan);
        let Some(assault) = choice.assault else { return };
        if let Some(flanker) = evaluator.flanker(unit, plan) {
            self.walk(flanker);
        }
        self.walk(unit);
        let forms = evaluator.field.own[unit].unit.form.advancements.iter().enumerate();
        self.slots.push(Slot::Step(TurnStep::Attack(Attack {
            unit: evaluator.atlas.hex(choice.cell),
            target: evaluator.field.enemies[assault.target].unit.at,
            weapon: assault.duel.weapon,
            advancement: forms
                .max_by_key(|(_, form)| (!form.advancements.is_empty(), form.max_hp + form.price))
                .map(|it| it.0),
        })));
    }

    /// Moves a unit to where the plan has it, after whoever stands there now.
    fn walk(&mut self, unit: usize) {
        let (atlas, to) = (self.evaluator.atlas, self.evaluator.choice(unit, self.plan).cell);
        if self.cells[unit] == to {
            return;
        }
        if let Some(occupant) = self.cells.iter().position(|&cell| cell == to) {
            self.walk(occupant);
        }
        self.recruit(unit);
        let from = std::mem::replace(&mut self.cells[unit], to);
        self.slots.push(Slot::Step(TurnStep::Move(Move { from: atlas.hex(from), to: atlas.hex(to) })));
    }

    /// Recruits, if the unit is a leader on a keep. Those who are leaving its castle go first, if their way is free.
    fn recruit(&mut self, unit: usize) {
        let Self { evaluator, plan, .. } = *self;
        let (atlas, field) = (evaluator.atlas, evaluator.field);
        if self.has_recruited || !field.own[unit].unit.form.leader || !atlas.at(self.cells[unit]).is_keep {
            return;
        }
        self.has_recruited = true;
        let (mut castle, mut next) = (vec![self.cells[unit]], 0);
        while let Some(&cell) = castle.get(next) {
            let around = atlas.around(cell).into_iter().filter(|&near| atlas.at(near).is_castle);
            castle.extend(around.filter(|near| !castle.contains(near)).collect::<Vec<_>>());
            next += 1;
        }
        for other in (0..plan.len()).filter(|&other| other != unit) {
            if castle.contains(&self.cells[other]) && !self.cells.contains(&evaluator.choice(other, plan).cell) {
                self.walk(other);
            }
        }
        let ends = (0..plan.len()).map(|other| evaluator.choice(other, plan).cell);
        let taken = ends.chain(field.enemies.iter().map(|it| it.cell)).chain(field.bystanders.iter().copied());
        let taken: Vec<Cell> = taken.chain(self.cells.iter().copied()).collect();
        castle.retain(|cell| !taken.contains(cell));
        self.slots.push(Slot::Recruiting(castle));
    }
}
