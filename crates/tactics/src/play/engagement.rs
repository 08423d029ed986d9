//! Attacks: how they can end, and what follows from that.

use super::State;
use crate::conditions::{RuleContext, UnitRef};
use crate::fight::{
    FightStatus, FighterStart, JointState, PairsByHp, SOLVER, WeaponTable, damage_totals, experience_from, has_plague,
    roll,
};
use crate::forms::FormId;
use crate::limits::Clock;
use crate::ranges::{HIT_POINTS, MAX_EXPERIENCE};
use crate::state::{Piece, PieceId};
use crate::{Error, Hex, Status};

/// A source of chance. A closure is one.
pub trait Dice {
    /// A number from 0 to below `sides`, each as likely. With independent luck, a strike takes one roll of 100 sides
    /// and hits if that is below its chance.
    fn roll(&mut self, sides: u32) -> u32;
}

impl<F: FnMut(u32) -> u32> Dice for F {
    fn roll(&mut self, sides: u32) -> u32 {
        self(sides)
    }
}

/// One strike that was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strike {
    /// Whether the attacker made it.
    pub by_attacker: bool,
    /// Its chance to hit, in percent.
    pub chance: i32,
    /// Whether it hit.
    pub hit: bool,
    /// Its damage; 0 for a miss.
    pub damage: i32,
    /// The hit points that it took, which are fewer if it killed with damage to spare.
    pub taken: i32,
}

/// How a fighter comes out of the strikes, before any feeding or level-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Aftermath {
    /// Its hit points; 0 if it is dead, and then it has no status.
    pub hp: i32,
    /// Whether it is slowed.
    pub slowed: bool,
    /// Whether it is poisoned.
    pub poisoned: bool,
    /// Whether it is petrified.
    pub petrified: bool,
}

/// One way for a fight to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct FightOutcome {
    /// For the attacker.
    pub attacker: Aftermath,
    /// For the defender.
    pub defender: Aftermath,
}

impl FightOutcome {
    pub(crate) fn of(state: JointState) -> Self {
        let [attacker, defender] = [0, 1].map(|role| {
            let (hp, has) = (state.hp[role], |flag| state.hp[role] > 0 && state.status[role].has(flag));
            let (slowed, poisoned) = (has(FightStatus::SLOWED), has(FightStatus::POISONED));
            Aftermath { hp, slowed, poisoned, petrified: has(FightStatus::PETRIFIED) }
        });
        Self { attacker, defender }
    }
}

/// An attack for which both weapons are chosen, before its first strike.
#[derive(Clone, Debug)]
pub struct Engagement {
    /// The hexes of the attacker and the defender.
    hexes: [Hex; 2],
    weapon: usize,
    pub(crate) weapon_table: WeaponTable,
    pub(crate) starts: [FighterStart; 2],
    /// An index into the table's replies.
    reply: usize,
}

