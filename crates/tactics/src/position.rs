//! A setup that has been checked.

use std::sync::Arc;

use crate::check::check;
use crate::state::BoardState;
use crate::tables::Tables;
use crate::{Error, Setup, SetupError, SideId, Sight, State, View};

/// A legal position, with its rules resolved into tables. Questions are put to a [`View`] of it.
#[derive(Clone, Debug)]
pub struct Position {
    whole: BoardState,
}

impl Position {
    /// Checks a setup.
    ///
    /// # Errors
    /// The first thing that is wrong with it.
    pub fn new(setup: Setup) -> Result<Self, SetupError> {
        check(&setup)?;
        Ok(Self { whole: BoardState::complete(Arc::new(Tables::new(setup))) })
    }

    /// Everything, including what no side can see.
    #[must_use]
    pub fn setup(&self) -> &Setup {
        &self.whole.tables.setup
    }

    /// The side whose turn it is.
    #[must_use]
    pub fn to_move(&self) -> SideId {
        self.setup().to_move
    }

    /// The whole game, to be played on from here.
    #[must_use]
    pub fn state(&self) -> State {
        State::new(&self.whole)
    }

    /// The position as one side knows it.
    ///
    /// # Errors
    /// If there is no such side.
    pub fn view(&self, side: SideId, sight: Sight) -> Result<View, Error> {
        if !self.whole.tables.sides().any(|known| known == side) {
            return Err(Error::NoSuchSide { side });
        }
        Ok(View::new(&self.whole, side, sight))
    }
}
