//! Plays a sequence move by move. Every sequence that is shown has passed through here.

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};

use super::MAX_ATTACKS;
use super::answer::{Attack, AttackOdds, Kill, Proof};
use super::archive::{Archive, Outcome};
use super::assault::{Assault, Cost};
use super::siege::Siege;
use super::target::{Class, Target};
use crate::fight::{experience_from, toss_up};
use crate::grid::Cell;
use crate::limits::{Clock, Stopped};
use crate::paths::Walk;
use crate::reach::check_move;
use crate::scene::{PieceId, Scene};
use crate::stage::{Actor, Stage};
use crate::warning::distinct;
use crate::{Distribution, Error, Hex, Move, Note, Source, Status, Topic, Warning};

/// For each class of the target and each set of lost attackers, the chances of its hit points. The set has a bit for
/// each earlier attack whose unit is dead or petrified.
type Branches = BTreeMap<(Class, u8), Vec<(i32, f64)>>;

struct Replay<'a> {
    siege: &'a Siege,
    archive: &'a Archive,
    /// The siege's scene, after the moves so far.
    scene: Cow<'a, Scene>,
    target: Target<'a>,
    /// The piece of each attack, with the index of its turn.
    attackers: Vec<(PieceId, usize)>,
    turn: usize,
    /// Whether a rule may notice that an attacker without an aura is gone.
    watchful: bool,
    dead: f64,
    branches: Branches,
    /// The attackers so far that may be dead.
    mortals: Vec<PieceId>,
    is_toss_up: bool,
    warnings: Vec<Warning>,
}

/// The odds of a sequence, with nothing claimed about other sequences. `noted` are the pieces that have notes.
pub(super) fn replay(siege: &Siege, archive: &Archive, noted: &[PieceId], attacks: &[Attack]) -> Result<Kill, Error> {
    let mut replay = Replay::new(siege, archive, attacks)?;
    let odds = (0..attacks.len()).map(|index| replay.attack(index, &attacks[index..])).collect::<Result<_, _>>()?;
    let death = (replay.dead > 0.0).then_some((0, replay.dead.min(1.0)));
    let hp = Distribution::new(replay.branches.into_values().flatten().chain(death));
    let (target, mut warnings) = (siege.scene.world.grid.hex(siege.centre), siege.warnings(noted));
    warnings.extend(replay.warnings);
    warnings.extend(replay.is_toss_up.then(|| Warning { source: Source::Unit(target), note: toss_up() }));
    Ok(Kill {
        target,
        this_turn: siege.timeline.is_this_turn(),
        chance: hp.death(),
        expected_damage: f64::from(replay.target.first_hp(0)) - hp.mean(),
        attacks: odds,
        hp,
        proof: Proof::Feasible,
        bound: 1.0,
        warnings: distinct(warnings),
    })
}

impl<'a> Replay<'a> {
    fn new(siege: &'a Siege, archive: &'a Archive, attacks: &[Attack]) -> Result<Self, Error> {
        if attacks.len() > MAX_ATTACKS {
            return Err(Error::TooManyAttacks { count: attacks.len(), max: MAX_ATTACKS });
        }
        let scene = &siege.scene;
        let attackers: Vec<_> = attacks.iter().map(|attack| find_attacker(siege, attack)).collect::<Result<_, _>>()?;
        let experience = attackers.iter().map(|&(id, _)| experience_from(scene.unit(id).level)[1]).sum();
        let target = Target::new(siege, Some(experience));
        let watchful = attacks.len() > 1
            && (siege.gaze() > 0
                || attackers.iter().any(|&(id, _)| scene.facts(id).flanks)
                || target.forms().any(|form| form.facts.flanks)
                || scene.ids().any(|id| scene.facts(id).flanks && scene.facts(id).is_influential()));
        let (class, hp) = target.start();
        let (scene, branches) = (Cow::Borrowed(scene), Branches::from([((class, 0), vec![(hp, 1.0)])]));
        let (turn, dead, mortals, is_toss_up, warnings) = Default::default();
        Ok(Self {
            siege,
            archive,
            scene,
            target,
            attackers,
            turn,
            watchful,
            dead,
            branches,
            mortals,
            is_toss_up,
            warnings,
        })
    }

