//! The rules, written out plainly. Specials and abilities are known by their usual names.

pub mod best;
pub mod fight;
pub mod kill;
pub mod reach;

use warcouncil_tactics::*;

pub fn are_enemies(setup: &Setup, a: SideId, b: SideId) -> bool {
    let teams = |side: SideId| &setup.sides[usize::from(side.0) - 1].teams;
    a != b && !teams(a).iter().any(|team| teams(b).contains(team))
}

pub fn has(unit: &Unit, ability: &str) -> bool {
    !unit.is(Status::Petrified) && unit.abilities.iter().any(|it| it.id == ability)
}

pub fn footing(setup: &Setup, unit: &Unit, at: Hex) -> Option<Footing> {
    Some(unit.footing[usize::from(setup.board.terrain_id(at)?.0)])
}
