//! A game that can be played on. A state never changes; an action gives a new one.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use pyo3::prelude::*;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use warcouncil::report::board::query_error;
use warcouncil::tactics::{self, Action, Ending, Hex, SideId, Status};
use warcouncil::{Context, query};

use crate::error::{plain, raised, refused};
use crate::position::Position;

type Pair = (i32, i32);

/// An action as its kind, two hexes, an index and a type, of which it uses those that it needs.
type Packed = (String, Pair, Pair, usize, String);

/// The fields of `warcouncil.Soldier`.
type Soldier<'a> = (Pair, &'a str, u8, bool, i32, i32, i32, i32, i32, bool, bool, bool);

#[pyclass(frozen)]
pub struct State {
    state: tactics::State,
    origin: Arc<Origin>,
}

struct Origin {
    position: Position,
    /// The side and the type of each `choice` of a recruit.
    recruits: Vec<(SideId, String)>,
}

fn pair(hex: Hex) -> Pair {
    (hex.x, hex.y)
}

fn hex((x, y): Pair) -> Hex {
    Hex::new(x, y)
}

impl State {
    pub fn new(state: tactics::State, position: Position) -> Self {
        let recruits = state.to_setup().recruits.into_iter().map(|unit| (unit.side, unit.type_id)).collect();
        Self { state, origin: Arc::new(Origin { position, recruits }) }
    }

    fn illegal(&self, error: tactics::Error) -> PyErr {
        let lang = self.origin.position.lang;
        raised(&[query_error(lang, &query::Error::Tactics(error))], lang)
    }

    fn after(&self, change: impl FnOnce(&mut tactics::State) -> Result<(), tactics::Error>) -> PyResult<Self> {
        let mut state = self.state.clone();
        change(&mut state).map_err(|error| self.illegal(error))?;
        Ok(Self { state, origin: self.origin.clone() })
    }

    fn pack(&self, action: Action) -> PyResult<Packed> {
        let none = Hex::new(0, 0);
        let (kind, first, second, index, type_id) = match action {
            Action::Move { from, to, .. } => ("move", from, to, 0, ""),
            Action::Attack { unit, target, weapon } => ("attack", unit, target, weapon, ""),
            Action::Recruit { choice, at } => ("recruit", at, none, 0, self.origin.recruits[choice].1.as_str()),
            Action::Recall { choice, at } => ("recall", at, none, choice, ""),
            Action::Advance { choice } => ("advance", none, none, choice, ""),
            Action::EndTurn => ("end", none, none, 0, ""),
            _ => return Err(plain(format!("the action {action:?} has no name in Python"))),
        };
        Ok((kind.to_owned(), pair(first), pair(second), index, type_id.to_owned()))
    }

    fn unpack(&self, (kind, first, second, index, type_id): Packed) -> PyResult<Action> {
        let (first, second, side) = (hex(first), hex(second), self.state.to_move());
        Ok(match kind.as_str() {
            "move" => self.state.move_to(first, second).map_err(|error| self.illegal(error))?,
            "attack" => Action::Attack { unit: first, target: second, weapon: index },
            "recruit" => {
                let choice = self.origin.recruits.iter().position(|(of, name)| *of == side && *name == type_id);
                let unknown = || plain(format!("side {side} cannot recruit `{type_id}`"));
                Action::Recruit { choice: choice.ok_or_else(unknown)?, at: first }
            }
            "recall" => Action::Recall { choice: index, at: first },
            "advance" => Action::Advance { choice: index },
            "end" => Action::EndTurn,
            _ => return Err(plain(format!("there is no action `{kind}`"))),
        })
    }
}

#[pymethods]
impl State {
    fn turn(&self) -> u32 {
        self.state.turn()
    }

    fn to_move(&self) -> u8 {
        self.state.to_move().0
    }

    fn advancing(&self) -> Option<Pair> {
        self.state.advancing().map(pair)
    }

    /// None while the game goes on, and empty if it has run out of turns.
    fn winners(&self) -> Option<Vec<u32>> {
        let Ending::Won(sides) = self.state.ending()? else { return Some(Vec::new()) };
        Some(sides.iter().map(|side| side.0.into()).collect())
    }

    fn gold(&self, side: u8) -> Option<i32> {
        self.state.gold(SideId(side))
    }

    fn villages(&self, side: u8) -> Vec<Pair> {
        self.state.villages(SideId(side)).map(pair).collect()
    }

    fn units(&self) -> Vec<Soldier<'_>> {
        let mut units = Vec::new();
        for unit in self.state.units() {
            let tactics::Soldier { form, side, at, hp, max_hp, experience, moves, attacks_left, statuses, .. } = unit;
            let [poison, slow, stone] =
                [Status::Poisoned, Status::Slowed, Status::Petrified].map(|it| statuses.has(it));
            let (at, name, leads) = (pair(at), form.type_id.as_str(), form.leader);
            units.push((at, name, side.0, leads, hp, max_hp, experience, moves, attacks_left, poison, slow, stone));
        }
        units
    }

    fn actions(&self, unit: Option<Pair>) -> PyResult<Vec<Packed>> {
        let actions = unit.map_or_else(|| self.state.legal_actions(), |at| self.state.actions_of(hex(at)));
        actions.into_iter().map(|action| self.pack(action)).collect()
    }

    fn apply(&self, action: Packed, seed: u64) -> PyResult<Self> {
        let (action, mut dice) = (self.unpack(action)?, Xoshiro256PlusPlus::seed_from_u64(seed));
        self.after(|state| state.apply(action, &mut |sides| dice.random_range(0..sides)))
    }

    /// Each state that an action can lead to, with its chance.
    fn outcomes(&self, py: Python<'_>, action: Packed) -> PyResult<Vec<(f64, Self)>> {
        let Action::Attack { unit, target, weapon } = self.unpack(action.clone())? else {
            return Ok(vec![(1.0, self.apply(action, 0)?)]);
        };
        py.detach(|| {
            let fight = self.state.engage(unit, target, weapon).map_err(|error| self.illegal(error))?;
            let outcomes = fight.outcomes().map_err(|error| self.illegal(error))?;
            outcomes
                .iter()
                .map(|(end, chance)| Ok((*chance, self.after(|state| state.conclude(&fight, end))?)))
                .collect()
        })
    }

    fn position(&self) -> PyResult<Position> {
        let Position { position, lang } = &self.origin.position;
        let position = position.at(&self.state, &Context::new(*lang)).map_err(refused(*lang))?;
        Ok(Position { position: Arc::new(position), lang: *lang })
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.state == other.state
    }

    fn __hash__(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(&self.state)
    }
}
