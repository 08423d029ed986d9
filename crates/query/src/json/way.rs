//! A way of playing, and the price of a kill.

use serde::Serialize;
use warcouncil_tactics::{Aftermath, Kill, View, Way, WayBranch, WayDeed, WayStep};

use super::{HexJson, WieldedJson, type_at};
use crate::words::{UNKNOWN, proof_word};
use crate::{Exposure, Price};

#[derive(Serialize)]
pub(super) struct WayJson<'a> {
    fixed_chance: f64,
    screens: Vec<HexJson>,
    step_count: usize,
    steps: Vec<StepJson<'a>>,
}

impl<'a> WayJson<'a> {
    /// With at most so many steps.
    pub fn new(view: &'a View, way: &Way, most: usize) -> Self {
        Self {
            fixed_chance: way.fixed_chance,
            screens: way.screens.iter().copied().map(HexJson::from).collect(),
            step_count: way.steps.len(),
            steps: way.steps.iter().take(most).map(|step| StepJson::new(view, step)).collect(),
        }
    }
}

#[derive(Serialize)]
struct StepJson<'a> {
    likelihood: f64,
    moves: Vec<UnitMoveJson>,
    #[serde(flatten)]
    deed: DeedJson<'a>,
    results: Vec<BranchJson>,
}

#[derive(Serialize)]
struct UnitMoveJson {
    unit: HexJson,
    from: HexJson,
    to: HexJson,
}

#[derive(Serialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum DeedJson<'a> {
    Nothing,
    Attack {
        unit: HexJson,
        r#type: Option<&'a str>,
        from: HexJson,
        target: HexJson,
        weapon: usize,
        #[serde(flatten)]
        wielded: WieldedJson<'a>,
    },
    Advance {
        at: HexJson,
        choice: usize,
        r#type: String,
    },
    Watch {
        at: HexJson,
        types: Vec<String>,
    },
    EndTurn,
    #[serde(untagged)]
    Other {
        r#do: &'static str,
    },
}

impl<'a> StepJson<'a> {
    fn new(view: &'a View, step: &WayStep) -> Self {
        let deed = match step.deed {
            WayDeed::Nothing => DeedJson::Nothing,
            WayDeed::Attack { unit, from, target, weapon, .. } => DeedJson::Attack {
                unit: unit.into(),
                r#type: type_at(view, unit),
                from: from.into(),
                target: target.into(),
                weapon,
                wielded: WieldedJson::new(view, unit, Some(weapon)),
            },
            WayDeed::Advance { at, choice, ref type_id, .. } => {
                DeedJson::Advance { at: at.into(), choice, r#type: type_id.clone() }
            }
            WayDeed::Watch { at, ref type_ids, .. } => DeedJson::Watch { at: at.into(), types: type_ids.clone() },
            WayDeed::EndTurn => DeedJson::EndTurn,
            _ => DeedJson::Other { r#do: UNKNOWN },
        };
        let moves = step.moves.iter().map(|it| UnitMoveJson {
            unit: it.unit.into(),
            from: it.step.from.into(),
            to: it.step.to.into(),
        });
        let results = step.branches.iter().map(BranchJson::new).collect();
        Self { likelihood: step.likelihood, moves: moves.collect(), deed, results }
    }
}

#[derive(Serialize)]
struct BranchJson {
    defender: Option<AftermathJson>,
    attacker: Option<AftermathJson>,
    advancement: Option<usize>,
    chance: f64,
    kill: f64,
    next: Option<usize>,
}

impl BranchJson {
    fn new(branch: &WayBranch) -> Self {
        let aftermath =
            |Aftermath { hp, slowed, poisoned, petrified, .. }| AftermathJson { hp, slowed, poisoned, petrified };
        Self {
            defender: branch.result.defender.map(aftermath),
            attacker: branch.result.attacker.map(aftermath),
            advancement: branch.result.advancement,
            chance: branch.chance,
            kill: branch.kill,
            next: branch.next,
        }
    }
}

#[derive(Serialize)]
struct AftermathJson {
    hp: i32,
    slowed: bool,
    poisoned: bool,
    petrified: bool,
}

#[derive(Serialize)]
pub(super) struct PriceJson<'a> {
    units: Vec<ExposureJson<'a>>,
    exposes_leader: bool,
}

#[derive(Serialize)]
struct ExposureJson<'a> {
    unit: HexJson,
    r#type: Option<&'a str>,
    at: HexJson,
    hp: i32,
    leader: bool,
    before: RiskJson,
    if_killed: RiskJson,
    if_not: RiskJson,
}

#[derive(Serialize)]
struct RiskJson {
    death: f64,
    bound: f64,
    status: &'static str,
}

impl<'a> PriceJson<'a> {
    pub fn new(view: &'a View, price: &Price) -> Self {
        let risk = |kill: &Kill| RiskJson { death: kill.chance, bound: kill.bound, status: proof_word(kill.proof) };
        let exposure = |it: &Exposure| ExposureJson {
            unit: it.unit.into(),
            r#type: type_at(view, it.unit),
            at: it.if_killed.target.into(),
            hp: it.hp,
            leader: it.leader,
            before: risk(&it.before),
            if_killed: risk(&it.if_killed),
            if_not: risk(&it.if_not),
        };
        Self {
            units: price.units.iter().map(exposure).collect(),
            exposes_leader: price.exposed_leaders().next().is_some(),
        }
    }
}
