//! The page's parts of best play: the steps of a way, the price of a kill, and the results of an attack to pick from.

use serde::Serialize;
use serde_json::{Value, json};
use warcouncil_query::Price;
use warcouncil_tactics::{Aftermath, Fight, Kill, Status, Way};

use super::live::LiveHex;
use super::way::{Case, instruction, summary};
use super::words::{Words, chance_or_range, percent};
use crate::tr;

/// The most steps that are sent for one of many answers.
pub(super) const LISTED_STEPS: usize = 6;
/// The most results of a fight that are offered.
const MOST_RESULTS: usize = 200;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Way"))]
pub(super) struct LiveWay {
    summary: String,
    step_count: usize,
    steps: Vec<LiveStep>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Step"))]
struct LiveStep {
    action: String,
    cases: Vec<[String; 3]>,
}

impl LiveWay {
    pub fn new(words: Words<'_>, kill: &Kill, way: &Way, most: usize) -> Self {
        let steps = way.steps.iter().take(most).map(|step| {
            let worded = instruction(words, kill.target, step);
            let cases = worded.cases.into_iter().map(|Case { result, chance, then }| [result, chance, then]).collect();
            LiveStep { action: worded.action, cases }
        });
        Self { summary: summary(words, way), step_count: way.steps.len(), steps: steps.collect() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Price"))]
pub(super) struct LivePrice {
    alarms: Vec<String>,
    /// Each unit's name and last hex, and its chance to die after a kill and without one.
    units: Vec<[String; 4]>,
}

impl LivePrice {
    pub fn new(words: Words<'_>, price: &Price) -> Self {
        let units = price.units.iter().map(|it| {
            let [killed, not] = [&it.if_killed, &it.if_not].map(|kill| chance_or_range(words.lang, kill));
            [words.short_name(it.unit), it.if_killed.target.to_string(), killed, not]
        });
        Self { alarms: super::price::alarms(words, price), units: units.collect() }
    }
}

/// One weapon of an attack that can be made now.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Trial"))]
pub(super) struct LiveTrial {
    weapon: String,
    from: LiveHex,
    results: Vec<LiveResult>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Result"))]
struct LiveResult {
    text: String,
    /// The edit of `assume` that brings it about, once the attacker is on its hex.
    #[cfg_attr(test, ts(type = "object"))]
    edit: Value,
}

impl LiveTrial {
    /// None if the attack is not legal now.
    pub fn new(words: Words<'_>, fight: &Fight) -> Option<Self> {
        let (unit, from, target, weapon) =
            (fight.attacker.unit, fight.attacker.at, fight.defender.at, fight.attacker.weapon?);
        let mut state = words.scene.view().state();
        let step = state.move_to(unit, from).ok()?;
        state.apply(step, &mut |_| 0).ok()?;
        let mut outcomes = state.engage(from, target, weapon).ok()?.outcomes().ok()?;
        outcomes.sort_by(|a, b| b.1.total_cmp(&a.1));
        outcomes.truncate(MOST_RESULTS);
        outcomes.sort_by_key(|(outcome, _)| (outcome.defender.hp, -outcome.attacker.hp));
        let results = outcomes.into_iter().map(|(outcome, chance)| {
            let [theirs, ours] = [(target, outcome.defender), (unit, outcome.attacker)]
                .map(|(at, end)| format!("{} {}", words.short_name(at), fate(words, end)));
            let [attacker, defender] = [outcome.attacker, outcome.defender]
                .map(|end| json!({ "hp": end.hp, "slowed": end.slowed, "poisoned": end.poisoned }));
            let [from, target] = [from, target].map(LiveHex::from);
            LiveResult {
                text: format!("{theirs} · {ours} · {}", percent(chance)),
                edit: json!({ "attack": from, "target": target, "weapon": weapon, "attacker": attacker, "defender": defender }),
            }
        });
        Some(Self { weapon: words.weapon(unit, Some(weapon)), from: from.into(), results: results.collect() })
    }
}

fn fate(words: Words<'_>, end: Aftermath) -> String {
    let (lang, hp) = (words.lang, end.hp);
    let states = [(end.slowed, Status::Slowed), (end.poisoned, Status::Poisoned), (end.petrified, Status::Petrified)];
    let states = states.into_iter().filter(|(has, _)| *has).map(|(_, status)| words.term(status.name()));
    lang.list(
        [if hp == 0 { tr!(lang, "dies", "阵亡") } else { tr!(lang, "{hp} hp", "剩 {hp}") }].into_iter().chain(states),
    )
}
