//! The odds of one fight.

use serde::Serialize;
use warcouncil_tactics::{DamageSteps, Fight, Fighter, View};

use super::{HexJson, WieldedJson, type_at};

#[derive(Serialize)]
pub(super) struct ChosenFightJson<'a> {
    #[serde(flatten)]
    fight: FightJson<'a>,
    as_game: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    weapons: Vec<FightJson<'a>>,
}

impl<'a> ChosenFightJson<'a> {
    pub fn new(view: &'a View, fight: &'a Fight, as_game: bool, weapons: &'a [Fight]) -> Self {
        let weapons = weapons.iter().map(|fight| FightJson::new(view, fight)).collect();
        Self { fight: FightJson::new(view, fight), as_game, weapons }
    }
}

#[derive(Serialize)]
struct FightJson<'a> {
    attacker: FighterJson<'a>,
    defender: FighterJson<'a>,
    from: HexJson,
    game_differs: bool,
}

impl<'a> FightJson<'a> {
    fn new(view: &'a View, fight: &'a Fight) -> Self {
        Self {
            attacker: FighterJson::new(view, &fight.attacker),
            defender: FighterJson::new(view, &fight.defender),
            from: fight.attacker.at.into(),
            game_differs: fight.game_differs,
        }
    }
}

#[derive(Serialize)]
struct FighterJson<'a> {
    unit: HexJson,
    r#type: Option<&'a str>,
    weapon: Option<usize>,
    #[serde(flatten)]
    wielded: WieldedJson<'a>,
    damage: i32,
    strikes: i32,
    chance_to_hit: i32,
    /// Each is `[hit points, chance]`.
    hp: &'a [(i32, f64)],
    death: f64,
    poisoned: f64,
    slowed: f64,
    petrified: f64,
    level_up: f64,
    untouched: f64,
    steps: Option<StepsJson>,
}

impl<'a> FighterJson<'a> {
    fn new(view: &'a View, fighter: &'a Fighter) -> Self {
        Self {
            unit: fighter.unit.into(),
            r#type: type_at(view, fighter.unit),
            weapon: fighter.weapon,
            wielded: WieldedJson::new(view, fighter.unit, fighter.weapon),
            damage: fighter.damage,
            strikes: fighter.strikes,
            chance_to_hit: fighter.chance_to_hit,
            hp: fighter.hp.outcomes(),
            death: fighter.hp.death(),
            poisoned: fighter.poisoned,
            slowed: fighter.slowed,
            petrified: fighter.petrified,
            level_up: fighter.level_up,
            untouched: fighter.untouched,
            steps: fighter.weapon.is_some().then(|| StepsJson::new(&fighter.steps)),
        }
    }
}

#[derive(Serialize)]
struct StepsJson {
    base: i32,
    after_specials: i32,
    time_of_day: i32,
    leadership: i32,
    damage_taken: i32,
    slowed: bool,
    exact: f64,
}

impl StepsJson {
    fn new(steps: &DamageSteps) -> Self {
        let &DamageSteps { base, after_specials, time_of_day, leadership, damage_taken, slowed, exact, .. } = steps;
        Self { base, after_specials, time_of_day, leadership, damage_taken, slowed, exact }
    }
}