impl Engagement {
    fn by_hp(&self) -> PairsByHp<'_> {
        self.weapon_table.replies(self.hp()).nth(self.reply).expect("the reply was chosen from these")
    }

    fn hp(&self) -> [i32; 2] {
        self.starts.map(|start| start.hp)
    }

    fn weapon_of(&self, reply: PairsByHp) -> Option<usize> {
        reply.at(self.hp())[1].weapon.map(usize::from)
    }

    /// Where the attacker and the defender stand.
    #[must_use]
    pub fn hexes(&self) -> [Hex; 2] {
        self.hexes
    }

    /// The attacker's weapon.
    #[must_use]
    pub fn weapon(&self) -> usize {
        self.weapon
    }

    /// The weapon with which the defender strikes back.
    #[must_use]
    pub fn reply(&self) -> Option<usize> {
        self.weapon_of(self.by_hp())
    }

    /// The same attack with another weapon of the defender; none if it could not choose that.
    #[must_use]
    pub fn with_reply(self, weapon: Option<usize>) -> Option<Self> {
        let reply = self.weapon_table.replies(self.hp()).position(|reply| self.weapon_of(reply) == weapon)?;
        Some(Self { reply, ..self })
    }

    /// Every way for the fight to end, in order, with its chance.
    ///
    /// # Errors
    /// If the fight is too large to work out.
    pub fn outcomes(&self) -> Result<Vec<(FightOutcome, f64)>, Error> {
        self.outcomes_within(Clock::UNLIMITED)
    }

    pub(crate) fn outcomes_within(&self, clock: Clock) -> Result<Vec<(FightOutcome, f64)>, Error> {
        let mut outcomes = Vec::new();
        let work = SOLVER.with_borrow_mut(|solver| {
            solver.joint_ends(self.by_hp(), &self.starts, clock, |state, chance| {
                if chance > 0.0 {
                    outcomes.push((FightOutcome::of(state), chance));
                }
            });
            solver.take_work()
        });
        work.ok_or(Error::FightTooLarge { target: self.hexes[1] })?;
        outcomes.sort_by_key(|&(outcome, _)| outcome);
        outcomes.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0.0 };
            same
        });
        Ok(outcomes)
    }

    /// Each pair of totals of the hit points that the attacker's strikes and the defender's can take, with its chance.
    /// What drain gives back is not subtracted.
    ///
    /// # Errors
    /// If the fight is too large to work out.
    pub fn damage_odds(&self) -> Result<Vec<([i32; 2], f64)>, Error> {
        damage_totals(self.by_hp(), &self.starts).ok_or(Error::FightTooLarge { target: self.hexes[1] })
    }

    /// Plays the fight with these dice. `note` hears of each strike.
    pub fn roll(&self, dice: &mut dyn Dice, note: impl FnMut(Strike)) -> FightOutcome {
        FightOutcome::of(roll(self.by_hp(), &self.starts, dice, note))
    }
}

impl State {
    /// Prepares an attack of a unit of the side to move on its neighbour, which picks its weapon as the game does.
    ///
    /// # Errors
    /// Why the attack is not legal.
    pub fn engage(&self, unit: Hex, target: Hex, weapon: usize) -> Result<Engagement, Error> {
        self.engage_within(unit, target, weapon, Clock::UNLIMITED)
    }

    pub(crate) fn engage_within(
        &self,
        unit: Hex,
        target: Hex,
        weapon: usize,
        clock: Clock,
    ) -> Result<Engagement, Error> {
        let (weapon_table, starts) = self.weapon_table(unit, target, weapon)?;
        let engagement = Engagement { hexes: [unit, target], weapon, weapon_table, starts, reply: 0 };
        if !engagement.weapon_table.leaves_a_choice() {
            return Ok(engagement);
        }
        let reply = SOLVER.with_borrow_mut(|solver| {
            let (by_hp, _) = solver.choose(&engagement.weapon_table, &starts, clock);
            solver.take_work().map(|_| engagement.weapon_of(by_hp))
        });
        reply.and_then(|reply| engagement.with_reply(reply)).ok_or(Error::FightTooLarge { target })
    }

    /// Lets an attack of this state end in one of its outcomes: with wounds, deaths, experience, feeding and plague.
    /// A fighter may then be [`advancing`](Self::advancing).
    ///
    /// # Errors
    /// If the two are not there to fight.
    pub fn conclude(&mut self, engagement: &Engagement, outcome: &FightOutcome) -> Result<(), Error> {
        let ids = self.fighters(engagement.hexes[0], engagement.hexes[1], engagement.weapon)?;
        let ends = [outcome.attacker, outcome.defender];
        let loser = ends.iter().position(|end| end.hp <= 0);
        let corpse = loser.and_then(|loser| self.corpse(ids, [Some(engagement.weapon), engagement.reply()], loser));
        for role in (0..2).filter(|&role| ends[role].hp > 0) {
            self.survive(ids[role], ends[role], ids[1 - role], loser.is_some());
        }
        let attacker = self.board.piece_mut(ids[0]);
        (attacker.moves, attacker.attacks_left) = (0, attacker.attacks_left - 1);
        attacker.statuses.set(Status::Uncovered, true);
        if let Some(loser) = loser {
            self.bury(ids[loser]);
            if let Some(form) = corpse {
                self.arrive(form, self.board.piece(ids[1 - loser]).side, self.board.piece(ids[loser]).cell);
            }
        }
        (self.advancing, self.board.is_played) = (ids.map(Some), true);
        self.review_advancing();
        Ok(())
    }

