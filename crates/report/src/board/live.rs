//! An answer in pieces, for a page that keeps one map and swaps what lies on it. `docs/page.md` lists the fields.

use serde::Serialize;
use serde_json::Value;
use warcouncil_query::{Answer, Finding};
use warcouncil_tactics::{AttackOdds, Hex, Kill, Projection, Proof, Status, Threat, Unit};

use super::chart::hp_chart;
use super::ground::Camp;
use super::heat::{Scale, css, ink};
use super::legend::{Key, move_key, order_key};
use super::live_advice::LiveAdvice;
use super::live_past::{LiveHistory, LiveReview};
use super::live_way::{LISTED_STEPS, LivePrice, LiveTrial, LiveWay};
use super::overlay::Figure;
use super::svg_map::HeatSvg;
use super::words::{Words, chance_or_range, percent, power};
use super::{Art, Layer, Overlay, Report, svg_map};
use crate::Lang;

/// An answer as worded figures and SVG fragments. A threat map shows `layer`.
///
/// Values under a key named `svg` are markup in which users' names are escaped. All others are plain text.
pub fn live_json(answer: &Answer, lang: Lang, layer: Layer, art: &Art) -> Value {
    let words = Words { scene: &answer.scene, lang };
    let finding = || LiveFinding::new(answer, lang, layer);
    let with_kills =
        |kills| LiveAnswer::Kills(LiveKills { finding: finding(), kills, fog: super::kill::fog_note(words) });
    let live = match &answer.finding {
        Finding::Board => LiveAnswer::Scene(LiveScene::new(words, art)),
        Finding::Kill { kill, price, .. } => with_kills(vec![LiveKill {
            way: kill.way.as_ref().map(|way| LiveWay::new(words, kill, way, usize::MAX)),
            price: price.as_ref().map(|price| LivePrice::new(words, price)),
            ..LiveKill::new(words, kill)
        }]),
        Finding::Fight { weapons, .. } => LiveAnswer::Trials(LiveTrials {
            finding: finding(),
            trials: weapons.iter().filter_map(|fight| LiveTrial::new(words, fight)).collect(),
        }),
        Finding::Targets { kills, .. } => with_kills(kills.iter().map(|kill| LiveKill::new(words, kill)).collect()),
        Finding::Danger { danger, projections, .. } => {
            with_kills(dangers(words, &danger.hexes, projections, Some(danger.unit)))
        }
        Finding::Standing { kills, projections, .. } => with_kills(dangers(words, kills, projections, None)),
        Finding::Threat { threat, .. } => LiveAnswer::Power(LivePower {
            finding: finding(),
            threat: LiveProjection::new(words, &threat.threat),
            support: LiveProjection::new(words, &threat.support),
        }),
        Finding::Advice { advice, .. } => LiveAnswer::Advice(LiveAdvice::new(words, advice, finding())),
        Finding::History { entries, stop, .. } => LiveAnswer::History(LiveHistory::new(words, entries, stop.as_ref())),
        Finding::Review { reviewed, stop, .. } => {
            LiveAnswer::Review(LiveReview::new(words, reviewed, stop.as_ref(), finding().warnings))
        }
        Finding::Units | Finding::Reach { .. } | Finding::Attackers { .. } | Finding::ThreatMap { .. } => {
            LiveAnswer::Finding(finding())
        }
        _ => LiveAnswer::Finding(finding()),
    };
    serde_json::to_value(live).expect("every key of an answer is text")
}

