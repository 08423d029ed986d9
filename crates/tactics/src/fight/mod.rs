//! The exact odds of one fight.

pub(crate) mod answer;
mod arm;
mod duel;
mod exchange;
mod modifier;
mod outlook;

use std::cell::RefCell;

use smallvec::SmallVec;

use answer::{DamageSteps, Distribution, Fight, FightRequest, Fighter};
use arm::Arm;
use duel::Pairing;
pub(crate) use duel::{Body, Duel, experience_from};
pub(crate) use exchange::{End, Exchange, Marks};
pub(crate) use outlook::Outlook;
use outlook::{are_single_strikes, chance, is_better, levels_up, predicted_mark};

use crate::grid::Cell;
use crate::paths::Walk;
use crate::scene::PieceId;
use crate::stage::{Actor, Stage};
use crate::warning::Doubts;
use crate::{Error, Note, Source, Topic, View, Warning};

thread_local!(pub(crate) static EXCHANGE: RefCell<Exchange> = RefCell::default());

impl View {
    /// The odds of one fight. The defender picks its weapon as the game does.
    ///
    /// # Errors
    /// If the two cannot fight, or not from that hex or with that weapon.
    pub fn fight(&self, request: &FightRequest) -> Result<Fight, Error> {
        let encounter = Encounter::new(self, request)?;
        encounter.within_limits(|| encounter.best().and_then(|(from, weapon)| encounter.report(from, weapon)))
    }

    /// The same fight with each weapon that can attack, in the unit's order, from the hex that [`fight`](Self::fight) uses.
    ///
    /// # Errors
    /// As for [`fight`](Self::fight).
    pub fn compare_weapons(&self, request: &FightRequest) -> Result<Vec<Fight>, Error> {
        let encounter = Encounter::new(self, request)?;
        encounter.within_limits(|| {
            let (from, _) = encounter.best()?;
            Ok(encounter.weapons().filter_map(|weapon| encounter.report(from, weapon).ok()).collect())
        })
    }
}

/// The note on a defender whose weapons tie exactly but end differently.
pub(crate) fn toss_up() -> Note {
    Note::new(Topic::Combat, "choice of weapon", "two tie, and the game may pick either")
}

/// A request whose units have been found.
struct Encounter<'a> {
    view: &'a View,
    request: &'a FightRequest,
    stage: Stage<'a>,
    attacker: Actor<'a>,
    defender: Actor<'a>,
    bodies: [Body; 2],
}

impl<'a> Encounter<'a> {
    fn new(view: &'a View, request: &'a FightRequest) -> Result<Self, Error> {
        let scene = &view.scene;
        let attacker = Actor::new(scene, scene.find_active(request.attacker)?);
        let defender = Actor::new(scene, scene.find_active(request.defender)?);
        if !scene.world.are_enemies(attacker.piece.side, defender.piece.side) {
            return Err(Error::NotEnemies { attacker: request.attacker, defender: request.defender });
        }
        let count = attacker.unit.weapons.len();
        if let Some(weapon) = request.weapon.filter(|&weapon| weapon >= count) {
            return Err(Error::NoSuchWeapon { unit: request.attacker, weapon, count });
        }
        let stage = Stage::new(scene, usize::from(request.next_turn && attacker.piece.side <= view.to_move()));
        let bodies = [Body::new(&attacker, defender.unit.level), Body::new(&defender, attacker.unit.level)];
        Ok(Self { view, request, stage, attacker, defender, bodies })
    }

    /// The answer, unless the fights that it needs are too large to finish.
    fn within_limits<T>(&self, answer: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let answer = answer();
        EXCHANGE.with_borrow_mut(Exchange::take_work).ok_or(Error::FightTooLarge { target: self.request.defender })?;
        answer
    }

    fn weapons(&self) -> impl Iterator<Item = usize> {
        self.attacker.unit.weapons.iter().enumerate().filter(|(_, weapon)| weapon.attacks).map(|(index, _)| index)
    }

