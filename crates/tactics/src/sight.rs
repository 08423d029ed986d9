//! What a side can see. Whatever it cannot is left out of its board state, so that no answer can depend on it.

use std::sync::Arc;

use crate::conditions::{RuleContext, UnitRef};
use crate::grid::{Cell, NO_TERRAIN};
use crate::paths::look;
use crate::state::{BoardState, PieceId};
use crate::{AbilityKind, Cover, Sharing, Side, SideId, Status};

/// How much a [`View`](crate::View) shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sight {
    /// What a person who plays the side can see. No unit enters the shroud.
    #[default]
    Player,
    /// What the game's AI uses. Units in the fog count towards threat and support, though they block nobody, and the
    /// side's own units may enter the shroud. Units in ambush stay hidden.
    Ai,
    /// Everything.
    All,
}

/// The board state that a side knows, and for each cell whether it is fogged (empty if none is).
pub(crate) fn seen_by(whole: &BoardState, side: SideId, sight: Sight) -> (BoardState, Vec<bool>) {
    if sight == Sight::All {
        return (whole.without_the_dead(), Vec::new());
    }
    let tables = &whole.tables;
    let shroud = covered(whole, side, Veil::Shroud);
    let fog = match covered(whole, side, Veil::Fog) {
        fog if fog.is_empty() => shroud.clone(),
        fog if shroud.is_empty() => fog,
        fog => fog.iter().zip(&shroud).map(|(fogged, shrouded)| fogged | shrouded).collect(),
    };
    let fogged = |cell: Cell| fog.get(cell as usize) == Some(&true);
    let mut state = whole.emptied();
    if !fog.is_empty() {
        Arc::make_mut(&mut state.villages).retain(|owner, cell| !fogged(cell) || !tables.are_enemies(side, owner));
        Arc::make_mut(&mut state.treasury).forget(tables, |owner| tables.are_enemies(side, owner));
    }
    if !shroud.is_empty() {
        let known = |(&terrain, &shrouded)| if shrouded { NO_TERRAIN } else { terrain };
        state.known_terrain = whole.known_terrain.iter().zip(&shroud).map(known).collect();
    }
    state.explorer = (sight == Sight::Ai).then_some(side);
    for id in whole.on_board() {
        let piece = *whole.piece(id);
        let in_sight = piece.side == side || !fogged(piece.cell);
        if (in_sight || sight == Sight::Ai) && !(tables.are_enemies(side, piece.side) && is_hiding(whole, id)) {
            state.add(piece, in_sight);
        }
    }
    // That a side is still in the game is no secret.
    for side in tables.sides() {
        state.lives_unseen |= u64::from(state.is_defeated(side) && !whole.is_defeated(side)) << side.index();
    }
    (state, fog)
}

/// For each [`Veil`], whether a side has lifted it from each cell. Empty for a veil that the side does not have.
pub(crate) type Cleared = [Arc<[bool]>; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Veil {
    Fog,
    Shroud,
}

impl Veil {
    pub fn of(self, side: &Side) -> &Cover {
        if self == Self::Fog { &side.fog } else { &side.shroud }
    }

    fn is_shared_by(self, side: &Side) -> bool {
        side.sharing == Sharing::All || self == Self::Shroud && side.sharing == Sharing::Shroud
    }
}

/// For each cell, whether the veil hides it from `viewer`. Empty if the viewer has no such veil.
fn covered(whole: &BoardState, viewer: SideId, veil: Veil) -> Vec<bool> {
    let tables = &whole.tables;
    if *veil.of(&tables.setup.sides[viewer.index()]) == Cover::Off {
        return Vec::new();
    }
    let mut covered = vec![true; tables.grid.len()];
    for (id, side) in tables.sides().zip(&tables.setup.sides) {
        if id == viewer || !tables.are_enemies(viewer, id) && veil.is_shared_by(side) {
            cleared(whole, id, veil, |cell| covered[cell as usize] = false);
        }
    }
    covered
}

/// Calls `clear` with each cell from which a side has lifted a veil.
pub(crate) fn cleared(whole: &BoardState, side: SideId, veil: Veil, mut clear: impl FnMut(Cell)) {
    let setup = &whole.tables.setup;
    if let Some(remembered) = &whole.cleared {
        for (cell, &is_clear) in (0..).zip(remembered[side.index()][veil as usize].iter()) {
            if is_clear {
                clear(cell);
            }
        }
        return;
    }
    let looks = match veil.of(&setup.sides[side.index()]) {
        // An ally without a veil has cleared nothing.
        Cover::Off => false,
        Cover::Except(hexes) => {
            // Fog comes back when the setup's turn is over.
            if veil == Veil::Shroud || (whole.elapsed, whole.to_move) == (0, setup.to_move) {
                for cell in hexes.iter().filter_map(|&hex| whole.tables.grid.cell(hex)) {
                    clear(cell);
                }
            }
            whole.is_played
        }
        Cover::BeyondVision => true,
    };
    if looks {
        for unit in whole.on_board().filter(|&unit| whole.piece(unit).side == side) {
            look(whole, unit, whole.piece(unit).cell, &mut clear);
        }
    }
}

pub(crate) fn is_hiding(whole: &BoardState, id: PieceId) -> bool {
    let piece = whole.piece(id);
    let exposes = |near: PieceId| {
        whole.tables.are_enemies(whole.piece(near).side, piece.side) && !whole.piece(near).is(Status::Petrified)
    };
    !piece.is(Status::Uncovered)
        && RuleContext::new(whole, 0).has_ability(&UnitRef::new(whole, id), &AbilityKind::Hides)
        && !whole.tables.grid.around(piece.cell).into_iter().filter_map(|cell| whole.occupant(cell)).any(exposes)
}
