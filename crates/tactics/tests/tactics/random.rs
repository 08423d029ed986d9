//! Small random positions that are crowded with special rules. A seed decides each.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use warcouncil_tactics::*;

use crate::fixture::{self, FOREST, WALL, ability, special};

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        let bytes: Vec<u8> = [seed, 1, 2, 3].iter().flat_map(|word| word.to_le_bytes()).collect();
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &bytes))
    }

    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + (self.0.next_u32() % (high - low + 1) as u32) as i32
    }

    pub fn percent(&mut self, chance: i32) -> bool {
        self.between(1, 100) <= chance
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.between(0, items.len() as i32 - 1) as usize].clone()
    }
}

/// The seeds of a test: so many, or `WARCOUNCIL_SEEDS` times as many.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("WARCOUNCIL_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}

pub const SPECIALS: &[&str] = &[
    "backstab",
    "berserk",
    "charge",
    "drain",
    "firststrike",
    "magical",
    "marksman",
    "petrify",
    "poison",
    "slow",
    "swarm",
];
const ABILITIES: &[&str] = &[
    "leadership",
    "illuminates",
    "skirmisher",
    "teleport",
    "steadfast",
    "regenerates",
    "heals+4",
    "cures",
    "diversion",
    "feeding",
    "blight",
    "kindle",
    "distract",
    "distract",
];

/// A usual special, but berserk lasts only two rounds, so that every strike can be listed.
pub fn brief_special(name: &str) -> Special {
    if name == "berserk" { Special::new(name, SpecialKind::Berserk(2)) } else { special(name) }
}

