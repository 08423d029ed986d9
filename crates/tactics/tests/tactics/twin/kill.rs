//! Every sequence of attacks on the first unit of a setup, with every move that makes room.

use std::collections::BTreeMap;
use std::rc::Rc;

use warcouncil_tactics::*;

use super::fight::{Field, chance, experience, mean_hp};
use super::reach::reach;
use super::{are_enemies, has};

/// The target between two fights, and the attackers that it has killed or petrified.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Fate {
    hp: i32,
    /// The advancement that it took at each level-up.
    career: Vec<usize>,
    experience: i32,
    fed: i32,
    /// Slowed, poisoned, petrified.
    marks: [bool; 3],
    lost: Vec<usize>,
}

/// The chance to kill, the damage, the attackers' deaths and their loss of hit points.
pub type Figures = [f64; 4];

/// A game part of the way through a sequence.
#[derive(Clone)]
pub struct Game {
    setup: Setup,
    /// The position before any move, which decides who is healed.
    first: Rc<Setup>,
    moved: Vec<bool>,
    /// The sides that still get to attack, and the turns that have passed.
    waiting: Vec<SideId>,
    turns: usize,
    first_hp: i32,
    fates: Vec<(Fate, f64)>,
    cost: [f64; 2],
}

fn skips(setup: &Setup, side: SideId) -> bool {
    setup.sides[usize::from(side.0) - 1].skips_turns
}

