//! Plays a sequence move by move. Every sequence that is shown has passed through here.

use super::answer::{Attack, AttackOdds, Kill, Proof};
use super::siege::Siege;
use super::target::{Assault, Cost, Plight, Target};
use crate::fight::{Exchange, experience_from};
use crate::grid::Cell;
use crate::paths::Walk;
use crate::reach::check_move;
use crate::scene::{PieceId, Scene};
use crate::stage::{Actor, Stage};
use crate::{Distribution, Error, Hex, Move};

const MAX_ATTACKS: usize = 6;

/// The target's state, a bit for each earlier attack whose unit is dead or petrified, and the chance of both.
type Branch = (Plight, u8, f64);

struct Replay<'a> {
    siege: &'a Siege,
    /// The siege's scene, after the moves so far.
    scene: Scene,
    target: Target<'a>,
    /// The piece of each attack, with the index of its turn.
    attackers: Vec<(PieceId, usize)>,
    turn: usize,
    /// Whether a rule may notice that an attacker without an aura is gone.
    watchful: bool,
    branches: Vec<Branch>,
    exchange: Exchange,
}

/// The odds of a sequence, with nothing claimed about other sequences and no warnings yet.
pub(super) fn replay(siege: &Siege, attacks: &[Attack]) -> Result<Kill, Error> {
    let mut replay = Replay::new(siege, attacks)?;
    let odds = (0..attacks.len()).map(|index| replay.attack(index, &attacks[index..])).collect::<Result<_, _>>()?;
    let hp = Distribution::new(replay.branches.iter().map(|branch| (branch.0.hp, branch.2)));
    Ok(Kill {
        target: siege.scene.world.grid.hex(siege.centre),
        this_turn: siege.timeline.is_this_turn(),
        chance: hp.death(),
        expected_damage: f64::from(replay.target.start().hp) - hp.mean(),
        attacks: odds,
        hp,
        proof: Proof::Feasible,
        bound: 1.0,
        warnings: Vec::new(),
    })
}

impl<'a> Replay<'a> {
    fn new(siege: &'a Siege, attacks: &[Attack]) -> Result<Self, Error> {
        if attacks.len() > MAX_ATTACKS {
            return Err(Error::TooManyAttacks { count: attacks.len(), max: MAX_ATTACKS });
        }
        let scene = &siege.scene;
        let attackers: Vec<_> = attacks.iter().map(|attack| find_attacker(siege, attack)).collect::<Result<_, _>>()?;
        let target =
            Target::new(siege, attackers.iter().map(|&(id, _)| experience_from(scene.unit(id).level)[1]).sum());
        let watchful = target.looks_around()
            || attackers.iter().any(|&(id, _)| scene.facts(id).flanks)
            || scene
                .ids()
                .map(|id| scene.facts(id))
                .any(|facts| facts.counts_neighbours || facts.flanks && facts.is_influential());
        let branches = vec![(target.start(), 0, 1.0)];
        Ok(Self {
            siege,
            scene: scene.clone(),
            target,
            attackers,
            turn: 0,
            watchful,
            branches,
            exchange: Exchange::default(),
        })
    }

    /// Plays the first of `attacks`, which is number `index` of the sequence.
    fn attack(&mut self, index: usize, attacks: &[Attack]) -> Result<AttackOdds, Error> {
        let (mut attack, id) = (attacks[0].clone(), self.attackers[index].0);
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
        let unusable = Error::WeaponUnusable { unit: attack.unit, weapon: attack.weapon };
        let Cost { risk, loss } = self.fight(index, attack.weapon).ok_or(unusable)?;
        let piece = self.scene.piece_mut(id);
        (piece.moves, piece.attacks_left) = (0, 0);
        let chance = self.branches.iter().filter(|branch| branch.0.hp == 0).fold(0.0, |sum, branch| sum + branch.2);
        Ok(AttackOdds { attack, chance: f64::min(chance, 1.0), risk: risk.min(1.0), expected_loss: loss })
    }

    fn walk(&mut self, id: PieceId, to: Hex) -> Result<(), Error> {
        let (piece, timeline) = (*self.scene.piece(id), &self.siege.timeline);
        let turn = timeline.turn_of(piece.side).filter(|&turn| turn >= self.turn);
        self.turn = turn.ok_or(Error::OutOfTurn { unit: self.siege.scene.hex_of(id) })?;
        let (cell, moves_left) = check_move(&self.scene, id, to, piece.moves, timeline.turns[self.turn].turns)?;
        self.scene.play(id, cell, moves_left);
        Ok(())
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

    /// None if the weapon may not be used.
    fn fight(&mut self, index: usize, weapon: usize) -> Option<Cost> {
        let is_missed = self.watchful || self.scene.facts(self.attackers[index].0).is_influential();
        let mut assaults: Vec<(u8, Assault)> = Vec::new();
        let (mut cost, mut after) = (Cost::default(), Vec::new());
        for (before, lost, chance) in std::mem::take(&mut self.branches) {
            if assaults.iter().all(|known| known.0 != lost) {
                assaults.push((lost, self.assault(index, weapon, lost)?));
            }
            let assault = &assaults.iter().find(|known| known.0 == lost)?.1;
            let mut result = |plight: Plight, falls: bool, share: f64| {
                let lost = if plight.hp == 0 { 0 } else { lost | u8::from(falls && is_missed) << index };
                after.push((plight, lost, chance * share));
            };
            cost.add(self.target.suffer(&mut self.exchange, assault, before, &mut result), chance);
        }
        after.sort_by_key(|branch| (branch.0, branch.1));
        let merged = after.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        self.branches = merged.map(|same| (same[0].0, same[0].1, same.iter().map(|branch| branch.2).sum())).collect();
        Some(cost)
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
