//! The exact odds of one fight.

pub(crate) mod answer;
mod biased;
mod hit_counts;
mod meter;
mod modifier;
mod rolled;
mod solver;
mod state_graph;
mod totals;
mod weapon_choice;
mod weapon_stats;
mod weapon_table;

use std::cell::RefCell;

use smallvec::SmallVec;

use answer::{DamageSteps, Distribution, Fight, FightRequest, Fighter};
pub(crate) use rolled::roll;
pub(crate) use solver::{FightEnd, FightSolver, FightStatus, JointState};
pub(crate) use totals::damage_totals;
pub(crate) use weapon_choice::FighterSummary;
use weapon_choice::{chance, is_better, is_one_empty_strike, levels_up, predicted_status};
use weapon_stats::WeaponStats;
pub(crate) use weapon_stats::has_plague;
use weapon_table::WeaponPair;
pub(crate) use weapon_table::{FighterStart, PairsByHp, WeaponTable, experience_from};

use crate::conditions::{RuleContext, UnitRef};
use crate::grid::Cell;
use crate::limits::Clock;
use crate::paths::Walk;
use crate::scripts::{PossibleFight, teachers};
use crate::state::PieceId;
use crate::turn::refill;
use crate::warning::WarningCollector;
use crate::{Error, Note, Source, Status, Topic, View, Warning};

thread_local!(pub(crate) static SOLVER: RefCell<FightSolver> = RefCell::default());

impl View {
    /// The odds of one fight. The defender picks its weapon as the game does.
    ///
    /// # Errors
    /// If the two cannot fight, or not from that hex or with that weapon.
    pub fn fight(&self, request: &FightRequest) -> Result<Fight, Error> {
        let query = FightQuery::new(self, request)?;
        query.within_limits(|| query.best().and_then(|(from, weapon)| query.report(from, weapon)))
    }

    /// The same fight with each weapon that can attack, in the unit's order, from the hex that [`fight`](Self::fight)
    /// uses.
    ///
    /// # Errors
    /// As for [`fight`](Self::fight).
    pub fn compare_weapons(&self, request: &FightRequest) -> Result<Vec<Fight>, Error> {
        let query = FightQuery::new(self, request)?;
        query.within_limits(|| {
            let (from, _) = query.best()?;
            Ok(query.weapons().filter_map(|weapon| query.report(from, weapon).ok()).collect())
        })
    }
}

/// The note on a defender whose weapons tie exactly but end differently.
pub(crate) fn toss_up() -> Note {
    Note::new(Topic::Combat, "choice of weapon", "two tie, and the game may pick either")
}

/// A rule that tests a status is in doubt only in a fight that can give that status.
fn is_about_absent_status(note: &Note, weapon_table: &WeaponTable) -> bool {
    let mut weapons = weapon_table.pairs().iter().flatten();
    match Status::from_name(&note.detail) {
        Some(Status::Slowed) => !weapons.any(|stats| stats.slows),
        Some(Status::Poisoned) => !weapons.any(|stats| stats.poisons),
        _ => false,
    }
}

/// A request whose units have been found.
struct FightQuery<'a> {
    view: &'a View,
    request: &'a FightRequest,
    context: RuleContext<'a>,
    attacker: UnitRef<'a>,
    defender: UnitRef<'a>,
    starts: [FighterStart; 2],
}

impl<'a> FightQuery<'a> {
    fn new(view: &'a View, request: &'a FightRequest) -> Result<Self, Error> {
        let state = &view.state;
        let attacker = UnitRef::new(state, state.find_active(request.attacker)?);
        let defender = UnitRef::new(state, state.find_active(request.defender)?);
        if !state.tables.are_enemies(attacker.piece.side, defender.piece.side) {
            return Err(Error::NotEnemies { attacker: request.attacker, defender: request.defender });
        }
        let count = attacker.unit.weapons.len();
        if let Some(weapon) = request.weapon.filter(|&weapon| weapon >= count) {
            return Err(Error::NoSuchWeapon { unit: request.attacker, weapon, count });
        }
        let context = RuleContext::new(state, usize::from(request.next_turn && attacker.piece.side <= view.to_move()));
        let starts =
            [FighterStart::new(&attacker, defender.unit.level), FighterStart::new(&defender, attacker.unit.level)];
        Ok(Self { view, request, context, attacker, defender, starts })
    }

    /// The answer, unless the fights that it needs are too large to finish.
    fn within_limits<T>(&self, answer: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let answer = answer();
        SOLVER.with_borrow_mut(FightSolver::take_work).ok_or(Error::FightTooLarge { target: self.request.defender })?;
        answer
    }

