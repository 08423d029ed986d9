//! What may happen to an attacker before its turn, when other sides attack first.

use smallvec::SmallVec;

use super::effort::Effort;
use super::ground::{Ground, Pairing, PossibleTables};
use super::roster::{Actor, Roster};
use crate::Status;
use crate::conditions::UnitRef;
use crate::facts::Has;
use crate::fight::{FighterStart, WeaponTable, experience_from};
use crate::forms::FormId;
use crate::limits::Stopped;
use crate::state::PieceId;

/// How far from a unit its corpses may lie while they have had no turn: if it has not moved, and if it has.
pub(super) struct CorpseDistances {
    pub unmoved: u32,
    pub moved: u32,
}

impl Roster {
    /// The forms in which an actor can attack. A form's piece has the experience that is left of what the unit has
    /// now, which is less than none by what it still needs.
    pub fn attacking_forms(&self, actor: &Actor) -> impl Iterator<Item = PieceId> {
        let is_in_reach =
            move |form| actor.prior_gain.is_some_and(|gain| i64::from(self.pieces.piece(form).experience) + gain >= 0);
        self.forms_of(actor.id).filter(move |&form| form == actor.id || is_in_reach(form))
    }

    /// Replaces the first guess at who can be attacked before its turn, which went by distance alone, with what the
    /// open ground allows. Gives the units whose plague may raise a corpse for a side whose turn is still to come.
    /// `prey` are the units that such corpses may attack.
    pub fn narrow_changes(
        &mut self,
        open: &Ground,
        prey: &[PieceId],
        is_volatile: bool,
        effort: &Effort,
    ) -> Result<Vec<PieceId>, Stopped> {
        let is_idle = |id: PieceId| self.actor_of[usize::from(id)].is_none();
        let mut raisers: Vec<PieceId> =
            self.units().filter(|&id| is_idle(id) && self.may_raise_attackers(id)).collect();
        for index in 0..self.actors.len() {
            let victim = self.actors[index];
            if victim.prior_gain.is_none() {
                continue;
            }
            let mut gain = None;
            for earlier in (0..index).filter(|&earlier| self.actors[earlier].turn < victim.turn) {
                if let Some(may_die) = self.may_die_against(open, earlier, victim.id, effort)? {
                    let (actor, may_die) = (self.actors[earlier], may_die || is_volatile);
                    let level =
                        self.attacking_forms(&actor).map(|form| self.pieces.unit(form).level).max().unwrap_or(0);
                    *gain.get_or_insert(0) +=
                        i64::from(experience_from(level)[usize::from(may_die)] * self.attacks_of(&actor));
                    if may_die && self.plagues(victim.id) {
                        raisers.push(victim.id);
                    }
                }
            }
            if prey.contains(&victim.id) {
                if self.plagues(victim.id) {
                    raisers.push(victim.id);
                }
            } else if self.attacks_of(&victim) <= 1 {
                self.actors[index].prior_gain = gain;
            }
        }
        self.note_patients();
        raisers.sort_unstable();
        raisers.dedup();
        Ok(raisers)
    }

    /// The forms that a unit's victims may rise as, and all that those can advance to.
    pub fn corpse_forms(&self, raiser: PieceId) -> Vec<FormId> {
        let forms = &self.pieces.tables.forms;
        let own = self.forms_of(raiser).map(|form| self.pieces.piece(form).form);
        let copies = own.map(|form| forms.copies[form as usize].unwrap_or(form));
        let (mut open, mut found): (Vec<_>, _) = (forms.corpses.clone().chain(copies).collect(), Vec::new());
        while let Some(form) = open.pop() {
            open.extend(forms.advancements[form as usize].clone());
            found.push(form);
        }
        found
    }

