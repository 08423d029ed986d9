//! The advice for a turn.

use serde::Serialize;
use warcouncil_advisor::{Advice, AdvisedAttack, AdvisedStep, Reason, Risk, Setback, SetbackCause};
use warcouncil_tactics::{Proof, View};

use super::{HexJson, WieldedJson, type_at};

#[derive(Serialize)]
pub(super) struct AdviceJson<'a> {
    steps: Vec<StepJson<'a>>,
    kills: Vec<TargetJson<'a>>,
    villages: usize,
    spent: i64,
    risks: Vec<RiskJson<'a>>,
    setbacks: Vec<SetbackJson<'a>>,
    fog: bool,
}

#[derive(Serialize)]
struct StepJson<'a> {
    r#do: &'static str,
    unit: Option<HexJson>,
    r#type: &'a str,
    from: HexJson,
    to: HexJson,
    #[serde(flatten)]
    attack: Option<AttackJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    price: Option<i32>,
    reasons: Vec<ReasonJson>,
}

#[derive(Serialize)]
struct AttackJson<'a> {
    target: HexJson,
    weapon: usize,
    #[serde(flatten)]
    wielded: WieldedJson<'a>,
    range: Option<&'a str>,
    damage: i32,
    strikes: i32,
    chance_to_hit: i32,
    chance: Option<f64>,
    risk: Option<f64>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum ReasonJson {
    Village { owner: Option<u8> },
    Heals { hp: i32 },
    Cured,
    Keep,
    Screens { friend: HexJson, enemies: usize },
    Flanks { target: HexJson },
    MakesRoom,
    Retreats { enemies: usize },
    NearsVillage { village: HexJson },
    Advances { distance: u32 },
    Stands { defence: i32 },
    Unknown,
}

#[derive(Serialize)]
struct TargetJson<'a> {
    target: HexJson,
    r#type: Option<&'a str>,
    chance: Option<f64>,
}

#[derive(Serialize)]
struct RiskJson<'a> {
    at: HexJson,
    r#type: &'a str,
    leader: bool,
    death: f64,
    bound: f64,
    status: &'static str,
}

#[derive(Serialize)]
struct SetbackJson<'a> {
    kind: &'static str,
    at: HexJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'a str>,
    chance: f64,
    risks: Vec<RiskJson<'a>>,
}

impl<'a> AdviceJson<'a> {
    pub fn new(view: &'a View, advice: &'a Advice) -> Self {
        let target = |attack: &AdvisedAttack| TargetJson {
            target: attack.target.into(),
            r#type: type_at(view, attack.target),
            chance: attack.odds.map(|odds| odds.kill),
        };
        let risk = |Risk { type_id, leader, kill, .. }: &'a Risk| RiskJson {
            at: kill.target.into(),
            r#type: type_id,
            leader: *leader,
            death: kill.chance,
            bound: kill.bound,
            status: if kill.proof == Proof::Optimal { "optimal" } else { "feasible" },
        };
        let setback = |Setback { at, cause, chance, risks, .. }: &'a Setback| {
            let (kind, r#type) = match cause {
                SetbackCause::AttackerDies => ("attacker_dies", None),
                SetbackCause::TargetDies => ("target_dies", None),
                SetbackCause::TargetAdvances(type_id) => ("target_advances", Some(type_id.as_str())),
                _ => ("unknown", None),
            };
            SetbackJson { kind, at: (*at).into(), r#type, chance: *chance, risks: risks.iter().map(risk).collect() }
        };
        Self {
            steps: advice.steps.iter().map(|step| StepJson::new(view, step)).collect(),
            kills: advice.last_attacks().map(target).collect(),
            villages: advice.villages(),
            spent: advice.spent(),
            risks: advice.risks.iter().map(risk).collect(),
            setbacks: advice.setbacks.iter().map(setback).collect(),
            fog: view.board().hexes().any(|at| view.is_fogged(at)),
        }
    }
}

impl<'a> StepJson<'a> {
    fn new(view: &'a View, step: &'a AdvisedStep) -> Self {
        let attack = step.attack.as_ref().map(|attack| {
            let AdvisedAttack { target, weapon, damage, strikes, chance_to_hit, odds, .. } = *attack;
            let wielded = step.unit.and_then(|at| view.unit_at(at)?.weapons.get(weapon));
            AttackJson {
                target: target.into(),
                weapon,
                wielded: WieldedJson::new(view, step.unit.unwrap_or(step.walk.from), Some(weapon)),
                range: wielded.map(|weapon| weapon.range.as_str()),
                damage,
                strikes,
                chance_to_hit,
                chance: odds.map(|odds| odds.kill),
                risk: odds.map(|odds| odds.risk),
            }
        });
        let r#do = match (&attack, step.price) {
            (Some(_), _) => "attack",
            (None, Some(_)) => "recruit",
            (None, None) => "move",
        };
        Self {
            r#do,
            unit: step.unit.map(HexJson::from),
            r#type: &step.type_id,
            from: step.walk.from.into(),
            to: step.walk.to.into(),
            attack,
            price: step.price,
            reasons: step.reasons.iter().copied().map(ReasonJson::new).collect(),
        }
    }
}

impl ReasonJson {
    fn new(reason: Reason) -> Self {
        match reason {
            Reason::Village { owner } => Self::Village { owner: owner.map(|side| side.0) },
            Reason::Heals { hp } => Self::Heals { hp },
            Reason::Cured => Self::Cured,
            Reason::Keep => Self::Keep,
            Reason::Screens { friend, enemies } => Self::Screens { friend: friend.into(), enemies },
            Reason::Flanks { target } => Self::Flanks { target: target.into() },
            Reason::MakesRoom => Self::MakesRoom,
            Reason::Retreats { enemies } => Self::Retreats { enemies },
            Reason::NearsVillage { village } => Self::NearsVillage { village: village.into() },
            Reason::Advances { distance } => Self::Advances { distance },
            Reason::Stands { defence } => Self::Stands { defence },
            _ => Self::Unknown,
        }
    }
}
