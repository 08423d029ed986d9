//! The actions of a game.

use serde::Serialize;
use warcouncil_tactics::{Battle, Moment};

use super::HexJson;
use crate::{Entry, Explanation, Seen};

/// A moment, as a request's `when` takes it.
#[derive(Serialize)]
pub struct MomentJson {
    turn: u32,
    side: u8,
    action: u32,
}

impl From<Moment> for MomentJson {
    fn from(moment: Moment) -> Self {
        Self { turn: moment.turn, side: moment.side.0, action: moment.action }
    }
}

#[derive(Serialize)]
pub(super) struct HistoryJson<'a> {
    attacks: Vec<AttackJson<'a>>,
    steps: Vec<StepJson<'a>>,
    stopped: Option<&'a str>,
}

impl<'a> HistoryJson<'a> {
    pub fn new(entries: &'a [Entry], stop: Option<&'a Explanation>) -> Self {
        let attack = |entry: &'a Entry| match &entry.seen {
            Seen::Attack { attacker, defender, battle } => Some(AttackJson {
                moment: entry.moment.into(),
                attacker_type: attacker,
                defender_type: defender,
                battle: BattleJson::new(battle),
            }),
            Seen::TurnBegins | Seen::Move { .. } | Seen::Recruit { .. } | Seen::Recall { .. } => None,
        };
        Self {
            attacks: entries.iter().filter_map(attack).collect(),
            steps: entries.iter().map(StepJson::new).collect(),
            stopped: stop.map(|why| why.reason.as_str()),
        }
    }
}

#[derive(Serialize)]
struct AttackJson<'a> {
    #[serde(flatten)]
    moment: MomentJson,
    attacker_type: &'a str,
    defender_type: &'a str,
    #[serde(flatten)]
    battle: BattleJson,
}

#[derive(Serialize)]
pub(super) struct BattleJson {
    attacker: HexJson,
    defender: HexJson,
    weapon: usize,
    defender_weapon: Option<usize>,
    strikes: Vec<StrikeJson>,
    attacker_hp: i32,
    defender_hp: i32,
}

#[derive(Serialize)]
struct StrikeJson {
    by: &'static str,
    hit: bool,
    chance: i32,
    damage: i32,
}

impl BattleJson {
    pub fn new(Battle { engagement, strikes, outcome, .. }: &Battle) -> Self {
        let [attacker, defender] = engagement.hexes().map(HexJson::from);
        let strikes = strikes.iter().map(|strike| StrikeJson {
            by: if strike.by_attacker { "attacker" } else { "defender" },
            hit: strike.hit,
            chance: strike.chance,
            damage: strike.damage,
        });
        Self {
            attacker,
            defender,
            weapon: engagement.weapon(),
            defender_weapon: engagement.reply(),
            strikes: strikes.collect(),
            attacker_hp: outcome.attacker.hp,
            defender_hp: outcome.defender.hp,
        }
    }
}

#[derive(Serialize)]
struct StepJson<'a> {
    #[serde(flatten)]
    moment: MomentJson,
    r#do: &'static str,
    r#type: Option<&'a str>,
    from: Option<HexJson>,
    to: Option<HexJson>,
}

impl<'a> StepJson<'a> {
    fn new(entry: &'a Entry) -> Self {
        let (deed, unit, [from, to]) = match &entry.seen {
            Seen::TurnBegins => ("begin", None, [None; 2]),
            Seen::Move { unit, from, to } => ("move", Some(unit), [*from, *to]),
            Seen::Attack { attacker, battle, .. } => ("attack", Some(attacker), battle.engagement.hexes().map(Some)),
            Seen::Recruit { unit, at } => ("recruit", Some(unit), [None, Some(*at)]),
            Seen::Recall { unit, at } => ("recall", Some(unit), [None, Some(*at)]),
        };
        let (from, to) = (from.map(HexJson::from), to.map(HexJson::from));
        Self { moment: entry.moment.into(), r#do: deed, r#type: unit.map(String::as_str), from, to }
    }
}