/// Any answer about a board.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Answer"))]
#[serde(untagged)]
pub(crate) enum LiveAnswer {
    Scene(LiveScene),
    Finding(LiveFinding),
    Kills(LiveKills),
    Power(LivePower),
    History(LiveHistory),
    Review(LiveReview),
    Trials(LiveTrials),
    Advice(LiveAdvice),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Hex"))]
pub(crate) struct LiveHex(i32, i32);

impl From<Hex> for LiveHex {
    fn from(hex: Hex) -> Self {
        Self(hex.x, hex.y)
    }
}

/// The answer to `board`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Scene"))]
pub(crate) struct LiveScene {
    name: String,
    turn: u32,
    time_of_day: Option<String>,
    next_time_of_day: Option<String>,
    side: u8,
    to_move: u8,
    sides: Vec<String>,
    /// The numbers of the sides that are not hidden.
    listed: Vec<u8>,
    units: Vec<LiveUnit>,
    /// Each edit of `assume`, in words.
    edits: Vec<String>,
    svg: SceneSvg,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SceneSvg {
    map: String,
    units: String,
    moves: String,
    legend: String,
}

impl LiveScene {
    fn new(words @ Words { scene, lang }: Words<'_>, art: &Art) -> Self {
        let (view, whole) = (scene.view(), Overlay::default());
        let window = whole.window(scene, 0);
        let time = |turns| scene.time_of_day(turns).map(|time| words.term(&time.name));
        Self {
            name: words.local(scene.name()),
            turn: scene.turn(),
            time_of_day: time(0),
            next_time_of_day: time(1),
            side: view.side().0,
            to_move: view.to_move().0,
            sides: scene.sides().map(|side| words.side(side)).collect(),
            listed: scene.listed_sides().map(|side| side.0).collect(),
            units: view.units().map(|unit| LiveUnit::new(words, unit)).collect(),
            edits: scene.edits().iter().map(|edit| super::assume::edit(words, edit)).collect(),
            svg: SceneSvg {
                map: svg_map::terrain_under(words, &window, ""),
                units: svg_map::units(words, art, &window),
                moves: Overlay::planned(scene).arrows_svg(scene),
                legend: pictures(whole.sign_keys(scene, lang).into_iter().chain([move_key(lang), order_key(lang)])),
            },
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Unit"))]
struct LiveUnit {
    at: LiveHex,
    side: u8,
    camp: Camp,
    type_id: String,
    name: String,
    health: String,
    moves: String,
    experience: String,
    weapons: String,
    notes: String,
    petrified: bool,
}

impl LiveUnit {
    fn new(words @ Words { scene, lang }: Words<'_>, unit: &Unit) -> Self {
        let weapons = (0..unit.weapons.len()).map(|index| words.weapon(unit.at, Some(index)));
        Self {
            at: unit.at.into(),
            side: unit.side.0,
            camp: Camp::of(scene, unit.side),
            type_id: unit.type_id.clone(),
            name: words.name(unit.at),
            health: words.health(unit.at),
            moves: format!("{}/{}", unit.moves, unit.max_moves),
            experience: format!("{}/{}", unit.experience, unit.max_experience),
            weapons: lang.list(weapons),
            petrified: unit.is(Status::Petrified),
            notes: words.notes(unit),
        }
    }
}

/// What every other answer has.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Finding"))]
pub(crate) struct LiveFinding {
    title: String,
    warnings: Vec<String>,
    svg: FindingSvg,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct FindingSvg {
    heat: String,
    figures: String,
    arrows: String,
    scale: String,
}

impl LiveFinding {
    fn new(answer: &Answer, lang: Lang, layer: Layer) -> Self {
        let scene = &answer.scene;
        let overlay = if let Finding::ThreatMap { map, .. } = &answer.finding {
            Overlay::power(map, layer)
        } else {
            Overlay::of(answer).uncropped()
        };
        let HeatSvg { heat, figures } = overlay.heat(scene, &overlay.window(scene, 0));
        let report = Report::new(answer, lang);
        Self {
            title: report.title().to_owned(),
            warnings: report.warnings().iter().map(|warning| warning.message().to_owned()).collect(),
            svg: FindingSvg {
                heat,
                figures,
                arrows: overlay.arrows_svg(scene),
                scale: pictures(overlay.scale_keys(lang)),
            },
        }
    }
}

fn pictures(keys: impl IntoIterator<Item = Key>) -> String {
    keys.into_iter().map(|key| key.svg()).collect()
}

/// The answer to `kill` and `danger`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Kills"))]
pub(crate) struct LiveKills {
    #[serde(flatten)]
    finding: LiveFinding,
    kills: Vec<LiveKill>,
    /// Says that unseen enemies are left out, if there is fog.
    fog: Option<String>,
}

/// The answer to `fight`. It has a trial for each weapon that was compared and can attack now.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Trials"))]
pub(crate) struct LiveTrials {
    #[serde(flatten)]
    finding: LiveFinding,
    trials: Vec<LiveTrial>,
}

/// Only `danger` gives `defence`, `threat` and `support`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Kill", optional_fields))]
struct LiveKill {
    at: LiveHex,
    terrain: String,
    chance: String,
    proved: bool,
    this_turn: bool,
    damage: String,
    colour: String,
    ink: &'static str,
    attacks: Vec<LiveAttack>,
    svg: KillSvg,
    #[serde(skip_serializing_if = "Option::is_none")]
    way: Option<LiveWay>,
    #[serde(skip_serializing_if = "Option::is_none")]
    screen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    price: Option<LivePrice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    poison: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slow: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    defence: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    threat: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    support: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct KillSvg {
    arrows: String,
    chart: String,
}

impl LiveKill {
    fn new(words @ Words { scene, lang }: Words<'_>, kill: &Kill) -> Self {
        let colour = Scale::Death.colour(Figure::death(kill));
        Self {
            at: kill.target.into(),
            terrain: words.terrain(kill.target),
            chance: chance_or_range(lang, kill),
            proved: kill.proof == Proof::Optimal,
            this_turn: kill.this_turn,
            damage: format!("{:.1}", kill.expected_damage),
            colour: css(colour),
            ink: ink(colour),
            attacks: kill.attacks.iter().map(|odds| LiveAttack::new(words, odds)).collect(),
            svg: KillSvg {
                arrows: Overlay::default().with_attacks(kill).arrows_svg(scene),
                chart: hp_chart(lang, &kill.hp),
            },
            way: kill.way.as_ref().map(|way| LiveWay::new(words, kill, way, LISTED_STEPS)),
            screen: kill.way.as_ref().and_then(|way| super::way::screens(words, way)),
            price: None,
            poison: (kill.poison > 0.0).then(|| percent(kill.poison)),
            slow: (kill.slow > 0.0).then(|| percent(kill.slow)),
            defence: None,
            threat: None,
            support: None,
        }
    }
}

/// The kills of `unit` on each of its hexes, or else of each unit where it stands.
fn dangers(words: Words<'_>, kills: &[Kill], threats: &[Threat], unit: Option<Hex>) -> Vec<LiveKill> {
    let dangers = kills.iter().zip(threats).map(|(kill, threat)| LiveKill {
        defence: Some(words.defence(unit.unwrap_or(kill.target), kill.target)),
        threat: Some(power(threat.threat.total)),
        support: Some(power(threat.support.total)),
        ..LiveKill::new(words, kill)
    });
    dangers.collect()
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Attack"))]
struct LiveAttack {
    name: String,
    unit: LiveHex,
    from: LiveHex,
    weapon: String,
    chance: String,
    risk: String,
    first: Option<String>,
}

impl LiveAttack {
    fn new(words: Words<'_>, odds: &AttackOdds) -> Self {
        let attack = &odds.attack;
        Self {
            name: words.name(attack.unit),
            unit: attack.unit.into(),
            from: attack.from.into(),
            weapon: words.weapon(attack.unit, Some(attack.weapon)),
            chance: percent(odds.chance),
            risk: percent(odds.risk),
            first: attack.step_aside.map(|step| words.step_aside(step)),
        }
    }
}

/// The answer to `threat` with a hex.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Power"))]
pub(crate) struct LivePower {
    #[serde(flatten)]
    finding: LiveFinding,
    threat: LiveProjection,
    support: LiveProjection,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Projection"))]
struct LiveProjection {
    total: String,
    units: Vec<LiveRating>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Rating"))]
struct LiveRating {
    name: String,
    from: LiveHex,
    rating: String,
}

impl LiveProjection {
    fn new(words: Words<'_>, projection: &Projection) -> Self {
        let units = projection.counted.iter().map(|one| LiveRating {
            name: words.name(one.unit),
            from: one.at.into(),
            rating: power(one.rating),
        });
        Self { total: power(projection.total), units: units.collect() }
    }
}
