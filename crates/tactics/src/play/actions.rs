//! What the side to move can do, and doing it.

use std::ops::Range;

use super::{Dice, State};
use crate::forms::FormId;
use crate::paths::Walk;
use crate::reach::check_move;
use crate::state::{Piece, PieceId};
use crate::turn::end_turn;
use crate::{Error, Hex, Status};

/// One step of play. Units are named by their hexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// A unit walks to a free hex, and takes the village there.
    Move {
        /// Where it is.
        from: Hex,
        /// Where it goes.
        to: Hex,
        /// What its path leaves of its moves. Taking a village uses these up too.
        moves_left: i32,
    },
    /// A unit attacks its neighbour, which picks its weapon as the game does.
    Attack {
        /// The attacker.
        unit: Hex,
        /// The defender.
        target: Hex,
        /// The attacker's weapon, from 0.
        weapon: usize,
    },
    /// A new unit arrives in a castle, with no moves or attacks.
    Recruit {
        /// An index into [`Setup::recruits`](crate::Setup::recruits).
        choice: usize,
        /// Its hex.
        at: Hex,
    },
    /// A veteran arrives in the same way.
    Recall {
        /// An index into the [`Setup::recalls`](crate::Setup::recalls) that the game began with.
        choice: usize,
        /// Its hex.
        at: Hex,
    },
    /// The unit that is [`advancing`](State::advancing) levels up.
    Advance {
        /// An index into its [`advancements`](crate::Unit::advancements).
        choice: usize,
    },
    /// The next side's turn begins, with its income and healing.
    EndTurn,
}

impl State {
    /// Every action that the rules allow now. Whether the game is over is for [`ending`](Self::ending) to say.
    ///
    /// While a unit is [`advancing`](Self::advancing), these are its advancements, whichever side it is of.
    #[must_use]
    pub fn legal_actions(&self) -> Vec<Action> {
        if let Some(id) = self.next_to_advance() {
            return (0..self.advancements(id).len()).map(|choice| Action::Advance { choice }).collect();
        }
        let mut actions = Vec::new();
        for id in self.board.on_board().filter(|&id| self.can_act(id)) {
            self.add_moves(id, &mut actions);
            self.add_attacks(id, &mut actions);
        }
        self.add_arrivals(&mut actions);
        actions.push(Action::EndTurn);
        actions
    }

    /// The legal moves and attacks of the unit on a hex.
    #[must_use]
    pub fn actions_of(&self, unit: Hex) -> Vec<Action> {
        let mut actions = Vec::new();
        if let Ok(id) = self.actor(unit) {
            self.add_moves(id, &mut actions);
            self.add_attacks(id, &mut actions);
        }
        actions
    }

    /// The move along the cheapest path to a hex.
    ///
    /// # Errors
    /// The reason why there is none.
    pub fn move_to(&self, from: Hex, to: Hex) -> Result<Action, Error> {
        let id = self.actor(from)?;
        let (_, moves_left) = check_move(&self.board, id, to, self.board.piece(id).moves, 0)?;
        Ok(Action::Move { from, to, moves_left })
    }

    /// Plays an action. Only an attack rolls the dice; to see its strikes or weigh its outcomes, use
    /// [`engage`](Self::engage).
    ///
    /// The path of a move is not searched for again, so take moves from [`legal_actions`](Self::legal_actions),
    /// [`actions_of`](Self::actions_of) or [`move_to`](Self::move_to). All else is checked.
    ///
    /// # Errors
    /// Why the action is not legal. The state is then as it was.
    pub fn apply(&mut self, action: Action, dice: &mut dyn Dice) -> Result<(), Error> {
        match action {
            Action::Move { from, to, moves_left } => self.relocate(from, to, moves_left)?,
            Action::Attack { unit, target, weapon } => {
                let engagement = self.engage(unit, target, weapon)?;
                self.conclude(&engagement, &engagement.roll(dice, |_| {}))?;
            }
            Action::Recruit { choice, at } => self.recruit(choice, at)?,
            Action::Recall { choice, at } => self.recall(choice, at)?,
            Action::Advance { choice } => self.advance(choice)?,
            Action::EndTurn => {
                self.check_nobody_advances()?;
                self.board = self.board.without_the_dead();
                end_turn(&mut self.board);
            }
        }
        self.board.is_played = true;
        Ok(())
    }

