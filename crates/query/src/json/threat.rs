//! Threat and support.

use serde::Serialize;
use warcouncil_tactics::{Candidate, Hex, Projection, Threat, ThreatMap, ThreatOptions, ThreatTrace, Verdict, View};

use super::{HexJson, type_at};
use crate::words::{UNKNOWN, assignment_word, rating_word};

#[derive(Serialize)]
pub(super) struct ThreatJson<'a> {
    hex: HexJson,
    #[serde(flatten)]
    totals: TotalsJson,
    #[serde(flatten)]
    options: OptionsJson,
    threat_units: Vec<CountedJson<'a>>,
    support_units: Vec<CountedJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<TraceJson>,
}

impl<'a> ThreatJson<'a> {
    pub fn new(view: &'a View, hex: Hex, options: ThreatOptions, threat: &Threat, trace: Option<&ThreatTrace>) -> Self {
        Self {
            hex: hex.into(),
            totals: TotalsJson::new(threat),
            options: options.into(),
            threat_units: counted(view, &threat.threat),
            support_units: counted(view, &threat.support),
            trace: trace.map(|trace| TraceJson {
                threat: trace.threat.iter().map(CandidateJson::new).collect(),
                support: trace.support.iter().map(CandidateJson::new).collect(),
            }),
        }
    }
}

#[derive(Serialize)]
pub(super) struct TotalsJson {
    threat: f64,
    support: f64,
}

impl TotalsJson {
    pub fn new(threat: &Threat) -> Self {
        Self { threat: threat.threat.total.value(), support: threat.support.total.value() }
    }
}

#[derive(Serialize)]
pub(super) struct OptionsJson {
    rating: &'static str,
    assign: &'static str,
    as_saved: bool,
}

impl From<ThreatOptions> for OptionsJson {
    fn from(options: ThreatOptions) -> Self {
        Self {
            rating: rating_word(options.rating),
            assign: assignment_word(options.assignment),
            as_saved: options.as_saved,
        }
    }
}

#[derive(Serialize)]
struct CountedJson<'a> {
    unit: HexJson,
    r#type: Option<&'a str>,
    at: HexJson,
    rating: f64,
}

fn counted<'a>(view: &'a View, projection: &Projection) -> Vec<CountedJson<'a>> {
    let units = projection.counted.iter().map(|one| CountedJson {
        unit: one.unit.into(),
        r#type: type_at(view, one.unit),
        at: one.at.into(),
        rating: one.rating.value(),
    });
    units.collect()
}

#[derive(Serialize)]
struct TraceJson {
    threat: Vec<CandidateJson>,
    support: Vec<CandidateJson>,
}

#[derive(Serialize)]
struct CandidateJson {
    pass: u32,
    direction: u8,
    at: HexJson,
    unit: HexJson,
    health: i64,
    defence: i64,
    attack: i64,
    village: i64,
    rating: f64,
    verdict: &'static str,
}

impl CandidateJson {
    fn new(candidate: &Candidate) -> Self {
        Self {
            pass: candidate.pass,
            direction: candidate.direction as u8,
            at: candidate.at.into(),
            unit: candidate.unit.into(),
            health: candidate.health,
            defence: candidate.defence,
            attack: candidate.attack,
            village: candidate.village,
            rating: candidate.rating.value(),
            verdict: match candidate.verdict {
                Verdict::Counted => "counted",
                Verdict::Improved => "improved",
                Verdict::Repeated => "repeated",
                Verdict::Elsewhere => "elsewhere",
                Verdict::Outrated => "outrated",
                _ => UNKNOWN,
            },
        }
    }
}

#[derive(Serialize)]
pub(super) struct ThreatMapJson {
    #[serde(flatten)]
    options: OptionsJson,
    hexes: Vec<MapEntryJson>,
}

#[derive(Serialize)]
struct MapEntryJson {
    at: HexJson,
    threat: f64,
    support: f64,
}

impl ThreatMapJson {
    pub fn new(options: ThreatOptions, map: &ThreatMap) -> Self {
        let hexes = map.hexes.iter().map(|entry| MapEntryJson {
            at: entry.at.into(),
            threat: entry.threat.value(),
            support: entry.support.value(),
        });
        Self { options: options.into(), hexes: hexes.collect() }
    }
}