    /// Plays the first of `attacks`, which is number `index` of the sequence.
    fn attack(&mut self, index: usize, attacks: &[Attack]) -> Result<AttackOdds, Error> {
        let (mut attack, id) = (attacks[0].clone(), self.attackers[index].0);
        self.promote();
        if attack.step_aside.is_none() {
            attack.step_aside = self.make_room(id, attacks);
        }
        if let Some(step) = attack.step_aside {
            self.walk(self.scene.find_active(step.from)?, step.to)?;
        }
        if self.scene.piece(id).attacks_left == 0 {
            return Err(Error::NoAttackLeft { unit: attack.unit });
        }
        self.walk(id, attack.from)?;
        let Cost { risk, loss } = self.fight(index, &attack)?;
        self.mortals.extend((risk > 0.0).then_some(id));
        let piece = self.scene.to_mut().piece_mut(id);
        (piece.moves, piece.attacks_left) = (0, 0);
        Ok(AttackOdds { attack, chance: self.dead.min(1.0), risk: risk.min(1.0), expected_loss: loss })
    }

    fn walk(&mut self, id: PieceId, to: Hex) -> Result<(), Error> {
        let (piece, timeline) = (*self.scene.piece(id), &self.siege.timeline);
        let turn = timeline.turn_of(piece.side).filter(|&turn| turn >= self.turn);
        self.turn = turn.ok_or(Error::OutOfTurn { unit: self.siege.scene.hex_of(id) })?;
        let check = |scene: &Scene| check_move(scene, id, to, piece.moves, timeline.turns[self.turn].turns);
        let (cell, moves_left) = check(&self.scene)?;
        if matches!(self.worst_scene(), Cow::Owned(worst) if check(&worst).is_err()) {
            let note = Note::new(Topic::Sequence, "way to its hex", "an earlier fight can close it, so move first");
            self.warnings.push(Warning { source: Source::Unit(self.siege.scene.hex_of(id)), note });
        }
        self.scene.to_mut().play(id, cell, moves_left);
        Ok(())
    }