    /// The hex to attack from, if the request or the attacker's place settles it.
    fn fixed_cell(&self) -> Result<Option<Cell>, Error> {
        let (scene, request) = (self.stage.scene, self.request);
        let from = request.from.unwrap_or(request.attacker);
        let cell = scene.cell(from)?;
        if from.distance(request.defender) != 1 {
            return request.from.map_or(Ok(None), |from| Err(Error::NotAdjacent { from, target: request.defender }));
        }
        match scene.occupant(cell) {
            Some(id) if id != self.attacker.id => Err(Error::Occupied { at: from }),
            None if scene.is_shrouded(cell) => Err(Error::Shrouded { at: from }),
            _ => Ok(Some(cell)),
        }
    }

    fn cells_in_reach(&self) -> Result<Vec<Cell>, Error> {
        let (scene, id) = (self.stage.scene, self.attacker.id);
        let moves =
            if self.request.next_turn { self.attacker.unit.max_moves } else { self.view.moves_to_plan_with(id) };
        let mut cells = scene.world.grid.around(self.defender.piece.cell).to_vec();
        Walk::new(scene, id, moves, self.stage.turns).run(|steps| {
            cells.retain(|&cell| scene.occupant(cell).is_none() && steps.has(cell));
        });
        if cells.is_empty() {
            return Err(Error::CannotEngage { unit: self.request.attacker, target: self.request.defender });
        }
        Ok(cells)
    }

    /// The hex and the weapon that the request gives, or else the best, by the game's comparison of the true odds.
    fn best(&self) -> Result<(Cell, usize), Error> {
        let cells = match (self.fixed_cell()?, self.request.weapon) {
            (Some(cell), Some(weapon)) => return Ok((cell, weapon)),
            (Some(cell), None) => vec![cell],
            (None, _) => self.cells_in_reach()?,
        };
        let weapons: Vec<usize> = self.request.weapon.map_or_else(|| self.weapons().collect(), |weapon| vec![weapon]);
        let terrain = &self.stage.scene.world.terrain;
        let defence = |cell: Cell| self.attacker.unit.footing[usize::from(terrain[cell as usize])].defence;
        let options = cells.iter().flat_map(|&cell| weapons.iter().map(move |&weapon| (cell, weapon)));
        let judged = options.filter_map(|(cell, weapon)| {
            let duel = self.duel(cell, weapon, |_, _| {}).ok()?;
            EXCHANGE.with_borrow_mut(|exchange| {
                let (matchup, _) = exchange.choose(&duel, &self.bodies);
                exchange.resolve(matchup, &self.bodies);
                Some((cell, weapon, exchange.ends.each_ref().map(|ends| Outlook::new(ends))))
            })
        });
        let best = judged.reduce(|best, next| {
            if is_better(0, [&next.2, &best.2]).unwrap_or(defence(next.0) > defence(best.0)) { next } else { best }
        });
        let unit = self.request.attacker;
        let refusal =
            self.request.weapon.map_or(Error::Unarmed { unit }, |weapon| Error::WeaponUnusable { unit, weapon });
        best.map(|(cell, weapon, _)| (cell, weapon)).ok_or(refusal)
    }

    fn duel(
        &self,
        from: Cell,
        weapon: usize,
        explain: impl FnMut(Option<usize>, [DamageSteps; 2]),
    ) -> Result<Duel, Error> {
        let attacker = Actor { weapon: Some(weapon), ..self.attacker.at(from) };
        let duel = Duel::new(self.stage, [attacker, self.defender], explain);
        let allowed = attacker.unit.weapons[weapon].attacks && duel.is_allowed(self.bodies.map(|body| body.hp));
        if allowed { Ok(duel) } else { Err(Error::WeaponUnusable { unit: self.request.attacker, weapon }) }
    }

