//! The map, its units, and where they can go.

use serde::Serialize;
use warcouncil_tactics::{Alignment, Attackers, Hex, Reach, Status, TimeOfDay, Unit, View, Weapon};

use super::{HexJson, type_at};
use crate::Scene;
use crate::words::UNKNOWN;

#[derive(Serialize)]
pub(super) struct BoardJson<'a> {
    name: &'a str,
    turn: u32,
    to_move: u8,
    time_of_day: Option<TimeJson<'a>>,
    next_time_of_day: Option<TimeJson<'a>>,
    width: u32,
    height: u32,
    sides: Vec<SideJson<'a>>,
    hexes: Vec<TerrainJson<'a>>,
}

#[derive(Serialize)]
struct TimeJson<'a> {
    name: &'a str,
    lawful_bonus: i32,
}

#[derive(Serialize)]
struct SideJson<'a> {
    side: u8,
    name: &'a str,
    enemy: bool,
    gold: Option<i32>,
}

#[derive(Serialize)]
struct TerrainJson<'a> {
    at: HexJson,
    terrain: &'a str,
    class: &'a str,
    village: bool,
    owner: Option<u8>,
    fog: bool,
}

impl<'a> BoardJson<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let view = &scene.view;
        let time = |time: &'a TimeOfDay| TimeJson { name: &time.name, lawful_bonus: time.lawful_bonus };
        let sides = scene.listed_sides().map(|side| SideJson {
            side: side.0,
            name: scene.side_name(side),
            enemy: scene.is_enemy(side),
            gold: view.gold(side),
        });
        let hexes = view.board().hexes().filter_map(|at| {
            let terrain = scene.terrain(at)?;
            Some(TerrainJson {
                at: at.into(),
                terrain: &terrain.code,
                class: &terrain.class,
                village: terrain.village,
                owner: view.village_owner(at).map(|side| side.0),
                fog: view.is_fogged(at),
            })
        });
        Self {
            name: scene.name(),
            turn: scene.turn(),
            to_move: view.to_move().0,
            time_of_day: scene.time_of_day(0).map(time),
            next_time_of_day: scene.time_of_day(1).map(time),
            width: view.board().width,
            height: view.board().height,
            sides: sides.collect(),
            hexes: hexes.collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct UnitsJson<'a> {
    units: Vec<UnitJson<'a>>,
}

impl<'a> UnitsJson<'a> {
    pub fn new(view: &'a View) -> Self {
        Self { units: view.units().map(UnitJson::new).collect() }
    }
}

#[derive(Serialize)]
struct UnitJson<'a> {
    at: HexJson,
    r#type: &'a str,
    id: &'a str,
    name: &'a str,
    side: u8,
    leader: bool,
    hp: i32,
    max_hp: i32,
    moves: i32,
    max_moves: i32,
    attacks_left: i32,
    level: i32,
    experience: i32,
    max_experience: i32,
    alignment: &'static str,
    status: Vec<&'static str>,
    traits: &'a [String],
    abilities: Vec<&'a str>,
    attacks: Vec<WeaponJson<'a>>,
}

impl<'a> UnitJson<'a> {
    fn new(unit: &'a Unit) -> Self {
        Self {
            at: unit.at.into(),
            r#type: &unit.type_id,
            id: &unit.id,
            name: &unit.name,
            side: unit.side.0,
            leader: unit.leader,
            hp: unit.hp,
            max_hp: unit.max_hp,
            moves: unit.moves,
            max_moves: unit.max_moves,
            attacks_left: unit.attacks_left,
            level: unit.level,
            experience: unit.experience,
            max_experience: unit.max_experience,
            alignment: match unit.alignment {
                Alignment::Lawful => "lawful",
                Alignment::Neutral => "neutral",
                Alignment::Chaotic => "chaotic",
                Alignment::Liminal => "liminal",
                _ => UNKNOWN,
            },
            status: unit.statuses.iter().map(Status::name).collect(),
            traits: &unit.traits,
            abilities: unit.abilities.iter().map(|ability| ability.id.as_str()).collect(),
            attacks: unit.weapons.iter().map(WeaponJson::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct WeaponJson<'a> {
    name: &'a str,
    damage: i32,
    strikes: i32,
    range: &'a str,
    r#type: &'a str,
    specials: Vec<&'a str>,
}

impl<'a> WeaponJson<'a> {
    fn new(weapon: &'a Weapon) -> Self {
        Self {
            name: &weapon.name,
            damage: weapon.damage,
            strikes: weapon.strikes,
            range: &weapon.range,
            r#type: &weapon.damage_type,
            specials: weapon.specials.iter().map(|special| special.id.as_str()).collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct ReachJson {
    unit: HexJson,
    /// Each is `[x, y, moves left]`.
    hexes: Vec<[i32; 3]>,
}

impl ReachJson {
    pub fn new(unit: Hex, reach: &Reach) -> Self {
        let hexes = reach.hexes.iter().map(|step| [step.at.x, step.at.y, step.moves_left]);
        Self { unit: unit.into(), hexes: hexes.collect() }
    }
}

#[derive(Serialize)]
pub(super) struct AttackersJson<'a> {
    to: HexJson,
    attackers: Vec<AttackerJson<'a>>,
}

#[derive(Serialize)]
struct AttackerJson<'a> {
    unit: HexJson,
    r#type: Option<&'a str>,
    from: Vec<HexJson>,
}

impl<'a> AttackersJson<'a> {
    pub fn new(view: &'a View, to: Hex, attackers: &Attackers) -> Self {
        let attackers = attackers.units.iter().map(|attacker| AttackerJson {
            unit: attacker.unit.into(),
            r#type: type_at(view, attacker.unit),
            from: attacker.from.iter().copied().map(HexJson::from).collect(),
        });
        Self { to: to.into(), attackers: attackers.collect() }
    }
}
