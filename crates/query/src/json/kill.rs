//! Sequences of attacks, on an enemy or on one's own units.

use serde::Serialize;
use warcouncil_tactics::{AttackOdds, Danger, Kill, Proof, Threat, View};

use super::threat::TotalsJson;
use super::{HexJson, MoveJson, type_at, weapon_name};
use crate::words::UNKNOWN;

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
}

impl<'a> KillJson<'a> {
    pub fn new(view: &'a View, kill: &'a Kill) -> Self {
        Self {
            target: kill.target.into(),
            r#type: type_at(view, kill.target),
            chance: kill.chance,
            sequence: SequenceJson::new(view, kill),
            this_turn: kill.this_turn,
            hp: kill.hp.outcomes(),
        }
    }
}

#[derive(Serialize)]
struct SequenceJson<'a> {
    expected_damage: f64,
    attacks: Vec<AttackJson<'a>>,
    status: &'static str,
    bound: f64,
}

impl<'a> SequenceJson<'a> {
    fn new(view: &'a View, kill: &Kill) -> Self {
        Self {
            expected_damage: kill.expected_damage,
            attacks: kill.attacks.iter().map(|odds| AttackJson::new(view, odds)).collect(),
            status: match kill.proof {
                Proof::Optimal => "optimal",
                Proof::Feasible => "feasible",
                _ => UNKNOWN,
            },
            bound: kill.bound,
        }
    }
}

#[derive(Serialize)]
struct AttackJson<'a> {
    unit: HexJson,
    r#type: Option<&'a str>,
    from: HexJson,
    weapon: usize,
    weapon_name: Option<&'a str>,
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
            weapon_name: weapon_name(view, attack.unit, Some(attack.weapon)),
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
        sequence: SequenceJson::new(view, kill),
        totals: TotalsJson::new(threat),
    });
    deaths.collect()
}