/// What the start of a side's turn does to a unit's health.
fn heal(setup: &Setup, side: SideId, unit: &mut Unit) {
    if skips(setup, side) {
        return;
    }
    let own_turn = unit.side == side;
    let blights = |it: &Unit| it.side == side && it.at.distance(unit.at) == 1 && has(it, "blight");
    let harm = if are_enemies(setup, side, unit.side) && setup.units.iter().any(blights) { 3 } else { 0 };
    let near = setup.units.iter().filter(|it| it.at.distance(unit.at) == 1 && !are_enemies(setup, it.side, unit.side));
    let mut cares: Vec<(i32, bool)> = Vec::new();
    let mut is_tended = false;
    for (healer, (name, amount)) in near.flat_map(|it| [("heals+4", 4), ("cures", 8)].map(|kind| (it, kind))) {
        is_tended |= has(healer, name);
        if has(healer, name) && healer.side == side {
            cares.push((amount, name == "cures"));
        }
    }
    if own_turn && (has(unit, "regenerates") || setup.board.terrain(unit.at).unwrap().village) {
        cares.push((8, true));
    }
    let mut change = if own_turn && unit.is(Status::Resting) { 2 } else { 0 };
    if !unit.is(Status::Poisoned) {
        change += cares.iter().map(|care| care.0).max().unwrap_or(0) - harm;
    } else if cares.iter().any(|care| care.1) {
        unit.statuses.set(Status::Poisoned, false);
    } else if own_turn && !is_tended {
        change -= 8;
    }
    unit.hp = (unit.hp + change).clamp(1, unit.max_hp);
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let (target, count) = (&setup.units[0], setup.sides.len() as u8);
        let threatens = |&side: &SideId| {
            are_enemies(setup, target.side, side) && !skips(setup, side) && setup.units.iter().any(|it| it.side == side)
        };
        let coming = (0..count - 1).map(|step| SideId((setup.to_move.0 + step) % count + 1));
        let waiting = match are_enemies(setup, target.side, setup.to_move) {
            true => vec![setup.to_move],
            false => coming
                .skip_while(|side| !threatens(side))
                .take_while(|&side| side != target.side)
                .filter(threatens)
                .collect(),
        };
        let marks = [target.is(Status::Slowed), target.is(Status::Poisoned), false];
        let fate =
            Fate { hp: target.hp, career: Vec::new(), experience: target.experience, fed: 0, marks, lost: Vec::new() };
        let (first, moved, fates) = (Rc::new(setup.clone()), vec![false; setup.units.len()], vec![(fate, 1.0)]);
        let mut game =
            Self { setup: setup.clone(), first, moved, waiting, turns: 0, first_hp: 0, fates, cost: [0.0; 2] };
        if let Some(&side) = game.waiting.first() {
            game.wait_for(side);
        }
        Self { first_hp: game.fates[0].0.hp, ..game }
    }

    pub fn figures(&self) -> Figures {
        let dead = self.fates.iter().filter(|it| it.0.hp == 0).map(|it| it.1).sum();
        let hp: f64 = self.fates.iter().map(|it| it.1 * f64::from(it.0.hp)).sum();
        [dead, f64::from(self.first_hp) - hp, self.cost[0], self.cost[1]]
    }

    /// Makes an attack, or panics if it is not allowed.
    pub fn play(&self, attack: &Attack) -> Self {
        let mut game = self.clone();
        if let Some(Move { from, to }) = attack.step_aside {
            game = game.walk(self.setup.units.iter().position(|unit| unit.at == from).unwrap(), to).unwrap();
        }
        let index = self.first.units.iter().position(|unit| unit.at == attack.unit).unwrap();
        assert_eq!(attack.from.distance(self.setup.units[0].at), 1);
        game.walk(index, attack.from).unwrap().attack(index, attack.weapon).unwrap()
    }

    /// The figures of every sequence that goes on from here.
    pub fn list(&self, found: &mut Vec<Figures>) {
        found.push(self.figures());
        for (index, unit) in self.setup.units.iter().enumerate().filter(|(_, unit)| self.waiting.contains(&unit.side)) {
            for from in self.setup.units[0].at.neighbours() {
                for game in self.with_room(index, from).iter().filter_map(|game| game.walk(index, from)) {
                    for next in (0..unit.weapons.len()).filter_map(|weapon| game.attack(index, weapon)) {
                        next.list(found);
                    }
                }
            }
        }
    }

    fn with_room(&self, attacker: usize, from: Hex) -> Vec<Self> {
        match self.setup.units.iter().position(|unit| unit.at == from).filter(|&holder| holder != attacker) {
            None => vec![self.clone()],
            Some(holder) => {
                self.setup.board.hexes().filter(|&to| to != from).filter_map(|to| self.walk(holder, to)).collect()
            }
        }
    }

    /// Each unit moves once, in its side's turn.
    fn walk(&self, index: usize, to: Hex) -> Option<Self> {
        let unit = &self.setup.units[index];
        let turn = self.waiting.iter().position(|&side| side == unit.side)?;
        if unit.at != to && (self.moved[index] || self.setup.units.iter().any(|other| other.at == to)) {
            return None;
        }
        let mut game = self.clone();
        game.waiting.drain(..turn);
        game.wait_for(unit.side);
        reach(&game.setup, &game.setup.units[index]).get(&to)?;
        (game.setup.units[index].at, game.moved[index]) = (to, true);
        Some(game)
    }

    fn wait_for(&mut self, side: SideId) {
        while self.setup.to_move != side {
            let ended = self.setup.to_move;
            let begun = SideId(ended.0 % self.setup.sides.len() as u8 + 1);
            (self.setup.to_move, self.turns) = (begun, self.turns + usize::from(begun.0 == 1));
            let refills = !self.first.opening_turn || self.turns > 0;
            let pass = |unit: &mut Unit| {
                heal(&self.first, begun, unit);
                unit.statuses
                    .set(Status::Slowed, unit.is(Status::Slowed) && (unit.side != ended || skips(&self.first, ended)));
                if unit.side == begun && refills {
                    (unit.moves, unit.attacks_left) = (unit.max_moves, 1);
                }
            };
            for unit in &mut self.setup.units[1..] {
                pass(unit);
            }
            for (fate, _) in self.fates.iter_mut().filter(|(fate, _)| fate.hp > 0 && !fate.marks[2]) {
                let mut target = fate.unit(&self.first.units[0]);
                pass(&mut target);
                (fate.hp, fate.marks) = (target.hp, [target.is(Status::Slowed), target.is(Status::Poisoned), false]);
            }
        }
    }

    fn attack(&self, index: usize, weapon: usize) -> Option<Self> {
        let attacker = Some(&self.setup.units[index]).filter(|unit| unit.attacks_left > 0)?;
        let (mut game, mut fates) = (self.clone(), BTreeMap::new());
        game.setup.units[index].attacks_left = 0;
        for (fate, before) in self.fates.iter().flat_map(|(fate, chance)| fate.advanced(&self.first.units[0], *chance))
        {
            if fate.hp == 0 || fate.marks[2] {
                *fates.entry(fate).or_default() += before;
                continue;
            }
            let target = fate.unit(&self.first.units[0]);
            let others = (1..self.moved.len()).filter(|other| *other != index && !fate.lost.contains(other));
            let others = others.map(|other| &self.setup.units[other]).collect();
            let (_, ends) =
                Field { setup: &self.setup, turns: self.turns, fighters: [attacker, &target], others }.fight(weapon);
            game.cost[0] += before * chance(&ends, |end| end[0].hp == 0);
            game.cost[1] += before * (f64::from(attacker.hp) - mean_hp(&ends, 0));
            for ([theirs, own], chance) in ends {
                let mut fate = Fate { hp: own.hp, marks: [own.slowed, own.poisoned, own.petrified], ..fate.clone() };
                let feeds = i32::from(theirs.hp == 0 && has(&target, "feeding"));
                (fate.hp, fate.fed) = (fate.hp + feeds, fate.fed + feeds);
                fate.experience += experience(attacker, theirs.hp == 0);
                if theirs.hp == 0 || theirs.petrified {
                    fate.lost.push(index);
                }
                *fates.entry(fate).or_default() += before * chance;
            }
        }
        Some(Self { fates: fates.into_iter().collect(), ..game })
    }
}

impl Fate {
    fn unit(&self, first: &Unit) -> Unit {
        let mut unit = self.career.iter().fold(first, |unit, &choice| &unit.advancements[choice]).clone();
        (unit.hp, unit.max_hp, unit.experience) = (self.hp, unit.max_hp + self.fed, self.experience);
        unit.statuses.set(Status::Slowed, self.marks[0]);
        unit.statuses.set(Status::Poisoned, self.marks[1]);
        unit
    }

    /// After the level-ups that it has earned, with the chances of each.
    fn advanced(&self, first: &Unit, chance: f64) -> Vec<(Self, f64)> {
        let unit = self.unit(first);
        if self.hp == 0 || self.marks[2] || self.experience < unit.max_experience || unit.advancements.is_empty() {
            return vec![(self.clone(), chance)];
        }
        let advance = |(choice, next): (usize, &Unit)| {
            let (career, experience) = ([&self.career[..], &[choice]].concat(), self.experience - unit.max_experience);
            let fate = Self { hp: next.max_hp + self.fed, career, experience, marks: [false; 3], ..self.clone() };
            fate.advanced(first, chance / unit.advancements.len() as f64)
        };
        unit.advancements.iter().enumerate().flat_map(advance).collect()
    }
}
