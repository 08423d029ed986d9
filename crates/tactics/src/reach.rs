//! Where a unit can go, and planned moves.

use crate::grid::Cell;
use crate::paths::{Step, Walk};
use crate::state::{BoardState, PieceId};
use crate::turn::refill;
use crate::warning::WarningCollector;
use crate::{Error, Hex, Topic, View, Warning};

/// Which moves a unit has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Moves {
    /// Those that it has left.
    #[default]
    Left,
    /// Those of a new turn.
    Full,
}

/// A hex that a unit can get to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Destination {
    /// The hex.
    pub at: Hex,
    /// The most moves that it can have left there.
    pub moves_left: i32,
    /// Whether it can stop there, which it cannot where a friend stands.
    pub free: bool,
}

/// Where a unit can go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// Its own hex first, then the others in the order in which the search finds them.
    pub hexes: Vec<Destination>,
    /// Rules that may change the answer.
    pub warnings: Vec<Warning>,
}

/// A move from one hex to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// Where the unit is.
    pub from: Hex,
    /// Where it goes.
    pub to: Hex,
}

pub(crate) const MOVING: &[Topic] = &[Topic::Movement, Topic::Sight];

impl View {
    /// Where the unit on a hex can go.
    ///
    /// # Errors
    /// If the view shows no unit there.
    pub fn reach(&self, unit: Hex, moves: Moves) -> Result<Reach, Error> {
        let state = &self.state;
        let id = state.find(unit)?;
        let moves = if moves == Moves::Full { state.unit(id).max_moves } else { state.piece(id).moves };
        let destination = |step: &Step| Destination {
            at: state.tables.grid.hex(step.cell),
            moves_left: step.moves_left,
            free: state.occupant(step.cell).is_none_or(|occupant| occupant == id),
        };
        Ok(Walk::new(state, id, moves, 0).run(|steps| Reach {
            hexes: steps.iter().map(destination).collect(),
            warnings: self.route_warnings(id, &steps),
        }))
    }

    /// What if: the view after a planned move. It lifts no fog, and takes a village that it ends on.
    ///
    /// A unit of the side to move has the moves that it has left. Any other has those of its coming turn.
    ///
    /// # Errors
    /// The reason why the move is impossible.
    pub fn after_move(&self, step: Move) -> Result<Self, Error> {
        let id = self.state.find_active(step.from)?;
        let (cell, moves_left) = check_move(&self.state, id, step.to, self.moves_to_plan_with(id), 0)?;
        if step.from == step.to {
            return Ok(self.clone());
        }
        let mut state = self.state.clone();
        state.play(id, cell, moves_left);
        Ok(self.with_moved(state, id))
    }

    pub(crate) fn moves_to_plan_with(&self, id: PieceId) -> i32 {
        let piece = self.state.piece(id);
        if piece.side == self.to_move() || self.has_moved(id) {
            return piece.moves;
        }
        refill(&self.state, id, usize::from(piece.side < self.to_move())).moves
    }

    /// The notes of a unit, and of the units and terrain on and beside its way.
    pub(crate) fn route_warnings(&self, id: PieceId, steps: &[Step]) -> Vec<Warning> {
        let (state, grid) = (&self.state, &self.state.tables.grid);
        let mut collector = WarningCollector::new(state, MOVING);
        for &other in &self.noted {
            if other == id {
                collector.unit(other, MOVING);
            } else if steps.iter().any(|step| grid.distance(step.cell, state.piece(other).cell) <= 1) {
                collector.neighbour(other, MOVING);
            }
        }
        collector.terrain(steps.iter().flat_map(|step| grid.around(step.cell).into_iter().chain([step.cell])), MOVING);
        collector.finish()
    }
}

/// The cell on which a move ends and the moves left there, or why the piece cannot end a move on that hex.
pub(crate) fn check_move(
    state: &BoardState,
    id: PieceId,
    at: Hex,
    moves: i32,
    turns: usize,
) -> Result<(Cell, i32), Error> {
    let (cell, unit) = (state.cell(at)?, state.hex_of(id));
    if state.occupant(cell).is_some_and(|occupant| occupant != id) {
        return Err(Error::Occupied { at });
    }
    let walk = Walk::new(state, id, moves, turns);
    match walk.moves_left_on(cell) {
        Some(moves_left) => Ok((cell, moves_left)),
        None if state.is_shrouded(cell) => Err(Error::Shrouded { at }),
        None if walk.cost(cell).is_none() => Err(Error::Impassable { unit, at }),
        None if walk.unopposed().moves_left_on(cell).is_some() => Err(Error::Blocked { unit, at }),
        None => Err(Error::TooFar { unit, at, moves }),
    }
}
