//! Plays a sequence move by move. Every sequence that is shown has passed through here.

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};

use super::MAX_ATTACKS;
use super::ailments::ailments;
use super::answer::{Attack, AttackOdds, Kill, Proof};
use super::approaches::Approaches;
use super::fight_cache::{FightCache, Outcome};
use super::profile::{AttackProfile, Cost};
use super::target::{Target, TargetClass};
use crate::conditions::{RuleContext, UnitRef};
use crate::facts::lends_plague;
use crate::fight::{experience_from, toss_up};
use crate::grid::Cell;
use crate::limits::{Clock, Stopped};
use crate::paths::Walk;
use crate::reach::check_move;
use crate::state::{BoardState, PieceId};
use crate::warning::distinct;
use crate::{Condition, Distribution, Error, Hex, Move, Note, Source, Topic, Warning};

/// One case of the sequence so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    class: TargetClass,
    /// A bit for each earlier attack whose unit is dead or petrified.
    lost: u8,
}

/// For each case, the chances of the target's hit points.
type Branches = BTreeMap<Branch, Vec<(i32, f64)>>;

struct Replay<'a> {
    approaches: &'a Approaches,
    fight_cache: &'a FightCache,
    /// The board, after the moves so far.
    state: Cow<'a, BoardState>,
    target: Target<'a>,
    /// The piece of each attack, with the index of its turn.
    attackers: Vec<(PieceId, usize)>,
    turn: usize,
    /// Whether a rule may notice that an attacker without an aura is gone.
    notices_losses: bool,
    dead: f64,
    branches: Branches,
    /// The attackers so far that may be dead.
    maybe_dead: Vec<PieceId>,
    /// Those of them that plague may have raised.
    maybe_risen: Vec<PieceId>,
    is_toss_up: bool,
    warnings: Vec<Warning>,
}

/// The odds of a sequence, with nothing claimed about other sequences. `noted` are the pieces that have notes.
pub(super) fn replay(
    approaches: &Approaches,
    fight_cache: &FightCache,
    noted: &[PieceId],
    attacks: &[Attack],
) -> Result<Kill, Error> {
    let mut replay = Replay::new(approaches, fight_cache, attacks)?;
    let odds = (0..attacks.len()).map(|index| replay.attack(index, &attacks[index..])).collect::<Result<_, _>>()?;
    let death = (replay.dead > 0.0).then_some((0, replay.dead.min(1.0)));
    let hp = Distribution::new(replay.branches.into_values().flatten().chain(death));
    let (target, mut warnings) = (approaches.state.tables.grid.hex(approaches.centre), approaches.warnings(noted));
    warnings.extend(replay.warnings);
    if replay.is_toss_up {
        warnings.push(Warning { source: Source::Unit(target), note: toss_up() });
    }
    let [poison, slow] = ailments(approaches, fight_cache);
    Ok(Kill {
        poison,
        slow,
        target,
        this_turn: approaches.turn_order.is_this_turn(),
        chance: hp.death(),
        expected_damage: f64::from(replay.target.first_hp(0)) - hp.mean(),
        attacks: odds,
        way: None,
        hp,
        proof: Proof::Feasible,
        bound: 1.0,
        warnings: distinct(warnings),
    })
}

impl<'a> Replay<'a> {
    fn new(approaches: &'a Approaches, fight_cache: &'a FightCache, attacks: &[Attack]) -> Result<Self, Error> {
        if attacks.len() > MAX_ATTACKS {
            return Err(Error::TooManyAttacks { count: attacks.len(), max: MAX_ATTACKS });
        }
        let state = &approaches.state;
        let attackers: Vec<_> =
            attacks.iter().map(|attack| find_attacker(approaches, attack)).collect::<Result<_, _>>()?;
        let experience = attackers.iter().map(|&(id, _)| experience_from(state.unit(id).level)[1]).sum();
        let target = Target::new(approaches, Some(experience));
        let notices_losses = attacks.len() > 1
            && (approaches.condition_radius() > 0
                || attackers.iter().any(|&(id, _)| state.facts(id).flanks)
                || target.forms().any(|form| form.facts.flanks)
                || state.ids().any(|id| state.facts(id).flanks && state.facts(id).is_influential()));
        let (class, hp) = target.start();
        Ok(Self {
            approaches,
            fight_cache,
            state: Cow::Borrowed(state),
            target,
            attackers,
            turn: 0,
            notices_losses,
            dead: 0.0,
            branches: Branches::from([(Branch { class, lost: 0 }, vec![(hp, 1.0)])]),
            maybe_dead: Vec::new(),
            maybe_risen: Vec::new(),
            is_toss_up: false,
            warnings: Vec::new(),
        })
    }