    fn fighters(&self, unit: Hex, target: Hex, weapon: usize) -> Result<[PieceId; 2], Error> {
        let (board, ids) = (&self.board, [self.actor(unit)?, self.board.find_active(target)?]);
        let count = board.unit(ids[0]).weapons.len();
        if !board.tables.are_enemies(board.piece(ids[0]).side, board.piece(ids[1]).side) {
            Err(Error::NotEnemies { attacker: unit, defender: target })
        } else if unit.distance(target) != 1 {
            Err(Error::NotAdjacent { from: unit, target })
        } else if board.piece(ids[0]).attacks_left < 1 {
            Err(Error::NoAttackLeft { unit })
        } else if weapon >= count {
            Err(Error::NoSuchWeapon { unit, weapon, count })
        } else {
            Ok(ids)
        }
    }

    pub(super) fn weapon_table(
        &self,
        unit: Hex,
        target: Hex,
        weapon: usize,
    ) -> Result<(WeaponTable, [FighterStart; 2]), Error> {
        let [attacker, defender] = self.fighters(unit, target, weapon)?.map(|id| UnitRef::new(&self.board, id));
        let starts =
            [FighterStart::new(&attacker, defender.unit.level), FighterStart::new(&defender, attacker.unit.level)];
        let fighters = [UnitRef { weapon: Some(weapon), ..attacker }, defender];
        let weapon_table = WeaponTable::new(RuleContext::new(&self.board, 0), fighters, |_, _| {});
        if attacker.unit.weapons[weapon].attacks && weapon_table.is_allowed(starts.map(|start| start.hp)) {
            Ok((weapon_table, starts))
        } else {
            Err(Error::WeaponUnusable { unit, weapon })
        }
    }

    fn survive(&mut self, id: PieceId, end: Aftermath, opponent: PieceId, kills: bool) {
        let board = &mut self.board;
        let gain = experience_from(board.unit(opponent).level)[usize::from(kills)];
        let fed = i32::from(kills && board.facts(id).feeds && board.piece(opponent).is_food());
        let grown = |hp: i32| (hp + fed).min(*HIT_POINTS.end());
        let before = *board.piece(id);
        let experience = (before.experience + gain).min(MAX_EXPERIENCE);
        let mut piece = Piece { hp: grown(end.hp), max_hp: grown(before.max_hp), experience, ..before };
        piece.statuses.set(Status::Slowed, end.slowed);
        piece.statuses.set(Status::Poisoned, end.poisoned);
        piece.statuses.set(Status::Petrified, end.petrified);
        piece.statuses.set(Status::Resting, false);
        if end.petrified {
            board.replace(id, piece);
        } else {
            *board.piece_mut(id) = piece;
        }
    }

    /// What the fighter in the role `loser` rises as, if it does.
    fn corpse(&self, ids: [PieceId; 2], weapons: [Option<usize>; 2], loser: usize) -> Option<FormId> {
        let (board, tables) = (&self.board, &self.board.tables);
        let fighters = [0, 1].map(|role| UnitRef { weapon: weapons[role], ..UnitRef::new(board, ids[role]) });
        let (context, killer) = (RuleContext::new(board, 0).with_fighters(&fighters), &fighters[1 - loser]);
        if !board.can_rise(ids[loser]) || !has_plague(context, 1 - loser) || self.is_full() {
            return None;
        }
        let mut listed = tables.setup.corpses.iter().zip(tables.forms.corpses.clone());
        let fitting = listed.find(|(corpse, _)| context.holds(&corpse.condition, &fighters[loser], Some(killer)));
        let own = killer.piece.form;
        Some(fitting.map_or(tables.forms.copies[own as usize].unwrap_or(own), |(_, form)| form))
    }
}
