//! Moves along a given path, on which a unit can be ambushed.

use super::State;
use crate::grid::Cell;
use crate::paths::Walk;
use crate::sight::is_hiding;
use crate::state::PieceId;
use crate::{Error, Hex, Status};

impl State {
    /// Walks a unit along a path that begins on its own hex, and gives the hex on which it stops.
    ///
    /// That is short of the end if it comes next to an enemy in hiding. It then has no moves left, and the enemy is
    /// uncovered. If a friend stands where that happens, it stops on the last free hex before.
    ///
    /// # Errors
    /// Why it cannot go that way. The state is then as it was.
    pub fn walk(&mut self, path: &[Hex]) -> Result<Hex, Error> {
        let &from = path.first().ok_or(Error::NoUnit { at: Hex::default() })?;
        let (id, board) = (self.actor(from)?, &self.board);
        let mut moves = board.piece(id).moves;
        let walk = Walk::new(board, id, moves, 0);
        let (mut stop, mut ambushers) = (board.piece(id).cell, Vec::new());
        for step in path.windows(2) {
            let (at, cell) = (step[1], board.cell(step[1])?);
            if step[0].distance(at) != 1 && !walk.can_jump() {
                return Err(Error::NotAdjacent { from: step[0], target: at });
            }
            moves = walk.enter(cell, moves).ok_or_else(|| match walk.cost(cell) {
                None => Error::Impassable { unit: from, at },
                Some(cost) if cost > moves => Error::TooFar { unit: from, at, moves: board.piece(id).moves },
                Some(_) => Error::Blocked { unit: from, at },
            })?;
            if board.occupant(cell).is_none_or(|occupant| occupant == id) {
                stop = cell;
            }
            ambushers = self.ambushers(id, cell);
            if !ambushers.is_empty() {
                moves = 0;
                break;
            }
        }
        let end = path[path.len() - 1];
        if ambushers.is_empty() && board.tables.grid.hex(stop) != end {
            return Err(Error::Occupied { at: end });
        }
        self.board.play(id, stop, moves);
        if path.len() > 1 {
            // A path may lead back to where it began.
            let piece = self.board.piece_mut(id);
            piece.moves = piece.moves.min(moves);
            piece.statuses.set(Status::Resting, false);
        }
        for ambusher in ambushers {
            self.board.piece_mut(ambusher).statuses.set(Status::Uncovered, true);
        }
        self.board.is_played = true;
        Ok(self.board.tables.grid.hex(stop))
    }

    fn ambushers(&self, mover: PieceId, cell: Cell) -> Vec<PieceId> {
        let (board, side) = (&self.board, self.board.piece(mover).side);
        let neighbours = board.tables.grid.around(cell).into_iter().filter_map(|near| board.occupant(near));
        neighbours.filter(|&id| board.tables.are_enemies(side, board.piece(id).side) && is_hiding(board, id)).collect()
    }
}
