//! The chance of being killed before one's next turn.

use warcouncil_tactics::{Danger, Kill, Move, Threat};

use super::Report;
use super::kill::{in_short, note_unproved};
use super::report::columns;
use super::words::{Words, chance_or_range, power};
use crate::tr;

const FIGURES: [&str; 5] =
    [">death|阵亡", ">damage|平均伤害", ">threat|威胁", ">support|支援", "the enemies' best attack|敌方最佳攻击"];

fn figures(words: Words<'_>, kill: &Kill, projection: &Threat) -> [String; 5] {
    let (threat, support) = (power(projection.threat.total), power(projection.support.total));
    [chance_or_range(words.lang, kill), format!("{:.1}", kill.expected_damage), threat, support, in_short(words, kill)]
}

pub fn by_hex(report: &mut Report<'_>, danger: &Danger, projections: &[Threat]) {
    let words @ Words { lang, .. } = report.words();
    let (unit, name) = (danger.unit, words.name_at(danger.unit));
    let (all, safe) = (danger.hexes.len(), danger.hexes.iter().filter(|kill| kill.bound <= 0.0).count());
    let staying = danger.hexes.iter().find(|kill| kill.target == unit);
    let staying = staying.map(|kill| chance_or_range(lang, kill)).unwrap_or_default();
    // By the bound, so that a hex is never called safe only because the search ran out of time on it.
    let refuge = match danger.hexes.iter().min_by(|a, b| a.bound.total_cmp(&b.bound)).filter(|_| safe == 0) {
        Some(best) => {
            let (at, chance) = (best.target, chance_or_range(lang, best));
            tr!(lang, "the safest hex is {at}, with {chance}", "最安全的格子是 {at}（{chance}）")
        }
        None => tr!(lang, "it cannot be killed on {safe} of {all} hexes", "{all} 个格子中有 {safe} 个不会阵亡"),
    };
    report.set_title(tr!(
        lang,
        "{name}: {staying} to die if it stays; {refuge}",
        "{name}：留在原地的阵亡概率为 {staying}；{refuge}"
    ));
    report.map();
    report.heading(tr!(lang, "From safest to worst", "从最安全到最危险"));
    let mut table = columns(lang, &[&["hex|格子", "terrain|地形", ">defence|防御"], &FIGURES[..]].concat());
    for (kill, projection) in danger.hexes.iter().zip(projections) {
        let at = kill.target;
        let place = [at.to_string(), words.terrain(at), words.defence(unit, at)];
        table.row(place.into_iter().chain(figures(words, kill, projection)));
    }
    report.table(table);
    note_unproved(report, &danger.hexes);
    let mut note = tr!(lang, "Only enemies that are seen count.", "只计入可见的敌人。");
    if let Some(worst) = danger.hexes.last().filter(|kill| !kill.attacks.is_empty()).map(|kill| kill.target) {
        let last = (worst != unit).then_some(Move { from: unit, to: worst });
        let moves = words.scene.moves().iter().chain(&last);
        let steps: String = moves.map(|step| format!("--move {}:{} ", step.from, step.to)).collect();
        note += &tr!(
            lang,
            " For one attack in full, ask: kill {steps}--target {worst}",
            "查看某次攻击的详情：kill {steps}--target {worst}"
        );
    }
    report.paragraph(note);
}

pub fn standing(report: &mut Report<'_>, kills: &[Kill], projections: &[Threat]) {
    let words @ Words { lang, scene } = report.words();
    let side = words.side(scene.view().side());
    let worst = kills.iter().rev().filter(|kill| kill.bound > 0.0).max_by(|a, b| a.chance.total_cmp(&b.chance));
    report.set_title(match worst {
        Some(kill) => {
            let (name, chance) = (words.name_at(kill.target), chance_or_range(lang, kill));
            tr!(
                lang,
                "In most danger: {name}, {chance} to die where it stands",
                "最危险的是 {name}：原地阵亡概率 {chance}"
            )
        }
        None => tr!(lang, "No unit of {side} can be killed where it stands", "{side}的单位留在原地都不会阵亡"),
    });
    let mut table = columns(lang, &[&["unit|单位", "at|位置", ">hp|生命"], &FIGURES[..]].concat());
    for (kill, projection) in kills.iter().zip(projections) {
        let at = kill.target;
        let leads = words.unit(at).is_some_and(|unit| unit.leader);
        let name = words.name(at) + if leads { lang.pick(", leader", "，首领") } else { "" };
        table.row([name, at.to_string(), words.health(at)].into_iter().chain(figures(words, kill, projection)));
    }
    report.table(table);
    note_unproved(report, kills);
    report.map();
    report.paragraph(tr!(
        lang,
        "Only enemies that are seen count, and each row has them all attack that unit. --unit X,Y shows where one can go.",
        "只计入可见的敌人，每一行都假定它们集中攻击该单位。用 --unit X,Y 查看某个单位可去的格子。"
    ));
}
