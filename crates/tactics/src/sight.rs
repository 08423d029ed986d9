//! What a side can see. Whatever it cannot is left out of its board state, so that no answer can depend on it.

use crate::conditions::{RuleContext, UnitRef};
use crate::grid::{Cell, NO_TERRAIN};
use crate::paths::look;
use crate::state::{BoardState, PieceId, Villages};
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
        return (whole.clone(), Vec::new());
    }
    let tables = &whole.tables;
    let shroud = covered(whole, side, |side| &side.shroud, |sharing| sharing != Sharing::Nothing);
    let fog = match covered(whole, side, |side| &side.fog, |sharing| sharing == Sharing::All) {
        fog if fog.is_empty() => shroud.clone(),
        fog if shroud.is_empty() => fog,
        fog => fog.iter().zip(&shroud).map(|(fogged, shrouded)| fogged | shrouded).collect(),
    };
    let fogged = |cell: Cell| fog.get(cell as usize) == Some(&true);
    let villages = Villages::new(tables, |owner, cell| !fogged(cell) || !tables.are_enemies(side, owner));
    let mut state = BoardState::empty(tables.clone(), villages);
    if !shroud.is_empty() {
        let known = |(&terrain, &shrouded)| if shrouded { NO_TERRAIN } else { terrain };
        state.known_terrain = tables.terrain.iter().zip(&shroud).map(known).collect();
    }
    state.explorer = (sight == Sight::Ai).then_some(side);
    for id in whole.ids() {
        let piece = *whole.piece(id);
        let in_sight = piece.side == side || !fogged(piece.cell);
        if (in_sight || sight == Sight::Ai) && !(tables.are_enemies(side, piece.side) && is_hiding(whole, id)) {
            state.add(piece, in_sight);
        }
    }
    (state, fog)
}

/// For each cell, whether one kind of cover hides it from `viewer`. Empty if the viewer has no such cover.
fn covered(whole: &BoardState, viewer: SideId, cover: fn(&Side) -> &Cover, shares: fn(Sharing) -> bool) -> Vec<bool> {
    let tables = &whole.tables;
    if *cover(&tables.setup.sides[viewer.index()]) == Cover::Off {
        return Vec::new();
    }
    let mut covered = vec![true; tables.grid.len()];
    let mut clear = |cell: Cell| covered[cell as usize] = false;
    for (id, side) in tables.sides().zip(&tables.setup.sides) {
        if id != viewer && (tables.are_enemies(viewer, id) || !shares(side.sharing)) {
            continue;
        }
        match cover(side) {
            // An ally without cover has cleared nothing.
            Cover::Off => {}
            Cover::Except(hexes) => {
                for cell in hexes.iter().filter_map(|&hex| tables.grid.cell(hex)) {
                    clear(cell);
                }
            }
            Cover::BeyondVision => {
                for unit in whole.ids().filter(|&unit| whole.piece(unit).side == id) {
                    look(whole, unit, &mut clear);
                }
            }
        }
    }
    covered
}

fn is_hiding(whole: &BoardState, id: PieceId) -> bool {
    let piece = whole.piece(id);
    let exposes = |near: PieceId| {
        whole.tables.are_enemies(whole.piece(near).side, piece.side) && !whole.piece(near).is(Status::Petrified)
    };
    !piece.is(Status::Uncovered)
        && RuleContext::new(whole, 0).has_ability(&UnitRef::new(whole, id), &AbilityKind::Hides)
        && !whole.tables.grid.around(piece.cell).into_iter().filter_map(|cell| whole.occupant(cell)).any(exposes)
}