    /// The unit that a fight has given the experience for a level, and that must advance before play goes on.
    #[must_use]
    pub fn advancing(&self) -> Option<Hex> {
        self.next_to_advance().map(|id| self.board.hex_of(id))
    }

    fn next_to_advance(&self) -> Option<PieceId> {
        self.advancing[0].or(self.advancing[1])
    }

    fn advancements(&self, id: PieceId) -> Range<FormId> {
        self.board.tables.forms.advancements[self.board.piece(id).form as usize].clone()
    }

    /// Keeps only those as advancing that still can.
    pub(super) fn review_advancing(&mut self) {
        let can_advance = |&id: &PieceId| {
            let piece = self.board.piece(id);
            piece.experience >= self.board.unit(id).max_experience
                && !self.advancements(id).is_empty()
                && self.board.occupant(piece.cell) == Some(id)
        };
        self.advancing = self.advancing.map(|id| id.filter(can_advance));
    }

    fn advance(&mut self, choice: usize) -> Result<(), Error> {
        let id = self.next_to_advance().ok_or(Error::NoSuchChoice { choice, count: 0 })?;
        let mut forms = self.advancements(id);
        let count = forms.len();
        let form = forms.nth(choice).ok_or(Error::NoSuchChoice { choice, count })?;
        let piece = self.board.piece(id).advanced(self.board.unit(id), self.board.tables.unit(form));
        self.board.replace(id, Piece { form, ..piece });
        self.review_advancing();
        Ok(())
    }

    pub(super) fn check_nobody_advances(&self) -> Result<(), Error> {
        self.advancing().map_or(Ok(()), |unit| Err(Error::MustAdvance { unit }))
    }

    fn can_act(&self, id: PieceId) -> bool {
        let piece = self.board.piece(id);
        piece.side == self.board.to_move && !piece.is(Status::Petrified)
    }

    /// The unit on a hex, if it may act now.
    pub(super) fn actor(&self, unit: Hex) -> Result<PieceId, Error> {
        self.check_nobody_advances()?;
        let id = self.board.find_active(unit)?;
        if self.can_act(id) { Ok(id) } else { Err(Error::OutOfTurn { unit }) }
    }

    fn add_moves(&self, id: PieceId, actions: &mut Vec<Action>) {
        let (board, from) = (&self.board, self.board.hex_of(id));
        Walk::new(board, id, board.piece(id).moves, 0).run(|steps| {
            for step in steps.iter().filter(|step| board.occupant(step.cell).is_none()) {
                actions.push(Action::Move { from, to: board.tables.grid.hex(step.cell), moves_left: step.moves_left });
            }
        });
    }

    fn add_attacks(&self, id: PieceId, actions: &mut Vec<Action>) {
        let (board, piece) = (&self.board, self.board.piece(id));
        let neighbours = board.tables.grid.around(piece.cell).into_iter().filter_map(|cell| board.occupant(cell));
        for other in neighbours.filter(|&other| board.tables.are_enemies(piece.side, board.piece(other).side)) {
            let (unit, target) = (board.hex_of(id), board.hex_of(other));
            for weapon in 0..board.unit(id).weapons.len() {
                if self.weapon_table(unit, target, weapon).is_ok() {
                    actions.push(Action::Attack { unit, target, weapon });
                }
            }
        }
    }

    fn relocate(&mut self, from: Hex, to: Hex, moves_left: i32) -> Result<(), Error> {
        let (id, cell) = (self.actor(from)?, self.board.cell(to)?);
        let moves = self.board.piece(id).moves;
        if self.board.occupant(cell).is_some_and(|occupant| occupant != id) {
            return Err(Error::Occupied { at: to });
        }
        if from != to && !(0..moves).contains(&moves_left) {
            return Err(Error::TooFar { unit: from, at: to, moves });
        }
        self.board.play(id, cell, moves_left);
        Ok(())
    }
}