    /// How far from a unit a corpse that it raises may attack a unit, or change a fight against it.
    pub fn corpse_range(&self, raiser: PieceId) -> u32 {
        let (pieces, tables) = (&self.pieces, &self.pieces.tables);
        let (mut moves, mut is_felt) = (0, self.any(|facts| facts.condition_radius > 0));
        for form in self.corpse_forms(raiser) {
            let (unit, facts) = (tables.unit(form), tables.facts(form));
            if facts.teleport != Has::Never || tables.shared_teleport || !tables.setup.tunnels.is_empty() {
                return u32::MAX;
            }
            moves = moves.max(unit.max_moves as u32);
            is_felt |= facts.is_influential();
        }
        let radius = self.variants.iter().map(|it| pieces.facts(it.id).condition_radius).max().unwrap_or(0);
        let turn = self.actor_of[usize::from(raiser)].map_or(usize::MAX, |actor| self.actors[actor].turn);
        self.longest_chain(raiser, 0, turn).max(1) + moves + 1 + if is_felt { 1 + radius } else { 0 }
    }

    /// How far from a unit its corpses may lie before a turn, if they begin within `start` hexes. Where they have
    /// plague too, each lies at most one hex further than the last, and takes the death of another attacker that can
    /// get there.
    pub fn longest_chain(&self, raiser: PieceId, start: u32, turn: usize) -> u32 {
        let tables = &self.pieces.tables;
        if !self.lends_plague && !self.corpse_forms(raiser).into_iter().any(|form| tables.facts(form).plagues) {
            return start;
        }
        let victims = self.actors.iter().filter(|it| it.turn < turn && self.are_hostile(it.id, raiser));
        let distance = |id| self.pieces.hex_of(id).distance(self.pieces.hex_of(raiser));
        let mut nearest: Vec<u32> = victims.map(|it| distance(it.id).saturating_sub(self.range(it.id))).collect();
        nearest.sort_unstable();
        let mut furthest = start;
        for gap in nearest {
            if gap.saturating_sub(1) <= furthest {
                furthest = furthest.saturating_add(1);
            }
        }
        furthest
    }

    pub fn corpse_distances(&self, id: PieceId) -> CorpseDistances {
        if !self.plagues(id) {
            return CorpseDistances { unmoved: 0, moved: 0 };
        }
        // The first rises next to it: where an attacker fell, or a unit that it attacked.
        let furthest = |start| self.longest_chain(id, start, usize::MAX).max(1);
        CorpseDistances { unmoved: furthest(0), moved: furthest(self.range(id) + 1) }
    }

    /// Whether a corpse that rises next to a unit may get next to the target, or take a village for a teleporter.
    pub fn may_send_corpse(&self, raiser: PieceId) -> bool {
        let side = |id| self.pieces.piece(id).side;
        self.pieces.hex_of(raiser).distance(self.pieces.hex_of(self.target)) <= self.corpse_range(raiser)
            || self.actors.iter().any(|actor| side(actor.id) == side(raiser) && self.jumps(actor.id))
    }

    /// The units that a corpse which rises next to a unit may attack, of those that have not had their turn by then.
    pub fn prey_of(&self, raiser: PieceId) -> Vec<PieceId> {
        let (hex, range) = (self.pieces.hex_of(raiser), self.corpse_range(raiser));
        let turn = |id: PieceId| self.actor_of[usize::from(id)].map(|actor| self.actors[actor].turn);
        let is_prey = |&id: &PieceId| {
            let has_moved = turn(id).zip(turn(raiser)).is_some_and(|(own, theirs)| own < theirs);
            self.are_hostile(raiser, id) && !has_moved && hex.distance(self.pieces.hex_of(id)) <= range
        };
        self.units().filter(is_prey).collect()
    }

    /// Whether an actor may die if it attacks a unit; none if it cannot attack it.
    fn may_die_against(
        &self,
        open: &Ground,
        index: usize,
        defender: PieceId,
        effort: &Effort,
    ) -> Result<Option<bool>, Stopped> {
        let (actor, mut may_die) = (self.actors[index], None);
        for from in open.posts(self, index, defender) {
            if actor.prior_gain.is_some() || self.may_be_tended(&actor) {
                return Ok(Some(true));
            }
            let start = FighterStart::new(&UnitRef::new(&self.pieces, actor.id), 0);
            for defender_form in self.forms_of(defender) {
                let pairing = Pairing { actor, attacker_form: actor.id, from, defender, defender_form };
                let PossibleTables { tables, is_complete } = open.tables(self, pairing, effort)?;
                *may_die.get_or_insert(false) |=
                    !is_complete || tables.iter().any(|table| table.can_kill_attacker(&start));
            }
        }
        Ok(may_die)
    }

