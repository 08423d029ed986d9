//! The actions of a game, in words.

use warcouncil_query::{Entry, Explanation, Seen};
use warcouncil_tactics::{Battle, Moment};

use super::Report;
use super::report::columns;
use super::words::Words;
use crate::{Lang, tr};

pub fn list(report: &mut Report<'_>, entries: &[Entry], stop: Option<&Explanation>) {
    let words @ Words { lang, .. } = report.words();
    let count = entries.iter().filter(|entry| entry.moment.action > 0).count();
    report.set_title(tr!(lang, "{count} actions were seen", "共看到 {count} 次行动"));
    note_stop(report, entries.last().map(|entry| entry.moment), stop);
    let mut table = columns(lang, &["when|时刻", "action|行动"]);
    for entry in entries {
        table.row([entry.moment.to_string(), describe(words, entry)]);
    }
    report.table(table);
}

pub fn note_stop(report: &mut Report<'_>, last: Option<Moment>, stop: Option<&Explanation>) {
    if let Some((last, why)) = last.zip(stop) {
        report.paragraph(stopped(report.words().lang, last, why));
    }
}

pub fn stopped(lang: Lang, last: Moment, why: &Explanation) -> String {
    let reason = lang.pick(&why.reason, why.translations.get("zh").unwrap_or(&why.reason));
    tr!(lang, "The game can be followed only up to {last}: {reason}", "对局只能重现到 {last}：{reason}")
}

pub fn describe(words: Words<'_>, entry: &Entry) -> String {
    let (lang, Moment { turn, side, .. }) = (words.lang, entry.moment);
    match &entry.seen {
        Seen::TurnBegins => tr!(lang, "Turn {turn} of {} begins", "{}的第 {turn} 回合开始", words.side(side)),
        Seen::Move { unit, from, to, .. } => {
            let [from, to] =
                [from, to].map(|end| end.map_or_else(|| tr!(lang, "an unseen hex", "未见之处"), |at| at.to_string()));
            tr!(lang, "{} moves from {from} to {to}", "{} 从 {from} 移到 {to}", words.local(unit))
        }
        Seen::Attack { attacker, defender, battle, .. } => {
            fight(lang, [attacker, defender].map(|it| words.local(it)), battle)
        }
        Seen::Recruit { unit, at, .. } => tr!(lang, "{} is recruited at {at}", "在 {at} 征募 {}", words.local(unit)),
        Seen::Recall { unit, at, .. } => tr!(lang, "{} is recalled at {at}", "在 {at} 召回 {}", words.local(unit)),
        _ => String::new(),
    }
}

/// Who attacked whom, how many strikes hit, and who died.
pub fn fight(lang: Lang, [attacker, defender]: [String; 2], battle: &Battle) -> String {
    let [from, at] = battle.engagement.hexes();
    let strikes = |by_attacker| battle.strikes.iter().filter(move |strike| strike.by_attacker == by_attacker);
    let hits = |by_attacker| {
        format!("{}/{}", strikes(by_attacker).filter(|strike| strike.hit).count(), strikes(by_attacker).count())
    };
    let mut text = tr!(
        lang,
        "{attacker} at {from} attacks {defender} at {at}: hits {}",
        "{from} 的 {attacker} 攻击 {at} 的 {defender}：命中 {}",
        hits(true)
    );
    if strikes(false).next().is_some() {
        text += &tr!(lang, ", is hit {}", "，被击中 {}", hits(false));
    }
    match (battle.outcome.attacker.hp, battle.outcome.defender.hp) {
        (0, _) => text + lang.pick(", dies", "，阵亡"),
        (_, 0) => text + lang.pick(", kills", "，击杀"),
        _ => text,
    }
}