    fn report(&self, from: Cell, weapon: usize) -> Result<Fight, Error> {
        let mut explained: SmallVec<[_; 2]> = SmallVec::new();
        let duel = self.duel(from, weapon, |reply, steps| explained.push((reply, steps)))?;
        EXCHANGE.with_borrow_mut(|exchange| {
            let (matchup, is_toss_up) = exchange.choose(&duel, &self.bodies);
            let arms = matchup.at(self.bodies.map(|body| body.hp));
            let reply = arms[1].weapon.map(usize::from);
            let steps = explained.iter().find(|entry| entry.0 == reply).map(|entry| entry.1).unwrap_or_default();
            let fighter =
                |role: usize, ends: &[Vec<End>; 2]| self.fighter(role, from, &arms[role], steps[role], &ends[role]);
            let fighters = |ends: &[Vec<End>; 2]| (fighter(0, ends), fighter(1, ends));
            let may_differ = exchange.predict(matchup, &self.bodies);
            let as_game = self.request.as_game.then(|| fighters(&exchange.ends));
            let predicted = may_differ.then(|| exchange.ends.each_ref().map(|ends| Distribution::of(ends)));
            if may_differ || as_game.is_none() && self.bodies.iter().any(|body| body.ready[1]) {
                exchange.resolve(matchup, &self.bodies);
            }
            let (attacker, defender) = as_game.unwrap_or_else(|| fighters(&exchange.ends));
            let is_true = |role: usize, hp: &Distribution| match self.request.as_game {
                true => hp.is_close_to(&Distribution::of(&exchange.ends[role])),
                false => hp.is_close_to([&attacker.hp, &defender.hp][role]),
            };
            let game_differs = predicted.is_some_and(|hp| !is_true(0, &hp[0]) || !is_true(1, &hp[1]));
            Ok(Fight { attacker, defender, game_differs, warnings: self.warnings(from, weapon, arms, is_toss_up) })
        })
    }

    fn fighter(&self, role: usize, from: Cell, arm: &Arm, steps: DamageSteps, ends: &[End]) -> Fighter {
        let (body, grid) = (&self.bodies[role], &self.stage.scene.world.grid);
        let advances = self.request.as_game || ![&self.attacker, &self.defender][role].unit.advancements.is_empty();
        let keeps = |mark| match self.request.as_game {
            true => predicted_mark(ends, body, mark),
            false => chance(ends, |end| end.own.has(mark) && !(advances && levels_up(body, end))),
        };
        Fighter {
            unit: [self.request.attacker, self.request.defender][role],
            at: if role == 0 { grid.hex(from) } else { self.request.defender },
            weapon: arm.weapon.map(usize::from),
            damage: arm.damage[usize::from(body.slowed)],
            strikes: arm.strikes_at(body.hp, body.max_hp),
            chance_to_hit: arm.chance_to_hit,
            steps,
            hp: Distribution::of(ends),
            poisoned: keeps(Marks::POISONED),
            slowed: keeps(Marks::SLOWED),
            petrified: chance(ends, |end| end.own.has(Marks::PETRIFIED)),
            level_up: chance(ends, |end| advances && levels_up(body, end)),
            untouched: chance(ends, |end| !end.own.has(Marks::HIT)),
        }
    }

    fn warnings(&self, from: Cell, weapon: usize, arms: &Pairing, is_toss_up: bool) -> Vec<Warning> {
        let (scene, request) = (self.stage.scene, self.request);
        let moves = request.from.is_none() && from != self.attacker.piece.cell;
        let also = |holds: bool, topic| if holds { topic } else { Topic::Combat };
        let topics = &[Topic::Combat, also(moves, Topic::Movement), also(request.next_turn, Topic::LaterTurns)];
        let cells = [from, self.defender.piece.cell];
        let fights = |id: PieceId| id == self.attacker.id || id == self.defender.id;
        let mut doubts = Doubts::new(scene, topics);
        for &id in &self.view.noted {
            if fights(id) {
                doubts.armed_unit(id, topics, |range| {
                    request.weapon.is_none() || range == self.attacker.facts.weapons[weapon].range
                });
            } else if cells.iter().any(|&cell| scene.world.grid.distance(cell, scene.piece(id).cell) == 1) {
                doubts.unit(id, topics);
            }
        }
        if is_toss_up {
            doubts.add(|| Source::Unit(request.defender), [&toss_up()], topics);
        }
        for (arm, unit) in arms.iter().zip([request.attacker, request.defender]) {
            if arm.damage[0] == 0 && arm.strikes[1] == 1 && are_single_strikes(arms, &self.bodies) {
                let note =
                    Note::new(Topic::Combat, "one strike of no damage", "the game's chances for it do not add up");
                doubts.add(|| Source::Unit(unit), [&note], topics);
            }
        }
        doubts.terrain(cells, topics);
        doubts.finish()
    }
}
