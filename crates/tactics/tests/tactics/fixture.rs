//! Boards and units to build cases from.

use warcouncil_tactics::*;

pub const FOREST: TerrainId = TerrainId(1);
pub const VILLAGE: TerrainId = TerrainId(2);
pub const WALL: TerrainId = TerrainId(3);

/// Grass at dawn, with two sides.
pub fn field(width: u16, height: u16) -> Setup {
    let mut terrains = ["grass", "forest", "village", "wall"].map(Terrain::new);
    (terrains[2].village, terrains[2].heals) = (true, 8);
    let mut setup =
        Setup::new(Board::filled(width, height, terrains.into()), vec![Side::new("red"), Side::new("blue")]);
    let times = [("dawn", 0), ("morning", 25), ("afternoon", 25), ("dusk", 0), ("evening", -25), ("night", -25)];
    setup.schedule = Schedule::new(times.map(|(name, bonus)| TimeOfDay::new(name, bonus)).into(), 0);
    setup
}

pub fn special(name: &str) -> Special {
    Special::standard(name).unwrap()
}

pub fn ability(name: &str) -> Ability {
    Ability::standard(name).unwrap()
}

/// All of a position, as side 1 asks.
pub fn view(setup: &Setup) -> View {
    Position::new(setup.clone()).unwrap().view(SideId(1), Sight::All).unwrap()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}
