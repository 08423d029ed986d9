//! The rules that are not modelled and may change an answer, in words.

use std::collections::BTreeSet;

use warcouncil_tactics::{Source, Topic, Warning};

use super::words::{Words, shortened};
use crate::{Diagnostic, Lang, tr};

/// In a terminal, the causes past this many share a line.
pub(super) const MOST_LINES: usize = 6;

/// The notes that are our own words, and not a file's, with their Chinese.
const PHRASES: [(&str, &str); 10] = [
    ("choice of weapon", "武器的选择"),
    ("two tie, and the game may pick either", "两件武器不分高下，游戏可能选任意一件"),
    ("one strike of no damage", "无伤害的单次攻击"),
    ("the game's chances for it do not add up", "游戏对它算出的概率之和不为一"),
    ("hit points", "生命值"),
    ("specials", "武器特效"),
    ("they depend on each other", "它们互相依赖"),
    ("way to its hex", "通往攻击位置的路线"),
    ("an earlier fight can close it, so move first", "之前的战斗可能堵住这条路，请先移动"),
    ("advancement", "升级"),
];

/// A note's rule or detail in the reader's language. Keys and tags stay as their file spells them.
fn worded(words: Words<'_>, text: &str) -> String {
    match PHRASES.iter().find(|(english, _)| *english == text) {
        Some(&(english, chinese)) => words.lang.pick(english, chinese).to_owned(),
        None if words.lang == Lang::Zh && !text.is_empty() && !text.contains(['_', '=', '[']) => words.term(text),
        None => shortened(text),
    }
}

/// One rule, and all that carry it.
struct Cause<'a> {
    /// The one of its warnings that matters most.
    first: &'a Warning,
    sources: BTreeSet<&'a Source>,
}

/// Lower for what is more likely to change the figures: a doubt about the whole game, then one about the fight itself.
fn rank(warning: &Warning) -> u8 {
    match warning.note.topic {
        Topic::Anything if warning.source == Source::Scenario => 0,
        Topic::Combat => 1,
        Topic::Sequence => 3,
        Topic::Healing => 4,
        Topic::Movement | Topic::Sight => 5,
        Topic::LaterTurns => 6,
        Topic::Anything => 2,
        _ => 2,
    }
}

fn causes(all: &[Warning]) -> Vec<Cause<'_>> {
    let mut ranked: Vec<&Warning> = all.iter().collect();
    ranked.sort_by_key(|warning| (&warning.note.rule, rank(warning)));
    let groups = ranked.chunk_by(|a, b| a.note.rule == b.note.rule);
    let mut causes: Vec<Cause> =
        groups.map(|group| Cause { first: group[0], sources: group.iter().map(|it| &it.source).collect() }).collect();
    causes.sort_by_key(|cause| rank(cause.first));
    causes
}

/// A line for each cause, those that matter most first. If there are more than `most`, the last line names the rest.
pub(super) fn lines(words: Words<'_>, all: &[Warning], most: usize) -> Vec<Diagnostic> {
    let causes = causes(all);
    let (own, rest) = causes.split_at(if causes.len() > most { most - 1 } else { causes.len() });
    let mut lines: Vec<Diagnostic> = own.iter().map(|cause| line(words, cause)).collect();
    if !rest.is_empty() {
        let lang = words.lang;
        let (count, names) =
            (rest.len(), lang.list(rest.iter().map(|it| format!("`{}`", worded(words, &it.first.note.rule)))));
        lines.push(Diagnostic::warning(tr!(
            lang,
            "{count} more rules are not fully modelled, and --json says why: {names}",
            "另有 {count} 条规则未被完整模拟，原因见 --json：{names}"
        )));
    }
    lines
}

fn line(words: Words<'_>, cause: &Cause) -> Diagnostic {
    let (lang, Warning { source, note, .. }) = (words.lang, cause.first);
    let rule = worded(words, &note.rule);
    if note.detail == "untested version" {
        return Diagnostic::warning(tr!(
            lang,
            "{rule} is untested: its rules are taken to be those of 1.18, which may change this answer",
            "{rule} 未经测试：其规则按 1.18 处理，可能影响本结果"
        ));
    }
    let owner = match source {
        Source::Unit(at) => words.name_at(*at),
        Source::Terrain(code) => tr!(lang, "terrain {code}", "地形 {code} "),
        Source::Scenario => tr!(lang, "the scenario", "本场景"),
        _ => tr!(lang, "the position", "本局面"),
    };
    let owner = match cause.sources.len() - 1 {
        0 => owner,
        others => tr!(lang, "{owner} and {others} more", "{owner}及另外 {others} 处"),
    };
    let topic = match note.topic {
        Topic::Movement => lang.pick("where units can go", "单位能到达的位置"),
        Topic::Sight => lang.pick("who is seen", "哪些单位可见"),
        Topic::Combat => lang.pick("the odds of fights", "战斗的概率"),
        Topic::Healing => lang.pick("healing between turns", "回合之间的治疗"),
        Topic::Sequence => lang.pick("a sequence of attacks", "连续攻击的结果"),
        Topic::LaterTurns => lang.pick("later turns", "之后的回合"),
        Topic::Anything => lang.pick("this answer", "本结果"),
        _ => lang.pick("this answer", "本结果"),
    };
    let detail = match worded(words, &note.detail) {
        detail if detail.is_empty() => detail,
        detail => tr!(lang, " ({detail})", "（{detail}）"),
    };
    Diagnostic::warning(tr!(
        lang,
        "`{rule}` of {owner} is not fully modelled{detail}, and may change {topic}",
        "{owner}的规则 `{rule}` 未被完整模拟{detail}，可能影响{topic}"
    ))
}