    /// Plays the first of `attacks`, which is number `index` of the sequence.
    fn attack(&mut self, index: usize, attacks: &[Attack]) -> Result<AttackOdds, Error> {
        let mut attack = attacks[0].clone();
        let (id, _) = self.attackers[index];
        self.promote();
        if attack.step_aside.is_none() {
            attack.step_aside = self.make_room(id, attacks);
        }
        if let Some(step) = attack.step_aside {
            self.walk(self.state.find_active(step.from)?, step.to)?;
        }
        if self.state.piece(id).attacks_left == 0 {
            return Err(Error::NoAttackLeft { unit: attack.unit });
        }
        self.walk(id, attack.from)?;
        let Cost { risk, loss } = self.fight(index, &attack)?;
        if risk > 0.0 {
            self.maybe_dead.push(id);
            if self.may_rise(id) {
                self.maybe_risen.push(id);
            }
        }
        let piece = self.state.to_mut().piece_mut(id);
        (piece.moves, piece.attacks_left) = (0, 0);
        Ok(AttackOdds { attack, chance: self.dead.min(1.0), risk: risk.min(1.0), expected_loss: loss })
    }

    fn walk(&mut self, id: PieceId, to: Hex) -> Result<(), Error> {
        let (piece, turn_order) = (*self.state.piece(id), &self.approaches.turn_order);
        let turn = turn_order.turn_of(piece.side).filter(|&turn| turn >= self.turn);
        self.turn = turn.ok_or(Error::OutOfTurn { unit: self.approaches.state.hex_of(id) })?;
        let check = |state: &BoardState| check_move(state, id, to, piece.moves, turn_order.turns[self.turn].turns);
        let (cell, moves_left) = check(&self.state)?;
        if matches!(self.worst_state(), Cow::Owned(worst) if check(&worst).is_err()) {
            let note = Note::new(Topic::Sequence, "way to its hex", "an earlier fight can close it, so move first");
            self.warnings.push(Warning { source: Source::Unit(self.approaches.state.hex_of(id)), note });
        }
        self.state.to_mut().play(id, cell, moves_left);
        Ok(())
    }

