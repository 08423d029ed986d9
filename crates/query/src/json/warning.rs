//! Rules that are not modelled.

use serde::Serialize;
use warcouncil_tactics::{Source, Topic, Warning};

use super::HexJson;
use crate::words::UNKNOWN;

#[derive(Serialize)]
pub(super) struct WarningJson {
    message: String,
    rule: String,
    detail: String,
    topic: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<HexJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    terrain: Option<String>,
}

impl WarningJson {
    pub fn new(Warning { source, note, .. }: Warning) -> Self {
        let (mut unit, mut terrain) = (None, None);
        let owner = match &source {
            Source::Unit(at) => {
                unit = Some(HexJson::from(*at));
                format!("the unit at {at}")
            }
            Source::Terrain(code) => {
                terrain = Some(code.clone());
                format!("terrain {code}")
            }
            Source::Scenario => "the scenario".to_owned(),
            _ => "the position".to_owned(),
        };
        let topic = match note.topic {
            Topic::Movement => "movement",
            Topic::Sight => "sight",
            Topic::Combat => "combat",
            Topic::Healing => "healing",
            Topic::Sequence => "sequence",
            Topic::LaterTurns => "later_turns",
            Topic::Anything => "anything",
            _ => UNKNOWN,
        };
        let message = format!("`{}` of {owner} is not fully modelled, and may change this answer", note.rule);
        Self { message, rule: note.rule, detail: note.detail, topic, unit, terrain }
    }
}
