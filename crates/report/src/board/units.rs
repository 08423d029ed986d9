//! Who is on the board, and where they can go.

use warcouncil_tactics::{Attackers, Hex, Reach, Unit};

use super::Report;
use super::report::columns;
use super::words::Words;
use crate::tr;

pub fn list(report: &mut Report<'_>) {
    let words @ Words { lang, scene } = report.words();
    let mut units: Vec<&Unit> = scene.view().units().collect();
    units.sort_by_key(|unit| (unit.side, !unit.leader, unit.at));
    let (count, enemies) = (units.len(), units.iter().filter(|unit| scene.is_enemy(unit.side)).count());
    report.set_title(tr!(
        lang,
        "Units seen: {count}, of which enemies: {enemies}",
        "可见单位 {count} 个，其中敌方 {enemies} 个"
    ));
    let titles = [
        ">side|方",
        "at|位置",
        "unit|单位",
        ">level|等级",
        ">hp|生命",
        ">moves|移动",
        ">xp|经验",
        "weapons|武器",
        "notes|备注",
    ];
    let mut table = columns(lang, &titles);
    for unit in units {
        let weapons = unit.weapons.iter().enumerate().map(|(index, weapon)| {
            let (name, kind) = (words.weapon(unit.at, Some(index)), words.term(&weapon.damage_type));
            if name.contains(&format!(" {kind}")) { name } else { format!("{name} {kind}") }
        });
        table.row([
            unit.side.to_string(),
            unit.at.to_string(),
            words.name(unit.at),
            unit.level.to_string(),
            words.health(unit.at),
            format!("{}/{}", unit.moves, unit.max_moves),
            format!("{}/{}", unit.experience, unit.max_experience),
            lang.list(weapons),
            words.notes(unit),
        ]);
    }
    report.table(table);
}

pub fn reach(report: &mut Report<'_>, unit: Hex, reach: &Reach) {
    let words @ Words { lang, .. } = report.words();
    let (name, count) = (words.name_at(unit), reach.hexes.iter().filter(|step| step.free).count());
    report.set_title(match count {
        0 | 1 => tr!(lang, "{name} cannot move", "{name}无法移动"),
        _ => tr!(lang, "{name} can end its move on {count} hexes", "{name}可停在 {count} 个格子上"),
    });
    let has = reach.hexes.first().map_or(0, |own| own.moves_left);
    if words.unit(unit).is_some_and(|unit| unit.side != words.scene.view().to_move() && has < unit.max_moves) {
        report.paragraph(tr!(
            lang,
            "These are the moves left from its last turn. For its coming turn, add --full-moves.",
            "这是它上一回合剩下的移动力。要查看它的下一回合，请加上 --full-moves。"
        ));
    }
    report.map();
    let mut steps: Vec<_> = reach.hexes.iter().collect();
    steps.sort_by_key(|step| (-step.moves_left, step.at));
    let mut table = columns(lang, &["hex|格子", "terrain|地形", ">defence|防御", ">moves left|剩余移动", "|"]);
    for step in steps {
        let note = if step.free { "" } else { lang.pick("a friend stands here", "有友军，只能经过") };
        let (terrain, defence) = (words.terrain(step.at), words.defence(unit, step.at));
        table.row([step.at.to_string(), terrain, defence, step.moves_left.to_string(), note.to_owned()]);
    }
    report.table(table);
}

pub fn attackers(report: &mut Report<'_>, hex: Hex, attackers: &Attackers) {
    let words @ Words { lang, .. } = report.words();
    report.set_title(match attackers.units.len() {
        0 => tr!(lang, "Nobody who is seen can attack {hex}", "没有可见单位能攻击 {hex}"),
        1 => tr!(lang, "1 unit can attack {hex}", "1 个单位能攻击 {hex}"),
        count => tr!(lang, "{count} units can attack {hex}", "{count} 个单位能攻击 {hex}"),
    });
    let mut table =
        columns(lang, &["unit|单位", ">side|方", "at|位置", ">hp|生命", "can attack from|可从这些格子攻击"]);
    for attacker in &attackers.units {
        let at = attacker.unit;
        let side = words.unit(at).map(|unit| unit.side.to_string()).unwrap_or_default();
        let from: Vec<String> = attacker.from.iter().map(Hex::to_string).collect();
        table.row([words.name(at), side, at.to_string(), words.health(at), from.join("  ")]);
    }
    report.table(table);
    report.map();
}
