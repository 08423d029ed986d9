//! An answer in pieces, for a page that keeps one map and swaps what lies on it. `docs/page.md` lists the fields.

use serde_json::{Value, json};
use warcouncil_query::{Answer, Finding};
use warcouncil_tactics::{Kill, Projection, Proof, Status, Threat, Unit};

use super::chart::hp_chart;
use super::ground::Camp;
use super::heat::{Scale, css, ink};
use super::legend::{Key, order_key, way_key};
use super::overlay::Figure;
use super::words::{Words, chance_or_range, percent, power};
use super::{Art, Layer, Overlay, Report, svg_map};
use crate::{Lang, tr};

/// An answer as worded figures and SVG fragments. A threat map shows `layer`.
///
/// Values under a key named `svg` are markup in which users' names are escaped. All others are plain text.
pub fn live_json(answer: &Answer, lang: Lang, layer: Layer, art: &Art) -> Value {
    let words = Words { scene: &answer.scene, lang };
    if matches!(answer.finding, Finding::Board) {
        return board(words, art);
    }
    let overlay = match &answer.finding {
        Finding::ThreatMap { map, .. } => Overlay::power(map, layer),
        _ => Overlay::of(answer).uncropped(),
    };
    let (heat, figures) = overlay.heat(words.scene, &overlay.window(words.scene, 0));
    let (arrows, scale) = (overlay.arrows_svg(words.scene), pictures(overlay.scale_keys(lang)));
    let report = Report::new(answer, lang);
    let mut live = json!({
        "title": report.title(),
        "warnings": report.warnings().iter().map(|warning| warning.message()).collect::<Vec<_>>(),
        "svg": { "heat": heat, "figures": figures, "arrows": arrows, "scale": scale },
    });
    let dangers = |kills: &[Kill], threats: &[Threat], unit: Option<_>| {
        let danger = |(kill, threat): (&Kill, &Threat)| {
            let mut danger = sequence(words, kill);
            danger["defence"] = json!(words.defence(unit.unwrap_or(kill.target), kill.target));
            (danger["threat"], danger["support"]) = (total(&threat.threat), total(&threat.support));
            danger
        };
        kills.iter().zip(threats).map(danger).collect::<Value>()
    };
    match &answer.finding {
        Finding::Kill { kill, .. } => live["kills"] = json!([sequence(words, kill)]),
        Finding::Targets { kills, .. } => live["kills"] = kills.iter().map(|kill| sequence(words, kill)).collect(),
        Finding::Danger { danger, projections, .. } => {
            live["kills"] = dangers(&danger.hexes, projections, Some(danger.unit));
        }
        Finding::Standing { kills, projections, .. } => live["kills"] = dangers(kills, projections, None),
        Finding::Threat { threat, .. } => {
            (live["threat"], live["support"]) = (counted(words, &threat.threat), counted(words, &threat.support));
        }
        _ => {}
    }
    live
}

fn pictures(keys: impl IntoIterator<Item = Key>) -> String {
    keys.into_iter().map(|key| key.svg()).collect()
}

fn board(words @ Words { scene, lang }: Words<'_>, art: &Art) -> Value {
    let (view, whole) = (scene.view(), Overlay::default());
    let window = whole.window(scene, 0);
    let time = |turns| scene.time_of_day(turns).map(|time| words.term(&time.name));
    json!({
        "name": words.local(scene.name()),
        "turn": scene.turn(),
        "time_of_day": time(0),
        "next_time_of_day": time(1),
        "side": view.side().0,
        "to_move": view.to_move().0,
        "sides": scene.sides().map(|side| words.side(side)).collect::<Vec<_>>(),
        "units": view.units().map(|one| unit(words, one)).collect::<Value>(),
        "svg": {
            "map": svg_map::terrain_under(words, &window, ""),
            "units": svg_map::units(words, art, &window),
            "moves": Overlay::planned(scene).arrows_svg(scene),
            "legend": pictures(whole.sign_keys(scene, lang).into_iter().chain([way_key(lang), order_key(lang)])),
        },
    })
}

fn unit(words @ Words { scene, lang }: Words<'_>, unit: &Unit) -> Value {
    let weapons =
        unit.weapons.iter().enumerate().map(|(index, weapon)| {
            format!("{} {}×{}", words.weapon(unit.at, Some(index)), weapon.damage, weapon.strikes)
        });
    let states = [Status::Poisoned, Status::Slowed, Status::Petrified].into_iter().filter(|&state| unit.is(state));
    let notes = unit.leader.then_some("leader").into_iter().chain(states.map(Status::name));
    let abilities = unit.abilities.iter().map(|ability| ability.name.as_str());
    json!({
        "at": [unit.at.x, unit.at.y],
        "side": unit.side.0,
        "camp": Camp::of(scene, unit.side).name(Lang::En),
        "name": words.name(unit.at),
        "health": words.health(unit.at),
        "moves": format!("{}/{}", unit.moves, unit.max_moves),
        "experience": format!("{}/{}", unit.experience, unit.max_experience),
        "weapons": lang.list(weapons),
        "notes": words.terms(notes.map(|note| note as &str).chain(abilities)),
    })
}

fn sequence(words @ Words { scene, lang }: Words<'_>, kill: &Kill) -> Value {
    let colour = Scale::Death.colour(Figure::death(kill));
    let attacks = kill.attacks.iter().map(|odds| {
        let attack = &odds.attack;
        let first = attack.step_aside.map(|step| {
            let (friend, to) = (words.name_at(step.from), step.to);
            tr!(lang, "first move {friend} to {to}", "先把 {friend}移到 {to}")
        });
        json!({
            "name": words.name(attack.unit),
            "unit": [attack.unit.x, attack.unit.y],
            "from": [attack.from.x, attack.from.y],
            "weapon": words.weapon(attack.unit, Some(attack.weapon)),
            "chance": percent(odds.chance),
            "risk": percent(odds.risk),
            "first": first,
        })
    });
    json!({
        "at": [kill.target.x, kill.target.y],
        "terrain": words.terrain(kill.target),
        "chance": chance_or_range(lang, kill),
        "proved": kill.proof == Proof::Optimal,
        "this_turn": kill.this_turn,
        "damage": format!("{:.1}", kill.expected_damage),
        "colour": css(colour),
        "ink": ink(colour),
        "attacks": attacks.collect::<Value>(),
        "svg": {
            "arrows": Overlay::default().with_attacks(kill).arrows_svg(scene),
            "chart": hp_chart(lang, &kill.hp),
        },
    })
}

fn total(projection: &Projection) -> Value {
    json!(power(projection.total))
}

fn counted(words: Words<'_>, projection: &Projection) -> Value {
    let units = projection
        .counted
        .iter()
        .map(|one| json!({ "name": words.name(one.unit), "from": [one.at.x, one.at.y], "rating": power(one.rating) }));
    json!({ "total": total(projection), "units": units.collect::<Value>() })
}
