//! The best way to kill a unit.

use warcouncil_query::Price;
use warcouncil_tactics::{Hex, Kill, Play, Proof, WayDeed};

use super::report::columns;
use super::words::{Words, chance_or_range, percent};
use super::{Report, price, way};
use crate::{Lang, Table, tr};

pub fn sequence(report: &mut Report<'_>, kill: &Kill, given: bool, price: Option<&Price>) {
    let words @ Words { lang, .. } = report.words();
    let (target, when) = (words.name_at(kill.target), when(lang, kill));
    if kill.attacks.is_empty() && kill.way.is_none() && kill.proof == Proof::Optimal {
        // Best play is searched for the kill alone, so it does not rule out harm through a screen.
        report.set_title(if words.scene.view().play() == Play::Fixed {
            tr!(lang, "No fixed sequence hurts {target} {when}", "{when}没有固定顺序能伤到 {target}")
        } else {
            tr!(
                lang,
                "Nobody who is seen can kill {target} {when}, and no fixed sequence hurts it",
                "{when}没有可见单位能击杀 {target}，也没有固定顺序能伤到它"
            )
        });
        report.map();
        return note_limits(report);
    }
    let (chance, bound) = (percent(kill.chance), percent(kill.bound));
    let status = match kill.proof {
        _ if given => tr!(lang, "with the given attacks", "按给定的攻击顺序"),
        Proof::Optimal if words.scene.view().play() == Play::Fixed => {
            tr!(lang, "optimal among fixed sequences", "固定顺序中已证明最优")
        }
        Proof::Optimal => tr!(lang, "optimal", "已证明最优"),
        Proof::Feasible => {
            tr!(lang, "the best found, and none exceeds {bound}", "已找到的最佳结果，上界 {bound}")
        }
        _ => tr!(lang, "not proved", "未经证明"),
    };
    report.set_title(tr!(
        lang,
        "{chance} to kill {target} {when}: {status}",
        "{when}击杀 {target}的概率为 {chance}：{status}"
    ));
    for alarm in price.map(|price| price::alarms(words, price)).unwrap_or_default() {
        report.paragraph(alarm);
    }
    if let Some(way) = &kill.way {
        way::show(report, kill, way);
        if !kill.attacks.is_empty() {
            report.heading(tr!(lang, "The best fixed sequence", "最佳的固定顺序"));
        }
    }
    report.table(attacks(words, kill));
    if let Some(price) = price {
        price::show(report, price);
    }
    report.map();
    let (name, health, damage) = (words.name(kill.target), words.health(kill.target), kill.expected_damage);
    report.heading(tr!(
        lang,
        "Hit points of {name} afterwards (now {health}; loses {damage:.1} on average)",
        "{name}最终的生命值（当前 {health}，平均损失 {damage:.1}）"
    ));
    report.chart(&kill.hp);
    note_limits(report);
}

/// Says what an answer leaves out.
pub fn note_limits(report: &mut Report<'_>) {
    let words = report.words();
    if let Some(note) = fog_note(words) {
        report.paragraph(note);
    }
    if words.scene.view().play() == Play::Fixed {
        report.paragraph(tr!(
            words.lang,
            "Only fixed sequences of attacks count. An enemy who kills a screen first can do more; see --play best.",
            "只计入固定的攻击顺序。先击杀掩护单位的敌人可能更危险；请用 --play best。"
        ));
    }
}

/// Says that unseen enemies are left out, if there is fog or shroud.
pub fn fog_note(Words { scene, lang }: Words<'_>) -> Option<String> {
    let view = scene.view();
    view.board().hexes().any(|at| view.is_fogged(at)).then(|| {
        tr!(lang, "There is fog: enemies that are not seen are not counted.", "有迷雾：看不见的敌人未被计入。")
    })
}

fn when(lang: Lang, kill: &Kill) -> &'static str {
    if kill.this_turn {
        lang.pick("this turn", "本回合")
    } else {
        lang.pick("in its enemies' coming turn", "在其敌方的下一回合")
    }
}

