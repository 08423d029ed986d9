//! What a side can see. Whatever it cannot is left out of its scene, so that no answer can depend on it.

use crate::grid::{Cell, NO_TERRAIN};
use crate::paths::look;
use crate::scene::{PieceId, Scene, Villages};
use crate::stage::{Actor, Stage};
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

/// The scene that a side knows, and for each cell whether it is fogged (empty if none is).
pub(crate) fn seen_by(whole: &Scene, side: SideId, sight: Sight) -> (Scene, Vec<bool>) {
    if sight == Sight::All {
        return (whole.clone(), Vec::new());
    }
    let world = &whole.world;
    let shroud = covered(whole, side, |side| &side.shroud, |sharing| sharing != Sharing::Nothing);
    let fog = match covered(whole, side, |side| &side.fog, |sharing| sharing == Sharing::All) {
        fog if fog.is_empty() => shroud.clone(),
        fog if shroud.is_empty() => fog,
        fog => fog.iter().zip(&shroud).map(|(fogged, shrouded)| fogged | shrouded).collect(),
    };
    let fogged = |cell: Cell| fog.get(cell as usize) == Some(&true);
    let villages = Villages::new(world, |owner, cell| !fogged(cell) || !world.are_enemies(side, owner));
    let mut scene = Scene::empty(world.clone(), villages);
    if !shroud.is_empty() {
        let known = |(&terrain, &shrouded)| if shrouded { NO_TERRAIN } else { terrain };
        scene.known_terrain = world.terrain.iter().zip(&shroud).map(known).collect();
    }
    scene.explorer = (sight == Sight::Ai).then_some(side);
    for id in whole.ids() {
        let piece = *whole.piece(id);
        let in_sight = piece.side == side || !fogged(piece.cell);
        if (in_sight || sight == Sight::Ai) && !(world.are_enemies(side, piece.side) && is_hiding(whole, id)) {
            scene.add(piece, in_sight);
        }
    }
    (scene, fog)
}

/// For each cell, whether one kind of cover hides it from `viewer`. Empty if the viewer has no such cover.
fn covered(whole: &Scene, viewer: SideId, cover: fn(&Side) -> &Cover, shares: fn(Sharing) -> bool) -> Vec<bool> {
    let world = &whole.world;
    if *cover(&world.setup.sides[viewer.index()]) == Cover::Off {
        return Vec::new();
    }
    let mut covered = vec![true; world.grid.len()];
    let mut clear = |cell: Cell| covered[cell as usize] = false;
    for (id, side) in world.sides().zip(&world.setup.sides) {
        if id != viewer && (world.are_enemies(viewer, id) || !shares(side.sharing)) {
            continue;
        }
        match cover(side) {
            // An ally without cover has cleared nothing.
            Cover::Off => {}
            Cover::Except(hexes) => hexes.iter().filter_map(|&hex| world.grid.cell(hex)).for_each(&mut clear),
            Cover::BeyondVision => {
                whole.ids().filter(|&unit| whole.piece(unit).side == id).for_each(|unit| look(whole, unit, &mut clear));
            }
        }
    }
    covered
}

fn is_hiding(whole: &Scene, id: PieceId) -> bool {
    let piece = whole.piece(id);
    let exposes = |near: PieceId| {
        whole.world.are_enemies(whole.piece(near).side, piece.side) && !whole.piece(near).is(Status::Petrified)
    };
    !piece.is(Status::Uncovered)
        && Stage::new(whole, 0).has_ability(&Actor::new(whole, id), &AbilityKind::Hides)
        && !whole.world.grid.around(piece.cell).into_iter().filter_map(|cell| whole.occupant(cell)).any(exposes)
}