    fn weapons(&self) -> impl Iterator<Item = usize> {
        self.attacker.unit.weapons.iter().enumerate().filter(|(_, weapon)| weapon.attacks).map(|(index, _)| index)
    }

    /// The hex to attack from, if the request or the attacker's place settles it.
    fn fixed_cell(&self) -> Result<Option<Cell>, Error> {
        let (state, request) = (self.context.state, self.request);
        let from = request.from.unwrap_or(request.attacker);
        let cell = state.cell(from)?;
        if from.distance(request.defender) != 1 {
            return request.from.map_or(Ok(None), |from| Err(Error::NotAdjacent { from, target: request.defender }));
        }
        match state.occupant(cell) {
            Some(id) if id != self.attacker.id => Err(Error::Occupied { at: from }),
            None if state.is_shrouded(cell) => Err(Error::Shrouded { at: from }),
            _ => Ok(Some(cell)),
        }
    }

    fn cells_in_reach(&self) -> Result<Vec<Cell>, Error> {
        let (state, id) = (self.context.state, self.attacker.id);
        let moves = if self.request.next_turn {
            refill(state, id, self.context.turns).moves
        } else {
            self.view.moves_to_plan_with(id)
        };
        let mut cells = state.tables.grid.around(self.defender.piece.cell).to_vec();
        Walk::new(state, id, moves, self.context.turns).run(|steps| {
            cells.retain(|&cell| state.occupant(cell).is_none() && steps.has(cell));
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
        let terrain = &self.context.state.tables.terrain;
        let defence = |cell: Cell| self.attacker.unit.footing[usize::from(terrain[cell as usize])].defence;
        let mut best: Option<(Cell, usize, [FighterSummary; 2])> = None;
        for &cell in &cells {
            for &weapon in &weapons {
                let Ok(weapon_table) = self.weapon_table(cell, weapon, |_, _| {}) else { continue };
                let summaries = SOLVER.with_borrow_mut(|solver| {
                    let (by_hp, _) = solver.choose(&weapon_table, &self.starts, Clock::UNLIMITED);
                    solver.resolve(by_hp, &self.starts, Clock::UNLIMITED);
                    solver.ends.each_ref().map(|ends| FighterSummary::new(ends))
                });
                let wins = best.as_ref().is_none_or(|(best_cell, _, best_summaries)| {
                    is_better(0, [&summaries, best_summaries]).unwrap_or(defence(cell) > defence(*best_cell))
                });
                if wins {
                    best = Some((cell, weapon, summaries));
                }
            }
        }
        let unit = self.request.attacker;
        let refusal =
            self.request.weapon.map_or(Error::Unarmed { unit }, |weapon| Error::WeaponUnusable { unit, weapon });
        best.map(|(cell, weapon, _)| (cell, weapon)).ok_or(refusal)
    }

    fn weapon_table(
        &self,
        from: Cell,
        weapon: usize,
        explain: impl FnMut(Option<usize>, [DamageSteps; 2]),
    ) -> Result<WeaponTable, Error> {
        let attacker = UnitRef { weapon: Some(weapon), ..self.attacker.at(from) };
        let weapon_table = WeaponTable::new(self.context, [attacker, self.defender], explain);
        let allowed =
            attacker.unit.weapons[weapon].attacks && weapon_table.is_allowed(self.starts.map(|start| start.hp));
        if allowed { Ok(weapon_table) } else { Err(Error::WeaponUnusable { unit: self.request.attacker, weapon }) }
    }

    fn report(&self, from: Cell, weapon: usize) -> Result<Fight, Error> {
        let mut explained: SmallVec<[_; 2]> = SmallVec::new();
        let weapon_table = self.weapon_table(from, weapon, |reply, steps| explained.push((reply, steps)))?;
        SOLVER.with_borrow_mut(|solver| {
            let (by_hp, is_toss_up) = solver.choose(&weapon_table, &self.starts, Clock::UNLIMITED);
            let pair = by_hp.at(self.starts.map(|start| start.hp));
            let reply = pair[1].weapon.map(usize::from);
            let steps =
                explained.iter().find(|(known, _)| *known == reply).map(|&(_, steps)| steps).unwrap_or_default();
            let fighter = |role: usize, ends: &[Vec<FightEnd>; 2]| {
                self.fighter(role, from, &pair[role], steps[role], &ends[role])
            };
            let fighters = |ends: &[Vec<FightEnd>; 2]| (fighter(0, ends), fighter(1, ends));
            let may_differ = solver.predict(by_hp, &self.starts, Clock::UNLIMITED);
            let as_game = self.request.as_game.then(|| fighters(&solver.ends));
            let predicted = may_differ.then(|| solver.ends.each_ref().map(|ends| Distribution::of(ends)));
            if may_differ || as_game.is_none() && self.starts.iter().any(|start| start.levels_up[1]) {
                solver.resolve(by_hp, &self.starts, Clock::UNLIMITED);
            }
            let (attacker, defender) = as_game.unwrap_or_else(|| fighters(&solver.ends));
            let is_true = |role: usize, hp: &Distribution| match self.request.as_game {
                true => hp.is_close_to(&Distribution::of(&solver.ends[role])),
                false => hp.is_close_to([&attacker.hp, &defender.hp][role]),
            };
            let game_differs = predicted.is_some_and(|hp| !is_true(0, &hp[0]) || !is_true(1, &hp[1]));
            let can_die = [&attacker, &defender].map(|fighter| fighter.hp.death() > 0.0);
            let mut warnings = self.warnings(from, weapon, pair, is_toss_up, can_die);
            warnings.retain(|warning| !is_about_absent_status(&warning.note, &weapon_table));
            Ok(Fight { attacker, defender, game_differs, warnings })
        })
    }

    fn fighter(&self, role: usize, from: Cell, stats: &WeaponStats, steps: DamageSteps, ends: &[FightEnd]) -> Fighter {
        let (start, grid) = (&self.starts[role], &self.context.state.tables.grid);
        let advances = self.request.as_game || ![&self.attacker, &self.defender][role].unit.advancements.is_empty();
        let keeps = |flag| match self.request.as_game {
            true => predicted_status(ends, start, flag),
            false => chance(ends, |end| end.status.has(flag) && !(advances && levels_up(start, end))),
        };
        Fighter {
            unit: [self.request.attacker, self.request.defender][role],
            at: if role == 0 { grid.hex(from) } else { self.request.defender },
            weapon: stats.weapon.map(usize::from),
            damage: stats.damage[usize::from(start.slowed)],
            strikes: stats.strikes_at(start.hp, start.max_hp),
            chance_to_hit: stats.chance_to_hit,
            steps,
            hp: Distribution::of(ends),
            poisoned: keeps(FightStatus::POISONED),
            slowed: keeps(FightStatus::SLOWED),
            petrified: chance(ends, |end| end.status.has(FightStatus::PETRIFIED)),
            level_up: chance(ends, |end| advances && levels_up(start, end)),
            untouched: chance(ends, |end| !end.status.has(FightStatus::HIT)),
        }
    }

    fn warnings(
        &self,
        from: Cell,
        weapon: usize,
        pair: &WeaponPair,
        is_toss_up: bool,
        can_die: [bool; 2],
    ) -> Vec<Warning> {
        let (state, request) = (self.context.state, self.request);
        let moves = request.from.is_none() && from != self.attacker.piece.cell;
        let also = |holds: bool, topic| if holds { topic } else { Topic::Combat };
        let topics = &[Topic::Combat, also(moves, Topic::Movement), also(request.next_turn, Topic::LaterTurns)];
        let cells = [from, self.defender.piece.cell];
        let fights = |id: PieceId| id == self.attacker.id || id == self.defender.id;
        let mut collector = WarningCollector::new(state, topics);
        for &id in &self.view.noted {
            if fights(id) {
                collector.armed_unit(id, topics, |range| {
                    request.weapon.is_none() || range == self.attacker.facts.weapons[weapon].range
                });
            } else if cells.iter().any(|&cell| state.tables.grid.distance(cell, state.piece(id).cell) == 1) {
                collector.neighbour(id, topics);
            }
        }
        if !state.tables.setup.scripts.is_empty() {
            let fighters = [
                UnitRef { weapon: Some(weapon), ..self.attacker.at(from) },
                UnitRef { weapon: pair[1].weapon.map(usize::from), ..self.defender },
            ];
            let teachers = &teachers(state, self.defender.piece.cell, &[]);
            let (context, attacker_moves) = (self.context.with_fighters(&fighters), from != self.attacker.piece.cell);
            collector.scripts(
                &PossibleFight { context, cells: &[from], movers: &[], teachers, attacker_moves, can_die },
                topics,
            );
        }
        if is_toss_up {
            collector.add(|| Source::Unit(request.defender), [&toss_up()], topics);
        }
        for (role, unit) in [request.attacker, request.defender].into_iter().enumerate() {
            if is_one_empty_strike(pair, &self.starts, role) {
                let note =
                    Note::new(Topic::Combat, "one strike of no damage", "the game's chances for it do not add up");
                collector.add(|| Source::Unit(unit), [&note], topics);
            }
        }
        collector.terrain(cells, topics);
        collector.finish()
    }
}