/// Each position has a few rules, and has them often, so that they meet.
pub struct Theme {
    specials: [&'static str; 3],
    abilities: [&'static str; 2],
    sturdy: bool,
}

impl Theme {
    pub fn new(dice: &mut Dice) -> Self {
        Self {
            specials: [(); 3].map(|()| dice.pick(SPECIALS)),
            abilities: [(); 2].map(|()| dice.pick(ABILITIES)),
            sturdy: dice.percent(40),
        }
    }

    fn weapon(&self, dice: &mut Dice) -> Weapon {
        let mut weapon = Weapon::new("weapon", dice.between(1, 7), dice.between(1, 3));
        weapon.range = if dice.percent(30) { "ranged" } else { "melee" }.into();
        weapon.damage_type = dice.pick(&["blade", "fire"]).into();
        for name in self.specials {
            if dice.percent(22) && weapon.specials.iter().all(|known| known.id != name) {
                weapon.specials.push(brief_special(name));
            }
        }
        weapon
    }

    /// A unit that is whole and has no advancements.
    fn form(&self, dice: &mut Dice, side: u8, at: Hex) -> Unit {
        let mut footing: Vec<Footing> = (0..WALL.0)
            .map(|_| Footing::new(dice.pick(&[1, 1, 1, 2]), dice.pick(&[0, 30, 40, 40, 40, 60, 70])))
            .collect();
        footing.push(Footing::IMPASSABLE);
        let hp = if self.sturdy { dice.between(18, 30) } else { dice.between(3, 18) };
        let mut unit = Unit::new("unit", SideId(side), at, hp, dice.between(1, 4), footing);
        unit.level = dice.between(0, 2);
        unit.zone_of_control = unit.level > 0;
        unit.alignment = dice.pick(&[Alignment::Lawful, Alignment::Chaotic, Alignment::Neutral, Alignment::Liminal]);
        unit.damage_taken = vec![("fire".into(), dice.pick(&[60, 80, 100, 150]))];
        unit.weapons = (0..dice.pick(&[1, 1, 2])).map(|_| self.weapon(dice)).collect();
        for name in self.abilities {
            if dice.percent(25) {
                unit.abilities.push(ability(name));
            }
        }
        unit
    }

    pub fn unit(&self, dice: &mut Dice, side: u8, at: Hex) -> Unit {
        let mut unit = self.form(dice, side, at);
        if dice.percent(40) {
            unit.hp = dice.between(1, unit.max_hp);
        }
        if dice.percent(15) {
            unit.moves = dice.between(0, unit.max_moves);
        }
        unit.attacks_left = i32::from(dice.percent(93));
        for (status, chance) in
            [(Status::Slowed, 8), (Status::Poisoned, 12), (Status::Resting, 20), (Status::Undrainable, 5)]
        {
            unit.statuses.set(status, dice.percent(chance));
        }
        unit
    }

    /// A unit that may level up, even twice.
    pub fn veteran(&self, dice: &mut Dice, side: u8, at: Hex) -> Unit {
        let mut unit = self.unit(dice, side, at);
        if dice.percent(45) {
            unit.experience = unit.max_experience - dice.pick(&[1, 2, 3, 5, 9, 17]);
            unit.advancements = (0..dice.pick(&[0, 1, 1, 2])).map(|_| self.form(dice, side, at)).collect();
            for next in &mut unit.advancements {
                next.max_experience = dice.pick(&[4, 50, 50]);
                next.advancements.push(self.form(dice, side, at));
            }
        }
        unit
    }
}

/// A board with nobody on it, some walls and some owned villages.
pub fn land(dice: &mut Dice, size: u16, sides: usize) -> Setup {
    let mut setup = fixture::field(size, size);
    setup.sides = (0..sides).map(|_| Side::new("side")).collect();
    for hex in setup.board.hexes() {
        let terrain = dice.pick(&[0, 0, 0, 0, 0, 0, FOREST.0, FOREST.0, fixture::VILLAGE.0, WALL.0]);
        setup.board.set(hex, TerrainId(terrain));
        if TerrainId(terrain) == fixture::VILLAGE {
            setup.sides[dice.between(0, sides as i32 - 1) as usize].villages.push(hex);
        }
    }
    setup.schedule.current = dice.between(0, 5) as usize;
    setup
}

pub fn free_hex(dice: &mut Dice, setup: &Setup, wanted: impl Fn(Hex) -> bool) -> Hex {
    let is_free = |&hex: &Hex| setup.units.iter().all(|unit| unit.at != hex) && wanted(hex);
    dice.pick(&setup.board.hexes().filter(is_free).collect::<Vec<_>>())
}

pub const CENTRE: Hex = Hex::new(3, 3);

/// A unit of side 1 on [`CENTRE`] and so many others. Any side may be to move, and its enemies may be each other's.
pub fn siege(seed: u64, others: usize) -> Setup {
    let dice = &mut Dice::new(seed);
    let teams = dice.pick(&["ab", "ab", "ab", "abb", "abc", "abc", "abab"]);
    let (mut setup, theme) = (land(dice, 5, teams.len()), Theme::new(dice));
    for (side, team) in setup.sides.iter_mut().zip(teams.chars()) {
        side.teams = vec![team.into()];
    }
    setup.to_move = SideId(if teams == "ab" { dice.between(1, 2) } else { dice.pick(&[1, 1, 1, 2, 3]) } as u8);
    setup.board.set(CENTRE, TerrainId(dice.between(0, 2) as u16));
    if setup.board.terrain_id(CENTRE) != Some(fixture::VILLAGE) {
        for side in &mut setup.sides {
            side.villages.retain(|&village| village != CENTRE);
        }
    }
    setup.units.push(theme.veteran(dice, 1, CENTRE));
    for _ in 0..others {
        let side = if dice.percent(10) { 1 } else { dice.between(2, teams.len() as i32) as u8 };
        let is_open = |hex| setup.board.terrain_id(hex) != Some(WALL) && CENTRE.distance(hex) <= 2;
        let at = free_hex(dice, &setup, is_open);
        setup.units.push(theme.unit(dice, side, at));
    }
    setup.luck = dice.pick(&[Luck::Independent, Luck::Independent, Luck::Biased]);
    setup.opening_turn = dice.percent(10);
    // Side 1 is often made the side to move afterwards.
    for (side, number) in setup.sides.iter_mut().zip(1..).skip(1) {
        side.skips_turns = number != setup.to_move.0 && dice.percent(5);
    }
    setup
}
