//! The chance of being killed before one's next turn.

use warcouncil_tactics::{Danger, Kill, Move, Play};

use super::Report;
use super::kill::{in_short, note_limits, note_unproved};
use super::report::columns;
use super::words::{Words, chance_or_range, percent};
use crate::{Lang, Table, tr};

/// How many of the safest hexes a terminal lists at first.
const SAFEST_SHOWN: usize = 8;
/// How many of the worst.
const WORST_SHOWN: usize = 4;

/// The columns of figures for some answers. Those of poison and slow are there only if they have any.
struct Figures {
    has_poison: bool,
    has_slow: bool,
}

impl Figures {
    fn new(kills: &[Kill]) -> Self {
        Self {
            has_poison: kills.iter().any(|kill| kill.poison > 0.0),
            has_slow: kills.iter().any(|kill| kill.slow > 0.0),
        }
    }

    fn table(&self, lang: Lang, first: [&str; 3]) -> Table {
        let mut titles = first.to_vec();
        titles.extend([">death|阵亡", ">damage|平均伤害"]);
        if self.has_poison {
            titles.push(">poison|中毒");
        }
        if self.has_slow {
            titles.push(">slow|减速");
        }
        titles.push("the enemies' best attack|敌方最佳攻击");
        columns(lang, &titles)
    }

    fn row(&self, words: Words<'_>, kill: &Kill) -> Vec<String> {
        let mut cells = vec![chance_or_range(words.lang, kill), format!("{:.1}", kill.expected_damage)];
        if self.has_poison {
            cells.push(percent(kill.poison));
        }
        if self.has_slow {
            cells.push(percent(kill.slow));
        }
        cells.push(in_short(words, kill));
        cells
    }
}

/// The hexes from safest to worst. A terminal shows the two ends, and the hex on which the unit stands.
fn list(report: &mut Report<'_>, danger: &Danger) {
    let (words @ Words { lang, .. }, figures, all) = (report.words(), Figures::new(&danger.hexes), danger.hexes.len());
    let mut whole = figures.table(lang, ["hex|格子", "terrain|地形", ">defence|防御"]);
    let (mut part, mut hidden, mut was_shown) = (whole.clone(), 0, true);
    for (index, kill) in danger.hexes.iter().enumerate() {
        let at = kill.target;
        let place = [at.to_string(), words.terrain(at), words.defence(danger.unit, at)];
        let cells: Vec<String> = place.into_iter().chain(figures.row(words, kill)).collect();
        let is_shown = index < SAFEST_SHOWN
            || index + WORST_SHOWN >= all
            || at == danger.unit
            || all <= SAFEST_SHOWN + WORST_SHOWN + 3;
        if is_shown {
            part.row(cells.clone());
        } else if was_shown {
            part.row(["..."]);
        }
        hidden += usize::from(!is_shown);
        was_shown = is_shown;
        whole.row(cells);
    }
    let note =
        (hidden > 0).then(|| tr!(lang, "--all lists the other {hidden} hexes.", "--all 可列出其余 {hidden} 个格子。"));
    report.abridged(part, note, whole);
}

pub fn by_hex(report: &mut Report<'_>, danger: &Danger) {
    let words @ Words { lang, .. } = report.words();
    let (unit, name) = (danger.unit, words.name_at(danger.unit));
    let (all, safe) = (danger.hexes.len(), danger.hexes.iter().filter(|kill| kill.bound <= 0.0).count());
    let staying = danger.hexes.iter().find(|kill| kill.target == unit);
    let staying = staying.map(|kill| chance_or_range(lang, kill)).unwrap_or_default();
    // By the bound, so that a hex is never called safe only because the search ran out of time on it.
    let refuge = match danger.hexes.iter().min_by(|a, b| a.bound.total_cmp(&b.bound)) {
        Some(best) if safe == 0 => {
            let (at, chance) = (best.target, chance_or_range(lang, best));
            tr!(lang, "the safest hex is {at}, with {chance}", "最安全的格子是 {at}（{chance}）")
        }
        _ if words.scene.view().play() == Play::Fixed => {
            tr!(
                lang,
                "no fixed sequence kills it on {safe} of {all} hexes",
                "{all} 个格子中有 {safe} 个不会被固定顺序击杀"
            )
        }
        _ => tr!(lang, "it cannot be killed on {safe} of {all} hexes", "{all} 个格子中有 {safe} 个不会阵亡"),
    };
    report.set_title(tr!(
        lang,
        "{name}: {staying} to die if it stays; {refuge}",
        "{name}：留在原地的阵亡概率为 {staying}；{refuge}"
    ));
    report.map();
    report.heading(tr!(lang, "From safest to worst", "从最安全到最危险"));
    list(report, danger);
    note_unproved(report, &danger.hexes);
    note_limits(report);
    let mut note = tr!(lang, "Only enemies that are seen count.", "只计入可见的敌人。");
    if let Some(worst) =
        danger.hexes.last().filter(|kill| !kill.attacks.is_empty() || kill.way.is_some()).map(|kill| kill.target)
    {
        let last = (worst != unit).then_some(Move { from: unit, to: worst });
        let moves = words.scene.moves().iter().chain(&last);
        let steps: String = moves.map(|step| format!("--move {}:{} ", step.from, step.to)).collect();
        let steps = if words.scene.edits().is_empty() { steps } else { format!("--assume ... {steps}") };
        note += &tr!(
            lang,
            " For one attack in full, ask: kill {steps}--target {worst}",
            "查看某次攻击的详情：kill {steps}--target {worst}"
        );
    }
    report.paragraph(note);
}

pub fn standing(report: &mut Report<'_>, kills: &[Kill]) {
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
        None if scene.view().play() == Play::Fixed => {
            tr!(
                lang,
                "No fixed sequence kills a unit of {side} where it stands",
                "{side}的单位留在原地都不会被固定顺序击杀"
            )
        }
        None => tr!(lang, "No unit of {side} can be killed where it stands", "{side}的单位留在原地都不会阵亡"),
    });
    let figures = Figures::new(kills);
    let mut table = figures.table(lang, ["unit|单位", "at|位置", ">hp|生命"]);
    for kill in kills {
        let at = kill.target;
        let leads = words.unit(at).is_some_and(|unit| unit.leader);
        let name = words.name(at) + if leads { lang.pick(", leader", "，首领") } else { "" };
        table.row([name, at.to_string(), words.health(at)].into_iter().chain(figures.row(words, kill)));
    }
    report.table(table);
    note_unproved(report, kills);
    report.map();
    note_limits(report);
    report.paragraph(tr!(
        lang,
        "Only enemies that are seen count, and each row has them all attack that unit. --unit X,Y shows where one can go.",
        "只计入可见的敌人，每一行都假定它们集中攻击该单位。用 --unit X,Y 查看某个单位可去的格子。"
    ));
}
