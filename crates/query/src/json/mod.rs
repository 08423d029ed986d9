//! Answers as JSON. Every field here is a promise: add, but never rename or remove.

mod advice;
mod assume;
mod board;
mod fight;
mod history;
mod kill;
mod request;
mod review;
mod threat;
mod warning;
mod way;

use serde::{Serialize, Serializer};
use serde_json::Value;
use warcouncil_tactics::{Hex, Move, View};

use self::advice::AdviceJson;
use self::board::{AttackersJson, BoardJson, ReachJson, UnitsJson};
use self::fight::ChosenFightJson;
use self::history::HistoryJson;
pub use self::history::MomentJson;
use self::kill::{DangerJson, KillJson, StandingJson, TargetsJson};
use self::review::ReviewJson;
use self::threat::{ThreatJson, ThreatMapJson};
use self::warning::WarningJson;
use crate::{Answer, Finding};

#[derive(Serialize)]
struct AnswerJson<'a> {
    #[serde(flatten)]
    finding: FindingJson<'a>,
    side: u8,
    warnings: Vec<WarningJson>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum FindingJson<'a> {
    Board(BoardJson<'a>),
    Units(UnitsJson<'a>),
    Reach(ReachJson),
    Attackers(AttackersJson<'a>),
    Threat(ThreatJson<'a>),
    ThreatMap(ThreatMapJson),
    Fight(Box<ChosenFightJson<'a>>),
    Kill(Box<KillJson<'a>>),
    Targets(TargetsJson<'a>),
    Danger(DangerJson<'a>),
    Standing(StandingJson<'a>),
    History(HistoryJson<'a>),
    Review(ReviewJson<'a>),
    Advice(AdviceJson<'a>),
}

impl<'a> FindingJson<'a> {
    fn new(answer: &'a Answer) -> Self {
        let view = &answer.scene.view;
        match &answer.finding {
            Finding::Board => Self::Board(BoardJson::new(&answer.scene)),
            Finding::Units => Self::Units(UnitsJson::new(view)),
            Finding::Reach { unit, reach } => Self::Reach(ReachJson::new(*unit, reach)),
            Finding::Attackers { hex, attackers } => Self::Attackers(AttackersJson::new(view, *hex, attackers)),
            Finding::Threat { hex, options, threat, trace } => {
                Self::Threat(ThreatJson::new(view, *hex, *options, threat, trace.as_ref()))
            }
            Finding::ThreatMap { options, map } => Self::ThreatMap(ThreatMapJson::new(*options, map)),
            Finding::Fight { fight, as_game, weapons, other: _ } => {
                Self::Fight(Box::new(ChosenFightJson::new(view, fight, *as_game, weapons)))
            }
            Finding::Kill { kill, given: _, price } => {
                Self::Kill(Box::new(KillJson::whole(view, kill, price.as_ref())))
            }
            Finding::Targets { kills } => Self::Targets(TargetsJson::new(view, kills)),
            Finding::Danger { danger, projections } => Self::Danger(DangerJson::new(view, danger, projections)),
            Finding::Standing { kills, projections } => Self::Standing(StandingJson::new(view, kills, projections)),
            Finding::Advice { advice } => Self::Advice(AdviceJson::new(view, advice)),
            Finding::History { entries, stop } => Self::History(HistoryJson::new(entries, stop.as_ref())),
            Finding::Review { reviewed, stop } => Self::Review(ReviewJson::new(reviewed, stop.as_ref())),
        }
    }
}

/// As `docs/query.md` describes it.
impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let warnings = self.warnings().into_iter().map(WarningJson::new).collect();
        AnswerJson { finding: FindingJson::new(self), side: self.scene.view.side().0, warnings }.serialize(serializer)
    }
}

impl Answer {
    /// The answer as `docs/query.md` describes it.
    #[must_use]
    pub fn to_json(&self) -> Value {
        serde_json::to_value(self).expect("every key of an answer is text")
    }
}

/// `[x, y]`.
#[derive(Serialize)]
struct HexJson(i32, i32);

impl From<Hex> for HexJson {
    fn from(hex: Hex) -> Self {
        Self(hex.x, hex.y)
    }
}

#[derive(Serialize)]
struct MoveJson {
    from: HexJson,
    to: HexJson,
}

impl From<Move> for MoveJson {
    fn from(step: Move) -> Self {
        Self { from: step.from.into(), to: step.to.into() }
    }
}

fn type_at(view: &View, hex: Hex) -> Option<&str> {
    view.unit_at(hex).map(|unit| unit.type_id.as_str())
}

/// What tells a weapon from the unit's others, which may have the same name. The figures are those before any bonus.
#[derive(Serialize)]
struct WieldedJson<'a> {
    weapon_name: Option<&'a str>,
    weapon_range: Option<&'a str>,
    weapon_type: Option<&'a str>,
    weapon_damage: Option<i32>,
    weapon_strikes: Option<i32>,
}

impl<'a> WieldedJson<'a> {
    fn new(view: &'a View, hex: Hex, index: Option<usize>) -> Self {
        let weapon = view.unit_at(hex).zip(index).and_then(|(unit, index)| unit.weapons.get(index));
        Self {
            weapon_name: weapon.map(|it| it.name.as_str()),
            weapon_range: weapon.map(|it| it.range.as_str()),
            weapon_type: weapon.map(|it| it.damage_type.as_str()),
            weapon_damage: weapon.map(|it| it.damage),
            weapon_strikes: weapon.map(|it| it.strikes),
        }
    }
}
