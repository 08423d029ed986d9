//! Sequences of attacks, on an enemy or on one's own units.

use serde::Serialize;
use warcouncil_tactics::{AttackOdds, Danger, Kill, Play, Threat, View};

use super::threat::TotalsJson;
use super::way::{PriceJson, WayJson};
use super::{HexJson, MoveJson, WieldedJson, type_at};
use crate::Price;
use crate::words::proof_word;

/// The most steps of a way in a list of answers.
const LISTED_STEPS: usize = 8;

#[derive(Serialize)]
pub(super) struct KillJson<'a> {
    target: HexJson,
    r#type: Option<&'a str>,
    chance: f64,
    #[serde(flatten)]
    sequence: SequenceJson<'a>,
    this_turn: bool,
    /// Each is `[hit points, chance]`.
    hp: &'a [(i32, f64)],
    #[serde(skip_serializing_if = "Option::is_none")]
    price: Option<PriceJson<'a>>,
}

impl<'a> KillJson<'a> {
    /// With every step of its way.
    pub fn whole(view: &'a View, kill: &'a Kill, price: Option<&Price>) -> Self {
        let sequence = SequenceJson::new(view, kill, usize::MAX);
        Self { sequence, price: price.map(|price| PriceJson::new(view, price)), ..Self::new(view, kill) }
    }

    pub fn new(view: &'a View, kill: &'a Kill) -> Self {
        Self {
            target: kill.target.into(),
            r#type: type_at(view, kill.target),
            chance: kill.chance,
            sequence: SequenceJson::new(view, kill, LISTED_STEPS),
            this_turn: kill.this_turn,
            hp: kill.hp.outcomes(),
            price: None,
        }
    }
}

#[derive(Serialize)]
struct SequenceJson<'a> {
    expected_damage: f64,
    attacks: Vec<AttackJson<'a>>,
    status: &'static str,
    bound: f64,
    poison: f64,
    slow: f64,
    /// Only under best play, and null there if the fixed sequence is as good.
    #[serde(skip_serializing_if = "Option::is_none")]
    way: Option<Option<WayJson<'a>>>,
}

impl<'a> SequenceJson<'a> {
    fn new(view: &'a View, kill: &Kill, most_steps: usize) -> Self {
        Self {
            expected_damage: kill.expected_damage,
            attacks: kill.attacks.iter().map(|odds| AttackJson::new(view, odds)).collect(),
            status: proof_word(kill.proof),
            bound: kill.bound,
            poison: kill.poison,
            slow: kill.slow,
            way: (view.play() == Play::Best).then(|| kill.way.as_ref().map(|way| WayJson::new(view, way, most_steps))),
        }
    }
}

#[derive(Serialize)]
struct AttackJson<'a> {
    unit: HexJson,
    r#type: Option<&'a str>,
    from: HexJson,
    weapon: usize,
    #[serde(flatten)]
    wielded: WieldedJson<'a>,
    step_aside: Option<MoveJson>,
    chance: f64,
    risk: f64,
    expected_loss: f64,
}

impl<'a> AttackJson<'a> {
    fn new(view: &'a View, odds: &AttackOdds) -> Self {
        let attack = &odds.attack;
        Self {
            unit: attack.unit.into(),
            r#type: type_at(view, attack.unit),
            from: attack.from.into(),
            weapon: attack.weapon,
            wielded: WieldedJson::new(view, attack.unit, Some(attack.weapon)),
            step_aside: attack.step_aside.map(MoveJson::from),
            chance: odds.chance,
            risk: odds.risk,
            expected_loss: odds.expected_loss,
        }
    }
}

#[derive(Serialize)]
pub(super) struct TargetsJson<'a> {
    targets: Vec<KillJson<'a>>,
}

impl<'a> TargetsJson<'a> {
    pub fn new(view: &'a View, kills: &'a [Kill]) -> Self {
        Self { targets: kills.iter().map(|kill| KillJson::new(view, kill)).collect() }
    }
}

#[derive(Serialize)]
pub(super) struct DangerJson<'a> {
    unit: HexJson,
    hexes: Vec<DeathJson<'a>>,
}

impl<'a> DangerJson<'a> {
    pub fn new(view: &'a View, danger: &Danger, projections: &[Threat]) -> Self {
        Self { unit: danger.unit.into(), hexes: deaths(view, &danger.hexes, projections) }
    }
}

#[derive(Serialize)]
pub(super) struct StandingJson<'a> {
    units: Vec<DeathJson<'a>>,
}

impl<'a> StandingJson<'a> {
    pub fn new(view: &'a View, kills: &[Kill], projections: &[Threat]) -> Self {
        Self { units: deaths(view, kills, projections) }
    }
}

#[derive(Serialize)]
struct DeathJson<'a> {
    at: HexJson,
    death: f64,
    #[serde(flatten)]
    sequence: SequenceJson<'a>,
    #[serde(flatten)]
    totals: TotalsJson,
}

fn deaths<'a>(view: &'a View, kills: &[Kill], projections: &[Threat]) -> Vec<DeathJson<'a>> {
    let deaths = kills.iter().zip(projections).map(|(kill, threat)| DeathJson {
        at: kill.target.into(),
        death: kill.chance,
        sequence: SequenceJson::new(view, kill, LISTED_STEPS),
        totals: TotalsJson::new(threat),
    });
    deaths.collect()
}
