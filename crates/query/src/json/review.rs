//! The luck and the mistakes of a game.

use serde::Serialize;
use warcouncil_advisor::{Assets, Fault, Luck, Measure, Mistake, Standing, Swing, Tally};
use warcouncil_tactics::{Attack, Fight, Kill, View};

use super::history::{BattleJson, MomentJson};
use super::kill::KillJson;
use super::{HexJson, WieldedJson, type_at};
use crate::{Explanation, Reviewed};

#[derive(Serialize)]
pub(super) struct ReviewJson<'a> {
    luck: Vec<LuckJson>,
    standings: Vec<StandingJson>,
    swings: Vec<SwingJson<'a>>,
    mistakes: Vec<MistakeJson<'a>>,
    fights_left_out: usize,
    complete: bool,
    stopped: Option<&'a str>,
}

impl<'a> ReviewJson<'a> {
    pub fn new(reviewed: &'a Reviewed, stop: Option<&'a Explanation>) -> Self {
        let review = &reviewed.review;
        Self {
            luck: review.luck.iter().map(LuckJson::new).collect(),
            standings: review.standings.iter().map(StandingJson::new).collect(),
            swings: reviewed.swings().map(|(swing, scene)| SwingJson::new(swing, scene.view())).collect(),
            mistakes: reviewed.mistakes().map(|(mistake, scene)| MistakeJson::new(mistake, scene.view())).collect(),
            fights_left_out: review.fights_left_out,
            complete: review.is_complete,
            stopped: stop.map(|why| why.reason.as_str()),
        }
    }
}

#[derive(Serialize)]
struct LuckJson {
    side: u8,
    hits: MeasureJson,
    damage: MeasureJson,
    kills: MeasureJson,
    course: Vec<PointJson>,
}

#[derive(Serialize)]
struct MeasureJson {
    dealt: TallyJson,
    taken: TallyJson,
    net: TallyJson,
}

#[derive(Serialize)]
struct TallyJson {
    actual: i64,
    expected: f64,
    at_most: Option<f64>,
    at_least: Option<f64>,
}

#[derive(Serialize)]
struct PointJson {
    when: MomentJson,
    damage: f64,
}

impl LuckJson {
    fn new(luck: &Luck) -> Self {
        let tally =
            |Tally { actual, expected, at_most, at_least, .. }| TallyJson { actual, expected, at_most, at_least };
        let measure = |it: Measure| MeasureJson { dealt: tally(it.dealt), taken: tally(it.taken), net: tally(it.net) };
        Self {
            side: luck.side.0,
            hits: measure(luck.hits),
            damage: measure(luck.damage),
            kills: measure(luck.kills),
            course: luck.course.iter().map(|&(when, damage)| PointJson { when: when.into(), damage }).collect(),
        }
    }
}

#[derive(Serialize)]
struct StandingJson {
    side: u8,
    course: Vec<AssetsJson>,
}

#[derive(Serialize)]
struct AssetsJson {
    when: MomentJson,
    units: f64,
    villages: f64,
    gold: i32,
    lead: f64,
}

impl StandingJson {
    fn new(standing: &Standing) -> Self {
        let assets = |&Assets { moment, units, villages, gold, lead, .. }: &Assets| AssetsJson {
            when: moment.into(),
            units,
            villages,
            gold,
            lead,
        };
        Self { side: standing.side.0, course: standing.course.iter().map(assets).collect() }
    }
}

#[derive(Serialize)]
struct SwingJson<'a> {
    when: MomentJson,
    favoured: u8,
    gain: f64,
    chance: f64,
    attacker_type: Option<&'a str>,
    defender_type: Option<&'a str>,
    #[serde(flatten)]
    battle: BattleJson,
}

impl<'a> SwingJson<'a> {
    fn new(swing: &Swing, view: &'a View) -> Self {
        let [attacker_type, defender_type] = swing.battle.engagement.hexes().map(|at| type_at(view, at));
        let Swing { gain, chance, .. } = *swing;
        let (when, favoured, battle) = (swing.moment.into(), swing.favoured.0, BattleJson::new(&swing.battle));
        Self { when, favoured, gain, chance, attacker_type, defender_type, battle }
    }
}

#[derive(Serialize)]
struct MistakeJson<'a> {
    when: MomentJson,
    side: u8,
    cost: f64,
    unit: HexJson,
    r#type: Option<&'a str>,
    #[serde(flatten)]
    fault: FaultJson<'a>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum FaultJson<'a> {
    Exposed { played: StandJson, better: StandJson },
    MissedKill { better: KillJson<'a> },
    WorseAttack { played: OpeningJson<'a>, better: KillJson<'a> },
    WorseWeapon { played: WeaponJson<'a>, better: WeaponJson<'a> },
    Unknown,
}

#[derive(Serialize)]
struct StandJson {
    at: HexJson,
    death: f64,
}

#[derive(Serialize)]
struct OpeningJson<'a> {
    unit: HexJson,
    from: HexJson,
    weapon: usize,
    #[serde(flatten)]
    wielded: WieldedJson<'a>,
    chance: f64,
}

#[derive(Serialize)]
struct WeaponJson<'a> {
    #[serde(flatten)]
    attack: OpeningJson<'a>,
    target_hp: f64,
    own_hp: f64,
}

impl<'a> MistakeJson<'a> {
    fn new(mistake: &'a Mistake, view: &'a View) -> Self {
        let kill = |kill: &'a Kill| KillJson::new(view, kill);
        let opening = |&Attack { unit, from, weapon, .. }: &Attack, chance| {
            let wielded = WieldedJson::new(view, unit, Some(weapon));
            OpeningJson { unit: unit.into(), from: from.into(), weapon, wielded, chance }
        };
        let weapon = |Fight { attacker, defender, .. }: &Fight| WeaponJson {
            attack: opening(
                &Attack::new(attacker.unit, attacker.at, attacker.weapon.unwrap_or(0)),
                defender.hp.death(),
            ),
            target_hp: defender.hp.mean(),
            own_hp: attacker.hp.mean(),
        };
        let fault = match &mistake.fault {
            &Fault::Exposed { at, death, refuge, refuge_death, .. } => FaultJson::Exposed {
                played: StandJson { at: at.into(), death },
                better: StandJson { at: refuge.into(), death: refuge_death },
            },
            Fault::MissedKill { better, .. } => FaultJson::MissedKill { better: kill(better) },
            Fault::WorseAttack { played, chance, better, .. } => {
                FaultJson::WorseAttack { played: opening(played, *chance), better: kill(better) }
            }
            Fault::WorseWeapon { played, better, .. } => {
                FaultJson::WorseWeapon { played: weapon(played), better: weapon(better) }
            }
            _ => FaultJson::Unknown,
        };
        let (Mistake { moment, cost, .. }, unit) = (mistake, mistake.fault.subject());
        Self {
            when: (*moment).into(),
            side: moment.side.0,
            cost: *cost,
            unit: unit.into(),
            r#type: type_at(view, unit),
            fault,
        }
    }
}
