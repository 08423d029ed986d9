//! Whether a fight can set off a script. Where that is in doubt, it can.

use std::ops::RangeInclusive;

use crate::conditions::{RuleContext, UnitRef};
use crate::grid::Cell;
use crate::state::{BoardState, PieceId};
use crate::{Ability, AbilityKind, Condition, Relation, Script, Special, SpecialKind, Status, TerrainId, Trigger};

/// A fight that may take place.
pub(crate) struct PossibleFight<'a> {
    /// With both fighters, and their weapons.
    pub context: RuleContext<'a>,
    /// The cells on which the attacker, and any other of the `movers`, may stand.
    pub cells: &'a [Cell],
    /// The other units that may have come near, or have gone, by then.
    pub movers: &'a [PieceId],
    /// See [`teachers`].
    pub teachers: &'a [UnitRef<'a>],
    pub attacker_moves: bool,
    /// By role.
    pub can_die: [bool; 2],
}

impl<'a> PossibleFight<'a> {
    pub fn can_set_off(&self, script: &Script) -> bool {
        self.context.fighters.iter().enumerate().any(|(role, fighter)| {
            let does_it = match script.trigger {
                Trigger::Fights => true,
                Trigger::Strikes => fighter.weapon.is_some(),
                Trigger::Dies => self.can_die[role],
                Trigger::Moves => role == 0 && self.attacker_moves,
            };
            does_it && self.can_be(true, &script.condition, fighter, &self.context.fighters[1 - role])
        })
    }

    /// Whether the condition can have the `wanted` value at some moment of the fight.
    fn can_be(&self, wanted: bool, condition: &Condition, subject: &UnitRef<'a>, other: &UnitRef<'a>) -> bool {
        let tables = &self.context.state.tables;
        let can = |part| self.can_be(wanted, part, subject, other);
        match condition {
            Condition::Not(part) => self.can_be(!wanted, part, subject, other),
            Condition::All(parts) if wanted => parts.iter().all(can),
            Condition::Any(parts) if !wanted => parts.iter().all(can),
            Condition::All(parts) | Condition::Any(parts) => parts.iter().any(can),
            Condition::Opponent(part) => match self.context.role(subject) {
                Some(role) => self.can_be(wanted, part, &self.context.fighters[1 - role], subject),
                None => !wanted,
            },
            Condition::OnHex(hexes) => self.can_stand(subject, |cell| hexes.contains(&tables.grid.hex(cell)) == wanted),
            Condition::OnTerrain(ids) => {
                self.can_stand(subject, |cell| ids.contains(&TerrainId(tables.terrain[cell as usize])) == wanted)
            }
            Condition::Adjacent { relation, condition, count, .. } => {
                !wanted || *count.start() <= 0 || self.can_find(subject, 1..=1, *relation, condition)
            }
            Condition::Within { radius, condition } => {
                !wanted || self.can_find(subject, 0..=*radius, Relation::Any, condition)
            }
            Condition::ActiveSpecial { names, .. } => {
                let leads = |it: &Ability| matches!(it.kind, AbilityKind::Leadership(_)) && names.contains(&it.id);
                !wanted
                    || self.can_be_active(subject, |special| special.is_among(names))
                    || self.abilities_near(subject).any(leads)
            }
            Condition::WeaponType(_)
                if self.can_be_active(subject, |special| matches!(special.kind, SpecialKind::DamageType { .. })) =>
            {
                true
            }
            // These can change with a move, a strike or a turn.
            Condition::HitPoints(_)
            | Condition::HitPointsBelow(_)
            | Condition::Unmoved
            | Condition::Flanked
            | Condition::LawfulBonus(_)
            | Condition::Is(
                Status::Poisoned | Status::Slowed | Status::Petrified | Status::Uncovered | Status::Resting,
            ) => true,
            Condition::Always
            | Condition::Level(_)
            | Condition::Is(_)
            | Condition::OfSide(_)
            | Condition::Tagged(_)
            | Condition::LowerLevel
            | Condition::Attacking
            | Condition::WeaponNamed(_)
            | Condition::WeaponRange(_)
            | Condition::WeaponType(_)
            | Condition::WeaponSpecial(_)
            | Condition::Armed
            | Condition::Formula(_) => self.context.holds(condition, subject, Some(other)) == wanted,
        }
    }

    /// Whether `test` accepts a cell that the unit may stand on.
    fn can_stand(&self, unit: &UnitRef<'a>, test: impl Fn(Cell) -> bool) -> bool {
        match self.context.role(unit) {
            Some(0) => self.cells.iter().copied().any(test),
            // One that makes room may go anywhere.
            None if self.movers.contains(&unit.id) => true,
            _ => test(unit.piece.cell),
        }
    }

    /// Whether a unit that may meet the condition may be at such a distance from the subject.
    fn can_find(
        &self,
        subject: &UnitRef<'a>,
        distances: RangeInclusive<u32>,
        relation: Relation,
        test: &Condition,
    ) -> bool {
        let (state, grid) = (self.context.state, &self.context.state.tables.grid);
        let is_bystander = |id: &PieceId| self.context.fighters.iter().all(|fighter| fighter.id != *id);
        let bystanders = state.ids().filter(is_bystander).map(|id| UnitRef::new(state, id));
        self.context.fighters.iter().copied().chain(bystanders).any(|near| {
            test.admits(near.unit)
                && (near.id != subject.id || distances.contains(&0))
                && self.context.are_related(relation, near.piece.side, subject.piece.side)
                && self.can_stand(subject, |a| self.can_stand(&near, |b| distances.contains(&grid.distance(a, b))))
                && self.can_be(true, test, &near, subject)
        })
    }

    /// Whether a `wanted` special would act on the subject's strikes if every condition held.
    fn can_be_active(&self, subject: &UnitRef<'a>, wanted: impl Fn(&Special) -> bool) -> bool {
        let Some(striker) = self.context.role(subject) else { return false };
        self.context.fighters.iter().enumerate().any(|(role, fighter)| {
            let counts = |it: &Special| {
                wanted(it) && it.active_on.includes(role) && it.applies_to.roles(role).contains(&striker)
            };
            fighter.weapon().is_some_and(|weapon| weapon.specials.iter().any(counts))
                || self
                    .abilities_near(fighter)
                    .any(|it| matches!(&it.kind, AbilityKind::Special(special) if counts(special)))
        })
    }

    /// A fighter's own abilities, and those that its opponent or a neighbour may share with it.
    fn abilities_near(&self, fighter: &UnitRef<'a>) -> impl Iterator<Item = &'a Ability> {
        let opponent = self.context.fighters.iter().filter(|other| other.id != fighter.id);
        let shared = opponent.chain(self.teachers).flat_map(|owner| &owner.unit.abilities);
        fighter.unit.abilities.iter().chain(shared.filter(|ability| !ability.auras.is_empty()))
    }
}

/// The units with auras that may stand beside a fight against the unit on `centre`.
pub(crate) fn teachers<'a>(state: &'a BoardState, centre: Cell, movers: &[PieceId]) -> Vec<UnitRef<'a>> {
    let is_near = |id: &PieceId| movers.contains(id) || state.tables.grid.distance(state.piece(*id).cell, centre) <= 2;
    state
        .ids()
        .filter(|&id| state.facts(id).is_influential())
        .filter(is_near)
        .map(|id| UnitRef::new(state, id))
        .collect()
}
