//! Recruiting and recalling.

use std::sync::Arc;

use super::{Action, State};
use crate::check::check_unit;
use crate::forms::FormId;
use crate::grid::Cell;
use crate::state::Piece;
use crate::{Error, Hex, SetupError, SideId, Status, Unit};

/// Why [`State::enlist`] has refused a unit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EnlistError {
    /// No position can hold the unit.
    #[error(transparent)]
    Unit(#[from] SetupError),
    /// The side cannot place it there, or pay for it.
    #[error(transparent)]
    Action(#[from] Error),
}

impl State {
    /// The free hexes on which the side to move can place a new unit: those that castle joins to a keep with one of
    /// its leaders on it.
    #[must_use]
    pub fn castle(&self) -> Vec<Hex> {
        let (board, tables) = (&self.board, &self.board.tables);
        let terrain = |cell: Cell| tables.setup.board.terrains.get(usize::from(board.known_terrain[cell as usize]));
        let leaders = board.on_board().filter(|&id| board.piece(id).side == board.to_move && board.unit(id).leader);
        let mut cells: Vec<Cell> = leaders.map(|id| board.piece(id).cell).collect();
        cells.retain(|&cell| terrain(cell).is_some_and(|terrain| terrain.keep));
        if cells.is_empty() {
            return Vec::new();
        }
        let mut found = vec![false; tables.grid.len()];
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            for near in tables.grid.around(cell) {
                let is_castle = terrain(near).is_some_and(|terrain| terrain.castle || terrain.keep);
                if is_castle && !std::mem::replace(&mut found[near as usize], true) {
                    cells.push(near);
                }
            }
            next += 1;
        }
        cells.into_iter().filter(|&cell| board.occupant(cell).is_none()).map(|cell| tables.grid.hex(cell)).collect()
    }

    /// Recruits or recalls a unit of your own making for the side to move, on the unit's hex and for this price.
    /// Like [`put`](Self::put), this is far slower than an action.
    ///
    /// # Errors
    /// If the unit is not legal, or the side cannot place it there or pay for it. The state is then unchanged.
    pub fn enlist(&mut self, unit: Unit, price: i32) -> Result<(), EnlistError> {
        check_unit(&self.board.tables.setup, &unit)?;
        let (at, mut next) = (unit.at, self.clone());
        let form = Arc::make_mut(&mut next.board.tables).add_form(unit);
        next.board.is_played = true;
        next.buy(form, price, at)?;
        *self = next;
        Ok(())
    }

    pub(super) fn add_arrivals(&self, actions: &mut Vec<Action>) {
        let (setup, side) = (&self.board.tables.setup, self.board.to_move);
        if self.is_full() {
            return;
        }
        for at in self.castle() {
            for (choice, unit) in setup.recruits.iter().enumerate() {
                if unit.side == side && self.check_price(unit.price).is_ok() {
                    actions.push(Action::Recruit { choice, at });
                }
            }
            for &choice in &self.board.treasury.recalls {
                let unit = &setup.recalls[choice];
                if unit.side == side && self.check_price(unit.recall_price).is_ok() {
                    actions.push(Action::Recall { choice, at });
                }
            }
        }
    }

    pub(super) fn recruit(&mut self, choice: usize, at: Hex) -> Result<(), Error> {
        let tables = &self.board.tables;
        let recruits = &tables.setup.recruits;
        let unit = recruits.get(choice).filter(|unit| unit.side == self.board.to_move);
        let price = unit.ok_or(Error::NoSuchChoice { choice, count: recruits.len() })?.price;
        self.buy(tables.forms.recruits.start + choice as FormId, price, at)
    }

    pub(super) fn recall(&mut self, choice: usize, at: Hex) -> Result<(), Error> {
        let tables = &self.board.tables;
        let recalls = &tables.setup.recalls;
        let is_left = self.board.treasury.recalls.contains(&choice);
        if !is_left || recalls[choice].side != self.board.to_move {
            return Err(Error::NoSuchChoice { choice, count: recalls.len() });
        }
        self.buy(tables.forms.recalls.start + choice as FormId, recalls[choice].recall_price, at)?;
        Arc::make_mut(&mut self.board.treasury).recalls.retain(|&other| other != choice);
        Ok(())
    }

    /// What is free can be had even in debt.
    fn check_price(&self, price: i32) -> Result<(), Error> {
        let gold = self.gold(self.board.to_move).unwrap_or(0);
        if price > gold.max(0) { Err(Error::TooDear { price, gold }) } else { Ok(()) }
    }

    fn buy(&mut self, form: FormId, price: i32, at: Hex) -> Result<(), Error> {
        self.check_nobody_advances()?;
        self.check_price(price)?;
        let (cell, side) = (self.board.cell(at)?, self.board.to_move);
        if self.board.occupant(cell).is_some() {
            return Err(Error::Occupied { at });
        } else if !self.castle().contains(&at) {
            return Err(Error::OutsideCastle { at });
        } else if self.is_full() {
            return Err(Error::BoardFull);
        }
        Arc::make_mut(&mut self.board.treasury).add(side, -i64::from(price));
        self.arrive(form, side, cell);
        self.board.capture(cell, side);
        Ok(())
    }

    /// Puts a whole unit on a free cell, where it can do nothing until its side's next turn.
    pub(super) fn arrive(&mut self, form: FormId, side: SideId, cell: Cell) {
        let unit = self.board.tables.unit(form);
        let mut piece = Piece { side, hp: unit.max_hp, moves: 0, attacks_left: 0, ..Piece::new(form, unit, cell) };
        for status in [Status::Poisoned, Status::Slowed, Status::Resting, Status::Uncovered] {
            piece.statuses.set(status, false);
        }
        self.board.add(piece, true);
    }
}