    /// Whether the healing that an actor gets before its turn depends on what others do: its healer may be attacked,
    /// or an ally's healer may come or go, which on another side's turn only keeps poison in check.
    fn may_be_tended(&self, patient: &Actor) -> bool {
        let (pieces, grid) = (&self.pieces, &self.pieces.tables.grid);
        let is_poisoned = self.start.board.piece(patient.id).is(Status::Poisoned);
        let may_change_healing = |healer: &Actor| {
            let is_beside = grid.distance(self.cell_of(healer.id), self.cell_of(patient.id)) == 1;
            (healer.turn < patient.turn && is_poisoned || healer.prior_gain.is_some() && is_beside)
                && !self.are_hostile(healer.id, patient.id)
                && self.forms_of(healer.id).any(|form| pieces.facts(form).heals_others)
        };
        patient.turn > 0 && self.actors.iter().any(may_change_healing)
    }

    fn note_patients(&mut self) {
        let tended: Vec<bool> = self.actors.iter().map(|actor| self.may_be_tended(actor)).collect();
        for (actor, _) in self.actors.iter_mut().zip(tended).filter(|(_, is_tended)| *is_tended) {
            actor.prior_gain.get_or_insert(0);
        }
    }

    /// The most attacks that an actor can make. A level that it gains before its turn may bring more.
    pub fn attacks_of(&self, actor: &Actor) -> i32 {
        let later = self.attacking_forms(actor).skip(1).map(|form| self.pieces.unit(form).max_attacks);
        later.fold(self.pieces.piece(actor.id).attacks_left, i32::max)
    }

    /// The states in which an actor may begin a fight in one of its forms. Of those that cannot fight differently,
    /// one stands for all.
    pub fn starts(
        &self,
        actor: &Actor,
        form: PieceId,
        table: &WeaponTable,
        opponent_level: i32,
    ) -> SmallVec<[FighterStart; 1]> {
        let start = FighterStart::new(&UnitRef::new(&self.pieces, form), opponent_level);
        if actor.prior_gain.is_none() {
            return SmallVec::from_elem(start, 1);
        }
        // Without a new level, feeding, drain or a healer, earlier fights leave it no healthier than it would be.
        let facts = self.pieces.facts(form);
        let may_gain = form != actor.id
            || facts.feeds
            || facts.drains
            || self.any(|it| it.lends_drain)
            || self.may_be_tended(actor);
        let (most, mut starts) = (if may_gain { start.hp.max(start.max_hp) } else { start.hp }, SmallVec::new());
        // In a plain fight, hit points only decide how many hits the attacker can take.
        let step = match table.pairs() {
            [[own, reply]] if reply.weapon.is_none() && own.is_steady() => Some([most; 2]),
            [[own, reply]] if own.is_steady() && !own.slows && !reply.heals() => {
                Some([reply.damage[0].max(1), reply.damage[1].max(1)])
            }
            _ => None,
        };
        let differs = |&hp: &i32| step.is_none_or(|steps| hp == most || steps.iter().any(|step| hp % step == 0));
        // Poison and experience count only in the defender's choice of weapon.
        let poison_and_levels: &[(bool, [bool; 2])] = match table.leaves_a_choice() {
            false => &[(false, [false; 2])],
            true => &[
                (false, [false, false]),
                (false, [false, true]),
                (false, [true, true]),
                (true, [false, false]),
                (true, [false, true]),
                (true, [true, true]),
            ],
        };
        let slows: &[bool] = if start.slowed || self.any(|facts| facts.afflicts) { &[false, true] } else { &[false] };
        for hp in (1..=most).filter(differs) {
            for &slowed in slows {
                starts.extend(poison_and_levels.iter().map(|&(poisoned, levels_up)| FighterStart {
                    hp,
                    slowed,
                    poisoned,
                    levels_up,
                    ..start
                }));
            }
        }
        starts
    }
}