    /// The scene if the fights so far have hindered moves all they can: the target has gained a zone of control with a
    /// level, its plague has raised the dead, and those who help others along are gone.
    fn worst_scene(&self) -> Cow<'_, Scene> {
        let (mut worst, centre) = (Cow::Borrowed(&*self.scene), self.siege.centre);
        let form = |key: &(Class, u8)| self.target.forms().nth(key.0.form);
        let Some(first) = self.target.forms().next() else { return worst };
        if !first.unit.zone_of_control && self.branches.keys().filter_map(form).any(|it| it.unit.zone_of_control) {
            worst.to_mut().exert_control(first.piece.side, centre);
        }
        for &id in &self.mortals {
            let piece = self.scene.piece(id);
            let can_rise = !piece.is(Status::Unplagueable) && !self.scene.world.is_village(piece.cell);
            if can_rise && self.target.forms().any(|form| form.facts.plagues) {
                worst.to_mut().piece_mut(id).side = first.piece.side;
            } else if self.scene.facts(id).shares_way() {
                worst.to_mut().lift(id);
            }
        }
        worst
    }

    /// A move that frees the hex of the first attack: to where its holder will attack from, or else out of the way.
    fn make_room(&self, attacker: PieceId, attacks: &[Attack]) -> Option<Move> {
        let (scene, from, timeline) = (&self.scene, attacks[0].from, &self.siege.timeline);
        let holder = scene.find_active(from).ok().filter(|&holder| holder != attacker)?;
        let turns = timeline.turns[timeline.turn_of(scene.piece(holder).side)?].turns;
        let own_post =
            attacks.iter().find(|attack| attack.unit == self.siege.scene.hex_of(holder)).map(|attack| attack.from);
        Walk::new(scene, holder, scene.piece(holder).moves, turns).run(|steps| {
            let free = steps.iter().filter(|step| scene.occupant(step.cell).is_none());
            let best = free.min_by_key(|step| {
                let to = scene.world.grid.hex(step.cell);
                let wanted = attacks.iter().any(|attack| attack.from == to);
                (Some(to) != own_post, wanted, self.siege.ring.contains(&step.cell), -step.moves_left, step.cell)
            });
            best.map(|step| Move { from, to: scene.world.grid.hex(step.cell) })
        })
    }

    fn fight(&mut self, index: usize, attack: &Attack) -> Result<Cost, Error> {
        let (mut assaults, mut cost) = (BTreeMap::new(), Cost::default());
        let before = std::mem::take(&mut self.branches);
        for lost in before.keys().map(|key| key.1).chain([0]) {
            let unusable = Error::WeaponUnusable { unit: attack.unit, weapon: attack.weapon };
            if let Entry::Vacant(entry) = assaults.entry(lost) {
                entry.insert(self.assault(index, attack.weapon, lost).ok_or(unusable)?);
            }
        }
        let is_missed = self.watchful || self.scene.facts(self.attackers[index].0).is_influential();
        let too_large = Error::FightTooLarge { target: self.scene.world.grid.hex(self.siege.centre) };
        for (key, hps) in before {
            let suffered = self.suffer(key, &hps, &assaults[&key.1], u8::from(is_missed) << index);
            cost.add(suffered.map_err(|Stopped| too_large.clone())?, 1.0);
        }
        self.branches.values_mut().for_each(|hps| *hps = Distribution::new(hps.drain(..)).0);
        Ok(cost)
    }

    /// Adds the branches that an assault makes of one. `loss` is the bit that marks the loss of the attacker.
    fn suffer(&mut self, key: (Class, u8), hps: &[(i32, f64)], assault: &Assault, loss: u8) -> Result<Cost, Stopped> {
        let ((class, lost), mut cost) = (key, Cost::default());
        if class.petrified {
            self.branches.entry(key).or_default().extend(hps);
            return Ok(cost);
        }
        let meeting = self.target.meeting(class, assault);
        let record = self.archive.record(&meeting.bout)?;
        let mut outcomes: [Vec<(i32, f64)>; Outcome::COUNT] = Default::default();
        for &(hp, chance) in hps {
            let row = self.archive.row(&record, meeting.healed(hp), Clock::UNLIMITED)?;
            self.dead += chance * row.death;
            self.is_toss_up |= row.is_toss_up;
            cost.add(row.cost, chance);
            for ending in row.endings.iter().map(|ending| meeting.concluded(ending)) {
                outcomes[ending.outcome.index()].push((ending.hp, chance * ending.chance));
            }
        }
        for (outcome, hps) in Outcome::all().zip(outcomes).filter(|(_, hps)| !hps.is_empty()) {
            let lost = lost | if outcome.has(Outcome::FELLS) { loss } else { 0 };
            self.branches.entry((self.target.after(class, assault, outcome), lost)).or_default().extend(hps);
        }
        Ok(cost)
    }

    /// Carries out the level-ups that have been earned.
    fn promote(&mut self) {
        while let Some(&key) = self.branches.keys().find(|key| self.target.promotions(key.0).len() > 0) {
            let promotions = self.target.promotions(key.0);
            let chance: f64 = self.branches.remove(&key).into_iter().flatten().map(|(_, chance)| chance).sum();
            let share = chance / promotions.len() as f64;
            promotions.for_each(|(class, hp)| self.branches.entry((class, key.1)).or_default().push((hp, share)));
        }
    }

    fn assault(&self, index: usize, weapon: usize, lost: u8) -> Option<Assault> {
        let (id, turn) = self.attackers[index];
        let is_lost = |id| {
            self.attackers[..index].iter().enumerate().any(|(bit, earlier)| earlier.0 == id && lost >> bit & 1 == 1)
        };
        let crowd = |cell: Cell, _| self.scene.occupant(cell).filter(|&id| !is_lost(id));
        let stage = Stage::new(&self.scene, self.siege.timeline.turns[turn].turns).among(&crowd);
        self.target.assault(stage, Actor { weapon: Some(weapon), ..Actor::new(&self.scene, id) }, turn)
    }
}

/// The piece that makes an attack and the index of its turn, after the checks that need no move.
fn find_attacker(siege: &Siege, attack: &Attack) -> Result<(PieceId, usize), Error> {
    let (scene, Attack { unit, from, weapon, .. }) = (&siege.scene, attack.clone());
    let (id, target) = (scene.find_active(unit)?, scene.world.grid.hex(siege.centre));
    let (side, count) = (scene.piece(id).side, scene.unit(id).weapons.len());
    if !scene.world.are_enemies(side, scene.piece(scene.find(target)?).side) {
        return Err(Error::NotEnemies { attacker: unit, defender: target });
    }
    if from.distance(target) != 1 {
        return Err(Error::NotAdjacent { from, target });
    }
    if weapon >= count {
        return Err(Error::NoSuchWeapon { unit, weapon, count });
    }
    let turn = siege.timeline.turn_of(side).ok_or(Error::OutOfTurn { unit })?;
    if !siege.is_near(id) {
        return Err(Error::CannotEngage { unit, target });
    }
    Ok((id, turn))
}
