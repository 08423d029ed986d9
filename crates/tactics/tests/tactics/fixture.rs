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

/// A usual ability; `distract`, which makes skirmishers of the owner's neighbours of its own side; `blight`, which
/// harms the enemies beside it; or `kindle`, which makes its neighbours of its own side illuminate.
pub fn ability(name: &str) -> Ability {
    let mut aura = Aura::default();
    let kind = match name {
        "distract" => AbilityKind::Skirmisher,
        "kindle" => AbilityKind::Illuminates { light: 25, limit: 25 },
        "blight" => {
            (aura.own_side, aura.enemies) = (false, true);
            AbilityKind::Heals { amount: -3, poison: PoisonCare::Nothing }
        }
        _ => return Ability::standard(name).unwrap(),
    };
    let mut ability = Ability::new(name, kind);
    (ability.affects_owner, ability.auras) = (false, vec![aura]);
    ability
}

/// An ability that gives a usual special to the owner's neighbours of its own side.
pub fn teaching(name: &str) -> Ability {
    let mut ability = Ability::new(name, AbilityKind::Special(special(name)));
    (ability.affects_owner, ability.auras) = (false, vec![Aura::default()]);
    ability
}

/// All of a position, as side 1 asks.
pub fn view(setup: &Setup) -> View {
    Position::new(setup.clone()).unwrap().view(SideId(1), Sight::All).unwrap()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

pub const fn hex(x: i32, y: i32) -> Hex {
    Hex::new(x, y)
}

pub fn weapon(damage: i32, strikes: i32, specials: &[&str]) -> Weapon {
    let mut weapon = Weapon::new("weapon", damage, strikes);
    weapon.specials = specials.iter().map(|name| special(name)).collect();
    weapon
}

pub fn ranged(damage: i32, strikes: i32, specials: &[&str]) -> Weapon {
    let mut weapon = weapon(damage, strikes, specials);
    weapon.range = "ranged".into();
    weapon
}

/// Adds a unit with 5 moves that is hit 60% of the time on grass.
pub fn add<const N: usize>(setup: &mut Setup, side: u8, at: Hex, hp: i32, weapons: [Weapon; N]) -> &mut Unit {
    let footing = [Footing::new(1, 40), Footing::new(2, 50), Footing::new(1, 60), Footing::IMPASSABLE];
    let mut unit = Unit::new("soldier", SideId(side), at, hp, 5, footing);
    unit.weapons = weapons.into();
    setup.units.push(unit);
    setup.units.last_mut().unwrap()
}

/// Adds a unit like an Orcish Grunt.
pub fn grunt(setup: &mut Setup, side: u8, at: Hex) -> &mut Unit {
    let unit = add(setup, side, at, 38, [weapon(9, 2, &[])]);
    (unit.alignment, unit.max_experience) = (Alignment::Chaotic, 42);
    unit
}

/// Lets a unit advance to a whole copy of itself.
pub fn give_advancement(unit: &mut Unit) {
    unit.advancements = vec![unit.clone()];
}

pub fn kill(setup: &Setup, target: Hex) -> Kill {
    view(setup).kill(target, &Limits::default()).unwrap()
}

/// Where the attackers stood, in the order of their attacks.
pub fn order(kill: &Kill) -> Vec<Hex> {
    kill.attacks.iter().map(|odds| odds.attack.unit).collect()
}