fn attacks(words: Words<'_>, kill: &Kill) -> Table {
    let lang = words.lang;
    let titles = [
        ">#|#",
        "attacker|进攻单位",
        "at|位置",
        "from|攻击位置",
        "weapon|武器",
        ">dead by now|累计击杀",
        ">own risk|自身阵亡",
        ">own loss|自身损失",
    ];
    let mut table = columns(lang, &titles);
    for (odds, number) in kill.attacks.iter().zip(1..) {
        let attack = &odds.attack;
        if let Some(step) = attack.step_aside {
            let (name, to) = (words.name(step.from), step.to);
            let deed = tr!(lang, "first steps aside to {to}", "先让位到 {to}");
            let cells = [String::new(), name, step.from.to_string(), String::new(), deed];
            table.row(cells.into_iter().chain(std::iter::repeat_n(String::new(), 3)));
        }
        table.row([
            format!("{number}"),
            words.name(attack.unit),
            attack.unit.to_string(),
            attack.from.to_string(),
            words.weapon(attack.unit, Some(attack.weapon)),
            percent(odds.chance),
            percent(odds.risk),
            format!("{:.1}", odds.expected_loss),
        ]);
    }
    table
}

/// The screen that the attack goes through, or else the attackers, in one cell.
pub fn in_short(words: Words<'_>, kill: &Kill) -> String {
    if let Some(screens) = kill.way.as_ref().and_then(|way| way::screens(words, way)) {
        return screens;
    }
    let units: Vec<Hex> = match &kill.way {
        Some(way) => {
            let deeds = way.main_line().into_iter().map(|(index, _)| &way.steps[index].deed);
            deeds.filter_map(|deed| if let WayDeed::Attack { unit, .. } = deed { Some(*unit) } else { None }).collect()
        }
        None => kill.attacks.iter().map(|odds| odds.attack.unit).collect(),
    };
    let mut counts: Vec<(String, usize)> = Vec::new();
    for name in units.into_iter().map(|unit| words.short_name(unit)) {
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    words.lang.list(counts.into_iter().map(|(name, count)| if count > 1 { format!("{name} x{count}") } else { name }))
}

/// Says so if a time limit left some of the figures open.
pub fn note_unproved(report: &mut Report<'_>, kills: &[Kill]) {
    let (open, all) = (kills.iter().filter(|kill| kill.proof != Proof::Optimal).count(), kills.len());
    if open > 0 {
        report.paragraph(tr!(
            report.words().lang,
            "Not settled: {open} of {all}. Each of those shows the best chance found, and a true upper bound if that is higher; a longer --time-limit may narrow the gap.",
            "{all} 项中有 {open} 项尚未证明，显示的是已找到的最高概率，以及真实上界（若更高）；延长 --time-limit 或可缩小差距。"
        ));
    }
}

pub fn targets(report: &mut Report<'_>, kills: &[Kill]) {
    let words @ Words { lang, .. } = report.words();
    let Some(best) = kills.first() else {
        return report.set_title(tr!(lang, "No enemy that is seen can be attacked", "没有可以攻击的可见敌人"));
    };
    let (target, chance) = (words.name_at(best.target), chance_or_range(lang, best));
    report.set_title(if kills.iter().any(|kill| kill.bound > 0.0) {
        tr!(lang, "The likeliest kill is {target}: {chance}", "最有把握击杀的是 {target}：{chance}")
    } else if words.scene.view().play() == Play::Fixed {
        tr!(
            lang,
            "No fixed sequence kills an enemy; {target} can be hurt most",
            "没有固定顺序能击杀敌人；对 {target}伤害最大"
        )
    } else {
        tr!(lang, "No enemy can be killed; {target} can be hurt most", "无法击杀任何敌人；对 {target}伤害最大")
    });
    let titles = ["target|目标", "at|位置", ">hp|生命", ">kill|击杀", ">damage|平均伤害", "attackers|进攻单位"];
    let mut table = columns(lang, &titles);
    for kill in kills {
        let (at, damage) = (kill.target, format!("{:.1}", kill.expected_damage));
        table.row([
            words.name(at),
            at.to_string(),
            words.health(at),
            chance_or_range(lang, kill),
            damage,
            in_short(words, kill),
        ]);
    }
    report.table(table);
    note_unproved(report, kills);
    report.map();
    note_limits(report);
    report.paragraph(tr!(
        lang,
        "Each row uses all of your units afresh. --target X,Y shows one in full.",
        "每一行都假定己方全部单位可用。用 --target X,Y 查看详情。"
    ));
}