    /// The board state if the fights so far have hindered moves all they can: the target has gained a zone of control
    /// with a level, its plague has raised the dead, and those who help others along are gone.
    fn worst_state(&self) -> Cow<'_, BoardState> {
        let (mut worst, centre) = (Cow::Borrowed(&*self.state), self.approaches.centre);
        let form = |key: &Branch| self.target.forms().nth(key.class.form);
        let Some(first) = self.target.forms().next() else { return worst };
        if !first.unit.zone_of_control && self.branches.keys().filter_map(form).any(|it| it.unit.zone_of_control) {
            worst.to_mut().exert_control(first.piece.side, centre);
        }
        for &id in &self.maybe_dead {
            if self.maybe_risen.contains(&id) {
                worst.to_mut().piece_mut(id).side = first.piece.side;
                if self.may_corpse_control() {
                    worst.to_mut().exert_control(first.piece.side, self.state.piece(id).cell);
                }
            } else if self.state.facts(id).shares_movement() {
                worst.to_mut().lift(id);
            }
        }
        worst
    }

    /// Whether an attacker may rise if it dies where it stands: by the target's own plague, or by one that a fighter or
    /// a fighter's neighbour lends. An earlier corpse may be such a neighbour.
    fn may_rise(&self, id: PieceId) -> bool {
        let (state, tables) = (&self.state, &self.state.tables);
        let near = [self.approaches.centre, state.piece(id).cell].into_iter().flat_map(|cell| tables.grid.around(cell));
        let is_lent = near.filter_map(|cell| state.occupant(cell)).any(|near| state.facts(near).lends_plague);
        let corpse_lends = || tables.setup.corpses.iter().any(|corpse| lends_plague(&corpse.unit));
        state.can_rise(id)
            && (is_lent
                || self.target.forms().any(|form| form.facts.plagues)
                || !self.maybe_risen.is_empty() && corpse_lends())
    }

    /// Whether the target's victim may rise with a zone of control. Where no listed corpse fits, it rises as a copy.
    fn may_corpse_control(&self) -> bool {
        let corpses = &self.state.tables.setup.corpses;
        let may_be_copy = corpses.iter().all(|corpse| corpse.condition != Condition::Always);
        corpses.iter().any(|corpse| corpse.unit.zone_of_control)
            || may_be_copy && self.target.forms().any(|form| form.unit.zone_of_control)
    }

    /// A move that frees the hex of the first attack: to where its holder will attack from, or else out of the way.
    fn make_room(&self, attacker: PieceId, attacks: &[Attack]) -> Option<Move> {
        let (state, from, turn_order) = (&self.state, attacks[0].from, &self.approaches.turn_order);
        let holder = state.find_active(from).ok().filter(|&holder| holder != attacker)?;
        let turns = turn_order.turns[turn_order.turn_of(state.piece(holder).side)?].turns;
        let own_slot =
            attacks.iter().find(|attack| attack.unit == self.approaches.state.hex_of(holder)).map(|attack| attack.from);
        Walk::new(state, holder, state.piece(holder).moves, turns).run(|steps| {
            let free = steps.iter().filter(|step| state.occupant(step.cell).is_none());
            let best = free.min_by_key(|step| {
                let to = state.tables.grid.hex(step.cell);
                let wanted = attacks.iter().any(|attack| attack.from == to);
                (Some(to) != own_slot, wanted, self.approaches.ring.contains(&step.cell), -step.moves_left, step.cell)
            });
            best.map(|step| Move { from, to: state.tables.grid.hex(step.cell) })
        })
    }

    fn fight(&mut self, index: usize, attack: &Attack) -> Result<Cost, Error> {
        let (mut profiles, mut cost) = (BTreeMap::new(), Cost::default());
        let before = std::mem::take(&mut self.branches);
        for lost in before.keys().map(|key| key.lost).chain([0]) {
            let unusable = Error::WeaponUnusable { unit: attack.unit, weapon: attack.weapon };
            if let Entry::Vacant(entry) = profiles.entry(lost) {
                entry.insert(self.profile(index, attack.weapon, lost).ok_or(unusable)?);
            }
        }
        let (id, _) = self.attackers[index];
        let is_missed = self.notices_losses || self.state.facts(id).is_influential();
        let too_large = Error::FightTooLarge { target: self.state.tables.grid.hex(self.approaches.centre) };
        for (key, hps) in before {
            let branch_cost = self.apply(key, &hps, &profiles[&key.lost], u8::from(is_missed) << index);
            cost.add(branch_cost.map_err(|Stopped| too_large.clone())?, 1.0);
        }
        for hps in self.branches.values_mut() {
            *hps = Distribution::new(hps.drain(..)).0;
        }
        Ok(cost)
    }

    /// Adds the branches that a profile makes of one. `loss` is the bit that marks the loss of the attacker.
    fn apply(&mut self, key: Branch, hps: &[(i32, f64)], profile: &AttackProfile, loss: u8) -> Result<Cost, Stopped> {
        let Branch { class, lost } = key;
        let mut cost = Cost::default();
        if class.petrified {
            self.branches.entry(key).or_default().extend(hps);
            return Ok(cost);
        }
        let transition_key = self.target.transition_key(class, profile);
        let results_by_hp = self.fight_cache.results_by_hp(&transition_key.fight_key)?;
        let mut outcomes: [Vec<(i32, f64)>; Outcome::COUNT] = Default::default();
        for &(hp, chance) in hps {
            let result = self.fight_cache.result(&results_by_hp, transition_key.healed(hp), Clock::UNLIMITED)?;
            self.dead += chance * result.death;
            self.is_toss_up |= result.is_toss_up;
            cost.add(result.cost, chance);
            for survival in result.survivals.iter().map(|survival| transition_key.concluded(survival)) {
                outcomes[survival.outcome.index()].push((survival.hp, chance * survival.chance));
            }
        }
        for (outcome, hps) in Outcome::all().zip(outcomes).filter(|(_, hps)| !hps.is_empty()) {
            let lost = lost | if outcome.has(Outcome::LOSES_ATTACKER) { loss } else { 0 };
            self.branches
                .entry(Branch { class: self.target.after(class, profile, outcome), lost })
                .or_default()
                .extend(hps);
        }
        Ok(cost)
    }

    /// Carries out the level-ups that have been earned.
    fn promote(&mut self) {
        while let Some(&key) = self.branches.keys().find(|key| self.target.promotions(key.class).len() > 0) {
            let promotions = self.target.promotions(key.class);
            let chance: f64 = self.branches.remove(&key).into_iter().flatten().map(|(_, chance)| chance).sum();
            let share = chance / promotions.len() as f64;
            for (class, hp) in promotions {
                self.branches.entry(Branch { class, ..key }).or_default().push((hp, share));
            }
        }
    }

    fn profile(&self, index: usize, weapon: usize, lost: u8) -> Option<AttackProfile> {
        let (id, turn) = self.attackers[index];
        let is_lost = |id| {
            self.attackers[..index].iter().enumerate().any(|(bit, &(earlier, _))| earlier == id && lost >> bit & 1 == 1)
        };
        let oracle = |cell: Cell, _| self.state.occupant(cell).filter(|&id| !is_lost(id));
        let context = RuleContext::new(&self.state, self.approaches.turn_order.turns[turn].turns).with_oracle(&oracle);
        self.target.profile(context, UnitRef { weapon: Some(weapon), ..UnitRef::new(&self.state, id) }, turn)
    }
}

/// The piece that makes an attack and the index of its turn, after the checks that need no move.
fn find_attacker(approaches: &Approaches, attack: &Attack) -> Result<(PieceId, usize), Error> {
    let (state, Attack { unit, from, weapon, .. }) = (&approaches.state, attack.clone());
    let (id, target) = (state.find_active(unit)?, state.tables.grid.hex(approaches.centre));
    let (side, count) = (state.piece(id).side, state.unit(id).weapons.len());
    if !state.tables.are_enemies(side, state.piece(state.find(target)?).side) {
        return Err(Error::NotEnemies { attacker: unit, defender: target });
    }
    if from.distance(target) != 1 {
        return Err(Error::NotAdjacent { from, target });
    }
    if weapon >= count {
        return Err(Error::NoSuchWeapon { unit, weapon, count });
    }
    let turn = approaches.turn_order.turn_of(side).ok_or(Error::OutOfTurn { unit })?;
    if !approaches.is_near(id) {
        return Err(Error::CannotEngage { unit, target });
    }
    Ok((id, turn))
}
